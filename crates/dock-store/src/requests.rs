//! Purchase requests.

use dock_rules::request::Request;

use crate::Result;
use crate::sql::{Reader, Writer, json, params};

impl Reader<'_> {
    pub fn request(&mut self, kitchen: &str, id: &str) -> Result<Option<Request>> {
        self.one("SELECT body FROM requests WHERE id = $1 AND kitchen = $2", &params![id, kitchen], |row| row.json(0))
    }
}

impl Writer<'_> {
    pub fn save_request(&mut self, kitchen: &str, request: &Request) -> Result<()> {
        self.execute(
            "INSERT INTO requests (id, kitchen, body) VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET body = $3",
            &params![&request.id, kitchen, &json(request)],
        )
    }

    /// Deletes up to `limit` requests whose ids sort before `before`, and says how many.
    pub fn delete_requests(&mut self, before: &str, limit: i64) -> Result<usize> {
        let sql =
            "DELETE FROM requests WHERE id IN (SELECT id FROM requests WHERE id < $1 ORDER BY id LIMIT $2) RETURNING 1";
        Ok(self.all(sql, &params![before, limit], |_| Ok(()))?.len())
    }
}
