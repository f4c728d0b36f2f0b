//! Reading across kitchens, for the wholesaler's staff.

use dock_rules::order::{Order, Status};
use serde::Deserialize;

use crate::Result;
use crate::sql::{Reader, Row, params};

/// Order ids sort by time, so a range of them is a period. `to` is outside it.
#[derive(Clone, Copy, Debug)]
pub struct IdRange<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

fn order(row: &dyn Row) -> Result<Order> {
    row.json(0)
}

impl Reader<'_> {
    /// Newest first. Committed orders have no index of their own, so asking for them may read the whole range.
    pub fn orders_within(&mut self, ids: IdRange<'_>, status: Option<Status>, limit: i64) -> Result<Vec<Order>> {
        let sql = match status {
            None | Some(Status::Committed) => {
                "SELECT body FROM orders WHERE id >= $1 AND id < $2 AND COALESCE(status = $3, TRUE) ORDER BY id DESC LIMIT $4"
            }
            Some(_) => {
                "SELECT body FROM orders WHERE id >= $1 AND id < $2 AND status = $3 AND status <> 'committed'
                 ORDER BY id DESC LIMIT $4"
            }
        };
        self.all(sql, &params![ids.from, ids.to, status.map(<&str>::from), limit], order)
    }

    /// One kitchen's, newest first, from the one placed before the order `before`.
    pub fn kitchens_orders_within(
        &mut self,
        kitchen: &str,
        ids: IdRange<'_>,
        status: Option<Status>,
        before: &str,
        limit: i64,
    ) -> Result<Vec<Order>> {
        // The concatenations keep the planner on the kitchen's index.
        let sql = "SELECT body FROM orders
            WHERE kitchen = $1 AND seq < COALESCE((SELECT seq FROM orders WHERE id = $2), $3)
                AND id || '' >= $4 AND id || '' < $5 AND COALESCE(status = $6, TRUE)
            ORDER BY seq DESC LIMIT $7";
        self.all(sql, &params![kitchen, before, i64::MAX, ids.from, ids.to, status.map(<&str>::from), limit], order)
    }

    /// The id that has `newer` others above it in the range.
    pub fn order_id_below(&mut self, ids: IdRange<'_>, newer: i64) -> Result<Option<String>> {
        let sql = "SELECT id FROM orders WHERE id >= $1 AND id < $2 ORDER BY id DESC LIMIT 1 OFFSET $3";
        self.one(sql, &params![ids.from, ids.to, newer], |row| row.string(0))
    }

    pub fn count_orders(&mut self, ids: IdRange<'_>) -> Result<i64> {
        let sql = "SELECT COUNT(*) FROM orders WHERE id >= $1 AND id < $2";
        Ok(self.one(sql, &params![ids.from, ids.to], |row| row.int(0))?.unwrap_or(0))
    }

    pub fn count_waiting_orders(&mut self) -> Result<i64> {
        Ok(self.one("SELECT COUNT(*) FROM orders WHERE waits_until IS NOT NULL", &[], |row| row.int(0))?.unwrap_or(0))
    }

    /// Those that expire first.
    pub fn most_urgent_orders(&mut self, limit: i64) -> Result<Vec<Order>> {
        let sql = "SELECT body FROM orders WHERE waits_until IS NOT NULL ORDER BY waits_until LIMIT $1";
        self.all(sql, &params![limit], order)
    }

    pub fn kitchen_names_of(&mut self, ids: &[&str]) -> Result<Vec<String>> {
        let batch = ids.iter().map(|id| params![*id]);
        let found = self.one_each("SELECT profile FROM kitchens WHERE id = $1", batch, |row| row.json::<Named>(0))?;
        Ok(found.into_iter().map(|named| named.map(|named| named.name).unwrap_or_default()).collect())
    }

    /// The id and name of up to `limit` kitchens whose ids come after `after`.
    pub fn kitchen_names_after(&mut self, after: &str, limit: i64) -> Result<Vec<(String, String)>> {
        let sql = "SELECT id, profile FROM kitchens WHERE id > $1 ORDER BY id LIMIT $2";
        self.all(sql, &params![after, limit], |row| Ok((row.string(0)?, row.json::<Named>(1)?.name)))
    }
}
