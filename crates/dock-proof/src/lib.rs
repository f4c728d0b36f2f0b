//! Keys, signed tokens, passkey evidence and the ledger's hashes. Everything here verifies with no server.

pub mod approval;
pub mod credential;
pub mod digest;
pub mod keys;
pub mod ledger;
pub mod mandate;
pub mod nonce;
pub mod passkey;
pub mod random;
pub mod receipt;
pub mod token;

/// Why a proof does not hold, in words for the person who checks it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

/// Fails with `cause` unless `holds`.
pub(crate) fn ensure(holds: bool, cause: impl Into<String>) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid(cause.into())) }
}
