//! An order and the states it passes through.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::allowance::Lookup;
use crate::binding::Binding;
use crate::delivery::Delivery;
use crate::holdings::Held;
use crate::mandate::Approver;
use crate::quote::Basket;
use crate::rule::Finding;
use crate::text::is_default;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    PendingApproval,
    Committed,
    Declined,
    Expired,
    Withdrawn,
    Replaced,
    Delivered,
}

impl Status {
    /// Still to be delivered, or to be decided.
    pub fn is_live(self) -> bool {
        matches!(self, Self::PendingApproval | Self::Committed)
    }

    /// Every legal change of status.
    pub fn may_become(self, next: Self) -> bool {
        use Status::*;
        matches!(
            (self, next),
            (PendingApproval, Committed | Declined | Expired | Withdrawn | Replaced)
                | (Committed, Withdrawn | Replaced | Delivered)
                // The wholesaler rejects an order, or corrects what it reported.
                | (Committed | Delivered, Declined)
                | (Declined, Delivered)
        )
    }
}

/// The buyer's own markings on an order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Markings {
    #[serde(default, skip_serializing_if = "is_default")]
    pub reference: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cost_centre: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub id: String,
    pub kitchen: String,
    pub request_id: String,
    pub agent_id: String,
    pub status: Status,
    pub placed_at: Timestamp,
    pub basket: Basket,
    /// The cut-off of its earliest line.
    pub order_by: Timestamp,
    pub quote_digest: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub markings: Markings,
    /// Doubts that were too small to stop it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<Finding>,
    /// Its request's, kept for when the gate runs again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub binding: Binding,
    /// Present if the gate sent it to a person.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sign_off: Option<SignOff>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaces: Option<String>,
    /// The order that has replaced this one, or that waits to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replacement: Option<String>,
    /// The first of the committed orders that have replaced each other up to this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_order: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub delivery: Option<Delivery>,
    /// The signed receipt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub confirmation: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub held: Held,
    /// Given back to the kitchen's allowance for as long as the order stands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lookups: Vec<Lookup>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignOff {
    /// Why a person must decide.
    pub rules: Vec<Finding>,
    pub approvers: Vec<Approver>,
    /// The order's cut-off, or that of the order it replaces if that comes first.
    pub expires_at: Timestamp,
    /// The id of the approver who approved or declined.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decided_by: Option<String>,
}

impl Order {
    /// Committed by a person's passkey, and so not an agent's to take back.
    pub fn is_signed(&self) -> bool {
        self.status == Status::Committed && self.sign_off.is_some()
    }

    /// When a waiting order expires.
    pub fn waits_until(&self) -> Option<Timestamp> {
        self.sign_off.as_ref().filter(|_| self.status == Status::PendingApproval).map(|sign_off| sign_off.expires_at)
    }
}
