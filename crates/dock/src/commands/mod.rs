//! One module for each group of commands.

mod backup;
mod connector;
mod demo;
mod export;
mod files;
mod import;
mod keys;
mod kitchen;
mod mandate;
mod people;
mod recall;
mod serve;
mod token;
mod verify;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Subcommand;
use dock_app::App;

use crate::report::Report;
use crate::settings::Options;

#[derive(Subcommand)]
pub enum Command {
    /// Serve a fictional wholesaler with two kitchens, and print what to try
    Demo,
    /// Serve agents and people
    Serve,
    /// Import products, prices, history, deliveries or kitchens from CSV or XLSX
    Import(import::Command),
    /// Print the catalogue or the orders as CSV, or one order for Peppol
    #[command(subcommand)]
    Export(export::Command),
    /// Add, change or list kitchens
    #[command(subcommand)]
    Kitchen(kitchen::Command),
    /// Stop an agent's orders, or let it order again
    #[command(subcommand)]
    Agent(kitchen::AgentCommand),
    /// Issue or revoke the address that an assistant connects to
    #[command(subcommand)]
    Connector(connector::Command),
    /// Make a one-time link with which someone creates a passkey
    #[command(subcommand)]
    Invite(people::InviteCommand),
    /// List people, or end someone's access
    #[command(subcommand)]
    Person(people::PersonCommand),
    /// Hold a product everywhere at once, and list the kitchens that it concerns
    Recall(recall::Start),
    /// List, show or lift recalls
    #[command(subcommand)]
    Recalls(recall::Command),
    /// Issue, list or revoke tokens for the staff API
    #[command(subcommand)]
    Token(token::Command),
    /// Make an organisation's key pair. Needs no server
    Keygen(keys::Keygen),
    /// Sign or retire mandates
    #[command(subcommand)]
    Mandate(mandate::Command),
    /// Check a saved receipt, ledger or claim. Needs no server
    #[command(subcommand)]
    Verify(verify::Command),
    /// The wholesaler's signing keys
    #[command(subcommand)]
    Keys(keys::Command),
    /// Save the whole store in a new SQLite file, while it serves
    Backup { file: PathBuf },
    /// Fill an empty store from a backup, whichever kind of store it came from
    Restore { file: PathBuf },
}

pub struct Context {
    pub options: Options,
    pub json: bool,
}

impl Context {
    /// Opens the store. A command that needs the catalogue calls `refresh` too.
    pub async fn open(&self) -> Result<Arc<App>> {
        Ok(App::open(&self.options.location(), self.options.settings()?).await?)
    }
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Demo => demo::run(context).await,
            Self::Serve => serve::run(context).await,
            Self::Import(command) => command.run(context).await,
            Self::Export(command) => command.run(context).await,
            Self::Kitchen(command) => command.run(context).await,
            Self::Agent(command) => command.run(context).await,
            Self::Connector(command) => command.run(context).await,
            Self::Invite(command) => command.run(context).await,
            Self::Person(command) => command.run(context).await,
            Self::Recall(command) => command.run(context).await,
            Self::Recalls(command) => command.run(context).await,
            Self::Token(command) => command.run(context).await,
            Self::Keygen(command) => command.run(),
            Self::Mandate(command) => command.run(context).await,
            Self::Verify(command) => command.run().await,
            Self::Keys(command) => command.run(context).await,
            Self::Backup { file } => backup::save(context, file).await,
            Self::Restore { file } => backup::restore(context, file).await,
        }
    }
}

/// For the few commands that talk to a Dock elsewhere.
fn http_client() -> Result<reqwest::Client> {
    Ok(reqwest::Client::builder().timeout(std::time::Duration::from_secs(20)).build()?)
}
