//! Nonces for passkey challenges. Each carries its own expiry and a MAC, so handing one out stores nothing and any
//! node can check it. Only a nonce that a passkey has answered is stored, to keep it from being used again.

use aws_lc_rs::hmac;
use jiff::{SignedDuration, Timestamp};

use crate::digest::{base64url, from_base64url};
use crate::{Invalid, ensure, random};

pub const LIFETIME: SignedDuration = SignedDuration::from_mins(5);

pub struct NonceKey(hmac::Key);

/// A nonce that Dock made for this purpose, and that has not expired.
#[derive(Clone, Debug)]
pub struct Nonce {
    text: String,
    expires_at: Timestamp,
}

impl Nonce {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn expires_at(&self) -> Timestamp {
        self.expires_at
    }
}

impl NonceKey {
    pub fn new(secret: &str) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()))
    }

    pub fn issue(&self, purpose: &str, now: Timestamp) -> Nonce {
        let expires_at = now + LIFETIME;
        let body = format!("{}.{}", expires_at.as_second(), base64url(random::bytes::<16>()));
        let mac = hmac::sign(&self.0, format!("{body}.{purpose}").as_bytes());
        Nonce { text: format!("{body}.{}", base64url(mac)), expires_at }
    }

    pub fn check(&self, text: &str, purpose: &str, now: Timestamp) -> Result<Nonce, Invalid> {
        let foreign = || Invalid("the challenge was not made for this".into());
        let [second, random, mac] = text.split('.').collect::<Vec<_>>()[..] else { return Err(foreign()) };
        let signed = format!("{second}.{random}.{purpose}");
        hmac::verify(&self.0, signed.as_bytes(), &from_base64url(mac)?).map_err(|_| foreign())?;
        let expires_at = second.parse().ok().and_then(|s| Timestamp::from_second(s).ok()).ok_or_else(foreign)?;
        ensure(now < expires_at, "the challenge has expired")?;
        Ok(Nonce { text: text.to_owned(), expires_at })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nonce_holds_only_for_its_key_purpose_and_time() {
        let (key, now) = (NonceKey::new("one"), Timestamp::UNIX_EPOCH);
        let nonce = key.issue("sign in", now);
        assert!(key.check(nonce.as_str(), "sign in", now).is_ok());
        assert!(key.check(nonce.as_str(), "enrol", now).is_err());
        assert!(key.check(nonce.as_str(), "sign in", now + LIFETIME).is_err());
        assert!(key.check(&format!("9{}", nonce.as_str()), "sign in", now).is_err());
        assert!(NonceKey::new("two").check(nonce.as_str(), "sign in", now).is_err());
    }
}
