//! The products that could fill one item.

use dock_rules::gate::{product_findings, withheld};
use dock_rules::holdings::Listing;
use dock_rules::product::Product;
use dock_rules::quantity::Quantity;
use dock_rules::stated::StatedRule;

use super::{Intake, Item};
use crate::facts::Facts;
use crate::memory::USUAL_TIMES_MIN;
use crate::search::Fit;

pub(super) const LEFT_OUT: &str = "The buyer left it out.";

#[derive(Clone, Copy)]
pub(super) struct Ware<'a> {
    pub listing: &'a Listing<'a>,
    pub fit: Fit,
    pub is_usual: bool,
}

/// What the kitchen may buy for an item. Never empty; the first ware is the lead, which the others are held against.
pub(super) struct Shelf<'a> {
    pub index: usize,
    pub item: &'a Item,
    pub wares: Vec<Ware<'a>>,
}

pub(super) enum Stocked<'a> {
    Shelf(Shelf<'a>),
    /// The very thing asked for is allowed, but a stated rule is against it.
    AgainstRule(&'a StatedRule, &'a Product),
    Empty(String),
}

impl<'a> Shelf<'a> {
    pub fn stock(intake: &'a Intake, index: usize, facts: Facts<'a>) -> Stocked<'a> {
        let item = &intake.items[index];
        if item.is_left_out {
            return Stocked::Empty(LEFT_OUT.into());
        }
        let (mut wares, mut refusal) = (Vec::new(), None);
        for (position, candidate) in item.candidates.iter().enumerate() {
            let listing = facts.holdings.listing(&candidate.product_id);
            let product = listing.product;
            let findings = [
                product_findings(facts.mandate, product),
                intake.must_haves.findings(product),
                item.must_haves.findings(product),
            ];
            match withheld(listing).into_iter().chain(findings.into_iter().flatten()).next() {
                Some(finding) if item.is_picked && position == 0 => return Stocked::Empty(finding.message),
                Some(finding) => refusal = refusal.or(Some(finding.message)),
                None => wares.push(Ware {
                    listing,
                    fit: candidate.fit,
                    is_usual: facts.times_bought(product) >= USUAL_TIMES_MIN,
                }),
            }
        }
        let Some(first) = wares.first().copied() else {
            return Stocked::Empty(refusal.unwrap_or_else(|| "The wholesaler does not sell it.".into()));
        };

        let rule_against = |ware: &Ware<'a>| {
            let stands = |rule: &&StatedRule| !intake.settled.contains(&super::concerns::rule_key(intake, index, rule));
            facts.stated_rules.iter().filter(stands).find(|rule| rule.forbids(ware.listing.product, facts.catalogue))
        };
        wares.retain(|ware| rule_against(ware).is_none());
        let has_equal = !item.is_picked && wares.first().is_some_and(|ware| ware.fit <= first.fit);
        if let Some(rule) = rule_against(&first).filter(|_| !has_equal) {
            return Stocked::AgainstRule(rule, first.listing.product);
        }
        if !item.is_picked {
            let is_measurable =
                |ware: &Ware<'_>| item.quantity.is_none_or(|said| said.packs_of(ware.listing.product).is_some());
            wares.sort_by_key(|ware| (ware.fit, !is_measurable(ware), !ware.is_usual));
        }
        Stocked::Shelf(Self { index, item, wares })
    }

    pub fn lead(&self) -> &'a Listing<'a> {
        self.wares[0].listing
    }

    /// Whether the buyer has already chosen the lead, now or by habit.
    pub fn is_settled(&self) -> bool {
        self.item.is_picked || (self.wares[0].is_usual && self.wares[0].fit == Fit::Exact)
    }

    /// The wares that answer the item as well as the lead does, the lead first.
    pub fn equals(&self) -> impl Iterator<Item = &Ware<'a>> {
        let lead = &self.wares[0];
        let is_equal =
            move |ware: &&Ware<'a>| ware.fit == lead.fit && ware.listing.product.family == lead.listing.product.family;
        self.wares.iter().take(if self.item.is_picked { 1 } else { usize::MAX }).filter(is_equal)
    }

    pub fn amount(&self) -> Option<Quantity> {
        self.item.quantity?.in_terms_of(self.lead().product)
    }

    /// The fewest packs of `product` that cover the item.
    pub fn packs_of(&self, product: &Product) -> Option<i64> {
        if product.id == self.lead().product.id {
            self.item.quantity?.packs_of(product)
        } else {
            self.amount()?.packs_of(product)
        }
    }
}
