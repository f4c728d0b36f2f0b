//! First replies, kept so that a retry gets the same one.

use jiff::Timestamp;

use crate::Result;
use crate::sql::{Reader, Writer, params};

pub struct Remembered {
    pub input_digest: String,
    pub status: i64,
    pub reply: String,
}

impl Reader<'_> {
    pub fn remembered(&mut self, key_digest: &str, now: Timestamp) -> Result<Option<Remembered>> {
        let sql = "SELECT input_digest, status, reply FROM idempotency WHERE key_digest = $1 AND expires_at > $2";
        self.one(sql, &params![key_digest, now.as_second()], |row| {
            Ok(Remembered { input_digest: row.string(0)?, status: row.int(1)?, reply: row.string(2)? })
        })
    }
}

impl Writer<'_> {
    pub fn remember(&mut self, key_digest: &str, first: &Remembered, expires_at: Timestamp) -> Result<()> {
        self.execute(
            "INSERT INTO idempotency (key_digest, input_digest, status, reply, expires_at) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (key_digest) DO UPDATE SET input_digest = $2, status = $3, reply = $4, expires_at = $5",
            &params![key_digest, &first.input_digest, first.status, &first.reply, expires_at.as_second()],
        )
    }

    /// Deletes up to `limit` expired replies, and says how many.
    pub fn forget_expired(&mut self, now: Timestamp, limit: i64) -> Result<usize> {
        let sql = "DELETE FROM idempotency WHERE expires_at <= $1
            AND key_digest IN (SELECT key_digest FROM idempotency WHERE expires_at <= $1 LIMIT $2) RETURNING 1";
        Ok(self.all(sql, &params![now.as_second(), limit], |_| Ok(()))?.len())
    }
}
