//! A working folder and an empty store, and the `dock` command set up to use them.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output};

use dock_app::Location;
use serde_json::Value;
use tempfile::TempDir;

pub struct Site {
    folder: TempDir,
    env: BTreeMap<String, String>,
}

impl Site {
    pub async fn new() -> Self {
        let mut site = Self::embedded();
        if let Ok(server) = std::env::var("DOCK_TEST_POSTGRES") {
            let name = format!("test_{:x}", fastrand::u64(..));
            let (client, connection) =
                tokio_postgres::connect(&format!("{server}/postgres"), tokio_postgres::NoTls).await.unwrap();
            tokio::spawn(connection);
            client.batch_execute(&format!("CREATE DATABASE {name}")).await.unwrap();
            site.set("DOCK_DATABASE_URL", &format!("{server}/{name}"));
        }
        site
    }

    /// On SQLite, whichever store the other tests use.
    pub fn embedded() -> Self {
        Self { folder: TempDir::new().unwrap(), env: BTreeMap::new() }
    }

    /// Sets a variable for later commands.
    pub fn set(&mut self, name: &str, value: &str) {
        self.env.insert(name.to_owned(), value.to_owned());
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn location(&self) -> Location {
        let embedded = || Location::Folder(self.folder().join("dock-data"));
        self.env.get("DOCK_DATABASE_URL").cloned().map_or_else(embedded, Location::Postgres)
    }

    /// Writes a file, and gives its path.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.folder().join(name);
        std::fs::write(&path, content).unwrap();
        path.to_str().unwrap().to_owned()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dock"));
        command.args(arguments).current_dir(self.folder()).env_clear().envs(&self.env);
        command
    }

    pub fn attempt(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Runs a command that must succeed, and gives what it printed.
    #[track_caller]
    pub fn cli(&self, arguments: &[&str]) -> String {
        let output = self.attempt(arguments);
        let (out, err) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8_lossy(&output.stderr));
        assert!(output.status.success(), "dock {arguments:?}: {out}{err}");
        out
    }

    #[track_caller]
    pub fn cli_json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.cli(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// Runs a command that must exit with 1, and gives what it printed.
    #[track_caller]
    pub fn cli_failure(&self, arguments: &[&str]) -> String {
        let output = self.attempt(arguments);
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(1), "dock {arguments:?}: {printed}");
        printed
    }
}
