//! Compact JWS. Each kind of token has its own `typ`, and opens only as that kind.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::digest::{base64url, from_base64url, to_json};
use crate::keys::{KeySet, PublicKey, SigningKey};
use crate::{Invalid, ensure};

const ALGORITHM: &str = "EdDSA";

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Mandate,
    Retirement,
    Quote,
    Receipt,
    Checkpoint,
    Credential,
}

impl Kind {
    pub fn typ(self) -> &'static str {
        match self {
            Self::Mandate => "mandate+jwt",
            Self::Retirement => "retirement+jwt",
            Self::Quote => "quote+jws",
            Self::Receipt => "order+jws",
            Self::Checkpoint => "checkpoint+jws",
            Self::Credential => "vc+jwt",
        }
    }
}

#[derive(Deserialize)]
struct Header {
    alg: String,
    #[serde(default)]
    typ: String,
    #[serde(default)]
    kid: String,
    crit: Option<Vec<String>>,
}

pub fn sign(key: &SigningKey, kind: Kind, payload: &impl Serialize) -> String {
    let content = if kind == Kind::Credential { r#","cty":"vc""# } else { "" };
    let header = format!(r#"{{"alg":"{ALGORITHM}","typ":"{}"{content},"kid":"{}"}}"#, kind.typ(), key.kid());
    let signed = [base64url(header), base64url(to_json(payload))].join(".");
    let signature = base64url(key.sign(signed.as_bytes()));
    signed + "." + &signature
}

/// The payload of a token that one of the wholesaler's `keys` signed as `kind`.
pub fn open<T: DeserializeOwned>(token: &str, kind: Kind, keys: &KeySet) -> Result<T, Invalid> {
    let token = Unverified::parse(token, kind)?;
    token.verify(&keys.find(&token.kid)?)?;
    token.claims()
}

/// A token of the right kind whose signature is still to be checked.
pub(crate) struct Unverified<'a> {
    kid: String,
    signed: &'a str,
    signature: Vec<u8>,
    pub payload: Vec<u8>,
}

impl<'a> Unverified<'a> {
    pub fn parse(token: &'a str, kind: Kind) -> Result<Self, Invalid> {
        let malformed = || Invalid("it is not a compact JWS".into());
        let (signed, signature) = token.rsplit_once('.').ok_or_else(malformed)?;
        let (header, payload) = signed.split_once('.').ok_or_else(malformed)?;
        let header: Header = serde_json::from_slice(&from_base64url(header)?).map_err(|_| malformed())?;
        ensure(header.alg == ALGORITHM, "its alg is not EdDSA")?;
        ensure(header.typ == kind.typ(), format!("it is not a {kind}: its typ is not {}", kind.typ()))?;
        ensure(header.crit.is_none(), "it has critical header fields")?;
        Ok(Self { kid: header.kid, signed, signature: from_base64url(signature)?, payload: from_base64url(payload)? })
    }

    pub fn verify(&self, key: &PublicKey) -> Result<(), Invalid> {
        ensure(key.has_signed(self.signed.as_bytes(), &self.signature), "its signature does not match")
    }

    pub fn claims<T: DeserializeOwned>(&self) -> Result<T, Invalid> {
        serde_json::from_slice(&self.payload).map_err(|error| Invalid(format!("its payload cannot be read: {error}")))
    }
}
