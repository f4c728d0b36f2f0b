//! `dock serve`.

use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use dock_app::{App, jobs};
use serde_json::json;
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::Context;
use crate::report::Report;

const BACKLOG: u32 = 4096;

pub async fn run(context: &Context) -> Result<Report> {
    let app = context.open().await?;
    let url = &app.settings.public_url;
    let greeting = Report::new(json!({ "url": url }), format!("Dock serves {url} on {}.", context.options.listen));
    until_stopped(context, &app, &greeting).await
}

/// Prints `greeting` once ready, and serves until SIGINT or SIGTERM.
pub async fn until_stopped(context: &Context, app: &Arc<App>, greeting: &Report) -> Result<Report> {
    start_logging();
    let jobs = jobs::start(app).await?;
    let address = context.options.listen;
    let listener =
        listen(address).with_context(|| format!("cannot listen on {address}; choose another with --listen"))?;
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    greeting.print(context.json);
    let stop = async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        tracing::info!("stopping");
        drop(jobs);
    };
    dock_http::serve(listener, dock_http::router(app), stop).await;
    Ok(Report::silent())
}

fn listen(address: std::net::SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Only Dock's own events: libraries' could quote a request, and so a secret.
fn start_logging() {
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let log = if std::io::stderr().is_terminal() {
        log.boxed()
    } else {
        log.json().flatten_event(true).with_span_list(false).boxed()
    };
    tracing_subscriber::registry().with(log).with(Targets::new().with_target("dock", Level::INFO)).init();
}
