//! Staff invite a kitchen's people. As with any invite made on a page, a session alone is not enough.

use std::sync::Arc;

use dock_proof::passkey::{Prompt, Site};
use dock_rules::person::{Person, Role};

use super::ceremony::{Answer, Ceremony, rejected};
use super::invites::{self, Invitee, Issued};
use crate::{Actor, App, Code, Error, Result};

async fn inviting<'a>(app: &'a App, staff: &Person, kitchen: &str, role: &Role) -> Result<(Ceremony<'a>, Invitee)> {
    let invitee = match role.clone() {
        Role::Manager => Invitee::Manager { kitchen: kitchen.to_owned() },
        Role::Approver(approver_id) => Invitee::Approver { kitchen: kitchen.to_owned(), approver_id },
        Role::Staff => return Err(Error::new(Code::Forbidden, "Staff are invited from the command line.")),
    };
    Ok((Ceremony::of(app, format!("invite {} to {kitchen} {role}", staff.id)).await?, invitee))
}

pub async fn ask_to_invite(app: &App, staff: &Person, kitchen: &str, role: &Role) -> Result<Prompt> {
    let (ceremony, _) = inviting(app, staff, kitchen, role).await?;
    ceremony.site.ask_who(&ceremony.passkeys_of(staff).await?, &ceremony.new_nonce()).map_err(rejected)
}

/// It is held for a day if the kitchen has had people.
pub async fn invite(app: &Arc<App>, staff: &Person, kitchen: &str, role: &Role, answer: &Answer) -> Result<Issued> {
    let (ceremony, invitee) = inviting(app, staff, kitchen, role).await?;
    let (heard, ()) = ceremony.hear(answer, Some(staff), Site::identify).await?;
    invites::issue_as(app, Actor::Staff(staff.id.clone()), Some(heard), invitee).await
}
