//! The `dock` command.

mod commands;
mod logging;
mod prometheus;
mod report;
mod settings;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A food wholesaler's ordering gateway for AI purchasing agents.
#[derive(Parser)]
#[command(name = "dock", version, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Print one JSON object, on one line
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    options: settings::Options,
}

#[tokio::main]
async fn main() -> ExitCode {
    let cli = match settings::with_file_defaults(Cli::command()) {
        Ok(command) => Cli::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit()),
        Err(error) => return report::finish(Err(error), std::env::args().any(|argument| argument == "--json")),
    };
    let context = commands::Context { options: cli.options, json: cli.json };
    report::finish(cli.command.run(&context).await, cli.json)
}
