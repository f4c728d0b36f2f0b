//! The wholesaler's files and systems.

pub mod export;
pub mod import;
pub mod order_export;
pub mod peppol;
pub mod price_service;
mod table;
pub mod webhook;
