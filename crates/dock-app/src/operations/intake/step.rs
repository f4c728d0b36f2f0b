//! An intake's step as agents see it.

use dock_advice::intake::{Ask, CONFIRM, Card, Plan, Unavailable};
use dock_rules::gate::Decision;
use dock_rules::quote::Quote;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::intake::{Standing, links};
use crate::operations::reply::Answer;
use crate::{Desk, Result, next_step};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stepped {
    step: Step,
    waiting_for: WaitingFor,
    /// A one-time page, good for 30 minutes, on which the buyer answers this step themselves.
    #[serde(skip_serializing_if = "Option::is_none")]
    answer_url: Option<String>,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum WaitingFor {
    Buyer,
    Agent,
    Nobody,
}

#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum State {
    NeedsConfirmation,
    NeedsInput,
    OptionsReady,
    Quoted,
    NoOptions,
    #[default]
    Cancelled,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Step {
    request_id: String,
    state: State,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    concerns: Vec<Concern>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    questions: Vec<Question>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    deliver_on: Option<Date>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<Card>,
    /// Items that are on no option or quote, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unavailable: Vec<Unavailable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quote: Option<Quote>,
    /// This and policyPreview come with the reply that signs the quote.
    #[serde(skip_serializing_if = "Option::is_none")]
    quote_token: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy_preview: Option<Decision>,
    /// Once the quote is bought.
    #[serde(skip_serializing_if = "Option::is_none")]
    order_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Next>,
}

#[derive(Serialize, JsonSchema)]
struct Concern {
    key: String,
    message: String,
    /// Whether `confirm` is an answer.
    confirmable: bool,
    corrections: Vec<Labelled>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Question {
    key: String,
    message: String,
    choices: Vec<Labelled>,
    /// Whether an amount such as "20 L" is an answer too.
    takes_an_amount: bool,
}

#[derive(Serialize, JsonSchema)]
struct Labelled {
    id: String,
    label: String,
}

/// The call to make next. Where the buyer must answer, the example has placeholders, never a choice.
#[derive(Serialize, JsonSchema)]
struct Next {
    tool: &'static str,
    method: &'static str,
    path: String,
    example: Value,
}

impl Next {
    fn post(tool: &'static str, request_id: &str, mut example: Value) -> Option<Self> {
        let path = format!("/api/v1{}", crate::operations::find(tool)?.path.replace("{requestId}", request_id));
        example["requestId"] = json!(request_id);
        Some(Self { tool, method: "POST", path, example })
    }
}

fn choices(ask: &Ask) -> Vec<Labelled> {
    let others = ask.choices.iter().filter(|choice| choice.id != CONFIRM);
    others.map(|choice| Labelled { id: choice.id.clone(), label: choice.label.clone() }).collect()
}

fn placeholders(asks: &[Ask]) -> Value {
    asks.iter().take(2).map(|ask| json!({ "key": ask.key, "answer": "<the id of the buyer's choice>" })).collect()
}

const ASK_THE_BUYER: &str = "Put each to the buyer in plain words with its choices, or give them answerUrl, and stop. \
    Their original request is not an answer, and you must never answer for them.";

pub(super) fn answer(desk: &mut Desk<'_, '_>, mut standing: Standing, status: u16) -> Result<Answer<Stepped>> {
    let answer_url = links::issue(desk, &mut standing)?;
    let Standing { request, conversation, offered } = standing;
    let id = request.id.as_str();
    let mut step = Step { request_id: id.to_owned(), ..Step::default() };
    let (waiting_for, next_step) = match conversation.plan {
        Plan::Concerns(asks) => {
            let is_confirmable = |ask: &Ask| ask.choices.iter().any(|choice| choice.id == CONFIRM);
            let concern = |ask: &Ask| Concern {
                key: ask.key.clone(),
                message: ask.message.clone(),
                confirmable: is_confirmable(ask),
                corrections: choices(ask),
            };
            (step.state, step.concerns) = (State::NeedsConfirmation, asks.iter().map(concern).collect());
            step.next = Next::post("respond_to_concerns", id, json!({ "responses": placeholders(&asks) }));
            let then = "Then call respond_to_concerns with a correction's id, or confirm. After answerUrl, call get_intake_step instead.";
            (WaitingFor::Buyer, format!("Dock found a likely mistake: see step.concerns. {ASK_THE_BUYER} {then}"))
        }
        Plan::Questions(asks) => {
            let question = |ask: &Ask| Question {
                key: ask.key.clone(),
                message: ask.message.clone(),
                choices: choices(ask),
                takes_an_amount: ask.takes_an_amount(),
            };
            (step.state, step.questions) = (State::NeedsInput, asks.iter().map(question).collect());
            step.next = Next::post("answer_questions", id, json!({ "answers": placeholders(&asks) }));
            let then = "Then call answer_questions with a choice's id. After answerUrl, call get_intake_step instead.";
            (WaitingFor::Buyer, format!("Dock needs to know more: see step.questions. {ASK_THE_BUYER} {then}"))
        }
        Plan::Cancelled => (WaitingFor::Nobody, "The buyer cancelled this. Order nothing.".to_owned()),
        Plan::Options(options) => {
            (step.deliver_on, step.unavailable) = (Some(options.deliver_on), options.unavailable);
            let unavailable = (!step.unavailable.is_empty())
                .then(|| "Tell the buyer what is in step.unavailable: it will not come. ".to_owned());
            let missing: String = unavailable
                .into_iter()
                .chain(options.day_note.map(|note| format!("Tell the buyer: {note} ")))
                .collect();
            match (request.quoted, request.bought.last()) {
                (Some(signed), _) => {
                    let next_step = match &offered {
                        Some(offered) => next_step::after_quote(&offered.quote, &offered.policy_preview),
                        None if signed.quote.expires_at < desk.now => format!(
                            "The quote has expired. Call choose_option again, with {}.",
                            option_ids(&options.cards)
                        ),
                        None => {
                            "Nothing is bought yet. To order, call place_order with only this requestId.".to_owned()
                        }
                    };
                    (step.state, step.quote, step.next) =
                        (State::Quoted, Some(signed.quote), Next::post("place_order", id, json!({})));
                    (step.quote_token, step.policy_preview) =
                        offered.map(|offered| (offered.quote_token, offered.policy_preview)).unzip();
                    (WaitingFor::Agent, format!("{missing}{next_step}"))
                }
                (None, Some(bought)) => {
                    (step.state, step.order_id) = (State::Quoted, Some(bought.order_id.clone()));
                    (
                        WaitingFor::Nobody,
                        "This is ordered already. get_order with step.orderId says where it stands.".to_owned(),
                    )
                }
                (None, None) if options.cards.is_empty() => {
                    step.state = State::NoOptions;
                    (
                        WaitingFor::Nobody,
                        "Nothing can be ordered. Tell the buyer why, from step.unavailable, and do not order. If they asked for \
                         \"the usual\", read_kitchen_memory says what that is."
                            .to_owned(),
                    )
                }
                (None, None) => {
                    (step.state, step.options) = (State::OptionsReady, options.cards);
                    step.next =
                        Next::post("choose_option", id, json!({ "optionId": "<the optionId that the buyer picks>" }));
                    let choose = "Show the buyer step.options in euros, with pros and cons, then call choose_option with their pick. Nothing is bought yet.";
                    (WaitingFor::Buyer, format!("{missing}{choose}"))
                }
            }
        }
    };
    Ok(Answer::new(status, Stepped { step, waiting_for, answer_url }, next_step))
}

fn option_ids(cards: &[Card]) -> String {
    dock_rules::text::listed(cards.iter().map(|card| &card.option_id), "or")
}
