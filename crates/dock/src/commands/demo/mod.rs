//! `dock demo`: the real server, on a fictional wholesaler.

mod sample;

use std::sync::Arc;

use anyhow::{Result, ensure};
use dock_app::people::invites::{self, Invitee};
use dock_app::{App, kitchens, people};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Context, files, serve};
use crate::report::Report;

/// Holds what was printed, since the store keeps only the digests of secrets. It also marks the folder as a demo's.
const STATE_FILE: &str = "demo.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct DemoKitchen {
    id: String,
    name: String,
    agent_id: String,
    mandate: String,
    connector_url: String,
    /// Absent once someone has made a passkey.
    invite_url: Option<String>,
}

pub async fn run(context: &Context) -> Result<Report> {
    let mut context = Context { options: context.options.clone(), json: context.json };
    let folder = context.options.data.get_or_insert_with(|| "dock-demo".into()).clone();
    context.options.more.wholesaler_name.get_or_insert_with(|| sample::WHOLESALER.into());
    let (app, state_file) = (context.open().await?, folder.join(STATE_FILE));
    if !state_file.exists() {
        app.refresh().await?;
        let is_empty = app.catalogue().products().is_empty() && kitchens::all(&app).await?.is_empty();
        ensure!(
            is_empty,
            "this store holds real data, and the demo would add its own; give it an empty one with --data"
        );
        std::fs::create_dir_all(&folder)?;
        files::write_private(&state_file, "[]")?;
    }
    let mut kitchens: Vec<DemoKitchen> = files::read_json(&state_file)?;
    if kitchens.is_empty() {
        kitchens = sample::load(&app).await?;
    }
    for kitchen in &mut kitchens {
        kitchen.connector_url = app.url(url::Url::parse(&kitchen.connector_url)?.path());
        kitchen.invite_url = invite_url(&app, kitchen).await?;
    }
    files::write_private(&state_file, &serde_json::to_string(&kitchens)?)?;
    let url = &app.settings.public_url;
    serve::until_stopped(
        &context,
        &app,
        &Report::new(json!({ "url": url, "kitchens": kitchens }), greeting(url, &kitchens)),
    )
    .await
}

/// The last start's link while it still works, else a new one.
async fn invite_url(app: &Arc<App>, kitchen: &DemoKitchen) -> Result<Option<String>> {
    if !people::list(app, Some(&kitchen.id)).await?.is_empty() {
        return Ok(None);
    }
    if let Some(secret) = kitchen.invite_url.as_ref().and_then(|url| url.rsplit('/').next())
        && invites::find(app, secret).await.is_ok()
    {
        return Ok(Some(app.url(&format!("/invite/{secret}"))));
    }
    let approver = Invitee::Approver { kitchen: kitchen.id.clone(), approver_id: sample::APPROVER_ID.into() };
    Ok(Some(invites::issue(app, approver).await?.url))
}

fn greeting(url: &str, kitchens: &[DemoKitchen]) -> String {
    let mut text = format!("Dock serves {} at {url}. Stop it with Ctrl-C; it keeps its state.\n", sample::WHOLESALER);
    for DemoKitchen { id, name, connector_url, invite_url, .. } in kitchens {
        let approver = invite_url.as_ref().map_or(format!("Sign in as the approver:      {url}/k"), |url| {
            format!("Make the approver's passkey:  {url}")
        });
        text += &format!("\n{name} ({id})\n  {approver}\n  Give an assistant this URL:   {connector_url}\n");
    }
    if let Some(DemoKitchen { id, agent_id, mandate, connector_url, .. }) = kitchens.last() {
        text += &format!(
            "\nFor example:\n  claude mcp add --transport http dock {connector_url}\n\
             Then ask for 100 litres of lactose-free milk, and for 500 litres to see a sign-off.\n\n\
             Or call it as the agent of {id}:\n  export DOCK_AGENT_ID={agent_id} DOCK_MANDATE={mandate}\n  \
             curl -s {url}/api/v1/lookup -H \"Authorization: Bearer $DOCK_MANDATE\" -H \"Dock-Agent-Id: $DOCK_AGENT_ID\" \
             -d '{{\"text\":\"lactose-free milk\"}}'\n"
        );
    }
    text
}
