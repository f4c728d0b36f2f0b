//! The wholesaler's files and systems.

pub mod export;
pub mod import;
pub mod price_service;
mod table;
