//! Finds the kind of thing that a buyer asks for, in any of three languages, whichever the catalogue is written in.
//!
//! A query becomes a short list of tiers, each an intersection of sets that were made when the catalogue was indexed.
//! The sets are in rank order, so a search reads only as far as it needs, however large the catalogue is.

mod alike;
mod avoidance;
mod builder;
mod filter;
mod index;
mod meaning;
mod postings;
mod query;
mod shelves;
#[cfg(test)]
mod tests;
mod tiers;

use std::collections::BTreeSet;

use dock_rules::allergen::Allergen;
use dock_rules::product::Product;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::alike::alike;
pub use self::filter::Filter;
pub use self::index::Index;
use self::index::{Fact, Label};
pub use self::meaning::Meaning;
use self::postings::Rank;
use self::query::Query;
use self::tiers::{Tier, Tiers};
use crate::catalogue::Catalogue;

const FAMILIES_MAX: usize = 8;
/// The hits that the families are taken from.
const HITS_SAMPLED: usize = 16;
/// How many forbidden products of one fit are passed over in the hope of an allowed one.
const FORBIDDEN_PASSED_MAX: usize = 300;

/// How well a product answers the words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    // The kind, and all else that was asked.
    Exact,
    // The kind, but in another pack, brand or form, or with a flavour that was not asked for.
    Variant,
    // Another food that may do instead.
    StandIn,
    // It only mentions the words.
    NotTheKind,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    pub product: &'a Product,
    pub fit: Fit,
}

/// What a search found, before it is ranked for one kitchen.
pub struct Matches {
    version: i64,
    text: String,
    filter: Filter,
    /// The product that the text is the id of, if it passes the filter.
    identified: Option<Rank>,
    tiers: Vec<Tier>,
    families: Vec<String>,
    kind: Option<String>,
    claims: Vec<String>,
    ruled_out: BTreeSet<Allergen>,
    best_fit: Option<Fit>,
}

/// Empty `text` finds whatever passes the filter.
pub fn search(catalogue: &Catalogue, text: &str, filter: &Filter) -> Matches {
    if let Some((rest, allergens)) = avoidance::split(text).filter(|_| catalogue.position(text.trim()).is_none()) {
        let forbidden_allergens = &filter.forbidden_allergens | &allergens;
        return Matches {
            ruled_out: allergens,
            ..search_as_said(catalogue, &rest, &Filter { forbidden_allergens, ..filter.clone() })
        };
    }
    search_as_said(catalogue, text, filter)
}

fn search_as_said(catalogue: &Catalogue, text: &str, filter: &Filter) -> Matches {
    let (index, text) = (catalogue.index(), text.trim());
    let mut tiers = Tiers::new(index, filter.sets(index));
    let is_gtin = text.len() >= 8 && text.bytes().all(|byte| byte.is_ascii_digit());
    let position = catalogue.position(text);
    let mut query = Query::default();
    if text.is_empty() || position.is_some() {
        tiers.add(Fit::Exact, &[&[index.fact(Fact::OnSale)]]);
    } else if is_gtin {
        tiers.add(Fit::Exact, &[&[index.label(Label::Gtin, text)]]);
    } else {
        query = Query::new(index, text);
        tiers.answer(&query);
    }
    let mut tiers = tiers.list;
    let identified = position.and_then(|position| {
        let passing = tiers.pop()?;
        index.rank(position).filter(|&rank| passing.contains(index, rank))
    });
    let mut matches = Matches {
        version: catalogue.version(),
        text: text.to_owned(),
        filter: filter.clone(),
        identified,
        tiers,
        families: Vec::new(),
        kind: query.kind.filter(|_| !query.doubts_kind).map(|kind| index.lexicon.kinds[kind].name.clone()),
        claims: query.claims,
        ruled_out: BTreeSet::new(),
        best_fit: None,
    };
    matches.sample(catalogue);
    matches
}

impl Matches {
    /// Notes the best fit and its families, and drops the tiers that turn out empty.
    fn sample(&mut self, catalogue: &Catalogue) {
        let index = catalogue.index();
        let mut ranks = Vec::from_iter(self.identified);
        self.best_fit = self.identified.map(|_| Fit::Exact);
        self.tiers.retain(|tier| {
            let before = ranks.len();
            if before >= HITS_SAMPLED || self.best_fit.is_some_and(|best| tier.fit > best.max(Fit::Variant)) {
                return true;
            }
            ranks.extend(tier.ranks(index).take(HITS_SAMPLED));
            self.best_fit = self.best_fit.or((ranks.len() > before).then_some(tier.fit));
            ranks.len() > before
        });
        for family in ranks.into_iter().map(|rank| &product(catalogue, rank).family) {
            if self.families.len() < FAMILIES_MAX && !self.families.contains(family) {
                self.families.push(family.clone());
            }
        }
    }

