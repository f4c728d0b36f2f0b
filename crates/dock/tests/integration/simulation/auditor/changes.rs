//! The ledger's entries about orders: whether each was allowed, and what it does to money and stock.

use std::collections::BTreeMap;
use std::mem::take;

use dock_proof::approval::Verdict;
use dock_proof::ledger::Entry;
use jiff::{SignedDuration, Timestamp};

use super::books::{Books, COMMITTED, Order, Placed, Surroundings, WAITING};
use super::{clock, rules};
use crate::simulation::wire::text;

/// Entries tell the time to the millisecond.
const QUOTE_AGE_MAX: SignedDuration = SignedDuration::from_millis(15 * 60_000 + 1);

impl Books {
    pub fn follow_order(&mut self, entry: &Entry, at: Timestamp, around: &mut Surroundings<'_>) {
        let (id, status) = (text(&entry.data["orderId"]), text(&entry.data["step"]));
        if self.orders.contains_key(id) {
            self.check_change(id, status, entry, at, around);
            self.order_mut(id).history.push(status.into());
        } else {
            self.place(id, status, entry, at, around);
        }
        assert_eq!(entry.data["totalCents"], self.order(id).quote.total_cents, "the price moved at {entry:?}");
        self.waiting.remove(id);
        match status {
            WAITING => drop(self.waiting.insert(id.into())),
            COMMITTED => self.commit(id, entry, around),
            _ => self.end(id, at, around),
        }
    }

    fn order_mut(&mut self, id: &str) -> &mut Order {
        self.orders.get_mut(id).unwrap()
    }

    fn place(&mut self, id: &str, status: &str, entry: &Entry, at: Timestamp, around: &mut Surroundings<'_>) {
        let quote = self.unbought.remove(text(&entry.data["quoteDigest"]));
        let (quote, quoted_to_replace) =
            quote.unwrap_or_else(|| panic!("a quote buys twice, or is not this kitchen's, at {entry:?}"));
        let Placed { mandate, replaces, lines } = self.placed.remove(id).expect("an order appeared that nobody placed");
        assert!(at.duration_since(quote.at) <= QUOTE_AGE_MAX, "an expired quote buys at {entry:?}");
        assert!(lines.iter().all(|packs| *packs == quote.packs), "other lines than quoted at {entry:?}");
        assert_eq!(mandate.digest, self.mandates[&mandate.agent].digest, "a retired mandate buys at {entry:?}");

        let replaces = replaces.or(quoted_to_replace);
        let old = replaces.as_deref().map(|id| self.order(id));
        if let Some((old, old_id)) = old.zip(replaces.as_deref()) {
            let is_free = old.is_live() && old.replaces.is_none() && self.waiting_replacement(old_id).is_none();
            assert!(
                is_free && old.is_open_to(&mandate.agent) && at < old.quote.cut_off,
                "{old:?} cannot be replaced at {entry:?}"
            );
        }
        if status == COMMITTED {
            let same_day = self.by_day.get(&quote.deliver_on).into_iter().flatten();
            let others = same_day.filter(|id| Some(*id) != replaces.as_ref()).map(|id| self.order(id));
            let others: Vec<_> = others.filter(|other| other.is_live()).collect();
            let rule = rules::needs_a_person(&mandate.terms, &quote, old, &others);
            assert_eq!(rule, None, "committed without a passkey at {entry:?}");
            around.tally.note("committed alone");
        } else {
            assert!(status == WAITING && !mandate.terms.approvers.is_empty(), "nobody can sign {entry:?}");
        }

        let (week, increase) =
            (clock::week(at), (quote.total_cents - old.map_or(0, |old| old.quote.total_cents)).max(0));
        let order = Order {
            agent: mandate.agent.clone(),
            history: vec![status.into()],
            week_placed: week,
            deadline: old.map_or(quote.cut_off, |old| old.quote.cut_off.min(quote.cut_off)),
            quote,
            replaces,
            charged_cents: BTreeMap::from([(week, increase)]),
            lots: Vec::new(),
            signatures: Vec::new(),
            committed_under: None,
        };
        *self.spent_cents.entry(week).or_default() += increase;
        self.extra_packs(&order).for_each(|(product, _)| around.warehouse.draw_on(product));
        self.check_allowed(&order, entry, at, around);
        self.by_day.entry(order.quote.deliver_on).or_default().push(id.into());
        self.orders.insert(id.into(), order);
    }

