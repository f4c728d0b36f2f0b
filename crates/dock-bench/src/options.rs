//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Store {
    Sqlite,
    Postgres,
}

/// Measures Dock beside a baseline. Exits with 1 if a target is missed, and with 2 on a wrong reply or other failure.
#[derive(Parser)]
#[command(bin_name = "scripts/bench")]
pub struct Options {
    /// The dock binary to measure
    #[arg(long, env = "DOCK_BIN", value_name = "FILE")]
    pub dock: PathBuf,
    /// Measure only what matches: baseline, pgbench, or names such as sqlite/usual/mcp/order
    #[arg(long, value_name = "REGEX")]
    only: Option<Regex>,
    /// How long each scenario is measured
    #[arg(long = "seconds", value_name = "SECONDS", default_value = "1", value_parser = read_seconds)]
    pub window: Duration,
    /// The stores to measure
    #[arg(long, value_delimiter = ',', default_value = "sqlite,postgres")]
    pub store: Vec<Store>,
    /// Also run what is too slow for the default run
    #[arg(long)]
    pub full: bool,
    /// Run this beside each scenario, followed by "-p PID -- sleep SECONDS". For example "perf record -o dock.perf"
    #[arg(long, value_name = "COMMAND")]
    pub profile: Option<String>,
}

impl Options {
    pub fn wants(&self, name: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.is_match(name))
    }
}

fn read_seconds(text: &str) -> anyhow::Result<Duration> {
    let window = Duration::try_from_secs_f64(text.parse()?)?;
    anyhow::ensure!(!window.is_zero(), "it must be above 0");
    Ok(window)
}
