//! Turning a quote into an order.

use dock_proof::digest::sha256_hex;
use dock_proof::ledger::event::Event;
use dock_proof::random;
use dock_proof::token::{self, Kind};
use dock_rules::gate::{self, ClaimedLine, Outcome, QuoteStanding};
use dock_rules::holdings::Held;
use dock_rules::order::{Markings, Order, SignOff, Status};
use dock_rules::quote::Quote;
use dock_rules::request::{Bought, Request, SignedQuote};

use super::hearing::lines_digest;
use super::recording::{change_of, commit};
use super::{Hearing, find, find_linked};
use crate::operations::Agent;
use crate::{Desk, Error, Result, baskets, listings};

#[derive(Default)]
pub(crate) struct Placing {
    pub request_id: Option<String>,
    /// Without one, the request's latest quote is placed.
    pub quote_token: Option<String>,
    pub claimed_lines: Option<Vec<ClaimedLine>>,
    pub replaces: Option<String>,
    pub markings: Markings,
}

pub(crate) fn place(desk: &mut Desk<'_, '_>, agent: &Agent, placing: Placing) -> Result<Order> {
    let (mut request, SignedQuote { mut quote, digest }) = unbought_quote(desk, &placing)?;
    if quote.replaces.as_ref().zip(placing.replaces.as_ref()).is_some_and(|(quoted, given)| quoted != given) {
        return Err(Error::invalid("replaces", "the quote was made to replace another order"));
    }
    let replaces = placing.replaces.or(quote.replaces);
    let mut old = find_linked(&mut desk.view(), replaces.as_ref())?;
    quote.basket = baskets::as_placed(&mut desk.view(), quote.basket, old.as_ref())
        .map_err(|error| error.about(&request.id, None))?;
    let (catalogue, calendar) = (desk.app.catalogue(), &desk.app.settings.calendar);
    let mut locked =
        listings::lock_to_judge(desk, &catalogue, &[Some(&quote.basket), old.as_ref().map(|old| &old.basket)])?;
    let hearing = Hearing {
        quote: Some(QuoteStanding { expires_at: quote.expires_at, claimed_lines: placing.claimed_lines.as_deref() }),
        replaces: old.as_ref(),
        ..Hearing::of_new(&agent.mandate, &request.binding, &quote.basket, &locked.holdings)
    };
    let decision = hearing.judge(&mut desk.view())?;
    if decision.outcome == Outcome::Refused {
        return Err(Error::by_rules(decision.rules).about(&request.id, None));
    }

    let order_by = locked.holdings.order_by(&quote.basket, calendar);
    let sign_off = (decision.outcome == Outcome::PendingApproval).then(|| SignOff {
        rules: decision.rules,
        approvers: agent.mandate.approvers.clone(),
        expires_at: old.as_ref().map_or(order_by, |old| old.order_by.min(order_by)),
        decided_by: None,
    });
    let mut order = Order {
        id: random::id("ord", desk.now),
        kitchen: desk.kitchen.id.clone(),
        request_id: request.id.clone(),
        agent_id: agent.mandate.sub.clone(),
        status: if sign_off.is_some() { Status::PendingApproval } else { Status::Committed },
        placed_at: desk.now,
        basket: quote.basket,
        order_by,
        quote_digest: digest,
        markings: placing.markings,
        notes: decision.notes,
        binding: request.binding.clone(),
        sign_off,
        replaces,
        replacement: None,
        first_order: None,
        delivery: None,
        confirmation: None,
        held: Held::default(),
        lookups: desk.kitchen.state.allowance.give_back(&request.id),
    };
    locked.holdings.reserve(&mut order, old.as_ref(), calendar.week(desk.now));
    let seq = desk.kitchen.state.head.seq + 1;
    if order.status == Status::Committed {
        commit(desk, &mut locked.holdings, &mut order, old, agent.mandate.digest(), None)?;
    } else {
        desk.record(&Event::Order(change_of(&order)))?;
        if let Some(old) = &mut old {
            old.replacement = Some(order.id.clone());
            desk.tx.update_order(old)?;
        }
    }
    desk.tx.insert_order(&order, seq, lines_digest(&order.basket))?;
    // A confirmation saves one sign-off.
    if order.status == Status::Committed {
        request.binding.confirmed.clear();
    }
    request.bought.push(Bought { quote_id: quote.quote_id, order_id: order.id.clone() });
    desk.tx.save_request(&desk.kitchen.id, &request)?;
    locked.save(desk)?;
    Ok(order)
}

/// The quote to be placed, taken out of its request.
fn unbought_quote(desk: &mut Desk<'_, '_>, placing: &Placing) -> Result<(Request, SignedQuote)> {
    let presented = placing.quote_token.as_deref().map(|token| open_token(desk, token)).transpose()?;
    let request_id = match (&placing.request_id, &presented) {
        (Some(id), _) => id,
        (None, Some(signed)) => &signed.quote.request_id,
        (None, None) => return Err(Error::invalid("requestId", "it is needed; request_quote gives one")),
    };
    let Some(mut request) = desk.tx.request(&desk.kitchen.id, request_id)? else {
        let order_id = desk.tx.order_of_request(request_id)?;
        let order = order_id.map(|id| desk.tx.order(&desk.kitchen.id, &id)).transpose()?.flatten();
        return Err(order.map_or_else(|| Error::not_found("open request", request_id), |order| replayed(&order)));
    };
    if request.binding.awaits_buyer {
        return Err(Error::from(gate::awaiting_buyer()).about(&request.id, None));
    }
    let (signed, bought) = match presented {
        Some(signed) if signed.quote.request_id != request.id => {
            return Err(Error::from(QuoteStanding::misplaced()).about(&request.id, None));
        }
        Some(signed) => {
            request.quoted.take_if(|latest| latest.quote.quote_id == signed.quote.quote_id);
            let bought = request.bought.iter().find(|bought| bought.quote_id == signed.quote.quote_id);
            (bought.is_none().then_some(signed), bought)
        }
        None => (request.quoted.take(), request.bought.last()),
    };
    match (signed, bought) {
        (Some(signed), _) => Ok((request, signed)),
        (None, Some(bought)) => Err(replayed(&find(&mut desk.view(), &bought.order_id)?)),
        (None, None) => {
            Err(Error::invalid("requestId", "this request has no quote yet; call request_quote or choose_option first"))
        }
    }
}

fn open_token(desk: &Desk<'_, '_>, token: &str) -> Result<SignedQuote> {
    let quote = token::open::<Quote>(token, Kind::Quote, &desk.app.keys.load().published).ok();
    let quote = quote.filter(|quote| quote.kitchen == desk.kitchen.id).ok_or_else(QuoteStanding::forged)?;
    Ok(SignedQuote { quote, digest: sha256_hex(token) })
}

pub(crate) fn replayed(order: &Order) -> Error {
    Error::from(QuoteStanding::replayed(&order.id, order.status)).about(&order.request_id, Some(&order.id))
}
