//! Accepting, issuing and retiring mandates.

use std::sync::Arc;

use dock_proof::digest::{sha256, sha256_hex};
use dock_proof::keys::SigningKey;
use dock_proof::ledger::event::{Event, MandateStep};
use dock_proof::mandate::{Presented, VerifiedMandate};
use dock_proof::token::{self, Kind};
use dock_rules::kitchen::Profile;
use dock_rules::mandate::Mandate;
use dock_rules::rule::{Finding, Rule};
use dock_store::StoredMandate;
use jiff::Timestamp;

use crate::{Actor, App, Desk, Error, Result, View, keys};

/// Each agent is part of its kitchen's row, which every call reads.
const AGENTS_MAX: usize = 200;

/// Checks a presented mandate, and accepts it if it is new. Each transaction checks its standing again.
pub(crate) async fn authenticate(app: &Arc<App>, token: &str, agent_id: Option<&str>) -> Result<Arc<VerifiedMandate>> {
    let cache_key = sha256(token);
    if let Some(mandate) = app.mandates.get(&cache_key) {
        check_agent(&mandate, agent_id)?;
        return Ok(mandate);
    }
    let presented = Presented::parse(token, Kind::Mandate)?;
    let profile = profile_of(app, presented.kitchen()).await?;
    let mandate = Arc::new(presented.into_mandate(profile.as_ref(), &app.settings.public_url, app.now())?);
    mandate.check_window(app.now())?;
    check_agent(&mandate, agent_id)?;
    let is_newest = |profile: Profile| {
        profile.agents.get(&mandate.sub).is_some_and(|newest| newest.mandate_digest == mandate.digest())
    };
    if !profile.is_some_and(is_newest) {
        let new = Arc::clone(&mandate);
        app.at_desk(&mandate.kitchen, Actor::Agent(mandate.sub.clone()), move |desk| accept(desk, &new)).await?;
    }
    app.mandates.insert(cache_key, Arc::clone(&mandate));
    Ok(mandate)
}

async fn profile_of(app: &App, kitchen_id: &str) -> Result<Option<Profile>> {
    let id = kitchen_id.to_owned();
    Ok(app.store.read_for(kitchen_id, move |tx| tx.kitchen(&id)).await?.map(|kitchen| kitchen.profile))
}

fn check_agent(mandate: &Mandate, agent_id: Option<&str>) -> Result<(), Finding> {
    match agent_id {
        Some(id) if id == mandate.sub => Ok(()),
        Some(_) => Err(Finding::new(Rule::MandateAgent, "Dock-Agent-Id is not the agent that the mandate names.")),
        None => Err(Finding::new(Rule::MandateAgent, "The Dock-Agent-Id header is missing.")),
    }
}

/// Makes `mandate` its agent's newest, which retires those issued before it.
fn accept(desk: &mut Desk<'_, '_>, mandate: &VerifiedMandate) -> Result<()> {
    mandate.check_standing(&desk.kitchen.profile, desk.now)?;
    if desk.tx.mandate(&desk.kitchen.id, mandate.digest())?.is_some() {
        return Ok(());
    }
    let agents = &mut desk.kitchen.profile.agents;
    if agents.len() >= AGENTS_MAX && !agents.contains_key(&mandate.sub) {
        let message = format!(
            "This kitchen already has {AGENTS_MAX} agents. Reuse an agent id, or retire the kitchen's mandates."
        );
        return Err(Finding::new(Rule::MandateAgent, message).into());
    }
    let digest = mandate.digest().to_owned();
    let standing = agents.entry(mandate.sub.clone()).or_default();
    (standing.iat, standing.mandate_digest) = (mandate.iat, digest.clone());
    desk.tx.insert_mandate(&StoredMandate {
        digest: digest.clone(),
        signer: mandate.signer().to_owned(),
        claims: Mandate::clone(mandate),
    })?;
    desk.record(&Event::Mandate(MandateStep::Accepted {
        agent_id: mandate.sub.clone(),
        mandate_digest: digest,
        per_order_limit_cents: mandate.per_order_limit_cents,
        weekly_budget_cents: mandate.weekly_budget_cents,
    }))
}

