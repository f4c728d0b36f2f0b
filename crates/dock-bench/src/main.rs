//! Dock's benchmark. `scripts/bench` runs it, and docs/performance.md describes the method.

mod baseline;
mod client;
mod dock;
mod load;
mod market;
mod options;
mod postgres;
mod process;
mod reply;
mod report;
mod routes;
mod scenario;
mod scenarios;
mod suite;
mod targets;

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::options::{Options, Store};
use crate::report::Report;

// One thread, so that the load never takes more than one core from the server.
#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match run(&Options::parse()).await {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("bench: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Says whether every target that was measured is met.
async fn run(options: &Options) -> Result<bool> {
    let began = Instant::now();
    let mut report = Report::default();
    if options.wants(baseline::NAME) {
        report.add(baseline::NAME, baseline::measure(options).await?);
    }
    for &store in &options.store {
        if store == Store::Postgres && options.wants(postgres::PGBENCH) {
            report.add(postgres::PGBENCH, postgres::pgbench(options)?);
        }
        suite::run(options, store, &mut report).await?;
    }
    ensure!(!report.rows.is_empty(), "--only matches nothing. Some names are measured only with --full");
    let verdicts = targets::judge(&report);
    report.print(&verdicts);
    eprintln!("The run took {} s.", began.elapsed().as_secs());
    Ok(verdicts.iter().all(|verdict| verdict.is_met() != Some(false)))
}
