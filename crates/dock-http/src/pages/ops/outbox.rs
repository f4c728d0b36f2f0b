//! The webhooks that have not reached the wholesaler's system.

use askama::Template;
use axum::Form;
use axum::extract::{Query, RawQuery};
use axum::response::Redirect;
use dock_app::console::PAGE_ROWS;
use dock_app::outbox::{self, Counts, Entry, State};
use serde::Deserialize;

use super::next_page;
use crate::pages::page::{Page, Rendered, render};
use crate::pages::problem::Problem;
use crate::pages::who::Staff;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    failed: Option<bool>,
    after: i64,
}

#[derive(Template)]
#[template(path = "ops/outbox.html")]
struct OutboxPage {
    page: Page,
    counts: Counts,
    shows_failed: bool,
    entries: Vec<Entry>,
    next: Option<String>,
}

pub async fn list(Staff { page, .. }: Staff, RawQuery(query): RawQuery, Query(asked): Query<Asked>) -> Rendered {
    let counts = outbox::count(&page.app).await?;
    let shows_failed = asked.failed.unwrap_or(counts.failed > 0);
    let state = if shows_failed { State::Failed } else { State::Pending };
    let (entries, after) = outbox::list(&page.app, state, asked.after, PAGE_ROWS as i64).await?;
    render(OutboxPage { page, counts, shows_failed, entries, next: next_page(query, "after", after) })
}

#[derive(Deserialize)]
pub struct Pressed {
    /// Without one, all that have given up are retried.
    position: Option<i64>,
}

pub async fn retry(Staff { page, .. }: Staff, Form(Pressed { position }): Form<Pressed>) -> Result<Redirect, Problem> {
    match position {
        Some(position) => outbox::retry(&page.app, position).await.map(drop)?,
        None => outbox::retry_failed(&page.app).await.map(drop)?,
    }
    Ok(Redirect::to("/ops/outbox#retried"))
}
