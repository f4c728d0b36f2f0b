//! Every kind of token against every verifier. One key signs them all, so only their kind can tell them apart.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use aws_lc_rs::signature::Ed25519KeyPair;
use dock_proof::credential::{self, LIFETIME_MAX, Statement};
use dock_proof::digest::{base64url, from_base64url};
use dock_proof::keys::{KeySet, SigningKey};
use dock_proof::ledger::verify;
use dock_proof::mandate::Presented;
use dock_proof::receipt;
use dock_proof::token::{self, Kind};
use dock_rules::kitchen::Profile;
use dock_rules::quote::Quote;
use jiff::Timestamp;
use serde_json::{Value, json};
use strum::VariantArray;

const URL: &str = "https://dock.example.com";

/// What the verifier of `kind` accepts. A new kind does not compile until it is here and in [`passes_as`].
fn payload(kind: Kind) -> Value {
    let head = json!({ "seq": 0, "hash": "" });
    match kind {
        Kind::Mandate => json!({
            "iss": "org", "aud": "dock", "kitchen": "k", "sub": "a", "jti": "m", "iat": 0, "exp": 60,
            "perOrderLimitCents": 1, "weeklyBudgetCents": 1,
        }),
        Kind::Retirement => json!({ "iss": "org", "aud": "dock", "kitchen": "k", "iat": 0 }),
        Kind::Quote => json!({
            "quoteId": "q", "requestId": "r", "kitchen": "k", "expiresAt": "2027-03-01T10:00:00Z",
            "deliverOn": "2027-03-03", "lines": [], "totalCents": 0, "vat": [],
        }),
        Kind::Receipt => json!({
            "iss": URL, "iat": 0, "orderId": "o", "kitchen": "k", "agentId": "a", "quoteDigest": "", "mandateDigest": "",
            "deliverOn": "2027-03-03", "lines": [], "totalCents": 0, "vat": [], "ledger": head,
        }),
        Kind::Checkpoint => json!({ "iat": 0, "kitchen": "k", "head": head, "hashes": [] }),
        Kind::Credential => {
            let statement =
                Statement { kind: "Claim", product_id: "p", org: "org", subject: json!({}), lifetime: LIFETIME_MAX };
            json!(statement.credential(Timestamp::UNIX_EPOCH))
        }
    }
}

/// Tries the verifier of `kind`, which trusts `key` as both the wholesaler's and the organisation's.
fn passes_as(kind: Kind, text: &str, key: &SigningKey) -> bool {
    let keys = KeySet { keys: vec![key.public().jwk()] };
    let kitchen = Profile { org: "org".into(), key: key.public().x(), ..Profile::default() };
    let (presented, now) = (Presented::parse(text, kind), Timestamp::UNIX_EPOCH);
    match kind {
        Kind::Mandate => presented.and_then(|token| token.into_mandate(Some(&kitchen), URL, now)).is_ok(),
        Kind::Retirement => presented.and_then(|token| token.into_retirement(Some(&kitchen), URL, now)).is_ok(),
        Kind::Quote => token::open::<Quote>(text, kind, &keys).is_ok(),
        Kind::Receipt => receipt::verify(text, &keys).is_ok(),
        Kind::Checkpoint => verify::page(&[], text, &keys).is_ok(),
        Kind::Credential => credential::verify(text, &keys, Some("org"), now).is_ok(),
    }
}

/// Checks that a good token of each kind passes, and that none of the tokens that `spoil` makes of it does.
fn refuses(spoil: impl Fn(Kind, &str, &SigningKey) -> Vec<String>) {
    let key = SigningKey::generate();
    for &kind in Kind::VARIANTS {
        let good = token::sign(&key, kind, &payload(kind));
        assert!(passes_as(kind, &good, &key), "a good {kind} is refused");
        for spoilt in spoil(kind, &good, &key) {
            assert!(!passes_as(kind, &spoilt, &key), "{spoilt} passes as a {kind}");
        }
    }
}

/// Truly signs `text`, whatever it holds.
fn signed(key: &SigningKey, text: &str) -> String {
    let seed = from_base64url(&key.private_jwk().d.unwrap()).unwrap();
    format!("{text}.{}", base64url(Ed25519KeyPair::from_seed_unchecked(&seed).unwrap().sign(text.as_bytes())))
}

/// The header and payload of a token of `kind`, with one field of the header set.
fn with_header(kind: Kind, key: &SigningKey, field: &str, value: Value) -> String {
    let mut header = json!({ "alg": "EdDSA", "typ": kind.typ(), "kid": key.kid() });
    header[field] = value;
    [header, payload(kind)].map(|part| base64url(part.to_string())).join(".")
}

#[test]
fn only_a_verifiers_own_kind_passes() {
    refuses(|kind, _, key| {
        let others = Kind::VARIANTS.iter().filter(|other| **other != kind);
        others.flat_map(|&other| [other, kind].map(|shape| token::sign(key, other, &payload(shape)))).collect()
    });
}

#[test]
fn a_loose_header_is_refused_though_truly_signed() {
    refuses(|kind, _, key| {
        let sign = |(field, value)| signed(key, &with_header(kind, key, field, value));
        assert!(passes_as(kind, &sign(("alg", json!("EdDSA"))), key));
        let algs = ["none", "None", "HS256", "eddsa"].map(|alg| ("alg", json!(alg)));
        let rest = [("typ", json!("JWT")), ("typ", json!("")), ("typ", Value::Null), ("crit", json!(["b64"]))];
        algs.into_iter().chain(rest).map(sign).collect()
    });
}

#[test]
fn a_token_without_a_signature_is_refused() {
    refuses(|kind, _, key| {
        let unsigned = ["none", "EdDSA"].map(|alg| with_header(kind, key, "alg", json!(alg)));
        unsigned.into_iter().flat_map(|text| [format!("{text}."), text]).collect()
    });
}

#[test]
fn another_keys_token_is_refused() {
    refuses(|kind, good, _| {
        let stranger = SigningKey::generate();
        vec![token::sign(&stranger, kind, &payload(kind)), signed(&stranger, good.rsplit_once('.').unwrap().0)]
    });
}

#[test]
fn any_changed_byte_is_refused() {
    refuses(|_, good, _| {
        // The next letter differs only in its last bit, which at the end of a part is padding.
        let changed =
            |(at, byte): (usize, u8)| [&good[..at], &char::from(byte + 1).to_string(), &good[at + 1..]].concat();
        good.bytes().enumerate().map(changed).collect()
    });
}

#[test]
fn extra_parts_are_refused() {
    refuses(|_, good, key| {
        let (text, signature) = good.rsplit_once('.').unwrap();
        let mut tokens = [".", ".e30", "=", " ", "\n"].map(|extra| format!("{good}{extra}")).to_vec();
        tokens.extend([format!(".{good}"), format!("{good}.{signature}"), format!("{text}..{signature}")]);
        tokens.extend([signed(key, good), signed(key, &format!("{text}.e30"))]);
        tokens
    });
}
