//! Option cards: whole ways to meet the need, each with its pros and cons in figures.

use dock_rules::gate::{Decision, Outcome};
use dock_rules::money::{Cents, euros};
use dock_rules::pack::{Measure, Unit};
use dock_rules::product::Product;
use dock_rules::quote::{LINES_MAX, Line};
use dock_rules::text::listed;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::picks::{Picker, cost};
use super::questions::one_of_each_family;
use super::shelf::Shelf;
use super::{Options, Unavailable};
use crate::facts::Facts;
use crate::search::Fit;

const ITEMS_NAMED: usize = 5;
const OTHER_KINDS_MAX: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tag {
    Usual,
    BestMatch,
    Cheapest,
    MostReliable,
    LowestCarbon,
    TopUp,
    OtherKind,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    pub option_id: String,
    #[schemars(with = "Vec<String>")]
    pub tags: Vec<Tag>,
    pub lines: Vec<Line>,
    pub total_cents: Cents,
    pub pros: Vec<String>,
    pub cons: Vec<String>,
    /// What the gate would decide.
    pub gate: Decision,
}

/// The lines of each item.
type Filling = Vec<Vec<Line>>;

/// The cards' `gate` is for the caller to fill in.
pub(super) fn offer(shelves: &[Shelf<'_>], day: Date, mut unavailable: Vec<Unavailable>, facts: Facts<'_>) -> Options {
    let (mut pickers, mut natural) = (Vec::new(), Filling::new());
    let mut spare_lines = LINES_MAX.saturating_sub(shelves.len());
    for shelf in shelves {
        let picker = Picker { shelf, day, facts };
        match picker.natural() {
            Some(lines) if lines.len() <= spare_lines + 1 => {
                spare_lines = spare_lines + 1 - lines.len();
                natural.push(lines);
                pickers.push(picker);
            }
            lines => {
                let no_room = |_| {
                    format!(
                        "It is short, and an order of {LINES_MAX} lines has no room for a substitute. Order it by itself."
                    )
                };
                let reason = lines.map_or_else(|| picker.shortage(), no_room);
                unavailable.push(Unavailable { item: Some(shelf.index), text: shelf.item.text.clone(), reason });
            }
        }
    }
    unavailable.sort_by_key(|unavailable| unavailable.item);
    let is_habit = |(picker, lines): (&Picker<'_, '_>, &Vec<Line>)| {
        picker.shelf.is_settled() && matches!(&lines[..], [line] if line.product_id == picker.shelf.lead().product.id)
    };
    let habits = pickers.iter().zip(&natural).filter(|pair| is_habit(*pair)).count();
    let needs_no_choice =
        habits == pickers.len() && unavailable.iter().all(|item| item.reason == super::shelf::LEFT_OUT);

    let mut fillings: Vec<(Vec<Tag>, Filling)> = Vec::new();
    for (tag, filling) in ways(&pickers, &natural, habits > 0) {
        match fillings.iter_mut().find(|(_, earlier)| *earlier == filling) {
            Some((tags, _)) => tags.push(tag),
            None if (1..=LINES_MAX).contains(&filling.iter().map(Vec::len).sum()) => {
                fillings.push((vec![tag], filling))
            }
            None => {}
        }
    }
    let least_cents = fillings.iter().map(|(_, filling)| cost(&filling.concat())).min().unwrap_or(0);
    let cards =
        (1..).zip(fillings).map(|(number, (tags, filling))| card(number, tags, &filling, &pickers, least_cents));
    Options { deliver_on: day, day_note: None, cards: cards.collect(), unavailable, needs_no_choice }
}

fn ways(pickers: &[Picker<'_, '_>], natural: &Filling, has_usual: bool) -> Vec<(Tag, Filling)> {
    // An item that a way has nothing to say about is filled as it naturally would be.
    let filled = |tag, pick: &dyn Fn(&Picker<'_, '_>) -> Option<Vec<Line>>| {
        let picks: Vec<_> = pickers.iter().map(pick).collect();
        let says_something = picks.iter().any(Option::is_some);
        says_something.then(|| {
            (
                tag,
                picks.into_iter().zip(natural).map(|(pick, natural)| pick.unwrap_or_else(|| natural.clone())).collect(),
            )
        })
    };
    let mut ways: Vec<_> = [
        has_usual.then(|| (Tag::Usual, natural.clone())),
        filled(Tag::Cheapest, &|picker| picker.cheapest()),
        (!has_usual).then(|| (Tag::BestMatch, natural.clone())),
        filled(Tag::MostReliable, &|picker| picker.lowest(|product| product.reliability_pct().map(|pct| -pct))),
        filled(Tag::LowestCarbon, &|picker| picker.lowest(|product| product.co2e_per_kg)),
        filled(Tag::TopUp, &|picker| picker.topped_up()),
    ]
    .into_iter()
    .flatten()
    .collect();
    if let [only] = pickers
        && !only.shelf.is_settled()
    {
        let others = one_of_each_family(only.shelf).into_iter().skip(1).take(OTHER_KINDS_MAX);
        ways.extend(
            others.filter_map(|product| {
                Some((Tag::OtherKind, vec![only.whole(only.facts.holdings.listing(&product.id))?]))
            }),
        );
    }
    ways
}

fn card(number: usize, mut tags: Vec<Tag>, filling: &Filling, pickers: &[Picker<'_, '_>], least_cents: Cents) -> Card {
    let (lines, facts) = (filling.concat(), pickers[0].facts);
    let product_of = |line: &Line| facts.holdings.listing(&line.product_id).product;
    let (total_cents, mut pros, mut cons) = (cost(&lines), Vec::new(), Vec::new());
    tags.retain(|tag| *tag != Tag::Cheapest || total_cents == least_cents);

    if tags.contains(&Tag::Usual) {
        pros.push("What the kitchen usually buys, or named".to_owned());
    }
    match total_cents - least_cents {
        0 => pros.push("The lowest price".to_owned()),
        more => cons.push(format!("{} more than the cheapest", euros(more))),
    }
    if let Some(on_time) = lines.iter().map(|line| product_of(line).reliability_pct()).sum::<Option<f32>>() {
        let on_time = on_time / lines.len() as f32;
        let said = format!("On time in {on_time:.0} % of deliveries");
        if tags.contains(&Tag::MostReliable) || on_time >= 95.0 { pros.push(said) } else { cons.push(said) }
    }
    if let Some(kilos) = lines.iter().map(|line| carbon_kilos(product_of(line), line.quantity)).sum::<Option<f64>>() {
        let lowest = if tags.contains(&Tag::LowestCarbon) { ", the lowest for each kilo" } else { "" };
        if lowest.is_empty() { &mut cons } else { &mut pros }.push(format!("About {kilos:.1} kg CO2e{lowest}"));
    }
    let caveats: Vec<_> = pickers.iter().zip(filling).filter_map(|(picker, lines)| caveat(picker, lines)).collect();
    cons.extend(caveats.iter().take(ITEMS_NAMED).cloned());
    cons.extend(
        (caveats.len() > ITEMS_NAMED)
            .then(|| format!("{} more items differ from what was asked; see the lines", caveats.len() - ITEMS_NAMED)),
    );

    let gate = Decision { outcome: Outcome::Refused, rules: Vec::new(), notes: Vec::new() };
    Card { option_id: format!("opt_{number}"), tags, lines, total_cents, pros, cons, gate }
}

/// A litre is taken to weigh a kilo.
fn carbon_kilos(product: &Product, packs: i64) -> Option<f64> {
    let total = product.content.map(|content| content.total).filter(|total| total.unit != Unit::Piece)?;
    Some(f64::from(product.co2e_per_kg?) * total.amount() * packs as f64)
}

/// How an item's lines differ from what was asked, if enough to mention.
fn caveat(picker: &Picker<'_, '_>, lines: &[Line]) -> Option<String> {
    let (shelf, text) = (picker.shelf, &picker.shelf.item.text);
    let names = |lines: &[Line]| {
        listed(lines.iter().map(|line| picker.facts.holdings.listing(&line.product_id).product.label()), "and")
    };
    if let Some(from) = lines.iter().position(|line| line.substitute_for.is_some()) {
        return Some(format!("{} is short, so {} stands in", shelf.lead().product.label(), names(&lines[from..])));
    }
    if !shelf.item.is_picked && shelf.wares[0].fit != Fit::Exact {
        return Some(format!("{} is not exactly {text}", names(lines)));
    }
    if let Some(other) =
        lines.iter().position(|line| line.product_id != shelf.lead().product.id).filter(|_| shelf.is_settled())
    {
        return Some(format!("{} instead of the usual {}", names(&lines[other..=other]), shelf.lead().product.label()));
    }
    let asked = shelf.amount()?.measure()?;
    let brought = lines
        .iter()
        .map(|line| Some(picker.facts.holdings.listing(&line.product_id).product.content?.total.milli * line.quantity));
    let over = Measure { milli: brought.sum::<Option<i64>>()? - asked.milli, ..asked };
    (over.milli * 10 > asked.milli).then(|| format!("{over} more {text} than asked, in whole packs"))
}
