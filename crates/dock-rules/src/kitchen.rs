//! A kitchen: who it is, and the running state that each of its transactions reads and writes.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::allowance::Allowance;
use crate::mandate::Mandate;
use crate::money::Cents;
use crate::rule::{Finding, Rule};
use crate::stated::StatedRule;
use crate::terms::Terms;
use crate::text::is_default;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kitchen {
    pub id: String,
    pub profile: Profile,
    pub state: State,
}

/// What changes seldom.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub name: String,
    pub org: String,
    /// The organisation's Ed25519 public key, as the `x` of its JWK.
    pub key: String,
    /// A key that the wholesaler has set, which the kitchen's people have time to stop.
    #[serde(skip_serializing_if = "is_default")]
    pub next_key: Option<NextKey>,
    /// Mandates issued up to this second are retired, whichever agent they name.
    #[serde(skip_serializing_if = "is_default")]
    pub retired_through: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub agents: BTreeMap<String, Standing>,
    #[serde(skip_serializing_if = "is_default")]
    pub peppol_id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub terms: Terms,
    /// Part of the kitchen's private memory.
    #[serde(skip_serializing_if = "is_default")]
    pub stated_rules: Vec<StatedRule>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextKey {
    pub key: String,
    pub from: Timestamp,
}

/// An agent's newest accepted mandate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub iat: i64,
    pub mandate_digest: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub suspended: bool,
}

/// What nearly every write changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub head: Head,
    /// By the Monday of the week that it was charged to.
    #[serde(skip_serializing_if = "is_default")]
    pub spent_cents: BTreeMap<Date, Cents>,
    #[serde(skip_serializing_if = "is_default")]
    pub allowance: Allowance,
    #[serde(skip_serializing_if = "is_default")]
    pub refusals: RefusalCount,
}

/// The last entry of a ledger. An empty ledger has `seq` 0 and an empty hash.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Head {
    pub seq: i64,
    pub hash: String,
}

impl Profile {
    pub fn key_at(&self, now: Timestamp) -> &str {
        self.next_key.as_ref().filter(|next| next.from <= now).map_or(&self.key, |next| &next.key)
    }

    /// Refuses a mandate that a later one, or a retirement, has ended.
    pub fn check_standing(&self, mandate: &Mandate) -> Result<(), Finding> {
        let cause = if self.retired_through.is_some_and(|second| mandate.iat <= second) {
            "The organisation has retired this mandate."
        } else if self.agents.get(&mandate.sub).is_some_and(|newest| mandate.iat < newest.iat) {
            "A later mandate for this agent has retired this one."
        } else {
            return Ok(());
        };
        Err(Finding::new(Rule::MandateWindow, cause))
    }

    pub fn is_suspended(&self, agent_id: &str) -> bool {
        self.agents.get(agent_id).is_some_and(|standing| standing.suspended)
    }
}

impl State {
    pub fn spent_in(&self, week: Date) -> Cents {
        self.spent_cents.get(&week).copied().unwrap_or(0)
    }
}

/// Keeps a looping agent from flooding the ledger with refusals.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RefusalCount {
    period: i64,
    recorded: u32,
    left_out: u32,
}

impl RefusalCount {
    pub const PERIOD_SECONDS: i64 = 600;
    pub const RECORDED_MAX: u32 = 60;

    /// Counts a refusal. If it is to be recorded, gives the number left out since the last one that was.
    pub fn admit(&mut self, now: Timestamp) -> Option<u32> {
        let period = now.as_second() / Self::PERIOD_SECONDS;
        if period != self.period {
            (self.period, self.recorded) = (period, 0);
        }
        if self.recorded == Self::RECORDED_MAX {
            self.left_out = self.left_out.saturating_add(1);
            return None;
        }
        self.recorded += 1;
        Some(std::mem::take(&mut self.left_out))
    }
}
