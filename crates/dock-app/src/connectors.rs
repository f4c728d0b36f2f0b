//! Connector addresses, for assistants that can be given only a URL.

use std::sync::Arc;

use dock_proof::digest::sha256_hex;
use dock_proof::ledger::event::{ConnectorStep, Event};
use dock_proof::random;
use dock_rules::connector::{Connector, Meter};
use dock_rules::rule::{Finding, Rule};

use crate::operations::Agent;
use crate::{Actor, App, Code, Desk, Error, Result, mandates};

pub const PATH: &str = "/api/mcp/c/";
const USER_AGENT_CHARS_MAX: usize = 200;

/// The address that a call came through.
#[derive(Clone, Debug)]
pub struct Channel {
    pub connector_id: String,
    pub user_agent: String,
    secret_digest: String,
}

/// Makes the kitchen's address, and ends its earlier one. The address follows its agent's newest mandate.
pub fn issue(desk: &mut Desk<'_, '_>, mandate: Option<&str>) -> Result<String> {
    let agent_id = match mandate {
        Some(token) => mandates::accept_token(desk, token)?.sub.clone(),
        None => {
            let newest = desk.kitchen.profile.agents.iter().max_by_key(|(_, standing)| standing.iat);
            let cause = "Dock has accepted none for this kitchen yet, so give one with --mandate";
            let agent_id = newest.ok_or_else(|| Error::invalid("mandate", cause))?.0.clone();
            mandates::newest(&mut desk.view(), &agent_id)?.sub.clone()
        }
    };
    revoke(desk)?;
    let (id, secret) = (random::id("con", desk.now), format!("dk_{}", random::secret()));
    desk.record(&Event::Connector(ConnectorStep::Issued { connector_id: id.clone(), agent_id: agent_id.clone() }))?;
    let kitchen = desk.kitchen.id.clone();
    desk.tx.save_connector(&Connector {
        id,
        secret_digest: sha256_hex(&secret),
        kitchen,
        agent_id,
        ..Connector::default()
    })?;
    Ok(desk.app.url(PATH) + &secret)
}

/// Says whether there was an address to revoke.
pub fn revoke(desk: &mut Desk<'_, '_>) -> Result<bool> {
    let Some(connector) = desk.tx.connectors_of(&desk.kitchen.id)?.into_iter().find(|connector| !connector.revoked)
    else {
        return Ok(false);
    };
    desk.record(&Event::Connector(ConnectorStep::Revoked { connector_id: connector.id.clone() }))?;
    desk.tx.save_connector(&Connector { revoked: true, ..connector })?;
    Ok(true)
}

/// Never 401, which would make an assistant start a sign-in.
fn unknown() -> Error {
    Error::new(Code::NotFound, "This connector address is unknown, revoked or expired.")
}

/// Counts one HTTP request to the address with `secret`, and gives the agent that it stands for.
pub async fn admit(app: &Arc<App>, secret: &str, user_agent: &str) -> Result<Agent> {
    let secret_digest = sha256_hex(secret);
    let connector = app.store.read_for(secret, move |tx| tx.connector(&secret_digest)).await?.ok_or_else(unknown)?;
    let user_agent = user_agent.chars().take(USER_AGENT_CHARS_MAX).collect();
    let channel = Channel { connector_id: connector.id, user_agent, secret_digest: connector.secret_digest };
    let admitted = app.at_desk(&connector.kitchen, Actor::Agent(connector.agent_id.clone()), move |desk| {
        let mandate = metered(desk, &channel, Meter::HttpRequests, |desk| {
            mandates::newest(&mut desk.view(), &connector.agent_id)
        })?;
        Ok(Agent { mandate: Arc::new(mandate), channel: Some(channel) })
    });
    admitted.await.map_err(|error| match error {
        Error::Refused(refusal) if refusal.code != Code::ConnectorRateLimited => unknown(),
        other => other,
    })
}

/// Counts one use of the address, and then makes a `check`. A refusal is recorded now and then, not each time.
pub(crate) fn metered<T>(
    desk: &mut Desk<'_, '_>,
    channel: &Channel,
    meter: Meter,
    check: impl FnOnce(&mut Desk<'_, '_>) -> Result<T>,
) -> Result<T> {
    let before = desk.tx.connector(&channel.secret_digest)?.ok_or_else(unknown)?;
    let mut connector = before.clone();
    let outcome = match connector.revoked {
        true => {
            Err(Finding::new(Rule::ConnectorRevoked, format!("Connector address {} is revoked.", connector.id)).into())
        }
        false => connector.spend(meter, desk.now).map_err(Error::from).and_then(|()| check(desk)),
    };
    if let Err(Error::Refused(refusal)) = &outcome
        && let Some(rule) = refusal.rule
        && connector.should_record(&format!("{rule} {meter:?}"), desk.now)
    {
        desk.record_refusal("a call through the connector", refusal)?;
    }
    if connector != before {
        desk.tx.save_connector(&connector)?;
    }
    outcome
}
