//! Dock's use cases. A door decodes a call, an operation gathers facts, a pure function decides, and one transaction
//! records the outcome with its ledger entry.

mod advising;
mod app;
mod baskets;
pub mod connectors;
pub mod console;
pub mod deliveries;
mod desk;
mod error;
pub mod imports;
pub mod intake;
pub mod jobs;
pub mod keys;
pub mod kitchens;
pub mod ledger;
mod listings;
pub mod live_prices;
mod lookups;
pub mod mandates;
pub mod memory;
mod meters;
mod next_step;
pub mod operations;
pub mod orders;
pub mod outbox;
pub mod people;
mod quotes;
pub mod recalls;
mod requests;
pub mod staff_tokens;

pub use app::{App, Settings};
pub use desk::{Actor, Desk, View};
pub use dock_advice::catalogue::Catalogue;
pub use dock_store::{Fault, Location};
pub use error::{Code, Error, Refusal, Result};
