//! `place_order`, `get_order`, `list_orders` and `withdraw_order`.

use std::time::Duration;

use dock_rules::gate::ClaimedLine;
use dock_rules::order::{Markings, Order, Status};
use dock_rules::quote::LINES_MAX;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::call::Call;
use super::fields::{Id, Sentence, Words};
use super::order_view::{Heading, OrderView};
use super::reply::{Answer, Replied};
use crate::orders::{self, OrderFilter, Placing};
use crate::{App, Result, next_step};

#[derive(Serialize, JsonSchema)]
pub struct OneOrder {
    order: OrderView,
}

fn answer(app: &App, status: u16, order: Order) -> Answer<OneOrder> {
    let next_step = next_step::for_order(&order);
    Answer::new(status, OneOrder { order: OrderView::new(app, order, app.now()) }, next_step)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PlaceOrder {
    /// All that is needed: Dock places the latest quote of this request.
    request_id: Option<Id>,
    /// An earlier order that this one changes. It is taken back when this one commits.
    replaces: Option<Id>,
    /// The buyer's own order reference.
    reference: Option<Words>,
    cost_centre: Option<Words>,
    /// Only to place an earlier quote of the request.
    quote_token: Option<String>,
    /// If given, they must be the quoted ones.
    #[schemars(length(max = LINES_MAX))]
    lines: Option<Vec<ClaimedLine>>,
}

pub(super) async fn place_order(call: Call, input: PlaceOrder) -> Result<Replied<OneOrder>> {
    let placing = Placing {
        request_id: input.request_id.map(String::from),
        quote_token: input.quote_token,
        claimed_lines: input.lines,
        replaces: input.replaces.map(String::from),
        markings: Markings {
            reference: input.reference.map(String::from),
            cost_centre: input.cost_centre.map(String::from),
        },
    };
    let placed = call.write(move |desk, agent| {
        let order = orders::place(desk, agent, placing)?;
        Ok(answer(desk.app, if order.status == Status::Committed { 201 } else { 202 }, order))
    });
    placed.await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetOrder {
    order_id: Id,
    /// Answers as soon as a person decides, or after this long.
    #[schemars(range(max = 55))]
    wait_seconds: Option<u64>,
}

pub(super) async fn get_order(call: Call, input: GetOrder) -> Result<Replied<OneOrder>> {
    let deadline = Instant::now() + Duration::from_secs(input.wait_seconds.unwrap_or(0));
    loop {
        let id = input.order_id.clone();
        let order = call.read(move |view, _| orders::find(view, &id)).await?;
        if order.status != Status::PendingApproval || !call.app.waiters.until_decided(&order.id, deadline).await {
            return Ok(answer(&call.app, 200, order).reply());
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListOrders {
    status: Option<Status>,
    /// The nextBefore of the page before.
    #[schemars(range(min = 1, max = u32::MAX))]
    before: Option<i64>,
    /// Default 10.
    #[schemars(range(min = 1, max = 100))]
    limit: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Orders {
    /// Newest first.
    orders: Vec<Heading>,
    /// Present if there are more.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_before: Option<i64>,
}

pub(super) async fn list_orders(call: Call, input: ListOrders) -> Result<Replied<Orders>> {
    let filter = OrderFilter { status: input.status, before: input.before, limit: input.limit.unwrap_or(10) };
    let (found, next_before) = call.read(move |view, _| orders::list(view, filter)).await?;
    let now = call.app.now();
    let orders = found.iter().map(|order| Heading::new(&call.app, order, now)).collect();
    let next_step = match next_before {
        Some(_) => {
            "There are older orders: call again with before set to nextBefore. get_order gives an order's lines."
        }
        None => "That is all of them. get_order gives an order's lines.",
    };
    Ok(Answer::new(200, Orders { orders, next_before }, next_step).reply())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WithdrawOrder {
    order_id: Id,
    reason: Option<Sentence>,
}

pub(super) async fn withdraw_order(call: Call, input: WithdrawOrder) -> Result<Replied<OneOrder>> {
    call.write(move |desk, _| {
        Ok(answer(desk.app, 200, orders::withdraw(desk, &input.order_id, input.reason.as_deref())?))
    })
    .await
}
