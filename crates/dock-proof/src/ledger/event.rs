//! What a ledger entry can say. Stored entries are read back through these types, so fields may only be added.
//!
//! A field ending in `Digest` that stands for a person's words is the digest of a [`super::Private`].

use dock_rules::delivery;
use dock_rules::gate::Outcome;
use dock_rules::money::Cents;
use dock_rules::order::Status;
use dock_rules::person::Role;
use dock_rules::rule::{Finding, Rule};
use dock_rules::text::is_default;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data", rename_all = "snake_case")]
pub enum Event {
    Kitchen(KitchenStep),
    Mandate(MandateStep),
    Connector(ConnectorStep),
    Person(PersonStep),
    Intake(Intake),
    Memory(MemoryStep),
    Quote(Quoted),
    Order(OrderChange),
    Delivery(DeliveryReported),
    Refusal(Refused),
}

impl Event {
    /// The request and the order that the entry is found by.
    pub fn subjects(&self) -> (Option<&str>, Option<&str>) {
        match self {
            Self::Intake(intake) => (Some(&intake.request_id), None),
            Self::Quote(quoted) => (Some(&quoted.request_id), None),
            Self::Order(change) => (Some(&change.request_id), Some(&change.order_id)),
            Self::Delivery(reported) => (Some(&reported.request_id), Some(&reported.order_id)),
            Self::Refusal(refused) => (refused.request_id.as_deref(), refused.order_id.as_deref()),
            _ => (None, None),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum KitchenStep {
    Added { kitchen: String, org: String, key_id: String, key_kept_by_dock: bool },
    Changed { org: String },
    KeyChanged { key_id: String, from: Timestamp },
    TermsSet { delivery_days: Vec<String>, minimum_order_cents: Cents, delivery_fee_cents: Cents },
    AgentSuspended { agent_id: String },
    AgentResumed { agent_id: String },
    KeyConfirmed { key_id: String },
    KeyStopped { key_id: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum MandateStep {
    Accepted {
        agent_id: String,
        mandate_digest: String,
        per_order_limit_cents: Cents,
        weekly_budget_cents: Cents,
    },
    /// Signed with the key that Dock keeps for the kitchen.
    Issued {
        agent_id: String,
        mandate_digest: String,
    },
    Retired {
        through: Timestamp,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum ConnectorStep {
    Issued { connector_id: String, agent_id: String },
    Revoked { connector_id: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum PersonStep {
    Invited {
        invite_id: String,
        #[serde(flatten)]
        role: Role,
        from: Timestamp,
    },
    InviteConfirmed {
        invite_id: String,
    },
    InviteStopped {
        invite_id: String,
    },
    Enrolled {
        invite_id: String,
        #[serde(flatten)]
        role: Role,
        name_digest: String,
        /// The `credentialId` in the receipts that this person signs.
        credential_id: String,
        /// Of the `publicKey` in those receipts, as written there.
        public_key_digest: String,
    },
    Revoked {
        person_id: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Intake {
    pub request_id: String,
    #[serde(flatten)]
    pub step: IntakeStep,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum IntakeStep {
    Opened {
        text_digest: Option<String>,
        by_digest: Option<String>,
        needed_by: Option<Date>,
    },
    Channel {
        via: String,
        connector_id: String,
        user_agent: String,
    },
    Submitted {
        items: usize,
        need_digest: String,
        by_digest: Option<String>,
    },
    Asked {
        count: usize,
        are_concerns: bool,
        asked_digest: String,
    },
    /// `verified` means that a signed-in person answered.
    Answered {
        channel: Channel,
        verified: bool,
        answers_digest: String,
        by_digest: Option<String>,
    },
}

/// How a buyer's answer reached Dock.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Relayed,
    ProtocolElicitation,
    AnswerLink,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum MemoryStep {
    RuleStated { rule_id: String, rule_digest: String },
    RuleRemoved { rule_id: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Quoted {
    pub request_id: String,
    pub quote_digest: String,
    pub summary: String,
    pub total_cents: Cents,
    pub deliver_on: Date,
    pub preview: Outcome,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Vec<Reason>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OrderChange {
    /// The order's new status.
    pub step: Status,
    pub order_id: String,
    pub request_id: String,
    pub quote_digest: String,
    pub summary: String,
    pub total_cents: Cents,
    pub deliver_on: Date,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Vec<Reason>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaces: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaced_by: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub approver_id: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason_digest: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeliveryReported {
    pub step: delivery::Outcome,
    pub order_id: String,
    pub request_id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_correction: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub delivered_on: Option<Date>,
    pub ordered_cents: Cents,
    /// What the budget counts from now on.
    pub total_cents: Cents,
    #[serde(default, skip_serializing_if = "is_default")]
    pub differences: Vec<Difference>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason_digest: Option<String>,
}

/// A product of which more or fewer packs came than were ordered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Difference {
    pub product_id: String,
    pub name: String,
    pub ordered: i64,
    pub came: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Refused {
    /// What was tried, such as `place_order`.
    pub operation: String,
    pub rules: Vec<Reason>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub request_id: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub order_id: Option<String>,
    /// Refusals since the last recorded one that were only counted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub left_out: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub rule: Rule,
    pub message: String,
}

impl Reason {
    /// The first finding of each rule, so that a long order makes no long entry. What the kitchen's memory
    /// holds stays out of the chain.
    pub fn from_findings(findings: &[Finding]) -> Vec<Self> {
        let message = |finding: &Finding| match finding.rule.is_private() {
            true => "It goes against what the kitchen usually orders, or has stated.".to_owned(),
            false => finding.message.clone(),
        };
        let first = |same: &[Finding]| Self { rule: same[0].rule, message: message(&same[0]) };
        findings.chunk_by(|a, b| a.rule == b.rule).map(first).collect()
    }
}