/// Verifies a mandate for this desk's kitchen, and accepts it.
pub(crate) fn accept_token(desk: &mut Desk<'_, '_>, token: &str) -> Result<VerifiedMandate> {
    let presented = Presented::parse(token, Kind::Mandate)?;
    let profile = (presented.kitchen() == desk.kitchen.id).then_some(&desk.kitchen.profile);
    let mandate = presented.into_mandate(profile, &desk.app.settings.public_url, desk.now)?;
    accept(desk, &mandate)?;
    Ok(mandate)
}

/// An agent's newest accepted mandate, if it still stands.
pub fn newest(view: &mut View<'_, '_>, agent_id: &str) -> Result<VerifiedMandate> {
    let mandate = last_accepted(view, agent_id)?;
    let mandate = mandate
        .ok_or_else(|| Finding::new(Rule::MandateWindow, format!("Agent {agent_id} has no mandate that stands.")))?;
    mandate.check_standing(&view.kitchen.profile, view.now)?;
    Ok(mandate)
}

fn last_accepted(view: &mut View<'_, '_>, agent_id: &str) -> Result<Option<VerifiedMandate>> {
    let Some(standing) = view.kitchen.profile.agents.get(agent_id) else { return Ok(None) };
    let stored = view.tx.mandate(&view.kitchen.id, &standing.mandate_digest)?;
    Ok(stored.map(|stored| VerifiedMandate::restore(stored.claims, stored.digest, stored.signer)))
}

/// The key that Dock keeps for an organisation that holds none of its own.
pub fn kept_key(view: &mut View<'_, '_>) -> Result<SigningKey> {
    let kept =
        view.tx.kept_key(&view.kitchen.id)?.map(|jwk| SigningKey::from_jwk(&jwk)).transpose().map_err(keys::damaged)?;
    let kept = kept.filter(|key| key.public().x() == view.kitchen.profile.key_at(view.now));
    kept.ok_or_else(|| {
        Error::invalid("key", format!("the organisation of kitchen {} holds its own key", view.kitchen.id))
    })
}

/// Signs `claims` with the kept key, and accepts the mandate at once unless it starts later.
pub fn issue(desk: &mut Desk<'_, '_>, claims: &Mandate) -> Result<String> {
    let token = token::sign(&kept_key(&mut desk.view())?, Kind::Mandate, claims);
    if claims.nbf.is_none_or(|start| start <= desk.now.as_second()) {
        accept_token(desk, &token)?;
    }
    let mandate_digest = sha256_hex(&token);
    desk.record(&Event::Mandate(MandateStep::Issued { agent_id: claims.sub.clone(), mandate_digest }))?;
    Ok(token)
}

/// Applies a retirement that a kitchen's organisation signed. Gives the moment that mandates are retired up to.
pub async fn retire(app: &Arc<App>, token: &str) -> Result<Timestamp> {
    let presented = Presented::parse(token, Kind::Retirement)?;
    let profile = profile_of(app, presented.kitchen()).await?;
    let retirement = presented.into_retirement(profile.as_ref(), &app.settings.public_url, app.now())?;
    let through = Timestamp::from_second(retirement.iat).map_err(|cause| Error::invalid("iat", cause))?;
    app.at_desk(&retirement.parties.kitchen, Actor::Organisation, move |desk| retire_through(desk, through)).await?;
    Ok(through)
}

pub fn retire_through(desk: &mut Desk<'_, '_>, through: Timestamp) -> Result<()> {
    let (profile, second) = (&mut desk.kitchen.profile, through.as_second());
    if profile.retired_through >= Some(second) {
        return Ok(());
    }
    profile.retired_through = Some(second);
    profile.agents.retain(|_, standing| standing.iat > second || standing.suspended);
    desk.record(&Event::Mandate(MandateStep::Retired { through }))
}
