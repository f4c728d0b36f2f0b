//! What a command prints: words for a person, or one JSON object for a program.

use std::io::Write;
use std::process::ExitCode;

use serde::Serialize;
use serde_json::{Value, json};

pub struct Report {
    json: Value,
    text: String,
    succeeded: bool,
}

impl Report {
    pub fn new(json: impl Serialize, text: impl Into<String>) -> Self {
        Self { json: json!(json), text: text.into(), succeeded: true }
    }

    /// A command that failed, and has more to say than one message.
    pub fn failure(json: impl Serialize, text: impl Into<String>) -> Self {
        Self { succeeded: false, ..Self::new(json, text) }
    }

    /// For a command that has printed all it had to.
    pub fn silent() -> Self {
        Self::new(Value::Null, "")
    }

    pub fn print(&self, as_json: bool) {
        // A reader that has closed its pipe wants no more.
        let _ = match (as_json, self.succeeded) {
            _ if self.json.is_null() => Ok(()),
            (true, _) => writeln!(std::io::stdout(), "{}", self.json),
            (false, true) => writeln!(std::io::stdout(), "{}", self.text),
            (false, false) => writeln!(std::io::stderr(), "{}", self.text),
        };
    }
}

pub fn finish(outcome: anyhow::Result<Report>, as_json: bool) -> ExitCode {
    let report = outcome.unwrap_or_else(|error| {
        Report::failure(
            json!({ "ok": false, "error": { "message": format!("{error:#}") } }),
            format!("dock: {error:#}"),
        )
    });
    report.print(as_json);
    if report.succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
