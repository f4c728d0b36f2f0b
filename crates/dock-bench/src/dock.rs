//! One installation of the binary under test, set up through its command line as a wholesaler would.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use dock_rules::allowance::NO_LIMIT;
use tempfile::TempDir;

use crate::options::{Options, Store};
use crate::postgres;
use crate::process::{self, Server};
use crate::report::Figures;

const LOOKUP_LIMITS: [&str; 3] =
    ["DOCK_LIVE_LOOKUPS_PER_HOUR", "DOCK_LIVE_PRODUCTS_PER_HOUR", "DOCK_QUOTED_PRODUCTS_PER_DAY"];
/// The highest limit that is still counted.
const LOOKUP_LIMIT: usize = NO_LIMIT - 1;

pub struct Dock {
    binary: PathBuf,
    folder: TempDir,
    database_url: Option<String>,
}

impl Dock {
    pub fn install(options: &Options, store: Store, name: &str) -> Result<Self> {
        Ok(Self {
            binary: options.dock.canonicalize().with_context(|| options.dock.display().to_string())?,
            folder: tempfile::tempdir()?,
            database_url: (store == Store::Postgres).then(|| postgres::create_database(name)).transpose()?,
        })
    }

    pub fn import(&self, kind: &str, csv: &[u8]) -> Result<Figures> {
        let file = self.folder.path().join(format!("{kind}.csv"));
        std::fs::write(&file, csv)?;
        process::run(self.command().args(["import", kind]).arg(file))
    }

    pub fn serve(&self) -> Result<Server> {
        self.database_url.as_deref().map(postgres::settle).transpose()?;
        Server::start(|port| {
            let mut command = self.command();
            command.args(["serve", "--listen", &format!("127.0.0.1:{port}")]);
            command
        })
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        // The caller's own settings could name a real store.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("DOCK_")) {
            command.env_remove(name);
        }
        command.current_dir(&self.folder).envs(LOOKUP_LIMITS.map(|name| (name, LOOKUP_LIMIT.to_string())));
        command.envs(self.database_url.iter().map(|url| ("DOCK_DATABASE_URL", url)));
        command
    }
}
