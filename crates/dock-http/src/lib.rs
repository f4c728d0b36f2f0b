//! Dock's doors. Each decodes a request, calls the operation table or a use case, and encodes the reply.

mod discovery;
mod health;
mod mcp;
mod pages;
mod peppol;
mod request_log;
mod rest;
mod room;
mod server;
mod wire;

use std::sync::Arc;

use axum::Router;
use dock_app::App;

pub use request_log::ACCESS_LOG;
pub use server::serve;

pub fn router(app: &Arc<App>) -> Router {
    Router::new()
        .merge(rest::routes())
        .merge(mcp::routes(app))
        .merge(discovery::routes())
        .merge(health::routes())
        .merge(pages::routes(app))
        .with_state(Arc::clone(app))
}
