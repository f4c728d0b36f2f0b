//! One store on two engines. Business code is a synchronous closure over a transaction, and each query is written
//! once, in the SQL that SQLite and PostgreSQL share.

mod all_kitchens;
pub mod backup;
mod catalogue;
mod connectors;
mod deliveries;
mod engine;
mod idempotency;
mod imports;
mod intakes;
mod keys;
mod kitchens;
mod lanes;
mod ledger;
mod lexicon;
mod meta;
mod migrations;
mod orders;
mod outbox;
mod people;
mod purchases;
mod recalls;
mod requests;
mod sql;
mod staff_tokens;
mod store;
mod tallies;
mod webhooks;

pub use all_kitchens::IdRange;
pub use deliveries::Received;
pub use idempotency::Remembered;
pub use imports::{CatalogueChunk, ImportMark, StoredPrice};
pub use keys::StoredKey;
pub use kitchens::StoredMandate;
pub use ledger::{LedgerFilter, LedgerRow};
pub use meta::Counter;
pub use orders::OrderFilter;
pub use outbox::StoredEvent;
pub use sql::{Reader, Writer};
pub use store::{Location, Store};
pub use tallies::Unfound;
pub use webhooks::{Attempts, QueuedEvent};

/// Why a transaction did not happen. A business refusal is not one of these: it is a value, and commits.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    #[error("too much work is waiting for the store")]
    Busy,
    #[error("the store is unavailable: {0}")]
    Unavailable(String),
    /// The work cannot go on without outside facts about these things. Whoever began it fetches them and tries again.
    #[error("a transaction needs facts from outside")]
    Wanting(Vec<String>),
    #[error("{0}")]
    Internal(String),
}

pub type Result<T, E = Fault> = std::result::Result<T, E>;
