//! `read_kitchen_memory`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::reply::{Answer, Replied};
use crate::Result;
use crate::memory::{self, Delivery, Memory, Pattern, UsualProduct};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadMemory {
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
struct KitchenMemory {
    id: String,
    name: String,
    /// Most often bought first.
    usual: Vec<UsualProduct>,
    /// Of the usual products, those that come at a steady interval.
    patterns: Vec<Pattern>,
    /// What the kitchen's people have stated. Only they can change these.
    rules: Vec<String>,
    /// Deliveries, newest first, with those still to come.
    history: Vec<Delivery>,
}

pub(super) async fn read_kitchen_memory(call: Call, input: ReadMemory) -> Result<Replied<Remembered>> {
    let kitchen = call.read(move |view, _| {
        let (Memory { usual, history }, profile) =
            (memory::read(view, input.limit.unwrap_or(25))?, &view.kitchen.profile);
        Ok(KitchenMemory {
            id: view.kitchen.id.clone(),
            name: profile.name.clone(),
            patterns: usual.iter().filter_map(|usual| usual.pattern.clone()).collect(),
            rules: profile.stated_rules.iter().map(ToString::to_string).collect(),
            usual,
            history,
        })
    });
    let next_step = "To order some of these, call submit_need with each item's productId, and its quantity in packs.";
    Ok(Answer::new(200, Remembered { kitchen: kitchen.await? }, next_step).reply())
}
