//! The gate: one pure function that judges every order, whatever door it came through.
//!
//! Unknown data never passes: an undeclared allergen, figure or category fails the rule that asks about it.

mod goods;
mod mistakes;
mod quoted;
mod spending;
mod supply;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use goods::{allergen_finding, claim_finding, price_increase_pct, product_findings};
pub use quoted::{ClaimedLine, QuoteStanding};
pub use supply::{change_findings, owner_finding, recall_finding, withheld};

use crate::binding::Binding;
use crate::calendar::Calendar;
use crate::holdings::Holdings;
use crate::mandate::Mandate;
use crate::money::Cents;
use crate::order::Order;
use crate::product::Range;
use crate::quote::Basket;
use crate::rule::{Finding, Rule};
use crate::stated::StatedRule;

/// All that the gate knows about one order.
pub struct Case<'a> {
    pub now: Timestamp,
    pub calendar: &'a Calendar,
    pub mandate: &'a Mandate,
    pub suspended: bool,
    pub stated_rules: &'a [StatedRule],
    pub binding: &'a Binding,
    pub range: &'a dyn Range,
    pub basket: &'a Basket,
    /// How the basket was quoted, when it is being placed. A preview and a sign-off have no quote to check.
    pub quote: Option<QuoteStanding<'a>>,
    pub holdings: &'a Holdings<'a>,
    /// The waiting order itself, when it is judged again at signing. What it holds already is not asked for twice.
    pub waiting: Option<&'a Order>,
    pub replaces: Option<&'a Order>,
    /// The goods that the day's orders must come to, less those on the kitchen's other orders for it.
    pub minimum_goods_cents: Cents,
    /// A live order with the same lines and delivery day.
    pub duplicate_of: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Committed,
    PendingApproval,
    Refused,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    pub outcome: Outcome,
    /// Every rule that fired, those that refuse first.
    pub rules: Vec<Finding>,
    /// Doubts too small to stop the order. Tell the buyer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Finding>,
}

pub fn suspension() -> Finding {
    Finding::new(Rule::AgentSuspended, "This agent is suspended, and can order nothing.")
}

pub fn awaiting_buyer() -> Finding {
    Finding::new(Rule::HumanInput, "A question on this request waits for the buyer's answer.")
}

pub fn judge(case: &Case<'_>) -> Decision {
    let (mut rules, mut notes) = (Vec::new(), Vec::new());
    if case.suspended {
        rules.push(suspension());
    }
    if case.binding.awaits_buyer {
        rules.push(awaiting_buyer());
    }
    quoted::check(case, &mut rules);
    goods::check(case, &mut rules);
    supply::check(case, &mut rules);
    spending::check(case, &mut rules);
    mistakes::check(case, &mut rules, &mut notes);
    rules.sort_by_key(|finding| finding.rule);
    let outcome = match rules.first() {
        None => Outcome::Committed,
        Some(first) if first.rule.asks_a_person() && !case.mandate.approvers.is_empty() => Outcome::PendingApproval,
        Some(_) => Outcome::Refused,
    };
    Decision { outcome, rules, notes }
}
