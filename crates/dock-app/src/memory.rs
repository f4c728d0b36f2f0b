//! What Dock remembers of a kitchen: what it buys, and the rules that its people have stated. It is the kitchen's own.

use std::cmp::Reverse;

pub use dock_advice::memory::{Pattern, UsualProduct};
use dock_advice::search::Matches;
use dock_proof::ledger::Private;
use dock_proof::ledger::event::{Event, MemoryStep};
use dock_proof::random;
use dock_rules::product::Product;
use dock_rules::stated::{Demand, RULES_MAX, StatedRule};
use jiff::civil::{Date, Weekday};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Actor, Catalogue, Code, Desk, Error, Result, View};

pub const SUBJECT_CHARS_MAX: usize = 100;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    #[schemars(with = "String")]
    pub day: Date,
    pub product_id: String,
    pub packs: i64,
}

pub struct Memory {
    /// Most often bought first.
    pub usual: Vec<UsualProduct>,
    /// Before the limit.
    pub usual_count: usize,
    /// Newest first, with those still to come.
    pub history: Vec<Delivery>,
}

/// The first `limit` of each list. With a `weekday`, the usual products are those that often come on it.
pub fn read(view: &mut View<'_, '_>, weekday: Option<Weekday>, limit: usize) -> Result<Memory> {
    let (catalogue, today) = (view.app.catalogue(), view.app.settings.calendar.today(view.now));
    let families = view.tx.all_purchases(&view.kitchen.id)?;
    let mut usual: Vec<_> = families
        .iter()
        .flat_map(|family| dock_advice::memory::usual_products(family, weekday, today, &catalogue))
        .collect();
    usual.sort_by_key(|usual| Reverse((usual.times_bought, usual.last_on)));
    let usual_count = usual.len();
    usual.truncate(limit);
    let mut days: Vec<_> = families.iter().flat_map(|family| family.days().iter().rev().take(limit)).collect();
    days.sort_by_key(|purchase| Reverse(purchase.day));
    let delivery = |purchase: &&dock_rules::purchases::Purchase| Delivery {
        day: purchase.day,
        product_id: purchase.product_id.to_string(),
        packs: purchase.packs(),
    };
    Ok(Memory { usual, usual_count, history: days.iter().take(limit).map(delivery).collect() })
}

/// What the kitchen has bought of the families that a search found, most often first.
pub(crate) fn bought_among<'c>(
    view: &mut View<'_, '_>,
    catalogue: &'c Catalogue,
    matches: &Matches,
) -> Result<Vec<&'c Product>> {
    let families = view.tx.purchases(&view.kitchen.id, &matches.families())?;
    let mut ids: Vec<&str> = families.iter().flat_map(|family| family.product_ids()).collect();
    ids.sort_unstable();
    let mut counted: Vec<_> = ids.chunk_by(|a, b| a == b).collect();
    counted.sort_by_key(|times| Reverse(times.len()));
    Ok(counted.into_iter().filter_map(|times| catalogue.product(times[0])).collect())
}

/// Up to `limit` products that a rule about `subject` would apply to.
pub fn examples<'c>(catalogue: &'c Catalogue, subject: &str, limit: usize) -> Vec<&'c Product> {
    catalogue.meaning(subject).examples(catalogue, limit)
}

fn person_id(desk: &Desk<'_, '_>) -> Result<String> {
    match &desk.actor {
        Actor::Person(id) => Ok(id.clone()),
        _ => Err(Error::new(Code::Forbidden, "Only a signed-in person can change the kitchen's rules.")),
    }
}

pub fn state_rule(desk: &mut Desk<'_, '_>, subject: &str, demand: Demand) -> Result<StatedRule> {
    let (stated_by, subject) = (person_id(desk)?, subject.trim().to_owned());
    if !(1..=SUBJECT_CHARS_MAX).contains(&subject.chars().count())
        || examples(&desk.app.catalogue(), &subject, 1).is_empty()
    {
        return Err(Error::invalid("subject", "no product in the range is that, so the rule would guard nothing"));
    }
    let rules = &mut desk.kitchen.profile.stated_rules;
    if let Some(same) = rules.iter().find(|rule| rule.subject == subject && rule.demand == demand) {
        return Ok(same.clone());
    }
    if rules.len() >= RULES_MAX {
        return Err(Error::invalid("rules", format!("a kitchen can have {RULES_MAX}")));
    }
    let rule = StatedRule { id: random::id("rul", desk.now), subject, demand, stated_by, stated_at: desk.now };
    rules.push(rule.clone());
    let words = Private::new(&rule.to_string());
    desk.record_with(
        &Event::Memory(MemoryStep::RuleStated { rule_id: rule.id.clone(), rule_digest: words.digest.clone() }),
        &[words],
    )?;
    Ok(rule)
}

pub fn remove_rule(desk: &mut Desk<'_, '_>, rule_id: &str) -> Result<()> {
    person_id(desk)?;
    let rules = &mut desk.kitchen.profile.stated_rules;
    rules.remove(rules.iter().position(|rule| rule.id == rule_id).ok_or_else(|| Error::not_found("rule", rule_id))?);
    desk.record(&Event::Memory(MemoryStep::RuleRemoved { rule_id: rule_id.to_owned() }))
}
