//! A passkey's decision on one order, and the evidence of it that a receipt carries.

use aws_lc_rs::signature::{
    ECDSA_P256_SHA256_ASN1, ED25519, RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey, VerificationAlgorithm,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::digest::{base64url, canonical, from_base64url, sha256};
use crate::{Invalid, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Approve,
    Decline,
}

/// What the passkey signs: this order, this decision, and a nonce that is used once.
pub fn challenge(order_digest: &str, verdict: Verdict, nonce: &str) -> [u8; 32] {
    sha256(canonical(&json!({ "orderDigest": order_digest, "decision": verdict, "nonce": nonce })))
}

/// A WebAuthn assertion, with all that checking it takes. Bytes are base64url.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    pub approver_id: String,
    pub decision: Verdict,
    pub order_digest: String,
    pub nonce: String,
    pub credential_id: String,
    /// The COSE algorithm: -7 (ES256), -8 (EdDSA) or -257 (RS256).
    pub alg: i64,
    /// A DER SubjectPublicKeyInfo.
    pub public_key: String,
    pub rp_id: String,
    pub origin: String,
    pub authenticator_data: String,
    #[serde(rename = "clientDataJSON")]
    pub client_data_json: String,
    pub signature: String,
}

#[derive(Deserialize)]
struct ClientData {
    #[serde(rename = "type")]
    ceremony: String,
    challenge: String,
    origin: String,
}

/// The user-present and user-verified bits of the authenticator data's flags.
const PRESENT_AND_VERIFIED: u8 = 0b101;

impl Evidence {
    /// Checks that the passkey signed its decision on the order with `order_digest`, after verifying its user.
    pub fn verify(&self, order_digest: &str) -> Result<(), Invalid> {
        let (authenticator, client_json) =
            (from_base64url(&self.authenticator_data)?, from_base64url(&self.client_data_json)?);
        let client: ClientData = serde_json::from_slice(&client_json)
            .map_err(|_| Invalid("the passkey's client data cannot be read".into()))?;
        let expected = base64url(challenge(order_digest, self.decision, &self.nonce));
        ensure(
            self.order_digest == order_digest && client.challenge == expected,
            "the passkey signed another order or decision",
        )?;
        ensure(client.ceremony == "webauthn.get", "the passkey's answer is not an assertion")?;
        ensure(
            client.origin == self.origin && authenticator.starts_with(&sha256(&self.rp_id)),
            "the passkey signed for another site",
        )?;
        let verified = authenticator.get(32).is_some_and(|flags| flags & PRESENT_AND_VERIFIED == PRESENT_AND_VERIFIED);
        ensure(verified, "the passkey did not verify its user")?;

        let algorithm: &'static dyn VerificationAlgorithm = match self.alg {
            -7 => &ECDSA_P256_SHA256_ASN1,
            -8 => &ED25519,
            -257 => &RSA_PKCS1_2048_8192_SHA256,
            other => return Err(Invalid(format!("the passkey's algorithm {other} is unknown"))),
        };
        let signed = [&authenticator[..], &sha256(client_json)].concat();
        let key = UnparsedPublicKey::new(algorithm, from_base64url(&self.public_key)?);
        ensure(key.verify(&signed, &from_base64url(&self.signature)?).is_ok(), "the passkey's signature does not match")
    }
}

/// Evidence that has been checked against an enrolled passkey. Only that check makes one.
#[derive(Clone, Debug)]
pub struct Approval(Evidence);

impl Approval {
    pub(crate) fn new(evidence: Evidence) -> Self {
        Self(evidence)
    }

    pub fn evidence(&self) -> &Evidence {
        &self.0
    }
}
