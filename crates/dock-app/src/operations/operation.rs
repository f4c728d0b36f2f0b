//! One row of the operation table.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use dock_rules::connector::Meter;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::call::{Call, Credentials, Idempotency};
use super::input::Input;
use super::reply::{Replied, Reply};
use super::{Forms, schema};
use crate::{App, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Method {
    Get,
    Post,
}

/// What a call does to the buyer's world, which tells a client whether to ask before making it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Changes nothing for the buyer, though it may count against the lookup allowance.
    Reads,
    /// Records something, and buys nothing.
    Prepares,
    /// Spends money, or undoes an order.
    Commits,
}

type Running = Pin<Box<dyn Future<Output = Result<Reply>> + Send>>;

/// The handler's kind decides which credential opens an operation.
pub(super) enum Run {
    Agent(Box<dyn Fn(Call, Value) -> Result<Running> + Send + Sync>),
    Staff(Box<dyn Fn(Arc<App>, Value) -> Result<Running> + Send + Sync>),
}

fn running<O, F>(replied: F) -> Running
where
    F: Future<Output = Result<Replied<O>>> + Send + 'static,
{
    Box::pin(async move { replied.await.map(Replied::into_reply) })
}

pub struct Operation {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub method: Method,
    /// Under `/api/v1`. Its `{placeholders}` are fields of the input.
    pub path: &'static str,
    /// Query parameters whose REST name differs from the field's: the parameter, then the field.
    pub query_names: &'static [(&'static str, &'static str)],
    pub effect: Effect,
    /// Listed by `/api/mcp?tools=ordering`.
    pub for_ordering: bool,
    /// Its input is the buyer's own answer, which an agent may only pass on.
    pub needs_human_input: bool,
    /// The HTTP statuses of success.
    pub statuses: &'static [u16],
    /// Input, as JSON.
    pub example: &'static str,
    /// The connector limit that a call counts against.
    pub(super) meter: Option<Meter>,
    pub(super) input: Input,
    pub(super) output_schema: fn() -> Value,
    pub(super) run: Run,
}

impl Operation {
    /// A reading `GET` with no input to show. A row overrides what differs.
    pub(super) fn new<I, O, F>(name: &'static str, handler: fn(Call, I) -> F) -> Self
    where
        I: DeserializeOwned + JsonSchema + 'static,
        O: JsonSchema,
        F: Future<Output = Result<Replied<O>>> + Send + 'static,
    {
        Self::with::<I, O>(
            name,
            Run::Agent(Box::new(move |call, input| Ok(running(handler(call, Input::typed(input)?))))),
        )
    }

    /// As [`Self::new`], for the wholesaler's own systems.
    pub(super) fn for_staff<I, O, F>(name: &'static str, handler: fn(Arc<App>, I) -> F) -> Self
    where
        I: DeserializeOwned + JsonSchema + 'static,
        O: JsonSchema,
        F: Future<Output = Result<Replied<O>>> + Send + 'static,
    {
        Self::with::<I, O>(
            name,
            Run::Staff(Box::new(move |app, input| Ok(running(handler(app, Input::typed(input)?))))),
        )
    }

    fn with<I: JsonSchema, O: JsonSchema>(name: &'static str, run: Run) -> Self {
        Self {
            name,
            title: name,
            description: "",
            method: Method::Get,
            path: "",
            query_names: &[],
            effect: Effect::Reads,
            for_ordering: false,
            needs_human_input: false,
            statuses: &[200],
            example: "{}",
            meter: None,
            input: Input::new(schema::of_input::<I>()),
            output_schema: schema::of_output::<O>,
            run,
        }
    }

    pub fn is_for_staff(&self) -> bool {
        matches!(self.run, Run::Staff(_))
    }

    pub fn input_schema(&self) -> &Value {
        self.input.schema()
    }

    /// The whole shape of a successful reply.
    pub fn output_schema(&self) -> Value {
        (self.output_schema)()
    }

    /// Authenticates, checks the input and runs the operation. Every outcome is a reply.
    pub async fn call(
        &'static self,
        app: &Arc<App>,
        credentials: Credentials<'_>,
        input: Value,
        idempotency_key: Option<&str>,
    ) -> Reply {
        self.call_with_forms(app, credentials, input, idempotency_key, Forms::Unsupported).await
    }

    /// As [`Self::call`], for a client that may be able to put a form before its user.
    pub async fn call_with_forms(
        &'static self,
        app: &Arc<App>,
        credentials: Credentials<'_>,
        input: Value,
        idempotency_key: Option<&str>,
        forms: Forms,
    ) -> Reply {
        let began = Instant::now();
        let refuse = if self.is_for_staff() { Reply::refusing_staff } else { Reply::from };
        let reply = self.try_call(app, credentials, input, idempotency_key, forms).await.unwrap_or_else(refuse);
        crate::meters::call_finished(self.name, reply.status, began.elapsed());
        reply
    }

    async fn try_call(
        &'static self,
        app: &Arc<App>,
        credentials: Credentials<'_>,
        mut input: Value,
        key: Option<&str>,
        forms: Forms,
    ) -> Result<Reply> {
        let run = match &self.run {
            Run::Agent(run) => run,
            Run::Staff(run) => {
                credentials.authenticate_staff(app).await?;
                self.input.check(&mut input)?;
                return run(Arc::clone(app), input)?.await;
            }
        };
        let agent = credentials.authenticate(app).await?;
        self.input.check(&mut input)?;
        let idempotency = key.map(|key| Idempotency::new(&agent, key, self.name, &input)).transpose()?;
        let call = Call { app: Arc::clone(app), agent, operation: self.name, meter: self.meter, idempotency, forms };
        if app.settings.price_service.is_none() {
            return run(call, input)?.await;
        }
        app.with_live_prices(&call.agent.mandate.kitchen, || async { run(call.clone(), input.clone())?.await }).await
    }
}
