//! `dock token`.

use anyhow::Result;
use clap::Subcommand;
use dock_app::staff_tokens;
use serde_json::json;

use super::Context;
use crate::report::Report;

#[derive(Subcommand)]
pub enum Command {
    /// Make a token for one of the wholesaler's systems. It is shown only now
    Issue { name: String },
    /// List the tokens by name
    List,
    /// End a token at once
    Revoke { name: String },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let app = context.open().await?;
        match self {
            Self::Issue { name } => {
                let token = staff_tokens::issue(&app, &name).await?;
                Ok(Report::new(json!({ "name": name, "token": token }), &token))
            }
            Self::List => {
                let tokens = staff_tokens::list(&app).await?;
                let lines = Vec::from_iter(tokens.iter().map(|(name, at)| format!("{name}\tissued {at}")));
                let listed = Vec::from_iter(tokens.iter().map(|(name, at)| json!({ "name": name, "issuedAt": at })));
                let text = if lines.is_empty() { "There are no tokens.".into() } else { lines.join("\n") };
                Ok(Report::new(json!({ "tokens": listed }), text))
            }
            Self::Revoke { name } => {
                staff_tokens::revoke(&app, &name).await?;
                Ok(Report::new(json!({ "revoked": true }), format!("Revoked the token of {name}.")))
            }
        }
    }
}
