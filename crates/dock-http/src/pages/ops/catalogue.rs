//! The catalogue and its gaps.

use askama::Template;
use axum::extract::{Query, RawQuery};
use dock_app::console::catalogue::{self, Gap, Stocked};
use dock_rules::product::Product;
use serde::Deserialize;

use super::{next_page, unless_empty, upload};
use crate::pages::page::{Page, Rendered, render};
use crate::pages::who::Staff;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    q: String,
    #[serde(deserialize_with = "unless_empty")]
    gap: Option<Gap>,
    from: usize,
}

#[derive(Template)]
#[template(path = "ops/catalogue.html")]
struct CataloguePage {
    page: Page,
    asked: Asked,
    gaps: Vec<(Gap, usize)>,
    products: Vec<Stocked>,
    next: Option<String>,
}

impl CataloguePage {
    fn unread_words(&self, product: &Product) -> String {
        Vec::from_iter(product.allergens.unread.iter().chain(&product.traces.unread).map(String::as_str)).join(", ")
    }

    fn price_unit(&self, product: &Product) -> &'static str {
        product.price_unit.into()
    }

    fn upload_bytes_max(&self) -> usize {
        upload::BYTES_MAX
    }
}

pub async fn list(Staff { page, .. }: Staff, RawQuery(query): RawQuery, Query(asked): Query<Asked>) -> Rendered {
    let found = catalogue::search(&page.app, &asked.q, asked.gap, asked.from).await?;
    let (gaps, next) = (catalogue::gaps(&page.app.catalogue()), next_page(query, "from", found.next));
    render(CataloguePage { page, asked, gaps, products: found.rows, next })
}
