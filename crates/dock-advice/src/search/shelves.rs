//! Catches flavours that pose as kinds, by the company they keep: a `sitruuna` among pastilles is a pastille.

use dock_rules::product::Product;
use foldhash::HashMap;

use crate::lexicon::{Classified, Kinds, Place, Weight};

/// A smaller shelf tells too little.
const PRODUCTS_MIN: usize = 6;
/// A shelf is of made goods from this share on.
const MADE_PCT_MIN: usize = 75;
/// An ingredient is a stray up to this share of its group on the shelf.
const STRAY_PCT_MAX: usize = 15;
/// A shelf with this many groups, such as a store's own brand, may hold anything.
const MIXED_FROM_GROUPS: usize = 9;

#[derive(Default)]
struct Shelf<'a> {
    classified: usize,
    made: usize,
    groups: HashMap<&'a str, usize>,
}

/// A product's brand, which in a brand-first name is the first word.
fn brand(product: &Product) -> &str {
    if product.brand.is_empty() { product.name.split(' ').next().unwrap_or_default() } else { &product.brand }
}

/// Takes the kind from each product that is produce by its name, but whose brand makes other things.
pub(super) fn clear_strays(kinds: &Kinds, products: &mut [(usize, &Product, Classified)]) {
    let mut shelves = HashMap::<&str, Shelf>::default();
    for (_, product, classified) in products.iter() {
        if let Some(kind) = classified.reading.kind.map(|kind| &kinds[kind]) {
            let shelf = shelves.entry(brand(product)).or_default();
            shelf.classified += 1;
            shelf.made += usize::from(kind.weight > Weight::Produce);
            *shelf.groups.entry(&kind.group).or_default() += 1;
        }
    }
    for (_, product, Classified { reading, .. }) in products {
        let Some(kind) = reading.kind.map(|kind| &kinds[kind]).filter(|kind| kind.weight == Weight::Produce) else {
            continue;
        };
        let shelf = &shelves[brand(product)];
        let has_brand =
            !product.brand.is_empty() || reading.unknown.first().is_some_and(|(_, at)| *at == Place::Leading);
        if has_brand
            && shelf.classified >= PRODUCTS_MIN
            && shelf.groups.len() < MIXED_FROM_GROUPS
            && shelf.made * 100 >= shelf.classified * MADE_PCT_MIN
            && shelf.groups[kind.group.as_str()] * 100 <= shelf.classified * STRAY_PCT_MAX
        {
            (reading.kind, reading.also) = (None, Vec::new());
        }
    }
}
