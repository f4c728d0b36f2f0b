//! The online passkey ceremonies: making one, signing in, and deciding an order. Each needs user verification.
//!
//! Every challenge is derived from a [`Nonce`], so the state that webauthn-rs wants kept between the two halves of a
//! ceremony is built again for the second half. The caller spends the nonce.

use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::signature::{
    ECDSA_P256_SHA256_ASN1, ParsedPublicKey, RSA_PKCS1_2048_8192_SHA256, RsaPublicKeyComponents,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;
use webauthn_rs_core::WebauthnCore;
use webauthn_rs_core::error::WebauthnError;
use webauthn_rs_core::proto::{
    AuthenticationState, COSEAlgorithm, COSEKey, COSEKeyType, Credential, PublicKeyCredential, RegistrationState,
    UserVerificationPolicy,
};

use crate::approval::{self, Approval, Evidence, Verdict};
use crate::digest::{base64url, sha256};
use crate::nonce::{self, Nonce};
use crate::{Invalid, ensure};

/// webauthn-rs 0.6 refuses EdDSA keys, so offering them would only let a device make a passkey that cannot enrol.
const ALGORITHMS: [COSEAlgorithm; 2] = [COSEAlgorithm::ES256, COSEAlgorithm::RS256];
/// WebAuthn's own limit.
const ID_BYTES_MAX: usize = 1023;

/// The public half of an enrolled passkey.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Passkey(Credential);

impl Passkey {
    pub fn id(&self) -> String {
        base64url(&self.0.cred_id)
    }

    /// A DER SubjectPublicKeyInfo, as base64url.
    pub fn public_key(&self) -> Result<String, Invalid> {
        spki(&self.0.cred).map(base64url)
    }
}

/// A device's unchecked answer to a challenge.
pub struct Assertion(PublicKeyCredential);

impl Assertion {
    pub fn from_json(json: &str) -> Result<Self, Invalid> {
        read(json).map(Self)
    }

    pub fn passkey_id(&self) -> String {
        base64url(&self.0.raw_id)
    }
}

/// Whom a new passkey is for, as the device will list it.
pub struct Holder {
    pub id: String,
    pub label: String,
}

/// One decision on one order.
#[derive(Clone, Copy)]
pub struct Ruling<'a> {
    pub approver_id: &'a str,
    pub order_digest: &'a str,
    pub verdict: Verdict,
}

/// What a browser needs to ask a device.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Prompt {
    /// To be sent back with the answer.
    nonce: String,
    public_key: Value,
}

impl Prompt {
    fn new(options: &impl Serialize, nonce: &Nonce, challenge: [u8; 32]) -> Self {
        Self { nonce: nonce.as_str().to_owned(), public_key: with_challenge(options, challenge) }
    }
}

/// The relying party: passkeys are bound to the public URL's host, and answers to its exact origin.
pub struct Site {
    core: WebauthnCore,
    rp_id: String,
    origin: String,
}

impl Site {
    pub fn new(name: &str, public_url: &Url) -> Self {
        let (rp_id, timeout) = (public_url.host_str().unwrap_or_default(), nonce::LIFETIME.unsigned_abs());
        let core = WebauthnCore::new_unsafe_experts_only(name, rp_id, vec![public_url.clone()], timeout, None, None);
        Self { core, rp_id: rp_id.to_owned(), origin: public_url.origin().ascii_serialization() }
    }

    pub fn ask_to_enrol(&self, holder: &Holder, nonce: &Nonce) -> Result<Prompt, Invalid> {
        Ok(Prompt::new(&self.registration(holder)?.0, nonce, sha256(nonce.as_str())))
    }

    pub fn enrol(&self, holder: &Holder, nonce: &Nonce, answer_json: &str) -> Result<Passkey, Invalid> {
        let state = restate(&self.registration(holder)?.1, sha256(nonce.as_str()))?;
        let credential = self.core.register_credential(&read(answer_json)?, &state, None)?;
        ensure(credential.cred_id.len() <= ID_BYTES_MAX, "the passkey's id is too long")?;
        Ok(Passkey(credential))
    }

    /// With no `passkeys`, the device offers whichever it has for this site.
    pub fn ask_who(&self, passkeys: &[Passkey], nonce: &Nonce) -> Result<Prompt, Invalid> {
        Ok(Prompt::new(&self.authentication(passkeys)?.0, nonce, sha256(nonce.as_str())))
    }

    /// Moves the passkey's counter on, so it must be saved afterwards.
    pub fn identify(&self, passkey: &mut Passkey, nonce: &Nonce, answer: &Assertion) -> Result<(), Invalid> {
        self.check(passkey, sha256(nonce.as_str()), answer)
    }

