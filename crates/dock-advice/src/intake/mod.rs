//! From a buyer's need to lines that can be quoted.
//!
//! An [`Intake`] holds the need and the answers so far. Each step is worked out afresh from those and today's facts.

mod ask;
mod concerns;
mod options;
mod picks;
mod questions;
mod shelf;

use std::collections::BTreeSet;

use dock_rules::binding::{Binding, Confirmed, MustHaves};
use dock_rules::calendar::{day_name, days_after};
use dock_rules::quantity::Quantity;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use ask::{Ask, CONFIRM, Choice, Effect, Topic};
pub use options::{Card, Tag};

use crate::catalogue::Catalogue;
use crate::facts::Facts;
use crate::search::Fit;
use shelf::{Shelf, Stocked};

const QUESTIONS_PER_STEP: usize = 2;
/// Past this, an unclear item is named and left out, so that a long list does not drown in questions.
const QUESTIONS_MAX: usize = 6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Intake {
    pub items: Vec<Item>,
    /// For every item.
    pub must_haves: MustHaves,
    pub deliver_on: Option<Date>,
    pub deliver_by: Option<Date>,
    /// The order that this need is to take the place of.
    pub replaces: Option<String>,
    pub cancelled: bool,
    /// The keys of concerns that were confirmed, by anyone.
    settled: BTreeSet<String>,
    /// The subjects and amounts that a signed-in person confirmed.
    verified: Vec<(String, i64)>,
    questions_answered: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    pub text: String,
    pub quantity: Option<Quantity>,
    pub must_haves: MustHaves,
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// The buyer named the first candidate, so the others could only be substitutes for it.
    pub is_picked: bool,
    pub is_left_out: bool,
    /// It repeats an earlier item, which has its amount too.
    pub is_merged: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub product_id: String,
    pub fit: Fit,
}

/// An item that is on no option.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Unavailable {
    /// Its place in the list, from 0. Absent where the order as a whole is refused.
    pub item: Option<usize>,
    pub text: String,
    pub reason: String,
}

/// What comes next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Plan {
    Concerns(Vec<Ask>),
    Questions(Vec<Ask>),
    Options(Options),
    Cancelled,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Options {
    pub deliver_on: Date,
    /// Why the day is later than most of the items would need, where the buyer named none.
    #[serde(default)]
    pub day_note: Option<String>,
    /// None if nothing can be had.
    pub cards: Vec<Card>,
    pub unavailable: Vec<Unavailable>,
    /// The first card is all of the need, in products that the kitchen usually buys or that the buyer named.
    pub needs_no_choice: bool,
}

impl Plan {
    pub fn asks(&self) -> &[Ask] {
        match self {
            Self::Concerns(asks) | Self::Questions(asks) => asks,
            Self::Options(_) | Self::Cancelled => &[],
        }
    }
}

impl Intake {
    pub fn product_ids(&self) -> impl Iterator<Item = &str> {
        self.items.iter().flat_map(|item| &item.candidates).map(|candidate| candidate.product_id.as_str())
    }

    pub fn plan(&self, facts: Facts<'_>) -> Plan {
        if self.cancelled {
            return Plan::Cancelled;
        }
        let (mut shelves, mut concerns, mut unavailable) = (Vec::new(), Vec::new(), Vec::new());
        for (index, item) in self.items.iter().enumerate().filter(|(_, item)| !item.is_merged) {
            match Shelf::stock(self, index, facts) {
                Stocked::Shelf(shelf) => shelves.push(shelf),
                Stocked::AgainstRule(rule, product) => {
                    concerns.push(concerns::against_rule(self, index, rule, product))
                }
                Stocked::Empty(reason) => {
                    unavailable.push(Unavailable { item: Some(index), text: item.text.clone(), reason })
                }
            }
        }
        let mut questions = Vec::new();
        shelves.retain(|shelf| {
            questions::about(self, shelf, facts).map(|ask| questions.push((shelf.index, ask))).is_none()
        });

        let deliver_on = self.day(&shelves, facts);
        concerns.extend(concerns::about_day(self, &shelves, deliver_on, facts));
        concerns.extend(concerns::about_amounts(self, &shelves, deliver_on, facts));
        if !concerns.is_empty() {
            return Plan::Concerns(concerns);
        }
        if !questions.is_empty() && self.questions_answered < QUESTIONS_MAX {
            return Plan::Questions(questions.into_iter().take(QUESTIONS_PER_STEP).map(|(_, ask)| ask).collect());
        }
        for (item, ask) in questions {
            let reason = format!("It is unclear, so submit it again with more detail. {}", ask.message);
            unavailable.push(Unavailable { item: Some(item), text: self.items[item].text.clone(), reason });
        }
        Plan::Options(Options {
            day_note: self.day_note(&shelves, deliver_on, facts),
            ..options::offer(&shelves, deliver_on, unavailable, facts)
        })
    }

