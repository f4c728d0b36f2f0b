//! A Dock to test: served inside the test's process, so that its clock can be moved, with the real binary beside it.

mod agent;
mod authenticator;
mod phone;
mod site;
mod staff_api;

use std::ops::Deref;
use std::sync::Arc;

use dock_app::{App, Settings, jobs};
use dock_proof::digest::to_json;
use dock_proof::keys::SigningKey;
use dock_rules::calendar::{Calendar, days_after};
use jiff::civil::{Date, Weekday};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

pub use agent::{Agent, Reply, item, lines, packs};
pub use authenticator::Authenticator;
pub use phone::{Fields, Phone, Screen, page_of};
pub use site::Site;
pub use staff_api::id_of;

pub const PRODUCTS: &str = include_str!("products.csv");

pub struct Dock {
    site: Site,
    pub app: Arc<App>,
    pub url: String,
    server: JoinHandle<()>,
}

impl Dock {
    /// Serves [`PRODUCTS`] with the default settings.
    pub async fn start() -> Self {
        Self::start_with(Settings::default()).await
    }

    pub async fn start_with(settings: Settings) -> Self {
        let site = Site::new().await;
        site.cli(&["import", "products", &site.file("products.csv", PRODUCTS)]);
        Self::serve(site, settings).await
    }

    pub async fn serve(mut site: Site, settings: Settings) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://localhost:{}", listener.local_addr().unwrap().port());
        site.set("DOCK_PUBLIC_URL", &url);
        let wholesaler_name = "Test Wholesale".to_owned();
        let settings = Settings { public_url: url.clone(), wholesaler_name, ..settings };
        let app = App::open(&site.location(), settings).await.unwrap();
        let (jobs, router) = (jobs::start(&app).await.unwrap(), dock_http::router(&app));
        let server = tokio::spawn(async move {
            dock_http::serve(listener, router, std::future::pending()).await;
            drop(jobs);
        });
        Self { site, app, url, server }
    }

    /// Imports a file with the real command, and lets the server see it.
    pub async fn import(&self, kind: &str, csv: &str) {
        self.cli(&["import", kind, &self.file("import.csv", csv)]);
        self.app.refresh().await.unwrap();
    }

    /// Adds a kitchen that holds its own key, and gives its agent: €500 an order, €2,000 a week, and then `terms`.
    pub async fn kitchen(&self, id: &str, terms: Value) -> Agent {
        let key = Arc::new(SigningKey::generate());
        let jwk = self.file("key.jwk", to_json(&key.public().jwk()));
        self.cli(&["kitchen", "add", id, "--name", &format!("Kitchen {id}"), "--key", &jwk]);
        Agent::new(&self.url, id, key, self.app.now(), terms)
    }

    /// Moves the server's clock, and lets what is due expire. Commands keep the real time.
    pub async fn advance(&self, by: SignedDuration) {
        self.app.shift_clock(by);
        jobs::expire_overdue(Arc::clone(&self.app)).await.unwrap();
    }

    pub async fn set_clock(&self, moment: &str) {
        self.advance(moment.parse::<Timestamp>().unwrap().duration_since(self.app.now())).await;
    }

    /// Saves the published keys, and gives the file's path.
    pub async fn jwks_file(&self) -> String {
        self.file("jwks.json", self.fetch("/.well-known/jwks.json").await)
    }

    pub async fn fetch(&self, path: &str) -> String {
        reqwest::get(format!("{}{path}", self.url)).await.unwrap().error_for_status().unwrap().text().await.unwrap()
    }
}

impl Deref for Dock {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.site
    }
}

impl Drop for Dock {
    fn drop(&mut self) {
        self.server.abort();
    }
}

/// The `nth` Wednesday with delivery, from a week after `now`.
pub fn delivery_day(now: Timestamp, nth: usize) -> Date {
    let calendar = Calendar::default();
    let days = (7..).map(|ahead| days_after(calendar.today(now), ahead));
    days.filter(|day| day.weekday() == Weekday::Wednesday && calendar.is_working_day(*day)).nth(nth).unwrap()
}

impl Dock {
    /// Gives `kitchen` weekly deliveries of each product, in these amounts, oldest first.
    pub async fn weekly(&self, kitchen: &str, products: &[(&str, &[i64])]) {
        let (today, mut csv) =
            (Calendar::default().today(self.app.now()), "kitchen,date,product,quantity\n".to_owned());
        for (product, amounts) in products {
            for (weeks, packs) in (1..).zip(amounts.iter().rev()) {
                csv += &format!("{kitchen},{},{product},{packs}\n", days_after(today, -7 * weeks));
            }
        }
        self.import("history", &csv).await;
    }
}
