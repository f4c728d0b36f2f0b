//! `dock verify`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::{Args, Subcommand};
use dock_proof::credential::{self, Credential};
use dock_proof::digest::{canonical, sha256_hex};
use dock_proof::keys::KeySet;
use dock_proof::ledger::{Checkpoint, Entry, Private, verify};
use dock_proof::receipt::{self, Receipt};
use dock_proof::token::{self, Kind};
use dock_rules::calendar::day_name;
use dock_rules::kitchen::Head;
use dock_rules::money::euros;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::files;
use crate::report::Report;

#[derive(Subcommand)]
pub enum Command {
    /// Check an order's receipt, and the approver's passkey signature if it has one
    Receipt {
        /// The API's reply as saved, or the confirmation alone
        file: PathBuf,
        #[command(flatten)]
        keys: Keys,
    },
    /// Check the signed claims of a lookup: their signatures, and that they hold now
    Claim {
        /// The API's reply as saved, or one claim alone
        file: PathBuf,
        /// The organisation that they must be addressed to
        #[arg(long)]
        org: Option<String>,
        #[command(flatten)]
        keys: Keys,
    },
    /// Check a page of the ledger: each hash, link and text, and its checkpoint
    Ledger {
        /// The API's reply as saved
        file: PathBuf,
        /// An earlier receipt or ledger page, which this chain must still hold
        #[arg(long, value_name = "FILE")]
        against: Vec<PathBuf>,
        #[command(flatten)]
        keys: Keys,
    },
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Keys {
    /// The wholesaler's key set, as saved from /.well-known/jwks.json
    #[arg(long, value_name = "FILE")]
    jwks: Option<PathBuf>,
    /// The wholesaler's Dock, to fetch the key set from
    #[arg(long)]
    url: Option<String>,
}

impl Keys {
    async fn load(self) -> Result<KeySet> {
        let Some(url) = self.url else { return files::read_json(&self.jwks.unwrap_or_default()) };
        let reply =
            super::http_client()?.get(format!("{}/.well-known/jwks.json", url.trim_end_matches('/'))).send().await?;
        Ok(reply.error_for_status()?.json().await?)
    }
}

impl Command {
    pub async fn run(self) -> Result<Report> {
        match self {
            Self::Receipt { file, keys } => {
                check_receipt(&file, &keys.load().await?).context("the receipt does not verify")
            }
            Self::Claim { file, org, keys } => {
                check_claims(&file, org.as_deref(), &keys.load().await?).context("a claim does not verify")
            }
            Self::Ledger { file, against, keys } => {
                check_ledger(&file, &against, &keys.load().await?).context("the ledger does not verify")
            }
        }
    }
}

/// A REST reply, an MCP result or a bare token, as the reply that it holds.
fn read_reply(path: &Path) -> Result<Value> {
    let text = files::read_text(path)?;
    let saved = if text.starts_with('{') { serde_json::from_str(&text)? } else { json!({ "confirmation": text }) };
    Ok(saved.pointer("/result/structuredContent").or(saved.get("structuredContent")).unwrap_or(&saved).clone())
}

fn open_receipt(reply: &Value, keys: &KeySet) -> Result<Receipt<'static>> {
    let order = reply.get("order").unwrap_or(reply);
    let confirmation = order["confirmation"].as_str().context(match reply.get("shortened") {
        Some(_) => "this result was shortened, and has no confirmation; save that of get_order with full: true",
        None => "the file has no confirmation; only a committed order has one",
    })?;
    let receipt = receipt::verify(confirmation, keys)?;
    // Whoever reads the file will believe the fields beside the token, so they must say the same.
    let signed = json!(receipt);
    for field in [
        "orderId",
        "agentId",
        "deliverOn",
        "lines",
        "deliveryFeeCents",
        "totalCents",
        "vat",
        "replaces",
        "reference",
        "costCentre",
    ] {
        let same = |shown: &Value| canonical(shown) == canonical(&signed[field]);
        ensure!(order.get(field).is_none_or(same), "the order's {field} is not what the receipt says");
    }
    Ok(receipt)
}

