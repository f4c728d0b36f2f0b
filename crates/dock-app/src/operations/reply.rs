//! The two shapes of a reply, which are the same through every door.

use std::borrow::Cow;
use std::marker::PhantomData;

use dock_proof::digest::to_json;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Error, Refusal};

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    pub json: String,
    pub retry_after_seconds: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Answer<T> {
    #[serde(skip)]
    status: u16,
    ok: bool,
    #[serde(flatten)]
    body: T,
    /// What to do next.
    next_step: Cow<'static, str>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Failure {
    error: Refusal,
}

impl<T: Serialize> Answer<T> {
    pub fn new(status: u16, body: T, next_step: impl Into<Cow<'static, str>>) -> Self {
        Self { status, ok: status < 400, body, next_step: next_step.into() }
    }

    pub fn reply(self) -> Replied<T> {
        Replied::new(Reply { status: self.status, json: to_json(&self), retry_after_seconds: None })
    }
}

/// A reply that remembers what it holds, so that the table can publish its schema.
pub(super) struct Replied<T>(Reply, PhantomData<fn() -> T>);

impl<T> Replied<T> {
    pub fn new(reply: Reply) -> Self {
        Self(reply, PhantomData)
    }

    pub fn into_reply(self) -> Reply {
        self.0
    }
}

impl Reply {
    /// The usual next steps speak of mandates and buyers, which the wholesaler's systems have none of.
    pub fn refusing_staff(error: Error) -> Self {
        let error = error.into_refusal();
        let (status, retry_after_seconds) = (error.code.status(), error.retry_after_seconds());
        let next_step = if status >= 500 { "Call again in a while." } else { "Correct what the message names." };
        Self { retry_after_seconds, ..Answer::new(status, Failure { error }, next_step).reply().into_reply() }
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        let error = error.into_refusal();
        let (status, retry_after_seconds, next_step) =
            (error.code.status(), error.retry_after_seconds(), error.next_step());
        Self { retry_after_seconds, ..Answer::new(status, Failure { error }, next_step).reply().into_reply() }
    }
}
