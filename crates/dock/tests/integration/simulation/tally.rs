//! What occurred, so that a run cannot pass by doing nothing.

use std::collections::BTreeMap;
use std::fmt;

use super::actions::ACTIONS;
use super::events::EVENTS;
use super::wire::{Exchange, Seen, refusal_name, text};

/// Every action and event must occur too.
const OUTCOMES: &[&str] = &[
    "committed alone",
    "pending_approval -> committed",
    "pending_approval -> declined",
    "pending_approval -> expired",
    "pending_approval -> withdrawn",
    "pending_approval -> replaced",
    "committed -> withdrawn",
    "committed -> replaced",
    "a signed order is replaced",
    "a replacement outlives the old order",
    "money returns to an earlier week",
    "an order ends after a new count",
    "a key gives the first reply",
    "waits: per_order_limit",
    "waits: split_order",
    "waits: duplicate_order",
    "waits: replaces_signed",
    "refused: agent_suspended",
    "refused: allergen_evidence",
    "refused: another_agents_order",
    "refused: category",
    "refused: cut_off",
    "refused: forbidden_allergens",
    "refused: idempotency_conflict",
    "refused: mandate_window",
    "refused: not_found",
    "refused: not_sold",
    "refused: order_closed",
    "refused: out_of_stock",
    "refused: quote_expired",
    "refused: quote_mismatch",
    "refused: quote_replay",
    "refused: quote_signature",
    "refused: replacement_waiting",
    "refused: required_claims",
    "refused: signed_by_person",
    "refused: weekly_budget",
    "person refused: forbidden",
    "person refused: unauthorized",
    "the gate refuses at signing",
];

#[derive(Default)]
pub struct Tally {
    pub operations: u64,
    times: BTreeMap<String, u64>,
}

impl Tally {
    pub fn note(&mut self, name: impl Into<String>) {
        *self.times.entry(name.into()).or_default() += 1;
    }

    pub fn count(&mut self, seen: &Seen) {
        self.operations += 1;
        match seen {
            Seen::Exchange(Exchange { status: 400.., body, .. }) => {
                self.note(format!("refused: {}", refusal_name(&body["error"])));
            }
            Seen::Exchange(Exchange { status: 202, body, .. }) => {
                for fired in body["order"]["decision"]["rules"].as_array().unwrap() {
                    self.note(format!("waits: {}", text(&fired["rule"])));
                }
            }
            Seen::Person { outcome: Err(name), .. } => self.note(format!("person refused: {name}")),
            _ => {}
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.times.contains_key(name)
    }

    pub fn missing(&self) -> Vec<&'static str> {
        let planned = ACTIONS.iter().map(|action| action.name).chain(EVENTS.iter().map(|event| event.name));
        planned.chain(OUTCOMES.iter().copied()).filter(|name| !self.has(name)).collect()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.times.iter().try_for_each(|(name, times)| writeln!(f, "{times:>9}  {name}"))
    }
}
