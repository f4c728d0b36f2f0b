//! Finding and adding kitchens.

use askama::Template;
use axum::Form;
use axum::extract::{Query, RawQuery};
use axum::response::{IntoResponse, Redirect, Response};
use dock_app::kitchens::{self, Details};
use dock_app::{Error, console};
use dock_proof::keys::PublicKey;
use serde::Deserialize;

use super::{kitchen_path, next_page, unless_empty};
use crate::pages::page::{Page, Rendered, render};
use crate::pages::problem::Problem;
use crate::pages::who::Staff;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    q: String,
    after: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NewKitchen {
    id: String,
    name: String,
    #[serde(deserialize_with = "unless_empty")]
    org: Option<String>,
    #[serde(deserialize_with = "unless_empty")]
    key: Option<String>,
}

#[derive(Template)]
#[template(path = "ops/kitchens.html")]
struct Kitchens {
    page: Page,
    sought: String,
    kitchens: Vec<(String, String)>,
    next: Option<String>,
    typed: NewKitchen,
    /// The id of the message that says why `typed` was not added.
    fault: Option<&'static str>,
}

impl Kitchens {
    async fn find(page: Page, query: Option<String>, Asked { q, after }: Asked) -> Result<Self, Problem> {
        let found = console::kitchens::search(&page.app, &q, after).await?;
        let next = next_page(query, "after", found.next);
        Ok(Self { page, sought: q, kitchens: found.rows, next, typed: NewKitchen::default(), fault: None })
    }
}

pub async fn list(staff: Staff, RawQuery(query): RawQuery, Query(asked): Query<Asked>) -> Rendered {
    render(Kitchens::find(staff.page, query, asked).await?)
}

pub async fn add(staff: Staff, Form(typed): Form<NewKitchen>) -> Result<Response, Problem> {
    let Some(fault) = try_to_add(&staff, &typed).await? else {
        return Ok(Redirect::to(&kitchen_path(typed.id.trim())).into_response());
    };
    let list = Kitchens::find(staff.page, None, Asked::default()).await?;
    Ok(render(Kitchens { typed, fault: Some(fault), ..list })?.into_response())
}

async fn try_to_add(staff: &Staff, typed: &NewKitchen) -> Result<Option<&'static str>, Problem> {
    let Ok(key) = typed.key.as_deref().map(PublicKey::from_jwk).transpose() else {
        return Ok(Some("ops-kitchen-bad-key"));
    };
    let (id, name) = (typed.id.trim().to_owned(), Some(typed.name.trim().to_owned()));
    let details = Details { id, name, org: typed.org.clone(), key, ..Details::default() };
    match kitchens::add_new(&staff.page.app, staff.actor(), details).await {
        Ok(is_added) => Ok((!is_added).then_some("ops-kitchen-taken")),
        Err(Error::Refused(_)) => Ok(Some("ops-kitchen-bad-details")),
        Err(fault) => Err(fault.into()),
    }
}
