//! `dock mandate`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use clap::{Args, Subcommand};
use dock_app::{Actor, mandates};
use dock_proof::keys::SigningKey;
use dock_proof::mandate::{Parties, Retirement};
use dock_proof::random;
use dock_proof::token::{self, Kind};
use dock_rules::mandate::{AUDIENCE, Mandate};
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::{Context, files};
use crate::report::Report;

#[derive(Subcommand)]
pub enum Command {
    /// Sign a mandate, and print it. With --key this needs no server
    Sign {
        /// The terms as JSON: at least kitchen, sub, perOrderLimitCents and weeklyBudgetCents
        terms: PathBuf,
        /// How long it is good for, unless the terms have an exp
        #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(i64).range(1..=3650))]
        days: i64,
        #[command(flatten)]
        signer: Signer,
    },
    /// Retire every mandate that the kitchen's agents have now
    Revoke {
        kitchen: String,
        /// The wholesaler's Dock, to send the retirement to [default: this machine's store]
        #[arg(long, requires = "key")]
        url: Option<String>,
        #[command(flatten)]
        signer: Signer,
    },
}

#[derive(Args)]
pub struct Signer {
    /// The organisation's private JWK [default: the key that Dock keeps for the kitchen]
    #[arg(long, value_name = "PRIVATE_JWK_FILE")]
    key: Option<PathBuf>,
    /// The organisation [default: org_KITCHEN, or the kitchen's own where Dock keeps the key]
    #[arg(long)]
    org: Option<String>,
}

impl Signer {
    fn own_key(&self) -> Result<Option<SigningKey>> {
        let read =
            |path: &PathBuf| SigningKey::from_jwk(&files::read_text(path)?).with_context(|| path.display().to_string());
        self.key.as_ref().map(read).transpose()
    }

    fn org_of(&self, kitchen: &str) -> String {
        self.org.clone().unwrap_or_else(|| format!("org_{kitchen}"))
    }
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Sign { terms, days, signer } => sign(context, files::read_json(&terms)?, days, &signer).await,
            Self::Revoke { kitchen, url, signer } => revoke(context, kitchen, url, &signer).await,
        }
    }
}

/// Fills in the claims that `terms` leave out, and checks them as Dock will.
pub fn complete(mut terms: Map<String, Value>, org: &str, days: i64) -> Result<Mandate> {
    let now = Timestamp::now();
    let (iat, jti) = (now.as_second(), random::id("m", now));
    for (claim, value) in [
        ("iss", json!(org)),
        ("aud", json!(AUDIENCE)),
        ("jti", json!(jti)),
        ("iat", json!(iat)),
        ("exp", json!(iat + days * 86_400)),
    ] {
        terms.entry(claim).or_insert(value);
    }
    Mandate::from_json(&serde_json::to_vec(&terms)?).map_err(|finding| anyhow::Error::msg(finding.message))
}

async fn sign(context: &Context, terms: Map<String, Value>, days: i64, signer: &Signer) -> Result<Report> {
    let kitchen = terms.get("kitchen").and_then(Value::as_str).context("the terms name no kitchen")?.to_owned();
    let (claims, token) = if let Some(key) = signer.own_key()? {
        let claims = complete(terms, &signer.org_of(&kitchen), days)?;
        (claims.clone(), token::sign(&key, Kind::Mandate, &claims))
    } else {
        let app = context.open().await?;
        let org = app.view(&kitchen, |view| Ok(view.kitchen.profile.org.clone())).await?;
        let claims = complete(terms, signer.org.as_ref().unwrap_or(&org), days)?;
        (claims.clone(), app.at_desk(&kitchen, Actor::Wholesaler, move |desk| mandates::issue(desk, &claims)).await?)
    };
    Ok(Report::new(json!({ "mandate": token, "agentId": claims.sub, "claims": claims }), &token))
}

async fn revoke(context: &Context, kitchen: String, url: Option<String>, signer: &Signer) -> Result<Report> {
    let now = Timestamp::now();
    let parties =
        Parties { iss: signer.org_of(&kitchen), aud: AUDIENCE.into(), kitchen: kitchen.clone(), wholesaler: None };
    let retirement =
        signer.own_key()?.map(|key| token::sign(&key, Kind::Retirement, &Retirement { parties, iat: now.as_second() }));
    match (retirement, url) {
        (Some(retirement), Some(url)) => send(&url, &retirement).await?,
        (Some(retirement), None) => {
            mandates::retire(&context.open().await?, &retirement).await.context("no --url was given")?;
        }
        (None, _) => {
            context
                .open()
                .await?
                .at_desk(&kitchen, Actor::Wholesaler, move |desk| mandates::retire_through(desk, now))
                .await?
        }
    }
    // A mandate signed in this same second would be retired too.
    tokio::time::sleep(Duration::from_millis(1000 - now.subsec_millisecond().unsigned_abs() as u64)).await;
    let text = format!("Every mandate of {kitchen} issued up to {now:.0} is retired.");
    Ok(Report::new(json!({ "kitchen": kitchen, "retiredThrough": format!("{now:.0}") }), text))
}

async fn send(url: &str, retirement: &str) -> Result<()> {
    let request = super::http_client()?.post(format!("{}/api/v1/mandate/retire", url.trim_end_matches('/')));
    let reply: Value =
        request.json(&json!({ "retirement": retirement })).send().await?.json().await.context("that is not a Dock")?;
    if let Some(message) = reply["error"]["message"].as_str() {
        bail!("{message}");
    }
    ensure!(reply["ok"] == true, "that is not a Dock");
    Ok(())
}
