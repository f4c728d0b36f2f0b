//! Metrics for Prometheus, on an address of their own so that they are public only by choice.

use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use metrics_exporter_prometheus::PrometheusBuilder;
use tokio::net::TcpListener;

const SECONDS_BUCKETS: [f64; 12] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 5.0, 60.0];
/// Samples pile up until they are folded into the buckets, whether or not anyone scrapes.
const UPKEEP_PERIOD: Duration = Duration::from_secs(5);

/// Starts recording, and serves `/metrics` until the process ends.
pub fn start(listener: TcpListener) -> Result<()> {
    let recorded = PrometheusBuilder::new().set_buckets(&SECONDS_BUCKETS)?.install_recorder()?;
    let scraped = recorded.clone();
    let scrape = async move || ([(CONTENT_TYPE, "text/plain; version=0.0.4")], scraped.render());
    tokio::spawn(dock_http::serve(listener, Router::new().route("/metrics", get(scrape)), std::future::pending()));
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(UPKEEP_PERIOD).await;
            recorded.run_upkeep();
        }
    });
    Ok(())
}
