//! Opening and finding purchase requests.

use dock_proof::ledger::event::{Event, Intake, IntakeStep};
use dock_proof::random;
use dock_rules::calendar::DAYS_AHEAD_MAX;
use dock_rules::calendar::days_after;
use dock_rules::request::Request;
use jiff::civil::Date;

use crate::operations::Agent;
use crate::{Desk, Error, Result};

pub(crate) const ID_PREFIX: &str = "req";

/// A new request, which the caller saves.
pub(crate) fn open(desk: &mut Desk<'_, '_>, agent: &Agent) -> Result<Request> {
    let id = random::id(ID_PREFIX, desk.now);
    if let Some(channel) = &agent.channel {
        let (connector_id, user_agent) = (channel.connector_id.clone(), channel.user_agent.clone());
        let step = IntakeStep::Channel { via: "connector".into(), connector_id, user_agent };
        desk.record(&Event::Intake(Intake { request_id: id.clone(), step }))?;
    }
    Ok(Request { id, ..Request::default() })
}

pub(crate) fn find_or_open(desk: &mut Desk<'_, '_>, agent: &Agent, id: Option<&str>) -> Result<Request> {
    match id {
        Some(id) => desk.tx.request(&desk.kitchen.id, id)?.ok_or_else(|| Error::not_found("open request", id)),
        None => open(desk, agent),
    }
}

/// Refuses a delivery day that is too far ahead. One that is too near is the gate's to refuse.
pub(crate) fn check_day(desk: &Desk<'_, '_>, field: &str, day: Option<Date>) -> Result<()> {
    let last = days_after(desk.app.settings.calendar.today(desk.now), DAYS_AHEAD_MAX);
    match day {
        Some(day) if day > last => {
            Err(Error::invalid(field, format!("{day} is over {DAYS_AHEAD_MAX} days ahead; the last day is {last}")))
        }
        _ => Ok(()),
    }
}
