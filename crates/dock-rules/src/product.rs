//! A product of the catalogue: everything about it but its stock and each kitchen's own price.

use std::collections::BTreeSet;

use jiff::civil::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::allergen::{Allergen, Declaration};
use crate::delivery::SharedRecord;
use crate::money::{Cents, VatRate, share};
use crate::pack::Content;
use crate::text::{is_default, same_name};

/// An empty text is one that the wholesaler has not given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Product {
    pub id: String,
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub name_fi: String,
    #[serde(skip_serializing_if = "is_default")]
    pub name_sv: String,
    #[serde(skip_serializing_if = "is_default")]
    pub name_en: String,
    #[serde(skip_serializing_if = "is_default")]
    pub brand: String,
    #[serde(skip_serializing_if = "is_default")]
    pub gtin: String,
    #[serde(skip_serializing_if = "is_default")]
    pub origin: String,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub category: String,
    /// The family as the wholesaler wrote it.
    #[serde(skip_serializing_if = "is_default")]
    pub given_family: String,
    /// The family that rules go by: the given one normalised, or one derived when the product was imported.
    pub family: String,
    /// The pack as the wholesaler wrote it.
    #[serde(skip_serializing_if = "is_default")]
    pub pack: String,
    #[serde(skip_serializing_if = "is_default")]
    pub content: Option<Content>,
    /// The list price of one `price_unit`, without VAT.
    pub price_cents: Cents,
    #[serde(skip_serializing_if = "is_default")]
    pub price_unit: PriceUnit,
    #[serde(skip_serializing_if = "is_default")]
    pub non_food: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub vat: Option<VatRate>,
    #[serde(skip_serializing_if = "is_default")]
    pub deposit: Option<Deposit>,
    #[serde(skip_serializing_if = "is_default")]
    pub allergens: Declaration,
    #[serde(skip_serializing_if = "is_default")]
    pub traces: Declaration,
    #[serde(skip_serializing_if = "is_default")]
    pub claims: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub nutrition: Nutrition,
    #[serde(skip_serializing_if = "is_default")]
    pub on_time_pct: Option<f32>,
    #[serde(skip)]
    pub record: SharedRecord,
    #[serde(skip_serializing_if = "is_default")]
    pub co2e_per_kg: Option<f32>,
    #[serde(skip_serializing_if = "is_default")]
    pub lead_days: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub cutoff: Option<Time>,
    /// No longer sold. A product is never deleted, since orders and history point to it.
    #[serde(skip_serializing_if = "is_default")]
    pub retired: bool,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PriceUnit {
    #[default]
    Pack,
    Kilo,
    Litre,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deposit {
    PerPack(Cents),
    Can,
    Glass,
    Plastic,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Nutrient {
    EnergyKcal,
    Fat,
    SaturatedFat,
    Sugars,
    Protein,
    Fibre,
    Salt,
}

/// Per 100 g or ml, in the order of [`Nutrient`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Nutrition([Option<f32>; 7]);

impl Nutrition {
    pub fn get(&self, nutrient: Nutrient) -> Option<f32> {
        self.0[nutrient as usize]
    }

    pub fn set(&mut self, nutrient: Nutrient, figure: Option<f32>) {
        self.0[nutrient as usize] = figure;
    }
}

/// The wholesaler's range, as far as rules need to see beyond the products in hand.
pub trait Range {
    fn product(&self, id: &str) -> Option<&Product>;
    /// Whether `product` is what `words` name, in whatever variety.
    fn is_meant_by(&self, words: &str, product: &Product) -> bool;
}

impl Product {
    /// The price of a pack when one `price_unit` costs `price_cents`. A weighed product counts at its nominal weight.
    pub fn pack_cents(&self, price_cents: Cents) -> Cents {
        match (self.price_unit, self.content) {
            (PriceUnit::Kilo | PriceUnit::Litre, Some(content)) => share(price_cents, content.total.milli, 1000),
            _ => price_cents,
        }
    }

    /// Priced by weight, so that a quote is an estimate until the delivery is weighed.
    pub fn is_weighed(&self) -> bool {
        self.price_unit == PriceUnit::Kilo
    }

    /// The wholesaler's `on_time_pct`, moved by the deliveries that it has reported.
    pub fn reliability_pct(&self) -> Option<f32> {
        self.record.get().on_time_pct(self.on_time_pct)
    }

    /// The deposit on one pack, at the rates of Finland's Decree 526/2013.
    pub fn deposit_cents(&self) -> Cents {
        let (containers, total_ml) = self.content.map_or((1, 0), |c| (i64::from(c.containers), c.total.milli));
        match self.deposit {
            None => 0,
            Some(Deposit::PerPack(cents)) => cents,
            Some(Deposit::Can) => 15 * containers,
            Some(Deposit::Glass) => 10 * containers,
            Some(Deposit::Plastic) if total_ml <= 350 * containers => 10 * containers,
            Some(Deposit::Plastic) if total_ml < 1000 * containers => 20 * containers,
            Some(Deposit::Plastic) => 40 * containers,
        }
    }

    pub fn vat_rate(&self) -> VatRate {
        self.vat.unwrap_or(if self.non_food { VatRate::GENERAL } else { VatRate::FOOD })
    }

    /// The pack as buyers see it: as the wholesaler wrote it, else as read from the name.
    pub fn pack_size(&self) -> String {
        match self.content {
            Some(content) if self.pack.is_empty() => content.total.to_string(),
            _ => self.pack.clone(),
        }
    }

    /// The name with the brand and pack, as one would point it out on a shelf.
    pub fn label(&self) -> String {
        self.label_as(&self.name)
    }

    /// The label under another of its names.
    pub fn label_as(&self, name: &str) -> String {
        let marks = [self.brand.as_str(), &self.pack].into_iter().filter(|mark| !mark.is_empty());
        let marks = Vec::from_iter(marks).join(", ");
        if marks.is_empty() { name.to_owned() } else { format!("{name} ({marks})") }
    }

    pub fn allergens_declared(&self) -> bool {
        self.allergens.stated && self.allergens.unread.is_empty() && self.traces.unread.is_empty()
    }

    /// Those of `allergens` that the product contains or may contain.
    pub fn allergens_among(&self, allergens: &BTreeSet<Allergen>) -> Vec<Allergen> {
        allergens.iter().copied().filter(|&allergen| self.may_contain(allergen)).collect()
    }

    fn may_contain(&self, allergen: Allergen) -> bool {
        self.allergens.known.contains(&allergen) || self.traces.known.contains(&allergen)
    }

    /// A food that declares nothing is free of nothing.
    pub fn is_free_of(&self, allergen: Allergen) -> bool {
        self.non_food || (self.allergens_declared() && !self.may_contain(allergen))
    }

    pub fn has_claim(&self, claim: &str) -> bool {
        self.claims.iter().any(|own| same_name(own, claim))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name, &self.name_fi, &self.name_sv, &self.name_en]
            .into_iter()
            .map(String::as_str)
            .filter(|n| !n.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pack::{Measure, Unit};

    fn pack_of(containers: u32, milli: i64, unit: Unit) -> Product {
        let total = Measure { milli: milli * i64::from(containers), unit };
        Product { content: Some(Content { total, containers, approximate: false }), ..Product::default() }
    }

    #[test]
    fn a_plastic_deposit_goes_by_the_size_of_each_bottle() {
        let deposit = |ml| Product { deposit: Some(Deposit::Plastic), ..pack_of(6, ml, Unit::Litre) }.deposit_cents();
        assert_eq!([350, 351, 999, 1000].map(deposit), [60, 120, 120, 240]);
    }

    #[test]
    fn a_tin_in_a_case_is_a_piece_and_a_sack_is_not() {
        let twenty: crate::quantity::Quantity = "20 pcs".parse().unwrap();
        let packs = |containers, grams| twenty.packs_of(&pack_of(containers, grams, Unit::Kilo));
        assert_eq!([packs(12, 400), packs(4, 5000), packs(1, 1000)], [Some(2), None, None]);
    }

    #[test]
    fn a_weighed_product_is_priced_at_its_nominal_weight() {
        let loin = Product { price_unit: PriceUnit::Kilo, ..pack_of(1, 2500, Unit::Kilo) };
        assert_eq!(loin.pack_cents(1299), 3248);
    }
}
