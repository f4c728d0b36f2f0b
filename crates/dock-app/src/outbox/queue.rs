//! The webhooks that have not arrived, as staff see them. With no URL set, there are none.

use dock_store::QueuedEvent;
use jiff::Timestamp;
use serde::Serialize;

use super::message::kind;
use crate::{App, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Still being tried, or waiting behind an earlier event of its order.
    Pending,
    /// Gave up after three days.
    Failed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub pending: i64,
    pub failed: i64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// In the feed. [`retry`] takes it.
    pub position: i64,
    /// Such as `order.committed`.
    #[serde(rename = "type")]
    pub kind: String,
    pub at: Timestamp,
    pub order_id: String,
    pub kitchen: String,
    pub attempts: i64,
    /// `None` once it has given up.
    pub next_attempt_at: Option<Timestamp>,
    pub last_error: Option<String>,
}

/// A page, oldest first, and the `after` of the next page if there is one. The first page is after 0.
pub async fn list(app: &App, state: State, after: i64, limit: i64) -> Result<(Vec<Entry>, Option<i64>)> {
    let mut found = app.store.read(move |tx| tx.queued_webhooks(state == State::Failed, after, limit + 1)).await?;
    let has_more = found.len() as i64 > limit;
    found.truncate(limit as usize);
    let next = found.last().filter(|_| has_more).map(|last| last.event.position);
    let entry = |QueuedEvent { event, attempts }| Entry {
        position: event.position,
        kind: kind(event.status),
        at: event.at,
        order_id: event.order.id,
        kitchen: event.order.kitchen,
        attempts: attempts.failed,
        next_attempt_at: attempts.due_at,
        last_error: attempts.last_error,
    };
    Ok((found.into_iter().map(entry).collect(), next))
}

pub async fn count(app: &App) -> Result<Counts> {
    let (pending, failed) = app.store.read(|tx| tx.count_webhooks()).await?;
    Ok(Counts { pending, failed })
}

/// Tries one event now, and for three more days. False if it has arrived meanwhile.
pub async fn retry(app: &App, position: i64) -> Result<bool> {
    let now = app.now();
    Ok(app.store.write(move |tx| tx.retry_webhooks(Some(position), now)).await? > 0)
}

/// Retries all that have given up, and says how many.
pub async fn retry_failed(app: &App) -> Result<usize> {
    let now = app.now();
    Ok(app.store.write(move |tx| tx.retry_webhooks(None, now)).await?)
}
