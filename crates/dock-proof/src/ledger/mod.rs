//! One hash chain for each kitchen.

pub mod event;
pub mod verify;
mod words;

use dock_rules::kitchen::Head;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::digest::{base64url, canonical, sha256_hex};
use crate::{Invalid, random};
use event::Event;

/// The `prev` of a chain's first entry.
pub const GENESIS: &str = "0000000000000000000000000000000000000000000000000000000000000000";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub seq: i64,
    pub at: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// `agent:ID`, `person:ID`, `staff:ID`, `buyer`, `organisation`, `wholesaler` or `dock`.
    pub actor: String,
    pub data: Value,
    pub prev: String,
    /// The hex SHA-256 of the RFC 8785 form of the entry without `hash` and `text`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub hash: String,
    /// The entry in plain words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
}

/// A new entry: the exact text that was hashed, and the head that it makes.
pub struct Link {
    pub canonical: String,
    pub head: Head,
}

pub fn link(head: &Head, at: Timestamp, actor: &str, event: &Event) -> Link {
    #[derive(Serialize)]
    struct Hashed<'a> {
        seq: i64,
        at: String,
        actor: &'a str,
        #[serde(flatten)]
        event: &'a Event,
        prev: &'a str,
    }
    let (seq, prev) = (head.seq + 1, if head.seq == 0 { GENESIS } else { &head.hash });
    let canonical = canonical(&Hashed { seq, at: format!("{at:.3}"), actor, event, prev });
    Link { head: Head { seq, hash: sha256_hex(&canonical) }, canonical }
}

impl Entry {
    /// The entry in plain words, from its `data` alone.
    pub fn rebuild_text(&self) -> Result<String, Invalid> {
        let event = serde_json::json!({ "type": self.kind, "data": self.data });
        let event = Event::deserialize(event)
            .map_err(|error| Invalid(format!("entry {} cannot be read: {error}", self.seq)))?;
        Ok(words::of(&event, &self.actor))
    }

    fn rebuild_hash(&self) -> String {
        sha256_hex(canonical(&Self { hash: String::new(), text: String::new(), ..self.clone() }))
    }
}

/// A person's name or words. The chain holds only the digest, so they can be erased without breaking it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Private {
    /// The hex SHA-256 of `salt` followed by `text`.
    pub digest: String,
    pub salt: String,
    pub text: String,
}

impl Private {
    pub fn new(text: &str) -> Self {
        let salt = base64url(random::bytes::<16>());
        Self { digest: sha256_hex([&salt, text].concat()), salt, text: text.to_owned() }
    }
}

/// The wholesaler's signed word on a chain's head, and on the entries given with it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub iat: i64,
    pub kitchen: String,
    pub head: Head,
    pub hashes: Vec<String>,
}
