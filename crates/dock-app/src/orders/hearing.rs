//! Putting an order before the gate.

use dock_proof::digest::{sha256, to_json};
use dock_rules::binding::Binding;
use dock_rules::gate::{self, Case, Decision, QuoteStanding};
use dock_rules::holdings::Holdings;
use dock_rules::mandate::Mandate;
use dock_rules::order::Order;
use dock_rules::quote::Basket;

use crate::{Result, View, baskets};

/// The part of a [`Case`] that the caller knows. The rest is looked up here.
pub(crate) struct Hearing<'a> {
    pub mandate: &'a Mandate,
    pub binding: &'a Binding,
    pub basket: &'a Basket,
    pub holdings: &'a Holdings<'a>,
    pub quote: Option<QuoteStanding<'a>>,
    pub waiting: Option<&'a Order>,
    pub replaces: Option<&'a Order>,
    /// The lines are only a part of an order, so the minimum order does not apply to them.
    pub is_partial: bool,
}

impl<'a> Hearing<'a> {
    /// Of lines that are not yet quoted, and that replace nothing.
    pub fn of_new(mandate: &'a Mandate, binding: &'a Binding, basket: &'a Basket, holdings: &'a Holdings<'a>) -> Self {
        Self { mandate, binding, basket, holdings, quote: None, waiting: None, replaces: None, is_partial: false }
    }

    pub fn judge(self, view: &mut View<'_, '_>) -> Result<Decision> {
        let Self { mandate, binding, basket, holdings, quote, waiting, replaces, is_partial } = self;
        let others = baskets::others_on(view, basket.deliver_on, [waiting, replaces])?;
        let minimum_cents = if is_partial { 0 } else { view.kitchen.profile.terms.minimum_order_cents };
        let alike = view.tx.live_orders_like(&view.kitchen.id, basket.deliver_on, lines_digest(basket))?;
        let is_in_hand = |id: &String| waiting.into_iter().chain(replaces).any(|order| order.id == *id);
        Ok(gate::judge(&Case {
            now: view.now,
            calendar: &view.app.settings.calendar,
            mandate,
            suspended: view.kitchen.profile.is_suspended(&mandate.sub),
            stated_rules: &view.kitchen.profile.stated_rules,
            binding,
            range: &*view.app.catalogue(),
            basket,
            quote,
            holdings,
            waiting,
            replaces,
            minimum_goods_cents: minimum_cents - others.goods_cents,
            duplicate_of: alike.iter().find(|id| !is_in_hand(id)).map(String::as_str),
        }))
    }
}

/// The same for the same packs of the same products, however the lines are arranged.
pub(super) fn lines_digest(basket: &Basket) -> i64 {
    let [a, b, c, d, e, f, g, h, ..] = sha256(to_json(&basket.packs()));
    i64::from_be_bytes([a, b, c, d, e, f, g, h])
}
