//! `dock export`.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::Subcommand;
use dock_app::{App, imports};
use dock_connect::{export, order_export, peppol};
use jiff::civil::Date;
use serde_json::json;

use super::Context;
use crate::report::Report;

#[derive(Subcommand)]
pub enum Command {
    /// Every product as CSV, which imports again unchanged
    Products,
    /// The orders that were committed as CSV, a row for each line
    Orders {
        /// The first delivery day, such as 2027-01-31
        #[arg(long, value_name = "DAY")]
        from: Option<Date>,
        /// The last delivery day
        #[arg(long, value_name = "DAY")]
        to: Option<Date>,
    },
    /// One order as a Peppol BIS Order 3 document
    Peppol { order_id: String },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let app = context.open().await?;
        if context.json {
            let mut content = Vec::new();
            let count = self.write(&app, &mut content).await?;
            let (counted, format) = match self {
                Self::Products => ("products", "csv"),
                Self::Orders { .. } => ("orders", "csv"),
                Self::Peppol { .. } => ("orders", "xml"),
            };
            return Ok(Report::new(json!({ counted: count, format: String::from_utf8(content)? }), ""));
        }
        // Unlike a message, an export that a full disk cut short must fail.
        let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
        match self.write(&app, io::stdout()).await {
            Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => Err(error),
            _ => Ok(Report::silent()),
        }
    }

    /// Says how many products or orders it wrote.
    async fn write(&self, app: &App, mut out: impl Write) -> Result<usize> {
        match self {
            Self::Products => {
                let listings = imports::listings(app).await?;
                export::products(&listings, out)?;
                Ok(listings.len())
            }
            Self::Orders { from, to } => {
                ensure!(from.zip(*to).is_none_or(|(from, to)| from <= to), "--from is after --to");
                Ok(order_export::write(app, (*from, *to), out).await?)
            }
            Self::Peppol { order_id } => {
                out.write_all(peppol::order(app, order_id).await?.as_bytes())?;
                Ok(1)
            }
        }
    }
}
