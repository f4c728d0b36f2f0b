//! Calls to Dock, and what an onlooker sees of them.

use std::pin::Pin;
use std::sync::Arc;

use dock_app::App;
use dock_app::operations::{self, Credentials};
use jiff::Timestamp;
use serde_json::Value;

use super::people::Signature;
use super::terms::Mandate;

/// One caller's part in a burst.
pub type Task = Pin<Box<dyn Future<Output = Vec<Seen>> + Send>>;

pub fn task(work: impl Future<Output = Vec<Seen>> + Send + 'static) -> Vec<Task> {
    vec![Box::pin(work)]
}

pub enum Seen {
    Exchange(Exchange),
    /// A passkey signed a decision, which has yet to be sent.
    Signed(Signature),
    /// A person's decision or withdrawal: the order as it became, or the name of the refusal.
    Person {
        kitchen: usize,
        outcome: Result<Changed, String>,
    },
    /// The expiry job ran to its end, having begun at this time.
    Expiry(Timestamp),
    /// Work that has no reply to check.
    Chore,
}

/// What Dock said that an order had become.
pub struct Changed {
    pub order_id: String,
    pub status: String,
    pub receipt: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub mandate: Arc<Mandate>,
    pub operation: &'static str,
    pub input: Value,
    /// The idempotency key, and when it was made.
    pub key: Option<(u64, Timestamp)>,
    /// The caller never gets the reply, though the auditor does.
    pub loses_reply: bool,
}

#[derive(Debug)]
pub struct Exchange {
    pub call: Call,
    pub status: u16,
    pub body: Value,
}

impl Call {
    pub fn new(mandate: &Arc<Mandate>, operation: &'static str, input: Value) -> Self {
        Self { mandate: Arc::clone(mandate), operation, input, key: None, loses_reply: false }
    }

    pub async fn send(self, node: &Arc<App>) -> Exchange {
        let Mandate { token, agent, .. } = &*self.mandate;
        let credentials = Credentials::Headers { mandate: Some(token), agent_id: Some(agent) };
        let (operation, key) = (operations::find(self.operation).unwrap(), self.key.map(|(key, _)| key.to_string()));
        let reply = operation.call(node, credentials, self.input.clone(), key.as_deref()).await;
        Exchange { call: self, status: reply.status, body: serde_json::from_str(&reply.json).unwrap() }
    }

    pub fn task(self, node: Arc<App>) -> Vec<Task> {
        task(async move { vec![Seen::Exchange(self.send(&node).await)] })
    }
}

impl Exchange {
    pub fn changed(&self) -> Option<Changed> {
        let order = self.body.get("order")?;
        let receipt = order["confirmation"].as_str().map(str::to_owned);
        Some(Changed { order_id: text(&order["orderId"]).into(), status: text(&order["status"]).into(), receipt })
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

/// The rule of a refusal, or its code if it has none.
pub fn refusal_name(error: &Value) -> &str {
    error["rule"].as_str().unwrap_or_else(|| text(&error["code"]))
}
