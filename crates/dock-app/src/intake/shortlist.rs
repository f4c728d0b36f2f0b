//! Finding the few products that each item could mean. It only reads, so it runs before the kitchen is locked.

use dock_advice::intake::{Candidate, Item};
use dock_advice::search::{self, Filter, Fit, Hit};
use dock_rules::binding::MustHaves;
use dock_rules::gate::product_findings;
use dock_rules::product::Product;
use dock_rules::quantity::Quantity;

use crate::console::unfound;
use crate::operations::Agent;
use crate::{Catalogue, Result, View, listings, memory};

const CANDIDATES_FOR_ONE_ITEM: usize = 12;
const CANDIDATES_FOR_A_LISTED_ITEM: usize = 5;

pub(crate) struct WantedItem {
    pub text: String,
    pub product_id: Option<String>,
    pub category: Option<String>,
    pub brand: Option<String>,
    pub quantity: Option<Quantity>,
    pub must_haves: MustHaves,
}

impl WantedItem {
    /// `20 L milk`.
    pub fn as_said(&self) -> String {
        let what = self.product_id.as_ref().filter(|_| self.text.is_empty()).unwrap_or(&self.text);
        self.quantity.map_or_else(|| what.clone(), |quantity| format!("{quantity} {what}"))
    }
}

/// `for_all` are the must-haves of the whole need.
pub(crate) fn shortlist(
    view: &mut View<'_, '_>,
    agent: &Agent,
    wanted: Vec<WantedItem>,
    for_all: &MustHaves,
) -> Result<Vec<Item>> {
    let catalogue = view.app.catalogue();
    let limit = if wanted.len() == 1 { CANDIDATES_FOR_ONE_ITEM } else { CANDIDATES_FOR_A_LISTED_ITEM };
    let items = wanted.into_iter().map(|wanted| item(view, agent, &catalogue, wanted, for_all, limit));
    Ok(Item::merge_repeats(items.collect::<Result<_>>()?))
}

fn item(
    view: &mut View<'_, '_>,
    agent: &Agent,
    catalogue: &Catalogue,
    wanted: WantedItem,
    for_all: &MustHaves,
    limit: usize,
) -> Result<Item> {
    let WantedItem { mut text, product_id, category, brand, quantity, mut must_haves } = wanted;
    let named =
        product_id.map(|id| listings::product(catalogue, &id)).transpose()?.or_else(|| catalogue.product(text.trim()));
    // As a word, a brand that is not sold leaves the other brands as variants.
    text = brand.into_iter().chain([text]).collect::<Vec<_>>().join(" ");
    let filter = Filter { category, ..Filter::default() };
    let matches = search::search(catalogue, &text, &filter);
    // The category is the agent's guess at the wholesaler's own names, and the words are the buyer's.
    let matches = if matches.not_sold() { search::search(catalogue, &text, &Filter::default()) } else { matches };
    if named.is_none() && matches.not_sold() {
        unfound::note(view.app, &text);
    }
    must_haves.forbidden_allergens.extend(matches.ruled_out());
    must_haves.claims.extend(matches.claims().iter().cloned());

    let all_must_haves = must_haves.clone().and(for_all);
    let is_allowed = |product: &Product| {
        product_findings(&agent.mandate, product).is_empty() && all_must_haves.findings(product).is_empty()
    };
    let hits = match named {
        Some(product) => {
            let stand_ins =
                search::alike(catalogue, product, limit * 4).into_iter().filter(|hit| is_allowed(hit.product));
            std::iter::once(Hit { product, fit: Fit::Exact }).chain(stand_ins).take(limit).collect()
        }
        None => matches.best(catalogue, limit, &memory::bought_among(view, catalogue, &matches)?, is_allowed),
    };
    if let Some(product) = named.filter(|product| text.trim().is_empty() || text.trim() == product.id) {
        text = product.name.clone();
    }
    let hits = hits.into_iter().filter(|hit| hit.fit != Fit::NotTheKind);
    let candidates = hits.map(|hit| Candidate { product_id: hit.product.id.clone(), fit: hit.fit }).collect();
    Ok(Item { text, quantity, must_haves, candidates, is_picked: named.is_some(), ..Item::default() })
}
