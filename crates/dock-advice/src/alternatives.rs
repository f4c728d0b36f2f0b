//! What can stand in for a product: best, better and good, with the trade-offs in figures.

use dock_rules::gate::{Decision, Outcome, price_increase_pct, product_findings};
use dock_rules::holdings::Listing;
use dock_rules::money::{Cents, euros};
use dock_rules::product::Product;
use dock_rules::quantity::Quantity;
use dock_rules::quote::Line;
use dock_rules::text::listed;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::facts::Facts;
use crate::search::{Fit, Hit};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RankBy {
    Price,
    #[serde(alias = "co2")]
    Carbon,
    Reliability,
    Kind,
    Pack,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rank {
    Best,
    Better,
    Good,
}

/// What is wanted in place of `original`.
pub struct Wish<'a> {
    pub original: &'a Listing<'a>,
    pub quantity: Quantity,
    pub day: Date,
}

pub struct Substitute<'a> {
    pub listing: &'a Listing<'a>,
    pub fit: Fit,
    /// Its place in the search's order of likeness.
    likeness: usize,
    pub line: Line,
    /// For a kilo, litre or piece.
    pub price_change_pct: Option<f64>,
}

/// Whether `product` is inside the mandate and the kitchen's stated rules.
pub fn is_allowed(product: &Product, facts: Facts<'_>) -> bool {
    product_findings(facts.mandate, product).is_empty()
        && !facts.stated_rules.iter().any(|rule| rule.forbids(product, facts.catalogue))
}

impl<'a> Wish<'a> {
    /// Those of `hits` that can come, in the amount, on the day.
    pub fn substitutes(&self, hits: &[Hit<'_>], facts: Facts<'a>) -> Vec<Substitute<'a>> {
        let original = self.original.product;
        let substitute = |(likeness, hit): (usize, &Hit<'_>)| {
            let listing = facts.holdings.listing(&hit.product.id);
            let packs = self
                .quantity
                .in_terms_of(original)?
                .packs_of(listing.product)
                .map(|packs| listing.in_lots(packs))
                .filter(|packs| *packs <= facts.supply(listing, self.day))?;
            let price_change_pct = price_increase_pct(
                (listing.product, listing.price.pack_cents),
                (original, self.original.price.pack_cents),
            )
            .filter(|_| self.original.is_sold);
            let line = Line::new(listing.product, listing.price, packs, Some(original.id.clone()));
            Some(Substitute { listing, fit: hit.fit, likeness, line, price_change_pct })
        };
        hits.iter().enumerate().filter_map(substitute).collect()
    }

    /// Drops what the gate refuses, and puts the best first. With no preference, that is what needs no sign-off, is
    /// of the same kind, loses none of the original's claims, and costs least.
    pub fn rank(&self, judged: &mut Vec<(Substitute<'a>, Decision)>, by: Option<RankBy>) {
        judged.retain(|(_, decision)| decision.outcome != Outcome::Refused);
        let size = |product: &Product| product.content.map(|content| content.total.amount().ln());
        let figure = |substitute: &Substitute<'_>| {
            let product = substitute.listing.product;
            match by {
                None => Some(0.0),
                Some(RankBy::Price) => Some(substitute.line.charge_cents() as f64),
                Some(RankBy::Carbon) => product.co2e_per_kg.map(f64::from),
                Some(RankBy::Reliability) => product.reliability_pct().map(|pct| -f64::from(pct)),
                Some(RankBy::Kind) => Some(substitute.likeness as f64),
                Some(RankBy::Pack) => {
                    size(product).zip(size(self.original.product)).map(|(own, original)| (own - original).abs())
                }
            }
            .unwrap_or(f64::INFINITY)
        };
        let otherwise = |(substitute, decision): &(Substitute<'_>, Decision)| {
            (
                decision.outcome,
                substitute.fit,
                self.lost_claims(substitute.listing.product).len(),
                substitute.line.charge_cents(),
            )
        };
        judged.sort_by(|a, b| figure(&a.0).total_cmp(&figure(&b.0)).then_with(|| otherwise(a).cmp(&otherwise(b))));
    }

    fn lost_claims(&self, product: &Product) -> Vec<&'a String> {
        self.original.product.claims.iter().filter(|claim| !product.has_claim(claim)).collect()
    }

    /// How `substitute` differs from the original.
    pub fn trade_offs(&self, substitute: &Substitute<'_>) -> Vec<String> {
        let (old, new) = (self.original.product, substitute.listing.product);
        let mut said = Vec::new();
        said.extend((new.family != old.family).then(|| format!("Another kind: {}, not {}", new.family, old.family)));
        let added: Vec<_> = new
            .allergens
            .known
            .union(&new.traces.known)
            .filter(|allergen| !old.allergens.known.contains(allergen))
            .collect();
        said.extend((!added.is_empty()).then(|| format!("Contains or may contain {}", listed(added, "and"))));
        said.extend((!new.non_food && !new.allergens_declared()).then(|| "Its allergens are not declared".to_owned()));
        let lost = self.lost_claims(new);
        said.extend((!lost.is_empty()).then(|| format!("Not declared {}", listed(lost, "or"))));
        let old_cents = self
            .quantity
            .packs_of(old)
            .filter(|_| self.original.is_sold)
            .map(|packs| Line::new(old, self.original.price, packs, None).charge_cents());
        said.extend(old_cents.map(|old_cents| price_words(substitute, substitute.line.charge_cents() - old_cents)));
        said.extend(
            (new.pack_size() != old.pack_size())
                .then(|| format!("Packs of {}, not {}", new.pack_size(), old.pack_size())),
        );
        let differing =
            |figure: fn(&Product) -> Option<f32>| figure(new).zip(figure(old)).filter(|(new, old)| new != old);
        said.extend(
            differing(Product::reliability_pct)
                .map(|(new, old)| format!("On time in {new} % of deliveries, not {old} %")),
        );
        said.extend(
            differing(|product| product.co2e_per_kg).map(|(new, old)| format!("{new} kg CO2e a kilo, not {old}")),
        );
        said
    }
}

fn price_words(substitute: &Substitute<'_>, more_cents: Cents) -> String {
    let in_all = match more_cents {
        0 => "The same price in all".to_owned(),
        1.. => format!("{} more in all", euros(more_cents)),
        _ => format!("{} less in all", euros(-more_cents)),
    };
    match (substitute.price_change_pct, substitute.listing.product.content) {
        (Some(pct), Some(content)) => format!("{in_all} ({pct:+.1} % per {})", content.total.unit),
        _ => in_all,
    }
}

impl Rank {
    pub fn at(position: usize) -> Self {
        [Self::Best, Self::Better].get(position).copied().unwrap_or(Self::Good)
    }
}
