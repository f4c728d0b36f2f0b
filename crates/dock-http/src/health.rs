//! Probes for a supervisor or a load balancer. They answer under any host name.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::routing::get;
use dock_app::App;

use crate::wire::respond;

pub fn routes() -> Router<Arc<App>> {
    // A node listens only once it has loaded the catalogue, so answering at all means that it has started.
    let ready = async |State(app): State<Arc<App>>| {
        app.check_store().await.map_or_else(respond, |()| "ready\n".into_response())
    };
    Router::new().route("/healthz", get("ok\n")).route("/readyz", get(ready))
}
