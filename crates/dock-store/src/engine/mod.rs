//! The two engines, and the bounded queues that feed their threads.

pub mod postgres;
mod postgres_server;
mod postgres_tls;
pub mod sqlite;

use std::panic::{AssertUnwindSafe, catch_unwind};

use crossbeam_channel::{Receiver, Sender};

use crate::sql::{Driver, Reader, Writer};
use crate::{Fault, Result};

/// Work past this is shed, which bounds both memory and the wait.
const QUEUE_LENGTH: usize = 2048;

pub trait Job: Send {
    fn run(&mut self, tx: &mut Writer<'_>) -> Result<()>;
    /// Replies, once it is known whether the transaction held.
    fn finish(self: Box<Self>, committed: Result<()>);
}

pub type Jobs = Receiver<Box<dyn Job>>;

pub struct Queues {
    reads: Sender<Box<dyn Job>>,
    writes: Sender<Box<dyn Job>>,
    /// How many of one kitchen's writes may be with the engine at once.
    pub writes_per_kitchen: usize,
}

impl Queues {
    /// Also gives the other ends: of the reads, and of the writes.
    fn new(writes_per_kitchen: usize) -> (Self, Jobs, Jobs) {
        let (reads, read_jobs) = crossbeam_channel::bounded(QUEUE_LENGTH);
        let (writes, write_jobs) = crossbeam_channel::bounded(QUEUE_LENGTH);
        (Self { reads, writes, writes_per_kitchen }, read_jobs, write_jobs)
    }

    pub fn read(&self, job: Box<dyn Job>) -> Result<()> {
        self.reads.try_send(job).map_err(|_| Fault::Busy)
    }

    pub fn write(&self, job: Box<dyn Job>) -> Result<()> {
        self.writes.try_send(job).map_err(|_| Fault::Busy)
    }
}

/// A panic in one job must not take the connection's thread, and every later order, with it.
fn run(job: &mut dyn Job, driver: &mut dyn Driver) -> Result<()> {
    catch_unwind(AssertUnwindSafe(|| job.run(&mut Writer(Reader(driver)))))
        .unwrap_or_else(|_| Err(Fault::Internal("a transaction panicked".into())))
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    std::thread::Builder::new().name(name.into()).spawn(work).map(drop).map_err(unavailable)
}

fn unavailable(cause: impl std::fmt::Display) -> Fault {
    Fault::Unavailable(cause.to_string())
}
