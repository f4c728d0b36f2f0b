//! What the agents' doors share: credentials, bodies and replies.

use axum::body::{Body, Bytes};
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::Response;
use dock_app::operations::{Credentials, Reply};
use dock_app::{Code, Error};

pub const BODY_BYTES_MAX: usize = 256 * 1024;
pub const AGENT_ID_HEADER: &str = "Dock-Agent-Id";

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).and_then(|value| str::from_utf8(value.as_bytes()).ok())
}

pub fn credentials(headers: &HeaderMap) -> Credentials<'_> {
    let authorization = header(headers, AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
    let is_ours = |scheme: &str| scheme.eq_ignore_ascii_case("bearer") || scheme.eq_ignore_ascii_case("mandate");
    let mandate = authorization.filter(|(scheme, _)| is_ours(scheme)).map(|(_, token)| token.trim());
    Credentials::Headers { mandate, agent_id: header(headers, AGENT_ID_HEADER) }
}

pub async fn read_body(body: Body) -> Result<Bytes, Error> {
    axum::body::to_bytes(body, BODY_BYTES_MAX).await.map_err(|_| too_large())
}

pub fn too_large() -> Error {
    Error::new(Code::PayloadTooLarge, "The body is over 256 KiB, or was cut short.")
}

pub fn respond(reply: impl Into<Reply>) -> Response {
    let Reply { status, json, retry_after_seconds } = reply.into();
    let mut response = Response::new(Body::from(json));
    *response.status_mut() = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if let Some(seconds) = retry_after_seconds {
        headers.insert(RETRY_AFTER, seconds.into());
    }
    if status == 401 {
        headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static(r#"Bearer realm="dock""#));
    }
    response
}
