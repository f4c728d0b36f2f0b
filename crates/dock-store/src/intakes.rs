//! Intakes. What one holds is the business of the crates above, so it passes through here as a document.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::sql::{Reader, Writer, json, params};

impl Reader<'_> {
    pub fn intake<T: DeserializeOwned>(&mut self, kitchen: &str, request_id: &str) -> Result<Option<T>> {
        self.one(
            "SELECT body FROM intakes WHERE request_id = $1 AND kitchen = $2",
            &params![request_id, kitchen],
            |row| row.json(0),
        )
    }

    pub fn kitchen_of_intake(&mut self, request_id: &str) -> Result<Option<String>> {
        self.one("SELECT kitchen FROM intakes WHERE request_id = $1", &params![request_id], |row| row.string(0))
    }
}

impl Writer<'_> {
    pub fn save_intake(&mut self, kitchen: &str, request_id: &str, intake: &impl Serialize) -> Result<()> {
        self.execute(
            "INSERT INTO intakes (request_id, kitchen, body) VALUES ($1, $2, $3) ON CONFLICT (request_id) DO UPDATE SET body = $3",
            &params![request_id, kitchen, &json(intake)],
        )
    }

    /// Deletes up to `limit` intakes whose request ids sort before `before`, and says how many.
    pub fn delete_intakes(&mut self, before: &str, limit: i64) -> Result<usize> {
        let sql = "DELETE FROM intakes WHERE request_id IN
            (SELECT request_id FROM intakes WHERE request_id < $1 ORDER BY request_id LIMIT $2) RETURNING 1";
        Ok(self.all(sql, &params![before, limit], |_| Ok(()))?.len())
    }
}
