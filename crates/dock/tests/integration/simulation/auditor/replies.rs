//! What callers were told: that it is in the ledger, that its receipt holds, and that a key repeats it.

use std::collections::HashMap;

use dock_proof::digest::sha256_hex;
use dock_proof::keys::KeySet;
use dock_proof::receipt;
use jiff::Timestamp;
use serde_json::Value;

use super::books::{Asked, Books, COMMITTED, Placed};
use crate::simulation::actions::KEY_USED_FOR;
use crate::simulation::goods::from_lines;
use crate::simulation::tally::Tally;
use crate::simulation::wire::{Changed, Exchange, Seen, text};

/// By idempotency key: when it was made, the input, and the reply.
#[derive(Default)]
pub struct FirstReplies(HashMap<u64, (Timestamp, Value, Value)>);

impl FirstReplies {
    /// Checks the replies to keys that were used before, and gives all else that was seen.
    pub fn without_repeats<'a>(&mut self, seen: &'a [Seen], now: Timestamp, tally: &mut Tally) -> Vec<&'a Seen> {
        let mut news: Vec<_> = seen.iter().collect();
        // Of two racing calls, the one with the conflict came second.
        news.sort_by_key(|seen| matches!(seen, Seen::Exchange(Exchange { status: 409, .. })));
        news.retain(|seen| !matches!(seen, Seen::Exchange(exchange) if self.is_repeat(exchange, tally)));
        self.0.retain(|_, (made, ..)| now < *made + KEY_USED_FOR);
        news
    }

    fn is_repeat(&mut self, exchange: &Exchange, tally: &mut Tally) -> bool {
        let Exchange { call, status, body } = exchange;
        // A mandate is checked before its key is looked at.
        let Some((key, made)) = call.key.filter(|_| *status != 401) else { return false };
        match self.0.get(&key) {
            None => {
                self.0.insert(key, (made, call.input.clone(), body.clone()));
                return false;
            }
            Some((_, input, first)) if *input == call.input => {
                assert_eq!(body, first, "a key gives another reply to {call:?}");
                tally.note("a key gives the first reply");
            }
            Some(_) => assert_eq!(*status, 409, "a key is taken for other input: {exchange:?}"),
        }
        true
    }
}

/// Before the ledgers are followed: tells the books what their new entries must account for.
pub fn note(seen: &Seen, books: &mut [Books]) {
    match seen {
        Seen::Exchange(exchange @ Exchange { call, status, body }) => {
            let (books, input) = (&mut books[call.mandate.kitchen], &call.input);
            let replaces = input["replaces"].as_str().map(str::to_owned);
            match (call.operation, status) {
                (_, 400 | 409 | 429 | 500..) => panic!("no call of the simulation deserves {exchange:?}"),
                ("request_quote", 201) => {
                    let day = text(&input["deliverOn"]).parse().unwrap();
                    let asked = Asked { packs: from_lines(&input["lines"]), day, replaces };
                    books.quoted.insert(sha256_hex(text(&body["quoteToken"])), asked);
                }
                ("place_order", 201 | 202) => {
                    let placed = Placed {
                        mandate: call.mandate.clone(),
                        replaces,
                        lines: input
                            .get("lines")
                            .into_iter()
                            .chain([&body["order"]["lines"]])
                            .map(from_lines)
                            .collect(),
                    };
                    let earlier = books.placed.insert(text(&body["order"]["orderId"]).into(), placed);
                    assert!(earlier.is_none(), "one order is placed twice: {exchange:?}");
                }
                _ => {}
            }
        }
        Seen::Signed(signature) => {
            let order = books[signature.approver.kitchen].orders.get_mut(&signature.order_id).unwrap();
            order.signatures.push((signature.approver.id, signature.verdict));
        }
        Seen::Person { .. } | Seen::Expiry(_) | Seen::Chore => {}
    }
}

/// After the ledgers are followed.
pub fn check(seen: &Seen, books: &[Books], keys: &KeySet) {
    match seen {
        Seen::Exchange(exchange) => {
            exchange.changed().inspect(|changed| check_order(changed, &books[exchange.call.mandate.kitchen], keys));
        }
        Seen::Person { kitchen, outcome: Ok(changed) } => check_order(changed, &books[*kitchen], keys),
        Seen::Expiry(began) => {
            let mut waiting = books.iter().flat_map(|books| books.waiting.iter().map(|id| books.order(id)));
            let overdue = waiting.find(|order| order.deadline <= *began);
            assert!(overdue.is_none(), "an order outwaits its cut-off: {overdue:?}");
        }
        Seen::Person { .. } | Seen::Signed(_) | Seen::Chore => {}
    }
}

fn check_order(Changed { order_id, status, receipt }: &Changed, books: &Books, keys: &KeySet) {
    let order = books.order(order_id);
    assert!(order.history.contains(status), "{order_id} was said to be {status}, but the ledger has {order:?}");
    if status == COMMITTED {
        let receipt = receipt::verify(receipt.as_ref().expect("a committed order has a receipt"), keys).unwrap();
        assert_eq!((&*receipt.deal.order_id, receipt.deal.basket.total_cents), (&**order_id, order.quote.total_cents));
        assert_eq!(receipt.approval.is_some(), order.has_waited(), "the passkey in the receipt of {order_id}");
        assert_eq!(Some((receipt.ledger.hash, receipt.mandate_digest.into_owned())), order.committed_under);
    }
}
