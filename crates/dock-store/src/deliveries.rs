//! Orders as the wholesaler reads them, what was delivered, and each product's delivery record.

use dock_rules::delivery::Record;
use dock_rules::order::Order;
use jiff::civil::Date;

use crate::sql::{Reader, Row, Writer, damaged, params};
use crate::{Counter, Result};

/// Packs of one lot that one kitchen received.
#[derive(Clone, Debug, PartialEq)]
pub struct Received {
    pub kitchen: String,
    pub order_id: String,
    pub day: Date,
    /// Empty where none was reported.
    pub lot: String,
    pub packs: i64,
}

fn record(row: &dyn Row) -> Result<Record> {
    Ok(Record { deliveries: row.int(0)? as u32, on_time: row.int(1)? as u32 })
}

impl Reader<'_> {
    /// Of whichever kitchen.
    pub fn orders_by_id(&mut self, ids: &[String]) -> Result<Vec<Option<Order>>> {
        self.one_each("SELECT body FROM orders WHERE id = $1", ids.iter().map(|id| params![id]), |row| row.json(0))
    }

    /// Every kitchen's orders for some days, in the order of their ids.
    pub fn orders_for_days(&mut self, from: &str, to: &str, after_id: &str, limit: i64) -> Result<Vec<Order>> {
        let sql =
            "SELECT body FROM orders WHERE id > $3 AND deliver_on >= $1 AND deliver_on <= $2 ORDER BY id LIMIT $4";
        self.all(sql, &params![from, to, after_id, limit], |row| row.json(0))
    }

    /// Newest first.
    pub fn received(&mut self, product: &str) -> Result<Vec<Received>> {
        let sql = "SELECT kitchen, order_id, day, lot, packs FROM delivered_lines
            WHERE product = $1 ORDER BY day DESC, order_id, lot";
        self.all(sql, &params![product], |row| {
            let (day, lot) = (row.text(2)?.parse().map_err(damaged)?, row.string(3)?);
            Ok(Received { kitchen: row.string(0)?, order_id: row.string(1)?, day, lot, packs: row.int(4)? })
        })
    }

    /// The records that have changed since `version` of [`Counter::Records`].
    pub fn delivery_records(&mut self, version: i64) -> Result<Vec<(String, Record)>> {
        let sql = "SELECT deliveries, on_time, product FROM delivery_records WHERE version > $1";
        self.all(sql, &params![version], |row| Ok((row.string(2)?, record(row)?)))
    }
}

impl Writer<'_> {
    /// Makes `delivered_lines` say what `order` says.
    pub fn save_delivered_lines(&mut self, order: &Order) -> Result<()> {
        self.execute("DELETE FROM delivered_lines WHERE order_id = $1", &params![&order.id])?;
        let Some(delivery) = &order.delivery else { return Ok(()) };
        let day = delivery.delivered_on.map(|day| day.to_string());
        for line in &delivery.lines {
            for (lot, packs) in line.packs_by_lot() {
                self.execute(
                    "INSERT INTO delivered_lines (order_id, product, lot, kitchen, day, packs)
                     VALUES ($1, $2, $3, $4, $5, $6)",
                    &params![&order.id, &line.product_id, lot, &order.kitchen, day.as_ref(), packs],
                )?;
            }
        }
        Ok(())
    }

    /// Changes the records of `products`. The counter's lock makes versions commit in their order.
    pub fn change_delivery_records(&mut self, products: &[&str], change: impl Fn(&str, &mut Record)) -> Result<()> {
        let version = self.lock_counter(Counter::Records)? + 1;
        let sql = "SELECT deliveries, on_time FROM delivery_records WHERE product = $1";
        for (product, stored) in
            products.iter().zip(self.one_each(sql, products.iter().map(|id| params![*id]), record)?)
        {
            let mut record = stored.unwrap_or_default();
            change(product, &mut record);
            self.execute(
                "INSERT INTO delivery_records (product, deliveries, on_time, version) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (product) DO UPDATE SET deliveries = $2, on_time = $3, version = $4",
                &params![*product, i64::from(record.deliveries), i64::from(record.on_time), version],
            )?;
        }
        self.set_counter(Counter::Records, version)
    }
}
