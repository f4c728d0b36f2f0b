//! `submit_need`, `choose_option` and `get_intake_step`.

pub mod answering;
mod need;
mod step;

use schemars::JsonSchema;
use serde::Deserialize;

use super::call::Call;
use super::fields::{Id, Words};
use super::reply::Replied;
use crate::{Result, intake};
use need::Need;
use step::Stepped;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SubmitNeed {
    need: Need,
    /// To change an order: its id. The need is then all that the order is to hold.
    replaces: Option<Id>,
    /// The buyer's name, if known.
    by: Option<Words>,
}

pub(super) async fn submit_need(call: Call, input: SubmitNeed) -> Result<Replied<Stepped>> {
    let SubmitNeed { need, replaces, by } = input;
    let (wanted, mut begun) = need.into_parts()?;
    begun.replaces = replaces.and_then(Id::given);
    let as_said = Vec::from_iter(wanted.iter().map(intake::WantedItem::as_said)).join(" · ");
    let for_all = begun.must_haves.clone();
    begun.items = call.read(move |view, agent| intake::shortlist(view, agent, wanted, &for_all)).await?;
    call.write(move |desk, agent| {
        intake::begin(desk, agent, begun, &as_said, by.as_deref())
            .and_then(|standing| step::answer(desk, standing, 201))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ChooseOption {
    request_id: Id,
    option_id: Id,
    #[expect(dead_code, reason = "agents pass it along with every intake call, and a choice needs no witness")]
    by: Option<Words>,
}

pub(super) async fn choose_option(call: Call, input: ChooseOption) -> Result<Replied<Stepped>> {
    call.write(move |desk, agent| {
        intake::choose(desk, agent, &input.request_id, &input.option_id)
            .and_then(|standing| step::answer(desk, standing, 200))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetStep {
    request_id: Id,
}

pub(super) async fn get_intake_step(call: Call, input: GetStep) -> Result<Replied<Stepped>> {
    call.write(move |desk, _| {
        intake::find(&mut desk.view(), &input.request_id).and_then(|standing| step::answer(desk, standing, 200))
    })
    .await
}
