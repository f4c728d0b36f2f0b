//! Tokens with which the wholesaler's own systems call the staff API. Only their digests are kept.

use dock_proof::digest::sha256_hex;
use dock_proof::random;
use jiff::Timestamp;

use crate::{App, Code, Error, Result};

const PREFIX: &str = "dock_staff_";
const NAME_CHARS_MAX: usize = 64;

/// Gives the token, which cannot be shown again.
pub async fn issue(app: &App, name: &str) -> Result<String> {
    if !(1..=NAME_CHARS_MAX).contains(&name.trim().chars().count()) || name.contains(char::is_control) {
        return Err(Error::invalid("name", format!("it must be one line of 1 to {NAME_CHARS_MAX} characters")));
    }
    let token = [PREFIX, &random::secret()].concat();
    let (owned, digest, now) = (name.to_owned(), sha256_hex(&token), app.now());
    match app.store.write(move |tx| tx.insert_staff_token(&owned, &digest, now)).await? {
        true => Ok(token),
        false => Err(Error::invalid("name", format!("{name:?} has a token already. Revoke it, or take another name"))),
    }
}

/// Each token's name, and when it was issued.
pub async fn list(app: &App) -> Result<Vec<(String, Timestamp)>> {
    Ok(app.store.read(|tx| tx.staff_tokens()).await?)
}

pub async fn revoke(app: &App, name: &str) -> Result<()> {
    let owned = name.to_owned();
    let was_there = app.store.write(move |tx| tx.delete_staff_token(&owned)).await?;
    was_there.then_some(()).ok_or_else(|| Error::not_found("token", name))
}

pub(crate) async fn authenticate(app: &App, token: Option<&str>) -> Result<()> {
    if let Some(digest) = token.filter(|token| token.starts_with(PREFIX)).map(sha256_hex)
        // In a lane of their own, so that a flood of bad tokens holds up no kitchen.
        && app.store.read_for(PREFIX, move |tx| tx.has_staff_token(&digest)).await?
    {
        return Ok(());
    }
    let message = "This path needs a staff token, from `dock token issue`, as `Authorization: Bearer <token>`.";
    Err(Error::new(Code::Unauthorized, message))
}