fn check_receipt(file: &Path, keys: &KeySet) -> Result<Report> {
    let reply = read_reply(file)?;
    let receipt = open_receipt(&reply, keys)?;
    let (deal, basket) = (&receipt.deal, &receipt.deal.basket);
    let how = match &receipt.approval {
        Some(evidence) => format!("Approver {} approved this very order with a passkey.", evidence.approver_id),
        None => format!("Agent {} placed it within its mandate.", receipt.agent_id),
    };
    let how = match reply["order"]["status"].as_str().filter(|status| *status != "committed") {
        Some(status) => {
            format!("{how}\nThe file says that it has since been {status}, which only the ledger can prove.")
        }
        None => how,
    };
    let (total, day) = (euros(basket.total_cents), day_name(basket.deliver_on));
    let text = format!(
        "Valid. {} committed order {} of {}: {}; {total} for {day}.\n{how}",
        receipt.iss,
        deal.order_id,
        deal.kitchen,
        basket.summary()
    );
    Ok(Report::new(json!({ "ok": true, "receipt": receipt }), text))
}

/// The tokens in every `signedClaims` of a reply.
fn claims_in(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(claims_in).collect(),
        Value::Object(fields) => match fields.get("signedClaims").and_then(Value::as_object) {
            Some(claims) => claims.values().filter_map(Value::as_str).collect(),
            None => fields.values().flat_map(claims_in).collect(),
        },
        _ => Vec::new(),
    }
}

fn check_claims(file: &Path, org: Option<&str>, keys: &KeySet) -> Result<Report> {
    let reply = read_reply(file)?;
    let tokens = reply["confirmation"].as_str().map_or_else(|| claims_in(&reply), |bare| vec![bare]);
    ensure!(!tokens.is_empty(), "the file has none; ask for them with signedClaims");
    let claims = tokens
        .iter()
        .map(|token| credential::verify(token, keys, org, Timestamp::now()))
        .collect::<Result<Vec<_>, _>>()?;
    let line = |claim: &Credential| {
        format!(
            "Valid until {}, for {}: {} {}",
            claim.valid_until,
            claim.aud,
            claim.types.join(" "),
            claim.credential_subject
        )
    };
    Ok(Report::new(json!({ "ok": true, "claims": claims }), claims.iter().map(line).collect::<Vec<_>>().join("\n")))
}

#[derive(Deserialize)]
struct Page {
    entries: Vec<Entry>,
    checkpoint: String,
    #[serde(default)]
    private: Vec<Private>,
}

fn check_ledger(file: &Path, earlier: &[PathBuf], keys: &KeySet) -> Result<Report> {
    let Page { entries, checkpoint, private } =
        Page::deserialize(read_reply(file)?).context("the file is not a page of the ledger")?;
    let checkpoint = verify::page(&entries, &checkpoint, keys)?;
    ensure!(
        private.iter().all(|words| sha256_hex([&*words.salt, &words.text].concat()) == words.digest),
        "a private text was changed"
    );
    for path in earlier {
        let (kitchen, pinned) = pinned_by(&read_reply(path)?, keys).with_context(|| path.display().to_string())?;
        verify::against(&entries, &checkpoint, &kitchen, &pinned)?;
    }
    let (kitchen, count, head) = (&checkpoint.kitchen, entries.len(), &checkpoint.head);
    let mut text: String =
        entries.iter().map(|entry| format!("{:>5}  {}  {}\n", entry.seq, entry.at, entry.text)).collect();
    text += &format!("Valid: {count} of the {} entries in the ledger of {kitchen}.", head.seq);
    Ok(Report::new(json!({ "ok": true, "kitchen": kitchen, "entries": count, "head": head }), text))
}

fn pinned_by(reply: &Value, keys: &KeySet) -> Result<(String, Head)> {
    match reply["checkpoint"].as_str() {
        Some(checkpoint) => {
            Ok(token::open(checkpoint, Kind::Checkpoint, keys)
                .map(|signed: Checkpoint| (signed.kitchen, signed.head))?)
        }
        None => open_receipt(reply, keys).map(|receipt| (receipt.deal.kitchen.into_owned(), receipt.ledger)),
    }
}
