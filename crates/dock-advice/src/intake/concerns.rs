//! The mistake check. It asks the gate's own questions early, while the buyer can still be offered a correction.

use dock_rules::calendar::{day_name, days_after};
use dock_rules::product::Product;
use dock_rules::quantity::{Quantity, SaidUnit};
use dock_rules::quote::{Basket, Line};
use dock_rules::stated::{Demand, StatedRule};
use dock_rules::text::listed;
use dock_rules::usual::{DayTotal, Doubt, Habit, amount_name, size_of};
use jiff::civil::Date;

use super::shelf::Shelf;
use super::{Ask, Choice, Effect, Intake, Topic};
use crate::facts::Facts;
use crate::memory;

/// A corrected amount is plausible within this factor of the usual one.
const NEAR: f64 = 3.0;
const LATE_ITEMS_NAMED: usize = 8;

pub(super) fn rule_key(intake: &Intake, index: usize, rule: &StatedRule) -> String {
    intake.key(index, format!("rule_broken:{}", rule.id))
}

pub(super) fn against_rule(intake: &Intake, index: usize, rule: &StatedRule, product: &Product) -> Ask {
    let item = &intake.items[index];
    // An exception covers the amount that the buyer was shown. If there is none yet, the order needs a sign-off.
    let milli =
        item.quantity.and_then(|said| said.packs_of(product)).map(|packs| size_of(product).1.saturating_mul(packs));
    let choices = vec![intake.way_out(index), Choice::confirm(&rule.id, milli.unwrap_or(0))];
    let amount = milli.map(|milli| amount_name(product, milli));
    rule_concern(rule_key(intake, index, rule), &item.text, product, amount, rule, choices)
}

fn rule_concern(
    key: String,
    text: &str,
    product: &Product,
    amount: Option<String>,
    rule: &StatedRule,
    choices: Vec<Choice>,
) -> Ask {
    let what = amount.as_ref().map_or_else(|| product.name.clone(), |amount| format!("{amount} of {text}"));
    let message = format!("{what} breaks the kitchen's own rule: {rule}. Is this an exception?");
    let topic = Topic::RuleBroken { text: text.to_owned(), product_id: product.id.clone(), amount, rule: rule.clone() };
    Ask { key, message, topic, choices }
}

