//! People and their passkeys: invites, signing in, deciding orders, and a kitchen's guard against the wholesaler.
//!
//! Everything here starts from a session, a passkey's answer or the wholesaler's own command line. Nothing takes an
//! agent's credentials.

mod ceremony;
pub mod decisions;
pub mod guard;
pub mod invites;
mod roll;
pub mod sessions;
pub mod staff;

use std::sync::Arc;

use dock_proof::ledger::event::PersonStep;
use dock_rules::person::Person;
use dock_store::Reader;
use jiff::SignedDuration;

pub use ceremony::Answer;

use crate::{Actor, App, Code, Desk, Error, Result};

/// Spent nonces outlive their expiry by this, so that a node whose clock is behind cannot accept one again.
const CLOCK_MARGIN: SignedDuration = SignedDuration::from_hours(1);

/// Everyone, revoked people too: of one kitchen, or else of all kitchens and the staff.
pub async fn list(app: &Arc<App>, kitchen_id: Option<&str>) -> Result<Vec<Person>> {
    match kitchen_id {
        Some(id) => app.view(id, |view| Ok(view.tx.people_of(Some(&view.kitchen.id))?)).await,
        None => Ok(app.store.read(|tx| tx.all_people()).await?),
    }
}

/// Those who can sign in to the same kitchen as `person`, or as staff.
pub async fn colleagues(app: &App, person: &Person) -> Result<Vec<Person>> {
    let kitchen = person.kitchen.clone();
    let people = app.store.read(move |tx| tx.people_of(kitchen.as_deref())).await?;
    Ok(people.into_iter().filter(Person::is_active).collect())
}

/// The name of a kitchen, or for `None` the wholesaler's, which may be empty.
pub async fn place_name(app: &Arc<App>, kitchen_id: Option<&str>) -> Result<String> {
    match kitchen_id {
        Some(id) => app.view(id, |view| Ok(view.kitchen.profile.name.clone())).await,
        None => Ok(app.settings.given_name().unwrap_or_default().to_owned()),
    }
}

/// Ends a person's passkeys and sessions, and the invites that they made and nobody has used.
pub async fn revoke(app: &Arc<App>, person_id: &str) -> Result<Person> {
    let id = person_id.to_owned();
    let found = app.store.read(move |tx| tx.person(&id)).await?.ok_or_else(|| Error::not_found("person", person_id))?;
    roll::change(app, found.kitchen.clone(), Actor::Wholesaler, move |roll| {
        let mut person = roll.tx.person(&found.id)?.unwrap_or(found);
        if !person.is_active() {
            return Ok(person);
        }
        person.revoked_at = Some(roll.now);
        roll.tx.save_person(&person)?;
        roll.tx.delete_passkeys_and_sessions(&person.id)?;
        roll.note(PersonStep::Revoked { person_id: person.id.clone() });
        for invite in roll.tx.invites_of(person.kitchen.as_deref(), roll.now)? {
            if invite.by.as_ref() == Some(&person.id) && roll.tx.take_invite(&invite.id)? {
                roll.note(PersonStep::InviteStopped { invite_id: invite.id });
            }
        }
        Ok(person)
    })
    .await
}

/// Runs `work` at the desk of `person`'s kitchen, unless they have been revoked since their session was checked.
pub async fn act<T: Send + 'static>(
    app: &Arc<App>,
    person: &Person,
    work: impl FnOnce(&mut Desk<'_, '_>) -> Result<T> + Send + 'static,
) -> Result<T> {
    let id = person.id.clone();
    app.at_desk(kitchen_of(person)?, Actor::Person(id.clone()), move |desk| {
        check_active(desk.tx, &id)?;
        work(desk)
    })
    .await
}

pub fn kitchen_of(person: &Person) -> Result<&str> {
    person.kitchen.as_deref().ok_or_else(|| Error::new(Code::Forbidden, "Staff cannot act for a kitchen."))
}

fn check_active(tx: &mut Reader<'_>, person_id: &str) -> Result<()> {
    match tx.person(person_id)? {
        Some(person) if person.is_active() => Ok(()),
        _ => Err(Error::new(Code::Unauthorized, "This person's access has been revoked.")),
    }
}

/// Clears away expired sessions, invites and spent nonces.
pub(crate) async fn sweep(app: &App) -> Result<()> {
    let before = app.now() - CLOCK_MARGIN;
    Ok(app.store.write(move |tx| tx.delete_expired_access(before)).await?)
}
