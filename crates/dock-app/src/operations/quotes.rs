//! `open_request` and `request_quote`.

use dock_proof::ledger::Private;
use dock_proof::ledger::event::{Event, Intake, IntakeStep};
use dock_rules::quote::LINES_MAX;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::fields::{Day, Id, Sentence, Words};
use super::reply::{Answer, Replied};
use crate::quotes::{self, Offered, WantedLine};
use crate::{Result, next_step, requests};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OpenRequest {
    /// The need, in the buyer's words.
    text: Option<Sentence>,
    /// The delivery day of quotes that name none.
    needed_by: Option<Day>,
    /// The buyer's name.
    by: Option<Words>,
}

#[derive(Serialize, JsonSchema)]
pub struct Opened {
    request: RequestView,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RequestView {
    request_id: String,
    #[schemars(with = "Option<String>")]
    needed_by: Option<Date>,
}

pub(super) async fn open_request(call: Call, input: OpenRequest) -> Result<Replied<Opened>> {
    let opened = call.write(move |desk, agent| {
        let needed_by = input.needed_by.map(|day| day.0);
        requests::check_day(desk, "neededBy", needed_by)?;
        let mut request = requests::open(desk, agent)?;
        request.needed_by = needed_by;
        desk.tx.save_request(&desk.kitchen.id, &request)?;
        let (text, by) = (input.text.as_deref().map(Private::new), input.by.as_deref().map(Private::new));
        let digest = |private: &Option<Private>| private.as_ref().map(|private| private.digest.clone());
        let step = IntakeStep::Opened { text_digest: digest(&text), by_digest: digest(&by), needed_by };
        let private: Vec<_> = text.into_iter().chain(by).collect();
        desk.record_with(&Event::Intake(Intake { request_id: request.id.clone(), step }), &private)?;
        let opened = Opened { request: RequestView { request_id: request.id, needed_by } };
        Ok(Answer::new(201, opened, "Call find_products or request_quote with this requestId."))
    });
    opened.await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RequestQuote {
    #[schemars(length(min = 1, max = LINES_MAX))]
    lines: Vec<WantedLine>,
    /// Default: the request's day, else the earliest.
    deliver_on: Option<Day>,
    /// Default: a new request.
    request_id: Option<Id>,
    /// An earlier order that buying this quote will replace.
    replaces: Option<Id>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Quoted {
    request_id: String,
    #[serde(flatten)]
    offered: Offered,
}

pub(super) async fn request_quote(call: Call, input: RequestQuote) -> Result<Replied<Quoted>> {
    let quoted = call.write(move |desk, agent| {
        let deliver_on = input.deliver_on.map(|day| day.0);
        requests::check_day(desk, "deliverOn", deliver_on)?;
        let mut request = requests::find_or_open(desk, agent, input.request_id.as_deref())?;
        let offered = quotes::quote(desk, agent, &mut request, input.lines, deliver_on, input.replaces.as_deref())?;
        let next_step = next_step::after_quote(&offered.quote, &offered.policy_preview);
        Ok(Answer::new(201, Quoted { request_id: request.id, offered }, next_step))
    });
    quoted.await
}
