//! The one path of the staff API whose reply is not JSON.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use dock_app::App;
use dock_app::operations::Reply;

use crate::rest::BASE;
use crate::wire::{credentials, respond};

pub const PATH: &str = "/staff/orders/{orderId}/peppol";
pub const MEDIA_TYPE: &str = "application/xml";

pub fn routes() -> Router<Arc<App>> {
    Router::new().route(&[BASE, PATH].concat(), get(document))
}

async fn document(State(app): State<Arc<App>>, Path(order_id): Path<String>, headers: HeaderMap) -> Response {
    let xml = async {
        credentials(&headers).authenticate_staff(&app).await?;
        dock_connect::peppol::order(&app, &order_id).await
    };
    match xml.await {
        Ok(xml) => ([(CONTENT_TYPE, MEDIA_TYPE), (CACHE_CONTROL, "no-store")], xml).into_response(),
        Err(error) => respond(Reply::refusing_staff(error)),
    }
}
