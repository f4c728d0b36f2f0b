//! The store's handle: it hands closures to the threads that own the connections, and awaits their commit.

use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::oneshot;

use crate::engine::{self, Job, Queues};
use crate::lanes::{Lanes, Turn};
use crate::sql::{Reader, Writer};
use crate::{Fault, Result, migrations};

/// More of one kitchen's writes than this are shed.
const WRITES_WAITING_MAX: usize = 256;
/// So many of a flooding kitchen's reads, at most, are ahead of another kitchen's.
const READS_PER_KITCHEN: usize = 4;
/// A decision wakes all of an order's long polls at once, and each then reads.
const READS_WAITING_MAX: usize = 8192;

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
    read_lanes: Lanes,
    write_lanes: Lanes,
}

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn open(location: &Location) -> Result<Self> {
        let store = Self::connect(location)?;
        store.write(migrations::run).await?;
        Ok(store)
    }

    /// Leaves the schema as it is.
    pub(crate) fn connect(location: &Location) -> Result<Self> {
        let queues = match location {
            Location::Folder(folder) => engine::sqlite::start(folder)?,
            Location::Postgres(url) => engine::postgres::start(url)?,
        };
        let read_lanes = Lanes::new(READS_PER_KITCHEN, READS_WAITING_MAX);
        let write_lanes = Lanes::new(queues.writes_per_kitchen, WRITES_WAITING_MAX);
        Ok(Self(Arc::new(Shared { queues, read_lanes, write_lanes })))
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Reader<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (job, outcome) = job(None, |tx| work(tx));
        self.0.queues.read(job)?;
        outcome.await
    }

    /// A read that takes turns with the others of `owner`: a kitchen, or whatever else a caller is known by.
    pub async fn read_for<T: Send + 'static>(
        &self,
        owner: &str,
        work: impl FnOnce(&mut Reader<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (job, outcome) = job(Some(self.0.read_lanes.turn(owner).await?), |tx| work(tx));
        self.0.queues.read(job)?;
        outcome.await
    }

    /// Returns once the transaction is durable. An `Err` from `work` rolls it back. It runs on if the caller leaves.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writer<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (job, outcome) = job(None, work);
        self.0.queues.write(job)?;
        outcome.await
    }

    /// A write that will lock `kitchen`. It waits for its turn here, where it holds no connection.
    pub async fn write_for<T: Send + 'static>(
        &self,
        kitchen: &str,
        work: impl FnOnce(&mut Writer<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (job, outcome) = job(Some(self.0.write_lanes.turn(kitchen).await?), work);
        self.0.queues.write(job)?;
        outcome.await
    }
}

struct Pending<F, T> {
    work: Option<F>,
    value: Option<T>,
    reply: oneshot::Sender<Result<T>>,
    /// Held by the job, or callers who hang up could fill the queue.
    _turn: Option<Turn>,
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

fn job<F, T>(turn: Option<Turn>, work: F) -> (Box<dyn Job>, impl Future<Output = Result<T>>)
where
    F: FnOnce(&mut Writer<'_>) -> Result<T> + Send + 'static,
    T: Send + 'static,
{
    let (reply, outcome) = oneshot::channel();
    let outcome = async { outcome.await.map_err(|_| Fault::Internal("the store dropped a transaction".into()))? };
    (Box::new(Pending { work: Some(work), value: None, reply, _turn: turn }), outcome)
}
