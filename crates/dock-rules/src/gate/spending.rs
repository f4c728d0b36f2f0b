//! What may be spent, and what an agent may spend alone.

use serde_json::json;

use super::Case;
use crate::money::{Cents, euros};
use crate::quote::{Line, merged};
use crate::rule::{Finding, Rule};

pub(super) fn check(case: &Case<'_>, rules: &mut Vec<Finding>) {
    rules.extend(budget_finding(case));
    let (total, limit) = (case.basket.total_cents, case.mandate.per_order_limit_cents);
    // A limit of 0 means nothing alone, not even what is free.
    if total > limit || limit == 0 {
        let message =
            format!("The total, {}, is above the {} that this agent may spend alone.", euros(total), euros(limit));
        rules
            .push(Finding::new(Rule::PerOrderLimit, message).with(json!({ "totalCents": total, "limitCents": limit })));
    }
    split_findings(case, rules);
    if let Some(order_id) = case.duplicate_of {
        let message = format!("Order {order_id} already has the same lines for the same day.");
        rules.push(Finding::new(Rule::DuplicateOrder, message).with(json!({ "orderId": order_id })));
    }
    if let Some(old) = case.replaces.filter(|old| old.is_signed()) {
        let message = format!("It replaces order {}, which a person signed.", old.id);
        rules.push(Finding::new(Rule::ReplacesSigned, message).with(json!({ "orderId": old.id })));
    }
}

fn budget_finding(case: &Case<'_>) -> Option<Finding> {
    let spent_in = |week| case.holdings.spent_cents.get(&week).copied().unwrap_or(0);
    let (charge, spent) = match case.waiting {
        // Signing never moves the week.
        Some(order) => {
            let week = case.calendar.week(order.placed_at);
            let own = order.held.cents.get(&week).copied().unwrap_or(0);
            (own, spent_in(week) - own)
        }
        None => {
            let increase = case.basket.total_cents - case.replaces.map_or(0, |old| old.basket.total_cents);
            (increase, spent_in(case.calendar.week(case.now)))
        }
    };
    let budget = case.mandate.weekly_budget_cents;
    (charge > 0 && spent + charge > budget).then(|| {
        let (adding, to, over) = (euros(charge), euros(spent + charge), euros(budget));
        Finding::new(
            Rule::WeeklyBudget,
            format!("Another {adding} would take the week's spend to {to}, over the {over} budget."),
        )
        .with(json!({ "budgetCents": budget, "spentCents": spent, "leftCents": (budget - spent).max(0) }))
    })
}

fn split_findings(case: &Case<'_>, rules: &mut Vec<Finding>) {
    let family_of = |line: &Line| case.holdings.listing(&line.product_id).product.family.as_str();
    let (day, limit) = (case.basket.deliver_on, case.mandate.per_order_limit_cents);
    let replaced = case.replaces.filter(|old| old.sign_off.is_none() && old.basket.deliver_on == day);
    for (family, cents) in merged(case.basket.lines.iter().map(|line| (family_of(line), line.charge_cents()))) {
        let replaced_lines = replaced.iter().flat_map(|old| &old.basket.lines).filter(|line| family_of(line) == family);
        let alone = case.holdings.purchases.get(family).map_or(0, |purchases| purchases.alone_cents_on(day));
        let earlier = alone - replaced_lines.map(Line::charge_cents).sum::<Cents>();
        if earlier > 0 && earlier + cents > limit {
            let total = earlier + cents;
            let message = format!(
                "With earlier orders for that day, {family} adds up to {}, above the {} that this agent may spend alone.",
                euros(total),
                euros(limit)
            );
            rules.push(
                Finding::new(Rule::SplitOrder, message)
                    .with(json!({ "family": family, "totalCents": total, "limitCents": limit })),
            );
        }
    }
}
