//! Connector addresses, found by the digest of their secret.

use dock_rules::connector::Connector;

use crate::Result;
use crate::sql::{Reader, Writer, json, params};

impl Reader<'_> {
    pub fn connector(&mut self, secret_digest: &str) -> Result<Option<Connector>> {
        self.one("SELECT body FROM connectors WHERE secret_digest = $1", &params![secret_digest], |row| row.json(0))
    }

    /// Revoked ones too.
    pub fn connectors_of(&mut self, kitchen: &str) -> Result<Vec<Connector>> {
        self.all("SELECT body FROM connectors WHERE kitchen = $1", &params![kitchen], |row| row.json(0))
    }
}

impl Writer<'_> {
    pub fn save_connector(&mut self, connector: &Connector) -> Result<()> {
        self.execute(
            "INSERT INTO connectors (secret_digest, kitchen, body) VALUES ($1, $2, $3)
             ON CONFLICT (secret_digest) DO UPDATE SET body = $3",
            &params![&connector.secret_digest, &connector.kitchen, &json(connector)],
        )
    }
}
