//! The store's handle: it hands closures to the threads that own the connections, and awaits their commit.

use std::hash::BuildHasher;
use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::{Semaphore, oneshot};

use crate::engine::{self, Job, Queues};
use crate::sql::{Reader, Writer};
use crate::{Fault, Result, migrations};

/// Kitchens are spread over this many lanes, each with its own share of the store.
const LANES: usize = 4096;
/// More writes than this waiting in one lane are shed, so that one busy kitchen cannot fill the queue.
const LANE_WAITING_MAX: usize = 256;

#[derive(Clone)]
pub enum Location {
    /// A folder for the embedded SQLite.
    Folder(PathBuf),
    /// A PostgreSQL connection string.
    Postgres(String),
}

#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    queues: Queues,
    lanes: Vec<Lane>,
    hasher: foldhash::fast::RandomState,
}

struct Lane {
    waiting: Semaphore,
    running: Semaphore,
}

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn open(location: &Location) -> Result<Self> {
        let queues = match location {
            Location::Folder(folder) => engine::sqlite::start(folder)?,
            Location::Postgres(url) => engine::postgres::start(url)?,
        };
        let lane =
            |_| Lane { waiting: Semaphore::new(LANE_WAITING_MAX), running: Semaphore::new(queues.writes_per_kitchen) };
        let store =
            Self(Arc::new(Shared { lanes: (0..LANES).map(lane).collect(), queues, hasher: Default::default() }));
        store.write(migrations::run).await?;
        Ok(store)
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Reader<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (job, outcome) = job(|tx| work(tx));
        self.0.queues.read(job)?;
        outcome.await
    }

    /// Returns once the transaction is durable. An `Err` from `work` rolls it back. It runs on if the caller leaves.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writer<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (job, outcome) = job(work);
        self.0.queues.write(job)?;
        outcome.await
    }

    /// A write that will lock `kitchen`. It waits for its turn here, where it holds no connection.
    pub async fn write_for<T: Send + 'static>(
        &self,
        kitchen: &str,
        work: impl FnOnce(&mut Writer<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let lane = &self.0.lanes[self.0.hasher.hash_one(kitchen) as usize % LANES];
        let _place = lane.waiting.try_acquire().map_err(|_| Fault::Busy)?;
        let _turn = lane.running.acquire().await.map_err(|_| Fault::Busy)?;
        self.write(work).await
    }
}

struct Pending<F, T> {
    work: Option<F>,
    value: Option<T>,
    reply: oneshot::Sender<Result<T>>,
}

impl<F: FnOnce(&mut Writer<'_>) -> Result<T> + Send, T: Send> Job for Pending<F, T> {
    fn run(&mut self, tx: &mut Writer<'_>) -> Result<()> {
        self.value = self.work.take().map(|work| work(tx)).transpose()?;
        Ok(())
    }

    fn finish(self: Box<Self>, committed: Result<()>) {
        let Self { value, reply, .. } = *self;
        if let Some(outcome) = committed.map(|()| value).transpose() {
            // A caller that has left needs no answer.
            let _ = reply.send(outcome);
        }
    }
}

fn job<F, T>(work: F) -> (Box<dyn Job>, impl Future<Output = Result<T>>)
where
    F: FnOnce(&mut Writer<'_>) -> Result<T> + Send + 'static,
    T: Send + 'static,
{
    let (reply, outcome) = oneshot::channel();
    let outcome = async { outcome.await.map_err(|_| Fault::Internal("the store dropped a transaction".into()))? };
    (Box::new(Pending { work: Some(work), value: None, reply }), outcome)
}
