//! The server that `scripts/with-postgres` started, and what pgbench gets from it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::load::CLIENTS;
use crate::options::Options;
use crate::report::Figures;
use crate::{baseline, process};

pub const PGBENCH: &str = "pgbench";
const INSERTS_PER_COMMIT: usize = 8;
const COMMITS_PER_ORDER: usize = 2;
const TABLE: &str = "CREATE TABLE entries (id BIGSERIAL PRIMARY KEY, kitchen INT NOT NULL, body TEXT NOT NULL)";
const INSERT: &str = "INSERT INTO entries (kitchen, body) VALUES (:client_id, repeat('x', 300));\n";

fn setting(name: &str) -> Result<String> {
    std::env::var(name).with_context(|| format!("{name} is not set; run this through scripts/bench"))
}

fn program(name: &str) -> Result<Command> {
    Ok(Command::new(Path::new(&setting("DOCK_TEST_POSTGRES_BIN")?).join(name)))
}

fn execute(url: &str, sql: &str) -> Result<()> {
    process::run(program("psql")?.args(["--no-psqlrc", "--command", sql, url])).map(drop)
}

/// Gives its URL.
pub fn create_database(name: &str) -> Result<String> {
    let server = setting("DOCK_TEST_POSTGRES")?;
    execute(&format!("{server}/postgres"), &format!(r#"CREATE DATABASE "{name}""#))?;
    Ok(format!("{server}/{name}"))
}

/// Does now what a bulk load would otherwise have the server do in the middle of a measurement.
pub fn settle(url: &str) -> Result<()> {
    execute(url, "VACUUM ANALYZE")
}

/// Of each of the server's processes.
pub fn cpu_times() -> Result<BTreeMap<u32, Duration>> {
    let pid_file = fs::read_to_string(Path::new(&setting("DOCK_TEST_POSTGRES_DATA")?).join("postmaster.pid"))?;
    let pids = process::children(pid_file.lines().next().context("postmaster.pid is empty")?.parse()?)?;
    // A worker may end between the listing and the reading.
    Ok(pids.into_iter().filter_map(|pid| Some((pid, process::cpu_time(pid).ok()?))).collect())
}

pub fn pgbench(options: &Options) -> Result<Figures> {
    let (url, folder) = (create_database(PGBENCH)?, tempfile::tempdir()?);
    execute(&url, TABLE)?;
    let commit = format!("BEGIN;\n{}COMMIT;\n", INSERT.repeat(INSERTS_PER_COMMIT));
    fs::write(folder.path().join("order.sql"), commit.repeat(COMMITS_PER_ORDER))?;
    let seconds = (options.window * baseline::WINDOWS).as_secs().max(1);
    let mut pgbench = program(PGBENCH)?;
    pgbench.current_dir(&folder).args(["--no-vacuum", "--protocol=prepared", "--file=order.sql", "--log"]);
    let output = pgbench.args([format!("--client={CLIENTS}"), format!("--time={seconds}"), url]).output()?;
    anyhow::ensure!(output.status.success(), "pgbench failed: {}", String::from_utf8_lossy(&output.stderr));
    let summary = String::from_utf8(output.stdout)?;
    let rate = summary.lines().find_map(|line| line.strip_prefix("tps = ")?.split(' ').next());
    Figures::of_latencies(logged_latencies(folder.path())?, rate.context("pgbench printed no rate")?.parse()?)
}

fn logged_latencies(folder: &Path) -> Result<Vec<Duration>> {
    let log =
        fs::read_dir(folder)?.flatten().find(|file| file.file_name().to_string_lossy().starts_with("pgbench_log"));
    let latency = |line: &str| Ok(Duration::from_micros(line.split(' ').nth(2).unwrap_or_default().parse()?));
    fs::read_to_string(log.context("pgbench wrote no log")?.path())?.lines().map(latency).collect()
}
