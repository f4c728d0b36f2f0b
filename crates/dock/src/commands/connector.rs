//! `dock connector`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use dock_app::{Actor, connectors};
use serde_json::json;

use super::{Context, files};
use crate::report::Report;

#[derive(Subcommand)]
pub enum Command {
    /// Make the kitchen's address, and end its earlier one. It is shown only now
    Issue {
        kitchen: String,
        /// The mandate that the address stands for [default: the kitchen's newest]
        #[arg(long, value_name = "FILE")]
        mandate: Option<PathBuf>,
    },
    /// End the kitchen's address at once
    Revoke { kitchen: String },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let app = context.open().await?;
        match self {
            Self::Issue { kitchen, mandate } => {
                let mandate = mandate.map(|path| files::read_text(&path)).transpose()?;
                let url = app
                    .at_desk(&kitchen, Actor::Wholesaler, move |desk| connectors::issue(desk, mandate.as_deref()))
                    .await?;
                Ok(Report::new(json!({ "url": url }), &url))
            }
            Self::Revoke { kitchen } => {
                let revoked = app.at_desk(&kitchen, Actor::Wholesaler, connectors::revoke).await?;
                let text = if revoked {
                    format!("Revoked the address of {kitchen}.")
                } else {
                    format!("{kitchen} has no address.")
                };
                Ok(Report::new(json!({ "revoked": revoked }), text))
            }
        }
    }
}
