//! `respond_to_concerns` and `answer_questions`: the buyer's answers, by the client's own form where it has one.

use dock_advice::intake::Ask;
use dock_proof::ledger::event::Channel;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::step::{self, Stepped};
use crate::intake::{self, Answers, Standing};
use crate::operations::call::Call;
use crate::operations::fields::{Id, Words};
use crate::operations::reply::Replied;
use crate::{Code, Desk, Error, Result};

/// Whether the caller's client can put a form before its user, and what came back from one.
#[derive(Clone, Debug, Default)]
pub enum Forms {
    #[default]
    Unsupported,
    Available,
    /// `result` is MCP's `ElicitResult`, and `state` is what Dock sent with the form. Neither is trusted.
    Returned {
        state: String,
        result: Value,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Keyed {
    key: Words,
    answer: Words,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RespondToConcerns {
    request_id: Id,
    /// Each answer is "confirm" or a correction's id.
    #[serde(default)]
    responses: Vec<Keyed>,
    /// The buyer's name, if known.
    by: Option<Words>,
    /// Only after form_not_answered.
    #[serde(default)]
    relay: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AnswerQuestions {
    request_id: Id,
    #[serde(default)]
    answers: Vec<Keyed>,
    /// The buyer's name, if known.
    by: Option<Words>,
    /// Only after form_not_answered.
    #[serde(default)]
    relay: bool,
}

pub(crate) async fn respond_to_concerns(call: Call, input: RespondToConcerns) -> Result<Replied<Stepped>> {
    let RespondToConcerns { request_id, responses, by, relay } = input;
    take_answers(call, "responses", AnswerQuestions { request_id, answers: responses, by, relay }).await
}

pub(crate) async fn answer_questions(call: Call, input: AnswerQuestions) -> Result<Replied<Stepped>> {
    take_answers(call, "answers", input).await
}

async fn take_answers(mut call: Call, field: &'static str, input: AnswerQuestions) -> Result<Replied<Stepped>> {
    let forms = std::mem::take(&mut call.forms);
    let relayed: Vec<(String, String)> =
        input.answers.into_iter().map(|keyed| (keyed.key.into(), keyed.answer.into())).collect();
    let answered = call.write(move |desk, agent| {
        let mut standing = intake::find(&mut desk.view(), &input.request_id)?;
        if standing.conversation.plan.asks().is_empty() {
            return Err(Error::invalid(
                "requestId",
                "nothing on this request waits for an answer; call get_intake_step",
            ));
        }
        let (channel, answers) = match forms {
            Forms::Returned { state, result } if state == state_of(&standing) => {
                (Channel::ProtocolElicitation, from_form(desk, &mut standing, &result)?)
            }
            Forms::Unsupported => (Channel::Relayed, relayed),
            Forms::Available if input.relay && standing.conversation.form_was_closed => (Channel::Relayed, relayed),
            Forms::Available | Forms::Returned { .. } => return Err(form(&standing, &relayed)),
        };
        if answers.is_empty() {
            return Err(Error::new(Code::HumanAnswerRequired, format!("The buyer's own answer is needed in {field}.")));
        }
        intake::answer(
            desk,
            agent,
            &mut standing,
            Answers { channel, by: input.by.map(String::from), field, answers },
        )?;
        step::answer(desk, standing, 200)
    });
    answered.await
}

fn state_of(standing: &Standing) -> String {
    format!("{}:{}", standing.request.id, standing.conversation.step_number)
}

/// Asks the door to show a form. What the agent has said only fills it in advance.
fn form(standing: &Standing, relayed: &[(String, String)]) -> Error {
    let asks = standing.conversation.plan.asks();
    let field = |ask: &Ask| {
        let choices: Vec<_> =
            ask.choices.iter().map(|choice| json!({ "const": choice.id, "title": choice.label })).collect();
        let mut field = json!({ "type": "string", "title": ask.message });
        if ask.takes_an_amount() {
            field["description"] = json!("An amount, such as 20 L or 3 packs");
        } else {
            field["oneOf"] = choices.into();
        }
        let is_offered =
            |answer: &String| ask.takes_an_amount() || ask.choices.iter().any(|choice| choice.id == *answer);
        if let Some((_, answer)) = relayed.iter().find(|(key, answer)| *key == ask.key && is_offered(answer)) {
            field["default"] = json!(answer);
        }
        (ask.key.clone(), field)
    };
    let (fields, keys): (Map<_, _>, Vec<_>) =
        (asks.iter().map(field).collect(), asks.iter().map(|ask| &ask.key).collect());
    let message =
        if let [only] = asks { only.message.as_str() } else { "Please check these before anything is ordered." };
    let form = json!({ "mode": "form", "message": message, "requestedSchema": { "type": "object", "properties": fields, "required": keys } });
    Error::new(Code::FormRequired, "The buyer must fill in a form.")
        .with_details(json!({ "form": form, "state": state_of(standing) }))
}

fn from_form(desk: &mut Desk<'_, '_>, standing: &mut Standing, result: &Value) -> Result<Vec<(String, String)>> {
    match result["action"].as_str() {
        Some("accept") => {
            let content = result["content"].as_object().into_iter().flatten();
            Ok(content.filter_map(|(key, answer)| Some((key.clone(), answer.as_str()?.to_owned()))).collect())
        }
        Some("decline") => {
            // A no also ends the leave to relay that a closed form gave.
            standing.conversation.form_was_closed = false;
            standing.save_conversation(desk)?;
            Err(Error::new(Code::BuyerDeclined, "The buyer declined to answer. Nothing was changed."))
        }
        _ => {
            standing.conversation.form_was_closed = true;
            standing.save_conversation(desk)?;
            Err(Error::new(Code::FormNotAnswered, "The form was closed without an answer."))
        }
    }
}
