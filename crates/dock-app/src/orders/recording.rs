//! What each change of status leaves behind: its ledger entry, and for a commitment the receipt.

use dock_proof::approval::Evidence;
use dock_proof::ledger::Private;
use dock_proof::ledger::event::{Event, OrderChange, Reason};
use dock_proof::receipt::{Deal, Receipt};
use dock_proof::token::{self, Kind};
use dock_rules::holdings::Holdings;
use dock_rules::order::{Order, Status};

use crate::{Desk, Result, outbox};

/// The entry for `order` having reached its present status.
pub(super) fn change_of(order: &Order) -> OrderChange {
    let sign_off = order.sign_off.as_ref();
    let waits_for = sign_off.filter(|_| order.status == Status::PendingApproval);
    OrderChange {
        step: order.status,
        order_id: order.id.clone(),
        request_id: order.request_id.clone(),
        quote_digest: order.quote_digest.clone(),
        summary: order.basket.summary(),
        total_cents: order.basket.total_cents,
        deliver_on: order.basket.deliver_on,
        rules: waits_for.map(|sign_off| Reason::from_findings(&sign_off.rules)).unwrap_or_default(),
        replaces: order.replaces.clone(),
        replaced_by: order.replacement.clone().filter(|_| order.status == Status::Replaced),
        approver_id: sign_off.and_then(|sign_off| sign_off.decided_by.clone()),
        reason_digest: None,
    }
}

/// Commits `order`, whose status says so already, and ends the order that it replaces. The caller saves `order`.
pub(super) fn commit(
    desk: &mut Desk<'_, '_>,
    holdings: &mut Holdings<'_>,
    order: &mut Order,
    old: Option<Order>,
    mandate_digest: &str,
    approval: Option<Evidence>,
) -> Result<()> {
    desk.record(&Event::Order(change_of(order)))?;
    let receipt = Receipt {
        iss: desk.app.settings.public_url.as_str().into(),
        iat: desk.now.as_second(),
        deal: Deal::of(order),
        markings: order.markings.clone(),
        agent_id: order.agent_id.as_str().into(),
        mandate_digest: mandate_digest.into(),
        ledger: desk.kitchen.state.head.clone(),
        approval,
    };
    order.confirmation = Some(token::sign(&desk.app.keys.load().signing, Kind::Receipt, &receipt));
    if let Some(mut old) = old {
        holdings.hand_over(&mut old, order);
        old.replacement = Some(order.id.clone());
        order.first_order = old.was_committed().then(|| old.first_order.as_ref().unwrap_or(&old.id).clone());
        // The wholesaler hears of the end first, so that it never holds both orders.
        outbox::announce(desk, &old, Status::Replaced)?;
        close(desk, &mut old, Status::Replaced, None)?;
    }
    holdings.commit(order);
    outbox::announce(desk, order, Status::Committed)
}

/// Records and saves the end of an order that holds nothing any more.
pub(super) fn close(desk: &mut Desk<'_, '_>, order: &mut Order, status: Status, reason: Option<&str>) -> Result<()> {
    assert!(order.status.may_become(status), "{} cannot become {status}", order.status);
    order.status = status;
    desk.kitchen.state.allowance.take_again(std::mem::take(&mut order.lookups), desk.now);
    let reason = reason.map(Private::new);
    let change = OrderChange { reason_digest: reason.as_ref().map(|reason| reason.digest.clone()), ..change_of(order) };
    desk.record_with(&Event::Order(change), reason.as_slice())?;
    Ok(desk.tx.update_order(order)?)
}
