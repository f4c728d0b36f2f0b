//! Dock as its users meet it: over HTTP and through the `dock` command, on a real store.
//!
//! The store is SQLite, or a new database for each test on the PostgreSQL that `DOCK_TEST_POSTGRES` names.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod answer_page;
mod changing;
mod console;
mod deliveries;
mod doors;
mod gate;
mod harness;
mod import;
mod intake;
mod lookup_limits;
mod mandates;
mod memory_page;
mod mistakes;
mod ordering;
mod orders_out;
mod people;
mod price_service;
mod proofs;
mod recalls;
mod search;
mod settings;
mod sign_off;
mod simulation;
mod terms;
mod webhook_queue;
