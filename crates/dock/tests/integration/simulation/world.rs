//! Everything outside Dock: the wholesaler's catalogue, the kitchens, and what their agents and people remember.

use std::collections::VecDeque;
use std::sync::Arc;

use dock_app::kitchens::{self, Details};
use dock_app::{App, Settings};
use dock_connect::import::{Import, Kind};
use dock_proof::keys::SigningKey;
use dock_rules::allowance::{Limits, NO_LIMIT};
use dock_rules::calendar::Calendar;
use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::goods::{self, Product};
use super::one_in;
use super::people::{self, Approver, Signature};
use super::terms::{Mandate, Terms, kitchen_id};
use super::wire::{Call, Exchange, Seen};
use crate::harness::Site;

const KITCHENS: usize = 4;
const AGENTS_PER_KITCHEN: usize = 4;
/// A Thursday, shortly before summer time.
const START: &str = "2027-03-18T07:00:00Z";

pub struct World {
    pub rng: Rng,
    pub nodes: [Arc<App>; 2],
    pub catalogue: Vec<Product>,
    pub kitchens: Vec<Kitchen>,
    /// Mandates signed since the last audit.
    pub new_mandates: Vec<Arc<Mandate>>,
    mandates_signed: i64,
    _site: Site,
}

pub struct Kitchen {
    key: SigningKey,
    pub approvers: Vec<Arc<Approver>>,
    /// Each agent's newest mandate.
    pub agents: Vec<Arc<Mandate>>,
    pub memory: Memory,
}

/// Some of it is out of date, as an agent's is.
#[derive(Default)]
pub struct Memory {
    pub retired_mandates: Recent<Arc<Mandate>>,
    /// The replies to `request_quote`.
    pub quotes: Recent<Value>,
    pub orders: Recent<Value>,
    pub waiting: Recent<Value>,
    pub signed: Recent<Value>,
    pub calls: Recent<Call>,
    pub unanswered: Recent<Call>,
    pub signatures: Recent<Signature>,
}

