//! Measuring `baseline.js`, whose call is the unit of most targets.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use dock_proof::keys::SigningKey;
use serde_json::json;

use crate::client::Client;
use crate::load::{Load, Timing};
use crate::market::Kitchen;
use crate::options::Options;
use crate::process::Server;
use crate::report::Figures;

pub const NAME: &str = "baseline";
/// V8 goes on compiling for thousands of calls, and a cold baseline would flatter Dock. It is a count and not a time,
/// so that a slow machine warms as well as a fast one.
const WARM_UP_CALLS: usize = 20_000;
/// The yardsticks enter many ratios, so they are measured for this many windows.
pub const WINDOWS: u32 = 4;

pub async fn measure(options: &Options) -> Result<Figures> {
    let key = SigningKey::generate();
    let (kitchens, jwk) = ([Kitchen::new(0, &key, Vec::new())?], serde_json::to_string(&key.public().jwk())?);
    let server = Server::start(|port| {
        let mut node = Command::new("node");
        node.args([concat!(env!("CARGO_MANIFEST_DIR"), "/baseline.js"), &port.to_string(), &jwk]);
        node
    })?;
    let call = async |client: &mut Client, kitchen: &Kitchen| {
        let reply = client.call_tool(kitchen, "sign", json!({ "id": "a" })).await?;
        let token: String = reply.get("result/content/0/text")?;
        ensure!(token.starts_with("ey") && token.split('.').count() == 3, "the baseline signed nothing: {reply}");
        Ok(())
    };
    let mut load = Load::connect(&server).await?;
    load.drive(kitchens.iter().cycle().take(WARM_UP_CALLS), &call).await?;
    let timing =
        Timing { warm_up: Duration::ZERO, window: options.window * WINDOWS, profile: None, with_postgres: false };
    load.measure(timing, &kitchens, &call).await
}
