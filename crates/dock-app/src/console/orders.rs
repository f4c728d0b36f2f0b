//! Every kitchen's orders, without the gate's findings: those can tell what a kitchen usually buys.

use std::sync::Arc;

use dock_proof::random::first_id_at;
use dock_rules::calendar::days_after;
use dock_rules::order::{Order, Status};
use dock_rules::rule::Rule;
use dock_store::{IdRange, Reader};
use jiff::Timestamp;
use jiff::civil::{Date, Time};
use serde::Deserialize;

use super::{PAGE_ROWS, Paged, refusals};
use crate::ledger::{self, LedgerFilter};
use crate::{App, Error, Result};

const ID_PREFIX: &str = "ord";
const ABOVE_EVERY_ID: &str = "~";
/// A page of committed orders looks through this many, so that it ends soon even when all the rest are delivered.
const LOOKED_THROUGH_MAX: i64 = 10_000;
const OVERVIEW_ROWS: i64 = 6;
const TIMELINE_ENTRIES_MAX: i64 = 500;
/// The intake's entries are left out: that Dock doubted an amount is the kitchen's own affair.
const TIMELINE_TYPES: [&str; 4] = ["quote", "order", "refusal", "delivery"];

pub struct Placed {
    pub kitchen_name: String,
    pub order: Order,
}

fn for_staff(tx: &mut Reader<'_>, orders: Vec<Order>) -> dock_store::Result<Vec<Placed>> {
    let names = tx.kitchen_names_of(&Vec::from_iter(orders.iter().map(|order| order.kitchen.as_str())))?;
    let placed = orders.into_iter().zip(names).map(|(mut order, kitchen_name)| {
        order.notes.clear();
        order.sign_off.iter_mut().for_each(|sign_off| sign_off.rules.clear());
        Placed { kitchen_name, order }
    });
    Ok(placed.collect())
}

/// The ids between which lie the orders placed on `day`, or else all.
fn ids_of(app: &App, day: Option<Date>) -> Result<(String, String)> {
    let Some(day) = day else { return Ok((String::new(), ABOVE_EVERY_ID.to_owned())) };
    let first_id = |day: Date| match app.settings.calendar.zone.to_timestamp(day.to_datetime(Time::midnight())) {
        Ok(midnight) => Ok(first_id_at(ID_PREFIX, midnight.max(Timestamp::UNIX_EPOCH))),
        Err(cause) => Err(Error::invalid("day", cause)),
    };
    Ok((first_id(day)?, first_id(days_after(day, 1))?))
}

#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub kitchen: Option<String>,
    pub status: Option<Status>,
    pub placed_on: Option<Date>,
    /// The `next` of the page before.
    pub before: Option<String>,
}

/// Newest first.
pub async fn list(app: &App, Filter { kitchen, status, placed_on, before }: Filter) -> Result<Paged<Placed>> {
    let ((from, to), limit) = (ids_of(app, placed_on)?, PAGE_ROWS as i64 + 1);
    let read = app.store.read(move |tx| {
        let (mut ids, before) = (IdRange { from: &from, to: &to }, before.as_deref().unwrap_or(&to));
        let mut floor = None;
        let found = match kitchen {
            Some(kitchen) => tx.kitchens_orders_within(&kitchen, ids, status, before, limit)?,
            None => {
                ids.to = ids.to.min(before);
                if status == Some(Status::Committed) {
                    floor = tx.order_id_below(ids, LOOKED_THROUGH_MAX)?;
                }
                tx.orders_within(IdRange { from: floor.as_deref().unwrap_or(ids.from), ..ids }, status, limit)?
            }
        };
        let Paged { rows, next } = Paged::cut(found, |order| order.id.clone());
        Ok(Paged { rows: for_staff(tx, rows)?, next: next.or(floor) })
    });
    Ok(read.await?)
}

pub struct Today {
    pub day: Date,
    pub placed_count: i64,
    pub newest: Vec<Placed>,
    pub waiting_count: i64,
    pub most_urgent: Vec<Placed>,
}

pub async fn today(app: &App) -> Result<Today> {
    let day = app.settings.calendar.today(app.now());
    let (from, to) = ids_of(app, Some(day))?;
    let read = app.store.read(move |tx| {
        let ids = IdRange { from: &from, to: &to };
        let (newest, most_urgent) =
            (tx.orders_within(ids, None, OVERVIEW_ROWS)?, tx.most_urgent_orders(OVERVIEW_ROWS)?);
        Ok(Today {
            day,
            placed_count: tx.count_orders(ids)?,
            newest: for_staff(tx, newest)?,
            waiting_count: tx.count_waiting_orders()?,
            most_urgent: for_staff(tx, most_urgent)?,
        })
    });
    Ok(read.await?)
}

pub async fn find(app: &App, id: &str) -> Result<Placed> {
    let ids = [id.to_owned()];
    let read = app.store.read(move |tx| {
        let found = tx.orders_by_id(&ids)?.into_iter().flatten().collect();
        for_staff(tx, found)
    });
    read.await?.pop().ok_or_else(|| Error::not_found("order", id))
}

/// A ledger entry, without its words.
pub struct Happening {
    pub seq: i64,
    pub at: Timestamp,
    pub actor: String,
    /// The entry's step, or else its type.
    pub kind: String,
    /// The order's new status, if this changed it.
    pub status: Option<Status>,
    /// As [`refusals::public_name`] gives them.
    pub rules: Vec<String>,
}

/// Oldest first.
pub async fn timeline(app: &Arc<App>, order: &Order) -> Result<Vec<Happening>> {
    let (request_id, order_id) = (order.request_id.clone(), order.id.clone());
    let read = app.view(&order.kitchen, move |view| {
        let filter = LedgerFilter {
            request_id: Some(&request_id),
            order_id: Some(&order_id),
            after: 0,
            limit: TIMELINE_ENTRIES_MAX,
        };
        Ok(ledger::page(view, filter, usize::MAX)?.entries)
    });
    let entries = read.await?.into_iter().filter(|entry| TIMELINE_TYPES.contains(&entry.kind.as_str()));
    let happenings = entries.filter_map(|entry| {
        let reasons = entry.data["rules"].as_array().into_iter().flatten();
        let rules = reasons.filter_map(|reason| Rule::deserialize(&reason["rule"]).ok());
        let mut rules = Vec::from_iter(rules.map(refusals::public_name));
        rules.dedup();
        let status = Status::deserialize(&entry.data["step"]).ok();
        let kind = entry.data["step"].as_str().map_or(entry.kind, str::to_owned);
        Some(Happening { seq: entry.seq, at: entry.at.parse().ok()?, actor: entry.actor, kind, status, rules })
    });
    Ok(happenings.collect())
}
