//! Tokens for the staff API, found by the digest of their secret.

use jiff::Timestamp;

use crate::Result;
use crate::outbox::moment;
use crate::sql::{Reader, Writer, params};

impl Reader<'_> {
    pub fn has_staff_token(&mut self, secret_digest: &str) -> Result<bool> {
        let sql = "SELECT name FROM staff_tokens WHERE secret_digest = $1";
        Ok(self.one(sql, &params![secret_digest], |_| Ok(()))?.is_some())
    }

    /// Each one's name, and when it was issued.
    pub fn staff_tokens(&mut self) -> Result<Vec<(String, Timestamp)>> {
        let sql = "SELECT name, issued_at FROM staff_tokens ORDER BY name";
        self.all(sql, &[], |row| Ok((row.string(0)?, moment(row.int(1)?)?)))
    }
}

impl Writer<'_> {
    /// False if the name is taken.
    pub fn insert_staff_token(&mut self, name: &str, secret_digest: &str, now: Timestamp) -> Result<bool> {
        let sql = "INSERT INTO staff_tokens (name, secret_digest, issued_at) VALUES ($1, $2, $3)
            ON CONFLICT (name) DO NOTHING RETURNING name";
        Ok(self.one(sql, &params![name, secret_digest, now.as_second()], |_| Ok(()))?.is_some())
    }

    /// False if there was none.
    pub fn delete_staff_token(&mut self, name: &str) -> Result<bool> {
        Ok(self.one("DELETE FROM staff_tokens WHERE name = $1 RETURNING name", &params![name], |_| Ok(()))?.is_some())
    }
}
