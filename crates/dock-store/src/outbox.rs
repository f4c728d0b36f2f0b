//! Order events: appended with their order, and numbered for the feed once they have committed.

use dock_rules::order::{Order, Status};
use jiff::Timestamp;

use crate::sql::{Reader, Row, Writer, damaged, params};
use crate::{Counter, Result};

#[derive(Clone, Debug)]
pub struct StoredEvent {
    pub position: i64,
    /// What the order became then. It may have moved on since.
    pub status: Status,
    pub at: Timestamp,
    pub order: Order,
}

pub(crate) fn moment(second: i64) -> Result<Timestamp> {
    Timestamp::from_second(second).map_err(damaged)
}

/// From a row that starts with an event's `position`, `status` and `happened_at`, and its order's `body`.
pub(crate) fn event(row: &dyn Row) -> Result<StoredEvent> {
    let status = serde_json::from_value(row.text(1)?.into()).map_err(damaged)?;
    Ok(StoredEvent { position: row.int(0)?, status, at: moment(row.int(2)?)?, order: row.json(3)? })
}

impl Reader<'_> {
    pub fn has_unnumbered_events(&mut self) -> Result<bool> {
        Ok(self.one("SELECT seq FROM outbox LIMIT 1", &[], |_| Ok(()))?.is_some())
    }

    pub fn events(&mut self, after: i64, limit: i64) -> Result<Vec<StoredEvent>> {
        let sql = "SELECT e.position, e.status, e.happened_at, o.body FROM events e JOIN orders o ON o.id = e.order_id
            WHERE e.position > $1 ORDER BY e.position LIMIT $2";
        self.all(sql, &params![after, limit], event)
    }
}

impl Writer<'_> {
    /// `seq` must grow with each event of an order and its replacements.
    pub fn append_event(&mut self, order: &Order, status: Status, seq: i64, at: Timestamp) -> Result<()> {
        let thread = order.first_order.as_ref().unwrap_or(&order.id);
        self.execute(
            "INSERT INTO outbox (thread, seq, order_id, status, happened_at) VALUES ($1, $2, $3, $4, $5)",
            &params![thread, seq, &order.id, <&str>::from(status), at.as_second()],
        )
    }

    /// Moves up to `limit` events to the feed, and gives the last position there.
    ///
    /// A number taken inside the order's own transaction could commit after a higher one, and a reader would pass it
    /// by. These are given under a lock that is held until they commit.
    pub fn number_events(&mut self, limit: i64) -> Result<i64> {
        let mut last = self.lock_counter(Counter::EventsNumbered)?;
        let sql = "SELECT thread, seq FROM outbox ORDER BY thread, seq LIMIT $1";
        for (thread, seq) in self.all(sql, &params![limit], |row| Ok((row.string(0)?, row.int(1)?)))? {
            last += 1;
            self.execute(
                "INSERT INTO events (position, thread, order_id, status, happened_at)
                 SELECT CAST($3 AS BIGINT), thread, order_id, status, happened_at FROM outbox
                 WHERE thread = $1 AND seq = $2",
                &params![&thread, seq, last],
            )?;
            self.execute("DELETE FROM outbox WHERE thread = $1 AND seq = $2", &params![&thread, seq])?;
        }
        self.set_counter(Counter::EventsNumbered, last).map(|()| last)
    }
}
