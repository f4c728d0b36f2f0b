//! `read_mandate`.

use dock_rules::calendar::{days_after, weekday_name};
use dock_rules::mandate::Mandate;
use dock_rules::money::Cents;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use super::call::Call;
use super::fields::Nothing;
use super::reply::{Answer, Replied};
use crate::Result;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Terms {
    /// The claims that the organisation signed.
    mandate: Mandate,
    kitchen_name: String,
    suspended: bool,
    /// The wholesaler's terms for this kitchen. The minimum and the fee apply once for each delivery day.
    delivery_days: Vec<String>,
    minimum_order_cents: Cents,
    delivery_fee_cents: Cents,
    /// This week's, over all the kitchen's agents. Waiting orders count.
    budget: Budget,
    /// In the wholesaler's time zone.
    #[schemars(with = "String")]
    today: Date,
    /// Categories in the mandate that no product has: most likely typos, to be told to the buyer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unknown_categories: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Budget {
    #[schemars(with = "String")]
    week_from: Date,
    #[schemars(with = "String")]
    week_to: Date,
    spent_cents: Cents,
    left_cents: Cents,
}

pub(super) async fn read_mandate(call: Call, _: Nothing) -> Result<Replied<Terms>> {
    let terms = call.read(|view, agent| {
        let (mandate, calendar, catalogue) =
            (Mandate::clone(&agent.mandate), &view.app.settings.calendar, view.app.catalogue());
        let week_from = calendar.week(view.now);
        let spent_cents = view.kitchen.state.spent_in(week_from);
        let left_cents = (mandate.weekly_budget_cents - spent_cents).max(0);
        let terms = view.kitchen.profile.terms;
        Ok(Terms {
            delivery_days: terms.delivery_days.among(&calendar.weekdays).map(weekday_name).collect(),
            minimum_order_cents: terms.minimum_order_cents,
            delivery_fee_cents: terms.delivery_fee_cents,
            kitchen_name: view.kitchen.profile.name.clone(),
            suspended: view.kitchen.profile.is_suspended(&mandate.sub),
            budget: Budget { week_from, week_to: days_after(week_from, 6), spent_cents, left_cents },
            today: calendar.today(view.now),
            unknown_categories: mandate
                .named_categories()
                .filter(|name| !catalogue.has_category(name))
                .cloned()
                .collect(),
            mandate,
        })
    });
    Ok(Answer::new(200, terms.await?, "To order, call submit_need with what the buyer asked for.").reply())
}
