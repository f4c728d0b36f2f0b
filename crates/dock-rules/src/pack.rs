//! What a pack holds.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::money::{Cents, share};
use crate::text::{decimal, is_default};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, strum::Display,
)]
pub enum Unit {
    #[serde(rename = "kg")]
    #[strum(to_string = "kg")]
    Kilo,
    #[serde(rename = "L")]
    #[strum(to_string = "L")]
    Litre,
    #[serde(rename = "pcs")]
    #[strum(to_string = "pcs")]
    Piece,
}

/// An amount of food.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Measure {
    /// Grams, millilitres or thousandths of a piece. Never zero in a pack.
    pub milli: i64,
    pub unit: Unit,
}

impl Measure {
    pub fn amount(self) -> f64 {
        self.milli as f64 / 1000.0
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", decimal(self.milli), self.unit)
    }
}

/// The content of one pack, where it could be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    /// The whole pack: 7.92 L for `24 x 0,33 l`.
    pub total: Measure,
    /// Cans, bottles or portions in the pack: 24 for `24 x 0,33 l`, and 1 for `10 l`.
    pub containers: u32,
    /// A nominal weight, as in `n. 2,5 kg`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approximate: bool,
}

impl Content {
    /// The price of a kilo, litre or piece.
    pub fn unit_cents(self, pack_cents: Cents) -> Cents {
        share(pack_cents, 1000, self.total.milli)
    }
}
