//! Getting in and out: an invite's page, signing in and signing out.

use askama::Template;
use axum::extract::Path;
use axum::http::HeaderMap;
use axum::response::Redirect;
use axum::{Form, Json};
use dock_app::intake::links;
use dock_app::people::sessions::{self, Session};
use dock_app::people::{self, Answer, invites};
use dock_app::{App, Error};
use dock_proof::passkey::Prompt;
use dock_rules::person::Invite;
use serde::Deserialize;

use super::cookies::{SESSION, SetCookie};
use super::page::{Page, Rendered, local_path, render};
use super::problem::Problem;

/// A form's own fields, and the passkey's answer that the script added.
#[derive(Deserialize)]
pub struct Signed<T> {
    #[serde(flatten)]
    pub fields: T,
    #[serde(flatten)]
    pub answer: Answer,
}

#[derive(Template)]
#[template(path = "invite.html")]
struct InvitePage {
    page: Page,
    invite: Invite,
    place: String,
}

#[derive(Deserialize)]
pub struct Enrolment {
    #[serde(default)]
    name: String,
}

#[derive(Deserialize)]
pub struct Destination {
    #[serde(default)]
    next: String,
}

fn about_invite(error: Error) -> Problem {
    Problem::from(error).if_not_found(Problem::InviteGone)
}

pub async fn invite(page: Page, Path(secret): Path<String>) -> Rendered {
    let invite = invites::find(&page.app, &secret).await.map_err(about_invite)?;
    render(InvitePage { place: people::place_name(&page.app, invite.kitchen.as_deref()).await?, page, invite })
}

pub async fn ask_to_enrol(
    page: Page,
    Path(secret): Path<String>,
    Form(form): Form<Enrolment>,
) -> Result<Json<Prompt>, Problem> {
    invites::ask_to_enrol(&page.app, &secret, &form.name).await.map(Json).map_err(about_invite)
}

pub async fn enrol(
    page: Page,
    headers: HeaderMap,
    Path(secret): Path<String>,
    Form(form): Form<Signed<Enrolment>>,
) -> Result<(SetCookie, Redirect), Problem> {
    let session = invites::enrol(&page.app, &secret, &form.fields.name, &form.answer).await.map_err(about_invite)?;
    welcome(&page.app, &headers, session, "").await
}

pub async fn ask_to_sign_in(page: Page) -> Result<Json<Prompt>, Problem> {
    Ok(Json(sessions::ask(&page.app).await?))
}

pub async fn sign_in(
    page: Page,
    headers: HeaderMap,
    Form(form): Form<Signed<Destination>>,
) -> Result<(SetCookie, Redirect), Problem> {
    let session = sessions::sign_in(&page.app, &form.answer).await?;
    welcome(&page.app, &headers, session, &form.fields.next).await
}

/// Replaces the browser's session, and leads to `next` if that is among the person's own pages, or an answer link.
async fn welcome(
    app: &App,
    headers: &HeaderMap,
    session: Session,
    next: &str,
) -> Result<(SetCookie, Redirect), Problem> {
    end_session(app, headers).await?;
    let home = if session.person.kitchen.is_some() { "/k" } else { "/ops" };
    let next = local_path(next).filter(|path| path.starts_with(home) || path.starts_with(links::PATH)).unwrap_or(home);
    Ok((SESSION.set(app, &session.secret, session.lifetime), Redirect::to(next)))
}

pub async fn sign_out(page: Page, headers: HeaderMap) -> Result<(SetCookie, Redirect), Problem> {
    end_session(&page.app, &headers).await?;
    Ok((SESSION.clear(&page.app), Redirect::to("/")))
}

async fn end_session(app: &App, headers: &HeaderMap) -> dock_app::Result<()> {
    match SESSION.read(app, headers) {
        Some(secret) => sessions::sign_out(app, &secret).await,
        None => Ok(()),
    }
}
