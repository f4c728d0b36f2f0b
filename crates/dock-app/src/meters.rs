//! What Dock reports to Prometheus. With no recorder installed, this costs next to nothing.

use std::time::Duration;

pub(crate) fn call_finished(operation: &'static str, status: u16, took: Duration) {
    let outcome = match status {
        ..400 => "ok",
        429 | 503 => "shed",
        500 => "failed",
        _ => "refused",
    };
    metrics::counter!("dock_calls_total", "operation" => operation, "outcome" => outcome).increment(1);
    metrics::histogram!("dock_call_seconds", "operation" => operation).record(took);
}

pub(crate) fn job_finished(job: &'static str, succeeded: bool) {
    let outcome = if succeeded { "ok" } else { "failed" };
    metrics::counter!("dock_job_runs_total", "job" => job, "outcome" => outcome).increment(1);
}

pub(crate) fn long_polls(waiting: usize) {
    metrics::gauge!("dock_long_polls").set(waiting as f64);
}
