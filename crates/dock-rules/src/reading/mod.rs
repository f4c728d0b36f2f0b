//! Reads what people write about food. What is unclear stays unread: nothing here guesses.

mod number;
mod pack;
mod vocabulary;

pub use number::{NumberFault, exact, read_number};
pub use pack::{is_unit, read_pack, read_pack_in_name};
pub use vocabulary::{allergens_named, claim_words, list_items, read_claim, read_declaration};
