//! Adding and changing kitchens, from the wholesaler's side.

use std::sync::Arc;

use dock_proof::digest::to_json;
use dock_proof::keys::{PublicKey, SigningKey};
use dock_proof::ledger::event::{Event, KitchenStep};
use dock_rules::calendar::weekday_name;
use dock_rules::kitchen::{Kitchen, NextKey, Profile};
use dock_rules::money::Cents;
use dock_rules::terms::{Terms, Weekdays};
use dock_store::Writer;
use jiff::SignedDuration;
use serde::Serialize;

use crate::error::commit_refusals;
use crate::{Actor, App, Desk, Error, Result};

/// How long a kitchen's people have to stop a change that the wholesaler makes to who may act for it.
pub const OBJECTION_TIME: SignedDuration = SignedDuration::from_hours(24);
const ID_BYTES_MAX: usize = 64;
const NAME_CHARS_MAX: usize = 200;

/// What the wholesaler says of a kitchen. An absent field leaves the stored one alone.
#[derive(Clone, Debug, Default)]
pub struct Details {
    pub id: String,
    pub name: Option<String>,
    pub org: Option<String>,
    /// Absent for a new kitchen means that Dock keeps a key for it.
    pub key: Option<PublicKey>,
    pub peppol_id: Option<String>,
    pub delivery_days: Option<Weekdays>,
    pub minimum_order_cents: Option<Cents>,
    pub delivery_fee_cents: Option<Cents>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Saved {
    Added,
    Changed,
    Unchanged,
}

impl Details {
    /// What saving would do to `stored`, or why it cannot be saved.
    pub fn compare(&self, stored: Option<&Profile>) -> Result<Saved> {
        let plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        if !self.id.starts_with(char::is_alphanumeric) || self.id.len() > ID_BYTES_MAX || !self.id.chars().all(plain) {
            return Err(Error::invalid(
                "id",
                format!("a kitchen's id is 1 to {ID_BYTES_MAX} letters, digits, '-', '_' or '.'"),
            ));
        }
        for (field, text) in [("name", &self.name), ("org", &self.org)] {
            if text.as_ref().is_some_and(|text| text.trim().is_empty() || text.chars().count() > NAME_CHARS_MAX) {
                return Err(Error::invalid(field, format!("must be 1 to {NAME_CHARS_MAX} characters long")));
            }
        }
        match stored {
            None if self.name.is_none() => Err(Error::invalid("name", "a new kitchen needs one")),
            None => Ok(Saved::Added),
            Some(stored) if self.applied_to(stored) == *stored && self.new_key(stored).is_none() => {
                Ok(Saved::Unchanged)
            }
            Some(_) => Ok(Saved::Changed),
        }
    }

    fn applied_to(&self, stored: &Profile) -> Profile {
        let or_stored = |given: &Option<String>, stored: &String| given.as_ref().unwrap_or(stored).clone();
        Profile {
            name: or_stored(&self.name, &stored.name),
            org: or_stored(&self.org, &stored.org),
            peppol_id: or_stored(&self.peppol_id, &stored.peppol_id),
            terms: Terms {
                delivery_days: self.delivery_days.unwrap_or(stored.terms.delivery_days),
                minimum_order_cents: self.minimum_order_cents.unwrap_or(stored.terms.minimum_order_cents),
                delivery_fee_cents: self.delivery_fee_cents.unwrap_or(stored.terms.delivery_fee_cents),
            },
            ..stored.clone()
        }
    }

