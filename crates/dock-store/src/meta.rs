//! Counters that tell every node when its copy of something is stale.

use crate::Result;
use crate::sql::{Reader, Writer, params};

#[derive(Clone, Copy, Debug)]
pub enum Counter {
    Catalogue,
    Prices,
    Keys,
}

impl Counter {
    fn name(self) -> &'static str {
        match self {
            Self::Catalogue => "catalogue_version",
            Self::Prices => "prices_version",
            Self::Keys => "keys_version",
        }
    }
}

impl Reader<'_> {
    pub fn version(&mut self, counter: Counter) -> Result<i64> {
        Ok(self.one("SELECT value FROM meta WHERE name = $1", &params![counter.name()], |row| row.int(0))?.unwrap_or(0))
    }
}

impl Writer<'_> {
    /// Also locks the counter until the transaction ends.
    pub fn raise_version(&mut self, counter: Counter) -> Result<()> {
        self.execute("UPDATE meta SET value = value + 1 WHERE name = $1", &params![counter.name()])
    }
}
