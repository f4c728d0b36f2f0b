//! `dock serve`.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use dock_app::{App, jobs};
use serde_json::json;
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};

use super::Context;
use crate::report::Report;
use crate::{logging, prometheus};

const BACKLOG: u32 = 4096;

pub async fn run(context: &Context) -> Result<Report> {
    let app = context.open().await?;
    let url = &app.settings.public_url;
    let greeting = Report::new(json!({ "url": url }), format!("Dock serves {url} on {}.", context.options.listen));
    until_stopped(context, &app, &greeting).await
}

/// Prints `greeting` once ready, and serves until SIGINT or SIGTERM.
pub async fn until_stopped(context: &Context, app: &Arc<App>, greeting: &Report) -> Result<Report> {
    logging::start(context.options.more.access_log);
    // Once it is handled, a write past a limit on file size fails like one to a full disk, and no longer kills.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    if let Some(address) = context.options.more.metrics_listen {
        prometheus::start(listen(address, "--metrics-listen")?)?;
    }
    let mut jobs = jobs::start(app).await?;
    let listener = listen(context.options.listen, "--listen")?;
    if let Some(webhook) = context.options.webhook()? {
        jobs.send_webhooks(webhook).await?;
    }
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    greeting.print(context.json);
    tracing::info!(version = env!("CARGO_PKG_VERSION"), address = %context.options.listen, "serving");
    let stop = async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        tracing::info!("stopping");
        drop(jobs);
    };
    dock_http::serve(listener, dock_http::router(app), stop).await;
    Ok(Report::silent())
}

fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bind().with_context(|| format!("cannot listen on {address}; choose another with {flag}"))
}
