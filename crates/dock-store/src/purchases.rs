//! What each kitchen buys, a row for each family.

use dock_rules::purchases::Purchases;

use crate::Result;
use crate::sql::{Reader, Writer, json, params};

impl Reader<'_> {
    pub fn all_purchases(&mut self, kitchen: &str) -> Result<Vec<Purchases>> {
        self.all("SELECT body FROM purchases WHERE kitchen = $1 ORDER BY family", &params![kitchen], |row| row.json(0))
    }

    pub fn purchases(&mut self, kitchen: &str, families: &[&str]) -> Result<Vec<Purchases>> {
        let sql = "SELECT body FROM purchases WHERE kitchen = $1 AND family = $2";
        let found = self.one_each(sql, families.iter().map(|family| params![kitchen, *family]), |row| row.json(0))?;
        Ok(found.into_iter().map(Option::unwrap_or_default).collect())
    }
}

impl Writer<'_> {
    pub fn save_purchases(&mut self, kitchen: &str, family: &str, purchases: &Purchases) -> Result<()> {
        self.execute(
            "INSERT INTO purchases (kitchen, family, body) VALUES ($1, $2, $3)
             ON CONFLICT (kitchen, family) DO UPDATE SET body = $3",
            &params![kitchen, family, &json(purchases)],
        )
    }
}
