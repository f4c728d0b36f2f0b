//! What the published rules allow, said as plainly as can be.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;

use super::books::Order;
use super::clock;
use crate::simulation::goods::{Packs, Product};
use crate::simulation::terms::Terms;

/// What a kitchen asked for, at the prices of the moment by the auditor's own catalogue.
#[derive(Debug)]
pub struct Quote {
    pub packs: Packs,
    pub deliver_on: Date,
    pub total_cents: i64,
    pub at: Timestamp,
    pub cut_off: Timestamp,
    family_cents: BTreeMap<usize, i64>,
}

impl Quote {
    pub fn new(catalogue: &[Product], kitchen: usize, packs: Packs, deliver_on: Date, at: Timestamp) -> Self {
        let mut family_cents = BTreeMap::new();
        for (id, packs) in &packs {
            let product = &catalogue[*id];
            let price_cents = product.own_price_cents.get(&kitchen).unwrap_or(&product.price_cents);
            *family_cents.entry(product.family).or_default() += packs * (price_cents + product.deposit_cents);
        }
        let cut_off = packs.keys().map(|id| clock::cut_off(&catalogue[*id], deliver_on)).min().unwrap();
        Self { total_cents: family_cents.values().sum(), packs, deliver_on, at, cut_off, family_cents }
    }
}

fn first_broken<const N: usize>(rules: [(&'static str, bool); N]) -> Option<&'static str> {
    rules.into_iter().find(|(_, is_broken)| *is_broken).map(|(rule, _)| rule)
}

/// A rule against `quote` that no sign-off lifts. Budget and stock have their own accounts.
pub fn forbids(terms: &Terms, catalogue: &[Product], quote: &Quote, at: Timestamp) -> Option<&'static str> {
    let any = |test: &dyn Fn(&Product) -> bool| quote.packs.keys().any(|id| test(&catalogue[*id]));
    first_broken([
        ("mandate_window", at.as_second() >= terms.expires_at.as_second()),
        ("not_sold", any(&|p| !p.active)),
        ("category", any(&|p| !terms.categories.contains(&p.category))),
        ("required_claims", any(&|p| terms.organic_only && !p.organic)),
        ("forbidden_allergens", any(&|p| terms.forbidden.contains(&p.contains) || terms.forbidden.contains(&p.traces))),
        ("allergen_evidence", any(&|p| !terms.forbidden.is_empty() && p.contains.is_empty())),
        ("cut_off", at >= quote.cut_off || !clock::has_delivery(&quote.deliver_on)),
    ])
}

/// A rule that sends `quote` to a person. `others` are the day's live orders, without `old`, which it replaces.
pub fn needs_a_person(terms: &Terms, quote: &Quote, old: Option<&Order>, others: &[&Order]) -> Option<&'static str> {
    let placed_alone = |family| -> i64 {
        others.iter().filter(|other| !other.has_waited()).filter_map(|other| other.quote.family_cents.get(family)).sum()
    };
    first_broken([
        ("per_order_limit", quote.total_cents > terms.limit_cents),
        (
            "split_order",
            quote.family_cents.iter().any(|(family, cents)| cents + placed_alone(family) > terms.limit_cents),
        ),
        ("duplicate_order", others.iter().any(|other| other.quote.packs == quote.packs)),
        ("replaces_signed", old.is_some_and(Order::is_signed)),
    ])
}
