//! What a buyer has said about one request, which binds its every quote and order.

use std::collections::BTreeSet;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::allergen::Allergen;
use crate::gate::{allergen_finding, claim_finding};
use crate::product::Product;
use crate::rule::Finding;
use crate::text::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MustHaves {
    #[serde(skip_serializing_if = "is_default")]
    pub claims: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub forbidden_allergens: BTreeSet<Allergen>,
}

impl MustHaves {
    pub fn findings(&self, product: &Product) -> Vec<Finding> {
        let claims = self.claims.iter().filter_map(|claim| claim_finding(claim, product));
        claims.chain(allergen_finding(&self.forbidden_allergens, product)).collect()
    }

    pub fn and(mut self, more: &Self) -> Self {
        self.claims.extend(more.claims.iter().cloned());
        self.forbidden_allergens.extend(&more.forbidden_allergens);
        self
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Binding {
    /// A question waits for the buyer.
    #[serde(skip_serializing_if = "is_default")]
    pub awaits_buyer: bool,
    /// For every line.
    #[serde(skip_serializing_if = "is_default")]
    pub all: MustHaves,
    /// For each item of a list: the families that could fill it, and its own must-haves.
    #[serde(skip_serializing_if = "is_default")]
    pub items: Vec<(Vec<String>, MustHaves)>,
    /// Only a signed-in person's answer gets here.
    #[serde(skip_serializing_if = "is_default")]
    pub confirmed: Vec<Confirmed>,
}

/// An amount that was doubted, or a stated rule that was broken, and that a person said was meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Confirmed {
    /// The family, or the rule's id.
    pub subject: String,
    pub day: Date,
    pub up_to_milli: i64,
}

impl Binding {
    /// A line must suit some item that it could be for. One that is for none must suit them all.
    pub fn findings(&self, product: &Product) -> Vec<Finding> {
        let its_items = self.items.iter().filter(|(families, _)| families.contains(&product.family));
        let own =
            its_items.map(|(_, must_haves)| must_haves.findings(product)).min_by_key(Vec::len).unwrap_or_else(|| {
                self.items.iter().fold(MustHaves::default(), |all, (_, own)| all.and(own)).findings(product)
            });
        [self.all.findings(product), own].concat()
    }

    pub fn confirms(&self, subject: &str, day: Date, milli: i64) -> bool {
        self.confirmed
            .iter()
            .any(|confirmed| confirmed.subject == subject && confirmed.day == day && milli <= confirmed.up_to_milli)
    }
}
