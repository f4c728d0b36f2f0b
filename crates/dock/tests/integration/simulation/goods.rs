//! The wholesaler's few products, as the simulation knows them. Few, so that kitchens compete for them.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::one_in;

pub const ALLERGENS: [&str; 4] = ["nuts", "soy", "fish", "sesame"];
pub const CATEGORIES: [&str; 3] = ["dairy", "bakery", "produce"];
const PRODUCTS: usize = 9;

/// Packs by the product's place in the catalogue, which is also its id.
pub type Packs = BTreeMap<usize, i64>;

#[derive(Clone, Debug)]
pub struct Product {
    pub category: &'static str,
    pub family: usize,
    pub price_cents: i64,
    /// By kitchen.
    pub own_price_cents: BTreeMap<usize, i64>,
    pub deposit_cents: i64,
    /// An allergen, `none`, or empty for undeclared.
    pub contains: &'static str,
    pub traces: &'static str,
    pub organic: bool,
    pub active: bool,
    pub lead_days: usize,
    pub cutoff_hour: i8,
}

pub fn catalogue(rng: &mut Rng) -> Vec<Product> {
    let product = |id: usize| Product {
        category: CATEGORIES[id / 3],
        family: id / 2,
        price_cents: price_cents(rng),
        own_price_cents: BTreeMap::new(),
        deposit_cents: if id == 2 { 90 } else { 0 },
        contains: ["none", "nuts", "none", "none", ""].get(id).unwrap_or(&"none"),
        traces: if id == 7 { "soy" } else { "" },
        organic: id != 0,
        active: true,
        lead_days: if id == 5 { 2 } else { 1 },
        cutoff_hour: if id == 6 { 10 } else { 15 },
    };
    (0..PRODUCTS).map(product).collect()
}

pub fn price_cents(rng: &mut Rng) -> i64 {
    rng.i64(200..1500)
}

pub fn any_product(rng: &mut Rng) -> usize {
    rng.usize(..PRODUCTS)
}

pub fn basket(rng: &mut Rng) -> Packs {
    let most = if one_in(rng, 6) { 30 } else { 8 };
    (0..rng.usize(1..=3)).map(|_| (any_product(rng), rng.i64(1..=most))).collect()
}

/// With more or less of each product, and sometimes one more or one fewer.
pub fn changed(rng: &mut Rng, packs: &Packs) -> Packs {
    let mut changed: Packs = packs.iter().map(|(id, packs)| (*id, packs + rng.i64(-4..=6))).collect();
    changed.retain(|_, packs| *packs > 0);
    if changed.is_empty() || one_in(rng, 4) {
        changed.insert(any_product(rng), rng.i64(1..=8));
    }
    changed
}

pub fn to_lines(packs: &Packs) -> Value {
    packs.iter().map(|(id, packs)| json!({ "productId": id.to_string(), "quantity": packs })).collect()
}

pub fn from_lines(lines: &Value) -> Packs {
    let read =
        |line: &Value| (line["productId"].as_str().unwrap().parse().unwrap(), line["quantity"].as_i64().unwrap());
    lines.as_array().unwrap().iter().map(read).collect()
}

pub fn euros(cents: i64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

/// A products file with everything but stock.
pub fn to_csv(catalogue: &[Product]) -> String {
    let row = |(id, product): (usize, &Product)| {
        let Product { category, family, contains, traces, active, lead_days, cutoff_hour, .. } = product;
        let (price, deposit) = (euros(product.price_cents), euros(product.deposit_cents));
        let claims = if product.organic { "organic" } else { "" };
        format!(
            "{id},Food {id},1 kg,{category},kind {family},{price},{deposit},{contains},{traces},{claims},{active},\
             {lead_days},{cutoff_hour}:00\n"
        )
    };
    let header = "id,name,pack,category,family,price,deposit,allergens,traces,claims,active,lead_days,cutoff\n";
    header.to_owned() + &catalogue.iter().enumerate().map(row).collect::<String>()
}