    /// What must hold when an order is placed, and again when it is signed.
    fn check_allowed(&self, order: &Order, entry: &Entry, at: Timestamp, around: &Surroundings<'_>) {
        let (terms, week) = (&self.mandates[&order.agent].terms, order.week_placed);
        let is_over = order.charged_cents[&week] > 0 && self.spent_cents[&week] > terms.budget_cents;
        let rule = rules::forbids(terms, around.catalogue, &order.quote, at)
            .or(self.suspended.contains(&order.agent).then_some("agent_suspended"))
            .or(is_over.then_some("weekly_budget"));
        assert_eq!(rule, None, "what is forbidden goes through at {entry:?}, under {terms:?}");
    }

    fn check_change(&mut self, id: &str, status: &str, entry: &Entry, at: Timestamp, around: &mut Surroundings<'_>) {
        let displaced = self.displaced.take();
        let (order, approver) = (self.order(id), entry.data["approverId"].as_str().unwrap_or_default());
        let is_signed = |verdict| at < order.deadline && order.signatures.contains(&(approver, verdict));
        let is_allowed = match (order.status(), status) {
            (WAITING, COMMITTED) => {
                self.check_allowed(order, entry, at, around);
                is_signed(Verdict::Approve) && self.mandates[&order.agent].terms.approvers.contains(&approver)
            }
            (WAITING, "declined") => is_signed(Verdict::Decline),
            (WAITING, "expired") => at >= order.deadline,
            (WAITING | COMMITTED, "withdrawn") => {
                let agent = entry.actor.strip_prefix("agent:");
                at < order.quote.cut_off && agent.is_none_or(|agent| !order.is_signed() && order.is_open_to(agent))
            }
            (WAITING | COMMITTED, "replaced") => displaced.as_deref() == Some(id),
            _ => false,
        };
        assert!(is_allowed, "{order:?} may not change as in {entry:?}");
        around.tally.note(format!("{} -> {status}", order.status()));
        if order.is_signed() && status == "replaced" {
            around.tally.note("a signed order is replaced");
        }
    }

    fn commit(&mut self, id: &str, entry: &Entry, around: &mut Surroundings<'_>) {
        self.displaced = self.order_mut(id).replaces.take();
        let mut order = self.orders.remove(id).unwrap();
        let mut old = self.displaced.as_ref().map(|id| self.orders.get_mut(id).unwrap());
        if let Some(old) = &mut old {
            take_over_charges(&mut order, old);
        }
        order.lots = around.warehouse.commit(&order.quote.packs, old.map_or(&mut [], |old| &mut old.lots));
        order.committed_under = Some((entry.hash.clone(), self.mandates[&order.agent].digest.clone()));
        self.orders.insert(id.into(), order);
    }

    fn end(&mut self, id: &str, at: Timestamp, around: &mut Surroundings<'_>) {
        if let Some(heir) = self.waiting_replacement(id).cloned() {
            let [Some(heir), Some(old)] = self.orders.get_disjoint_mut([heir.as_str(), id]) else { unreachable!() };
            take_over_charges(heir, old);
            heir.replaces = None;
            around.warehouse.inherit(&heir.quote.packs);
            around.tally.note("a replacement outlives the old order");
        }
        let order = self.orders.get_mut(id).unwrap();
        for (week, cents) in take(&mut order.charged_cents) {
            *self.spent_cents.get_mut(&week).unwrap() -= cents;
            if cents > 0 && week < clock::week(at) {
                around.tally.note("money returns to an earlier week");
            }
        }
        if around.warehouse.give_back(take(&mut order.lots)) {
            around.tally.note("an order ends after a new count");
        }
    }

    fn waiting_replacement(&self, of: &str) -> Option<&String> {
        self.waiting.iter().find(|id| self.order(id).replaces.as_deref() == Some(of))
    }
}

/// What `new` has not been charged itself stays charged to the weeks of `old`, earliest first.
fn take_over_charges(new: &mut Order, old: &mut Order) {
    for (week, cents) in &mut old.charged_cents {
        let kept = (new.quote.total_cents - new.charged_cents.values().sum::<i64>()).min(*cents);
        *new.charged_cents.entry(*week).or_default() += kept;
        *cents -= kept;
    }
}
