//! Why a page cannot be shown or a form was not acted on. A handler only names the problem; the envelope tells it in
//! the reader's language.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use dock_app::{Code, Error};
use serde_json::json;

use super::page::{Page, render};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    SignedOut,
    /// A form that did not come from Dock's own pages.
    Elsewhere,
    Invalid,
    Passkey,
    NotAllowed,
    NotFound,
    InviteGone,
    LinkGone,
    /// What the form asked for was possible when its page was shown, and no longer is.
    Changed,
    Fault,
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage {
    page: Page,
    title: String,
    text: String,
    after_form: bool,
    /// The way on from an answer link is the buyer's assistant, and not a page here.
    leads_on: bool,
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage {
    page: Page,
}

impl Problem {
    /// For a page that knows better what a missing thing means.
    pub fn if_not_found(self, meaning: Self) -> Self {
        if self == Self::NotFound { meaning } else { self }
    }

    fn status_and_message(self) -> (StatusCode, &'static str) {
        match self {
            Self::SignedOut => (StatusCode::FORBIDDEN, "problem-signed-out"),
            Self::Elsewhere => (StatusCode::FORBIDDEN, "problem-elsewhere"),
            Self::Invalid => (StatusCode::BAD_REQUEST, "problem-invalid"),
            Self::Passkey => (StatusCode::FORBIDDEN, "problem-passkey"),
            Self::NotAllowed => (StatusCode::FORBIDDEN, "problem-not-allowed"),
            Self::NotFound => (StatusCode::NOT_FOUND, "problem-not-found"),
            Self::InviteGone => (StatusCode::NOT_FOUND, "problem-invite-gone"),
            Self::LinkGone => (StatusCode::NOT_FOUND, "problem-link-gone"),
            Self::Changed => (StatusCode::CONFLICT, "problem-changed"),
            Self::Fault => (StatusCode::SERVICE_UNAVAILABLE, "problem-fault"),
        }
    }

    fn told(self, page: &Page) -> (StatusCode, String, String) {
        let (status, id) = self.status_and_message();
        (
            status,
            page.say(id).to_string(),
            page.say_of(id, "text").with("url", &page.app.settings.public_url).to_string(),
        )
    }

    pub fn as_json(self, page: &Page) -> Response {
        let (status, title, text) = self.told(page);
        (status, Json(json!({ "problem": format!("{title}. {text}") }))).into_response()
    }

    pub fn as_page(self, page: Page, after_form: bool) -> Response {
        // In place, so that the address stays, and tells nothing of whether what it names exists.
        if self == Self::SignedOut && !after_form {
            return render(SignInPage { page }).into_response();
        }
        let (status, title, text) = self.told(&page);
        (status, render(ProblemPage { page, title, text, after_form, leads_on: self != Self::LinkGone }))
            .into_response()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status_and_message().0, Extension(self)).into_response()
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let refusal = error.into_refusal();
        match refusal.code {
            _ if refusal.rule.is_some() => Self::Changed,
            Code::PolicyRejected => Self::Changed,
            Code::Unauthorized => Self::Passkey,
            Code::Forbidden => Self::NotAllowed,
            Code::NotFound => Self::NotFound,
            Code::Internal | Code::Unavailable => Self::Fault,
            _ => Self::Invalid,
        }
    }
}
