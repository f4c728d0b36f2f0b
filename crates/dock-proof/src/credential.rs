//! What the wholesaler says of a product, as W3C Verifiable Credentials (Data Model 2.0) secured with JOSE.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::keys::{KeySet, SigningKey};
use crate::token::{self, Kind};
use crate::{Invalid, ensure, random};

pub const ISSUER: &str = "urn:dock:wholesaler";
pub const LIFETIME_MAX: SignedDuration = SignedDuration::from_hours(24);
const CONTEXT: &str = "https://www.w3.org/ns/credentials/v2";
const BASE_TYPE: &str = "VerifiableCredential";

/// The credential, with the JWT claims that let a plain JOSE library check its audience and time.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Credential {
    #[serde(rename = "@context")]
    context: Vec<String>,
    id: String,
    #[serde(rename = "type")]
    pub types: Vec<String>,
    issuer: String,
    pub valid_from: Timestamp,
    pub valid_until: Timestamp,
    pub credential_subject: Value,
    iss: String,
    /// The buyer's organisation.
    pub aud: String,
    /// The product's id.
    pub sub: String,
    jti: String,
    nbf: i64,
    exp: i64,
}

/// What is to be said, about which product, to whom, and for how long.
pub struct Statement<'a> {
    pub kind: &'a str,
    pub product_id: &'a str,
    pub org: &'a str,
    pub subject: Value,
    pub lifetime: SignedDuration,
}

impl Statement<'_> {
    pub fn credential(self, now: Timestamp) -> Credential {
        let valid_from = now - SignedDuration::from_nanos(now.subsec_nanosecond().into());
        let valid_until = valid_from + self.lifetime.min(LIFETIME_MAX);
        let id = format!("urn:dock:{}", random::id("claim", now));
        Credential {
            context: vec![CONTEXT.into()],
            jti: id.clone(),
            id,
            types: vec![BASE_TYPE.into(), self.kind.into()],
            issuer: ISSUER.into(),
            valid_from,
            valid_until,
            credential_subject: self.subject,
            iss: ISSUER.into(),
            aud: self.org.into(),
            sub: self.product_id.into(),
            nbf: valid_from.as_second(),
            exp: valid_until.as_second(),
        }
    }

    pub fn sign(self, key: &SigningKey, now: Timestamp) -> String {
        token::sign(key, Kind::Credential, &self.credential(now))
    }
}

/// Checks the signature, the time and, if `org` is given, that it is addressed to that organisation.
pub fn verify(token: &str, keys: &KeySet, org: Option<&str>, now: Timestamp) -> Result<Credential, Invalid> {
    let credential: Credential = token::open(token, Kind::Credential, keys)?;
    ensure(
        credential.valid_from <= now + SignedDuration::from_secs(dock_rules::mandate::CLOCK_SKEW_SECONDS),
        "it is not valid yet",
    )?;
    ensure(now < credential.valid_until, format!("it expired at {}", credential.valid_until))?;
    ensure(org.is_none_or(|org| org == credential.aud), "it is addressed to another organisation")?;
    Ok(credential)
}
