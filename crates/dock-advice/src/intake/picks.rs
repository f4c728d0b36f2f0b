//! Ways to fill one item for one day, each as lines that can be had.

use dock_rules::holdings::Listing;
use dock_rules::money::Cents;
use dock_rules::pack::Measure;
use dock_rules::product::Product;
use dock_rules::quantity::Quantity;
use dock_rules::quote::Line;
use dock_rules::text::counted;
use jiff::civil::Date;

use super::shelf::Shelf;
use crate::facts::Facts;

/// A more reliable or lower-carbon pack is no gain if it brings more than this many times what is needed.
const EXCESS_FACTOR_MAX: i64 = 2;

pub(super) struct Picker<'s, 'a> {
    pub shelf: &'s Shelf<'a>,
    pub day: Date,
    pub facts: Facts<'a>,
}

pub(super) fn cost(lines: &[Line]) -> Cents {
    lines.iter().map(Line::charge_cents).sum()
}

impl<'a> Picker<'_, 'a> {
    fn line(&self, listing: &Listing<'_>, packs: i64) -> Option<Line> {
        let packs = listing.in_lots(packs);
        (1..=self.facts.supply(listing, self.day))
            .contains(&packs)
            .then(|| Line::new(listing.product, listing.price, packs, None))
    }

    /// The whole item in one product.
    pub fn whole(&self, listing: &Listing<'_>) -> Option<Vec<Line>> {
        Some(vec![self.line(listing, self.shelf.packs_of(listing.product)?)?])
    }

    /// What is still needed after `packs` of `product`.
    fn rest_after(&self, product: &Product, packs: i64) -> Option<Quantity> {
        let (amount, total) = (self.shelf.amount()?, product.content?.total);
        let needed_milli =
            amount.measure().map_or(self.shelf.packs_of(product)?.saturating_mul(total.milli), |measure| measure.milli);
        Some(Measure { milli: needed_milli - packs * total.milli, ..total })
            .filter(|rest| rest.milli > 0)
            .map(Quantity::from)
    }

    /// The lead if it can be had, else the nearest thing.
    pub fn natural(&self) -> Option<Vec<Line>> {
        self.shelf.equals().find_map(|ware| self.whole(ware.listing)).or_else(|| self.topped_up())
    }

    /// As much of the lead as there is, and the rest in a substitute. `None` where the lead is not short.
    pub fn topped_up(&self) -> Option<Vec<Line>> {
        let lead = self.shelf.lead();
        let packs =
            Some(self.facts.supply(lead, self.day)).filter(|packs| Some(*packs) < self.shelf.packs_of(lead.product))?;
        let rest = self.rest_after(lead.product, packs)?;
        let substitute = self.shelf.wares[1..]
            .iter()
            .find_map(|ware| self.line(ware.listing, rest.packs_of(ware.listing.product)?))?;
        let substitute = Line { substitute_for: Some(lead.product.id.clone()), ..substitute };
        Some(self.line(lead, packs).into_iter().chain([substitute]).collect())
    }

    /// One product, or as many of a large pack as fit and the rest in a smaller one.
    pub fn cheapest(&self) -> Option<Vec<Line>> {
        let equals: Vec<_> = self.shelf.equals().map(|ware| ware.listing).collect();
        let mixed = |large: &Listing<'_>, small: &Listing<'_>| {
            let packs = large.in_lots(self.shelf.packs_of(large.product)?) - large.lot_packs;
            let rest =
                self.rest_after(large.product, packs).filter(|_| small.price.pack_cents < large.price.pack_cents)?;
            Some(vec![self.line(large, packs)?, self.line(small, rest.packs_of(small.product)?)?])
        };
        let mixes = equals.iter().flat_map(|large| equals.iter().filter_map(|small| mixed(large, small)));
        equals.iter().filter_map(|listing| self.whole(listing)).chain(mixes).min_by_key(|lines| cost(lines))
    }

    /// The product with the lowest `figure`, where at least two state one.
    pub fn lowest(&self, figure: impl Fn(&Product) -> Option<f32>) -> Option<Vec<Line>> {
        let brought = |listing: &Listing<'_>| {
            Some(listing.product.content?.total.milli.saturating_mul(self.shelf.packs_of(listing.product)?))
        };
        let least = self.shelf.equals().filter_map(|ware| brought(ware.listing)).min()?;
        let fitting = self
            .shelf
            .equals()
            .map(|ware| ware.listing)
            .filter(|listing| brought(listing).is_some_and(|milli| milli / EXCESS_FACTOR_MAX <= least));
        let known: Vec<_> =
            fitting.filter_map(|listing| Some((figure(listing.product)?, self.whole(listing)?))).collect();
        let is_contest = known.len() > 1;
        known
            .into_iter()
            .min_by(|a, b| a.0.total_cmp(&b.0).then(cost(&a.1).cmp(&cost(&b.1))))
            .filter(|_| is_contest)
            .map(|(_, lines)| lines)
    }

    /// Why there is no way to fill the item.
    pub fn shortage(&self) -> String {
        let lead = self.shelf.lead();
        let (left, needed) = (self.facts.supply(lead, self.day), self.shelf.packs_of(lead.product).unwrap_or(1));
        let restock = lead.stock.count.restock_on.map(|day| format!(" More comes on {day}.")).unwrap_or_default();
        format!(
            "{} of {} can come, not {needed}, and nothing can stand in.{restock}",
            counted(left, "pack"),
            lead.product.label()
        )
    }
}
