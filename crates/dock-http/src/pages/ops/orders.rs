//! Every kitchen's orders. Staff read them, and decide nothing.

use askama::Template;
use axum::Json;
use axum::extract::{Path, Query, RawQuery};
use axum::http::header::CONTENT_DISPOSITION;
use axum::response::IntoResponse;
use dock_app::console::orders::{self, Filter, Happening, Placed};
use dock_rules::order::{Order, Status};
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;

use super::{next_page, unless_empty};
use crate::pages::page::{Page, Rendered, render};
use crate::pages::problem::Problem;
use crate::pages::who::Staff;

const STATUSES: [Status; 7] = {
    use Status::*;
    [PendingApproval, Committed, Delivered, Withdrawn, Replaced, Declined, Expired]
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    #[serde(deserialize_with = "unless_empty")]
    kitchen: Option<String>,
    #[serde(deserialize_with = "unless_empty")]
    status: Option<Status>,
    #[serde(deserialize_with = "unless_empty")]
    day: Option<Date>,
    before: Option<String>,
}

#[derive(Template)]
#[template(path = "ops/orders.html")]
struct Orders {
    page: Page,
    filter: Filter,
    orders: Vec<Placed>,
    next: Option<String>,
}

impl Orders {
    /// Each status, and whether it is the one asked for.
    fn statuses(&self) -> [(Status, bool); STATUSES.len()] {
        STATUSES.map(|status| (status, self.filter.status == Some(status)))
    }
}

pub async fn list(Staff { page, .. }: Staff, RawQuery(query): RawQuery, Query(asked): Query<Asked>) -> Rendered {
    let filter = Filter { kitchen: asked.kitchen, status: asked.status, placed_on: asked.day, before: asked.before };
    let found = orders::list(&page.app, filter.clone()).await?;
    render(Orders { page, filter, orders: found.rows, next: next_page(query, "before", found.next) })
}

#[derive(Template)]
#[template(path = "ops/order.html")]
struct OrderPage {
    page: Page,
    kitchen_name: String,
    order: Order,
    timeline: Vec<Happening>,
}

pub async fn show(Staff { page, .. }: Staff, Path(id): Path<String>) -> Rendered {
    let Placed { kitchen_name, order } = orders::find(&page.app, &id).await?;
    render(OrderPage { timeline: orders::timeline(&page.app, &order).await?, page, kitchen_name, order })
}

/// A file for `dock verify receipt`.
pub async fn proof(Staff { page, .. }: Staff, Path(id): Path<String>) -> Result<impl IntoResponse, Problem> {
    let Order { id, status, confirmation, .. } = orders::find(&page.app, &id).await?.order;
    let order = json!({ "orderId": id, "status": status, "confirmation": confirmation.ok_or(Problem::NotFound)? });
    Ok(([(CONTENT_DISPOSITION, format!(r#"attachment; filename="{id}.json""#))], Json(json!({ "order": order }))))
}
