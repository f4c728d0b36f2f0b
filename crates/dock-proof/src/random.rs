//! Ids and secrets.

use jiff::Timestamp;

use crate::digest::base64url;

pub fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    aws_lc_rs::rand::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// 256 bits as 43 URL-safe characters.
pub fn secret() -> String {
    base64url(bytes::<32>())
}

/// `ord_` and 23 hex digits. Ids sort by time, so a store's index grows at one end and old rows are a range.
pub fn id(prefix: &str, now: Timestamp) -> String {
    first_id_at(prefix, now) + &hex::encode(bytes::<6>())
}

/// Sorts before every id made at `at` or later, and after every earlier one.
pub fn first_id_at(prefix: &str, at: Timestamp) -> String {
    format!("{prefix}_{:011x}", at.as_millisecond())
}
