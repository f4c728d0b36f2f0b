//! The pages that people use, rendered on the server. Templates, assets and words are all inside the binary.
//!
//! A form that needs a passkey posts twice: to `ACTION/challenge` for what the device is to sign, and then to
//! `ACTION` with the answer. `assets/dock.js` does both.

mod access;
mod answer;
mod asks;
mod assets;
mod cookies;
mod envelope;
mod home;
mod language;
mod memory;
mod ops;
mod order;
mod page;
mod people;
mod problem;
mod waiting;
mod who;
mod words;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use dock_app::App;
use dock_app::intake::links;

pub use self::ops::upload::PATH as UPLOAD_PATH;

/// The largest form is a new passkey with its maker's certificates.
const FORM_BYTES_MAX: usize = 64 * 1024;

pub fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    Router::new()
        .route("/", get(home::landing))
        .route("/invite/{secret}", get(access::invite).post(access::enrol))
        .route("/invite/{secret}/challenge", post(access::ask_to_enrol))
        .route(&format!("{}{{token}}", links::PATH), get(answer::show).post(answer::take))
        .route(answer::DONE_PATH, get(answer::done))
        .route("/sign-in", post(access::sign_in))
        .route("/sign-in/challenge", post(access::ask_to_sign_in))
        .route("/sign-out", post(access::sign_out))
        .route("/k", get(waiting::show))
        .route("/k/invites/{id}", post(waiting::answer_invite))
        .route("/k/keys/{key}", post(waiting::answer_key))
        .route("/k/orders", get(order::list))
        .route("/k/orders/{id}", get(order::show))
        .route("/k/orders/{id}/decision", post(order::decide))
        .route("/k/orders/{id}/decision/challenge", post(order::ask_to_decide))
        .route("/k/orders/{id}/withdrawal", post(order::withdraw))
        .route(memory::PATH, get(memory::show).post(memory::state_rule))
        .route("/k/memory/rules/{id}/removal", post(memory::remove_rule))
        .route("/k/people", get(people::show).post(people::invite))
        .route("/k/people/challenge", post(people::ask_to_invite))
        .merge(ops::routes())
        .route("/assets/{version}/{name}", get(assets::serve))
        .route("/favicon.ico", get(assets::favicon))
        .fallback(problem::Problem::NotFound)
        .layer(DefaultBodyLimit::max(FORM_BYTES_MAX))
        .layer(middleware::from_fn_with_state(Arc::clone(app), envelope::wrap))
}
