//! What neither the need nor the kitchen's memory says.

use dock_rules::product::Product;
use dock_rules::text::counted;

use super::shelf::Shelf;
use super::{Ask, Choice, Effect, Intake, Topic};
use crate::facts::Facts;
use crate::memory;
use crate::search::Fit;

const PIECE_MILLI_MAX: i64 = 1000;
const PRODUCTS_SHOWN: usize = 5;

/// The next thing to ask about an item, if any.
pub(super) fn about(intake: &Intake, shelf: &Shelf<'_>, facts: Facts<'_>) -> Option<Ask> {
    let (item, text, lead) = (shelf.index, shelf.item.text.clone(), shelf.lead().product);
    let kinds = one_of_each_family(shelf);
    let pick = |product: &&Product| {
        Choice::new(&product.id, product.label(), Effect::Pick { item, product_id: product.id.clone() })
    };
    let packs = |packs: i64| {
        let label = format!("{} of {}", counted(packs, "pack"), lead.label());
        Choice::new(format!("use_{packs}_packs"), label, Effect::SetPacks { item, product_id: lead.id.clone(), packs })
    };
    let (key, message, topic, mut choices): (_, _, _, Vec<_>) = match shelf.item.quantity {
        _ if !shelf.item.is_picked && shelf.wares[0].fit >= Fit::StandIn => {
            let message = format!("There is no {text} that this kitchen may buy. Would one of these do?");
            ("stand_in", message, Topic::NotSold { text }, kinds.iter().map(pick).collect())
        }
        // A single item shows its kinds as options instead, which saves a step.
        _ if intake.is_list() && !shelf.is_settled() && kinds.len() > 1 => {
            ("kind", format!("Which kind of {text}?"), Topic::WhichKind { text }, kinds.iter().map(pick).collect())
        }
        None => {
            let usual = memory::usual_quantity(lead, facts).map(|usual| Choice::quantity(item, usual));
            (
                "quantity",
                format!("How much {text}?"),
                Topic::HowMuch { item, text },
                usual.into_iter().chain([1, 2, 5].map(packs)).collect(),
            )
        }
        Some(said) if shelf.packs_of(lead).is_none() => {
            let message = format!("How many packs is {said} of {text}? It is sold as {}.", lead.label());
            // Ten loaves may be ten packs, but thirty lemons are not thirty boxes.
            let is_small = lead.content.is_none_or(|content| content.total.milli <= PIECE_MILLI_MAX);
            let mut counts = vec![1, 2, 5, if is_small { said.amount.ceil() as i64 } else { 1 }];
            counts.sort_unstable();
            counts.dedup();
            (
                "packs",
                message,
                Topic::HowManyPacks { item, text, said, product_id: lead.id.clone() },
                counts.into_iter().map(packs).collect(),
            )
        }
        Some(_) => return None,
    };
    choices.push(intake.way_out(item));
    Some(Ask { key: intake.key(item, key.to_owned()), message, topic, choices })
}

/// The first of each family among the wares that fit best.
pub(super) fn one_of_each_family<'a>(shelf: &Shelf<'a>) -> Vec<&'a Product> {
    let mut kinds: Vec<&Product> = Vec::new();
    for ware in shelf.wares.iter().filter(|ware| ware.fit == shelf.wares[0].fit) {
        if kinds.len() < PRODUCTS_SHOWN && kinds.iter().all(|kind| kind.family != ware.listing.product.family) {
            kinds.push(ware.listing.product);
        }
    }
    kinds
}
