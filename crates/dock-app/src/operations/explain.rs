//! `explain` and `get_order_timeline`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::fields::Id;
use super::order_view::Heading;
use super::reply::{Answer, Replied};
use crate::ledger::{self, LedgerFilter, Page};
use crate::{Result, orders};

const ENTRIES_MAX: i64 = 1000;
/// With no limit given, a page is short enough for a model's context.
const DEFAULT_PAGE_BYTES: usize = 8000;
const DEFAULT_ENTRIES: i64 = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Explain {
    request_id: Option<Id>,
    order_id: Option<Id>,
    /// Entries after this seq: the nextAfter of the page before.
    #[schemars(range(min = 0, max = u32::MAX))]
    after: Option<i64>,
    #[schemars(range(min = 1, max = ENTRIES_MAX))]
    limit: Option<i64>,
}

pub(super) async fn explain(call: Call, input: Explain) -> Result<Replied<Page>> {
    let page = call.read(move |view, _| {
        let order = input.order_id.as_deref().map(|id| orders::find(view, id)).transpose()?;
        let request_id = input.request_id.as_deref().or(order.as_ref().map(|order| order.request_id.as_str()));
        let (after, limit) = (input.after.unwrap_or(0), input.limit.unwrap_or(DEFAULT_ENTRIES));
        let filter = LedgerFilter { request_id, order_id: input.order_id.as_deref(), after, limit };
        let page = ledger::page(view, filter, input.limit.map_or(DEFAULT_PAGE_BYTES, |_| usize::MAX))?;
        if let Some(id) = request_id.filter(|_| page.entries.is_empty() && after == 0) {
            view.tx.request(&view.kitchen.id, id)?.ok_or_else(|| crate::Error::not_found("request", id))?;
        }
        Ok(page)
    });
    let page = page.await?;
    let next_step = match page.next_after {
        Some(_) => {
            "There are later entries: call again with after set to nextAfter. Each entry's text says it in plain words."
        }
        None => "Answer the buyer from the entries' text.",
    };
    Ok(Answer::new(200, page, next_step).reply())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetTimeline {
    order_id: Id,
}

#[derive(Serialize, JsonSchema)]
pub struct Timeline {
    order: Heading,
    /// Oldest first.
    timeline: Vec<Moment>,
}

#[derive(Serialize, JsonSchema)]
struct Moment {
    /// Its place in the ledger.
    seq: i64,
    at: String,
    #[serde(rename = "type")]
    kind: String,
    actor: String,
    text: String,
}

pub(super) async fn get_order_timeline(call: Call, input: GetTimeline) -> Result<Replied<Timeline>> {
    let timeline = call.read(move |view, _| {
        let order = orders::find(view, &input.order_id)?;
        let filter = LedgerFilter {
            request_id: Some(&order.request_id),
            order_id: Some(&order.id),
            after: 0,
            limit: ENTRIES_MAX,
        };
        let entries = ledger::page(view, filter, usize::MAX)?.entries.into_iter();
        let timeline = entries.map(|entry| Moment {
            seq: entry.seq,
            at: entry.at,
            kind: entry.kind,
            actor: entry.actor,
            text: entry.text,
        });
        Ok(Timeline { order: Heading::new(view.app, &order, view.now), timeline: timeline.collect() })
    });
    Ok(Answer::new(
        200,
        timeline.await?,
        "Answer the buyer from the timeline's text. explain gives the same with proof.",
    )
    .reply())
}
