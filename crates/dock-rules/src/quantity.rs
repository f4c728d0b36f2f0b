//! An amount as a buyer says it, and the packs that cover it.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::pack::{Measure, Unit};
use crate::product::Product;
use crate::quote::PACKS_MAX;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Quantity {
    #[schemars(range(min = 0.001, max = PACKS_MAX))]
    pub amount: f64,
    pub unit: SaidUnit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(try_from = "String", into = "String")]
#[strum(ascii_case_insensitive)]
pub enum SaidUnit {
    #[strum(
        to_string = "L",
        serialize = "litre",
        serialize = "liter",
        serialize = "ltr",
        serialize = "litraa",
        serialize = "litra"
    )]
    Litre,
    #[strum(to_string = "dl")]
    Decilitre,
    #[strum(to_string = "ml", serialize = "millilitre", serialize = "milliliter")]
    Millilitre,
    #[strum(to_string = "kg", serialize = "kilo", serialize = "kilogram", serialize = "kiloa")]
    Kilo,
    #[strum(to_string = "g", serialize = "gram", serialize = "grammaa")]
    Gram,
    /// Eggs, cans or portions, however many a pack holds.
    #[strum(
        to_string = "pcs",
        serialize = "pc",
        serialize = "piece",
        serialize = "kpl",
        serialize = "st",
        serialize = "each"
    )]
    #[strum(serialize = "can", serialize = "bottle", serialize = "carton", serialize = "unit")]
    Piece,
    /// What the wholesaler sells as one.
    #[strum(
        to_string = "packs",
        serialize = "pack",
        serialize = "package",
        serialize = "bag",
        serialize = "pkt",
        serialize = "pss"
    )]
    Pack,
    /// A pack that holds several pieces.
    #[strum(
        to_string = "cases",
        serialize = "case",
        serialize = "box",
        serialize = "boxes",
        serialize = "crate",
        serialize = "ltk"
    )]
    Case,
}

impl TryFrom<String> for SaidUnit {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        let unit = word.trim().parse().or_else(|_| word.trim().trim_end_matches('s').parse());
        unit.map_err(|_| format!("{word:?} is not a unit; use L, dl, ml, kg, g, pcs, packs or cases"))
    }
}

impl From<SaidUnit> for String {
    fn from(unit: SaidUnit) -> Self {
        unit.to_string()
    }
}

impl JsonSchema for SaidUnit {
    fn schema_name() -> Cow<'static, str> {
        "Unit".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "maxLength": 20, "description": "L, dl, ml, kg, g, pcs, packs or cases" })
    }
}

impl Quantity {
    /// The weight or volume, if that is what was said.
    pub fn measure(self) -> Option<Measure> {
        let (milli, unit) = match self.unit {
            SaidUnit::Litre => (1000.0, Unit::Litre),
            SaidUnit::Decilitre => (100.0, Unit::Litre),
            SaidUnit::Millilitre => (1.0, Unit::Litre),
            SaidUnit::Kilo => (1000.0, Unit::Kilo),
            SaidUnit::Gram => (1.0, Unit::Kilo),
            SaidUnit::Piece | SaidUnit::Pack | SaidUnit::Case => return None,
        };
        Some(Measure { milli: (self.amount * milli).round() as i64, unit })
    }

    /// The fewest packs of `product` that cover the amount, or `None` if its pack does not say.
    pub fn packs_of(self, product: &Product) -> Option<i64> {
        let said_milli = (self.amount * 1000.0).round() as i64;
        let (wanted, in_a_pack) = match (self.measure(), self.unit, product.content) {
            (Some(measure), _, content) => {
                (measure.milli, content.filter(|c| c.total.unit == measure.unit)?.total.milli)
            }
            (None, SaidUnit::Piece, Some(content)) if content.total.unit == Unit::Piece => {
                (said_milli, content.total.milli)
            }
            (None, SaidUnit::Piece, content) => (said_milli, 1000 * i64::from(content?.containers)),
            (None, ..) => (said_milli, 1000),
        };
        Some(((wanted + in_a_pack - 1) / in_a_pack).max(1))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.measure() {
            Some(measure) => measure.fmt(f),
            None => write!(f, "{} {}", self.amount, self.unit),
        }
    }
}
