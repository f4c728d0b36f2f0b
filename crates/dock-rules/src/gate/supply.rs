//! What can be delivered: cut-offs, stock, lots and the minimum order.

use jiff::Timestamp;
use serde_json::json;

use super::Case;
use super::goods::about;
use crate::calendar::{Calendar, day_name};
use crate::holdings::Listing;
use crate::money::euros;
use crate::order::{Order, Status};
use crate::product::Product;
use crate::rule::{Finding, Rule};
use crate::text::counted;

pub(super) fn check(case: &Case<'_>, rules: &mut Vec<Finding>) {
    rules.extend(cut_off_finding(case));
    for (product_id, packs) in case.basket.packs() {
        let listing = case.holdings.listing(product_id);
        // The check of the goods has already named a retired product.
        let withheld = withheld(listing).filter(|finding| finding.rule != Rule::NotSold || !listing.product.retired);
        rules.extend(withheld.or_else(|| stock_finding(case, listing, packs)));
        if packs % listing.lot_packs != 0 {
            let mut finding =
                about(listing.product, Rule::LotSize, &format!("is sold in lots of {} packs", listing.lot_packs));
            finding.details["lotSize"] = json!(listing.lot_packs);
            rules.push(finding);
        }
    }
    let short_cents = case.minimum_goods_cents - case.basket.goods_cents();
    if short_cents > 0 {
        let message = format!("The day's goods are {} short of this kitchen's minimum order.", euros(short_cents));
        rules.push(Finding::new(Rule::MinimumOrder, message).with(json!({ "shortCents": short_cents })));
    }
    if let Some(old) = case.replaces {
        rules.extend(change_findings(old, case.calendar, case.now).or_else(|| owner_finding(old, &case.mandate.sub)));
        let this = case.waiting.map(|order| &order.id);
        let other = old.replacement.as_ref().filter(|id| Some(*id) != this);
        let waiting = other.or((old.status == Status::PendingApproval && !old.held.booked).then_some(&old.id));
        if let Some(id) = waiting.filter(|_| old.status.is_live()) {
            let message = format!("Order {id} already waits as a replacement, and only one may wait at a time.");
            rules.push(Finding::new(Rule::ReplacementWaiting, message).with(json!({ "orderId": id })));
        }
    }
}

/// Why none of a product can be had by this kitchen just now, whatever its mandate.
pub fn withheld(listing: &Listing<'_>) -> Option<Finding> {
    let Listing { product, stock, is_sold, .. } = *listing;
    match (stock.is_recalled, is_sold && !product.retired) {
        (true, _) => Some(recall_finding(product)),
        (false, false) => Some(about(product, Rule::NotSold, "is not sold to this kitchen")),
        (false, true) => None,
    }
}

pub fn recall_finding(product: &Product) -> Finding {
    about(product, Rule::Recalled, "is recalled")
}

/// Why `order` can no longer be withdrawn or replaced by anyone.
pub fn change_findings(order: &Order, calendar: &Calendar, now: Timestamp) -> Option<Finding> {
    let finding = if !order.status.is_live() {
        Finding::new(
            Rule::OrderClosed,
            format!("Order {} is {}, and can no longer be changed.", order.id, order.status),
        )
    } else if now >= order.order_by {
        let passed = calendar.moment(order.order_by);
        Finding::new(
            Rule::CutOff,
            format!("The cut-off of order {} passed on {passed}, so it can no longer be changed.", order.id),
        )
    } else {
        return None;
    };
    Some(finding.with(json!({ "orderId": order.id, "status": order.status, "orderBy": order.order_by })))
}

/// What one agent has placed alone, no other agent may take back or replace.
pub fn owner_finding(order: &Order, agent_id: &str) -> Option<Finding> {
    (order.sign_off.is_none() && order.agent_id != agent_id).then(|| {
        let message =
            format!("Agent {} placed order {}, so only it or a person can change it.", order.agent_id, order.id);
        Finding::new(Rule::AnotherAgentsOrder, message).with(json!({ "orderId": order.id }))
    })
}

fn cut_off_finding(case: &Case<'_>) -> Option<Finding> {
    let Case { calendar, now, .. } = *case;
    let day = case.basket.deliver_on;
    let listings = case.basket.lines.iter().map(|line| case.holdings.listing(&line.product_id));
    let Listing { product: late, timing, .. } =
        listings.clone().find(|listing| !calendar.can_deliver(listing.timing, day, now))?;
    let earliest = listings.map(|listing| calendar.earliest(listing.timing, now)).max()?;
    let mut details = json!({ "deliverOn": day, "earliestDeliverOn": earliest });
    let cause = if !calendar.is_delivery_day(timing.weekdays, day) {
        format!("There is no delivery on {}.", day_name(day))
    } else {
        details["productId"] = json!(late.id);
        match Some(calendar.order_by(*timing, day)).filter(|cut_off| *cut_off <= now) {
            Some(passed) => {
                format!("The cut-off for {} on {} passed on {}.", late.name, day_name(day), calendar.moment(passed))
            }
            None => format!("{} cannot come by {}.", late.name, day_name(day)),
        }
    };
    Some(Finding::new(Rule::CutOff, format!("{cause} The earliest day is {}.", day_name(earliest))).with(details))
}

fn stock_finding(case: &Case<'_>, listing: &Listing<'_>, packs: i64) -> Option<Finding> {
    let Listing { product, stock, .. } = listing;
    let held_packs =
        case.waiting.iter().flat_map(|order| &order.held.packs).filter(|held| held.product_id == product.id);
    let free = stock.free_on(case.basket.deliver_on)? + held_packs.map(|held| held.packs).sum::<i64>();
    let left = match case.replaces {
        // Committed packs are the kitchen's, even where a later count has none free.
        Some(old) if old.status == Status::Committed => {
            free.max(0) + case.holdings.packs_set_aside(&old.basket, &product.id)
        }
        Some(old) => {
            free + old
                .held
                .packs
                .iter()
                .filter(|held| held.product_id == product.id)
                .map(|held| held.packs)
                .sum::<i64>()
        }
        None => free,
    }
    .max(0);
    if packs <= left {
        return None;
    }
    let restock = stock.count.restock_on.map(|day| format!("; more comes on {}", day_name(day))).unwrap_or_default();
    let mut finding =
        about(product, Rule::OutOfStock, &format!("has {} left, not {packs}{restock}", counted(left, "pack")));
    finding.details["availablePacks"] = json!(left);
    finding.details["restockOn"] = json!(stock.count.restock_on);
    Some(finding)
}
