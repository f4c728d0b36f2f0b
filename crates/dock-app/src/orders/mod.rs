//! An order's life: placed, signed off, replaced, taken back or expired.

mod ending;
mod hearing;
mod placing;
mod recording;
pub mod sign_off;
mod waiters;

use dock_rules::order::Order;
pub use dock_store::OrderFilter;

pub use ending::withdraw;
pub(crate) use ending::{expire, leave_to, take_heir};
pub(crate) use hearing::Hearing;
pub(crate) use placing::{Placing, place, replayed};
pub(crate) use waiters::Waiters;

use crate::{Error, Result, View};

pub fn find(view: &mut View<'_, '_>, id: &str) -> Result<Order> {
    view.tx.order(&view.kitchen.id, id)?.ok_or_else(|| Error::not_found("order", id))
}

fn find_linked(view: &mut View<'_, '_>, id: Option<&String>) -> Result<Option<Order>> {
    id.map(|id| find(view, id)).transpose()
}

/// A page of orders, newest first, and the `before` of the next page if there is one.
pub fn list(view: &mut View<'_, '_>, filter: OrderFilter) -> Result<(Vec<Order>, Option<i64>)> {
    let mut found = view.tx.orders(&view.kitchen.id, OrderFilter { limit: filter.limit + 1, ..filter })?;
    let has_more = found.len() as i64 > filter.limit;
    found.truncate(filter.limit as usize);
    let next = found.last().filter(|_| has_more).map(|(position, _)| *position);
    Ok((found.into_iter().map(|(_, order)| order).collect(), next))
}

/// The path of the page on which an order is read and signed off.
pub fn page_path(order_id: &str) -> String {
    format!("/k/orders/{order_id}")
}
