//! An amount as a buyer says it, and the packs that cover it.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::pack::{Content, Measure, Unit};
use crate::product::Product;
use crate::quote::PACKS_MAX;
use crate::reading::read_number;
use crate::text::decimal;

/// One container of less than five litres, kilos or pieces is not what anyone calls a case.
const CASE_MILLI_MIN: i64 = 5000;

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
    pub fn packs(packs: i64) -> Self {
        Self { amount: packs as f64, unit: SaidUnit::Pack }
    }

    /// The amount in a form that holds for other products too: so many packs means so many of `product`'s.
    pub fn in_terms_of(self, product: &Product) -> Option<Self> {
        if !matches!(self.unit, SaidUnit::Pack | SaidUnit::Case) {
            return Some(self);
        }
        let total = product.content?.total;
        Some(Measure { milli: total.milli.saturating_mul(self.packs_of(product)?), ..total }.into())
    }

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
            // A litre carton or a tin in a case is a piece, but a kilo of lemons or a sack of parsnips is not.
            (None, SaidUnit::Piece, content) => {
                let is_countable = |c: &Content| {
                    let is_small = c.total.milli <= 2000 * i64::from(c.containers);
                    if c.total.unit == Unit::Litre {
                        is_small || c.containers > 1
                    } else {
                        is_small && c.containers > 1
                    }
                };
                (said_milli, 1000 * i64::from(content.filter(is_countable)?.containers))
            }
            (None, SaidUnit::Case, Some(Content { containers: 1, total, .. })) if total.milli < CASE_MILLI_MIN => {
                return None;
            }
            (None, ..) => (said_milli, 1000),
        };
        Some((wanted.saturating_add(in_a_pack - 1) / in_a_pack).max(1))
    }
}

impl From<Measure> for Quantity {
    fn from(measure: Measure) -> Self {
        let unit = match measure.unit {
            Unit::Kilo => SaidUnit::Kilo,
            Unit::Litre => SaidUnit::Litre,
            Unit::Piece => SaidUnit::Piece,
        };
        Self { amount: measure.amount(), unit }
    }
}

/// `20 L`, `2,5kg` or `3 packs`.
impl FromStr for Quantity {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let amount = read_number(number.trim(), PACKS_MAX as f64).ok().filter(|amount| *amount >= 0.001);
        Ok(Self {
            amount: amount.ok_or("it is not an amount like 20 L or 3 packs")?,
            unit: unit.to_owned().try_into()?,
        })
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = self.unit.to_string();
        let unit = if self.amount == 1.0 && self.unit != SaidUnit::Piece { unit.trim_end_matches('s') } else { &unit };
        write!(f, "{} {unit}", decimal((self.amount * 1000.0).round() as i64))
    }
}
