//! The log on standard error: JSON lines, or words at a terminal.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tracing::callsite::Identifier;
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::Context;
use tracing_subscriber::prelude::*;

const WINDOW: Duration = Duration::from_secs(10);
const LINES_PER_WINDOW: u32 = 20;

/// Only Dock's own events: libraries' could quote a request, and so a secret.
pub fn start(with_access_log: bool) {
    // A log that cannot be written, as on a full disk, must not fail the call that wrote to it.
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).log_internal_errors(false);
    let log = if std::io::stderr().is_terminal() {
        log.boxed()
    } else {
        log.json().flatten_event(true).with_span_list(false).boxed()
    };
    let access = if with_access_log { LevelFilter::INFO } else { LevelFilter::OFF };
    let targets = Targets::new().with_target("dock", Level::INFO).with_target(dock_http::ACCESS_LOG, access);
    tracing_subscriber::registry().with(log).with(Throttle::default()).with(targets).init();
    // A panic's message can quote input too.
    std::panic::set_hook(Box::new(|panic| tracing::error!(at = panic.location().map(ToString::to_string), "panicked")));
}

/// Lets through only so many of each warning and error, so that an outage or a flood cannot fill the disk.
#[derive(Default)]
struct Throttle(Mutex<HashMap<Identifier, (Instant, u32)>>);

impl<S: Subscriber> Layer<S> for Throttle {
    fn event_enabled(&self, event: &Event<'_>, _: Context<'_, S>) -> bool {
        if *event.metadata().level() > Level::WARN {
            return true;
        }
        let mut windows = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (opened, lines) = windows.entry(event.metadata().callsite()).or_insert((Instant::now(), 0));
        if opened.elapsed() > WINDOW {
            (*opened, *lines) = (Instant::now(), 0);
        }
        *lines += 1;
        if *lines > LINES_PER_WINDOW {
            metrics::counter!("dock_log_lines_dropped_total").increment(1);
        }
        *lines <= LINES_PER_WINDOW
    }
}
