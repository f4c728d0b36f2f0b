//! Word search over the catalogue.

use std::collections::{BTreeMap, BTreeSet};

use dock_rules::allergen::Allergen;
use dock_rules::gate::allergen_finding;
use dock_rules::pack::Measure;
use dock_rules::product::Product;
use dock_rules::text::{same_name, words};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalogue::Catalogue;

/// What a product must be, whatever its name.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub category: Option<String>,
    pub brand: Option<String>,
    pub required_claims: Vec<String>,
    pub forbidden_allergens: BTreeSet<Allergen>,
    pub pack_size: Option<Measure>,
}

impl Filter {
    pub fn admits(&self, product: &Product) -> bool {
        !product.retired
            && self
                .category
                .as_ref()
                .is_none_or(|name| same_name(name, &product.category) || same_name(name, &product.family))
            && self.brand.as_ref().is_none_or(|name| product.brand.split(',').any(|brand| same_name(name, brand)))
            && self.required_claims.iter().all(|claim| product.has_claim(claim))
            && self.pack_size.is_none_or(|size| product.content.is_some_and(|content| content.total == size))
            && allergen_finding(&self.forbidden_allergens, product).is_none()
    }
}

/// How well a product answers the words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    Exact,
    Variant,
    StandIn,
    NotTheKind,
}

pub struct Hit<'a> {
    pub product: &'a Product,
    pub fit: Fit,
}

pub struct Index {
    postings: BTreeMap<String, Vec<u32>>,
}

impl Index {
    pub(crate) fn new(products: &[Product]) -> Self {
        let mut postings = BTreeMap::<String, Vec<u32>>::new();
        for (position, product) in (0..).zip(products) {
            let texts = product.names().chain([&product.brand, &product.family, &product.gtin].map(String::as_str));
            for word in texts.chain(product.claims.iter().map(String::as_str)).flat_map(words) {
                postings.entry(word).or_default().push(position);
            }
        }
        postings.values_mut().for_each(Vec::dedup);
        Self { postings }
    }

    fn starting_with(&self, start: &str) -> BTreeSet<u32> {
        let found = self.postings.range(start.to_owned()..).take_while(|(word, _)| word.starts_with(start));
        found.flat_map(|(_, positions)| positions).copied().collect()
    }
}

/// The best `limit` products that have every word of `text`.
fn by_words<'a>(catalogue: &'a Catalogue, text: &str, filter: &Filter, limit: usize) -> Vec<Hit<'a>> {
    if let Some(product) = catalogue.product(text.trim()).filter(|product| filter.admits(product)) {
        return vec![Hit { product, fit: Fit::Exact }];
    }
    let asked: Vec<String> = words(text).collect();
    let found = asked.iter().map(|word| catalogue.index().starting_with(word)).reduce(|a, b| &a & &b);
    let found: Vec<&Product> = match found {
        Some(positions) => positions.into_iter().map(|position| &catalogue.products()[position as usize]).collect(),
        None => catalogue.products().iter().collect(),
    };
    let hit = |product: &'a Product| {
        let leads = |name: &str| words(name).next().is_some_and(|word| asked.contains(&word));
        Hit { product, fit: if asked.is_empty() || product.names().any(leads) { Fit::Exact } else { Fit::Variant } }
    };
    let mut hits: Vec<_> = found.into_iter().filter(|product| filter.admits(product)).map(hit).collect();
    hits.sort_by_key(|hit| (hit.fit, hit.product.name.len()));
    hits.truncate(limit);
    hits
}

const MATCHES_MAX: usize = 200;

/// What a search found, before it is ranked for one kitchen: each product's id, fit and family.
pub struct Matches(Vec<(String, Fit, String)>);

pub fn search(catalogue: &Catalogue, text: &str, filter: &Filter) -> Matches {
    let hits = by_words(catalogue, text, filter, MATCHES_MAX);
    Matches(hits.iter().map(|hit| (hit.product.id.clone(), hit.fit, hit.product.family.clone())).collect())
}

impl Matches {
    pub fn families(&self) -> Vec<&str> {
        self.0.iter().map(|(.., family)| family.as_str()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn not_sold(&self) -> bool {
        self.0.is_empty()
    }

    /// Word search reads no claims from the words.
    pub fn claims(&self) -> &[String] {
        &[]
    }

    pub fn best<'a>(
        &self,
        catalogue: &'a Catalogue,
        limit: usize,
        usual: &[&Product],
        allowed: impl Fn(&Product) -> bool,
    ) -> Vec<Hit<'a>> {
        let mut hits: Vec<_> =
            self.0.iter().filter_map(|(id, fit, _)| Some(Hit { product: catalogue.product(id)?, fit: *fit })).collect();
        hits.sort_by_key(|hit| {
            (
                hit.fit,
                !allowed(hit.product),
                usual.iter().position(|own| own.id == hit.product.id).unwrap_or(usize::MAX),
            )
        });
        hits.truncate(limit);
        hits
    }
}

/// Other products of `product`'s family.
pub fn alike<'a>(catalogue: &'a Catalogue, product: &Product, limit: usize) -> Vec<Hit<'a>> {
    let family = catalogue.products().iter().filter(|other| other.family == product.family && other.id != product.id);
    family.take(limit).map(|product| Hit { product, fit: Fit::Exact }).collect()
}
