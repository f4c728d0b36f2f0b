//! A person's decision on a waiting order. The gate runs again first, on the newest mandate and catalogue.

use dock_proof::approval::{Approval, Verdict};
use dock_proof::mandate::VerifiedMandate;
use dock_proof::receipt::order_digest;
use dock_rules::holdings::Holdings;
use dock_rules::mandate::Approver;
use dock_rules::money::Cents;
use dock_rules::order::{Order, Status};
use dock_rules::rule::{Finding, Rule};

use super::ending::end;
use super::recording::commit;
use super::{Hearing, find, find_linked};
use crate::{Code, Desk, Error, Result, View, listings, mandates};

/// What an approver needs to see.
pub struct Review {
    pub order: Order,
    /// What the passkey's challenge covers.
    pub order_digest: String,
    pub replaces: Option<Order>,
    /// Who may decide: those of the newest mandate, or of the order's own if no mandate stands.
    pub approvers: Vec<Approver>,
    /// Why it waits.
    pub reasons: Vec<Finding>,
    /// Why it can no longer be approved. It can still be declined.
    pub refusals: Vec<Finding>,
    /// Absent if no mandate stands.
    pub budget: Option<Budget>,
}

/// The week that the order is charged to.
pub struct Budget {
    pub budget_cents: Cents,
    /// With this order, and all others that wait.
    pub spent_cents: Cents,
}

/// Works for an order of any status. The gate runs only on one that waits.
pub fn review(view: &mut View<'_, '_>, order_id: &str) -> Result<Review> {
    let order = find(view, order_id)?;
    let replaces = find_linked(view, order.replaces.as_ref())?;
    let mandate = newest_mandate(view, &order)?;
    let mut findings = Vec::new();
    if order.status == Status::PendingApproval {
        let catalogue = view.app.catalogue();
        let baskets = [Some(&order.basket), replaces.as_ref().map(|old| &old.basket)];
        findings = match listings::read_baskets(view, &catalogue, &baskets) {
            // While the price service is down the order can still be read and declined.
            Err(Error::Refused(refusal)) => refusal.findings,
            holdings => judge_again(view, &mandate, &order, replaces.as_ref(), &holdings?)?,
        };
    }
    let (mut reasons, refusals): (Vec<_>, _) = findings.into_iter().partition(|finding| finding.rule.asks_a_person());
    if reasons.is_empty() {
        reasons = order.sign_off.iter().flat_map(|sign_off| sign_off.rules.clone()).collect();
    }
    let spent_cents = view.kitchen.state.spent_in(view.app.settings.calendar.week(order.placed_at));
    Ok(Review {
        order_digest: order_digest(&order),
        approvers: approvers(&mandate, &order).to_vec(),
        budget: mandate.ok().map(|mandate| Budget { budget_cents: mandate.weekly_budget_cents, spent_cents }),
        order,
        replaces,
        reasons,
        refusals,
    })
}

/// Carries out a passkey's decision. A refusal by the gate leaves the order waiting, and is recorded.
pub fn decide(desk: &mut Desk<'_, '_>, order_id: &str, approval: &Approval) -> Result<Order> {
    let evidence = approval.evidence();
    let mut order = find(&mut desk.view(), order_id)?;
    let mandate = newest_mandate(&mut desk.view(), &order)?;
    if order.waits_until().is_none_or(|until| until <= desk.now) {
        return Err(Finding::new(Rule::OrderClosed, format!("Order {order_id} no longer waits for a sign-off.")).into());
    }
    if !approvers(&mandate, &order).iter().any(|approver| approver.id == evidence.approver_id) {
        return Err(Error::new(Code::Forbidden, "The mandate does not name you as an approver."));
    }
    if evidence.order_digest != order_digest(&order) {
        return Err(Error::new(
            Code::Forbidden,
            "The passkey signed another order, or this one has changed. Read it again.",
        ));
    }
    order.sign_off.iter_mut().for_each(|sign_off| sign_off.decided_by = Some(evidence.approver_id.clone()));
    if evidence.decision == Verdict::Decline {
        return end(desk, order, Status::Declined, None);
    }

    desk.attempt("an approval", |desk| {
        let (catalogue, old) = (desk.app.catalogue(), find_linked(&mut desk.view(), order.replaces.as_ref())?);
        let mut locked =
            listings::lock_to_judge(desk, &catalogue, &[Some(&order.basket), old.as_ref().map(|old| &old.basket)])?;
        let mut refusals = judge_again(&mut desk.view(), &mandate, &order, old.as_ref(), &locked.holdings)?;
        refusals.retain(|finding| !finding.rule.asks_a_person());
        let Some(mandate) = mandate.ok().filter(|_| refusals.is_empty()) else {
            return Err(Error::by_rules(refusals).about(&order.request_id, Some(order_id)));
        };
        order.status = Status::Committed;
        locked.holdings.reserve_again(&mut order, old.as_ref());
        commit(desk, &mut locked.holdings, &mut order, old, mandate.digest(), Some(evidence.clone()))?;
        desk.tx.update_order(&order)?;
        locked.save(desk)?;
        Ok(order)
    })
}

/// The mandate, or why none stands.
type Newest = Result<VerifiedMandate, Vec<Finding>>;

fn newest_mandate(view: &mut View<'_, '_>, order: &Order) -> Result<Newest> {
    match mandates::newest(view, &order.agent_id) {
        Err(Error::Refused(refusal)) => Ok(Err(refusal.findings)),
        other => other.map(Ok),
    }
}

fn approvers<'a>(mandate: &'a Newest, order: &'a Order) -> &'a [Approver] {
    let own = order.sign_off.as_ref().map_or(&[][..], |sign_off| &sign_off.approvers);
    mandate.as_ref().map_or(own, |mandate| &mandate.approvers)
}

fn judge_again(
    view: &mut View<'_, '_>,
    mandate: &Newest,
    order: &Order,
    replaces: Option<&Order>,
    holdings: &Holdings<'_>,
) -> Result<Vec<Finding>> {
    match mandate {
        Ok(mandate) => Ok(Hearing {
            waiting: Some(order),
            replaces,
            ..Hearing::of_new(mandate, &order.binding, &order.basket, holdings)
        }
        .judge(view)?
        .rules),
        Err(findings) => Ok(findings.clone()),
    }
}
