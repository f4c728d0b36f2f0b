//! Counters that tell every node when its copy of something is stale.

use crate::Result;
use crate::sql::{Reader, Writer, params};

#[derive(Clone, Copy, Debug)]
pub enum Counter {
    Catalogue,
    Prices,
    Keys,
    Records,
    /// The last position in the feed.
    EventsNumbered,
    /// The last position that has been queued as a webhook.
    EventsQueued,
}

impl Counter {
    fn name(self) -> &'static str {
        match self {
            Self::Catalogue => "catalogue_version",
            Self::Prices => "prices_version",
            Self::Keys => "keys_version",
            Self::Records => "records_version",
            Self::EventsNumbered => "events_numbered",
            Self::EventsQueued => "events_queued",
        }
    }
}

impl Reader<'_> {
    pub fn version(&mut self, counter: Counter) -> Result<i64> {
        Ok(self.one("SELECT value FROM meta WHERE name = $1", &params![counter.name()], |row| row.int(0))?.unwrap_or(0))
    }
}

impl Writer<'_> {
    /// Reads a counter, and locks it until the transaction ends.
    pub(crate) fn lock_counter(&mut self, counter: Counter) -> Result<i64> {
        let sql = "SELECT value FROM meta WHERE name = $1 FOR UPDATE";
        Ok(self.one(sql, &params![counter.name()], |row| row.int(0))?.unwrap_or(0))
    }

    pub(crate) fn set_counter(&mut self, counter: Counter, value: i64) -> Result<()> {
        self.execute("UPDATE meta SET value = $2 WHERE name = $1 AND value <> $2", &params![counter.name(), value])
    }

    /// Also locks the counter until the transaction ends.
    pub fn raise_version(&mut self, counter: Counter) -> Result<()> {
        self.execute("UPDATE meta SET value = value + 1 WHERE name = $1", &params![counter.name()])
    }
}
