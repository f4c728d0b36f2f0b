//! An order as agents see it.

use dock_rules::delivery::Delivery;
use dock_rules::gate::{Decision, Outcome};
use dock_rules::mandate::Approver;
use dock_rules::money::{Cents, Vat};
use dock_rules::order::{Markings, Order, Status};
use dock_rules::quote::Line;
use dock_rules::text::is_default;
use jiff::Timestamp;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{App, orders};

/// What a list shows of an order.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Heading {
    order_id: String,
    request_id: String,
    agent_id: String,
    status: Status,
    summary: String,
    /// Goods, deposits and any delivery fee, without VAT.
    total_cents: Cents,
    #[schemars(with = "String")]
    deliver_on: Date,
    #[schemars(with = "String")]
    placed_at: Timestamp,
    /// The cut-off, after which it cannot be changed.
    #[schemars(with = "String")]
    order_by: Timestamp,
    /// Whether the agent that placed it may still take it back.
    can_withdraw: bool,
    #[serde(flatten)]
    markings: Markings,
    #[serde(skip_serializing_if = "Option::is_none")]
    approval: Option<ApprovalView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replaces: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replaced_by: Option<String>,
    /// An order that waits for a sign-off to replace this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    waiting_replacement: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ApprovalView {
    /// For the approver's own phone. An agent can do nothing there.
    url: String,
    approvers: Vec<Approver>,
    #[schemars(with = "String")]
    expires_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    decided_by: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OrderView {
    #[serde(flatten)]
    heading: Heading,
    lines: Vec<Line>,
    #[serde(skip_serializing_if = "is_default")]
    delivery_fee_cents: Cents,
    vat: Vec<Vat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    delivery: Option<Delivery>,
    /// What the gate decided when the order was placed.
    decision: Decision,
    /// The signed receipt: a compact JWS with typ order+jws.
    #[serde(skip_serializing_if = "Option::is_none")]
    confirmation: Option<String>,
}

impl Heading {
    pub fn new(app: &App, order: &Order, now: Timestamp) -> Self {
        let is_replaced = order.status == Status::Replaced;
        Self {
            order_id: order.id.clone(),
            request_id: order.request_id.clone(),
            agent_id: order.agent_id.clone(),
            status: order.status,
            summary: order.basket.summary(),
            total_cents: order.basket.total_cents,
            deliver_on: order.basket.deliver_on,
            placed_at: order.placed_at,
            order_by: order.order_by,
            can_withdraw: order.status.is_live() && !order.is_signed() && now < order.order_by,
            markings: order.markings.clone(),
            approval: order.sign_off.as_ref().map(|sign_off| ApprovalView {
                url: app.url(&orders::page_path(&order.id)),
                approvers: sign_off.approvers.clone(),
                expires_at: sign_off.expires_at,
                decided_by: sign_off.decided_by.clone(),
            }),
            replaces: order.replaces.clone(),
            replaced_by: order.replacement.clone().filter(|_| is_replaced),
            waiting_replacement: order.replacement.clone().filter(|_| !is_replaced),
        }
    }
}

impl OrderView {
    pub fn new(app: &App, order: Order, now: Timestamp) -> Self {
        let (heading, delivery) = (Heading::new(app, &order, now), order.standing_delivery().cloned());
        let decision = match order.sign_off {
            Some(sign_off) => Decision { outcome: Outcome::PendingApproval, rules: sign_off.rules, notes: order.notes },
            None => Decision { outcome: Outcome::Committed, rules: Vec::new(), notes: order.notes },
        };
        Self {
            heading,
            lines: order.basket.lines,
            delivery_fee_cents: order.basket.delivery_fee_cents,
            vat: order.basket.vat,
            delivery,
            decision,
            confirmation: order.confirmation,
        }
    }
}
