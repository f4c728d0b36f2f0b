//! What the wholesaler's system is told. Each field is chosen here, so nothing of a kitchen's memory can slip in.

use dock_rules::order::{Markings, Order, Status};
use dock_rules::quote::Basket;
use dock_store::{Reader, Result, StoredEvent};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

/// The body of a webhook.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Message {
    /// Goes in a header, or beside the message in the feed.
    #[serde(skip)]
    pub id: String,
    /// order.committed, order.withdrawn or order.replaced.
    #[serde(rename = "type")]
    pub kind: String,
    #[schemars(with = "String")]
    pub timestamp: Timestamp,
    pub data: OutboundOrder,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OutboundOrder {
    pub order_id: String,
    pub kitchen: Buyer,
    #[schemars(with = "String")]
    pub placed_at: Timestamp,
    #[serde(flatten)]
    pub basket: Basket,
    #[serde(flatten)]
    pub markings: Markings,
    /// The order whose order.replaced came just before this one's order.committed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced_by: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Buyer {
    pub id: String,
    pub name: String,
    pub org: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peppol_id: Option<String>,
}

pub(super) fn kind(status: Status) -> String {
    format!("order.{status}")
}

impl Message {
    pub(super) fn of(tx: &mut Reader<'_>, StoredEvent { status, at, order, .. }: StoredEvent) -> Result<Self> {
        // An order reaches each status once. Unlike a position, this names the same event after a restore.
        let id = format!("evt_{}_{status}", order.id);
        Ok(Self { id, kind: kind(status), timestamp: at, data: OutboundOrder::of(tx, order, status)? })
    }
}

impl OutboundOrder {
    /// As it was when it reached `status`.
    pub(super) fn of(tx: &mut Reader<'_>, order: Order, status: Status) -> Result<Self> {
        let profile = tx.kitchen(&order.kitchen)?.unwrap_or_default().profile;
        let peppol_id = Some(profile.peppol_id).filter(|id| !id.is_empty());
        Ok(Self {
            replaces: order.replaces_committed().map(str::to_owned),
            replaced_by: order.replacement.filter(|_| status == Status::Replaced),
            order_id: order.id,
            kitchen: Buyer { id: order.kitchen, name: profile.name, org: profile.org, peppol_id },
            placed_at: order.placed_at,
            basket: order.basket,
            markings: order.markings,
        })
    }
}
