//! What agents, people and jobs do, all at once. To add an action, write its function and give it a row.

use std::sync::Arc;

use dock_app::{Actor, jobs, kitchens};
use dock_proof::approval::Verdict;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, ToSpan};
use serde_json::{Value, json};

use super::goods::{self, Packs};
use super::tally::Tally;
use super::terms::{Mandate, Terms, kitchen_id};
use super::wire::{Call, Seen, Task, task, text};
use super::world::{Kitchen, World};
use super::{Chance, chance, draw, one_in};

/// Dock keeps a key for 24 hours. Agents stop short of that, so that each use of one has a single right answer.
pub const KEY_USED_FOR: SignedDuration = SignedDuration::from_hours(23);

/// Plans the tasks of one kitchen, or gives `None` if it has nothing to do that to yet.
type Action = fn(&mut World, usize) -> Option<Vec<Task>>;

pub const ACTIONS: &[Chance<Action>] = &[
    chance("order", 45, |w, k| Some(new_order(w, k).task(w))),
    chance("order and lose the reply", 5, |w, k| Some(Purchase { loses_reply: true, ..new_order(w, k) }.task(w))),
    chance("order under a retired mandate", 2, |w, k| {
        Some(Purchase { mandate: w.recall(k, |m| &m.retired_mandates)?, ..new_order(w, k) }.task(w))
    }),
    chance("order the same again", 3, |w, k| Some(copy_of(&w.recall(k, |m| &m.orders)?, w, k).task(w))),
    chance("replace a committed order", 8, |w, k| Some(replacement(&w.recall(k, |m| &m.orders)?, w, k).task(w))),
    chance("replace a waiting order", 6, |w, k| Some(replacement(&w.recall(k, |m| &m.waiting)?, w, k).task(w))),
    chance("replace a signed order", 5, |w, k| Some(replacement(&w.recall(k, |m| &m.signed)?, w, k).task(w))),
    chance("only ask for a quote", 6, |w, k| Some(new_order(w, k).quote(w).task(w.node()))),
    chance("place a quote on both nodes", 6, place_on_both_nodes),
    chance("place other lines than quoted", 2, |w, k| {
        let (quote, lines) = (w.recall(k, |m| &m.quotes)?, goods::to_lines(&goods::basket(&mut w.rng)));
        Some(call(w, k, "place_order", json!({ "quoteToken": quote["quoteToken"], "lines": lines })).task(w.node()))
    }),
    chance("place another kitchen's quote", 1, |w, k| {
        let quote = w.recall((k + 1) % w.kitchens.len(), |m| &m.quotes)?;
        Some(call(w, k, "place_order", json!({ "quoteToken": quote["quoteToken"] })).task(w.node()))
    }),
    chance("retry after a lost reply", 5, |w, k| Some(retry(w.recall(k, |m| &m.unanswered)?, w))),
    chance("retry an answered call", 3, |w, k| Some(retry(w.recall(k, |m| &m.calls)?, w))),
    chance("reuse a key for other input", 2, |w, k| {
        let first = w.recall(k, |m| &m.calls)?;
        Some(retry(Call { operation: "withdraw_order", input: json!({ "orderId": "other" }), ..first }, w))
    }),
    chance("withdraw a committed order", 5, |w, k| Some(withdraw(&w.recall(k, |m| &m.orders)?, w, k))),
    chance("withdraw a waiting order", 2, |w, k| Some(withdraw(&w.recall(k, |m| &m.waiting)?, w, k))),
    chance("withdraw a signed order", 2, |w, k| Some(withdraw(&w.recall(k, |m| &m.signed)?, w, k))),
    chance("withdraw another kitchen's order", 1, |w, k| {
        Some(withdraw(&w.recall((k + 1) % w.kitchens.len(), |m| &m.orders)?, w, k))
    }),
    chance("withdraw as a person", 2, |w, k| {
        let (order, approver, node) = (w.recall(k, |m| &m.signed)?, w.approver(k), w.node());
        Some(task(async move { vec![approver.withdraw(&node, text(&order["orderId"]).into()).await] }))
    }),
    chance("approve", 10, |w, k| sign(w, k, Verdict::Approve, true)),
    chance("decline", 2, |w, k| sign(w, k, Verdict::Decline, true)),
    chance("approve as the terms tighten", 2, approve_as_terms_tighten),
    chance("approve on a slow phone", 3, |w, k| sign(w, k, Verdict::Approve, false)),
    chance("send an earlier signature", 4, |w, k| {
        let (signature, node) = (w.recall(k, |m| &m.signatures)?, w.node());
        Some(task(async move { vec![signature.send(&node).await] }))
    }),
    chance("reissue a mandate", 6, |w, k| {
        let (agent, terms) = (w.agent(k), w.any_terms());
        Some(reissue(w, &agent, terms).task(w.node()))
    }),
    chance("tighten a mandate", 2, |w, k| {
        let agent = w.agent(k);
        let terms = agent.terms.clone().tightened(&mut w.rng);
        Some(reissue(w, &agent, terms).task(w.node()))
    }),
    chance("suspend or resume an agent", 3, suspend_or_resume),
    chance("expire on both nodes", 2, expire_on_both_nodes),
    chance("sweep", 1, |w, _| {
        let node = w.node();
        Some(task(async move { jobs::sweep(node).await.map(|()| vec![Seen::Chore]).unwrap() }))
    }),
];

