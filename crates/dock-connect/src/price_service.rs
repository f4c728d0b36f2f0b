//! The client of a wholesaler's price service. docs/price-service.md has the contract.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use dock_app::live_prices::{Asking, Offer, Outage, PriceService};
use dock_rules::calendar::LEAD_DAYS_MAX;
use dock_rules::money::{Cents, PACK_CENTS_MAX};
use dock_rules::quote::PACKS_MAX;
use dock_rules::stock::NOT_REPORTED_PACKS;
use foldhash::HashMap;
use jiff::Timestamp;
use jiff::civil::{Date, Time};
use reqwest::header::RETRY_AFTER;
use reqwest::{Client, Response, StatusCode, Url};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Semaphore;

/// For the wait for a turn and the call together.
const TIME_MAX: Duration = Duration::from_secs(4);
const CALLS_AT_ONCE: usize = 64;
const REPLY_BYTES_MAX: usize = 1 << 20;
const RETRY_SECONDS_USUAL: i64 = 5;
const RETRY_SECONDS_MAX: i64 = 3600;

pub struct HttpPriceService {
    client: Client,
    url: Url,
    token: Option<String>,
    turns: Semaphore,
    /// The service has asked not to be called before this.
    resting_until: Mutex<Instant>,
}

#[derive(Deserialize)]
struct Reply {
    kitchen: String,
    offers: Vec<Answer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    product_id: String,
    unit_price_cents: Cents,
    /// Required, though it may be null: a misspelt field must not read as unlimited stock.
    #[serde(deserialize_with = "Option::deserialize")]
    available_packs: Option<i64>,
    earliest_deliver_on: Option<Date>,
    lead_days: Option<u8>,
    cutoff: Option<Time>,
    lot_size: Option<i64>,
}

impl HttpPriceService {
    pub fn new(url: Url, token: Option<String>) -> reqwest::Result<Self> {
        let client = Client::builder().redirect(reqwest::redirect::Policy::none()).build()?;
        Ok(Self { client, url, token, turns: Semaphore::new(CALLS_AT_ONCE), resting_until: Mutex::new(Instant::now()) })
    }

    fn resting_until(&self) -> std::sync::MutexGuard<'_, Instant> {
        self.resting_until.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// The outage that the service has declared, if it is not over.
    fn rest(&self) -> Option<Outage> {
        let left = self.resting_until().checked_duration_since(Instant::now())?;
        Some(Outage { retry_after_seconds: left.as_secs_f64().ceil() as i64 })
    }

    /// An error is its cause, for the log.
    async fn ask(&self, kitchen: &str, product_ids: &[String]) -> Result<HashMap<String, Offer>, String> {
        let _turn = self.turns.acquire().await;
        let request =
            self.client.post(self.url.clone()).json(&json!({ "kitchen": kitchen, "productIds": product_ids }));
        let request = self.token.iter().fold(request, reqwest::RequestBuilder::bearer_auth);
        // The URL may hold a password.
        let failed = |error: reqwest::Error| format!("{:?}", error.without_url());
        let mut response = request.send().await.map_err(failed)?;
        if response.status() != StatusCode::OK {
            if let Some(seconds) = asked_rest_seconds(&response) {
                *self.resting_until() =
                    Instant::now() + Duration::from_secs(seconds.clamp(1, RETRY_SECONDS_MAX).unsigned_abs());
            }
            return Err(format!("it answered {}", response.status()));
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend_from_slice(&chunk);
            if body.len() > REPLY_BYTES_MAX {
                return Err("its reply is over 1 MiB".into());
            }
        }
        let reply = serde_json::from_slice(&body).map_err(|error| format!("its reply cannot be read: {error}"))?;
        checked(reply, kitchen, product_ids)
    }
}

fn asked_rest_seconds(response: &Response) -> Option<i64> {
    let header = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
    let until_date =
        |text| Some(jiff::fmt::rfc2822::parse(text).ok()?.timestamp().as_second() - Timestamp::now().as_second());
    let asked = header.and_then(|text| text.parse().ok().or_else(|| until_date(text)));
    asked.or((response.status() == StatusCode::TOO_MANY_REQUESTS).then_some(RETRY_SECONDS_USUAL))
}

/// One wrong figure spoils the whole reply, since nothing says that the rest is right.
fn checked(reply: Reply, kitchen: &str, product_ids: &[String]) -> Result<HashMap<String, Offer>, String> {
    if reply.kitchen != kitchen {
        return Err("it answered for another kitchen".into());
    }
    let mut offers = HashMap::default();
    for answer in reply.offers {
        let Answer {
            product_id,
            unit_price_cents: pack_cents,
            available_packs,
            earliest_deliver_on: earliest_day,
            lead_days,
            cutoff,
            lot_size,
        } = answer;
        let lot_packs = lot_size.unwrap_or(1);
        let flaws = [
            (!product_ids.contains(&product_id) || offers.contains_key(&product_id), "productId"),
            (!(1..=PACK_CENTS_MAX).contains(&pack_cents), "unitPriceCents"),
            (available_packs.is_some_and(i64::is_negative), "availablePacks"),
            (lead_days.is_some_and(|days| days > LEAD_DAYS_MAX), "leadDays"),
            (!(1..=PACKS_MAX).contains(&lot_packs), "lotSize"),
        ];
        if let Some((_, field)) = flaws.into_iter().find(|(is_flawed, _)| *is_flawed) {
            return Err(format!("its {field} for {product_id:.64} cannot be right"));
        }
        let available_packs = available_packs.filter(|packs| *packs < NOT_REPORTED_PACKS);
        offers.insert(product_id, Offer { pack_cents, available_packs, earliest_day, lead_days, cutoff, lot_packs });
    }
    Ok(offers)
}

impl PriceService for HttpPriceService {
    fn offers<'a>(&'a self, kitchen: &'a str, product_ids: &'a [String]) -> Asking<'a> {
        Box::pin(async move {
            if let Some(outage) = self.rest() {
                return Err(outage);
            }
            let answered = tokio::time::timeout(TIME_MAX, self.ask(kitchen, product_ids)).await;
            answered.unwrap_or_else(|_| Err("it did not answer in time".into())).map_err(|cause| {
                tracing::warn!(cause, "the price service failed");
                self.rest().unwrap_or(Outage { retry_after_seconds: RETRY_SECONDS_USUAL })
            })
        })
    }
}