    /// The families of the best hits, best first, for loading what a kitchen has bought of them.
    pub fn families(&self) -> Vec<&str> {
        self.families.iter().map(String::as_str).collect()
    }

    /// Nothing is `exact` or a `variant`. There may still be stand-ins.
    pub fn not_sold(&self) -> bool {
        self.best_fit.is_none_or(|fit| fit > Fit::Variant)
    }

    /// The claims that the words ask for, as mandates name them.
    pub fn claims(&self) -> &[String] {
        &self.claims
    }

    /// The allergens that the words rule out. No hit contains one, or leaves its allergens undeclared.
    pub fn ruled_out(&self) -> &BTreeSet<Allergen> {
        &self.ruled_out
    }

    /// The kind that the words name, in English.
    pub fn kind(&self) -> Option<&str> {
        self.kind.as_deref()
    }

    /// The best hits by fit. Within a fit: `allowed` ones first, then the `usual` ones in order, then by relevance.
    pub fn best<'a>(
        &self,
        catalogue: &'a Catalogue,
        limit: usize,
        usual: &[&Product],
        allowed: impl Fn(&Product) -> bool,
    ) -> Vec<Hit<'a>> {
        // An import came in between, and the tiers point into the index before it.
        if catalogue.version() != self.version {
            return search(catalogue, &self.text, &self.filter).best(catalogue, limit, usual, allowed);
        }
        let index = catalogue.index();
        let hit = |rank, fit| Hit { product: product(catalogue, rank), fit };
        let tier_of = |rank, before: usize| self.tiers[..before].iter().position(|tier| tier.contains(index, rank));
        let usual: Vec<_> = usual.iter().filter_map(|product| index.rank(catalogue.position(&product.id)?)).collect();
        let mut hits = Vec::from_iter(self.identified.map(|rank| hit(rank, Fit::Exact)));
        for fit in [Fit::Exact, Fit::Variant, Fit::StandIn, Fit::NotTheKind] {
            let fits = |rank: &Rank| tier_of(*rank, self.tiers.len()).is_some_and(|at| self.tiers[at].fit == fit);
            let tiers = self.tiers.iter().enumerate().filter(|(_, tier)| tier.fit == fit);
            let others =
                tiers.flat_map(|(at, tier)| tier.ranks(index).filter(move |&rank| tier_of(rank, at).is_none()));
            let mut ranks = usual.iter().copied().filter(fits).chain(others.filter(|rank| !usual.contains(rank)));
            let mut forbidden = Vec::new();
            while hits.len() < limit && forbidden.len() < FORBIDDEN_PASSED_MAX.max(limit) {
                let Some(hit) = ranks.next().map(|rank| hit(rank, fit)) else { break };
                if allowed(hit.product) { &mut hits } else { &mut forbidden }.push(hit);
            }
            hits.append(&mut forbidden);
        }
        hits.truncate(limit);
        hits
    }
}

/// The one family that `text` means, if there is one.
pub(crate) fn family_named(catalogue: &Catalogue, text: &str) -> Option<String> {
    let index = catalogue.index();
    let spelt = |name: &str| {
        let rank = postings::intersection(vec![index.postings(index.label(Label::Family, name))]).next()?;
        Some(product(catalogue, rank).family.clone())
    };
    spelt(text).or_else(|| {
        let matches =
            Some(search(catalogue, text, &Filter::default())).filter(|m| !m.not_sold() && !m.text.is_empty())?;
        let kinds = &index.lexicon.kinds;
        let kind = matches.kind().and_then(|name| kinds.named(name)).map(|kind| &kinds[kind]);
        let is_one = kind.map_or(matches.families.len() == 1, |kind| !kind.is_broad);
        let is_plain = index.lexicon.extras(&index.lexicon.read(text)).next().is_none();
        let own = kind.filter(|_| is_plain).and_then(|kind| spelt(&kinds[kind.family].name));
        own.or(matches.families.into_iter().next().filter(|_| is_one))
    })
}

fn product(catalogue: &Catalogue, rank: Rank) -> &Product {
    &catalogue.products()[catalogue.index().position(rank)]
}
