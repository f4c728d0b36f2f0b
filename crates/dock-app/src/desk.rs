//! A transaction on behalf of one kitchen.

use std::fmt;
use std::sync::Arc;

use dock_proof::digest::to_json;
use dock_proof::ledger::event::{Event, Reason, Refused};
use dock_proof::ledger::{self, Private};
use dock_rules::kitchen::Kitchen;
use dock_store::{LedgerRow, Reader, Writer};
use jiff::Timestamp;

use crate::error::commit_refusals;
use crate::live_prices::{self, Answers};
use crate::{App, Error, Refusal, Result};

/// Who the ledger says did it.
#[derive(Clone, Debug, PartialEq)]
pub enum Actor {
    Agent(String),
    Person(String),
    /// One of the wholesaler's, signed in to the console.
    Staff(String),
    /// Whoever holds an answer link, and is not signed in.
    Buyer,
    Organisation,
    Wholesaler,
    Dock,
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agent(id) => write!(f, "agent:{id}"),
            Self::Person(id) => write!(f, "person:{id}"),
            Self::Staff(id) => write!(f, "staff:{id}"),
            Self::Buyer => f.write_str("buyer"),
            Self::Organisation => f.write_str("organisation"),
            Self::Wholesaler => f.write_str("wholesaler"),
            Self::Dock => f.write_str("dock"),
        }
    }
}

/// One consistent reading of a kitchen.
pub struct View<'a, 't> {
    pub app: &'a App,
    pub tx: &'a mut Reader<'t>,
    pub kitchen: &'a Kitchen,
    pub now: Timestamp,
    pub(crate) live_answers: Option<&'a Answers>,
}

/// A kitchen that is locked for writing. Changes to `kitchen` are saved when the work is done.
pub struct Desk<'a, 't> {
    pub app: &'a App,
    pub tx: &'a mut Writer<'t>,
    pub kitchen: Kitchen,
    pub now: Timestamp,
    pub actor: Actor,
    pub(crate) live_answers: Option<Arc<Answers>>,
}

impl App {
    pub async fn view<T: Send + 'static>(
        self: &Arc<Self>,
        kitchen_id: &str,
        work: impl FnOnce(&mut View<'_, '_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (app, id, answers) = (Arc::clone(self), kitchen_id.to_owned(), live_prices::of_this_call());
        let read = self.store.read_for(kitchen_id, move |tx| {
            let kitchen = tx.kitchen(&id)?.ok_or_else(|| Error::not_found("kitchen", &id));
            Ok(kitchen.and_then(|kitchen| {
                work(&mut View { app: &app, tx, kitchen: &kitchen, now: app.now(), live_answers: answers.as_deref() })
            }))
        });
        read.await?
    }

    /// Runs `work` in one durable transaction. A refusal commits what was written before it; a fault rolls back.
    pub async fn at_desk<T: Send + 'static>(
        self: &Arc<Self>,
        kitchen_id: &str,
        actor: Actor,
        work: impl FnOnce(&mut Desk<'_, '_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (app, id, answers) = (Arc::clone(self), kitchen_id.to_owned(), live_prices::of_this_call());
        let work = |desk: &mut Desk<'_, '_>| {
            desk.live_answers = answers;
            work(desk)
        };
        self.store.write_for(kitchen_id, move |tx| commit_refusals(Desk::within(&app, tx, &id, actor, work))).await?
    }
}

impl<'t> Desk<'_, 't> {
    /// Locks a kitchen inside a transaction that is already open.
    pub(crate) fn within<T>(
        app: &App,
        tx: &mut Writer<'t>,
        kitchen_id: &str,
        actor: Actor,
        work: impl FnOnce(&mut Desk<'_, 't>) -> Result<T>,
    ) -> Result<T> {
        let before = tx.lock_kitchen(kitchen_id)?.ok_or_else(|| Error::not_found("kitchen", kitchen_id))?;
        // The clock is read after the lock, so that a wait for it cannot carry an order past its cut-off.
        let mut desk = Desk { app, tx, kitchen: before.clone(), now: app.now(), actor, live_answers: None };
        let outcome = commit_refusals(work(&mut desk))?;
        desk.tx.update_kitchen(&desk.kitchen, &before)?;
        outcome
    }

    pub fn view(&mut self) -> View<'_, 't> {
        View {
            app: self.app,
            tx: self.tx,
            kitchen: &self.kitchen,
            now: self.now,
            live_answers: self.live_answers.as_deref(),
        }
    }

    pub fn record(&mut self, event: &Event) -> Result<()> {
        self.record_with(event, &[])
    }

    /// Appends to the kitchen's ledger, with the words that `event` holds only the digests of.
    pub fn record_with(&mut self, event: &Event, private: &[Private]) -> Result<()> {
        let ledger::Link { canonical, head } =
            ledger::link(&self.kitchen.state.head, self.now, &self.actor.to_string(), event);
        let private = (!private.is_empty()).then(|| to_json(&private));
        let row = LedgerRow { seq: head.seq, hash: head.hash.clone(), entry: canonical, private };
        let (request_id, order_id) = event.subjects();
        self.tx.append_to_ledger(&self.kitchen.id, &row, request_id, order_id)?;
        self.kitchen.state.head = head;
        Ok(())
    }

    /// Records a refusal by a rule, unless the kitchen has had its fill of them lately.
    pub(crate) fn record_refusal(&mut self, operation: &str, refusal: &Refusal) -> Result<()> {
        if refusal.findings.is_empty() || refusal.code == crate::Code::Unavailable {
            return Ok(());
        }
        crate::console::refusals::count(self, refusal.findings[0].rule)?;
        let Some(left_out) = self.kitchen.state.refusals.admit(self.now) else { return Ok(()) };
        self.record(&Event::Refusal(Refused {
            operation: operation.to_owned(),
            rules: Reason::from_findings(&refusal.findings),
            request_id: refusal.request_id.clone(),
            order_id: refusal.order_id.clone(),
            left_out,
        }))
    }

    /// Runs `work`, and records its refusal if it ends in one.
    pub fn attempt<T>(&mut self, operation: &str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outcome = work(self);
        if let Err(Error::Refused(refusal)) = &outcome {
            self.record_refusal(operation, refusal)?;
        }
        outcome
    }
}
