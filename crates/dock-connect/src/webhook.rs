//! Posting an event to the wholesaler's receiver, as Standard Webhooks lays down.

use std::error::Error;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use aws_lc_rs::hmac;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use dock_app::outbox::{Failure, Message, Webhook};
use jiff::{SignedDuration, Timestamp};
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{Client, Url, redirect};

const SECRET_BYTES: RangeInclusive<usize> = 24..=64;
const TIMEOUT: Duration = Duration::from_secs(15);

/// One secret, or while it is being changed several with spaces between them. Each signs every webhook.
pub struct Secrets(Vec<hmac::Key>);

#[derive(Debug, thiserror::Error)]
#[error("it must be whsec_ and 24 to 64 bytes in base64, as from: echo whsec_$(openssl rand -base64 32)")]
pub struct BadSecret;

impl FromStr for Secrets {
    type Err = BadSecret;

    fn from_str(text: &str) -> Result<Self, BadSecret> {
        let key = |secret: &str| {
            let bytes = STANDARD.decode(secret.strip_prefix("whsec_")?).ok()?;
            SECRET_BYTES.contains(&bytes.len()).then(|| hmac::Key::new(hmac::HMAC_SHA256, &bytes))
        };
        let keys: Option<Vec<_>> = text.split_whitespace().map(key).collect();
        keys.filter(|keys| !keys.is_empty()).map(Self).ok_or(BadSecret)
    }
}

impl Secrets {
    fn sign(&self, id: &str, second: i64, body: &str) -> String {
        let signed = format!("{id}.{second}.{body}");
        let signature = |key| format!("v1,{}", STANDARD.encode(hmac::sign(key, signed.as_bytes())));
        Vec::from_iter(self.0.iter().map(signature)).join(" ")
    }
}

pub struct HttpWebhook {
    client: Client,
    url: Url,
    secrets: Secrets,
}

impl HttpWebhook {
    pub fn new(url: Url, secrets: Secrets) -> reqwest::Result<Self> {
        Ok(Self {
            client: Client::builder().redirect(redirect::Policy::none()).timeout(TIMEOUT).build()?,
            url,
            secrets,
        })
    }
}

impl Webhook for HttpWebhook {
    async fn send(&self, message: &Message) -> Result<(), Failure> {
        let (body, second) = (serde_json::to_string(message).map_err(Failure::of)?, Timestamp::now().as_second());
        let request = self
            .client
            .post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-id", &message.id)
            .header("webhook-timestamp", second)
            .header("webhook-signature", self.secrets.sign(&message.id, second, &body));
        let response = request.body(body).send().await.map_err(unreached)?;
        if response.status().is_success() {
            return Ok(());
        }
        let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        Err(Failure {
            cause: format!("The receiver answered {}", response.status()),
            retry_after: SignedDuration::from_secs(seconds.unwrap_or(0)),
        })
    }
}

/// Leaves out the URL, which may hold a password.
fn unreached(error: reqwest::Error) -> Failure {
    if error.is_timeout() {
        return Failure::of(format!("The receiver did not answer in {} seconds", TIMEOUT.as_secs()));
    }
    let error: &dyn Error = &error.without_url();
    let root = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
    Failure::of(format!("The receiver cannot be reached: {root}"))
}
