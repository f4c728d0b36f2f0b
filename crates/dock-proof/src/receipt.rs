//! The wholesaler's signed word that an order is committed.

use std::borrow::Cow;

use dock_rules::kitchen::Head;
use dock_rules::order::{Markings, Order};
use dock_rules::quote::Basket;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::approval::{Evidence, Verdict};
use crate::digest::{canonical, sha256_hex};
use crate::keys::KeySet;
use crate::token::{self, Kind};
use crate::{Invalid, ensure};

/// The receipt's fields that a passkey's challenge covers.
const DEAL_FIELDS: [&str; 9] =
    ["orderId", "kitchen", "deliverOn", "lines", "deliveryFeeCents", "totalCents", "vat", "quoteDigest", "replaces"];

/// What is bought: the part of an order that never changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Deal<'a> {
    pub order_id: Cow<'a, str>,
    pub kitchen: Cow<'a, str>,
    #[serde(flatten)]
    pub basket: Cow<'a, Basket>,
    pub quote_digest: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<Cow<'a, str>>,
}

impl<'a> Deal<'a> {
    pub fn of(order: &'a Order) -> Self {
        Self {
            order_id: Cow::from(&order.id),
            kitchen: Cow::from(&order.kitchen),
            basket: Cow::Borrowed(&order.basket),
            quote_digest: Cow::from(&order.quote_digest),
            replaces: order.replaces.as_ref().map(Cow::from),
        }
    }
}

/// The digest that a passkey's challenge covers.
pub fn order_digest(order: &Order) -> String {
    sha256_hex(canonical(&Deal::of(order)))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt<'a> {
    /// The wholesaler's public URL.
    pub iss: Cow<'a, str>,
    pub iat: i64,
    #[serde(flatten)]
    pub deal: Deal<'a>,
    #[serde(flatten)]
    pub markings: Markings,
    pub agent_id: Cow<'a, str>,
    pub mandate_digest: Cow<'a, str>,
    /// The entry that recorded the commitment.
    pub ledger: Head,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval: Option<Evidence>,
}

/// Checks the wholesaler's signature and, on a signed order, the approver's.
pub fn verify(confirmation: &str, keys: &KeySet) -> Result<Receipt<'static>, Invalid> {
    let mut fields: Map<String, Value> = token::open(confirmation, Kind::Receipt, keys)?;
    let receipt =
        Receipt::deserialize(&fields).map_err(|error| Invalid(format!("its payload cannot be read: {error}")))?;
    if let Some(evidence) = &receipt.approval {
        // From the fields as signed, so that lines with fields unknown to this version still verify.
        fields.retain(|name, _| DEAL_FIELDS.contains(&name.as_str()));
        evidence.verify(&sha256_hex(canonical(&fields)))?;
        ensure(evidence.decision == Verdict::Approve, "the passkey declined the order")?;
        ensure(evidence.origin == receipt.iss, "the passkey signed at another wholesaler")?;
    }
    Ok(receipt)
}