    /// The day asked for; the last delivery day up to the one given as the latest; else the first that works.
    fn day(&self, shelves: &[Shelf<'_>], facts: Facts<'_>) -> Date {
        let earliest = shelves.iter().map(|shelf| facts.calendar.earliest(shelf.lead().timing, facts.now)).max();
        let weekdays = shelves.first().map(|shelf| shelf.lead().timing.weekdays).unwrap_or_default();
        let latest = self.deliver_by.map(|by| {
            let mut days = (0..14).map(|back| days_after(by, -back)).take_while(|day| *day >= facts.today());
            days.find(|day| facts.calendar.is_delivery_day(weekdays, *day)).unwrap_or(by)
        });
        self.deliver_on.or(latest).or(earliest).unwrap_or(facts.today())
    }

    fn day_note(&self, shelves: &[Shelf<'_>], day: Date, facts: Facts<'_>) -> Option<String> {
        let earliest = |shelf: &Shelf<'_>| facts.calendar.earliest(shelf.lead().timing, facts.now);
        let soonest = shelves
            .iter()
            .map(earliest)
            .min()
            .filter(|soonest| *soonest < day && self.deliver_on.or(self.deliver_by).is_none())?;
        let slowest = &shelves.iter().find(|shelf| earliest(shelf) == day)?.item.text;
        Some(format!(
            "All comes on {}, the first day for {slowest}. Some of the rest could come on {}.",
            day_name(day),
            day_name(soonest)
        ))
    }

    /// Applies the buyer's answer to `ask`, or says why it is not one.
    pub fn answer(&mut self, ask: &Ask, answer: &str, is_verified: bool) -> Result<(), String> {
        match ask.effect_of(answer)? {
            Effect::Confirm { subject, up_to_milli } => {
                self.settled.insert(ask.key.clone());
                self.verified.extend(is_verified.then_some((subject, up_to_milli)));
            }
            Effect::SetQuantity { item, quantity } => self.items[item].quantity = Some(quantity),
            Effect::SetPacks { item, product_id, packs } => {
                self.items[item].pick(&product_id);
                self.items[item].quantity = Some(Quantity::packs(packs));
            }
            Effect::Pick { item, product_id } => self.items[item].pick(&product_id),
            Effect::SetDay(day) => (self.deliver_on, self.deliver_by) = (Some(day), None),
            Effect::LeaveOut(items) => items.into_iter().for_each(|item| self.items[item].is_left_out = true),
            Effect::Cancel => self.cancelled = true,
        }
        self.questions_answered += usize::from(!ask.topic.is_concern());
        Ok(())
    }

    /// What the gate must hold the request's orders to, at `plan`.
    pub fn binding(&self, plan: &Plan, catalogue: &Catalogue) -> Binding {
        let families = |item: &Item| {
            let products = item.candidates.iter().filter_map(|candidate| catalogue.product(&candidate.product_id));
            products.map(|product| product.family.clone()).collect::<BTreeSet<_>>().into_iter().collect()
        };
        let has_own = self.items.iter().any(|item| item.must_haves != MustHaves::default());
        let items =
            self.items.iter().filter(|_| has_own).map(|item| (families(item), item.must_haves.clone())).collect();
        let confirmed = match plan {
            Plan::Options(Options { deliver_on, .. }) => {
                let on_the_day =
                    |(subject, up_to_milli): (String, i64)| Confirmed { subject, day: *deliver_on, up_to_milli };
                self.verified.iter().cloned().map(on_the_day).collect()
            }
            _ => Vec::new(),
        };
        Binding { awaits_buyer: !plan.asks().is_empty(), all: self.must_haves.clone(), items, confirmed }
    }

    fn is_list(&self) -> bool {
        self.items.len() > 1
    }

    /// An item's concerns and questions carry its place in a list, so that their keys differ.
    fn key(&self, index: usize, key: String) -> String {
        if self.is_list() { format!("{key}:item{index}") } else { key }
    }

    /// The way out that every concern and question about one item has.
    fn way_out(&self, index: usize) -> Choice {
        match self.is_list() {
            true => Choice::new("leave_out", "Leave it out", Effect::LeaveOut(vec![index])),
            false => Choice::cancel(),
        }
    }
}

impl Item {
    /// Adds up items that ask for the same thing in the same unit, so that stock and mistakes are judged on the sum.
    pub fn merge_repeats(mut items: Vec<Self>) -> Vec<Self> {
        for later in 1..items.len() {
            let (earlier, [item, ..]) = items.split_at_mut(later) else { continue };
            let Some(said) = item.quantity.filter(|_| !item.candidates.is_empty()) else { continue };
            let same = earlier.iter_mut().filter(|other| {
                !other.is_merged
                    && (&other.candidates, other.is_picked, &other.must_haves)
                        == (&item.candidates, item.is_picked, &item.must_haves)
            });
            if let Some(sum) = same.filter_map(|other| other.quantity.as_mut()).find(|other| other.unit == said.unit) {
                sum.amount += said.amount;
                item.is_merged = true;
            }
        }
        items
    }

    fn pick(&mut self, product_id: &str) {
        self.candidates.sort_by_key(|candidate| candidate.product_id != product_id);
        self.is_picked = true;
    }
}
