//! Everything that some words mean, in any variety: `never yoghurt` covers the strawberry one, and `never Aamu
//! yoghurt` no other brand.

use dock_rules::product::Product;

use super::index::Fact;
use super::query::Query;
use super::tiers::{Tier, Tiers};
use super::{Filter, Fit, product};
use crate::catalogue::Catalogue;

pub struct Meaning {
    tiers: Vec<Tier>,
    /// Where the words are a product's id.
    position: Option<usize>,
}

impl Meaning {
    pub(crate) fn of(catalogue: &Catalogue, words: &str) -> Self {
        let (index, position) = (catalogue.index(), catalogue.position(words));
        let (mut tiers, query) = (Tiers::new(index, Filter::default().sets(index)), Query::new(index, words));
        let Query { essentials, wishes, mentions, claims_declared, .. } = &query;
        match query.kind.filter(|_| !query.doubts_kind) {
            _ if position.is_some() || query.excludes => {}
            Some(kind) => tiers.add(
                Fit::Exact,
                &[&[index.fact(Fact::Is(kind))], essentials, wishes, query.pack.as_slice(), claims_declared],
            ),
            None if !mentions.is_empty() => tiers.add(Fit::Exact, &[mentions, query.pack.as_slice(), claims_declared]),
            None => {}
        }
        Self { tiers: tiers.list, position }
    }

    pub fn covers(&self, catalogue: &Catalogue, product: &Product) -> bool {
        let (index, Some(position)) = (catalogue.index(), catalogue.position(&product.id)) else { return false };
        let is_in = |rank| self.tiers.iter().any(|tier| tier.contains(index, rank));
        self.position == Some(position) || index.rank(position).is_some_and(is_in)
    }

    pub fn examples<'c>(&self, catalogue: &'c Catalogue, limit: usize) -> Vec<&'c Product> {
        let found =
            self.tiers.iter().flat_map(|tier| tier.ranks(catalogue.index())).map(|rank| product(catalogue, rank));
        self.position.map(|position| &catalogue.products()[position]).into_iter().chain(found).take(limit).collect()
    }
}
