//! A connector address: a secret URL that stands for one agent's mandate, with limits of its own.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::rule::{Finding, Rule};

/// An address's refusals reach the ledger at most this often for each reason.
const REFUSAL_RECORD_SECONDS: i64 = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meter {
    HttpRequests,
    PurchaseRequests,
    Orders,
}

impl Meter {
    /// How many, in how many seconds, of what.
    pub fn limit(self) -> (usize, i64, &'static str) {
        match self {
            Self::HttpRequests => (120, 60, "requests a minute"),
            Self::PurchaseRequests => (20, 3600, "new purchase requests an hour"),
            Self::Orders => (6, 3600, "orders an hour"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Connector {
    pub id: String,
    pub secret_digest: String,
    pub kitchen: String,
    pub agent_id: String,
    pub revoked: bool,
    /// The seconds of the uses that still count.
    pub uses: BTreeMap<Meter, Vec<i64>>,
    /// When a refusal was last recorded, by its reason.
    pub refusals: BTreeMap<String, i64>,
}

impl Connector {
    pub fn spend(&mut self, meter: Meter, now: Timestamp) -> Result<(), Finding> {
        let ((limit, seconds, what), now) = (meter.limit(), now.as_second());
        let uses = self.uses.entry(meter).or_default();
        uses.retain(|second| now < second + seconds);
        if uses.len() < limit {
            uses.push(now);
            return Ok(());
        }
        let wait = uses[0] + seconds - now;
        Err(Finding::new(
            Rule::ConnectorRateLimit,
            format!("This connector address may make {limit} {what}. More comes in {wait} s."),
        )
        .with(json!({ "limit": limit, "retryAfterSeconds": wait })))
    }

    /// Whether a refusal for `reason` is due to be recorded. If so, it is taken to be.
    pub fn should_record(&mut self, reason: &str, now: Timestamp) -> bool {
        let due = self.refusals.get(reason).is_none_or(|last| now.as_second() >= last + REFUSAL_RECORD_SECONDS);
        if due {
            self.refusals.insert(reason.to_owned(), now.as_second());
        }
        due
    }
}
