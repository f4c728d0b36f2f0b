//! The operations of the binary under test, as its OpenAPI document lists them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use hyper::Method;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::client::Client;

const BASE: &str = "/api/v1";

pub struct Route {
    pub method: Method,
    path: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Described {
    operation_id: String,
}

/// By the operation's name.
pub async fn discover(client: &mut Client) -> Result<BTreeMap<String, Route>> {
    let document = client.get(&format!("{BASE}/openapi.json?audience=agent")).await?;
    let mut routes = BTreeMap::new();
    for (path, methods) in document.get::<BTreeMap<String, BTreeMap<String, Described>>>("paths")? {
        for (method, Described { operation_id }) in methods {
            let path = [BASE, path.trim_start_matches(BASE)].concat();
            routes.insert(operation_id, Route { method: method.to_uppercase().parse()?, path });
        }
    }
    Ok(routes)
}

impl Route {
    /// Puts each field of `input` where REST takes it: in the path, and the rest in the query or the body.
    pub fn target_and_body(&self, input: Value) -> Result<(String, String)> {
        let mut fields: Map<String, Value> = serde_json::from_value(input)?;
        let segments = self.path.split('/').map(|segment| match segment.strip_prefix('{') {
            Some(name) => fields.remove(name.trim_end_matches('}')).as_ref().map(plain),
            None => Some(segment.to_owned()),
        });
        let segments: Option<Vec<_>> = segments.collect();
        let path = segments.with_context(|| format!("the input does not fill {}", self.path))?.join("/");
        if self.method != Method::GET {
            return Ok((path, serde_json::to_string(&fields)?));
        }
        let mut query = form_urlencoded::Serializer::new(String::new());
        for (name, value) in &fields {
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            query.extend_pairs(items.iter().map(|item| (name, plain(item))));
        }
        Ok((format!("{path}?{}", query.finish()), String::new()))
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