pub(super) fn about_day(intake: &Intake, shelves: &[Shelf<'_>], day: Date, facts: Facts<'_>) -> Option<Ask> {
    let Facts { calendar, now, .. } = facts;
    let can_come =
        |shelf: &Shelf<'_>, day| shelf.equals().any(|ware| calendar.can_deliver(ware.listing.timing, day, now));
    let late: Vec<_> = shelves.iter().filter(|shelf| !can_come(shelf, day)).collect();
    let weekdays = late.first()?.lead().timing.weekdays;

    let works = |day: &Date| shelves.iter().all(|shelf| can_come(shelf, *day));
    let later = (1..=dock_rules::calendar::DAYS_AHEAD_MAX)
        .map(|ahead| days_after(facts.today(), ahead))
        .filter(|other| *other > day)
        .find(works);
    let earlier = (1..7).map(|back| days_after(day, -back)).find(works);
    let move_to =
        |day: Date| Choice::new(format!("use_{day}"), format!("Deliver on {}", day_name(day)), Effect::SetDay(day));
    let mut choices: Vec<_> = later.into_iter().chain(earlier).map(move_to).collect();
    if late.len() < shelves.len() {
        let items = late.iter().map(|shelf| shelf.index).collect();
        choices.push(Choice::new("leave_out", "Keep the day, and leave out what cannot come", Effect::LeaveOut(items)));
    }
    choices.push(Choice::cancel());

    let texts: Vec<_> =
        late.iter().filter(|_| calendar.is_delivery_day(weekdays, day)).map(|shelf| shelf.item.text.clone()).collect();
    let message = match texts.len() {
        0 => format!("There is no delivery on {}.", day_name(day)),
        1..=LATE_ITEMS_NAMED => format!("It is too late to order {} for {}.", listed(&texts, "and"), day_name(day)),
        count => format!("It is too late to order {count} of the items for {}.", day_name(day)),
    };
    let key = format!("{}:{day}", if intake.deliver_by.is_some() { "deliver_by" } else { "deliver_on" });
    Some(Ask { key, message: message + " Another day?", topic: Topic::DayNotMet { day, texts }, choices })
}

/// Judges the need as if each item were filled with its lead.
pub(super) fn about_amounts(intake: &Intake, shelves: &[Shelf<'_>], day: Date, facts: Facts<'_>) -> Vec<Ask> {
    let line = |shelf: &Shelf<'_>| {
        Some(Line::new(shelf.lead().product, shelf.lead().price, shelf.packs_of(shelf.lead().product)?, None))
    };
    let basket = Basket::new(day, shelves.iter().filter_map(line).collect());
    let total = DayTotal {
        today: facts.today(),
        basket: &basket,
        holdings: facts.holdings,
        range: facts.catalogue,
        not_counted: [None; 2],
    };
    let largest_in = |family: &str| {
        shelves.iter().filter(|shelf| shelf.lead().product.family == family).max_by_key(|shelf| milli_of(shelf))
    };

    let mut asks = Vec::new();
    for doubt in total.doubts().iter().filter(|doubt| !doubt.is_minor) {
        asks.extend(largest_in(&doubt.product.family).and_then(|shelf| too_much(intake, shelf, doubt, facts)));
    }
    asks.extend(shelves.iter().filter_map(|shelf| too_little(intake, shelf, facts)));
    for rule in facts.stated_rules {
        if let Demand::AtMost(limit) = rule.demand
            && let Some((product, total_milli)) = rule.breach(total)
            && let Some(shelf) = largest_in(&product.family)
        {
            let within = Some(Choice::quantity(shelf.index, limit.into())).filter(|_| milli_of(shelf) > limit.milli);
            let choices = within
                .into_iter()
                .chain([intake.way_out(shelf.index), Choice::confirm(&rule.id, with_rounding(shelf, total_milli))]);
            asks.push(rule_concern(
                format!("{}:{total_milli}", rule_key(intake, shelf.index, rule)),
                &shelf.item.text,
                product,
                Some(amount_name(product, total_milli)),
                rule,
                choices.collect(),
            ));
        }
    }
    asks.retain(|ask| !intake.settled.contains(&ask.key));
    asks
}

/// What the lead's covering packs hold, on the lead's scale.
fn milli_of(shelf: &Shelf<'_>) -> i64 {
    let lead = shelf.lead().product;
    size_of(lead).1.saturating_mul(shelf.packs_of(lead).unwrap_or(0))
}

/// A confirmation also covers what whole packs of another option add.
fn with_rounding(shelf: &Shelf<'_>, milli: i64) -> i64 {
    milli.saturating_add(shelf.equals().map(|ware| size_of(ware.listing.product).1).max().unwrap_or(0) - 1)
}

fn is_near_usual(quantity: Quantity, product: &Product, usual_milli: i64) -> bool {
    let by_packs = || Some(quantity.packs_of(product)?.saturating_mul(size_of(product).1));
    let milli = quantity.measure().map(|measure| measure.milli).or_else(by_packs);
    milli.is_some_and(|milli| (1.0 / NEAR..=NEAR).contains(&(milli as f64 / usual_milli as f64)))
}

fn too_much(intake: &Intake, shelf: &Shelf<'_>, doubt: &Doubt<'_>, facts: Facts<'_>) -> Option<Ask> {
    let (said, lead) = (shelf.item.quantity?, shelf.lead().product);
    let smaller_unit = match said.unit {
        SaidUnit::Kilo => Some(SaidUnit::Gram),
        SaidUnit::Litre => Some(SaidUnit::Millilitre),
        SaidUnit::Pack | SaidUnit::Case => lead.content.map(|content| Quantity::from(content.total).unit),
        _ => None,
    };
    // The same number in another unit is the likelier slip where it fits: 20 cases for 20 litres.
    let slips = [
        smaller_unit.map(|unit| ("unit_slip", Quantity { unit, ..said })),
        Some(("quantity_tenfold", Quantity { amount: said.amount / 10.0, ..said })),
    ];
    let fits = |(_, quantity): &(_, Quantity)| {
        (quantity.measure().is_some() || quantity.amount.fract() == 0.0)
            && is_near_usual(*quantity, lead, doubt.usual_milli)
    };
    let slips: Vec<_> =
        slips.into_iter().flatten().filter(|_| doubt.ordered_milli < doubt.usual_milli * 2).filter(fits).collect();
    let kind = slips.first().map_or("quantity_unusual", |(kind, _)| kind);
    let usual = memory::usual_quantity(lead, facts).filter(|_| doubt.ordered_milli == 0);
    let corrections = slips.into_iter().map(|(_, quantity)| quantity).chain(usual).collect();
    Some(amount_concern(intake, shelf, kind, doubt, corrections))
}

/// Grams for kilos, or millilitres for litres. The gate has no quarrel with too little, but the kitchen will.
fn too_little(intake: &Intake, shelf: &Shelf<'_>, facts: Facts<'_>) -> Option<Ask> {
    let (said, product) = (shelf.item.quantity?, shelf.lead().product);
    let unit = match said.unit {
        SaidUnit::Gram => SaidUnit::Kilo,
        SaidUnit::Millilitre => SaidUnit::Litre,
        _ => return None,
    };
    let purchases = facts.holdings.purchases.get(product.family.as_str())?;
    let usual_milli = Habit::of(purchases, size_of(product).0, facts.today(), facts.catalogue)?.usual_milli();
    let doubt = Doubt { product, total_milli: milli_of(shelf), ordered_milli: 0, usual_milli, is_minor: false };
    let meant = Quantity { unit, ..said };
    is_near_usual(meant, product, usual_milli).then(|| amount_concern(intake, shelf, "unit_slip", &doubt, vec![meant]))
}

fn amount_concern(
    intake: &Intake,
    shelf: &Shelf<'_>,
    kind: &str,
    doubt: &Doubt<'_>,
    mut corrections: Vec<Quantity>,
) -> Ask {
    let (said, text) = (shelf.item.quantity.unwrap_or(Quantity::packs(1)), shelf.item.text.clone());
    corrections.dedup();
    corrections.retain(|correction| *correction != said);
    let usual = amount_name(doubt.product, doubt.usual_milli);
    let ordered = (doubt.ordered_milli > 0).then(|| amount_name(doubt.product, doubt.ordered_milli));
    let on_top = ordered
        .as_ref()
        .map(|ordered| format!(", on top of the {ordered} already ordered for that day,"))
        .unwrap_or_default();
    let question = corrections.first().map_or("is that right?".to_owned(), |meant| format!("did you mean {meant}?"));
    let mut choices: Vec<_> = corrections.into_iter().map(|quantity| Choice::quantity(shelf.index, quantity)).collect();
    choices.extend([
        intake.way_out(shelf.index),
        Choice::confirm(&doubt.product.family, with_rounding(shelf, doubt.total_milli)),
    ]);
    Ask {
        key: intake.key(shelf.index, format!("{kind}:{}:{}", said.amount, said.unit)),
        message: format!("{said} of {text}{on_top} where you usually order about {usual}: {question}"),
        topic: Topic::UnusualAmount { text, said, usual, ordered },
        choices,
    }
}
