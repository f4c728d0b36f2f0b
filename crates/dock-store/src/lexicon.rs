//! The entries that the wholesaler has added to the lexicon.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::sql::{Reader, Writer, json, params};

impl Reader<'_> {
    pub fn lexicon<T: DeserializeOwned>(&mut self) -> Result<Vec<T>> {
        self.all("SELECT entry FROM lexicon ORDER BY position", &[], |row| row.json(0))
    }
}

impl Writer<'_> {
    /// Nodes read it when the catalogue's version rises, so raise that in the same transaction.
    pub fn replace_lexicon(&mut self, entries: &[impl Serialize]) -> Result<()> {
        self.execute("DELETE FROM lexicon", &[])?;
        entries.iter().zip(0_i64..).try_for_each(|(entry, position)| {
            self.execute("INSERT INTO lexicon (position, entry) VALUES ($1, $2)", &params![position, &json(entry)])
        })
    }
}
