//! Orders on their way to the wholesaler's system: a feed to poll, and a queue of webhooks.

mod message;
mod queue;
mod sending;

use dock_rules::delivery::Delivery;
use dock_rules::order::{Order, Status};
use dock_store::{Counter, Reader};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

pub use self::message::{Buyer, Message, OutboundOrder};
pub use self::queue::{Counts, Entry, State, count, list, retry, retry_failed};
pub(crate) use self::sending::Dispatcher;
pub use self::sending::{Failure, Webhook};
use crate::{App, Desk, Error, Result};

/// Events numbered, or orders read, in one transaction.
const BATCH: i64 = 200;

/// Adds an event to the order's own transaction. Call it at most once after each ledger entry, whose number orders it.
pub(crate) fn announce(desk: &mut Desk<'_, '_>, order: &Order, status: Status) -> Result<()> {
    if order.was_committed() {
        desk.tx.append_event(order, status, desk.kitchen.state.head.seq, desk.now)?;
    }
    Ok(())
}

/// Up to `limit` events after position `after`, each with its own, and whether more are ready.
pub async fn feed(app: &App, after: i64, limit: i64) -> Result<(Vec<(i64, Message)>, bool)> {
    let standing = |tx: &mut Reader<'_>| Ok((tx.version(Counter::EventsNumbered)?, tx.has_unnumbered_events()?));
    let (last, has_unnumbered) = app.store.read(standing).await?;
    // After a restore from a backup, waiting for the feed to reach an old cursor would skip events.
    if after > last {
        return Err(Error::invalid("after", format!("the feed ends at {last}; read it again from an earlier cursor")));
    }
    if has_unnumbered && last - after < limit {
        app.store.write(|tx| tx.number_events(BATCH)).await?;
    }
    let read = app.store.read(move |tx| {
        let (events, (last, has_unnumbered)) = (tx.events(after, limit)?, standing(tx)?);
        let has_more = has_unnumbered || last > after + limit;
        let message = |event: dock_store::StoredEvent| Ok((event.position, Message::of(tx, event)?));
        Ok((events.into_iter().map(message).collect::<dock_store::Result<_>>()?, has_more))
    });
    Ok(read.await?)
}

/// An order of any kitchen. One that was never committed is the kitchen's own business, and is not found.
pub(crate) async fn committed_order(app: &App, id: &str) -> Result<Order> {
    let ids = [id.to_owned()];
    let found = app.store.read(move |tx| tx.orders_by_id(&ids)).await?.pop().flatten();
    found.filter(Order::was_committed).ok_or_else(|| Error::not_found("committed order", id))
}

/// An order that was committed, and what has become of it.
#[derive(Serialize, JsonSchema)]
pub struct Standing {
    #[serde(flatten)]
    pub order: OutboundOrder,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivery: Option<Delivery>,
}

impl Standing {
    fn of(tx: &mut Reader<'_>, order: Order) -> dock_store::Result<Self> {
        let (status, delivery) = (order.status, order.standing_delivery().cloned());
        Ok(Self { order: OutboundOrder::of(tx, order, status)?, status, delivery })
    }
}

pub async fn order(app: &App, id: &str) -> Result<Standing> {
    let order = committed_order(app, id).await?;
    Ok(app.store.read(move |tx| Standing::of(tx, order)).await?)
}

/// A page of the orders for some delivery days, oldest first, and the `after_id` of the next page if there is one.
pub async fn orders(
    app: &App,
    (from, to): (Option<Date>, Option<Date>),
    after_id: String,
) -> Result<(Vec<Standing>, Option<String>)> {
    let (from, to) = (from.unwrap_or(Date::ZERO).to_string(), to.unwrap_or(Date::MAX).to_string());
    let read = app.store.read(move |tx| {
        let found = tx.orders_for_days(&from, &to, &after_id, BATCH)?;
        let next = found.get(BATCH as usize - 1).map(|last| last.id.clone());
        let committed = found.into_iter().filter(Order::was_committed);
        Ok((committed.map(|order| Standing::of(tx, order)).collect::<dock_store::Result<_>>()?, next))
    });
    Ok(read.await?)
}
