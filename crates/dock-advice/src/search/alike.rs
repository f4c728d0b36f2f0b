//! Products that could take another's place.

use std::cmp::Reverse;
use std::sync::Arc;

use dock_rules::product::Product;

use super::index::{Fact, Label};
use super::tiers::Tiers;
use super::{Fit, Hit, product};
use crate::catalogue::Catalogue;
use crate::lexicon::Classifier;

/// Compared by name for each fit, beyond those asked for. The tiers put the likeliest first.
const SPARE_CANDIDATES: usize = 40;

/// Other products on sale: those of its family as `exact`, nearest name and pack first, and then stand-ins.
pub fn alike<'a>(catalogue: &'a Catalogue, original: &Product, limit: usize) -> Vec<Hit<'a>> {
    let index = catalogue.index();
    let reading = Classifier::new(Arc::clone(&index.lexicon)).classify(original).reading;
    let family = [index.label(Label::Family, &original.family)];
    let kind = Vec::from_iter(reading.kind.map(|kind| index.fact(Fact::Is(kind))));
    let pack = Vec::from_iter(original.content.map(|content| index.fact(Fact::Pack(content.total))));
    let mentions = |concept| index.fact(Fact::Mentions(concept));
    let details: Vec<_> = reading.details.iter().copied().map(mentions).collect();
    let extras: Vec<_> = index.lexicon.extras(&reading).map(mentions).collect();

    let mut tiers = Tiers::new(index, Vec::new());
    let narrowing = [&family[..], &kind, &details, &pack];
    (1..=narrowing.len()).rev().for_each(|kept| tiers.add(Fit::Exact, &narrowing[..kept]));
    if let Some(id) = reading.kind {
        if !index.lexicon.kinds[id].is_broad {
            tiers.add(Fit::StandIn, &[&kind, &extras]);
        }
        tiers.stand_ins(id, &extras);
    }

    let mut hits: Vec<Hit> = Vec::new();
    let mut seen = foldhash::HashSet::from_iter([original.id.as_str()]);
    // The family is ranked as one, but stand-ins kind by kind, in the lexicon's order.
    for group in tiers.list.chunk_by(|a, b| a.fit == Fit::Exact && b.fit == Fit::Exact) {
        let (start, fit) = (hits.len(), group[0].fit);
        if start < limit {
            let found = group.iter().flat_map(|tier| tier.ranks(index)).map(|rank| product(catalogue, rank));
            let new =
                found.filter(|other| (fit != Fit::Exact || other.family == original.family) && seen.insert(&other.id));
            hits.extend(new.take(limit.saturating_add(SPARE_CANDIDATES)).map(|product| Hit { product, fit }));
            hits[start..].sort_by_cached_key(|hit| Reverse(nearness_pct(original, hit.product)));
        }
    }
    hits.truncate(limit);
    hits
}

/// Three parts the share of words that the names have in common, and one part the ratio of the packs.
fn nearness_pct(a: &Product, b: &Product) -> i64 {
    fn words(product: &Product) -> impl Iterator<Item = &str> {
        product.name.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 2)
    }
    let shared = words(a).filter(|word| words(b).any(|other| other.eq_ignore_ascii_case(word))).count();
    let name_pct = 200 * shared / (words(a).count() + words(b).count()).max(1);
    let packs = a.content.zip(b.content).map(|(a, b)| (a.total, b.total)).filter(|(a, b)| a.unit == b.unit);
    let pack_pct = packs.map_or(0, |(a, b)| 100 * a.milli.min(b.milli) / a.milli.max(b.milli));
    (3 * name_pct as i64 + pack_pct) / 4
}
