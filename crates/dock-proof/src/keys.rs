//! Ed25519 keys as JSON Web Keys (RFC 8037).

use aws_lc_rs::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::{Deserialize, Serialize};

use crate::digest::{base64url, from_base64url, sha256};
use crate::{Invalid, ensure, random};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Jwk {
    pub kty: String,
    pub crv: String,
    pub x: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub d: Option<String>,
    pub kid: String,
    pub alg: String,
    #[serde(rename = "use")]
    pub purpose: String,
}

impl Jwk {
    fn from_json(json: &str) -> Result<Self, Invalid> {
        // The parser's own message could quote a private key.
        let jwk: Self = serde_json::from_str(json).map_err(|_| Invalid("the key is not a JSON Web Key".into()))?;
        ensure(jwk.is_ed25519(), "the key is not an Ed25519 JSON Web Key (kty OKP, crv Ed25519)")?;
        Ok(jwk)
    }

    fn is_ed25519(&self) -> bool {
        self.kty == "OKP" && self.crv == "Ed25519"
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey([u8; 32]);

impl PublicKey {
    /// From the `x` of a JWK.
    pub fn from_x(x: &str) -> Result<Self, Invalid> {
        from_base64url(x)?.try_into().map(Self).map_err(|_| Invalid("the key's x is not 32 bytes long".into()))
    }

    /// Refuses a private key, which must never leave its owner.
    pub fn from_jwk(json: &str) -> Result<Self, Invalid> {
        let jwk = Jwk::from_json(json)?;
        ensure(jwk.d.is_none(), "the key is a private one (it has d); give the public key")?;
        Self::from_x(&jwk.x)
    }

    pub fn x(&self) -> String {
        base64url(self.0)
    }

    /// The RFC 7638 thumbprint.
    pub fn kid(&self) -> String {
        base64url(sha256(format!(r#"{{"crv":"Ed25519","kty":"OKP","x":"{}"}}"#, self.x())))
    }

    pub fn jwk(&self) -> Jwk {
        let (kty, crv, alg, purpose) = ("OKP".into(), "Ed25519".into(), "EdDSA".into(), "sig".into());
        Jwk { kty, crv, x: self.x(), d: None, kid: self.kid(), alg, purpose }
    }

    pub(crate) fn has_signed(&self, message: &[u8], signature: &[u8]) -> bool {
        UnparsedPublicKey::new(&ED25519, self.0).verify(message, signature).is_ok()
    }
}

pub struct SigningKey {
    seed: Vec<u8>,
    pair: Ed25519KeyPair,
    kid: String,
}

impl SigningKey {
    pub fn generate() -> Self {
        Self::from_seed(random::bytes::<32>().to_vec()).expect("any 32 bytes are a key")
    }

    pub fn from_jwk(json: &str) -> Result<Self, Invalid> {
        let jwk = Jwk::from_json(json)?;
        let seed =
            jwk.d.ok_or_else(|| Invalid("the key is a public one (it has no d); give the private key".into()))?;
        let key = Self::from_seed(from_base64url(&seed)?)?;
        ensure(key.public().x() == jwk.x, "the key's x does not belong to its d")?;
        Ok(key)
    }

    fn from_seed(seed: Vec<u8>) -> Result<Self, Invalid> {
        let pair = Ed25519KeyPair::from_seed_unchecked(&seed)
            .map_err(|_| Invalid("the key's d is not 32 bytes long".into()))?;
        let mut key = Self { seed, pair, kid: String::new() };
        key.kid = key.public().kid();
        Ok(key)
    }

    pub fn kid(&self) -> &str {
        &self.kid
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.pair.public_key().as_ref().try_into().expect("an Ed25519 public key is 32 bytes long"))
    }

    pub fn private_jwk(&self) -> Jwk {
        Jwk { d: Some(base64url(&self.seed)), ..self.public().jwk() }
    }

    pub(crate) fn sign(&self, message: &[u8]) -> impl AsRef<[u8]> + use<> {
        self.pair.sign(message)
    }
}

/// An RFC 7517 JWK Set: the wholesaler's published keys, retired ones too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeySet {
    pub keys: Vec<Jwk>,
}

impl KeySet {
    pub(crate) fn find(&self, kid: &str) -> Result<PublicKey, Invalid> {
        let jwk = self.keys.iter().find(|jwk| jwk.kid == kid && jwk.is_ed25519());
        PublicKey::from_x(&jwk.ok_or_else(|| Invalid("the key that signed it is not in the key set".into()))?.x)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_of_rfc_8037_has_its_published_thumbprint() {
        let jwk = r#"{"kty":"OKP","crv":"Ed25519","d":"nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A",
            "x":"11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"}"#;
        assert_eq!(SigningKey::from_jwk(jwk).unwrap().kid(), "kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k");
        assert!(PublicKey::from_jwk(jwk).unwrap_err().0.contains("private"));
    }
}
