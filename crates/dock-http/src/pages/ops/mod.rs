//! The operations console. Every handler takes [`super::who::Staff`].

mod catalogue;
mod kitchen;
mod kitchens;
mod orders;
mod outbox;
mod overview;
mod recalls;
mod unfound;
pub mod upload;

use std::fmt::Display;
use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};
use dock_app::App;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer};

pub const TABS: &[(&str, &str)] = &[
    ("/ops", "ops-today"),
    ("/ops/orders", "nav-orders"),
    ("/ops/kitchens", "ops-kitchens"),
    ("/ops/catalogue", "ops-catalogue"),
    ("/ops/unfound", "ops-unfound"),
    ("/ops/recalls", "ops-recalls"),
    ("/ops/outbox", "ops-outbox"),
];

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/ops", get(overview::show))
        .route("/ops/orders", get(orders::list))
        .route("/ops/orders/{id}", get(orders::show))
        .route("/ops/orders/{id}/proof", get(orders::proof))
        .route("/ops/kitchens", get(kitchens::list).post(kitchens::add))
        .route("/ops/kitchens/{id}", get(kitchen::show))
        .route("/ops/kitchens/{id}/terms", post(kitchen::set_terms))
        .route("/ops/kitchens/{id}/agents", post(kitchen::set_suspended))
        .route("/ops/kitchens/{id}/invites", post(kitchen::invite))
        .route("/ops/kitchens/{id}/invites/challenge", post(kitchen::ask_to_invite))
        .route("/ops/catalogue", get(catalogue::list))
        .route(upload::PATH, post(upload::take))
        .route("/ops/unfound", get(unfound::list))
        .route("/ops/recalls", get(recalls::list).post(recalls::start))
        .route("/ops/recalls/{id}", get(recalls::show))
        .route("/ops/recalls/{id}/lifting", post(recalls::lift))
        .route("/ops/outbox", get(outbox::list).post(outbox::retry))
}

/// In a list of bounded length.
#[derive(Deserialize)]
pub struct Position {
    #[serde(default)]
    skip: u16,
}

/// A form sends a field that was left empty, too.
fn unless_empty<'de, D: Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Option<T>, D::Error> {
    let text = String::deserialize(field)?.trim().to_owned();
    (!text.is_empty()).then(|| T::deserialize(text.into_deserializer())).transpose()
}

/// The link to a list's next page: this page's `query`, with `cursor` as the field `name`.
fn next_page(query: Option<String>, name: &str, cursor: Option<impl Display>) -> Option<String> {
    let query = query.unwrap_or_default();
    let kept = form_urlencoded::parse(query.as_bytes()).filter(|(field, _)| field != name);
    let mut next = form_urlencoded::Serializer::new(String::new());
    Some(format!("?{}", next.extend_pairs(kept).append_pair(name, &cursor?.to_string()).finish()))
}

/// A kitchen's id may have letters that a `Location` cannot.
fn kitchen_path(id: &str) -> String {
    format!("/ops/kitchens/{}", String::from_iter(form_urlencoded::byte_serialize(id.as_bytes())))
}
