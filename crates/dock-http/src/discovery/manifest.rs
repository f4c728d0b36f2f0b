//! Dock's own manifest: how to authenticate, what is signed, and the limits.

use dock_app::App;
use dock_app::operations::{Effect, OPERATIONS, Operation};
use dock_proof::token::Kind;
use dock_rules::calendar::DAYS_AHEAD_MAX;
use dock_rules::mandate::AUDIENCE;
use dock_rules::quote::{LINES_MAX, PACKS_MAX, QUOTE_LIFETIME};
use rmcp::model::ProtocolVersion;
use serde_json::{Value, json};

use super::{API_CATALOG, JWKS, LLMS, OPENAPI};
use crate::wire::{AGENT_ID_HEADER, BODY_BYTES_MAX};
use crate::{mcp, rest};

pub fn document(app: &App) -> Value {
    let tool = |operation: &Operation| {
        json!({
            "name": operation.name,
            "title": operation.title,
            "method": operation.method.to_string(),
            "path": format!("{}{}", rest::BASE, operation.path),
            "humanInput": operation.needs_human_input,
            "readOnly": operation.effect == Effect::Reads,
        })
    };
    let mut limits = json!(app.settings.limits);
    limits["linesPerOrder"] = json!(LINES_MAX);
    limits["packsPerLine"] = json!(PACKS_MAX);
    limits["daysAhead"] = json!(DAYS_AHEAD_MAX);
    limits["quoteSeconds"] = json!(QUOTE_LIFETIME.as_secs());
    limits["bodyBytes"] = json!(BODY_BYTES_MAX);
    json!({
        "name": "Dock",
        "version": env!("CARGO_PKG_VERSION"),
        "wholesaler": { "name": app.settings.wholesaler_name, "url": app.settings.public_url, "timeZone": app.settings.calendar.zone.iana_name() },
        "mcp": { "url": app.url(mcp::PATH), "transport": "streamable-http", "protocolVersions": ProtocolVersion::KNOWN_VERSIONS },
        "rest": { "url": app.url(rest::BASE), "openapi": app.url(OPENAPI) },
        "apiCatalog": app.url(API_CATALOG),
        "llms": app.url(LLMS),
        "auth": {
            "headers": { "Authorization": "Bearer <mandate>", AGENT_ID_HEADER: "<the mandate's sub>" },
            "mandate": { "alg": "EdDSA", "typ": Kind::Mandate.typ(), "aud": AUDIENCE },
        },
        "keys": {
            "jwks": app.url(JWKS),
            "types": { "quote": Kind::Quote.typ(), "receipt": Kind::Receipt.typ(), "checkpoint": Kind::Checkpoint.typ(), "claim": Kind::Credential.typ() },
        },
        "currency": "EUR",
        "limits": limits,
        "tools": OPERATIONS.iter().map(tool).collect::<Vec<_>>(),
    })
}
