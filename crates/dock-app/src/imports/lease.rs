//! One import at a time, across processes and machines.
//!
//! The holder raises a heartbeat, and a waiter takes over once it has seen that stand still. No two clocks are
//! compared. Every write checks the holder, so an import that was only stalled can do no harm when it wakes.

use std::sync::Arc;
use std::time::Duration;

use dock_store::{ImportMark, Store, Writer};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use super::{ImportError, Progress, Result, Step};
use crate::App;

const FREE: i64 = 0;
const HEARTBEAT: Duration = Duration::from_secs(1);
const SILENCE_MAX: Duration = Duration::from_secs(8);
const POLL: Duration = Duration::from_millis(100);
/// Lets a server in another process take SQLite's one write lock between an import's transactions.
const PAUSE: Duration = Duration::from_millis(1);

pub struct Lease {
    pub(super) app: Arc<App>,
    token: i64,
    heartbeat: JoinHandle<()>,
}

impl Lease {
    /// Waits until no other import is alive.
    pub async fn take(app: &Arc<App>, progress: Progress<'_>) -> Result<Self> {
        let token = fastrand::i64(1..);
        let (mut last_beat, mut since) = (None, Instant::now());
        loop {
            let silent_at = last_beat.filter(|_| since.elapsed() > SILENCE_MAX);
            let Some(beat) = app.store.write(move |tx| claim(tx, token, silent_at)).await? else { break };
            if last_beat != Some(beat) {
                (last_beat, since) = (Some(beat), Instant::now());
            }
            progress(Step::Waiting, 0.0);
            sleep(POLL).await;
        }
        Ok(Self { app: Arc::clone(app), token, heartbeat: tokio::spawn(keep_beating(app.store.clone(), token)) })
    }

    /// One short transaction, which happens only while the lease is held.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writer<'_>) -> dock_store::Result<T> + Send + 'static,
    ) -> Result<T> {
        let token = self.token;
        let done = self.app.store.write(move |tx| holds(tx, token)?.then(|| work(tx)).transpose()).await?;
        sleep(PAUSE).await;
        done.ok_or(ImportError::Overtaken)
    }

    pub async fn release(self) {
        if let Err(error) = self.write(|tx| tx.set_import_mark(ImportMark::Holder, FREE)).await {
            tracing::warn!(%error, "the import's lease is left to lapse");
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.heartbeat.abort();
    }
}

/// Takes the lease if it is free or its heartbeat is still `silent_at`. Otherwise gives the heartbeat.
fn claim(tx: &mut Writer<'_>, token: i64, silent_at: Option<i64>) -> dock_store::Result<Option<i64>> {
    let holder = tx.lock_import_mark(ImportMark::Holder)?;
    let heartbeat = tx.import_mark(ImportMark::Heartbeat)?;
    if holder != FREE && silent_at != Some(heartbeat) {
        return Ok(Some(heartbeat));
    }
    tx.set_import_mark(ImportMark::Holder, token)?;
    beat(tx).map(|()| None)
}

fn holds(tx: &mut Writer<'_>, token: i64) -> dock_store::Result<bool> {
    Ok(tx.lock_import_mark(ImportMark::Holder)? == token)
}

fn beat(tx: &mut Writer<'_>) -> dock_store::Result<()> {
    let heartbeat = tx.import_mark(ImportMark::Heartbeat)?;
    tx.set_import_mark(ImportMark::Heartbeat, heartbeat + 1)
}

async fn keep_beating(store: Store, token: i64) {
    loop {
        sleep(HEARTBEAT).await;
        if let Err(fault) = store.write(move |tx| if holds(tx, token)? { beat(tx) } else { Ok(()) }).await {
            tracing::warn!(%fault, "an import missed a heartbeat");
        }
    }
}
