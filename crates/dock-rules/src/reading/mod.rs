//! Reads what people write about food. What is unclear stays unread: nothing here guesses.

mod number;
mod pack;
mod vocabulary;

pub use number::{NumberFault, exact, read_number};
pub use pack::{read_pack, read_pack_in_name};
pub use vocabulary::{allergens_named, list_items, read_claim, read_declaration};
