//! Lines as one kitchen's order for one day: with that day's VAT rates, and the delivery fee if it is due.

use dock_rules::order::Order;
use dock_rules::quote::{Basket, Line};
use dock_rules::rule::{Finding, Rule};
use dock_rules::terms::DayOrders;
use jiff::civil::Date;

use crate::{Result, View};

/// The kitchen's live orders for `day`, apart from those in hand. Not looked up if its terms do not care.
pub(crate) fn others_on(view: &mut View<'_, '_>, day: Date, in_hand: [Option<&Order>; 2]) -> Result<DayOrders> {
    if !view.kitchen.profile.terms.counts_the_day() {
        return Ok(DayOrders::default());
    }
    Ok(view.tx.day_orders(&view.kitchen.id, day, in_hand.map(|order| order.map_or("", |order| &order.id)))?)
}

pub(crate) fn of(view: &mut View<'_, '_>, day: Date, mut lines: Vec<Line>, replaces: Option<&Order>) -> Result<Basket> {
    for line in &mut lines {
        line.tax_rate_pct = view.app.settings.calendar.vat_on(line.tax_rate_pct, day);
    }
    let fee_cents = view.kitchen.profile.terms.fee_beside(others_on(view, day, [replaces, None])?);
    Ok(Basket::with_fee(day, lines, fee_cents))
}

/// A quoted basket as it is to be placed. The day's orders may have changed since, and the fee is still due once.
pub(crate) fn as_placed(view: &mut View<'_, '_>, quoted: Basket, replaces: Option<&Order>) -> Result<Basket> {
    let due_cents = view.kitchen.profile.terms.fee_beside(others_on(view, quoted.deliver_on, [replaces, None])?);
    // A kitchen pays no fee that it has not seen: on this quote, or on the order that this one replaces.
    let seen_cents = quoted.delivery_fee_cents.max(replaces.map_or(0, |old| old.basket.delivery_fee_cents));
    if due_cents > 0 && seen_cents == 0 {
        return Err(Finding::new(
            Rule::QuoteExpired,
            "The day's delivery fee has become due since this quote, which has none.",
        )
        .into());
    }
    let fee_cents = due_cents.min(seen_cents);
    Ok(if fee_cents == quoted.delivery_fee_cents {
        quoted
    } else {
        Basket::with_fee(quoted.deliver_on, quoted.lines, fee_cents)
    })
}
