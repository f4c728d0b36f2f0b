//! The wholesaler's files and systems.

pub mod export;
pub mod import;
mod table;
