//! What an agent that knows only the base URL can find. All of it is made from the operation table.

mod llms;
mod manifest;
mod openapi;

use std::sync::Arc;

use axum::Router;
use axum::extract::{RawQuery, State};
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CONTENT_TYPE, LINK};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use dock_app::{App, keys};
use serde_json::{Value, json};

use crate::{mcp, rest};

const OPENAPI: &str = "/api/v1/openapi.json";
const API_CATALOG: &str = "/.well-known/api-catalog";
const MANIFEST: &str = "/.well-known/dock.json";
const JWKS: &str = "/.well-known/jwks.json";
const LLMS: &str = "/llms.txt";

type Node = State<Arc<App>>;

pub fn routes() -> Router<Arc<App>> {
    let jwks = get(async |State(app): Node| public("application/json", json!(keys::published(&app).await)));
    let openapi = async |State(app): Node, RawQuery(query)| {
        let for_agents = query.unwrap_or_default().split('&').any(|pair| pair == "audience=agent");
        public("application/json", openapi::document(&app, for_agents))
    };
    Router::new()
        .route(OPENAPI, get(openapi))
        .route(API_CATALOG, get(api_catalog))
        .route(MANIFEST, get(async |State(app): Node| public("application/json", manifest::document(&app))))
        .route(LLMS, get(async |State(app): Node| public("text/plain; charset=utf-8", llms::document(&app))))
        .route(JWKS, jwks.clone())
        .route("/api/v1/keys", jwks)
}

fn public(content_type: &'static str, body: impl ToString) -> Response {
    ([(CONTENT_TYPE, content_type), (ACCESS_CONTROL_ALLOW_ORIGIN, "*")], body.to_string()).into_response()
}

/// RFC 9727.
async fn api_catalog(State(app): Node) -> impl IntoResponse {
    let link = |path: &str, kind: &str| -> Value { json!([{ "href": app.url(path), "type": kind }]) };
    let (doc, meta) = (link(LLMS, "text/plain"), link(MANIFEST, "application/json"));
    let catalog = json!({ "linkset": [
        { "anchor": app.url(API_CATALOG), "item": [{ "href": app.url(rest::BASE) }, { "href": app.url(mcp::PATH) }] },
        { "anchor": app.url(rest::BASE), "service-desc": link(OPENAPI, "application/json"), "service-doc": doc, "service-meta": meta },
        { "anchor": app.url(mcp::PATH), "service-doc": doc, "service-meta": meta },
    ] });
    let content_type = r#"application/linkset+json; profile="https://www.rfc-editor.org/info/rfc9727""#;
    ([(LINK, format!(r#"<{}>; rel="api-catalog""#, app.url(API_CATALOG)))], public(content_type, catalog))
}