/// The last few of something.
pub struct Recent<T>(VecDeque<T>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Clone> Recent<T> {
    pub fn push(&mut self, item: T) {
        self.0.truncate(5);
        self.0.push_front(item);
    }

    /// Favours the newest.
    pub fn pick(&self, rng: &mut Rng) -> Option<T> {
        let mut place = || rng.usize(..self.0.len().max(1));
        self.0.get(place().min(place())).cloned()
    }
}

impl World {
    pub async fn open(mut rng: Rng) -> Self {
        let site = Site::new().await;
        let settings = Settings {
            public_url: "http://localhost".into(),
            wholesaler_name: "Simulated Wholesale".into(),
            // The calendar has its own tests, and without holidays the auditor's is a few lines.
            calendar: Calendar { finnish_holidays: false, ..Calendar::default() },
            limits: Limits {
                live_lookups_per_hour: NO_LIMIT,
                live_products_per_hour: NO_LIMIT,
                quoted_products_per_day: NO_LIMIT,
            },
            ..Settings::default()
        };
        let node = async || App::open(&site.location(), settings.clone()).await.unwrap();
        let (nodes, catalogue) = ([node().await, node().await], goods::catalogue(&mut rng));
        let mut world =
            Self { rng, nodes, catalogue, kitchens: vec![], new_mandates: vec![], mandates_signed: 0, _site: site };
        world.shift_clocks(START.parse::<Timestamp>().unwrap().duration_since(world.now()));
        world.import_catalogue().await;
        for kitchen in 0..KITCHENS {
            world.add_kitchen(kitchen).await;
        }
        world
    }

    async fn add_kitchen(&mut self, kitchen: usize) {
        let (node, key, id) = (self.node(), SigningKey::generate(), kitchen_id(kitchen));
        let details = Details { name: Some(id.clone()), id, key: Some(key.public()), ..Details::default() };
        kitchens::save(&node, details).await.unwrap();
        let approvers = people::enrol_all(&node, kitchen).await;
        self.kitchens.push(Kitchen { key, approvers, agents: Vec::new(), memory: Memory::default() });
        for agent in 0..AGENTS_PER_KITCHEN {
            let terms = self.any_terms();
            let mandate = self.sign_mandate(kitchen, &format!("agent{agent}"), terms);
            assert_eq!(Call::new(&mandate, "read_mandate", json!({})).send(&node).await.status, 200);
            self.kitchens[kitchen].agents.push(mandate);
        }
    }

    pub fn any_terms(&mut self) -> Terms {
        let now = self.now();
        Terms::any(&mut self.rng, now)
    }

    pub fn sign_mandate(&mut self, kitchen: usize, agent: &str, terms: Terms) -> Arc<Mandate> {
        self.mandates_signed += 1;
        let mandate = Arc::new(Mandate::sign(&self.kitchens[kitchen].key, kitchen, agent, self.mandates_signed, terms));
        self.new_mandates.push(Arc::clone(&mandate));
        mandate
    }

    pub fn now(&self) -> Timestamp {
        self.nodes[0].now()
    }

    pub fn shift_clocks(&self, by: SignedDuration) {
        self.nodes.iter().for_each(|node| node.shift_clock(by));
    }

    pub fn node(&mut self) -> Arc<App> {
        Arc::clone(self.rng.choice(&self.nodes).unwrap())
    }

    pub fn any_kitchen(&mut self) -> usize {
        self.rng.usize(..KITCHENS)
    }

    pub fn agent(&mut self, kitchen: usize) -> Arc<Mandate> {
        Arc::clone(self.rng.choice(&self.kitchens[kitchen].agents).unwrap())
    }

    /// Mostly the agent that placed `order`.
    pub fn agent_for(&mut self, kitchen: usize, order: &Value) -> Arc<Mandate> {
        let owner = self.kitchens[kitchen].agents.iter().find(|mandate| order["placedBy"] == mandate.agent).cloned();
        owner.filter(|_| !one_in(&mut self.rng, 6)).unwrap_or_else(|| self.agent(kitchen))
    }

    pub fn approver(&mut self, kitchen: usize) -> Arc<Approver> {
        Arc::clone(self.rng.choice(&self.kitchens[kitchen].approvers).unwrap())
    }

    pub fn recall<T: Clone>(&mut self, kitchen: usize, what: fn(&Memory) -> &Recent<T>) -> Option<T> {
        what(&self.kitchens[kitchen].memory).pick(&mut self.rng)
    }

    pub async fn import_catalogue(&mut self) {
        self.import(Kind::Products, &goods::to_csv(&self.catalogue)).await;
    }

    pub async fn import(&mut self, kind: Kind, csv: &str) {
        Import::of(kind, csv.as_bytes()).run(&self.node()).await.unwrap();
        for node in &self.nodes {
            node.refresh().await.unwrap();
        }
    }

    pub fn learn(&mut self, seen: Seen) {
        match seen {
            Seen::Exchange(exchange) => self.kitchens[exchange.call.mandate.kitchen].memory.learn(exchange),
            Seen::Signed(signature) => self.kitchens[signature.approver.kitchen].memory.signatures.push(signature),
            Seen::Person { kitchen, outcome: Ok(changed) } => {
                let memory = &mut self.kitchens[kitchen].memory;
                let place = memory.waiting.0.iter().position(|order| order["orderId"] == changed.order_id);
                let decided = place.and_then(|place| memory.waiting.0.remove(place));
                if let Some(order) = decided.filter(|_| changed.status == "committed") {
                    memory.signed.push(order);
                }
            }
            Seen::Person { .. } | Seen::Expiry(_) | Seen::Chore => {}
        }
    }
}

impl Memory {
    fn learn(&mut self, Exchange { call, status, mut body }: Exchange) {
        if call.loses_reply {
            return self.unanswered.push(Call { loses_reply: false, ..call });
        }
        if let Some(order) = body.get_mut("order") {
            order["placedBy"] = json!(call.mandate.agent);
        }
        match (call.operation, status) {
            ("request_quote", 201) => self.quotes.push(body),
            ("place_order", 201) => self.orders.push(body["order"].take()),
            ("place_order", 202) => self.waiting.push(body["order"].take()),
            _ => {}
        }
        if call.key.is_some() {
            self.calls.push(call);
        }
    }
}
