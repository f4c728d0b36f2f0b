//! Tokens that a buyer's organisation signs: mandates, and their retirement.

use std::ops::Deref;

use dock_rules::kitchen::Profile;
use dock_rules::mandate::{AUDIENCE, CLOCK_SKEW_SECONDS, Mandate};
use dock_rules::rule::{Finding, Rule};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::digest::sha256_hex;
use crate::keys::PublicKey;
use crate::token::{Kind, Unverified};
use crate::{Invalid, ensure};

/// Who a token says it is from and for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parties {
    pub iss: String,
    pub aud: Value,
    pub kitchen: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wholesaler: Option<String>,
}

/// Ends the mandates of all a kitchen's agents that were issued up to `iat`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Retirement {
    #[serde(flatten)]
    pub parties: Parties,
    pub iat: i64,
}

/// A token as presented: nothing in it is trusted until its kitchen's key has been tried.
pub struct Presented<'a> {
    text: &'a str,
    kind: Kind,
    token: Unverified<'a>,
    parties: Parties,
}

/// A mandate that its kitchen's organisation signed. It starts life in [`Presented::into_mandate`].
#[derive(Debug)]
pub struct VerifiedMandate {
    claims: Mandate,
    digest: String,
    signer: String,
}

fn refused(kind: Kind) -> impl Fn(Invalid) -> Finding {
    move |cause| Finding::new(Rule::MandateSignature, format!("The {kind} is refused: {cause}."))
}

const NOT_THE_ORGANISATION: &str = "it is not signed by that kitchen's organisation";

impl<'a> Presented<'a> {
    pub fn parse(text: &'a str, kind: Kind) -> Result<Self, Finding> {
        let token = Unverified::parse(text, kind).map_err(refused(kind))?;
        Ok(Self { text, kind, parties: token.claims().map_err(refused(kind))?, token })
    }

    pub fn kitchen(&self) -> &str {
        &self.parties.kitchen
    }

    /// An unknown kitchen reads like a wrong key, so that nobody learns which kitchens exist.
    fn verify<'k>(&self, kitchen: Option<&'k Profile>, public_url: &str, now: Timestamp) -> Result<&'k str, Invalid> {
        let Parties { iss, aud, wholesaler, .. } = &self.parties;
        let key = kitchen.filter(|profile| profile.org == *iss).map(|profile| profile.key_at(now));
        let key = key.filter(|key| PublicKey::from_x(key).and_then(|key| self.token.verify(&key)).is_ok());
        let key = key.ok_or_else(|| Invalid(NOT_THE_ORGANISATION.into()))?;
        ensure(
            aud == AUDIENCE || aud.as_array().is_some_and(|all| all.iter().any(|aud| aud == AUDIENCE)),
            "its aud is not dock",
        )?;
        ensure(
            wholesaler.as_ref().is_none_or(|url| url.trim_end_matches('/') == public_url),
            "it is for another wholesaler",
        )?;
        Ok(key)
    }

    pub fn into_mandate(
        self,
        kitchen: Option<&Profile>,
        public_url: &str,
        now: Timestamp,
    ) -> Result<VerifiedMandate, Finding> {
        let signer = self.verify(kitchen, public_url, now).map_err(refused(self.kind))?.to_owned();
        Ok(VerifiedMandate { claims: Mandate::from_json(&self.token.payload)?, digest: sha256_hex(self.text), signer })
    }

    pub fn into_retirement(
        self,
        kitchen: Option<&Profile>,
        public_url: &str,
        now: Timestamp,
    ) -> Result<Retirement, Finding> {
        self.verify(kitchen, public_url, now).map_err(refused(self.kind))?;
        let retirement: Retirement = self.token.claims().map_err(refused(self.kind))?;
        if retirement.iat > now.as_second() + CLOCK_SKEW_SECONDS {
            return Err(Finding::new(Rule::MandateWindow, "The retirement is dated in the future (iat)."));
        }
        Ok(retirement)
    }
}

impl VerifiedMandate {
    /// A mandate that was verified earlier, from the parts that were stored then. The token itself is never stored.
    pub fn restore(claims: Mandate, digest: String, signer: String) -> Self {
        Self { claims, digest, signer }
    }

    /// The public key that signed it.
    pub fn signer(&self) -> &str {
        &self.signer
    }

    /// The hex SHA-256 of the token.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// What can change after the signature was checked: the time, the kitchen's key, and later mandates.
    pub fn check_standing(&self, kitchen: &Profile, now: Timestamp) -> Result<(), Finding> {
        ensure(kitchen.key_at(now) == self.signer && kitchen.org == self.iss, NOT_THE_ORGANISATION)
            .map_err(refused(Kind::Mandate))?;
        self.check_window(now)?;
        kitchen.check_standing(self)
    }
}

impl Deref for VerifiedMandate {
    type Target = Mandate;

    fn deref(&self) -> &Mandate {
        &self.claims
    }
}
