//! `read_kitchen_memory`.

use dock_rules::calendar::read_weekday;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::fields::Id;
use super::reply::{Answer, Replied};
use crate::memory::{self, Delivery, Memory, Pattern, UsualProduct};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadMemory {
    /// Such as monday: only what usually comes on that day.
    weekday: Option<Id>,
    /// Of each list. Default 25.
    #[schemars(range(min = 1, max = 1000))]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Remembered {
    kitchen: KitchenMemory,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct KitchenMemory {
    id: String,
    name: String,
    /// Most often bought first.
    usual: Vec<UsualProduct>,
    /// If there are more than are shown, raise the limit.
    usual_count: usize,
    /// Of the usual products, those that come at a steady interval.
    patterns: Vec<Pattern>,
    /// What the kitchen's people have stated. Only they can change these.
    rules: Vec<String>,
    /// Deliveries, newest first, with those still to come.
    history: Vec<Delivery>,
}

pub(super) async fn read_kitchen_memory(call: Call, input: ReadMemory) -> Result<Replied<Remembered>> {
    let unread = || Error::invalid("weekday", "it is not a weekday, such as monday");
    let weekday = input.weekday.map(|name| read_weekday(&name).ok_or_else(unread)).transpose()?;
    let kitchen = call.read(move |view, _| {
        let (Memory { usual, usual_count, history }, profile) =
            (memory::read(view, weekday, input.limit.unwrap_or(25))?, &view.kitchen.profile);
        Ok(KitchenMemory {
            id: view.kitchen.id.clone(),
            name: profile.name.clone(),
            patterns: usual.iter().filter_map(|usual| usual.pattern.clone()).collect(),
            rules: profile.stated_rules.iter().map(ToString::to_string).collect(),
            usual,
            usual_count,
            history,
        })
    });
    let next_step = "To order some of these, call submit_need with each item's productId, and its quantity in packs.";
    Ok(Answer::new(200, Remembered { kitchen: kitchen.await? }, next_step).reply())
}
