//! The two cookies. No script reads them, and no other site's form or frame sends them.

use axum::http::HeaderMap;
use axum::http::header::{HeaderName, SET_COOKIE};
use axum::response::AppendHeaders;
use axum_extra::extract::CookieJar;
use dock_app::App;
use jiff::SignedDuration;

pub const SESSION: Cookie = Cookie("dock_session");
pub const LANGUAGE: Cookie = Cookie("dock_language");
pub const YEAR: SignedDuration = SignedDuration::from_hours(365 * 24);

pub type SetCookie = AppendHeaders<[(HeaderName, String); 1]>;

pub struct Cookie(&'static str);

pub fn is_secure(app: &App) -> bool {
    app.settings.public_url.starts_with("https:")
}

impl Cookie {
    /// The prefix keeps a sibling host from planting the cookie. Browsers accept it only over HTTPS.
    fn name(&self, app: &App) -> String {
        [if is_secure(app) { "__Host-" } else { "" }, self.0].concat()
    }

    pub fn read(&self, app: &App, headers: &HeaderMap) -> Option<String> {
        CookieJar::from_headers(headers).get(&self.name(app)).map(|cookie| cookie.value().to_owned())
    }

    /// Lax and not Strict, so that an approver who follows a link from a chat is still signed in.
    pub fn set(&self, app: &App, value: &str, lifetime: SignedDuration) -> SetCookie {
        let (name, seconds) = (self.name(app), lifetime.as_secs());
        let secure = if is_secure(app) { "; Secure" } else { "" };
        AppendHeaders([(
            SET_COOKIE,
            format!("{name}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}"),
        )])
    }

    pub fn clear(&self, app: &App) -> SetCookie {
        self.set(app, "", SignedDuration::ZERO)
    }
}
