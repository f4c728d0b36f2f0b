//! An order is exactly its quote, and a quote buys once.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Case;
use crate::money::Cents;
use crate::order::Status;
use crate::quote::{Line, PACKS_MAX, merged};
use crate::rule::{Finding, Rule};

/// A line as the agent says it was quoted. Other fields of a quoted line may come along.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClaimedLine {
    pub product_id: String,
    #[schemars(range(min = 1, max = PACKS_MAX))]
    pub quantity: i64,
    pub unit_price_cents: Option<Cents>,
}

pub struct QuoteStanding<'a> {
    pub expires_at: Timestamp,
    pub claimed_lines: Option<&'a [ClaimedLine]>,
}

impl QuoteStanding<'_> {
    /// A token that is not Dock's quote for this kitchen has no lines to judge, so this finding stands alone.
    pub fn forged() -> Finding {
        let message = "quoteToken is not a quote that Dock signed for this kitchen. No order was placed.";
        Finding::new(Rule::QuoteSignature, message)
    }

    pub fn misplaced() -> Finding {
        Finding::new(Rule::QuoteMismatch, "quoteToken is a quote of another request. No order was placed.")
    }

    /// So does this one: whatever else is true by now, the agent must learn that its order exists.
    pub fn replayed(order_id: &str, status: Status) -> Finding {
        let fate = match status {
            Status::PendingApproval => "stands, and waits for a sign-off".to_owned(),
            Status::Committed | Status::Delivered => "stands".to_owned(),
            ended => format!("has since been {ended}"),
        };
        Finding::new(
            Rule::QuoteReplay,
            format!("This quote has already bought order {order_id}, which {fate}. A quote buys once."),
        )
        .with(json!({ "orderId": order_id, "status": status }))
    }
}

pub(super) fn check(case: &Case<'_>, rules: &mut Vec<Finding>) {
    let Some(quote) = &case.quote else { return };
    if case.now > quote.expires_at {
        rules.push(Finding::new(Rule::QuoteExpired, "The quote is older than 15 minutes."));
    }
    if quote.claimed_lines.is_some_and(|claimed| !are_as_quoted(claimed, &case.basket.lines)) {
        rules.push(Finding::new(
            Rule::QuoteMismatch,
            "The lines differ from the quoted ones in a product, quantity or price.",
        ));
    }
}

fn are_as_quoted(claimed: &[ClaimedLine], quoted: &[Line]) -> bool {
    let priced_as_quoted = |claim: &ClaimedLine| {
        claim
            .unit_price_cents
            .is_none_or(|cents| quoted.iter().any(|l| l.product_id == claim.product_id && l.unit_price_cents == cents))
    };
    merged(claimed.iter().map(|line| (&line.product_id, line.quantity)))
        == merged(quoted.iter().map(|line| (&line.product_id, line.quantity)))
        && claimed.iter().all(priced_as_quoted)
}
