//! One-time links that make a passkey. Reading one never spends it; only enrolling does.

use std::sync::Arc;

use dock_proof::Invalid;
use dock_proof::digest::sha256_hex;
use dock_proof::ledger::Private;
use dock_proof::ledger::event::PersonStep;
use dock_proof::passkey::{Holder, Passkey, Prompt, Site};
use dock_proof::random;
use dock_rules::mandate::Approver;
use dock_rules::person::{INVITE_LIFETIME, Invite, Person, Role, tidy_name};
use jiff::Timestamp;

use super::ceremony::{Answer, Ceremony, Heard, rejected};
use super::roll::{self, Roll};
use super::sessions::{self, Session};
use super::{guard, kitchen_of, place_name};
use crate::{Actor, App, Code, Error, Result, View, mandates};

const INVITE_PREFIX: &str = "inv";
const PERSON_PREFIX: &str = "per";

/// The link is shown once: the store holds only the digest of its secret.
pub struct Issued {
    pub url: String,
    pub invite: Invite,
}

/// Whom the wholesaler invites.
pub enum Invitee {
    Manager { kitchen: String },
    Approver { kitchen: String, approver_id: String },
    Staff { name: String },
}

/// An invite from the wholesaler's side. It is held for a day if the kitchen has had people.
pub async fn issue(app: &Arc<App>, invitee: Invitee) -> Result<Issued> {
    issue_as(app, Actor::Wholesaler, None, invitee).await
}

/// `heard` is the passkey's answer that allows it, which is spent with it.
pub(super) async fn issue_as(app: &Arc<App>, actor: Actor, heard: Option<Heard>, invitee: Invitee) -> Result<Issued> {
    let (kitchen, role, name) = match invitee {
        Invitee::Manager { kitchen } => (Some(kitchen), Role::Manager, String::new()),
        Invitee::Approver { approver_id, .. } if approver_id.is_empty() => {
            return Err(Error::invalid("approver id", "is empty"));
        }
        Invitee::Approver { kitchen, approver_id } => (Some(kitchen), Role::Approver(approver_id), String::new()),
        Invitee::Staff { name } if tidy_name(&name).is_empty() => return Err(Error::invalid("name", "is empty")),
        Invitee::Staff { name } => (None, Role::Staff, tidy_name(&name)),
    };
    let address = app.url("/invite/");
    roll::change(app, kitchen.clone(), actor, move |roll| {
        heard.map(|heard| heard.spend(roll.tx)).transpose()?;
        let opens_at = match &kitchen {
            Some(id) => guard::takes_effect_at(roll.tx, id, roll.now)?,
            None => roll.now,
        };
        save(roll, &address, Invite { name, ..new_invite(kitchen, role, roll.now, opens_at) })
    })
    .await
}

/// The approvers of the kitchen's standing mandates, each once.
pub fn named_approvers(view: &mut View<'_, '_>) -> Result<Vec<Approver>> {
    let mut approvers = Vec::new();
    for agent_id in view.kitchen.profile.agents.keys() {
        match mandates::newest(view, agent_id) {
            Ok(mandate) => approvers.extend(mandate.approvers.iter().cloned()),
            Err(Error::Refused(_)) => {}
            Err(fault) => return Err(fault),
        }
    }
    approvers.sort_by(|a, b| a.id.cmp(&b.id));
    approvers.dedup_by(|a, b| a.id == b.id);
    Ok(approvers)
}

/// The roles to which `person` can invite. An approver that no mandate names could sign nothing, and is not offered.
pub fn roles_to_give(view: &mut View<'_, '_>, person: &Person) -> Result<Vec<Role>> {
    let approvers = named_approvers(view)?.into_iter().map(|approver| Role::Approver(approver.id));
    Ok(approvers.chain([Role::Manager]).filter(|role| person.role.may_give(role)).collect())
}

/// An invite can lead to a signature, so a session alone cannot make one.
pub async fn ask_to_invite(app: &Arc<App>, person: &Person, role: &Role) -> Result<Prompt> {
    let ceremony = inviting(app, person, role).await?;
    ceremony.site.ask_who(&ceremony.passkeys_of(person).await?, &ceremony.new_nonce()).map_err(rejected)
}

