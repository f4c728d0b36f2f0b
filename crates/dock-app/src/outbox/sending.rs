//! Which webhook goes when. A node claims an event for a few seconds and renews the claim while it sends, so two nodes
//! do not send the same one, and what a killed node held is soon free.

use std::sync::Arc;
use std::time::Duration;

use dock_store::{Attempts, Counter, QueuedEvent, Reader, Writer};
use foldhash::HashMap;
use jiff::{SignedDuration, Timestamp};
use tokio::task::{Id, JoinSet};
use tokio::time::{sleep, timeout};

use super::{BATCH, Message};
use crate::{App, Result, meters};

const SENDING_MAX: usize = 16;
const CLAIMED_FOR: SignedDuration = SignedDuration::from_secs(6);
const POLL: Duration = Duration::from_millis(250);
/// Lets answers gather, so that one transaction records several.
const GATHER: Duration = Duration::from_millis(5);
const FIRST_WAIT: SignedDuration = SignedDuration::from_secs(2);
const WAIT_MAX: SignedDuration = SignedDuration::from_hours(1);
const TRIED_FOR: SignedDuration = SignedDuration::from_hours(72);

/// The wholesaler's receiver.
pub trait Webhook: Send + Sync + 'static {
    /// One attempt, which ends in bounded time.
    fn send(&self, message: &Message) -> impl Future<Output = Result<(), Failure>> + Send;
}

#[derive(Clone, Debug)]
pub struct Failure {
    /// Shown to staff.
    pub cause: String,
    /// How long the receiver asked to be left alone.
    pub retry_after: SignedDuration,
}

impl Failure {
    pub fn of(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), retry_after: SignedDuration::ZERO }
    }
}

#[derive(Clone)]
struct Claim {
    position: i64,
    attempts: Attempts,
    /// `None` while it is being sent.
    outcome: Option<Result<(), Failure>>,
}

pub struct Dispatcher<W> {
    app: Arc<App>,
    webhook: Arc<W>,
    sending: JoinSet<Result<(), Failure>>,
    claims: HashMap<Id, Claim>,
}

impl<W: Webhook> Dispatcher<W> {
    /// Makes every pending event due, since a restart often follows a repair.
    pub async fn start(app: &Arc<App>, webhook: W) -> Result<Self> {
        let (now, today) = (app.now(), app.settings.calendar.today(app.now()));
        app.store.write(move |tx| tx.start_webhooks(today, now)).await?;
        let (sending, claims) = (JoinSet::new(), HashMap::default());
        Ok(Self { app: Arc::clone(app), webhook: Arc::new(webhook), sending, claims })
    }

    /// Sends until it is dropped.
    pub async fn run(mut self) {
        let mut was_failing = false;
        loop {
            let outcome = self.round().await;
            meters::job_finished("webhooks", outcome.is_ok());
            if let (Err(error), false) = (&outcome, was_failing) {
                tracing::warn!(%error, "webhooks wait for the store");
            }
            was_failing = outcome.is_err();
            self.gather_answers().await;
        }
    }

    async fn gather_answers(&mut self) {
        if self.sending.is_empty() {
            return sleep(POLL).await;
        }
        let first = timeout(POLL, self.sending.join_next_with_id()).await.ok().flatten();
        sleep(GATHER).await;
        for answer in first.into_iter().chain(std::iter::from_fn(|| self.sending.try_join_next_with_id())) {
            let (id, outcome) = answer.unwrap_or_else(|error| (error.id(), Err(Failure::of(error))));
            self.claims.entry(id).and_modify(|claim| claim.outcome = Some(outcome));
        }
    }

    /// Records the answers, renews the other claims, and sends what has become due.
    async fn round(&mut self) -> Result<()> {
        let (app, now) = (Arc::clone(&self.app), self.app.now());
        if self.claims.is_empty() && !app.store.read(move |tx| has_work(tx, now)).await? {
            return Ok(());
        }
        let (claims, room) = (Vec::from_iter(self.claims.values().cloned()), SENDING_MAX - self.sending.len());
        let claimed = self.app.store.write(move |tx| {
            tx.queue_webhooks(now, BATCH)?;
            let now = app.now();
            claims.into_iter().try_for_each(|claim| claim.save(tx, now))?;
            let due = tx.due_webhooks(now, room as i64)?;
            due.into_iter().map(|queued| Claim::take(tx, queued, now)).collect::<dock_store::Result<Vec<_>>>()
        });
        let claimed = claimed.await?;
        self.claims.retain(|_, claim| claim.outcome.is_none());
        for (claim, message) in claimed {
            let webhook = Arc::clone(&self.webhook);
            self.claims.insert(self.sending.spawn(async move { webhook.send(&message).await }).id(), claim);
        }
        Ok(())
    }
}

fn has_work(tx: &mut Reader<'_>, now: Timestamp) -> dock_store::Result<bool> {
    Ok(tx.has_unnumbered_events()?
        || tx.version(Counter::EventsQueued)? < tx.version(Counter::EventsNumbered)?
        || !tx.due_webhooks(now, 1)?.is_empty())
}

impl Claim {
    fn take(tx: &mut Writer<'_>, queued: QueuedEvent, now: Timestamp) -> dock_store::Result<(Self, Message)> {
        let claim = Self { position: queued.event.position, attempts: queued.attempts, outcome: None };
        tx.claim_webhook(claim.position, now + CLAIMED_FOR)?;
        Ok((claim, Message::of(tx, queued.event)?))
    }

    fn save(self, tx: &mut Writer<'_>, now: Timestamp) -> dock_store::Result<()> {
        let Self { position, attempts, outcome } = self;
        match outcome {
            None => tx.claim_webhook(position, now + CLAIMED_FOR),
            Some(Ok(())) => tx.finish_webhook(position),
            Some(Err(failure)) => {
                let (attempts, error) = (after_failure(&attempts, &failure, now), failure.cause);
                match attempts.due_at {
                    None => tracing::error!(position, error, "a webhook has given up, and waits for staff to retry it"),
                    Some(_) if attempts.failed == 1 => tracing::warn!(position, error, "a webhook will be tried again"),
                    Some(_) => {}
                }
                tx.postpone_webhook(position, &attempts)
            }
        }
    }
}

/// The wait doubles, and is spread so that a receiver which comes back is not met by everything at once.
fn after_failure(before: &Attempts, failure: &Failure, now: Timestamp) -> Attempts {
    let since = before.failing_since.unwrap_or(now);
    let wait = (FIRST_WAIT * (1 << before.failed.min(16))).max(failure.retry_after).min(WAIT_MAX);
    let wait = wait + wait * fastrand::i32(0..25) / 100;
    Attempts {
        failed: before.failed + 1,
        due_at: (now < since + TRIED_FOR).then_some(now + wait),
        failing_since: Some(since),
        last_error: Some(failure.cause.clone()),
    }
}
