//! The wholesaler's signing keys, and the keys that Dock keeps for kitchens.

use jiff::Timestamp;

use crate::sql::{Reader, Writer, params};
use crate::{Counter, Result};

pub struct StoredKey {
    pub public_key: String,
    pub private_jwk: Option<String>,
}

impl Reader<'_> {
    /// Newest first.
    pub fn signing_keys(&mut self) -> Result<Vec<StoredKey>> {
        self.all("SELECT public_key, private_jwk FROM signing_keys ORDER BY created_at DESC, public_key", &[], |row| {
            Ok(StoredKey { public_key: row.string(0)?, private_jwk: row.opt_text(1)?.map(str::to_owned) })
        })
    }

    pub fn kept_key(&mut self, kitchen: &str) -> Result<Option<String>> {
        self.one("SELECT private_jwk FROM kept_keys WHERE kitchen = $1", &params![kitchen], |row| row.string(0))
    }
}

impl Writer<'_> {
    /// Publishes a key. If it comes with its private half, every other key loses its own and is retired.
    pub fn add_signing_key(&mut self, key: &StoredKey, now: Timestamp) -> Result<()> {
        self.raise_version(Counter::Keys)?;
        if key.private_jwk.is_some() {
            self.execute("UPDATE signing_keys SET private_jwk = NULL", &[])?;
        }
        self.execute(
            "INSERT INTO signing_keys (public_key, private_jwk, created_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            &params![&key.public_key, key.private_jwk.as_ref(), now.as_second()],
        )
    }

    pub fn keep_key(&mut self, kitchen: &str, private_jwk: &str) -> Result<()> {
        self.execute("INSERT INTO kept_keys (kitchen, private_jwk) VALUES ($1, $2)", &params![kitchen, private_jwk])
    }
}
