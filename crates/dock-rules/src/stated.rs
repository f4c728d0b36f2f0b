//! Rules that a kitchen's own people have stated. They are softer than the mandate: a person can make an exception.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::pack::{Measure, Unit};
use crate::product::{Product, Range};
use crate::usual::{DayTotal, Scale, amount_on, size_of};

pub const RULES_MAX: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StatedRule {
    pub id: String,
    /// The products that it is about, in the person's words. They are read as a search would read them.
    pub subject: String,
    pub demand: Demand,
    /// The person's id.
    pub stated_by: String,
    pub stated_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Demand {
    Never,
    /// Only with this claim.
    Only(String),
    /// For one delivery day.
    AtMost(Measure),
}

impl StatedRule {
    /// Whether `product` breaks the rule in any amount.
    pub fn forbids(&self, product: &Product, range: &dyn Range) -> bool {
        let is_unwanted = match &self.demand {
            Demand::Never => true,
            Demand::Only(claim) => !product.has_claim(claim),
            Demand::AtMost(_) => false,
        };
        is_unwanted && range.is_meant_by(&self.subject, product)
    }

    /// The first product of the basket that breaks the rule, with the amount that an exception must cover.
    pub fn breach<'a>(&self, day: DayTotal<'a>) -> Option<(&'a Product, i64)> {
        let Demand::AtMost(limit) = self.demand else {
            let forbidden = day.lines().filter(|(product, _)| self.forbids(product, day.range));
            let amounts = forbidden.map(|(product, line)| (product, size_of(product).1.saturating_mul(line.quantity)));
            return amounts.reduce(|(first, total), (_, milli)| (first, total.saturating_add(milli)));
        };
        let is_meant = |(product, _): &(&Product, i64)| day.range.is_meant_by(&self.subject, product);
        let own: Vec<_> = day.lines().map(|(product, line)| (product, line.quantity)).filter(is_meant).collect();
        let mut families: Vec<_> = own.iter().map(|(product, _)| &product.family).collect();
        families.sort_unstable();
        families.dedup();
        let ordered = families.into_iter().flat_map(|family| day.ordered(family)).filter(is_meant);
        let scale = if limit.unit == Unit::Piece { Scale::Pieces } else { Scale::LitresOrKilos };
        let total_milli = amount_on(scale, own.iter().copied().chain(ordered));
        // A pack whose content is uncertain could hold any amount.
        let uncertain = own.iter().find(|(product, _)| size_of(product).0 != scale);
        uncertain.or(own.first().filter(|_| total_milli > limit.milli)).map(|(product, _)| (*product, total_milli))
    }
}

impl fmt::Display for StatedRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.demand {
            Demand::Never => write!(f, "never {}", self.subject),
            Demand::Only(claim) => write!(f, "{} only if {claim}", self.subject),
            Demand::AtMost(limit) => write!(f, "at most {limit} of {} for one day", self.subject),
        }
    }
}