/// An invite from one of a kitchen's own people, which can be used at once.
pub async fn invite(app: &Arc<App>, person: &Person, role: Role, answer: &Answer) -> Result<Issued> {
    let (heard, ()) = inviting(app, person, &role).await?.hear(answer, Some(person), Site::identify).await?;
    let address = app.url("/invite/");
    roll::change(app, person.kitchen.clone(), Actor::Person(person.id.clone()), move |roll| {
        heard.spend(roll.tx)?;
        let Person { id, kitchen, .. } = heard.person;
        save(roll, &address, Invite { by: Some(id), ..new_invite(kitchen, role, roll.now, roll.now) })
    })
    .await
}

async fn inviting<'a>(app: &'a Arc<App>, person: &Person, role: &Role) -> Result<Ceremony<'a>> {
    let giver = person.clone();
    if !app.view(kitchen_of(person)?, move |view| roles_to_give(view, &giver)).await?.contains(role) {
        return Err(Error::new(Code::Forbidden, format!("You cannot invite anyone as {role}.")));
    }
    Ceremony::of(app, format!("invite {} {role}", person.id)).await
}

fn new_invite(kitchen: Option<String>, role: Role, now: Timestamp, opens_at: Timestamp) -> Invite {
    let (id, expires_at) = (random::id(INVITE_PREFIX, now), opens_at + INVITE_LIFETIME);
    Invite { id, kitchen, role, name: String::new(), by: None, confirmed: false, opens_at, expires_at }
}

fn save(roll: &mut Roll<'_, '_>, address: &str, invite: Invite) -> Result<Issued> {
    let secret = random::secret();
    roll.tx.insert_invite(&sha256_hex(&secret), &invite)?;
    roll.note(PersonStep::Invited { invite_id: invite.id.clone(), role: invite.role.clone(), from: invite.opens_at });
    Ok(Issued { url: [address, &secret].concat(), invite })
}

fn gone() -> Error {
    Error::new(Code::NotFound, "This invite has been used, stopped or has expired.")
}

pub async fn find(app: &App, secret: &str) -> Result<Invite> {
    let (digest, now) = (sha256_hex(secret), app.now());
    app.store.read(move |tx| tx.invite(&digest, now)).await?.ok_or_else(gone)
}

pub async fn ask_to_enrol(app: &Arc<App>, secret: &str, name: &str) -> Result<Prompt> {
    let (ceremony, _, holder) = enrolling(app, secret, name).await?;
    ceremony.site.ask_to_enrol(&holder, &ceremony.new_nonce()).map_err(rejected)
}

/// Spends the invite, and with it every challenge made for it, and signs the new person in.
pub async fn enrol(app: &Arc<App>, secret: &str, name: &str, answer: &Answer) -> Result<Session> {
    let (ceremony, invite, holder) = enrolling(app, secret, name).await?;
    let passkey = ceremony.site.enrol(&holder, &ceremony.nonce_of(answer)?, &answer.credential).map_err(rejected)?;
    let public_key_digest = sha256_hex(passkey.public_key().map_err(rejected)?);
    let (Invite { id: invite_id, kitchen, role, .. }, name) = (invite, tidy_name(name));
    roll::change(app, kitchen.clone(), Actor::Person(holder.id.clone()), move |roll| {
        let credential_id = passkey.id();
        if roll.tx.passkey::<Passkey>(&credential_id)?.is_some() {
            return Err(rejected(Invalid("it is enrolled already".into())));
        }
        if !roll.tx.take_invite(&invite_id)? {
            return Err(gone());
        }
        let private = Private::new(&name);
        let person = Person { id: holder.id, kitchen, role: role.clone(), name, joined_at: roll.now, revoked_at: None };
        roll.tx.save_person(&person)?;
        roll.tx.insert_passkey(&credential_id, &person.id, &passkey)?;
        let name_digest = private.digest.clone();
        roll.note_with(
            PersonStep::Enrolled { invite_id, role, name_digest, credential_id, public_key_digest },
            private,
        );
        sessions::start(roll.tx, person, roll.now)
    })
    .await
}

async fn enrolling<'a>(app: &'a Arc<App>, secret: &str, name: &str) -> Result<(Ceremony<'a>, Invite, Holder)> {
    let invite = find(app, secret).await?;
    if invite.is_held(app.now()) {
        return Err(Error::new(Code::Forbidden, "The kitchen's people still have time to stop this invite."));
    }
    // The device learns the person's id before there is a person, so it is derived from the invite's.
    let id = invite.id.replacen(INVITE_PREFIX, PERSON_PREFIX, 1);
    let who = Some(tidy_name(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| invite.role.to_string());
    let label = format!("{who}, {}", place_name(app, invite.kitchen.as_deref()).await?);
    Ok((Ceremony::of(app, format!("enrol {}", invite.id)).await?, invite, Holder { id, label }))
}
