//! The MCP door: a thin adapter from rmcp to the operation table. It keeps no sessions, and replies in plain JSON.

mod forms;
mod shorten;
mod tools;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Request};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use dock_app::operations::{self, Agent, Credentials, Forms, INSTRUCTIONS};
use dock_app::{App, Code, connectors};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tracing::{Instrument, Span};
use url::Url;

use crate::request_log;
use crate::wire::{credentials, header, respond};
use shorten::Shortening;

pub const PATH: &str = "/api/mcp";

type Service = StreamableHttpService<Door, NeverSessionManager>;

pub fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    let door = Door(Arc::clone(app));
    let service = Arc::new(Service::new(move || Ok(door.clone()), Arc::default(), config(&app.settings.public_url)));
    let (app, by_headers) = (Arc::clone(app), Arc::clone(&service));
    let by_address = async move |Path(secret): Path<String>, mut request: Request| {
        match connectors::admit(&app, &secret, header(request.headers(), "user-agent").unwrap_or_default()).await {
            Ok(agent) => request.extensions_mut().insert(agent),
            Err(error) => return respond(error),
        };
        handle(&service, request).await
    };
    Router::new()
        .route(PATH, any(async move |request| handle(&by_headers, request).await))
        .route(&format!("{}{{secret}}", connectors::PATH), any(by_address))
}

fn config(public_url: &str) -> StreamableHttpServerConfig {
    let url = Url::parse(public_url).expect("the public URL was checked with the settings");
    let (host, port) = (url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default());
    let mut config = StreamableHttpServerConfig::default();
    (config.legacy_session_mode, config.json_response) = (false, true);
    // Beside rmcp's own loopback names, which no rebinding page can send.
    config.allowed_hosts.push(host.to_owned());
    config.allowed_origins = vec![format!("{}://{host}:{port}", url.scheme())];
    config
}

async fn handle(service: &Service, mut request: Request) -> Response {
    // rmcp runs the tool on a task of its own, which would log without the request's id.
    request.extensions_mut().insert(Span::current());
    service.handle(request).await.into_response()
}

#[derive(Clone)]
struct Door(Arc<App>);

fn http_parts(context: &RequestContext<RoleServer>) -> Result<&Parts, ErrorData> {
    context.extensions.get().ok_or_else(|| ErrorData::internal_error("the HTTP request is missing", None))
}

impl ServerHandler for Door {
    fn get_info(&self) -> ServerConfig {
        let identity =
            Implementation::new("dock", env!("CARGO_PKG_VERSION")).with_title(&self.0.settings.wholesaler_name);
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(identity)
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let query = http_parts(&context)?.uri.query().unwrap_or_default();
        Ok(ListToolsResult::with_all_items(tools::list(query.split('&').any(|pair| pair == "tools=ordering"))))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params("There is no such tool; tools/list names them all.", None);
        let (operation, parts) = (operations::find(&request.name).ok_or_else(unknown)?, http_parts(&context)?);
        let credentials =
            parts.extensions.get::<Agent>().cloned().map_or_else(|| credentials(&parts.headers), Credentials::Admitted);
        let forms = if operation.needs_human_input { forms::of(&request, &context) } else { Forms::Unsupported };
        let mut arguments = request.arguments.unwrap_or_default();
        let shortening = Shortening::take_from(&mut arguments);
        let key = arguments.remove(tools::IDEMPOTENCY_KEY).filter(|key| !key.is_null());
        let key = key.map(|key| key.as_str().map_or_else(|| key.to_string(), str::to_owned));
        let span = parts.extensions.get().cloned().unwrap_or_else(Span::none);
        let reply = operation
            .call_with_forms(&self.0, credentials, arguments.into(), key.as_deref(), forms)
            .instrument(span.clone())
            .await;
        // Over MCP the HTTP status is 200 whatever came of the call.
        span.in_scope(|| request_log::note_trouble(reply.status, || format!("MCP {}", operation.name)));

        let mut structured: Value =
            serde_json::from_str(&reply.json).map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        if reply.status == Code::FormRequired.status() {
            return forms::request(&structured["error"]["details"]);
        }
        let text =
            if shortening.apply(&mut structured, reply.json.len()) { structured.to_string() } else { reply.json };
        let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
        (result.structured_content, result.is_error) = (Some(structured), Some(reply.status >= 400));
        Ok(result.into())
    }
}
