//! `dock keygen` and `dock keys`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use dock_proof::digest::to_json;
use dock_proof::keys::SigningKey;
use serde_json::json;

use super::{Context, files};
use crate::report::Report;

#[derive(Args)]
pub struct Keygen {
    /// Writes NAME.private.jwk and NAME.public.jwk
    #[arg(default_value = "org")]
    name: String,
}

impl Keygen {
    pub fn run(self) -> Result<Report> {
        let [private, public] = ["private", "public"].map(|half| PathBuf::from(format!("{}.{half}.jwk", self.name)));
        for path in [&private, &public] {
            ensure!(!path.exists(), "{} exists already; give another name", path.display());
        }
        let key = SigningKey::generate();
        files::write_private(&private, &to_json(&key.private_jwk()))?;
        std::fs::write(&public, to_json(&key.public().jwk()) + "\n")?;
        let text = format!(
            "Keep {} secret: it signs mandates. Give {} to the wholesaler.",
            private.display(),
            public.display()
        );
        Ok(Report::new(
            json!({ "privateKeyFile": private, "publicKeyFile": public, "publicKey": key.public().jwk() }),
            text,
        ))
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Sign with a new key from now on. The old public key stays published
    Rotate,
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let kid = dock_app::keys::rotate(&*context.open().await?).await?;
        Ok(Report::new(json!({ "kid": kid }), format!("Dock now signs with key {kid}.")))
    }
}
