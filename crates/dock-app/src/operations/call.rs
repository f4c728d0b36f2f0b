//! One call by an agent. Its mandate's standing, connector limits and idempotency are handled here, once.

use std::sync::Arc;

use dock_proof::digest::{canonical, sha256_hex};
use dock_proof::mandate::VerifiedMandate;
use dock_rules::connector::Meter;
use dock_rules::gate;
use dock_rules::rule::{Finding, Rule};
use dock_store::Remembered;
use jiff::SignedDuration;
use serde::Serialize;
use serde_json::Value;

use super::Forms;
use super::reply::{Answer, Replied, Reply};
use crate::connectors::{self, Channel};
use crate::error::commit_refusals;
use crate::{Actor, App, Code, Desk, Error, Result, View, mandates};

const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(24);
const KEY_BYTES_MAX: usize = 255;

#[derive(Clone, Debug)]
pub struct Agent {
    pub(crate) mandate: Arc<VerifiedMandate>,
    pub(crate) channel: Option<Channel>,
}

/// How a caller says who it is.
pub enum Credentials<'a> {
    Headers {
        mandate: Option<&'a str>,
        agent_id: Option<&'a str>,
    },
    /// A connector address, which the door has admitted already.
    Admitted(Agent),
}

impl Credentials<'_> {
    pub async fn authenticate_staff(self, app: &App) -> Result<()> {
        let bearer = if let Self::Headers { mandate, .. } = self { mandate } else { None };
        crate::staff_tokens::authenticate(app, bearer).await
    }

    pub(super) async fn authenticate(self, app: &Arc<App>) -> Result<Agent> {
        match self {
            Self::Admitted(agent) => Ok(agent),
            Self::Headers { mandate: None, .. } => Err(Finding::new(
                Rule::MandateSignature,
                "The call carries no mandate. Send it as `Authorization: Bearer <mandate>`.",
            )
            .into()),
            Self::Headers { mandate: Some(token), agent_id } => {
                Ok(Agent { mandate: mandates::authenticate(app, token, agent_id).await?, channel: None })
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct Idempotency {
    key_digest: String,
    input_digest: String,
}

impl Idempotency {
    /// A key belongs to one agent of one kitchen.
    pub fn new(agent: &Agent, key: &str, operation: &str, input: &Value) -> Result<Self> {
        if key.is_empty() || key.len() > KEY_BYTES_MAX {
            return Err(Error::invalid("idempotencyKey", format!("must be 1 to {KEY_BYTES_MAX} bytes long")));
        }
        let key_digest = sha256_hex(canonical(&(&agent.mandate.kitchen, &agent.mandate.sub, key)));
        Ok(Self { key_digest, input_digest: sha256_hex(canonical(&(operation, input))) })
    }

    fn first_reply(&self, desk: &mut Desk<'_, '_>) -> Result<Option<Reply>> {
        match desk.tx.remembered(&self.key_digest, desk.now)? {
            Some(first) if first.input_digest != self.input_digest => {
                Err(Error::new(Code::IdempotencyConflict, "This idempotency key was used for a call with other input."))
            }
            first => Ok(first.map(|first| Reply {
                status: first.status as u16,
                json: first.reply,
                retry_after_seconds: None,
            })),
        }
    }

    /// A reply that says to try later, or with a form filled in, is not kept, so that the retry can succeed.
    fn remember(self, desk: &mut Desk<'_, '_>, reply: &Reply) -> Result<()> {
        if reply.retry_after_seconds.is_none() && reply.status != Code::FormRequired.status() {
            let first =
                Remembered { input_digest: self.input_digest, status: reply.status.into(), reply: reply.json.clone() };
            desk.tx.remember(&self.key_digest, &first, desk.now + REMEMBERED_FOR)?;
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(super) struct Call {
    pub app: Arc<App>,
    pub agent: Agent,
    pub operation: &'static str,
    pub meter: Option<Meter>,
    pub idempotency: Option<Idempotency>,
    pub forms: Forms,
}

impl Call {
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut View<'_, '_>, &Agent) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let agent = self.agent.clone();
        let read = self.app.view(&self.agent.mandate.kitchen, move |view| {
            agent.mandate.check_standing(&view.kitchen.profile, view.now)?;
            work(view, &agent)
        });
        read.await
    }

    /// Runs `work` with the kitchen locked. Its reply, or its refusal's ledger entry, commits with it.
    pub async fn write<O: Serialize>(
        self,
        work: impl FnOnce(&mut Desk<'_, '_>, &Agent) -> Result<Answer<O>> + Send + 'static,
    ) -> Result<Replied<O>> {
        let Self { app, agent, operation, meter, idempotency, .. } = self;
        let mandate = Arc::clone(&agent.mandate);
        let written = app.at_desk(&mandate.kitchen, Actor::Agent(mandate.sub.clone()), move |desk| {
            agent.mandate.check_standing(&desk.kitchen.profile, desk.now)?;
            if let Some(first) = idempotency.as_ref().map(|key| key.first_reply(desk)).transpose()?.flatten() {
                return Ok(first);
            }
            if let (Some(channel), Some(meter)) = (&agent.channel, meter) {
                connectors::metered(desk, channel, meter, |_| Ok(()))?;
            }
            let is_suspended = desk.kitchen.profile.is_suspended(&agent.mandate.sub);
            let admitted = |desk: &mut Desk<'_, '_>| {
                if is_suspended { Err(gate::suspension().into()) } else { work(desk, &agent) }
            };
            let outcome = commit_refusals(desk.attempt(operation, admitted))?;
            let reply = outcome.map_or_else(Reply::from, |answer| answer.reply().into_reply());
            idempotency.map(|key| key.remember(desk, &reply)).transpose()?;
            Ok(reply)
        });
        written.await.map(Replied::new)
    }
}
