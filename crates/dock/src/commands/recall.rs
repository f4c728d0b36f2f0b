//! `dock recall` and `dock recalls`.

use anyhow::Result;
use clap::{Args, Subcommand};
use dock_app::recalls::{self, Affected, Consignment, Recall};
use dock_app::{Actor, App};
use dock_rules::text::counted;
use serde_json::json;

use super::Context;
use crate::report::Report;

#[derive(Args)]
pub struct Start {
    product: String,
    #[arg(long)]
    reason: String,
    /// List only those who may have received this lot. The whole product is held either way
    #[arg(long)]
    lot: Option<String>,
}

impl Start {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let app = context.open().await?;
        app.refresh().await?;
        report(&app, recalls::start(&app, &Actor::Wholesaler, &self.product, self.lot.as_deref(), &self.reason).await?)
            .await
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Newest first
    List,
    /// The kitchens that have the product on order or have received it
    Show { recall_id: String },
    /// Sell the product again, unless another recall holds it
    Lift { recall_id: String },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let app = context.open().await?;
        match self {
            Self::List => {
                let all = recalls::list(&app).await?;
                Ok(Report::new(json!({ "recalls": all }), all.iter().map(heading).collect::<Vec<_>>().join("\n")))
            }
            Self::Show { recall_id } => {
                app.refresh().await?;
                report(&app, recalls::find(&app, &recall_id).await?).await
            }
            Self::Lift { recall_id } => {
                let recall = recalls::lift(&app, &recall_id).await?;
                Ok(Report::new(json!({ "recall": recall }), heading(&recall)))
            }
        }
    }
}

fn heading(Recall { id, product_id, lot, reason, lifted_at, .. }: &Recall) -> String {
    let lot = lot.as_ref().map(|lot| format!(", lot {lot}")).unwrap_or_default();
    format!("Recall {id} of {product_id}{lot} {}: {reason}", if lifted_at.is_some() { "is lifted" } else { "stands" })
}

async fn report(app: &App, recall: Recall) -> Result<Report> {
    let kitchens = recalls::affected(app, &recall).await?;
    let mut lines = vec![heading(&recall), format!("It concerns {}.", counted(kitchens.len(), "kitchen"))];
    for Affected { kitchen_id, kitchen_name, on_order, received, received_earlier } in &kitchens {
        lines.push(format!("{kitchen_name} ({kitchen_id})"));
        for (what, consignments) in [("on order", on_order), ("received", received)] {
            lines.extend(consignments.iter().map(|Consignment { day, packs, order_id, lot, .. }| {
                let lot = lot.as_ref().map(|lot| format!(", lot {lot}")).unwrap_or_default();
                format!(
                    "  {what}: {} on {day}{lot} ({})",
                    counted(*packs, "pack"),
                    order_id.as_deref().unwrap_or("history")
                )
            }));
        }
        lines.extend(received_earlier.then(|| "  received earlier too".to_owned()));
    }
    Ok(Report::new(json!({ "recall": recall, "kitchens": kitchens }), lines.join("\n")))
}
