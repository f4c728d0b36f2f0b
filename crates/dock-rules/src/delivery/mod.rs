//! What the wholesaler says became of a committed order.

mod record;
mod report;
mod settling;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::record::{Record, SharedRecord};
pub use self::report::{Objection, Report, ReportedLine};
use crate::money::Cents;
use crate::order::{Order, Status};
use crate::text::is_default;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Confirmed,
    #[default]
    Delivered,
    Rejected,
}

impl Outcome {
    pub fn status(self) -> Status {
        match self {
            Self::Confirmed => Status::Committed,
            Self::Delivered => Status::Delivered,
            Self::Rejected => Status::Declined,
        }
    }
}

/// The wholesaler's last word on the order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Option<String>")]
    pub delivered_on: Option<Date>,
    /// The wholesaler's own words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    /// What the budget counts, without VAT.
    pub total_cents: Cents,
    /// One for each product, once the order is delivered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lines: Vec<DeliveredLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeliveredLine {
    pub product_id: String,
    pub name: String,
    pub ordered_quantity: i64,
    /// Packs that came.
    pub quantity: i64,
    /// Goods and deposit.
    pub charge_cents: Cents,
    /// Those with a number or a weight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lots: Vec<Lot>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Lot {
    #[serde(default, skip_serializing_if = "is_default")]
    pub lot: String,
    pub quantity: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight_grams: Option<i64>,
}

impl Delivery {
    /// The lines of which more or fewer packs came than were ordered.
    pub fn differences(&self) -> impl Iterator<Item = &DeliveredLine> {
        self.lines.iter().filter(|line| line.quantity != line.ordered_quantity)
    }
}

impl DeliveredLine {
    /// Packs by lot number. Those without one are under the empty number.
    pub fn packs_by_lot(&self) -> Vec<(&str, i64)> {
        let unlisted = self.quantity - self.lots.iter().map(|lot| lot.quantity).sum::<i64>();
        let lots = self.lots.iter().map(|lot| (lot.lot.as_str(), lot.quantity)).chain([("", unlisted)]);
        crate::quote::merged(lots.filter(|(_, packs)| *packs > 0))
    }
}

impl Order {
    /// Whether the wholesaler has been told of it, whatever became of it since.
    pub fn was_committed(&self) -> bool {
        self.confirmation.is_some()
    }

    /// The committed order that this one took the place of. One that only waited never reached the wholesaler.
    pub fn replaces_committed(&self) -> Option<&str> {
        self.first_order.as_ref().and(self.replaces.as_deref())
    }

    /// The wholesaler's last word, unless the order was withdrawn or replaced after it.
    pub fn standing_delivery(&self) -> Option<&Delivery> {
        self.delivery.as_ref().filter(|delivery| delivery.outcome.status() == self.status)
    }

    pub fn is_rejected(&self) -> bool {
        self.delivery.as_ref().is_some_and(|delivery| delivery.outcome == Outcome::Rejected)
    }
}
