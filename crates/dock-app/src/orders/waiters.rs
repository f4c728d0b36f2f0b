//! Long polls. However many calls wait, the node asks the store one question, so a decision on any node wakes them.

use std::sync::Arc;

use dock_store::Store;
use foldhash::HashSet;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use crate::{Result, meters};

/// Past this, a long poll answers at once with the order as it stands.
const WAITERS_MAX: usize = 20_000;

#[derive(Clone, Default)]
struct News {
    waiting: Arc<HashSet<String>>,
    stopping: bool,
}

#[derive(Default)]
pub(crate) struct Waiters(watch::Sender<News>);

impl Waiters {
    /// Returns true once the order may have been decided, and false when there is no more time to wait.
    pub async fn until_decided(&self, order_id: &str, deadline: Instant) -> bool {
        let mut news = self.0.subscribe();
        if self.0.receiver_count() > WAITERS_MAX {
            return false;
        }
        while !news.borrow().stopping && timeout_at(deadline, news.changed()).await.is_ok() {
            if !news.borrow().waiting.contains(order_id) {
                return true;
            }
        }
        false
    }

    pub async fn poll(&self, store: &Store) -> Result<()> {
        meters::long_polls(self.0.receiver_count());
        if self.0.receiver_count() > 0 {
            let waiting = Arc::new(store.read(|tx| tx.waiting_order_ids()).await?.into_iter().collect());
            self.0.send_modify(|news| news.waiting = waiting);
        }
        Ok(())
    }

    /// Ends every wait, now and from now on.
    pub fn stop(&self) {
        self.0.send_modify(|news| news.stopping = true);
    }
}
