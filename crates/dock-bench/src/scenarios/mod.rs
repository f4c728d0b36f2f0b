//! Every scenario, once. Each runs through both doors and on both stores, and a new operation is one more row.

mod intake;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::scenario::Expect::{Has, Is, IsIdOf, Repeats};
use crate::scenario::{Kind, Prepared, Scenario, Step, Turn};

/// In the order they run: those that use the allowance come last, so that they do not weigh on the others.
pub const SCENARIOS: &[Scenario] = &[
    Scenario { name: ORDER, steps: ONE_LINE_ORDER, kind: Kind::Order, at_every_size: true, ..READ },
    Scenario { name: "order_50_lines", steps: &[quote::<50>(), PLACE_LONG], kind: Kind::LongOrder, ..READ },
    Scenario { name: "read_mandate", steps: &[READ_MANDATE], ..READ },
    Scenario {
        name: "get_order",
        steps: &[Step {
            operation: "get_order",
            input: the_order,
            expect: &[IsIdOf("order/orderId", AN_ORDER), Has("order/lines/9"), Has("order/confirmation")],
        }],
        reads: Some(AN_ORDER),
        ..READ
    },
    Scenario {
        name: "list_orders",
        steps: &[Step { operation: "list_orders", input: nothing, expect: &[Has("orders/0/orderId")] }],
        reads: Some(AN_ORDER),
        ..READ
    },
    Scenario {
        name: "explain",
        steps: &[Step {
            operation: "explain",
            input: the_order,
            expect: &[Is("chain/verified", "true"), Has("entries/0/text"), Has("checkpoint")],
        }],
        reads: Some(AN_ORDER),
        ..READ
    },
    Scenario {
        name: "get_order_timeline",
        steps: &[Step {
            operation: "get_order_timeline",
            input: the_order,
            expect: &[IsIdOf("order/orderId", AN_ORDER), Has("timeline/1/text")],
        }],
        reads: Some(AN_ORDER),
        ..READ
    },
    Scenario {
        name: "search_products",
        steps: &[Step {
            operation: "search_products",
            input: |turn| Ok(json!({ "q": turn.market.search(), "limit": 10 })),
            expect: &[Has("products/9/id")],
        }],
        kind: Kind::Search,
        at_every_size: true,
        ..READ
    },
    Scenario {
        name: "check_availability",
        steps: &[Step {
            operation: "check_availability",
            input: |turn| Ok(json!({ "productIds": turn.kitchen.some_staples(10) })),
            expect: &[Has("offers/9/availablePacks")],
        }],
        ..READ
    },
    Scenario {
        name: "read_kitchen_memory",
        steps: &[Step {
            operation: "read_kitchen_memory",
            input: nothing,
            expect: &[Has("kitchen/usual/9"), Has("kitchen/history/0")],
        }],
        ..READ
    },
    Scenario { name: "get_intake_step", steps: &[intake::GET_STEP], reads: Some(intake::A_NEED), ..READ },
    Scenario { name: "need_of_10_staples", steps: &[intake::SUBMIT_STAPLES], ..WRITE },
    Scenario { name: "need_and_concern", steps: intake::WITH_CONCERN, ..WRITE },
    Scenario {
        name: "open_request",
        steps: &[Step {
            operation: "open_request",
            input: |turn| Ok(json!({ "text": turn.market.search(), "by": "Head chef" })),
            expect: &[Has("request/requestId")],
        }],
        ..WRITE
    },
    Scenario {
        name: "find_products",
        steps: &[Step {
            operation: "find_products",
            input: |turn| Ok(json!({ "text": turn.market.search(), "limit": 10 })),
            expect: &[Has("products/9/live/availablePacks")],
        }],
        kind: Kind::Search,
        at_every_size: true,
        uses_allowance: true,
        ..READ
    },
    Scenario {
        name: "find_alternatives",
        steps: &[Step {
            operation: "find_alternatives",
            input: |turn| {
                Ok(
                    json!({ "productId": turn.kitchen.some_staples(1)[0], "quantity": { "amount": 2, "unit": "packs" } }),
                )
            },
            expect: &[Has("alternatives/0/live/availablePacks")],
        }],
        uses_allowance: true,
        ..READ
    },
    Scenario { name: "need_and_choice", steps: intake::WITH_CHOICE, uses_allowance: true, ..WRITE },
    Scenario { name: "need_and_question", steps: intake::WITH_QUESTION, uses_allowance: true, ..WRITE },
    Scenario { name: "request_quote", steps: &[quote::<1>()], uses_allowance: true, ..WRITE },
    Scenario {
        name: "order_and_withdraw",
        steps: &[
            quote::<1>(),
            PLACE,
            Step {
                operation: "withdraw_order",
                input: |turn| Ok(json!({ "orderId": turn.previous.get::<String>("order/orderId")? })),
                expect: &[Is("order/status", "withdrawn")],
            },
        ],
        uses_allowance: true,
        ..WRITE
    },
    Scenario { name: "need_of_200_in_words", steps: &[intake::SUBMIT_LONGEST], uses_allowance: true, ..WRITE },
];

/// A row overrides what differs.
const READ: Scenario =
    Scenario { name: "", steps: &[], kind: Kind::Read(2), at_every_size: false, reads: None, uses_allowance: false };
const WRITE: Scenario = Scenario { kind: Kind::Write, ..READ };

pub const ORDER: &str = "order";
pub const ONE_LINE_ORDER: &[Step] = &[quote::<1>(), PLACE];
const AN_ORDER: Prepared = Prepared { steps: &[quote::<10>(), PLACE], id_path: "order/orderId" };
pub const READ_MANDATE: Step = Step { operation: "read_mandate", input: nothing, expect: &[Has("budget/leftCents")] };

const fn quote<const LINES: usize>() -> Step {
    Step {
        operation: "request_quote",
        input: |turn| Ok(turn.market.basket(turn.kitchen, LINES)),
        expect: &[Is("policyPreview/outcome", "committed")],
    }
}

const PLACE: Step = Step {
    operation: "place_order",
    input: |turn| Ok(json!({ "requestId": turn.previous.get::<String>("requestId")? })),
    expect: &[
        Is("order/status", "committed"),
        Repeats("order/totalCents", "quote/totalCents"),
        Has("order/confirmation"),
    ],
};

/// MCP leaves the receipt out of a long result.
const PLACE_LONG: Step = Step { expect: PLACE.expect.split_at(2).0, ..PLACE };

fn nothing(_: &Turn) -> Result<Value> {
    Ok(json!({}))
}

fn the_order(turn: &Turn) -> Result<Value> {
    Ok(json!({ "orderId": turn.id_of(&AN_ORDER)? }))
}

pub fn ensure_covered<'a>(operations: impl Iterator<Item = &'a str>) -> Result<()> {
    let is_called =
        |name: &str| SCENARIOS.iter().flat_map(|scenario| scenario.steps).any(|step| step.operation == name);
    let missing: Vec<_> = operations.filter(|name| !is_called(name)).collect();
    ensure!(missing.is_empty(), "no scenario calls {}. Add a row to {}", missing.join(", "), file!());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operation_has_a_scenario() {
        ensure_covered(dock_app::operations::OPERATIONS.iter().map(|operation| operation.name)).unwrap();
        assert!(ensure_covered(["unheard_of"].into_iter()).is_err());
    }
}
