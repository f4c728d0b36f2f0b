//! What the log says of a request: its id, its route and how it ended. Never its headers, query or body.

use std::time::Duration;

use axum::http::{HeaderName, HeaderValue, Method};
use tracing::Span;

pub const ID_HEADER: HeaderName = HeaderName::from_static("x-request-id");
/// The target of the line that every request gets, for whoever turns it on.
pub const ACCESS_LOG: &str = "dock::access";
/// Dock's secrets are all longer.
const WORD_BYTES_MAX: usize = 24;
const SEGMENTS_MAX: usize = 8;

/// A new id for the reply, and the span that puts it on each line logged meanwhile.
pub fn begin() -> (HeaderValue, Span) {
    let id = format!("{:016x}", fastrand::u64(..));
    let span = tracing::info_span!("request", id);
    (HeaderValue::try_from(id).expect("hex digits suit a header"), span)
}

pub fn finish(method: &Method, path: &str, status: u16, took: Duration) {
    note_trouble(status, || route(method, path));
    tracing::info!(target: ACCESS_LOG, route = route(method, path), status, micros = took.as_micros() as u64, "answered");
}

/// Logs and counts a call that failed or was shed.
pub fn note_trouble(status: u16, route: impl FnOnce() -> String) {
    match status {
        408 | 429 | 503 => tracing::warn!(route = route(), status, "a request was shed"),
        500.. => tracing::error!(route = route(), status, "a request failed"),
        _ => return,
    }
    metrics::counter!("dock_unserved_requests_total", "status" => status.to_string()).increment(1);
}

/// Keeps only the plain words of a path, so that a secret stays out even when it is sent to the wrong route.
fn route(method: &Method, path: &str) -> String {
    let is_word = |segment: &str| {
        segment.len() <= WORD_BYTES_MAX && segment.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'.'))
    };
    let shown = path.split('/').map(|segment| if segment == "v1" || is_word(segment) { segment } else { "*" });
    format!("{:.7} {}", method.as_str(), shown.take(SEGMENTS_MAX).collect::<Vec<_>>().join("/"))
}
