//! Signing in with a passkey and no user name. The store holds only the digest of a session's secret.

use dock_proof::digest::sha256_hex;
use dock_proof::passkey::{Prompt, Site};
use dock_proof::random;
use dock_rules::person::{Person, Role};
use dock_store::Writer;
use jiff::{SignedDuration, Timestamp};

use super::ceremony::{Answer, Ceremony, rejected};
use crate::error::commit_refusals;
use crate::{App, Result};

const PURPOSE: &str = "sign in";
/// Long, so that a sign-off takes one touch. Signing and inviting ask for the passkey again.
const KITCHEN_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);
const STAFF_LIFETIME: SignedDuration = SignedDuration::from_hours(12);

pub struct Session {
    pub secret: String,
    pub lifetime: SignedDuration,
    pub person: Person,
}

pub async fn ask(app: &App) -> Result<Prompt> {
    let ceremony = Ceremony::of(app, PURPOSE.into()).await?;
    ceremony.site.ask_who(&[], &ceremony.new_nonce()).map_err(rejected)
}

pub async fn sign_in(app: &App, answer: &Answer) -> Result<Session> {
    let (heard, ()) = Ceremony::of(app, PURPOSE.into()).await?.hear(answer, None, Site::identify).await?;
    let now = app.now();
    app.store.write(move |tx| commit_refusals(heard.spend(tx).and_then(|()| start(tx, heard.person, now)))).await?
}

pub(super) fn start(tx: &mut Writer<'_>, person: Person, now: Timestamp) -> Result<Session> {
    let lifetime = if person.role == Role::Staff { STAFF_LIFETIME } else { KITCHEN_LIFETIME };
    let secret = random::secret();
    tx.insert_session(&sha256_hex(&secret), &person.id, now + lifetime)?;
    Ok(Session { secret, lifetime, person })
}

/// Read from the store on every request, so a revocation holds at once on every node.
pub async fn holder(app: &App, secret: &str) -> Result<Option<Person>> {
    let (digest, now) = (sha256_hex(secret), app.now());
    Ok(app.store.read(move |tx| tx.session_holder(&digest, now)).await?.filter(Person::is_active))
}

pub async fn sign_out(app: &App, secret: &str) -> Result<()> {
    if holder(app, secret).await?.is_some() {
        let digest = sha256_hex(secret);
        app.store.write(move |tx| tx.delete_session(&digest)).await?;
    }
    Ok(())
}
