//! One kitchen: its terms, agents and people.

use std::collections::BTreeMap;

use askama::Template;
use axum::extract::Path;
use axum::response::Redirect;
use axum::{Form, Json};
use dock_app::console::kitchens::{Customer, find};
use dock_app::kitchens;
use dock_app::people::staff;
use dock_connect::import::term_cents;
use dock_proof::passkey::Prompt;
use dock_rules::calendar::weekday_name;
use dock_rules::money::Cents;
use dock_rules::person::Role;
use dock_rules::terms::{Terms, Weekdays};
use jiff::civil::Weekday;
use serde::Deserialize;

use super::{kitchen_path, unless_empty};
use crate::pages::access::Signed;
use crate::pages::page::{Page, Rendered, render};
use crate::pages::people::Wanted;
use crate::pages::problem::Problem;
use crate::pages::who::Staff;

#[derive(Template)]
#[template(path = "ops/kitchen.html")]
struct KitchenPage {
    page: Page,
    kitchen: Customer,
    /// That of the invite just made.
    link: Option<String>,
}

impl KitchenPage {
    /// Each of the wholesaler's delivery days: its field, its label, and whether the kitchen has it.
    fn weekdays(&self) -> Vec<(String, String, bool)> {
        let has = |day| self.kitchen.profile.terms.delivery_days.has(day);
        let all = self.page.app.settings.calendar.weekdays.iter();
        all.map(|&day| (weekday_name(day), self.page.weekday(day), has(day))).collect()
    }

    fn roles(&self) -> Vec<Role> {
        let approvers = self.kitchen.approvers.iter().map(|approver| Role::Approver(approver.id.clone()));
        [Role::Manager].into_iter().chain(approvers).collect()
    }

    /// As a number field takes it, in any language.
    fn field_value(&self, cents: &Cents) -> String {
        format!("{}.{:02}", cents / 100, cents % 100)
    }
}

pub async fn show(Staff { page, .. }: Staff, Path(id): Path<String>) -> Rendered {
    render(KitchenPage { kitchen: find(&page.app, &id).await?, page, link: None })
}

#[derive(Deserialize)]
pub struct TypedTerms {
    #[serde(deserialize_with = "unless_empty")]
    minimum_order: Option<String>,
    #[serde(deserialize_with = "unless_empty")]
    delivery_fee: Option<String>,
    #[serde(flatten)]
    ticked_days: BTreeMap<String, String>,
}

impl TypedTerms {
    fn read(&self, all_days: &[Weekday]) -> Option<Terms> {
        let cents = |typed: &Option<String>| typed.as_deref().map_or(Some(0), |text| term_cents(text).ok());
        let days = all_days.iter().copied().filter(|day| self.ticked_days.contains_key(&weekday_name(*day)));
        let delivery_days = match days.clone().count() {
            0 => return None,
            // So that the kitchen also gets any day that the wholesaler adds.
            ticked if ticked == all_days.len() => Weekdays::default(),
            _ => days.collect(),
        };
        let (minimum_order_cents, delivery_fee_cents) = (cents(&self.minimum_order)?, cents(&self.delivery_fee)?);
        Some(Terms { delivery_days, minimum_order_cents, delivery_fee_cents })
    }
}

pub async fn set_terms(
    staff: Staff,
    Path(id): Path<String>,
    Form(typed): Form<TypedTerms>,
) -> Result<Redirect, Problem> {
    let app = &staff.page.app;
    let terms = typed.read(&app.settings.calendar.weekdays).ok_or(Problem::Invalid)?;
    app.at_desk(&id, staff.actor(), move |desk| kitchens::set_terms(desk, terms)).await?;
    Ok(Redirect::to(&format!("{}#terms-saved", kitchen_path(&id))))
}

#[derive(Deserialize)]
pub struct Suspension {
    agent: String,
    suspended: bool,
}

pub async fn set_suspended(
    staff: Staff,
    Path(id): Path<String>,
    Form(Suspension { agent, suspended }): Form<Suspension>,
) -> Result<Redirect, Problem> {
    staff.page.app.at_desk(&id, staff.actor(), move |desk| kitchens::set_suspended(desk, &agent, suspended)).await?;
    Ok(Redirect::to(&kitchen_path(&id)))
}

pub async fn ask_to_invite(
    Staff { page, person }: Staff,
    Path(id): Path<String>,
    Form(form): Form<Wanted>,
) -> Result<Json<Prompt>, Problem> {
    Ok(Json(staff::ask_to_invite(&page.app, &person, &id, &form.role()?).await?))
}

pub async fn invite(
    Staff { page, person }: Staff,
    Path(id): Path<String>,
    Form(form): Form<Signed<Wanted>>,
) -> Rendered {
    let issued = staff::invite(&page.app, &person, &id, &form.fields.role()?, &form.answer).await?;
    render(KitchenPage { kitchen: find(&page.app, &id).await?, page, link: Some(issued.url) })
}
