//! What happens around every page: its language, the check on where a form came from, failures told in words, and
//! the headers that keep a browser from framing, caching or leaking it.

use std::sync::Arc;

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use dock_app::App;

use super::cookies;
use super::language::Language;
use super::page::Page;
use super::problem::Problem;

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
     connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// Each is added unless the handler set its own.
const HEADERS: [(HeaderName, &str); 6] = [
    (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
    (header::CACHE_CONTROL, "no-store"),
    // A link's secret is in its address. With `no-referrer`, browsers would hide a form's Origin from Dock too.
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
];

pub async fn wrap(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let (headers, is_form) = (request.headers(), !request.method().is_safe());
    let picked = picked_language(&request);
    let language = picked
        .or_else(|| Language::first_of(&cookies::LANGUAGE.read(&app, headers)?))
        .or_else(|| Language::first_of(text(headers, header::ACCEPT_LANGUAGE)?));
    let path = if is_form { form_page(&app, headers) } else { request.uri().path() };
    let page = Page::new(Arc::clone(&app), language.unwrap_or_default(), path);
    let wants_json = text(headers, header::ACCEPT) == Some("application/json");

    // Browsers send Origin with every form, and no page elsewhere can forge it.
    let is_routed = request.extensions().get::<MatchedPath>().is_some();
    let response = if is_form && is_routed && text(headers, header::ORIGIN) != Some(&app.settings.public_url) {
        Problem::Elsewhere.into_response()
    } else {
        request.extensions_mut().insert(page.clone());
        next.run(request).await
    };
    let response = match problem_of(&response) {
        Some(problem) if wants_json => problem.as_json(&page),
        Some(problem) => problem.as_page(page, is_form),
        None => response,
    };
    let remembered = picked.map(|language| cookies::LANGUAGE.set(&app, language.tag(), cookies::YEAR));
    let mut response = (remembered, response).into_response();
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    if cookies::is_secure(&app) {
        response.headers_mut().insert(header::STRICT_TRANSPORT_SECURITY, HeaderValue::from_static("max-age=31536000"));
    }
    response
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn picked_language(request: &Request) -> Option<Language> {
    let (_, tag) = form_urlencoded::parse(request.uri().query()?.as_bytes()).find(|(name, _)| name == "lang")?;
    Language::first_of(&tag)
}

/// The page that a form was sent from.
fn form_page<'a>(app: &App, headers: &'a HeaderMap) -> &'a str {
    let address = text(headers, header::REFERER).and_then(|address| address.strip_prefix(&app.settings.public_url));
    address.and_then(|address| address.split('?').next()).unwrap_or_default()
}

/// A handler's own problem, or one for whatever axum refused before the handler ran.
fn problem_of(response: &Response) -> Option<Problem> {
    response.extensions().get().copied().or(match response.status() {
        StatusCode::METHOD_NOT_ALLOWED => Some(Problem::NotFound),
        status if status.is_client_error() => Some(Problem::Invalid),
        _ => None,
    })
}
