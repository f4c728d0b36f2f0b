//! Two ways to fail. A refusal is an answer: it names its cause, says what to do, and its transaction commits.
//! A fault is Dock's own trouble: it rolls back, and the caller learns only whether to try again.

use dock_rules::rule::{Finding, Rule};
use dock_store::Fault;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.message)]
    Refused(Box<Refusal>),
    #[error(transparent)]
    Fault(#[from] Fault),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidRequest,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    RequestTimeout,
    IdempotencyConflict,
    PayloadTooLarge,
    PolicyRejected,
    HumanAnswerRequired,
    BuyerDeclined,
    FormNotAnswered,
    /// Never sent: the MCP door turns it into a request for input.
    #[schemars(skip)]
    FormRequired,
    RateLimited,
    ConnectorRateLimited,
    Internal,
    Unavailable,
}

impl Code {
    pub fn status(self) -> u16 {
        match self {
            Self::InvalidRequest => 400,
            Self::Unauthorized => 401,
            Self::Forbidden => 403,
            Self::NotFound => 404,
            Self::MethodNotAllowed => 405,
            Self::RequestTimeout => 408,
            Self::IdempotencyConflict => 409,
            Self::PayloadTooLarge => 413,
            Self::PolicyRejected | Self::HumanAnswerRequired | Self::BuyerDeclined | Self::FormNotAnswered => 422,
            Self::FormRequired => 428,
            Self::RateLimited | Self::ConnectorRateLimited => 429,
            Self::Internal => 500,
            Self::Unavailable => 503,
        }
    }

    fn next_step(self) -> &'static str {
        match self {
            Self::InvalidRequest | Self::MethodNotAllowed => {
                "Nothing was changed. Correct what the message names, and call again."
            }
            Self::Unauthorized => {
                "Send the mandate as `Authorization: Bearer ...` and its agent id as `Dock-Agent-Id`."
            }
            Self::NotFound => "Check the id against an earlier result. Do not guess ids.",
            Self::IdempotencyConflict => "Use a new idempotency key for a new call.",
            Self::HumanAnswerRequired | Self::FormRequired => {
                "Ask the buyer, and call again with their answer. Never answer for them."
            }
            Self::BuyerDeclined => "Stop, and order nothing on this request unless the buyer asks again.",
            Self::FormNotAnswered => {
                "Ask the buyer in the chat instead, then call again with their answer and relay: true."
            }
            Self::PayloadTooLarge => "Send less in one call.",
            Self::Forbidden | Self::PolicyRejected => "Do not retry; tell the buyer.",
            Self::RateLimited | Self::ConnectorRateLimited => {
                "Wait for details.retryAfterSeconds before calling again."
            }
            Self::Unavailable | Self::RequestTimeout => {
                "Make the same call again in a few seconds. That is safe: a quote buys only once."
            }
            Self::Internal => "Tell the buyer that Dock failed. Check list_orders before ordering again.",
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Refusal {
    pub code: Code,
    /// The first rule that refused.
    pub rule: Option<Rule>,
    pub message: String,
    /// That rule's figures, and in `rules` every rule that fired.
    pub details: Value,
    #[serde(skip)]
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub request_id: Option<String>,
    #[serde(skip)]
    pub order_id: Option<String>,
}

impl Refusal {
    fn new(code: Code, message: String, details: Value) -> Self {
        Self { code, rule: None, message, details, findings: Vec::new(), request_id: None, order_id: None }
    }

    pub fn retry_after_seconds(&self) -> Option<i64> {
        self.details["retryAfterSeconds"].as_i64()
    }

    pub fn next_step(&self) -> &'static str {
        self.rule.map_or(self.code.next_step(), crate::next_step::after_refusal)
    }
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self::Refused(Box::new(Refusal::new(code, message.into(), json!({}))))
    }

    pub fn invalid(field: &str, cause: impl std::fmt::Display) -> Self {
        Self::Refused(Box::new(Refusal::new(
            Code::InvalidRequest,
            format!("{field}: {cause}"),
            json!({ "field": field }),
        )))
    }

    /// Also the answer for what belongs to another kitchen.
    pub fn not_found(what: &str, id: &str) -> Self {
        Self::new(Code::NotFound, format!("There is no {what} {id:?}."))
    }

    /// Refuses by the first of `findings`, which must not be empty.
    pub fn by_rules(findings: Vec<Finding>) -> Self {
        use Rule::*;
        let Finding { rule, mut message, mut details } = findings[0].clone();
        let code = match rule {
            MandateSignature | MandateWindow | MandateAgent | MandateTerms => Code::Unauthorized,
            LiveLookupLimit => Code::RateLimited,
            ConnectorRateLimit => Code::ConnectorRateLimited,
            ConnectorRevoked => Code::NotFound,
            PriceService => Code::Unavailable,
            _ => Code::PolicyRejected,
        };
        if rule.asks_a_person() {
            message += " The mandate names nobody who could sign that off.";
        }
        details["rules"] = json!(findings);
        Self::Refused(Box::new(Refusal { rule: Some(rule), findings, ..Refusal::new(code, message, details) }))
    }

    pub(crate) fn with_details(mut self, details: Value) -> Self {
        if let Self::Refused(refusal) = &mut self {
            refusal.details = details;
        }
        self
    }

    /// Files the refusal's ledger entry under a request, and perhaps an order.
    pub(crate) fn about(mut self, request_id: &str, order_id: Option<&str>) -> Self {
        if let Self::Refused(refusal) = &mut self {
            (refusal.request_id, refusal.order_id) = (Some(request_id.to_owned()), order_id.map(str::to_owned));
        }
        self
    }

    /// What the caller is told. A fault's cause goes to the log instead.
    pub fn into_refusal(self) -> Refusal {
        let later = |message: &str, seconds: i64| {
            Refusal::new(Code::Unavailable, message.into(), json!({ "retryAfterSeconds": seconds }))
        };
        match self {
            Self::Refused(refusal) => *refusal,
            Self::Fault(Fault::Busy) => later("Dock is busy, and did nothing with this call.", 1),
            Self::Fault(Fault::Unavailable(cause)) => {
                tracing::warn!(cause, "the store is unavailable");
                later("Dock cannot reach or write to its store just now.", 3)
            }
            Self::Fault(cause @ (Fault::Internal(_) | Fault::Wanting(_))) => {
                tracing::error!(%cause, "a call failed");
                Refusal::new(Code::Internal, "Dock failed, and has logged why.".into(), json!({}))
            }
        }
    }
}

impl From<Finding> for Error {
    fn from(finding: Finding) -> Self {
        Self::by_rules(vec![finding])
    }
}

/// Sorts an outcome for the store: a refusal is a value that commits, and only a fault rolls back.
pub(crate) fn commit_refusals<T>(outcome: Result<T>) -> dock_store::Result<Result<T>> {
    match outcome {
        Err(Error::Fault(fault)) => Err(fault),
        answer => Ok(answer),
    }
}
