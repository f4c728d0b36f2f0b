//! The stylesheet, scripts and icon. Their addresses carry a digest, so browsers keep them until they change.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Redirect};
use dock_proof::digest::sha256_hex;

use super::problem::Problem;

/// Name, media type and content.
const ASSETS: [(&str, &str, &str); 4] = [
    ("dock.css", "text/css; charset=utf-8", include_str!("../../assets/dock.css")),
    ("dock.js", "text/javascript; charset=utf-8", include_str!("../../assets/dock.js")),
    ("upload.js", "text/javascript; charset=utf-8", include_str!("../../assets/upload.js")),
    ("icon.svg", "image/svg+xml", include_str!("../../assets/icon.svg")),
];

static VERSION: LazyLock<String> =
    LazyLock::new(|| sha256_hex(ASSETS.map(|(.., content)| content).concat())[..12].to_owned());

pub fn address(name: &str) -> String {
    format!("/assets/{}/{name}", *VERSION)
}

pub async fn serve(Path((version, name)): Path<(String, String)>) -> Result<impl IntoResponse, Problem> {
    let (_, media_type, content) = ASSETS.into_iter().find(|(known, ..)| *known == name).ok_or(Problem::NotFound)?;
    // During an upgrade a node may be asked for another version's file. Its own will do, but must not be kept.
    let caching = if version == *VERSION { "public, max-age=31536000, immutable" } else { "no-store" };
    Ok(([(CONTENT_TYPE, media_type), (CACHE_CONTROL, caching)], content))
}

/// Browsers ask for this beside anything that is not one of the pages.
pub async fn favicon() -> Redirect {
    Redirect::temporary(&address("icon.svg"))
}
