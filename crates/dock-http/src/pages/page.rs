//! What every template has as `page`: its frame, and words in the reader's language.

use std::fmt::Display;
use std::ops::Deref;
use std::sync::Arc;

use askama::Template;
use axum::response::Html;
use dock_app::App;
use dock_rules::order::Status;
use dock_rules::product::Product;
use dock_rules::quote::{Basket, Line};
use dock_rules::rule::Finding;
use jiff::Timestamp;

use super::assets;
use super::language::{Language, Message};
use super::problem::Problem;

const SUMMARY_LINES_MAX: usize = 3;

pub type Rendered = Result<Html<String>, Problem>;

pub fn render(template: impl Template) -> Rendered {
    template.render().map(Html).map_err(|error| {
        tracing::error!(%error, "a page could not be rendered");
        Problem::Fault
    })
}

/// `path` if it can only lead to this site, whatever a browser makes of backslashes, dots and doubled slashes.
pub fn local_path(path: &str) -> Option<&str> {
    let is_plain = path.chars().all(|c| c.is_ascii_alphanumeric() || "/-_.".contains(c)) && !path.contains("/.");
    (is_plain && path.starts_with('/') && !path.starts_with("//")).then_some(path)
}

#[derive(Clone)]
pub struct Page {
    pub app: Arc<App>,
    pub language: Language,
    /// Where this page is, or for a form's result, where the form was.
    pub path: String,
    pub now: Timestamp,
    pub account: Option<Account>,
}

/// Who is signed in, and where they can go.
#[derive(Clone)]
pub struct Account {
    pub name: String,
    /// Their kitchen, or the wholesaler.
    pub place: String,
    /// The path of each, and the id of its label.
    pub tabs: &'static [(&'static str, &'static str)],
}

impl Deref for Page {
    type Target = Language;

    fn deref(&self) -> &Language {
        &self.language
    }
}

impl Page {
    pub fn new(app: Arc<App>, language: Language, path: &str) -> Self {
        Self { now: app.now(), app, language, path: local_path(path).unwrap_or("/").to_owned(), account: None }
    }

    pub fn asset(&self, name: &str) -> String {
        assets::address(name)
    }

    pub fn wholesaler(&self) -> Option<&str> {
        self.app.settings.given_name()
    }

    /// Whether `tab` is the one whose path leads furthest towards this page.
    pub fn is_under(&self, tab: &str) -> bool {
        let paths = self.account.iter().flat_map(|account| account.tabs).map(|(path, _)| *path);
        paths.filter(|path| self.path.starts_with(path)).max_by_key(|path| path.len()) == Some(tab)
    }

    /// One of a family of messages, such as `status-committed`.
    pub fn say_of(&self, family: &str, member: impl Display) -> Message {
        self.say(format!("{family}-{member}"))
    }

    /// In the wholesaler's time zone, which is that of every cut-off.
    pub fn when(&self, at: &Timestamp) -> String {
        self.moment(self.app.settings.calendar.zone.to_datetime(*at))
    }

    pub fn day_of(&self, at: &Timestamp) -> String {
        self.day(self.app.settings.calendar.today(*at))
    }

    fn translated_name(&self, product_id: &str) -> Option<String> {
        let name = self.name_of_product(self.app.catalogue().product(product_id)?).to_owned();
        Some(name).filter(|name| !name.is_empty())
    }

    /// With its pack. The id, if the catalogue no longer has it.
    pub fn product_label(&self, product_id: &str) -> String {
        let label =
            |product: &Product| product.label_as(self.translated_name(product_id).as_ref().unwrap_or(&product.name));
        self.app.catalogue().product(product_id).map_or_else(|| product_id.to_owned(), label)
    }

    pub fn line_name(&self, line: &Line) -> String {
        self.translated_name(&line.product_id).unwrap_or_else(|| line.name.clone())
    }

    /// `2 × Butter · 1 × Flour and 3 more`. Names have commas of their own.
    pub fn summary(&self, basket: &Basket) -> String {
        let (named, rest) = basket.lines.split_at(basket.lines.len().min(SUMMARY_LINES_MAX));
        let named = named.iter().map(|line| format!("{} × {}", line.quantity, self.line_name(line)));
        let named = Vec::from_iter(named).join(" · ");
        match rest.len() {
            0 => named,
            more => format!("{named} {}", self.say("orders-more-lines").with("count", more)),
        }
    }

    /// A finding, with its products named as in the order's lines.
    pub fn why(&self, finding: &Finding) -> String {
        let mut finding = finding.clone();
        for (id, name) in [("productId", "name"), ("substituteFor", "originalName")] {
            if let Some(translated) = finding.details[id].as_str().and_then(|id| self.translated_name(id)) {
                finding.details[name] = translated.into();
            }
        }
        self.reason(&finding)
    }

    /// The stylesheet's class for the colour of a status.
    pub fn tone(&self, status: &Status) -> &'static str {
        match status {
            Status::PendingApproval => "wait",
            Status::Committed | Status::Delivered => "good",
            Status::Declined => "bad",
            Status::Expired | Status::Withdrawn | Status::Replaced => "",
        }
    }
}
