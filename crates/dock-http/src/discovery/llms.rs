//! `llms.txt`: all that a model, or a developer, needs to place a first order.

use askama::Template;
use dock_app::App;
use dock_app::operations::{INSTRUCTIONS, OPERATIONS, Operation};

#[derive(Template)]
#[template(path = "llms.txt")]
struct Llms<'a> {
    app: &'a App,
    url: &'a str,
    instructions: &'a str,
    operations: &'a [Operation],
}

pub fn document(app: &App) -> impl ToString {
    Llms { app, url: &app.settings.public_url, instructions: INSTRUCTIONS, operations: &OPERATIONS }
}
