//! What to do next, written for a model that has never seen Dock.

use dock_rules::gate::{Decision, Outcome};
use dock_rules::order::{Order, Status};
use dock_rules::quote::Quote;
use dock_rules::rule::Rule;
use dock_rules::text::listed;

pub fn after_refusal(rule: Rule) -> &'static str {
    use Rule::*;
    match rule {
        MandateSignature | MandateWindow | MandateTerms => {
            "Do not retry with this mandate. Ask your organisation for a current one."
        }
        MandateAgent => "Send the agent id that the mandate names (its sub) in the Dock-Agent-Id header.",
        LiveLookupLimit => {
            "Do not scan prices. search_products is free, and so are products that this kitchen already buys. \
             For others, wait for details.retryAfterSeconds."
        }
        ConnectorRateLimit => {
            "Tell the buyer, and wait for details.retryAfterSeconds. Put several products in one order."
        }
        PriceService => {
            "Nothing was quoted or ordered. Make the same call again after details.retryAfterSeconds, or tell the buyer."
        }
        LotSize => "Call request_quote again with a multiple of details.lotSize, and tell the buyer the new amount.",
        MinimumOrder => {
            "Tell the buyer. They can add to this order, or move it to a day that already has one. Add nothing yourself."
        }
        ConnectorRevoked => "Ask the kitchen for its current connector address.",
        OrderClosed => "Nothing was changed. Call get_order to see where the order stands, and tell the buyer.",
        SignedByPerson | AnotherAgentsOrder => {
            "Do not retry. Tell the buyer that a person must take it back, on the order's page."
        }
        ReplacementWaiting => "Call withdraw_order on details.orderId first, or wait for the person's decision.",
        HumanInput => {
            "Call get_intake_step, put its question to the buyer, and pass on their answer. Do not order around it."
        }
        AgentSuspended => "Do not retry. Tell the buyer that this agent is suspended.",
        QuoteSignature | QuoteMismatch => {
            "No order was placed. Call place_order with only requestId, to buy the quote as Dock signed it."
        }
        QuoteReplay => {
            "Do not order again. Call get_order with details.orderId, and tell the buyer where that order stands."
        }
        QuoteExpired => "No order was placed. Call request_quote or choose_option again, then place_order.",
        Recalled => {
            "Tell the buyer that it is recalled, and not to use any that they have. find_alternatives shows what can stand in."
        }
        NotSold | Category | RequiredClaims | NutritionRules | ForbiddenAllergens | AllergenEvidence => {
            "No sign-off can lift this. Tell the buyer which product is refused and why; find_products shows what is allowed."
        }
        CutOff => {
            "Tell the buyer. If details has an earliestDeliverOn and the buyer accepts that day, call request_quote with it as deliverOn."
        }
        OutOfStock => {
            "Tell the buyer. With their agreement, quote details.availablePacks and add another product as a line with substituteFor."
        }
        WeeklyBudget => {
            "The weekly budget is a hard limit that no sign-off lifts. Do not retry or split the order; tell the buyer."
        }
        PerOrderLimit | SplitOrder | DuplicateOrder | Substitution | UnusualQuantity | KitchenRule | ReplacesSigned => {
            "This needs a person, and the mandate names no approver. Do not retry or split the order; tell the buyer."
        }
    }
}

pub fn after_quote(quote: &Quote, preview: &Decision) -> String {
    let Quote { request_id, replaces, .. } = quote;
    let place = format!(r#"call place_order with {{"requestId":"{request_id}"}} within 15 minutes"#);
    match (preview.outcome, preview.rules.first()) {
        (Outcome::Refused, Some(first))
            if replaces.is_none() && matches!(first.rule, Rule::OutOfStock | Rule::WeeklyBudget) =>
        {
            format!(
                "Nothing is bought. As a new order this would be refused: {} Tell the buyer, unless it changes an earlier order: \
             then {place}, adding `replaces`.",
                first.message
            )
        }
        (Outcome::Refused, Some(first)) => {
            format!("Do not place this order: {} {}", first.message, after_refusal(first.rule))
        }
        (Outcome::PendingApproval, _) => {
            format!(
                "Nothing is bought yet. To order, {place}. It will then wait for a person's sign-off; do not split it to avoid that."
            )
        }
        _ => format!("Nothing is bought yet. To order, {place}."),
    }
}

pub fn for_order(order: &Order) -> String {
    match order.status {
        Status::PendingApproval => {
            let approvers =
                order.sign_off.iter().flat_map(|sign_off| &sign_off.approvers).map(|approver| &approver.name);
            format!(
                "Tell the buyer in one sentence that {} must sign this off on their own phone, at order.approval.url, and stop. \
                 Do not retry, split it or order around it. get_order with waitSeconds gives the outcome.",
                listed(approvers, "or")
            )
        }
        Status::Committed => {
            "The order is placed. Tell the buyer its total and delivery day. Nothing more is needed.".into()
        }
        Status::Declined if order.is_rejected() => {
            "The wholesaler rejected this order, and nothing will come. Tell the buyer, with order.delivery.reason."
                .into()
        }
        Status::Declined => "A person declined this order. Tell the buyer, and do not place it again.".into(),
        Status::Expired => "Nobody signed before the cut-off, so nothing was ordered. Tell the buyer.".into(),
        Status::Withdrawn => "The order is taken back, and nothing will be delivered. Tell the buyer.".into(),
        Status::Replaced => "Another order took this one's place. Call get_order with order.replacedBy.".into(),
        Status::Delivered if order.delivery.iter().any(|delivery| delivery.differences().next().is_some()) => {
            "The order was not delivered as ordered. Tell the buyer which of order.delivery.lines differ.".into()
        }
        Status::Delivered => "The order has been delivered. Nothing more is needed.".into(),
    }
}
