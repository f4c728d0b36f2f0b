//! The queue of events that the wholesaler's receiver has not yet taken.

use jiff::Timestamp;
use jiff::civil::Date;

use crate::outbox::{StoredEvent, event, moment};
use crate::sql::{Reader, Row, Writer, params};
use crate::{Counter, Result};

#[derive(Clone, Debug)]
pub struct QueuedEvent {
    pub event: StoredEvent,
    pub attempts: Attempts,
}

#[derive(Clone, Debug)]
pub struct Attempts {
    pub failed: i64,
    /// `None` once it has given up.
    pub due_at: Option<Timestamp>,
    pub failing_since: Option<Timestamp>,
    pub last_error: Option<String>,
}

macro_rules! select_queued {
    ($rest:literal) => {
        concat!(
            "SELECT e.position, e.status, e.happened_at, o.body, w.attempts, w.due_at, w.failing_since, w.last_error
             FROM webhooks w JOIN events e ON e.position = w.position JOIN orders o ON o.id = e.order_id ",
            $rest
        )
    };
}

fn queued(row: &dyn Row) -> Result<QueuedEvent> {
    let time = |column| row.opt_int(column)?.map(moment).transpose();
    let last_error = row.opt_text(7)?.map(str::to_owned);
    let attempts = Attempts { failed: row.int(4)?, due_at: time(5)?, failing_since: time(6)?, last_error };
    Ok(QueuedEvent { event: event(row)?, attempts })
}

impl Reader<'_> {
    /// Oldest first.
    pub fn queued_webhooks(&mut self, given_up: bool, after: i64, limit: i64) -> Result<Vec<QueuedEvent>> {
        let sql = match given_up {
            true => select_queued!("WHERE w.position > $1 AND w.due_at IS NULL ORDER BY w.position LIMIT $2"),
            false => select_queued!("WHERE w.position > $1 AND w.due_at IS NOT NULL ORDER BY w.position LIMIT $2"),
        };
        self.all(sql, &params![after, limit], queued)
    }

    /// How many are still tried, and how many have given up.
    pub fn count_webhooks(&mut self) -> Result<(i64, i64)> {
        let sql = "SELECT COUNT(due_at), COUNT(*) - COUNT(due_at) FROM webhooks";
        Ok(self.one(sql, &[], |row| Ok((row.int(0)?, row.int(1)?)))?.unwrap_or_default())
    }

    /// Those that are due, that no node is sending, and that are the first of their thread.
    pub fn due_webhooks(&mut self, now: Timestamp, limit: i64) -> Result<Vec<QueuedEvent>> {
        let sql = select_queued!(
            "WHERE w.due_at <= $1 AND w.claimed_until <= $1
             AND NOT EXISTS (SELECT 1 FROM webhooks x WHERE x.thread = w.thread AND x.position < w.position)
             ORDER BY w.due_at, w.position LIMIT $2"
        );
        self.all(sql, &params![now.as_second(), limit], queued)
    }
}

impl Writer<'_> {
    /// Notes `today` unless webhooks have been sent before, and makes everything that is still tried due.
    pub fn start_webhooks(&mut self, today: Date, now: Timestamp) -> Result<()> {
        self.lock_counter(Counter::EventsNumbered)?;
        self.execute(
            "INSERT INTO webhooks_start (day) SELECT CAST($1 AS TEXT) WHERE NOT EXISTS (SELECT 1 FROM webhooks_start)",
            &params![&today.to_string()],
        )?;
        self.execute("UPDATE webhooks SET due_at = $1 WHERE due_at > $1", &params![now.as_second()])
    }

    /// Numbers and queues up to `limit` events. Its lock also keeps two nodes from claiming the same one.
    pub fn queue_webhooks(&mut self, now: Timestamp, limit: i64) -> Result<()> {
        let (numbered, queued) = (self.number_events(limit)?, self.version(Counter::EventsQueued)?);
        let through = numbered.min(queued + limit);
        self.execute(
            "INSERT INTO webhooks (position, thread, due_at)
             SELECT e.position, e.thread, CAST($3 AS BIGINT) FROM events e JOIN orders o ON o.id = e.order_id
             WHERE e.position > $1 AND e.position <= $2 AND o.deliver_on >= (SELECT day FROM webhooks_start)",
            &params![queued, through, now.as_second()],
        )?;
        self.set_counter(Counter::EventsQueued, through)
    }

    pub fn claim_webhook(&mut self, position: i64, until: Timestamp) -> Result<()> {
        self.execute(
            "UPDATE webhooks SET claimed_until = $2 WHERE position = $1",
            &params![position, until.as_second()],
        )
    }

    pub fn finish_webhook(&mut self, position: i64) -> Result<()> {
        self.execute("DELETE FROM webhooks WHERE position = $1", &params![position])
    }

    pub fn postpone_webhook(&mut self, position: i64, attempts: &Attempts) -> Result<()> {
        let [due_at, since] = [attempts.due_at, attempts.failing_since].map(|at| at.map(Timestamp::as_second));
        self.execute(
            "UPDATE webhooks SET claimed_until = 0, attempts = $2, due_at = $3, failing_since = $4, last_error = $5
             WHERE position = $1",
            &params![position, attempts.failed, due_at, since, attempts.last_error.as_ref()],
        )
    }

    /// Starts the event at `position` over, or without one all that have given up. Says how many there were.
    pub fn retry_webhooks(&mut self, position: Option<i64>, now: Timestamp) -> Result<usize> {
        self.lock_counter(Counter::EventsNumbered)?;
        let sql = "UPDATE webhooks SET due_at = $1, attempts = 0, failing_since = NULL
            WHERE position = $2 OR ($2 IS NULL AND due_at IS NULL) RETURNING position";
        Ok(self.all(sql, &params![now.as_second(), position], |_| Ok(()))?.len())
    }
}
