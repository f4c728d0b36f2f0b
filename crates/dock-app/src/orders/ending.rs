//! Ending an order that nothing replaces: withdrawn, declined or expired.

use dock_rules::gate::{change_findings, owner_finding};
use dock_rules::holdings::Holdings;
use dock_rules::order::{Order, Status};
use dock_rules::rule::{Finding, Rule};

use super::recording::close;
use super::{find, find_linked};
use crate::{Actor, Desk, Error, Result, listings, outbox};

/// Takes an order back. What a person signed is only a person's to take back.
pub fn withdraw(desk: &mut Desk<'_, '_>, order_id: &str, reason: Option<&str>) -> Result<Order> {
    let order = find(&mut desk.view(), order_id)?;
    if order.status == Status::Withdrawn {
        return Ok(order);
    }
    let not_the_agents = || match &desk.actor {
        Actor::Agent(_) if order.is_signed() => {
            let message = format!("A person signed order {order_id}, so only a person can take it back.");
            Some(Finding::new(Rule::SignedByPerson, message))
        }
        Actor::Agent(agent_id) => owner_finding(&order, agent_id),
        _ => None,
    };
    match change_findings(&order, &desk.app.settings.calendar, desk.now).or_else(not_the_agents) {
        Some(finding) => Err(Error::from(finding).about(&order.request_id, Some(order_id))),
        None => end(desk, order, Status::Withdrawn, reason),
    }
}

/// Expires a waiting order whose time is up. Does nothing if another node, or a person, came first.
pub(crate) fn expire(desk: &mut Desk<'_, '_>, order_id: &str) -> Result<()> {
    let order = find(&mut desk.view(), order_id)?;
    if order.waits_until().is_some_and(|until| until <= desk.now) {
        end(desk, order, Status::Expired, None)?;
    }
    Ok(())
}

pub(super) fn end(desk: &mut Desk<'_, '_>, mut order: Order, status: Status, reason: Option<&str>) -> Result<Order> {
    let catalogue = desk.app.catalogue();
    let heir = take_heir(desk, &mut order)?;
    let mut locked = listings::lock(desk, &catalogue, &[Some(&order.basket), heir.as_ref().map(|heir| &heir.basket)])?;
    match heir {
        Some(heir) => leave_to(desk, &mut locked.holdings, &mut order, heir)?,
        None => locked.holdings.release(&mut order),
    }
    if order.status == Status::PendingApproval
        && let Some(mut old) = find_linked(&mut desk.view(), order.replaces.as_ref())?
    {
        old.replacement = None;
        desk.tx.update_order(&old)?;
    }
    close(desk, &mut order, status, reason)?;
    outbox::announce(desk, &order, status)?;
    locked.save(desk)?;
    Ok(order)
}

/// The replacement that waits for a sign-off, if `order` has one.
pub(crate) fn take_heir(desk: &mut Desk<'_, '_>, order: &mut Order) -> Result<Option<Order>> {
    find_linked(&mut desk.view(), order.replacement.take().as_ref())
}

/// When `order` ends, its replacement goes on waiting, as an order of its own.
pub(crate) fn leave_to(
    desk: &mut Desk<'_, '_>,
    holdings: &mut Holdings,
    order: &mut Order,
    mut heir: Order,
) -> Result<()> {
    holdings.hand_over(order, &mut heir);
    heir.replaces = None;
    Ok(desk.tx.update_order(&heir)?)
}
