//! Orders.

use dock_rules::order::{Order, Status};
use dock_rules::terms::DayOrders;
use jiff::Timestamp;
use jiff::civil::Date;

use crate::Result;
use crate::sql::{Reader, Row, Writer, json, params};

/// A page of one kitchen's orders, newest first.
#[derive(Clone, Copy, Debug, Default)]
pub struct OrderFilter {
    pub status: Option<Status>,
    /// The position of the last order on the page before.
    pub before: Option<i64>,
    pub limit: i64,
}

fn name(status: Status) -> &'static str {
    status.into()
}

impl Reader<'_> {
    pub fn order(&mut self, kitchen: &str, id: &str) -> Result<Option<Order>> {
        self.one("SELECT body FROM orders WHERE id = $1 AND kitchen = $2", &params![id, kitchen], |row| row.json(0))
    }

    /// Each with its position.
    pub fn orders(&mut self, kitchen: &str, filter: OrderFilter) -> Result<Vec<(i64, Order)>> {
        let read = |row: &dyn Row| Ok((row.int(0)?, row.json(1)?));
        let page = params![kitchen, filter.before.unwrap_or(i64::MAX), filter.limit];
        match filter.status {
            None => self.all("SELECT seq, body FROM orders WHERE kitchen = $1 AND seq < $2 ORDER BY seq DESC LIMIT $3", &page, read),
            Some(Status::PendingApproval) => self.all(
                "SELECT seq, body FROM orders WHERE kitchen = $1 AND seq < $2 AND waits_until IS NOT NULL ORDER BY seq DESC LIMIT $3",
                &page,
                read,
            ),
            Some(status) => self.all(
                "SELECT seq, body FROM orders WHERE kitchen = $1 AND seq < $2 AND status = $4 ORDER BY seq DESC LIMIT $3",
                &[&page[..], &params![name(status)]].concat(),
                read,
            ),
        }
    }

    /// Up to three live orders with these lines on `day`: one more than an order and the one that it replaces.
    pub fn live_orders_like(&mut self, kitchen: &str, day: Date, lines_digest: i64) -> Result<Vec<String>> {
        let sql = "SELECT id FROM orders WHERE kitchen = $1 AND deliver_on = $2 AND lines_digest = $3 LIMIT 3";
        self.all(sql, &params![kitchen, &day.to_string(), lines_digest], |row| row.string(0))
    }

    /// The orders for `day` that stand, apart from the two in `except`.
    pub fn day_orders(&mut self, kitchen: &str, day: Date, except: [&str; 2]) -> Result<DayOrders> {
        let sql = "SELECT CAST(COALESCE(SUM(goods_cents), 0) AS BIGINT), COALESCE(MAX(fee_cents), 0) FROM orders
            WHERE kitchen = $1 AND deliver_on = $2 AND id NOT IN ($3, $4) AND status IN ('pending_approval', 'committed', 'delivered')";
        let read = |row: &dyn Row| Ok(DayOrders { goods_cents: row.int(0)?, fee_cents: row.int(1)? });
        Ok(self.one(sql, &params![kitchen, &day.to_string(), except[0], except[1]], read)?.unwrap_or_default())
    }

    /// The ids of all waiting orders, of every kitchen.
    pub fn waiting_order_ids(&mut self) -> Result<Vec<String>> {
        self.all("SELECT id FROM orders WHERE waits_until IS NOT NULL", &[], |row| row.string(0))
    }

    /// The kitchen and id of waiting orders whose time is up.
    pub fn overdue_orders(&mut self, now: Timestamp, limit: i64) -> Result<Vec<(String, String)>> {
        let sql = "SELECT kitchen, id FROM orders WHERE waits_until <= $1 ORDER BY waits_until LIMIT $2";
        self.all(sql, &params![now.as_second(), limit], |row| Ok((row.string(0)?, row.string(1)?)))
    }
}

impl Writer<'_> {
    /// `seq` is the ledger entry that placed it.
    pub fn insert_order(&mut self, order: &Order, seq: i64, lines_digest: i64) -> Result<()> {
        let (day, waits_until) = (order.basket.deliver_on.to_string(), order.waits_until().map(Timestamp::as_second));
        self.execute(
            "INSERT INTO orders (id, kitchen, seq, status, deliver_on, lines_digest, waits_until, body, goods_cents, fee_cents)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
            &params![&order.id, &order.kitchen, seq, name(order.status), &day, lines_digest, waits_until, &json(order), order.basket.goods_cents(), order.basket.delivery_fee_cents],
        )
    }

    pub fn update_order(&mut self, order: &Order) -> Result<()> {
        self.execute(
            "UPDATE orders SET status = $2, waits_until = $3, body = $4,
                 lines_digest = CASE WHEN $2 IN ('pending_approval', 'committed') THEN lines_digest END
             WHERE id = $1",
            &params![&order.id, name(order.status), order.waits_until().map(Timestamp::as_second), &json(order)],
        )
    }
}
