//! The operations of the wholesaler's own systems. They are served over REST alone, and only to a staff token.

use std::sync::{Arc, LazyLock};

use dock_rules::quote::PACKS_MAX;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fields::{Day, Id, Sentence, Text};
use super::reply::{Answer, Replied};
use super::{Effect, Method, Operation};
use crate::deliveries::{self, Outcome, Report, ReportedLine};
use crate::outbox::{self, Message, Standing};
use crate::{App, Result};

pub static STAFF_OPERATIONS: LazyLock<Vec<Operation>> = LazyLock::new(|| {
    vec![
        Operation {
            title: "Read the feed of order events",
            description: "The events that webhooks carry, for a system that polls. A cursor never skips one.",
            path: "/staff/events",
            ..Operation::for_staff("staff_list_events", list_events)
        },
        Operation {
            title: "Read an order",
            description: "An order of any kitchen that was committed, and what has become of it.",
            path: "/staff/orders/{orderId}",
            ..Operation::for_staff("staff_get_order", get_order)
        },
        Operation {
            title: "Report an order confirmed, delivered or rejected",
            description: "The same report again changes nothing, and another corrects it. A product without a line \
                came as reported earlier, or else as ordered.",
            method: Method::Post,
            path: "/staff/orders/{orderId}/delivery",
            effect: Effect::Commits,
            example: r#"{"outcome":"delivered","lines":[{"productId":"ST-1001","quantity":3,"lot":"L1"}]}"#,
            ..Operation::for_staff("staff_report_delivery", report_delivery)
        },
    ]
});

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListEvents {
    /// The cursor of the page before. Without one, the feed starts from its beginning.
    #[schemars(range(min = 0, max = 1_i64 << 53))]
    after: Option<i64>,
    /// Default 100.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Events {
    events: Vec<FeedEvent>,
    /// The next call's after. Save it once these events are dealt with.
    cursor: i64,
    has_more: bool,
}

#[derive(Serialize, JsonSchema)]
struct FeedEvent {
    /// The same as its webhook-id.
    id: String,
    position: i64,
    #[serde(flatten)]
    message: Message,
}

async fn list_events(app: Arc<App>, input: ListEvents) -> Result<Replied<Events>> {
    let after = input.after.unwrap_or(0);
    let (found, has_more) = outbox::feed(&app, after, input.limit.unwrap_or(100)).await?;
    let cursor = found.last().map_or(after, |(position, _)| *position);
    let events = found.into_iter().map(|(position, message)| FeedEvent { id: message.id.clone(), position, message });
    let page = Events { events: events.collect(), cursor, has_more };
    Ok(Answer::new(200, page, "Call again with after set to cursor: at once if hasMore, else in a while.").reply())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct GetOrder {
    order_id: Id,
}

#[derive(Serialize, JsonSchema)]
struct OneOrder {
    order: Standing,
}

async fn get_order(app: Arc<App>, input: GetOrder) -> Result<Replied<OneOrder>> {
    let order = outbox::order(&app, &input.order_id).await?;
    Ok(Answer::new(200, OneOrder { order }, "Deliver an order only while its status is committed.").reply())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct ReportDelivery {
    order_id: Id,
    outcome: Outcome,
    delivered_on: Option<Day>,
    /// Shown to the kitchen.
    reason: Option<Sentence>,
    /// One for each lot of a product. Report a product that did not come with quantity 0.
    #[serde(default)]
    #[schemars(length(max = 2000))]
    lines: Vec<DeliveredLot>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct DeliveredLot {
    product_id: Id,
    /// Packs.
    #[schemars(range(min = 0, max = PACKS_MAX))]
    quantity: i64,
    lot: Option<Text<64>>,
    /// Of these packs together. It prices a product that is sold by weight.
    #[schemars(range(min = 0, max = 10_000_000_000_i64))]
    weight_grams: Option<i64>,
}

async fn report_delivery(app: Arc<App>, input: ReportDelivery) -> Result<Replied<OneOrder>> {
    let line = |lot: DeliveredLot| ReportedLine {
        product_id: lot.product_id.into(),
        packs: lot.quantity,
        lot: lot.lot.and_then(Text::given).map(|number| number.trim().to_owned()),
        weight_grams: lot.weight_grams,
    };
    let report = Report {
        outcome: input.outcome,
        delivered_on: input.delivered_on.map(|day| day.0),
        reason: input.reason.and_then(Text::given),
        lines: input.lines.into_iter().map(line).collect(),
    };
    deliveries::record(&app, &input.order_id, report).await?;
    get_order(app, GetOrder { order_id: input.order_id }).await
}
