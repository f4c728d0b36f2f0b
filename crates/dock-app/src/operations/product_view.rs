//! A product as agents see it: its master data, and its live price and supply.

use std::collections::{BTreeMap, BTreeSet};

use dock_advice::search::Fit;
use dock_rules::allergen::Allergen;
use dock_rules::calendar::Calendar;
use dock_rules::gate::product_findings;
use dock_rules::holdings::Listing;
use dock_rules::mandate::Mandate;
use dock_rules::money::{Cents, VatRate};
use dock_rules::pack::Unit;
use dock_rules::product::{Nutrient, Product};
use dock_rules::quantity::Quantity;
use dock_rules::rule::Finding;
use dock_rules::text::is_default;
use jiff::Timestamp;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;
use strum::VariantArray;

use super::signed_claims::Claimed;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProductView {
    pub id: String,
    name: String,
    #[serde(skip_serializing_if = "is_default")]
    name_fi: String,
    #[serde(skip_serializing_if = "is_default")]
    name_sv: String,
    #[serde(skip_serializing_if = "is_default")]
    name_en: String,
    #[serde(rename = "match")]
    pub fit: Fit,
    #[serde(skip_serializing_if = "is_default")]
    brand: String,
    #[serde(skip_serializing_if = "is_default")]
    gtin: String,
    category: String,
    family: String,
    pack_size: String,
    /// What one pack holds. Absent where that is uncertain.
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<Amount>,
    #[serde(skip_serializing_if = "is_default")]
    non_food: bool,
    claims: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    labels: Vec<String>,
    allergens: Allergens,
    /// Per 100 g or ml.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "BTreeMap<String, f32>")]
    nutrition: BTreeMap<Nutrient, f32>,
    #[serde(skip_serializing_if = "is_default")]
    origin: String,
    #[serde(skip_serializing_if = "is_default")]
    on_time_pct: Option<f32>,
    #[serde(skip_serializing_if = "is_default")]
    co2e_per_kg: Option<f32>,
    /// Why the gate would refuse it under this mandate. Absent if it would not.
    #[serde(skip_serializing_if = "is_default")]
    pub not_allowed: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<Live>,
}

#[derive(Serialize, JsonSchema)]
struct Amount {
    amount: f64,
    unit: Unit,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Allergens {
    /// If false, the product may hold any allergen.
    declared: bool,
    contains: BTreeSet<Allergen>,
    #[serde(skip_serializing_if = "is_default")]
    may_contain: BTreeSet<Allergen>,
}

impl ProductView {
    pub fn new(product: &Product, fit: Fit, mandate: &Mandate) -> Self {
        let figure = |nutrient: &Nutrient| Some((*nutrient, product.nutrition.get(*nutrient)?));
        Self {
            id: product.id.clone(),
            name: product.name.clone(),
            name_fi: product.name_fi.clone(),
            name_sv: product.name_sv.clone(),
            name_en: product.name_en.clone(),
            fit,
            brand: product.brand.clone(),
            gtin: product.gtin.clone(),
            category: product.category.clone(),
            family: product.family.clone(),
            pack_size: product.pack_size(),
            content: product.content.map(|content| Amount { amount: content.total.amount(), unit: content.total.unit }),
            non_food: product.non_food,
            claims: product.claims.clone(),
            labels: product.labels.clone(),
            allergens: Allergens {
                declared: product.allergens_declared(),
                contains: product.allergens.known.clone(),
                may_contain: product.traces.known.clone(),
            },
            nutrition: Nutrient::VARIANTS.iter().filter_map(figure).collect(),
            origin: product.origin.clone(),
            on_time_pct: product.reliability_pct(),
            co2e_per_kg: product.co2e_per_kg,
            not_allowed: product_findings(mandate, product),
            live: None,
        }
    }

    /// Its live facts, or why it cannot be had.
    pub fn add_live(&mut self, live: Result<Live, Finding>) {
        match live {
            Ok(live) => self.live = Some(live),
            Err(finding) => self.not_allowed.insert(0, finding),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Live {
    /// One pack, without VAT or deposit.
    unit_price_cents: Cents,
    #[serde(skip_serializing_if = "is_default")]
    list_unit_price_cents: Option<Cents>,
    /// A kilo, litre or piece. Absent where the pack's content is uncertain.
    #[serde(skip_serializing_if = "Option::is_none")]
    price_per: Option<PricePer>,
    #[serde(skip_serializing_if = "is_default")]
    deposit_cents: Cents,
    tax_rate_pct: VatRate,
    /// It is sold only in multiples of this many packs.
    #[serde(skip_serializing_if = "is_default")]
    lot_size: Option<i64>,
    /// Priced at a nominal weight.
    #[serde(skip_serializing_if = "is_default")]
    estimated: bool,
    /// Null where stock is not reported, or is restocked by the day: any amount may be ordered.
    available_packs: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "Option<String>")]
    restock_on: Option<Date>,
    #[schemars(with = "String")]
    earliest_deliver_on: Date,
    /// The cut-off for the day asked, else for the earliest day.
    #[schemars(with = "String")]
    order_by: Timestamp,
    /// Whether it can still be ordered for the day asked.
    #[serde(skip_serializing_if = "is_default")]
    meets_day: Option<bool>,
    /// The packs that cover the quantity asked.
    #[serde(skip_serializing_if = "is_default")]
    packs: Option<i64>,
    /// Whether there are that many, or any at all if no quantity was asked.
    in_stock: bool,
    /// Those asked for, each a Verifiable Credential (vc+jwt).
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "BTreeMap<String, String>")]
    pub signed_claims: BTreeMap<Claimed, String>,
}

#[derive(Serialize, JsonSchema)]
struct PricePer {
    cents: Cents,
    unit: Unit,
}

/// The day and amount that a lookup asks about.
#[derive(Clone, Copy)]
pub struct Asked {
    pub deliver_on: Option<Date>,
    pub quantity: Option<Quantity>,
}

impl Live {
    pub fn new(listing: &Listing<'_>, asked: Asked, calendar: &Calendar, now: Timestamp) -> Self {
        let Listing { product, price, stock, timing, lot_packs, .. } = *listing;
        let earliest_deliver_on = calendar.earliest(timing, now);
        let day = asked.deliver_on.unwrap_or(earliest_deliver_on);
        let available_packs = stock.free_on(day).map(|free| free.max(0));
        let packs = asked.quantity.and_then(|quantity| quantity.packs_of(product)).map(|packs| listing.in_lots(packs));
        Self {
            unit_price_cents: price.pack_cents,
            list_unit_price_cents: price.list_pack_cents,
            price_per: product
                .content
                .map(|content| PricePer { cents: content.unit_cents(price.pack_cents), unit: content.total.unit }),
            deposit_cents: product.deposit_cents(),
            tax_rate_pct: calendar.vat_on(product.vat_rate(), day),
            lot_size: Some(lot_packs).filter(|packs| *packs > 1),
            estimated: product.is_weighed(),
            available_packs,
            restock_on: stock.count.restock_on,
            earliest_deliver_on,
            order_by: calendar.order_by(timing, day),
            meets_day: asked.deliver_on.map(|day| calendar.can_deliver(timing, day, now)),
            packs,
            signed_claims: BTreeMap::new(),
            in_stock: available_packs.is_none_or(|available| available >= packs.unwrap_or(1)),
        }
    }
}