    pub fn ask_to_decide(&self, passkeys: &[Passkey], ruling: Ruling<'_>, nonce: &Nonce) -> Result<Prompt, Invalid> {
        let challenge = approval::challenge(ruling.order_digest, ruling.verdict, nonce.as_str());
        Ok(Prompt::new(&self.authentication(passkeys)?.0, nonce, challenge))
    }

    /// Moves the passkey's counter on, so it must be saved afterwards.
    pub fn decide(
        &self,
        passkey: &mut Passkey,
        ruling: Ruling<'_>,
        nonce: &Nonce,
        answer: &Assertion,
    ) -> Result<Approval, Invalid> {
        self.check(passkey, approval::challenge(ruling.order_digest, ruling.verdict, nonce.as_str()), answer)?;
        let response = &answer.0.response;
        let evidence = Evidence {
            approver_id: ruling.approver_id.to_owned(),
            decision: ruling.verdict,
            order_digest: ruling.order_digest.to_owned(),
            nonce: nonce.as_str().to_owned(),
            credential_id: passkey.id(),
            alg: passkey.0.cred.type_ as i64,
            public_key: passkey.public_key()?,
            rp_id: self.rp_id.clone(),
            origin: self.origin.clone(),
            authenticator_data: base64url(&response.authenticator_data),
            client_data_json: base64url(&response.client_data_json),
            signature: base64url(&response.signature),
        };
        // Nothing is accepted online that would later fail offline.
        evidence.verify(ruling.order_digest)?;
        Ok(Approval::new(evidence))
    }

    fn check(&self, passkey: &mut Passkey, challenge: [u8; 32], answer: &Assertion) -> Result<(), Invalid> {
        let state = restate(&self.authentication(&[])?.1, challenge)?;
        let seen = self.core.authenticate_single_credential(&answer.0, &state, &passkey.0)?;
        passkey.0.counter = seen.counter();
        passkey.0.backup_state = seen.backup_state();
        passkey.0.backup_eligible = seen.backup_eligible();
        Ok(())
    }

    fn registration(&self, holder: &Holder) -> Result<(impl Serialize + use<>, RegistrationState), Invalid> {
        let builder = self
            .core
            .new_challenge_register_builder(holder.id.as_bytes(), &holder.label, &holder.label)?
            .user_verification_policy(UserVerificationPolicy::Required)
            .credential_algorithms(ALGORITHMS.to_vec())
            .require_resident_key(true);
        let (options, state) = self.core.generate_challenge_register(builder)?;
        Ok((options.public_key, state))
    }

    fn authentication(&self, passkeys: &[Passkey]) -> Result<(impl Serialize + use<>, AuthenticationState), Invalid> {
        let credentials = passkeys.iter().map(|passkey| passkey.0.clone()).collect();
        let builder = self
            .core
            .new_challenge_authenticate_builder(credentials, Some(UserVerificationPolicy::Required))?
            .allow_backup_eligible_upgrade(true);
        let (options, state) = self.core.generate_challenge_authenticate(builder)?;
        Ok((options.public_key, state))
    }
}

impl From<WebauthnError> for Invalid {
    fn from(error: WebauthnError) -> Self {
        Self(error.to_string())
    }
}

fn read<T: DeserializeOwned>(json: &str) -> Result<T, Invalid> {
    serde_json::from_str(json).map_err(|_| Invalid("the device's answer cannot be read".into()))
}

/// webauthn-rs picks its own challenge and has no setter, but its options and states serialise.
fn with_challenge(ceremony: &impl Serialize, challenge: [u8; 32]) -> Value {
    let mut fields = json!(ceremony);
    fields["challenge"] = base64url(challenge).into();
    fields
}

fn restate<T: Serialize + DeserializeOwned>(state: &T, challenge: [u8; 32]) -> Result<T, Invalid> {
    serde_json::from_value(with_challenge(state, challenge)).map_err(|error| Invalid(error.to_string()))
}

/// The key as a DER SubjectPublicKeyInfo.
fn spki(key: &COSEKey) -> Result<Vec<u8>, Invalid> {
    let parsed = match &key.key {
        COSEKeyType::EC_EC2(point) => {
            ParsedPublicKey::new(&ECDSA_P256_SHA256_ASN1, [&[4], &point.x[..], &point.y[..]].concat()).ok()
        }
        COSEKeyType::RSA(rsa) => RsaPublicKeyComponents { n: &rsa.n[..], e: &rsa.e[..] }
            .to_parsed_public_key(&RSA_PKCS1_2048_8192_SHA256)
            .ok(),
        COSEKeyType::EC_OKP(_) => None,
    };
    let der = parsed.and_then(|key| key.as_der().ok()).map(|der| der.as_ref().to_vec());
    der.ok_or_else(|| Invalid("the passkey's public key is of a kind that Dock cannot use".into()))
}
