//! `dock export`.

use anyhow::Result;
use clap::Subcommand;
use dock_app::imports;
use dock_connect::export;
use serde_json::json;

use super::Context;
use crate::report::Report;

#[derive(Subcommand)]
pub enum Command {
    /// Every product as CSV, which imports again unchanged
    Products,
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self::Products = self;
        let listings = imports::listings(&*context.open().await?).await?;
        if context.json {
            let mut csv = Vec::new();
            export::products(&listings, &mut csv)?;
            return Ok(Report::new(json!({ "products": listings.len(), "csv": String::from_utf8(csv)? }), ""));
        }
        // Unlike a message, an export that a full disk cut short must fail.
        match export::products(&listings, std::io::stdout().lock()) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(Report::silent()),
        }
    }
}
