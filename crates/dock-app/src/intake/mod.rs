//! The intake: from a buyer's need, through their answers and choice, to a quote.

mod answers;
pub mod links;
mod shortlist;

pub use dock_advice::intake::{Ask, Choice, Effect, Topic};
use dock_advice::intake::{Card, Intake, Options, Plan, Unavailable};
use dock_proof::ledger::Private;
use dock_proof::ledger::event::{self, Event, IntakeStep};
use dock_rules::gate::Outcome;
use dock_rules::holdings::Holdings;
use dock_rules::money::euros;
use dock_rules::order::Order;
use dock_rules::request::Request;
use serde::{Deserialize, Serialize};

pub(crate) use answers::{Answers, answer};
pub(crate) use shortlist::{WantedItem, shortlist};

use crate::advising::Adviser;
use crate::lookups::{self, Purpose};
use crate::operations::Agent;
use crate::orders::Hearing;
use crate::quotes::{self, Offered, WantedLine};
use crate::{Desk, Error, Result, View, baskets, listings, requests};

/// What is stored of an intake.
#[derive(Serialize, Deserialize)]
pub(crate) struct Conversation {
    agent_id: String,
    intake: Intake,
    pub plan: Plan,
    /// Grows with each answer, so that a form or a link holds for one step only.
    pub step_number: u32,
    /// The client closed this request's form without an answer, so its agent may relay one.
    pub form_was_closed: bool,
    links: Vec<links::Link>,
}

/// Where a request stands.
pub(crate) struct Standing {
    pub request: Request,
    pub conversation: Conversation,
    /// The quote, if this very call signed it.
    pub offered: Option<Offered>,
}

pub(crate) fn find(view: &mut View<'_, '_>, request_id: &str) -> Result<Standing> {
    let kitchen = &view.kitchen.id;
    let found = view.tx.request(kitchen, request_id)?.zip(view.tx.intake(kitchen, request_id)?);
    let (request, conversation) = found.ok_or_else(|| Error::not_found("open intake", request_id))?;
    Ok(Standing { request, conversation, offered: None })
}

/// `need` is the need as it was submitted, for the ledger.
pub(crate) fn begin(
    desk: &mut Desk<'_, '_>,
    agent: &Agent,
    mut intake: Intake,
    need: &str,
    by: Option<&str>,
) -> Result<Standing> {
    requests::check_day(desk, "need.deliverOn", intake.deliver_on)?;
    requests::check_day(desk, "need.deliverBy", intake.deliver_by)?;
    if let Some(id) = intake.replaces.as_ref().filter(|_| intake.deliver_on.or(intake.deliver_by).is_none()) {
        intake.deliver_on = Some(crate::orders::find(&mut desk.view(), id)?.basket.deliver_on);
    }
    let request = requests::open(desk, agent)?;
    let (agent_id, items) = (agent.mandate.sub.clone(), intake.items.len());
    let conversation = Conversation {
        agent_id,
        intake,
        plan: Plan::Cancelled,
        step_number: 0,
        form_was_closed: false,
        links: Vec::new(),
    };
    let mut standing = Standing { request, conversation, offered: None };
    standing.replan(desk, agent)?;
    let (need, by) = (Private::new(need), by.map(Private::new));
    let step = IntakeStep::Submitted {
        items,
        need_digest: need.digest.clone(),
        by_digest: by.as_ref().map(|by| by.digest.clone()),
    };
    standing.record(desk, step, &[need].into_iter().chain(by).collect::<Vec<_>>())?;
    standing.go_on(desk, agent)?;
    Ok(standing)
}

pub(crate) fn choose(desk: &mut Desk<'_, '_>, agent: &Agent, request_id: &str, option_id: &str) -> Result<Standing> {
    let mut standing = find(&mut desk.view(), request_id)?;
    if standing.request.binding.awaits_buyer {
        return Err(Error::from(dock_rules::gate::awaiting_buyer()).about(request_id, None));
    }
    if let Some(bought) = standing.request.bought.last() {
        return Err(crate::orders::replayed(&crate::orders::find(&mut desk.view(), &bought.order_id)?));
    }
    standing.quote(desk, agent, option_id)?;
    Ok(standing)
}

impl Standing {
    fn record(&self, desk: &mut Desk<'_, '_>, step: IntakeStep, private: &[Private]) -> Result<()> {
        desk.record_with(&Event::Intake(event::Intake { request_id: self.request.id.clone(), step }), private)
    }

    pub fn save_conversation(&self, desk: &mut Desk<'_, '_>) -> Result<()> {
        Ok(desk.tx.save_intake(&desk.kitchen.id, &self.request.id, &self.conversation)?)
    }

