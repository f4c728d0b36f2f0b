//! The one-time page on which the buyer answers a step of the intake themselves.

use std::collections::HashMap;

use askama::Template;
use axum::Form;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use dock_app::Error;
use dock_app::intake::links::{self, Answered, Waiting};
use dock_app::intake::{Ask, Effect};
use dock_rules::quantity::Quantity;

use super::page::{Page, Rendered, render};
use super::problem::Problem;
use super::who::Visitor;

pub const DONE_PATH: &str = "/answered";
const UNITS: &[&str] = &["L", "kg", "g", "pcs", "packs"];

/// Fields are named for their ask's place in the step: `choice-0`, or else `amount-0` and `unit-0`.
#[derive(Default, serde::Deserialize)]
#[serde(transparent)]
pub struct Filled(HashMap<String, String>);

impl Filled {
    fn get(&self, field: &str, place: &usize) -> &str {
        self.0.get(&format!("{field}-{place}")).map_or("", String::as_str)
    }

    fn answer_to(&self, ask: &Ask, place: &usize) -> Option<String> {
        if let Some(choice) = ask.choices.iter().find(|choice| choice.id == self.get("choice", place)) {
            return Some(choice.id.clone());
        }
        let amount = format!("{} {}", self.get("amount", place), self.get("unit", place));
        (ask.takes_an_amount() && amount.parse::<Quantity>().is_ok()).then_some(amount)
    }
}

#[derive(Template)]
#[template(path = "answer.html")]
struct AnswerPage {
    page: Page,
    waiting: Waiting,
    is_own_person: bool,
    /// A form that left something unanswered. It is empty at first, so that nothing is chosen for the buyer.
    filled: Filled,
    is_incomplete: bool,
}

impl AnswerPage {
    /// Who answers matters only to a confirmation.
    fn offers_sign_in(&self) -> bool {
        let mut choices = self.waiting.asks.iter().flat_map(|ask| &ask.choices);
        !self.is_own_person && choices.any(|choice| matches!(choice.effect, Effect::Confirm { .. }))
    }
}

#[derive(Template)]
#[template(path = "answered.html")]
struct Done {
    page: Page,
}

fn about_link(error: Error) -> Problem {
    Problem::from(error).if_not_found(Problem::LinkGone)
}

fn ask(visitor: Visitor, waiting: Waiting, incomplete: Option<Filled>) -> Rendered {
    let is_own_person = visitor.person.is_some_and(|person| person.kitchen.as_ref() == Some(&waiting.kitchen_id));
    let is_incomplete = incomplete.is_some();
    render(AnswerPage {
        page: visitor.page,
        waiting,
        is_own_person,
        filled: incomplete.unwrap_or_default(),
        is_incomplete,
    })
}

pub async fn show(visitor: Visitor, Path(token): Path<String>) -> Rendered {
    let waiting = links::read(&visitor.page.app, &token).await.map_err(about_link)?;
    ask(visitor, waiting, None)
}

pub async fn take(
    visitor: Visitor,
    Path(token): Path<String>,
    Form(filled): Form<Filled>,
) -> Result<Response, Problem> {
    let app = &visitor.page.app;
    let waiting = links::read(app, &token).await.map_err(about_link)?;
    let keyed = |(place, ask): (usize, &Ask)| Some((ask.key.clone(), filled.answer_to(ask, &place)?));
    let Some(answers) = waiting.asks.iter().enumerate().map(keyed).collect() else {
        return Ok(ask(visitor, waiting, Some(filled))?.into_response());
    };
    let next = match links::answer(app, &token, visitor.person.as_ref(), answers).await.map_err(about_link)? {
        Answered::More(link) => Redirect::to(&link),
        Answered::Done => Redirect::to(DONE_PATH),
    };
    Ok(next.into_response())
}

pub async fn done(visitor: Visitor) -> Rendered {
    render(Done { page: visitor.page })
}
