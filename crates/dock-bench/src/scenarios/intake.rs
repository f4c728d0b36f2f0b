//! The steps from a buyer's need to a quote.

use serde_json::{Value, json};

use crate::scenario::Expect::{Has, Is};
use crate::scenario::{Expect, Prepared, Step, Turn};

/// Each is sold by the kilo, and allowed by the mandate.
const WORDS: [&str; 5] = ["carrots", "porkkana", "parsnips", "palsternacka", "floury potatoes"];
const QUOTED: &[Expect] = &[Is("step/state", "quoted"), Has("step/quote/totalCents")];

pub const A_NEED: Prepared = Prepared { steps: &[SUBMIT_STAPLES], id_path: "step/requestId" };

pub const SUBMIT_STAPLES: Step = Step {
    operation: "submit_need",
    input: |turn| Ok(json!({ "need": { "items": staples(turn, 10) } })),
    expect: QUOTED,
};

/// The longest list, with every item in words and so searched for.
pub const SUBMIT_LONGEST: Step = Step {
    operation: "submit_need",
    input: |turn| {
        let item =
            |_| json!({ "item": { "text": turn.market.search() }, "quantity": { "amount": 2, "unit": "packs" } });
        Ok(json!({ "need": { "items": (0..200).map(item).collect::<Value>() } }))
    },
    expect: &[Has("step/next")],
};

pub const GET_STEP: Step = Step {
    operation: "get_intake_step",
    input: |turn| Ok(json!({ "requestId": turn.id_of(&A_NEED)? })),
    expect: QUOTED,
};

pub const WITH_CHOICE: &[Step] = &[
    Step {
        operation: "submit_need",
        input: |_| Ok(json!({ "need": { "item": in_words(), "quantity": { "amount": 20, "unit": "kg" } } })),
        expect: &[Has("step/deliverOn")],
    },
    Step {
        operation: "choose_option",
        input: |turn| Ok(json!({ "requestId": turn.previous.get::<String>("step/requestId")?, "optionId": "opt_1" })),
        expect: QUOTED,
    },
];

pub const WITH_QUESTION: &[Step] = &[
    Step {
        operation: "submit_need",
        input: |_| Ok(json!({ "need": { "item": in_words() } })),
        expect: &[Is("step/state", "needs_input")],
    },
    Step {
        operation: "answer_questions",
        input: |turn| answering(turn, "answers", "step/questions/0/key", "20 kg"),
        expect: &[Has("step/deliverOn")],
    },
];

pub const WITH_CONCERN: &[Step] = &[
    Step {
        operation: "submit_need",
        input: |turn| Ok(json!({ "need": { "items": staples(turn, 1), "deliverOn": turn.market.closed_day()? } })),
        expect: &[Is("step/state", "needs_confirmation")],
    },
    Step {
        operation: "respond_to_concerns",
        input: |turn| {
            let another_day: String = turn.previous.get("step/concerns/0/corrections/0/id")?;
            answering(turn, "responses", "step/concerns/0/key", &another_day)
        },
        expect: QUOTED,
    },
];

fn staples(turn: &Turn, count: usize) -> Value {
    let item = |id| json!({ "item": { "productId": id }, "quantity": { "amount": 2, "unit": "packs" } });
    turn.kitchen.some_staples(count).into_iter().map(item).collect()
}

fn in_words() -> Value {
    json!({ "text": fastrand::choice(WORDS) })
}

fn answering(turn: &Turn, field: &str, key_path: &str, answer: &str) -> anyhow::Result<Value> {
    let (request_id, key): (String, String) = (turn.previous.get("step/requestId")?, turn.previous.get(key_path)?);
    Ok(json!({ "requestId": request_id, field: [{ "key": key, "answer": answer }] }))
}
