//! Kitchens, and the mandates accepted for them.

use dock_rules::kitchen::Kitchen;
use dock_rules::mandate::Mandate;

use crate::Result;
use crate::sql::{Reader, Row, Writer, json, params};

pub struct StoredMandate {
    pub digest: String,
    /// The public key that its signature was checked with.
    pub signer: String,
    pub claims: Mandate,
}

fn kitchen(row: &dyn Row) -> Result<Kitchen> {
    Ok(Kitchen { id: row.string(0)?, profile: row.json(1)?, state: row.json(2)? })
}

impl Reader<'_> {
    pub fn kitchen(&mut self, id: &str) -> Result<Option<Kitchen>> {
        self.one("SELECT id, profile, state FROM kitchens WHERE id = $1", &params![id], kitchen)
    }

    /// Up to `limit` kitchens whose ids come after `after`.
    pub fn kitchens(&mut self, after: &str, limit: i64) -> Result<Vec<Kitchen>> {
        self.all(
            "SELECT id, profile, state FROM kitchens WHERE id > $1 ORDER BY id LIMIT $2",
            &params![after, limit],
            kitchen,
        )
    }

    pub fn mandate(&mut self, kitchen: &str, digest: &str) -> Result<Option<StoredMandate>> {
        self.one(
            "SELECT signer, claims FROM mandates WHERE kitchen = $1 AND digest = $2",
            &params![kitchen, digest],
            |row| Ok(StoredMandate { digest: digest.to_owned(), signer: row.string(0)?, claims: row.json(1)? }),
        )
    }
}

impl Writer<'_> {
    /// Until the transaction ends, no other write for this kitchen runs on any node.
    pub fn lock_kitchen(&mut self, id: &str) -> Result<Option<Kitchen>> {
        self.one("SELECT id, profile, state FROM kitchens WHERE id = $1 FOR UPDATE", &params![id], kitchen)
    }

    pub fn insert_kitchen(&mut self, kitchen: &Kitchen) -> Result<()> {
        let (profile, state) = (json(&kitchen.profile), json(&kitchen.state));
        self.execute(
            "INSERT INTO kitchens (id, profile, state) VALUES ($1, $2, $3)",
            &params![&kitchen.id, &profile, &state],
        )
    }

    /// Writes the parts that differ from `before`.
    pub fn update_kitchen(&mut self, kitchen: &Kitchen, before: &Kitchen) -> Result<()> {
        if kitchen.profile != before.profile {
            self.execute(
                "UPDATE kitchens SET profile = $2 WHERE id = $1",
                &params![&kitchen.id, &json(&kitchen.profile)],
            )?;
        }
        if kitchen.state != before.state {
            self.execute("UPDATE kitchens SET state = $2 WHERE id = $1", &params![&kitchen.id, &json(&kitchen.state)])?;
        }
        Ok(())
    }

    pub fn insert_mandate(&mut self, mandate: &StoredMandate) -> Result<()> {
        self.execute(
            "INSERT INTO mandates (kitchen, digest, signer, claims) VALUES ($1, $2, $3, $4)",
            &params![&mandate.claims.kitchen, &mandate.digest, &mandate.signer, &json(&mandate.claims)],
        )
    }
}
