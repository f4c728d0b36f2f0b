//! Starting and lifting recalls, and the kitchens to be told.

use askama::Template;
use axum::Form;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect, Response};
use dock_app::console::Paged;
use dock_app::recalls::{self, Affected, Recall};
use serde::Deserialize;

use super::{Position, next_page};
use crate::pages::page::{Page, Rendered, render};
use crate::pages::problem::Problem;
use crate::pages::who::Staff;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    product: String,
    lot: String,
    reason: String,
}

#[derive(Template)]
#[template(path = "ops/recalls.html")]
struct Recalls {
    page: Page,
    recalls: Vec<Recall>,
    next: Option<String>,
    typed: Typed,
    is_unknown_product: bool,
}

impl Recalls {
    /// Those that stand come first.
    async fn find(page: Page, skip: u16, typed: Typed) -> Result<Self, Problem> {
        let mut all = recalls::list(&page.app).await?;
        all.sort_by_key(|recall| recall.lifted_at.is_some());
        let Paged { rows, next } = Paged::among(all, skip);
        Ok(Self { page, recalls: rows, next: next_page(None, "skip", next), typed, is_unknown_product: false })
    }
}

/// The catalogue's links fill in the product.
pub async fn list(staff: Staff, Query(Position { skip }): Query<Position>, Query(typed): Query<Typed>) -> Rendered {
    render(Recalls::find(staff.page, skip, typed).await?)
}

pub async fn start(staff: Staff, Form(typed): Form<Typed>) -> Result<Response, Problem> {
    let started =
        recalls::start(&staff.page.app, &staff.actor(), &typed.product, Some(&typed.lot), &typed.reason).await;
    match started.map_err(Problem::from) {
        Err(Problem::NotFound) => {
            let again = Recalls { is_unknown_product: true, ..Recalls::find(staff.page, 0, typed).await? };
            Ok(render(again)?.into_response())
        }
        started => Ok(back_to(&started?).into_response()),
    }
}

pub async fn lift(Staff { page, person }: Staff, Path(id): Path<String>) -> Result<Redirect, Problem> {
    let recall = recalls::lift(&page.app, &id).await?;
    tracing::info!(staff = person.id, recall = recall.id, "a recall was lifted");
    Ok(back_to(&recall))
}

fn back_to(recall: &Recall) -> Redirect {
    Redirect::to(&format!("/ops/recalls/{}", recall.id))
}

#[derive(Template)]
#[template(path = "ops/recall.html")]
struct RecallPage {
    page: Page,
    recall: Recall,
    kitchen_count: usize,
    kitchens: Vec<Affected>,
    next: Option<String>,
}

pub async fn show(Staff { page, .. }: Staff, Path(id): Path<String>, Query(position): Query<Position>) -> Rendered {
    let recall = recalls::find(&page.app, &id).await?;
    let all = recalls::affected(&page.app, &recall).await?;
    let (kitchen_count, Paged { rows, next }) = (all.len(), Paged::among(all, position.skip));
    render(RecallPage { page, recall, kitchen_count, kitchens: rows, next: next_page(None, "skip", next) })
}