    fn new_key(&self, stored: &Profile) -> Option<&PublicKey> {
        self.key.as_ref().filter(|key| key.x() != *stored.next_key.as_ref().map_or(&stored.key, |next| &next.key))
    }
}

pub async fn all(app: &Arc<App>) -> Result<Vec<Kitchen>> {
    Ok(app.store.read(|tx| tx.kitchens("", i64::MAX)).await?)
}

pub async fn save(app: &Arc<App>, details: Details) -> Result<Saved> {
    let node = Arc::clone(app);
    app.store.write(move |tx| commit_refusals(save_within(&node, tx, &details))).await?
}

/// `false` if the id is taken, and then nothing changes.
pub async fn add_new(app: &Arc<App>, actor: Actor, details: Details) -> Result<bool> {
    details.compare(None)?;
    let node = Arc::clone(app);
    let added = app.store.write(move |tx| match tx.lock_kitchen(&details.id)? {
        Some(_) => Ok(Ok(false)),
        None => commit_refusals(add(&node, tx, actor, &details).map(|()| true)),
    });
    added.await?
}

pub(crate) fn save_within(app: &App, tx: &mut Writer<'_>, details: &Details) -> Result<Saved> {
    let saved = details.compare(tx.lock_kitchen(&details.id)?.as_ref().map(|kitchen| &kitchen.profile))?;
    match saved {
        Saved::Added => add(app, tx, Actor::Wholesaler, details)?,
        Saved::Changed => Desk::within(app, tx, &details.id, Actor::Wholesaler, |desk| change(desk, details))?,
        Saved::Unchanged => {}
    }
    Ok(saved)
}

fn add(app: &App, tx: &mut Writer<'_>, actor: Actor, details: &Details) -> Result<()> {
    let id = details.id.clone();
    let key = match &details.key {
        Some(own) => own.clone(),
        None => {
            let kept = SigningKey::generate();
            tx.keep_key(&id, &to_json(&kept.private_jwk()))?;
            kept.public()
        }
    };
    let profile = details.applied_to(&Profile { org: format!("org_{id}"), key: key.x(), ..Profile::default() });
    let added = KitchenStep::Added {
        kitchen: id.clone(),
        org: profile.org.clone(),
        key_id: key.kid(),
        key_kept_by_dock: details.key.is_none(),
    };
    let kitchen = Kitchen { id, profile, ..Kitchen::default() };
    let mut desk = Desk { app, tx, kitchen, now: app.now(), actor, live_answers: None };
    let terms = std::mem::take(&mut desk.kitchen.profile.terms);
    desk.record(&Event::Kitchen(added))?;
    set_terms(&mut desk, terms)?;
    Ok(desk.tx.insert_kitchen(&desk.kitchen)?)
}

fn change(desk: &mut Desk<'_, '_>, details: &Details) -> Result<()> {
    let changed = details.applied_to(&desk.kitchen.profile);
    set_terms(desk, changed.terms)?;
    if changed != desk.kitchen.profile {
        desk.record(&Event::Kitchen(KitchenStep::Changed { org: changed.org.clone() }))?;
        desk.kitchen.profile = changed;
    }
    if let Some(key) = details.new_key(&desk.kitchen.profile) {
        let from = crate::people::guard::takes_effect_at(desk.tx, &desk.kitchen.id, desk.now)?;
        let profile = &mut desk.kitchen.profile;
        profile.key = profile.key_at(desk.now).to_owned();
        profile.next_key = (key.x() != profile.key).then(|| NextKey { key: key.x(), from });
        desk.record(&Event::Kitchen(KitchenStep::KeyChanged { key_id: key.kid(), from }))?;
    }
    Ok(())
}

pub fn set_terms(desk: &mut Desk<'_, '_>, terms: Terms) -> Result<()> {
    if std::mem::replace(&mut desk.kitchen.profile.terms, terms) == terms {
        return Ok(());
    }
    let Terms { minimum_order_cents, delivery_fee_cents, .. } = terms;
    let delivery_days = terms.delivery_days.among(&desk.app.settings.calendar.weekdays).map(weekday_name).collect();
    desk.record(&Event::Kitchen(KitchenStep::TermsSet { delivery_days, minimum_order_cents, delivery_fee_cents }))
}

/// Stops an agent's orders, or lets it order again.
pub fn set_suspended(desk: &mut Desk<'_, '_>, agent_id: &str, suspended: bool) -> Result<()> {
    let standing = desk.kitchen.profile.agents.get_mut(agent_id).ok_or_else(|| Error::not_found("agent", agent_id))?;
    if std::mem::replace(&mut standing.suspended, suspended) == suspended {
        return Ok(());
    }
    let agent_id = agent_id.to_owned();
    desk.record(&Event::Kitchen(if suspended {
        KitchenStep::AgentSuspended { agent_id }
    } else {
        KitchenStep::AgentResumed { agent_id }
    }))
}