pub fn plan(world: &mut World, tally: &mut Tally) -> Vec<Task> {
    let (action, kitchen) = (draw(&mut world.rng, ACTIONS), world.any_kitchen());
    (action.what)(world, kitchen).inspect(|_| tally.note(action.name)).unwrap_or_default()
}

fn call(world: &mut World, kitchen: usize, operation: &'static str, input: Value) -> Call {
    with_key_or_not(Call::new(&world.agent(kitchen), operation, input), world)
}

fn with_key_or_not(call: Call, world: &mut World) -> Call {
    Call { key: world.rng.bool().then(|| (world.rng.u64(..), world.now())), ..call }
}

/// A quote, and then its order.
struct Purchase {
    mandate: Arc<Mandate>,
    packs: Packs,
    deliver_on: Value,
    replaces: Option<Value>,
    loses_reply: bool,
}

impl Purchase {
    fn input(&self, mut fields: Value) -> Value {
        if let Some(order_id) = &self.replaces {
            fields["replaces"] = order_id.clone();
        }
        fields
    }

    fn quote(&self, world: &mut World) -> Call {
        let input = json!({ "lines": goods::to_lines(&self.packs), "deliverOn": self.deliver_on });
        // A quote that names what it replaces is refused early, and leaves placing it untested.
        let input = if world.rng.bool() { self.input(input) } else { input };
        with_key_or_not(Call::new(&self.mandate, "request_quote", input), world)
    }

    fn task(self, world: &mut World) -> Vec<Task> {
        let (quote, nodes) = (self.quote(world), [world.node(), world.node()]);
        let place = with_key_or_not(Call::new(&self.mandate, "place_order", self.input(json!({}))), world);
        let mut place = Call { loses_reply: self.loses_reply, ..place };
        task(async move {
            let quoted = quote.send(&nodes[0]).await;
            let Some(request_id) = quoted.body.get("requestId") else { return vec![Seen::Exchange(quoted)] };
            place.input["requestId"] = request_id.clone();
            vec![Seen::Exchange(quoted), Seen::Exchange(place.send(&nodes[1]).await)]
        })
    }
}

fn new_order(world: &mut World, kitchen: usize) -> Purchase {
    let days = TimeZone::UTC.to_datetime(world.now()).date().series(1.day()).skip(1);
    // Now and then a weekend.
    let weekdays = if one_in(&mut world.rng, 20) { 7 } else { 5 };
    let day = days.filter(|day| day.weekday().to_monday_one_offset() <= weekdays).nth(world.rng.usize(..7));
    let (mandate, packs) = (world.agent(kitchen), goods::basket(&mut world.rng));
    Purchase { mandate, packs, deliver_on: json!(day), replaces: None, loses_reply: false }
}

fn copy_of(order: &Value, world: &mut World, kitchen: usize) -> Purchase {
    let (packs, deliver_on) = (goods::from_lines(&order["lines"]), order["deliverOn"].clone());
    Purchase { packs, deliver_on, ..new_order(world, kitchen) }
}

fn replacement(order: &Value, world: &mut World, kitchen: usize) -> Purchase {
    let base = if one_in(&mut world.rng, 4) { new_order(world, kitchen) } else { copy_of(order, world, kitchen) };
    let (mandate, packs) = (world.agent_for(kitchen, order), goods::changed(&mut world.rng, &base.packs));
    Purchase { mandate, packs, replaces: Some(order["orderId"].clone()), ..base }
}

