//! A purchase request: the thread that ties lookups, quotes and orders together.

use jiff::SignedDuration;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::binding::Binding;
use crate::quote::Quote;
use crate::text::is_default;

/// A request is cleared away after this long. Its orders and ledger entries stay.
pub const REQUEST_LIFETIME: SignedDuration = SignedDuration::from_hours(48);
pub const ORDERS_PER_REQUEST_MAX: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub needed_by: Option<Date>,
    #[serde(skip_serializing_if = "is_default")]
    pub binding: Binding,
    /// The latest quote, until it is bought.
    #[serde(skip_serializing_if = "is_default")]
    pub quoted: Option<SignedQuote>,
    #[serde(skip_serializing_if = "is_default")]
    pub bought: Vec<Bought>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignedQuote {
    pub quote: Quote,
    /// Of the token that the agent was given.
    pub digest: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bought {
    pub quote_id: String,
    pub order_id: String,
}
