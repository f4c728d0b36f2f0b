//! The REST door: a route for each row of the operation table.

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::http::request::Parts;
use axum::routing::{MethodFilter, any, on, post};
use dock_app::operations::{Method, OPERATIONS, Operation, Reply, STAFF_OPERATIONS};
use dock_app::{App, Code, Error, mandates};
use serde_json::{Map, Value, json};

use crate::wire::{credentials, header, read_body, respond};

pub const BASE: &str = "/api/v1";
pub const RETIRE_PATH: &str = "/mandate/retire";

pub fn routes() -> Router<Arc<App>> {
    let routes = OPERATIONS.iter().chain(&*STAFF_OPERATIONS).fold(Router::new(), |routes, operation| {
        let method = if operation.method == Method::Get { MethodFilter::GET } else { MethodFilter::POST };
        let handler =
            async move |State(app), request| call(operation, app, request).await.map_or_else(respond, respond);
        routes.route(&[BASE, operation.path].concat(), on(method, handler))
    });
    let see = "The OpenAPI document at /api/v1/openapi.json lists them all.";
    routes
        .route(
            &[BASE, RETIRE_PATH].concat(),
            post(async |State(app), request| retire(app, request).await.map_or_else(respond, respond)),
        )
        .merge(crate::peppol::routes())
        .method_not_allowed_fallback(async move || {
            respond(Error::new(Code::MethodNotAllowed, format!("This path takes another method. {see}")))
        })
        .route(
            "/api/{*unknown}",
            any(async move || respond(Error::new(Code::NotFound, format!("There is no such path. {see}")))),
        )
}

async fn call(operation: &'static Operation, app: Arc<App>, request: Request) -> Result<Reply, Error> {
    let (mut parts, body) = request.into_parts();
    let mut input = match operation.method {
        Method::Get => from_query(operation, &parts),
        Method::Post => from_body(&read_body(body).await?)?,
    };
    if operation.path.contains('{') {
        let path =
            RawPathParams::from_request_parts(&mut parts, &()).await.map_err(|cause| Error::invalid("path", cause))?;
        input.extend(path.iter().map(|(field, id)| (field.to_owned(), id.into())));
    }
    let idempotency_key = header(&parts.headers, "idempotency-key");
    Ok(operation.call(&app, credentials(&parts.headers), input.into(), idempotency_key).await)
}

fn from_body(body: &[u8]) -> Result<Map<String, Value>, Error> {
    if body.is_empty() {
        return Ok(Map::new());
    }
    serde_json::from_slice(body).map_err(|cause| Error::invalid("body", format!("it is not a JSON object: {cause}")))
}

/// Values stay text here, and the operation reads them as its schema's types. A repeated parameter is a list.
fn from_query(operation: &Operation, parts: &Parts) -> Map<String, Value> {
    let mut input = Map::new();
    for (name, value) in
        form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).filter(|(_, value)| !value.is_empty())
    {
        let field =
            operation.query_names.iter().find(|(parameter, _)| *parameter == name).map_or(&*name, |(_, field)| field);
        match input.entry(field).or_insert(Value::Null) {
            first @ Value::Null => *first = value.into(),
            Value::Array(list) => list.push(value.into()),
            second => *second = json!([second.take(), value]),
        }
    }
    input
}

/// The retirement is its own credential.
async fn retire(app: Arc<App>, request: Request) -> Result<Reply, Error> {
    let body = from_body(&read_body(request.into_body()).await?)?;
    let token = body.get("retirement").and_then(Value::as_str);
    let token =
        token.ok_or_else(|| Error::invalid("retirement", "it must be the token that `dock mandate revoke` signs"))?;
    let json = json!({ "ok": true, "retiredThrough": mandates::retire(&app, token).await? }).to_string();
    Ok(Reply { status: 200, json, retry_after_seconds: None })
}
