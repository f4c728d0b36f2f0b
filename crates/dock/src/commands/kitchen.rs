//! `dock kitchen` and `dock agent`.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::{Args, Subcommand};
use dock_app::Actor;
use dock_app::kitchens::{self, Details, Saved};
use dock_connect::import::term_cents;
use dock_proof::keys::PublicKey;
use dock_rules::money::Cents;
use dock_rules::terms::{Weekdays, read_weekdays};
use serde_json::json;

use super::{Context, files};
use crate::report::Report;

#[derive(Subcommand)]
pub enum Command {
    /// Add a kitchen, or change the one with this id
    Add {
        id: String,
        #[arg(long)]
        name: String,
        /// The iss of its mandates [default: org_ID]
        #[arg(long)]
        org: Option<String>,
        /// The organisation's public JWK, with which it signs its own mandates. Without one, Dock keeps a key for it
        #[arg(long, value_name = "PUBLIC_JWK_FILE")]
        key: Option<PathBuf>,
        #[command(flatten)]
        terms: TermsArgs,
    },
    /// List kitchens and their agents
    List,
}

#[derive(Args)]
pub struct TermsArgs {
    /// The weekdays that it gets deliveries on, such as mon,wed [default: all the wholesaler's]
    #[arg(long = "days", value_name = "DAYS", value_parser = read_weekdays)]
    kitchen_days: Option<Weekdays>,
    /// The least that a delivery day's goods may come to, without VAT
    #[arg(long, value_name = "EUROS", value_parser = term_cents)]
    minimum_order: Option<Cents>,
    /// Charged once for each delivery day, without VAT
    #[arg(long, value_name = "EUROS", value_parser = term_cents)]
    delivery_fee: Option<Cents>,
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self::Add { id, name, org, key, terms } = self else { return list(context).await };
        let read =
            |path: PathBuf| PublicKey::from_jwk(&files::read_text(&path)?).with_context(|| path.display().to_string());
        let details = Details {
            id: id.clone(),
            name: Some(name),
            org,
            key: key.map(read).transpose()?,
            delivery_days: terms.kitchen_days,
            minimum_order_cents: terms.minimum_order,
            delivery_fee_cents: terms.delivery_fee,
            peppol_id: None,
        };
        let app = context.open().await?;
        let saved = kitchens::save(&app, details).await?;
        let profile = app.view(&id, |view| Ok(view.kitchen.profile.clone())).await?;
        let key_from = profile.next_key.map(|next| next.from).filter(|from| *from > app.now());
        let mut text = match saved {
            Saved::Added => format!("Added kitchen {id}, of organisation {}.", profile.org),
            Saved::Changed => format!("Changed kitchen {id}."),
            Saved::Unchanged => format!("Kitchen {id} is like that already."),
        };
        if let Some(from) = key_from {
            let from = app.settings.calendar.moment(from);
            text +=
                &format!(" Its new key takes effect on {from}, unless one of its people confirms or stops it first.");
        }
        Ok(Report::new(json!({ "id": id, "org": profile.org, "result": saved, "keyFrom": key_from }), text))
    }
}

async fn list(context: &Context) -> Result<Report> {
    let (mut rows, mut lines) = (Vec::new(), Vec::new());
    for kitchen in kitchens::all(&context.open().await?).await? {
        let (id, name, org) = (kitchen.id, kitchen.profile.name, kitchen.profile.org);
        let agents: Vec<String> = kitchen.profile.agents.into_keys().collect();
        lines.push(format!("{id}\t{name}\t{org}\t{}", agents.join(",")));
        rows.push(json!({ "id": id, "name": name, "org": org, "agents": agents }));
    }
    Ok(Report::new(json!({ "kitchens": rows }), lines.join("\n")))
}

#[derive(Subcommand)]
pub enum AgentCommand {
    /// Refuse the agent's orders, whatever mandate it has
    Suspend(AgentName),
    /// Let it order again
    Resume(AgentName),
}

#[derive(Args)]
pub struct AgentName {
    kitchen: String,
    agent_id: String,
}

impl AgentCommand {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let suspended = matches!(self, Self::Suspend(_));
        let (Self::Suspend(AgentName { kitchen, agent_id }) | Self::Resume(AgentName { kitchen, agent_id })) = self;
        let text = format!("Agent {agent_id} {}.", if suspended { "is suspended" } else { "may order" });
        let report = Report::new(json!({ "agentId": agent_id, "suspended": suspended }), text);
        context
            .open()
            .await?
            .at_desk(&kitchen, Actor::Wholesaler, move |desk| kitchens::set_suspended(desk, &agent_id, suspended))
            .await?;
        Ok(report)
    }
}