    /// Works out the next step. It writes nothing, since it may yet be refused.
    fn replan(&mut self, desk: &mut Desk<'_, '_>, agent: &Agent) -> Result<()> {
        let (adviser, intake) = (Adviser::at(desk, &agent.mandate), &self.conversation.intake);
        let old = intake.replaces.as_deref().map(|id| crate::orders::find(&mut desk.view(), id)).transpose()?;
        let mut products = listings::products_of(&adviser.catalogue, &[old.as_ref().map(|old| &old.basket)])?;
        for id in intake.product_ids() {
            products.push(listings::product(&adviser.catalogue, id)?);
        }
        let holdings = listings::read(&mut desk.view(), products)?;
        // The need is planned as if the order that it replaces were gone.
        let without_old = old.clone().map(|mut old| {
            let mut holdings = holdings.clone();
            holdings.release(&mut old);
            holdings
        });
        let mut plan = intake.plan(adviser.facts(without_old.as_ref().unwrap_or(&holdings)));
        self.request.binding = intake.binding(&plan, &adviser.catalogue);
        if let Plan::Options(options) = &mut plan {
            self.request.needed_by = Some(options.deliver_on);
            self.judge(desk, agent, options, &holdings, old.as_ref())?;
            self.count_lookup(desk, agent, options, &holdings)?;
        }
        self.conversation.plan = plan;
        self.conversation.step_number += 1;
        self.conversation.links.clear();
        Ok(())
    }

    /// Gives each card the gate's word, and drops those that it would refuse.
    fn judge(
        &self,
        desk: &mut Desk<'_, '_>,
        agent: &Agent,
        options: &mut Options,
        holdings: &Holdings<'_>,
        replaces: Option<&Order>,
    ) -> Result<()> {
        for card in &mut options.cards {
            let basket = baskets::of(&mut desk.view(), options.deliver_on, card.lines.clone(), replaces)?;
            card.cons.extend(
                (basket.delivery_fee_cents > 0)
                    .then(|| format!("Includes the day's delivery fee of {}", euros(basket.delivery_fee_cents))),
            );
            (card.total_cents, card.lines) = (basket.total_cents, basket.lines.clone());
            card.gate =
                Hearing { replaces, ..Hearing::of_new(&agent.mandate, &self.request.binding, &basket, holdings) }
                    .judge(&mut desk.view())?;
            card.cons.extend(card.gate.rules.first().map(|finding| format!("Needs a sign-off: {}", finding.message)));
        }
        let is_refused = |card: &mut Card| card.gate.outcome == Outcome::Refused;
        options.needs_no_choice &= options.cards.first_mut().is_some_and(|first| !is_refused(first));
        let refused: Vec<Card> = options.cards.extract_if(.., is_refused).collect();
        if let Some(cheapest) =
            refused.into_iter().min_by_key(|card| card.total_cents).filter(|_| options.cards.is_empty())
        {
            let reason = format!("{} (rule {})", cheapest.gate.rules[0].message, cheapest.gate.rules[0].rule);
            options.unavailable.insert(0, Unavailable { item: None, text: "The whole order".into(), reason });
        }
        if options.needs_no_choice {
            options.cards.truncate(1);
        }
        Ok(())
    }

    /// A list whose options are more than the allowance has left still gets its first one.
    fn count_lookup(
        &self,
        desk: &mut Desk<'_, '_>,
        agent: &Agent,
        options: &mut Options,
        holdings: &Holdings<'_>,
    ) -> Result<()> {
        let items = &self.conversation.intake.items;
        let mut count = |options: &Options| {
            let priced = options
                .cards
                .iter()
                .flat_map(|card| &card.lines)
                .flat_map(|line| [Some(&line.product_id), line.substitute_for.as_ref()]);
            let short = options
                .unavailable
                .iter()
                .map(|unavailable| Some(&items[unavailable.item?].candidates.first()?.product_id));
            let products = priced.chain(short).flatten().map(|id| holdings.listing(id).product);
            lookups::count(desk, agent, &self.request.id, holdings, products, Purpose::Quoting)
        };
        if count(options).is_err() {
            options.cards.truncate(1);
            count(options)?;
        }
        Ok(())
    }

    /// Saves the step that was worked out, and quotes at once if there is nothing to choose.
    fn go_on(&mut self, desk: &mut Desk<'_, '_>, agent: &Agent) -> Result<()> {
        self.save_conversation(desk)?;
        desk.tx.save_request(&desk.kitchen.id, &self.request)?;
        match &self.conversation.plan {
            Plan::Options(Options { needs_no_choice: true, cards, .. }) => {
                self.quote(desk, agent, &cards[0].option_id.clone())
            }
            Plan::Concerns(asks) | Plan::Questions(asks) => {
                let asked = Private::new(&asks.iter().map(|ask| ask.message.as_str()).collect::<Vec<_>>().join("\n"));
                let (count, are_concerns) = (asks.len(), matches!(self.conversation.plan, Plan::Concerns(_)));
                self.record(
                    desk,
                    IntakeStep::Asked { count, are_concerns, asked_digest: asked.digest.clone() },
                    &[asked],
                )
            }
            Plan::Options(_) | Plan::Cancelled => Ok(()),
        }
    }

    fn quote(&mut self, desk: &mut Desk<'_, '_>, agent: &Agent, option_id: &str) -> Result<()> {
        let cards = if let Plan::Options(options) = &self.conversation.plan { &options.cards[..] } else { &[] };
        let card = cards.iter().find(|card| card.option_id == option_id);
        let card = card.ok_or_else(|| {
            Error::invalid("optionId", "this request has no such option; get_intake_step shows what it has")
        })?;
        let wanted = card.lines.iter().map(WantedLine::from).collect();
        self.offered = Some(quotes::quote(
            desk,
            agent,
            &mut self.request,
            wanted,
            None,
            self.conversation.intake.replaces.as_deref(),
        )?);
        Ok(())
    }
}
