//! Recalls, and finding the kitchens that they concern.

use dock_rules::order::Order;
use dock_rules::purchases::Purchases;
use dock_rules::recall::Recall;
use jiff::civil::Date;

use crate::Result;
use crate::sql::{Reader, Writer, json, params};

impl Reader<'_> {
    pub fn recall(&mut self, id: &str) -> Result<Option<Recall>> {
        self.one("SELECT body FROM recalls WHERE id = $1", &params![id], |row| row.json(0))
    }

    /// Newest first.
    pub fn recalls(&mut self) -> Result<Vec<Recall>> {
        self.all("SELECT body FROM recalls ORDER BY id DESC", &[], |row| row.json(0))
    }

    /// Every kitchen that has bought of `family`: its id, its name and its purchases.
    pub fn buyers_of(&mut self, family: &str) -> Result<Vec<(String, String, Purchases)>> {
        // SQLite keeps a cross join's order, which makes this one seek for each kitchen instead of a scan.
        let sql = "SELECT kitchens.id, kitchens.profile, purchases.body FROM kitchens CROSS JOIN purchases
            WHERE purchases.kitchen = kitchens.id AND purchases.family = $1 ORDER BY kitchens.id";
        self.all(sql, &params![family], |row| {
            Ok((row.string(0)?, row.json::<dock_rules::kitchen::Profile>(1)?.name, row.json(2)?))
        })
    }

    /// Whatever their status.
    pub fn orders_for_day(&mut self, kitchen: &str, day: Date) -> Result<Vec<Order>> {
        self.all(
            "SELECT body FROM orders WHERE kitchen = $1 AND deliver_on = $2",
            &params![kitchen, &day.to_string()],
            |row| row.json(0),
        )
    }
}

impl Writer<'_> {
    pub fn lock_recall(&mut self, id: &str) -> Result<Option<Recall>> {
        self.one("SELECT body FROM recalls WHERE id = $1 FOR UPDATE", &params![id], |row| row.json(0))
    }

    /// Saves a recall that has just started or just been lifted, and holds or frees its product.
    pub fn save_recall(&mut self, recall: &Recall) -> Result<()> {
        self.execute(
            "INSERT INTO recalls (id, body) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET body = $2",
            &params![&recall.id, &json(recall)],
        )?;
        self.execute(
            "INSERT INTO stock (product, recalls) VALUES ($1, $2) ON CONFLICT (product) DO UPDATE SET recalls = stock.recalls + $2",
            &params![&recall.product_id, if recall.lifted_at.is_some() { -1 } else { 1 }],
        )
    }
}
