//! `dock invite` and `dock person`.

use anyhow::Result;
use clap::Subcommand;
use dock_app::people;
use dock_app::people::invites::{self, Invitee, Issued};
use dock_rules::person::Person;
use serde_json::json;

use super::Context;
use crate::report::Report;

#[derive(Subcommand)]
pub enum InviteCommand {
    /// Someone who sees the kitchen's orders and invites its people
    Manager { kitchen: String },
    /// Someone who signs the kitchen's orders
    Approver {
        kitchen: String,
        /// An id among the mandate's `approvers`
        approver_id: String,
    },
    /// One of the wholesaler's own staff
    Staff { name: String },
}

impl InviteCommand {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let invitee = match self {
            Self::Manager { kitchen } => Invitee::Manager { kitchen },
            Self::Approver { kitchen, approver_id } => Invitee::Approver { kitchen, approver_id },
            Self::Staff { name } => Invitee::Staff { name },
        };
        let app = context.open().await?;
        let Issued { url, invite } = invites::issue(&app, invitee).await?;
        // Beside the output, so that a script gets the link alone.
        if !context.json {
            let calendar = &app.settings.calendar;
            eprintln!("The link works once, until {}.", calendar.moment(invite.expires_at));
            if invite.is_held(app.now()) {
                let opens = calendar.moment(invite.opens_at);
                eprintln!("It opens on {opens}, unless one of the kitchen's people confirms or stops it before then.");
            }
        }
        Ok(Report::new(json!({ "url": url, "opensAt": invite.opens_at, "expiresAt": invite.expires_at }), &url))
    }
}

#[derive(Subcommand)]
pub enum PersonCommand {
    /// List everyone who has made a passkey
    List {
        /// Only this kitchen's people
        kitchen: Option<String>,
    },
    /// End a person's passkeys, sessions and unused invites at once
    Revoke {
        /// From `dock person list`
        person_id: String,
    },
}

impl PersonCommand {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let app = context.open().await?;
        match self {
            Self::List { kitchen } => {
                let people = people::list(&app, kitchen.as_deref()).await?;
                let lines = Vec::from_iter(people.iter().map(line)).join("\n");
                let text = if people.is_empty() { "Nobody has made a passkey yet. See `dock invite`." } else { &lines };
                Ok(Report::new(json!({ "people": people }), text))
            }
            Self::Revoke { person_id } => {
                let person = people::revoke(&app, &person_id).await?;
                Ok(Report::new(json!({ "person": person }), line(&person)))
            }
        }
    }
}

fn line(person: &Person) -> String {
    let (kitchen, role) = (person.kitchen.as_deref().unwrap_or("-"), person.role.to_string());
    let standing = if person.is_active() { "active" } else { "revoked" };
    format!("{}  {standing:7}  {kitchen:12}  {role:20}  {}", person.id, person.name).trim_end().to_owned()
}
