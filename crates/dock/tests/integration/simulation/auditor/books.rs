//! The auditor's books for one kitchen, kept by following its ledger entry by entry.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use dock_proof::approval::Verdict;
use dock_proof::ledger::{Entry, GENESIS};
use jiff::Timestamp;
use jiff::civil::Date;

use super::rules::Quote;
use super::warehouse::{Lot, Warehouse};
use crate::simulation::goods::{Packs, Product};
use crate::simulation::tally::Tally;
use crate::simulation::terms::Mandate;
use crate::simulation::wire::text;

pub const WAITING: &str = "pending_approval";
pub const COMMITTED: &str = "committed";

#[derive(Debug)]
pub struct Order {
    pub quote: Quote,
    pub agent: String,
    /// Every status that it has had.
    pub history: Vec<String>,
    pub week_placed: Date,
    /// For a decision: its own cut-off, or that of the order that it replaces.
    pub deadline: Timestamp,
    /// Until either of the two ends, or this one commits.
    pub replaces: Option<String>,
    pub charged_cents: BTreeMap<Date, i64>,
    pub lots: Vec<Lot>,
    /// By approver.
    pub signatures: Vec<(&'static str, Verdict)>,
    /// What its receipt must name: the hash of the entry that committed it, and the digest of the mandate.
    pub committed_under: Option<(String, String)>,
}

impl Order {
    pub fn status(&self) -> &str {
        self.history.last().unwrap()
    }

    pub fn is_live(&self) -> bool {
        [WAITING, COMMITTED].contains(&self.status())
    }

    pub fn has_waited(&self) -> bool {
        self.history[0] == WAITING
    }

    /// What one agent placed alone is no other agent's to change.
    pub fn is_open_to(&self, agent: &str) -> bool {
        self.has_waited() || self.agent == agent
    }

    pub fn is_signed(&self) -> bool {
        self.has_waited() && self.status() == COMMITTED
    }
}

/// What is shared between kitchens.
pub struct Surroundings<'a> {
    pub catalogue: &'a [Product],
    pub warehouse: &'a mut Warehouse,
    pub tally: &'a mut Tally,
}

/// What a quote that a reply gave was asked for.
pub struct Asked {
    pub packs: Packs,
    pub day: Date,
    pub replaces: Option<String>,
}

/// An order that a reply acknowledged.
pub struct Placed {
    pub mandate: Arc<Mandate>,
    pub replaces: Option<String>,
    /// Each list of lines that the call or its reply gave.
    pub lines: Vec<Packs>,
}

#[derive(Default)]
pub struct Books {
    kitchen: usize,
    /// The `seq` and `hash` of the last entry followed.
    pub head: (i64, String),
    pub spent_cents: BTreeMap<Date, i64>,
    pub orders: HashMap<String, Order>,
    pub waiting: BTreeSet<String>,
    pub by_day: HashMap<Date, Vec<String>>,
    /// By digest, each with the order that it was made to replace.
    pub unbought: HashMap<String, (Quote, Option<String>)>,
    /// Each agent's newest accepted mandate.
    pub mandates: HashMap<String, Arc<Mandate>>,
    pub suspended: BTreeSet<String>,
    /// By digest.
    unaccepted: HashMap<String, Arc<Mandate>>,
    /// What replies have acknowledged, and the ledger has yet to show: quotes by digest, and orders by id.
    pub quoted: HashMap<String, Asked>,
    pub placed: HashMap<String, Placed>,
    /// An order whose replacement has just committed, and which the next entry must end.
    pub displaced: Option<String>,
}

impl Books {
    pub fn new(kitchen: usize) -> Self {
        Self { kitchen, head: (0, GENESIS.into()), ..Self::default() }
    }

    pub fn note_mandate(&mut self, mandate: Arc<Mandate>) {
        self.unaccepted.insert(mandate.digest.clone(), mandate);
    }

    pub fn order(&self, id: &str) -> &Order {
        self.orders.get(id).unwrap_or_else(|| panic!("the ledger of kitchen {} does not know {id}", self.kitchen))
    }

    pub fn follow(&mut self, entry: &Entry, around: &mut Surroundings<'_>) {
        assert_eq!((entry.seq - 1, &entry.prev), (self.head.0, &self.head.1), "the chain is broken");
        self.head = (entry.seq, entry.hash.clone());
        let (data, at) = (&entry.data, entry.at.parse().unwrap());
        let step = data["step"].as_str().unwrap_or_default();
        assert!(self.displaced.is_none() || step == "replaced", "a replaced order lives on at {entry:?}");
        match (entry.kind.as_str(), step) {
            ("mandate", "accepted") => {
                let new = self.unaccepted.remove(text(&data["mandateDigest"])).expect("a mandate was never signed");
                let old = self.mandates.insert(new.agent.clone(), Arc::clone(&new));
                assert!(old.is_none_or(|old| old.serial < new.serial), "a retired mandate came back at {entry:?}");
            }
            ("kitchen", "agent_suspended") => drop(self.suspended.insert(text(&data["agentId"]).into())),
            ("kitchen", "agent_resumed") => drop(self.suspended.remove(text(&data["agentId"]))),
            ("quote", _) => {
                let digest = text(&data["quoteDigest"]);
                let Asked { packs, day, replaces } =
                    self.quoted.remove(digest).expect("the ledger has a quote that nobody was given");
                let quote = Quote::new(around.catalogue, self.kitchen, packs, day, at);
                assert_eq!(data["totalCents"], quote.total_cents, "{quote:?} is mispriced");
                self.unbought.insert(digest.into(), (quote, replaces));
            }
            ("order", _) => self.follow_order(entry, at, around),
            ("refusal", _) if data["operation"] == "an approval" => around.tally.note("the gate refuses at signing"),
            _ => {}
        }
    }

    pub fn end_burst(&self) {
        let lost: Vec<_> = self.quoted.keys().chain(self.placed.keys()).collect();
        assert!(lost.is_empty(), "acknowledged, and not in the ledger: {lost:?}");
        assert_eq!(self.displaced, None, "a replaced order lives on");
    }

    /// The packs of each product that an order needs beyond those of the one that it replaces.
    pub fn extra_packs<'a>(&'a self, order: &'a Order) -> impl Iterator<Item = (usize, i64)> {
        let old = order.replaces.as_ref().map(|id| &self.order(id).quote.packs);
        let had = move |product| old.and_then(|old| old.get(product)).unwrap_or(&0);
        order
            .quote
            .packs
            .iter()
            .map(move |(product, packs)| (*product, packs - had(product)))
            .filter(|extra| extra.1 > 0)
    }

    pub fn waiting_packs(&self) -> impl Iterator<Item = (usize, i64)> {
        self.waiting.iter().flat_map(|id| self.extra_packs(self.order(id)))
    }
}
