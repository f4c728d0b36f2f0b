//! What an organisation lets its agent buy and spend.

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::allergen::Allergen;
use crate::money::Cents;
use crate::product::{Nutrient, Product};
use crate::rule::{Finding, Rule};
use crate::text::{is_default, same_name};

pub const AUDIENCE: &str = "dock";
/// How far a signer's clock may run ahead of Dock's.
pub const CLOCK_SKEW_SECONDS: i64 = 5;
const ID_BYTES_MAX: usize = 128;
/// The largest whole number that every JSON reader keeps exact.
const NUMBER_MAX: i64 = (1 << 53) - 1;

/// A mandate's claims. Unknown fields are refused, because a typo must never loosen a rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Mandate {
    /// The organisation.
    pub iss: String,
    pub aud: Value,
    /// The agent.
    pub sub: String,
    pub kitchen: String,
    pub jti: String,
    pub iat: i64,
    pub exp: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub nbf: Option<i64>,
    /// The one public URL that the mandate is good at.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wholesaler: Option<String>,
    pub per_order_limit_cents: Cents,
    pub weekly_budget_cents: Cents,
    #[serde(default)]
    pub approvers: Vec<Approver>,
    /// Absent means all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub categories: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub forbidden_allergens: BTreeSet<Allergen>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub required_claims: Vec<RequiredClaim>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub nutrition_rules: Vec<NutritionRule>,
    /// Absent means that each substitute needs a sign-off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub substitutions: Option<Substitutions>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Approver {
    pub id: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequiredClaim {
    pub claim: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub categories: Scope,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NutritionRule {
    pub nutrient: Nutrient,
    #[serde(default, skip_serializing_if = "is_default")]
    pub min: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub max: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub categories: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Substitutions {
    pub allowed: bool,
    #[serde(default)]
    pub max_price_increase_pct: f64,
}

/// The categories that a rule applies to. Empty means all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scope(pub Vec<String>);

impl Scope {
    /// A product without a category could belong to any, so every rule applies to it.
    pub fn covers(&self, product: &Product) -> bool {
        self.0.is_empty() || product.category.is_empty() || self.0.iter().any(|name| same_name(name, &product.category))
    }
}

impl Mandate {
    /// Reads the claims, naming the field that is unknown or wrong.
    pub fn from_json(claims: &[u8]) -> Result<Self, Finding> {
        let refuse =
            |cause: String| Finding::new(Rule::MandateTerms, format!("The mandate's terms cannot be read: {cause}."));
        let mandate: Self = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(claims))
            .map_err(|error| refuse(error.to_string()))?;
        mandate.flaw().map_or(Ok(mandate), |flaw| Err(refuse(flaw)))
    }

    fn flaw(&self) -> Option<String> {
        let ids = [("sub", &self.sub), ("jti", &self.jti)]
            .into_iter()
            .chain(self.approvers.iter().map(|a| ("approvers.id", &a.id)));
        let numbers = [
            ("iat", self.iat),
            ("exp", self.exp),
            ("perOrderLimitCents", self.per_order_limit_cents),
            ("weeklyBudgetCents", self.weekly_budget_cents),
        ];
        if let Some((field, _)) = ids.into_iter().find(|(_, id)| id.is_empty() || id.len() > ID_BYTES_MAX) {
            return Some(format!("{field} must be 1 to {ID_BYTES_MAX} bytes long"));
        }
        if let Some((field, _)) = numbers.into_iter().find(|(_, number)| !(0..=NUMBER_MAX).contains(number)) {
            return Some(format!("{field} must be from 0 to {NUMBER_MAX}"));
        }
        let unbounded = self.nutrition_rules.iter().find(|rule| rule.min.is_none() && rule.max.is_none());
        unbounded.map(|rule| format!("the nutrition rule on {} has neither min nor max", rule.nutrient))
    }

    pub fn check_window(&self, now: Timestamp) -> Result<(), Finding> {
        let now = now.as_second();
        let cause = if self.exp <= now {
            "has expired"
        } else if self.iat > now + CLOCK_SKEW_SECONDS {
            "is dated in the future (iat)"
        } else if self.nbf.is_some_and(|nbf| nbf > now + CLOCK_SKEW_SECONDS) {
            "is not valid yet (nbf)"
        } else {
            return Ok(());
        };
        Err(Finding::new(Rule::MandateWindow, format!("The mandate {cause}.")))
    }

    pub fn approver(&self, id: &str) -> Option<&Approver> {
        self.approvers.iter().find(|approver| approver.id == id)
    }

    /// Every category that the mandate mentions.
    pub fn named_categories(&self) -> impl Iterator<Item = &String> {
        let scopes = self
            .required_claims
            .iter()
            .map(|r| &r.categories)
            .chain(self.nutrition_rules.iter().map(|r| &r.categories));
        self.categories.iter().flatten().chain(scopes.flat_map(|scope| &scope.0))
    }
}
