//! Fair shares of the store. A kitchen's work waits in its own lane, where it holds no connection and no place in the
//! engine's queue, so a kitchen that floods delays and sheds only its own calls.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{Fault, Result};

/// Kitchens are spread over this many lanes, differently in each process.
const LANES: usize = 4096;
/// A caller is better off told to come back than kept waiting longer.
const WAIT_MAX: Duration = Duration::from_secs(5);

/// The right to have one job with the engine.
pub type Turn = OwnedSemaphorePermit;

pub struct Lanes {
    lanes: Vec<Lane>,
    hasher: foldhash::fast::RandomState,
}

struct Lane {
    running: Arc<Semaphore>,
    waiting: Semaphore,
}

impl Lanes {
    pub fn new(running_max: usize, waiting_max: usize) -> Self {
        let lane = |_| Lane { running: Arc::new(Semaphore::new(running_max)), waiting: Semaphore::new(waiting_max) };
        Self { lanes: (0..LANES).map(lane).collect(), hasher: Default::default() }
    }

    pub async fn turn(&self, owner: &str) -> Result<Turn> {
        let lane = &self.lanes[self.hasher.hash_one(owner) as usize % LANES];
        if let Ok(turn) = Arc::clone(&lane.running).try_acquire_owned() {
            return Ok(turn);
        }
        let _place = lane.waiting.try_acquire().map_err(|_| Fault::Busy)?;
        let waited = tokio::time::timeout(WAIT_MAX, Arc::clone(&lane.running).acquire_owned()).await;
        waited.ok().and_then(Result::ok).ok_or(Fault::Busy)
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_full_lane_sheds_its_own_kitchen_and_no_other() {
        let lanes = Lanes::new(1, 1);
        let running = lanes.turn("busy").await.unwrap();
        let mut waiting = pin!(lanes.turn("busy"));
        assert!(waiting.as_mut().now_or_never().is_none());
        assert!(matches!(lanes.turn("busy").await, Err(Fault::Busy)));

        // Any one name may chance to share the lane.
        assert!(["a", "b", "c"].iter().any(|other| matches!(lanes.turn(other).now_or_never(), Some(Ok(_)))));
        drop(running);
        assert!(waiting.await.is_ok());
    }
}
