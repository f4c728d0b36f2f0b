//! The names of the rules, and a rule's finding against a call or an order.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The gate reports its rules in this order.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Rule {
    // At the door.
    MandateSignature,
    MandateWindow,
    MandateAgent,
    MandateTerms,
    LiveLookupLimit,
    ConnectorRateLimit,
    ConnectorRevoked,
    PriceService,
    // Changing an order.
    OrderClosed,
    SignedByPerson,
    AnotherAgentsOrder,
    ReplacementWaiting,
    // The gate refuses.
    AgentSuspended,
    HumanInput,
    QuoteSignature,
    QuoteReplay,
    QuoteExpired,
    QuoteMismatch,
    Recalled,
    NotSold,
    Category,
    RequiredClaims,
    NutritionRules,
    ForbiddenAllergens,
    AllergenEvidence,
    CutOff,
    OutOfStock,
    LotSize,
    MinimumOrder,
    WeeklyBudget,
    // The gate asks a person.
    PerOrderLimit,
    SplitOrder,
    DuplicateOrder,
    Substitution,
    UnusualQuantity,
    KitchenRule,
    ReplacesSigned,
}

impl Rule {
    /// Whether an approver's sign-off can lift it.
    pub fn asks_a_person(self) -> bool {
        self >= Self::PerOrderLimit
    }

    /// Whether its message tells what the kitchen's memory holds, which is for that kitchen's eyes alone.
    pub fn is_private(self) -> bool {
        matches!(self, Self::UnusualQuantity | Self::KitchenRule)
    }

    /// Whether no price can be honoured, so that even a quote is refused.
    pub fn voids_the_price(self) -> bool {
        matches!(self, Self::Recalled | Self::NotSold | Self::CutOff | Self::OutOfStock | Self::LotSize)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub rule: Rule,
    pub message: String,
    /// The figures and ids behind the message.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub details: Value,
}

impl Finding {
    pub fn new(rule: Rule, message: impl Into<String>) -> Self {
        Self { rule, message: message.into(), details: Value::Null }
    }

    pub fn with(self, details: Value) -> Self {
        Self { details, ..self }
    }
}
