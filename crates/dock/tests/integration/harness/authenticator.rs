//! A passkey in software: it answers WebAuthn's options as a browser and a device would together.

use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::rsa::KeySize;
use aws_lc_rs::signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, KeyPair, RSA_PKCS1_SHA256, RsaKeyPair};
use dock_proof::digest::{base64url, sha256};
use dock_proof::random;
use serde_cbor_2::Value as Cbor;
use serde_json::{Value, json};

const USER_PRESENT: u8 = 0x01;
const USER_VERIFIED: u8 = 0x04;
const HAS_CREDENTIAL: u8 = 0x40;

enum Key {
    Es256(EcdsaKeyPair),
    Rs256(RsaKeyPair),
}

/// Like a synced passkey, it keeps no signature counter, so only Dock's own nonces stop a replay.
pub struct Authenticator {
    key: Key,
    id: [u8; 16],
    /// False for a device that is only touched, with no fingerprint or PIN.
    pub verifies_user: bool,
}

impl Authenticator {
    pub fn es256() -> Self {
        Self::of(Key::Es256(EcdsaKeyPair::generate(&ECDSA_P256_SHA256_ASN1_SIGNING).unwrap()))
    }

    pub fn rs256() -> Self {
        Self::of(Key::Rs256(RsaKeyPair::generate(KeySize::Rsa2048).unwrap()))
    }

    fn of(key: Key) -> Self {
        Self { key, id: random::bytes(), verifies_user: true }
    }

    /// Makes the passkey if `options` name a user, and otherwise signs their challenge.
    pub fn answer(&self, options: &Value, origin: &str) -> String {
        let is_new = options.get("user").is_some();
        let ceremony = if is_new { "webauthn.create" } else { "webauthn.get" };
        let client = json!({ "type": ceremony, "challenge": options["challenge"], "origin": origin }).to_string();
        let mut response = if is_new {
            json!({ "attestationObject": base64url(self.attestation(&options["rp"]["id"])) })
        } else {
            let data = self.data(&options["rpId"], 0);
            let signature = self.sign(&[&data[..], &sha256(&client)].concat());
            json!({ "authenticatorData": base64url(data), "signature": base64url(signature), "userHandle": null })
        };
        response["clientDataJSON"] = base64url(client).into();
        let id = base64url(self.id);
        json!({ "id": id, "rawId": id, "type": "public-key", "response": response }).to_string()
    }

    fn data(&self, rp_id: &Value, more_flags: u8) -> Vec<u8> {
        let flags = USER_PRESENT | more_flags | if self.verifies_user { USER_VERIFIED } else { 0 };
        let counter = 0_u32.to_be_bytes();
        [&sha256(rp_id.as_str().unwrap())[..], &[flags], &counter].concat()
    }

    fn attestation(&self, rp_id: &Value) -> Vec<u8> {
        let (model, id_length) = ([0; 16], (self.id.len() as u16).to_be_bytes());
        let data = [&self.data(rp_id, HAS_CREDENTIAL)[..], &model, &id_length, &self.id, &self.cose_key()].concat();
        let fields =
            [("fmt", Cbor::Text("none".into())), ("attStmt", Cbor::Map([].into())), ("authData", Cbor::Bytes(data))];
        cbor_map(fields.map(|(name, value)| (Cbor::Text(name.into()), value)))
    }

    /// The labels are RFC 9052's: 1 is the key's type, 3 its algorithm, and the negative ones its parts.
    fn cose_key(&self) -> Vec<u8> {
        let (int, bytes) = (Cbor::Integer, |bytes: &[u8]| Cbor::Bytes(bytes.to_vec()));
        let fields = match &self.key {
            Key::Es256(key) => {
                let (x, y) = key.public_key().as_ref()[1..].split_at(32);
                vec![(1, int(2)), (3, int(-7)), (-1, int(1)), (-2, bytes(x)), (-3, bytes(y))]
            }
            Key::Rs256(key) => {
                let (n, e) = (key.public_key().modulus(), key.public_key().exponent());
                let (n, e) = (n.big_endian_without_leading_zero(), e.big_endian_without_leading_zero());
                vec![(1, int(3)), (3, int(-257)), (-1, bytes(n)), (-2, bytes(e))]
            }
        };
        cbor_map(fields.into_iter().map(|(label, value)| (int(label), value)))
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        match &self.key {
            Key::Es256(key) => key.sign(&SystemRandom::new(), message).unwrap().as_ref().to_vec(),
            Key::Rs256(key) => {
                let mut signature = vec![0; key.public_modulus_len()];
                key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message, &mut signature).unwrap();
                signature
            }
        }
    }
}

fn cbor_map(fields: impl IntoIterator<Item = (Cbor, Cbor)>) -> Vec<u8> {
    serde_cbor_2::to_vec(&Cbor::Map(fields.into_iter().collect())).unwrap()
}
