//! Reading a few values out of a reply. Building its whole tree would take CPU from the server.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use hyper::body::Bytes;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

const SHOWN_BYTES_MAX: usize = 1500;

/// JSON text.
#[derive(Default)]
pub struct Reply(pub Bytes);

impl Reply {
    /// The part at a path such as `products/0/id`.
    pub fn part(&self, path: &str) -> Result<Self> {
        Ok(Self(self.0.slice_ref(self.text(path)?.as_bytes())))
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        serde_json::from_str(self.text(path)?).with_context(|| format!("{path} is wrong in {self}"))
    }

    pub fn text(&self, path: &str) -> Result<&str> {
        let found = str::from_utf8(&self.0).ok().and_then(|whole| path.split('/').try_fold(whole, child));
        found.filter(|text| *text != "null").with_context(|| format!("{path} is missing from {self}"))
    }
}

fn child<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    let child = match key.parse::<usize>() {
        Ok(index) => *serde_json::from_str::<Vec<&RawValue>>(json).ok()?.get(index)?,
        Err(_) => *serde_json::from_str::<BTreeMap<&str, &RawValue>>(json).ok()?.get(key)?,
    };
    Some(child.get())
}

impl std::fmt::Display for Reply {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        String::from_utf8_lossy(&self.0[..self.0.len().min(SHOWN_BYTES_MAX)]).fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_finds_only_what_is_there() {
        let reply = Reply(r#"{"products":[{"id":"a","live":null}]}"#.into());
        assert_eq!(reply.part("products/0").unwrap().get::<String>("id").unwrap(), "a");
        for missing in ["products/1", "products/0/live", "products/id", "order"] {
            assert!(reply.text(missing).is_err(), "{missing}");
        }
    }
}
