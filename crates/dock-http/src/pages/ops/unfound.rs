//! What agents searched for and did not find.

use askama::Template;
use axum::extract::Query;
use dock_app::console::unfound::{self, Unfound};

use super::{Position, next_page};
use crate::pages::page::{Page, Rendered, render};
use crate::pages::who::Staff;

#[derive(Template)]
#[template(path = "ops/unfound.html")]
struct UnfoundPage {
    page: Page,
    searches: Vec<Unfound>,
    next: Option<String>,
}

pub async fn list(Staff { page, .. }: Staff, Query(Position { skip }): Query<Position>) -> Rendered {
    let found = unfound::list(&page.app, skip).await?;
    render(UnfoundPage { page, searches: found.rows, next: next_page(None, "skip", found.next) })
}