/// The very same call, or those of two agents.
fn place_on_both_nodes(world: &mut World, kitchen: usize) -> Option<Vec<Task>> {
    let input = json!({ "quoteToken": world.recall(kitchen, |m| &m.quotes)?["quoteToken"] });
    let first = call(world, kitchen, "place_order", input.clone());
    let second = if world.rng.bool() { first.clone() } else { call(world, kitchen, "place_order", input) };
    Some([first, second].into_iter().zip(world.nodes.clone()).flat_map(|(call, node)| call.task(node)).collect())
}

fn retry(first: Call, world: &mut World) -> Vec<Task> {
    let key = first.key.filter(|(_, made)| world.now() < *made + KEY_USED_FOR);
    Call { key, ..first }.task(world.node())
}

fn withdraw(order: &Value, world: &mut World, kitchen: usize) -> Vec<Task> {
    let call = Call::new(&world.agent_for(kitchen, order), "withdraw_order", json!({ "orderId": order["orderId"] }));
    with_key_or_not(call, world).task(world.node())
}

fn sign(world: &mut World, kitchen: usize, verdict: Verdict, sends_at_once: bool) -> Option<Vec<Task>> {
    let (order, approver) = (world.recall(kitchen, |m| &m.waiting)?, world.approver(kitchen));
    let nodes = [world.node(), world.node()];
    Some(task(async move {
        match approver.sign(&nodes[0], text(&order["orderId"]).into(), verdict).await {
            Seen::Signed(signed) if sends_at_once => vec![Seen::Signed(signed.clone()), signed.send(&nodes[1]).await],
            other => vec![other],
        }
    }))
}

/// The gate is asked before the passkey is, so only a change in between shows that it runs again.
fn approve_as_terms_tighten(world: &mut World, kitchen: usize) -> Option<Vec<Task>> {
    let (order, approver, node) = (world.recall(kitchen, |m| &m.waiting)?, world.approver(kitchen), world.node());
    let agent = world.agent_for(kitchen, &order);
    let tighter = (0..4).fold(agent.terms.clone(), |terms, _| terms.tightened(&mut world.rng));
    let [tighten, restore] = [tighter, agent.terms.clone()].map(|terms| reissue(world, &agent, terms));
    Some(task(async move {
        let mut seen = vec![approver.sign(&node, text(&order["orderId"]).into(), Verdict::Approve).await];
        seen.push(Seen::Exchange(tighten.send(&node).await));
        if let Seen::Signed(signature) = &seen[0] {
            seen.push(signature.clone().send(&node).await);
        }
        seen.push(Seen::Exchange(restore.send(&node).await));
        seen
    }))
}

/// Gives an agent new terms, and the call by which Dock first sees them.
fn reissue(world: &mut World, agent: &Mandate, terms: Terms) -> Call {
    let new = world.sign_mandate(agent.kitchen, &agent.agent, terms);
    let Kitchen { agents, memory, .. } = &mut world.kitchens[agent.kitchen];
    let newest = agents.iter_mut().find(|newest| newest.agent == agent.agent).unwrap();
    memory.retired_mandates.push(std::mem::replace(newest, Arc::clone(&new)));
    Call::new(&new, "read_mandate", json!({}))
}

fn suspend_or_resume(world: &mut World, kitchen: usize) -> Option<Vec<Task>> {
    // Always the same agent, so that the others keep the kitchen going.
    let (agent, suspended) = (world.kitchens[kitchen].agents[0].agent.clone(), one_in(&mut world.rng, 8));
    let node = world.node();
    Some(task(async move {
        let id = kitchen_id(kitchen);
        let set = node.at_desk(&id, Actor::Wholesaler, move |desk| kitchens::set_suspended(desk, &agent, suspended));
        set.await.map(|()| vec![Seen::Chore]).unwrap()
    }))
}

fn expire_on_both_nodes(world: &mut World, _: usize) -> Option<Vec<Task>> {
    let began = world.now();
    let expire =
        |node| task(async move { jobs::expire_overdue(node).await.map(|()| vec![Seen::Expiry(began)]).unwrap() });
    Some(world.nodes.clone().into_iter().flat_map(expire).collect())
}
