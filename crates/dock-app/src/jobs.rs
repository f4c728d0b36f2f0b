//! What a serving node does on its own. Each job checks its facts under the kitchen's lock, so any number of nodes
//! may run it and its effect happens once.

use std::sync::Arc;
use std::time::Duration;

use dock_proof::random;
use dock_rules::request::REQUEST_LIFETIME;
use tokio::task::JoinSet;

use crate::console::{refusals, unfound};
use crate::outbox::{Dispatcher, Webhook};
use crate::{Actor, App, Result, meters, orders, requests};

/// Rows to a transaction, so that no job holds up orders.
const BATCH: i64 = 200;

/// The running jobs. Dropping this stops them.
pub struct Jobs {
    app: Arc<App>,
    tasks: JoinSet<()>,
}

/// Loads the catalogue and catches up with the time that passed, then keeps doing so.
pub async fn start(app: &Arc<App>) -> Result<Jobs> {
    app.refresh_for_serving().await?;
    expire_overdue(Arc::clone(app)).await?;
    let mut jobs = Jobs { app: Arc::clone(app), tasks: JoinSet::new() };
    jobs.every(Duration::from_millis(200), "refresh", async |app| app.refresh_for_serving().await);
    jobs.every(Duration::from_millis(200), "wake", async |app| app.waiters.poll(&app.store).await);
    jobs.every(Duration::from_millis(500), "records", crate::deliveries::refresh_records);
    jobs.every(Duration::from_secs(1), "expire", expire_overdue);
    jobs.every(Duration::from_secs(5), "unfound", unfound::save);
    jobs.every(Duration::from_secs(60), "sweep", sweep);
    Ok(jobs)
}

impl Jobs {
    /// Sends the outbox to the wholesaler's receiver too.
    pub async fn send_webhooks(&mut self, webhook: impl Webhook) -> Result<()> {
        self.tasks.spawn(Dispatcher::start(&self.app, webhook).await?.run());
        Ok(())
    }

    fn every<F: Future<Output = Result<()>> + Send>(
        &mut self,
        period: Duration,
        job: &'static str,
        run: impl Fn(Arc<App>) -> F + Send + 'static,
    ) {
        let app = Arc::clone(&self.app);
        self.tasks.spawn(async move {
            let mut was_failing = false;
            loop {
                let outcome = run(Arc::clone(&app)).await;
                meters::job_finished(job, outcome.is_ok());
                match (&outcome, was_failing) {
                    (Err(error), false) => {
                        tracing::warn!(job, %error, "a job failed, and will be tried until it works")
                    }
                    (Ok(()), true) => tracing::info!(job, "a job works again"),
                    _ => {}
                }
                was_failing = outcome.is_err();
                tokio::time::sleep(period).await;
            }
        });
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        self.app.waiters.stop();
    }
}

pub async fn expire_overdue(app: Arc<App>) -> Result<()> {
    loop {
        let now = app.now();
        let overdue = app.store.read(move |tx| tx.overdue_orders(now, BATCH)).await?;
        let is_last = (overdue.len() as i64) < BATCH;
        // A kitchen that is too busy to take its turn must not keep the others' orders waiting.
        let mut outcome = Ok(());
        for (kitchen, order_id) in overdue {
            outcome =
                outcome.and(app.at_desk(&kitchen, Actor::Dock, move |desk| orders::expire(desk, &order_id)).await);
        }
        outcome?;
        if is_last {
            return Ok(());
        }
    }
}

/// Clears away old requests, with their quotes, and old idempotency records.
pub async fn sweep(app: Arc<App>) -> Result<()> {
    crate::people::sweep(&app).await?;
    refusals::sweep(&app).await?;
    unfound::sweep(&app).await?;
    loop {
        let now = app.now();
        let oldest_kept = random::first_id_at(requests::ID_PREFIX, now - REQUEST_LIFETIME);
        let deleted = app.store.write(move |tx| {
            Ok(tx.delete_requests(&oldest_kept, BATCH)?
                + tx.delete_intakes(&oldest_kept, BATCH)?
                + tx.forget_expired(now, BATCH)?)
        });
        if deleted.await? == 0 {
            return Ok(());
        }
    }
}
