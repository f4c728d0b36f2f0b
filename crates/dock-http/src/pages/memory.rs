//! A kitchen's memory: the rules that its people state and remove, and what it usually buys.

use std::collections::BTreeSet;

use askama::Template;
use axum::Form;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use dock_app::memory::{self, Pattern, UsualProduct};
use dock_app::people;
use dock_rules::pack::{Measure, Unit};
use dock_rules::person::Person;
use dock_rules::quote::PACKS_MAX;
use dock_rules::reading::read_number;
use dock_rules::stated::{Demand, RULES_MAX, StatedRule};
use serde::Deserialize;

use super::page::{Page, Rendered, render};
use super::problem::Problem;
use super::who::Member;

pub const PATH: &str = "/k/memory";
const EXAMPLES_SHOWN: usize = 3;
const USUAL_SHOWN_MAX: usize = 100;
const UNITS: &[&str] = &["L", "kg", "pcs"];

#[derive(Template)]
#[template(path = "memory.html")]
struct MemoryPage {
    page: Page,
    /// Each with the ids of a few products that it covers.
    rules: Vec<(StatedRule, Vec<String>)>,
    usual: Vec<UsualProduct>,
    /// Revoked ones too, since their rules stay.
    people: Vec<Person>,
    /// Those that some product has.
    claims: BTreeSet<String>,
    draft: Draft,
    /// The id of the message on why `draft` is not a rule.
    flaw: Option<&'static str>,
}

impl MemoryPage {
    fn who_stated(&self, rule: &StatedRule) -> String {
        let person = self.people.iter().find(|person| person.id == rule.stated_by);
        person.map_or_else(|| rule.stated_by.clone(), |person| self.page.name_of(person))
    }

    fn labels(&self, product_ids: &[String]) -> String {
        Vec::from_iter(product_ids.iter().map(|id| self.page.product_label(id))).join(" · ")
    }

    fn rhythm(&self, pattern: &Pattern) -> String {
        let every = match pattern.every_days {
            1 => self.page.say("memory-daily"),
            7 => self.page.say("memory-weekly"),
            days => self.page.say("memory-every").with("days", days),
        };
        let weekday = pattern.weekday.as_ref().map(|weekday| format!(" {}", self.page.say_of("memory-on", weekday)));
        format!("{every}{}", weekday.unwrap_or_default())
    }
}

/// The form as it was typed, so that it can be shown again.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Draft {
    subject: String,
    demand: String,
    claim: String,
    amount: String,
    unit: String,
}

impl Draft {
    fn demand(&self, claims: &BTreeSet<String>) -> Result<Demand, &'static str> {
        match self.demand.as_str() {
            "never" => Ok(Demand::Never),
            "only" => claims.get(&self.claim).cloned().map(Demand::Only).ok_or("memory-flaw-claim"),
            "at_most" => self.limit().map(Demand::AtMost).ok_or("memory-flaw-amount"),
            _ => Err("memory-flaw-demand"),
        }
    }

    fn limit(&self) -> Option<Measure> {
        let unit = [Unit::Litre, Unit::Kilo, Unit::Piece].into_iter().find(|unit| unit.to_string() == self.unit)?;
        let milli = (read_number(self.amount.trim(), PACKS_MAX as f64).ok()? * 1000.0).round() as i64;
        (milli > 0).then_some(Measure { milli, unit })
    }
}

fn claims_in_range(page: &Page) -> BTreeSet<String> {
    let catalogue = page.app.catalogue();
    let distinct: BTreeSet<_> = catalogue.products().iter().flat_map(|product| &product.claims).collect();
    distinct.into_iter().cloned().collect()
}

pub async fn show(member: Member) -> Rendered {
    show_with(member, Draft::default(), None).await
}

async fn show_with(member: Member, draft: Draft, flaw: Option<&'static str>) -> Rendered {
    let read = member.view(|view| {
        let catalogue = view.app.catalogue();
        let with_examples = |rule: &StatedRule| {
            let examples = memory::examples(&catalogue, &rule.subject, EXAMPLES_SHOWN);
            (rule.clone(), examples.iter().map(|product| product.id.clone()).collect())
        };
        let rules = view.kitchen.profile.stated_rules.iter().rev().map(with_examples).collect();
        Ok((rules, memory::read(view, None, USUAL_SHOWN_MAX)?.usual))
    });
    let (rules, usual) = read.await?;
    let people = people::list(&member.page.app, Some(people::kitchen_of(&member.person)?)).await?;
    render(MemoryPage { claims: claims_in_range(&member.page), page: member.page, rules, usual, people, draft, flaw })
}

pub async fn state_rule(mut member: Member, Form(draft): Form<Draft>) -> Result<Response, Problem> {
    let subject = draft.subject.clone();
    let flaw = match draft.demand(&claims_in_range(&member.page)) {
        Err(flaw) => flaw,
        Ok(demand) => match member.act(move |desk| memory::state_rule(desk, &subject, demand)).await {
            Ok(_) => return Ok(Redirect::to(PATH).into_response()),
            // Or the kitchen has no room for a rule, which the page then says in place of the form.
            Err(Problem::Invalid) => "memory-flaw-subject",
            Err(problem) => return Err(problem),
        },
    };
    member.page.path = PATH.to_owned();
    Ok(show_with(member, draft, Some(flaw)).await?.into_response())
}

pub async fn remove_rule(member: Member, Path(id): Path<String>) -> Result<Redirect, Problem> {
    let removed = member.act(move |desk| memory::remove_rule(desk, &id)).await;
    removed.map_err(|problem| problem.if_not_found(Problem::Changed))?;
    Ok(Redirect::to(PATH))
}
