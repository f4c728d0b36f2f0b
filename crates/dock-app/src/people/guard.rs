//! A kitchen's say over who may act for it. An invite or a key change from the wholesaler's side is shown to its
//! people, and waits a day unless one of them confirms or stops it.

use dock_proof::keys::PublicKey;
use dock_proof::ledger::event::{Event, KitchenStep, PersonStep};
use dock_rules::kitchen::NextKey;
use dock_rules::person::Invite;
use dock_store::Reader;
use jiff::Timestamp;
use serde::Deserialize;

use crate::kitchens::OBJECTION_TIME;
use crate::{Code, Desk, Error, Result, View, keys};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    Confirm,
    Stop,
}

/// When a change that the wholesaler makes now would take effect. Revoked people count, or else revoking them all
/// would be a way round the wait.
pub(crate) fn takes_effect_at(tx: &mut Reader<'_>, kitchen_id: &str, now: Timestamp) -> Result<Timestamp> {
    Ok(if tx.people_of(Some(kitchen_id))?.is_empty() { now } else { now + OBJECTION_TIME })
}

/// Every invite to the kitchen that could still be used, whoever made it.
pub fn open_invites(view: &mut View<'_, '_>) -> Result<Vec<Invite>> {
    Ok(view.tx.invites_of(Some(&view.kitchen.id), view.now)?)
}

/// A key change that can still be stopped.
pub fn pending_key(view: &View<'_, '_>) -> Option<NextKey> {
    view.kitchen.profile.next_key.clone().filter(|next| view.now < next.from)
}

fn settled() -> Error {
    Error::new(Code::PolicyRejected, "That change no longer waits for an answer.")
}

pub fn answer_invite(desk: &mut Desk<'_, '_>, invite_id: &str, response: Response) -> Result<()> {
    let mut invite =
        open_invites(&mut desk.view())?.into_iter().find(|invite| invite.id == invite_id).ok_or_else(settled)?;
    let step = match response {
        Response::Confirm if !invite.is_unanswered() => return Ok(()),
        Response::Confirm => {
            invite.confirm(desk.now);
            desk.tx.update_invite(&invite)?;
            PersonStep::InviteConfirmed { invite_id: invite.id }
        }
        Response::Stop => {
            desk.tx.take_invite(&invite.id)?;
            PersonStep::InviteStopped { invite_id: invite.id }
        }
    };
    desk.record(&Event::Person(step))
}

/// `key` is the one that the person saw, so that the wholesaler cannot swap it under their answer.
pub fn answer_key(desk: &mut Desk<'_, '_>, key: &str, response: Response) -> Result<()> {
    let next = pending_key(&desk.view()).filter(|next| next.key == key).ok_or_else(settled)?;
    let key_id = PublicKey::from_x(&next.key).map_err(keys::damaged)?.kid();
    let (next_key, step) = match response {
        Response::Confirm => (Some(NextKey { from: desk.now, ..next }), KitchenStep::KeyConfirmed { key_id }),
        Response::Stop => (None, KitchenStep::KeyStopped { key_id }),
    };
    desk.kitchen.profile.next_key = next_key;
    desk.record(&Event::Kitchen(step))
}
