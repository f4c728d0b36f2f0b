//! `find_products` and `search_products`.

use std::sync::Arc;

use dock_advice::search::{self, Filter, Matches};
use dock_rules::allergen::Allergen;
use dock_rules::gate::{product_findings, recall_finding};
use dock_rules::quantity::Quantity;
use dock_rules::reading::{read_claim, read_pack};
use dock_rules::rule::Finding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Agent;
use super::availability::{LIVE_PRODUCTS_MAX, look_up};
use super::call::Call;
use super::fields::{Day, Id, Words};
use super::product_view::{Asked, ProductView};
use super::reply::{Answer, Replied};
use super::signed_claims::Claimed;
use crate::console::unfound;
use crate::{Catalogue, Error, Result, View, memory};

const RESULTS_MAX: usize = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FindProducts {
    /// Words in English, Finnish or Swedish, or a product id or GTIN.
    text: Option<Words>,
    /// A category, or a kind such as "milk".
    category: Option<Words>,
    brand: Option<Words>,
    /// Such as lactose_free, gluten_free, organic, vegan.
    #[serde(default)]
    #[schemars(length(max = 20))]
    required_claims: Vec<Words>,
    /// Also leaves out products that declare no allergens.
    #[serde(default)]
    forbidden_allergens: Vec<Allergen>,
    /// Such as "10 l".
    pack_size: Option<Words>,
    deliver_on: Option<Day>,
    quantity: Option<Quantity>,
    /// Default 5. Only the first 10 get live prices.
    #[schemars(range(min = 1, max = RESULTS_MAX))]
    limit: Option<usize>,
    /// Also sign these facts, for checking offline.
    #[serde(default)]
    #[schemars(length(max = 3))]
    signed_claims: Vec<Claimed>,
    /// Of an earlier lookup for the same order.
    request_id: Option<Id>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SearchProducts {
    /// Words, or a product id or GTIN.
    q: Option<Words>,
    category: Option<Words>,
    brand: Option<Words>,
    /// Required claims, such as lactose_free.
    #[serde(default)]
    #[schemars(length(max = 20))]
    attribute: Vec<Words>,
    #[serde(default)]
    forbidden_allergens: Vec<Allergen>,
    /// Default 10.
    #[schemars(range(min = 1, max = RESULTS_MAX))]
    limit: Option<usize>,
    #[expect(dead_code, reason = "agents pass it along, and a free search has nothing to count against it")]
    request_id: Option<Id>,
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    products: Vec<ProductView>,
    search: Search,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Search {
    /// Nothing in the range is `exact` or a `variant`.
    not_sold: bool,
    /// The kind of product that the words were taken to mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LookedUp {
    request_id: String,
    #[serde(flatten)]
    found: Found,
    /// Why `live` is missing, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    live_withheld: Option<Finding>,
}

const NOTHING_FITS: &str = "Nothing fits. forbiddenAllergens also leaves out whatever declares no allergens. Try other words once, then tell the buyer.";
const NONE_ALLOWED: &str = "This kitchen may buy none of these. Tell the buyer why, from notAllowed.";
const ONLY_OTHERS: &str = "That is not sold here, and these products are something else. Offer the buyer a stand_in if there is one, or try other words once.";

/// A search with the catalogue that it was made in. It is made before the transaction, which only ranks it.
struct Searched {
    catalogue: Arc<Catalogue>,
    text: Words,
    matches: Matches,
}

impl Searched {
    fn new(call: &Call, text: Option<Words>, filter: &Filter) -> Self {
        let (catalogue, text) = (call.app.catalogue(), text.unwrap_or_default());
        Self { matches: search::search(&catalogue, &text, filter), catalogue, text }
    }

    fn found(&self, view: &mut View<'_, '_>, agent: &Agent, limit: usize) -> Result<Found> {
        let Self { catalogue, text, matches } = self;
        if matches.not_sold() {
            unfound::note(view.app, text);
        }
        let usual = memory::bought_among(view, catalogue, matches)?;
        let hits =
            matches.best(catalogue, limit, &usual, |product| product_findings(&agent.mandate, product).is_empty());
        Ok(Found {
            products: hits.iter().map(|hit| ProductView::new(hit.product, hit.fit, &agent.mandate)).collect(),
            search: Search { not_sold: matches.not_sold(), kind: matches.kind().map(str::to_owned) },
        })
    }
}

impl Found {
    fn next_step_if_no_use(&self) -> Option<&'static str> {
        match (self.search.not_sold, self.products.is_empty()) {
            (true, true) => Some(NOTHING_FITS),
            (true, false) => Some(ONLY_OTHERS),
            (false, _) => self.products.iter().all(|product| !product.not_allowed.is_empty()).then_some(NONE_ALLOWED),
        }
    }
}

fn filter(category: Option<Words>, brand: Option<Words>, claims: Vec<Words>, allergens: Vec<Allergen>) -> Filter {
    Filter {
        category: category.and_then(Words::given),
        brand: brand.and_then(Words::given),
        required_claims: claims.iter().map(|claim| read_claim(claim)).collect(),
        forbidden_allergens: allergens.into_iter().collect(),
        pack_size: None,
    }
}

pub(super) async fn search_products(call: Call, input: SearchProducts) -> Result<Replied<Found>> {
    let filter = filter(input.category, input.brand, input.attribute, input.forbidden_allergens);
    let searched = Searched::new(&call, input.q, &filter);
    let found = call.read(move |view, agent| {
        let mut found = searched.found(view, agent, input.limit.unwrap_or(10))?;
        let stock = view.tx.stock(&found.products.iter().map(|product| product.id.as_str()).collect::<Vec<_>>())?;
        for (product, _) in found.products.iter_mut().zip(stock).filter(|(_, stock)| stock.is_recalled) {
            product.not_allowed.extend(searched.catalogue.product(&product.id).map(recall_finding));
        }
        Ok(found)
    });
    let found = found.await?;
    let next_step = found
        .next_step_if_no_use()
        .unwrap_or("For prices and stock, call check_availability with up to 10 of these ids.");
    Ok(Answer::new(200, found, next_step).reply())
}

pub(super) async fn find_products(call: Call, input: FindProducts) -> Result<Replied<LookedUp>> {
    let unreadable = || Error::invalid("packSize", r#"it is not a pack like "10 l" or "6 x 1 l""#);
    let pack_size = input.pack_size.map(|text| read_pack(&text).ok_or_else(unreadable)).transpose()?;
    let filter = filter(input.category, input.brand, input.required_claims, input.forbidden_allergens);
    let filter = Filter { pack_size: pack_size.map(|content| content.total), ..filter };
    let searched = Searched::new(&call, input.text, &filter);
    let asked = Asked { deliver_on: input.deliver_on.map(|day| day.0), quantity: input.quantity };
    let looked_up = call.write(move |desk, agent| {
        let mut found = searched.found(&mut desk.view(), agent, input.limit.unwrap_or(5))?;
        let ids: Vec<&str> = found.products.iter().take(LIVE_PRODUCTS_MAX).map(|product| product.id.as_str()).collect();
        let (request_id, live) = look_up(desk, agent, input.request_id.as_deref(), &ids, asked, &input.signed_claims)?;
        let live_withheld = live.map(|live| found.products.iter_mut().zip(live).for_each(|(product, live)| product.add_live(live))).err();
        let next_step = found.next_step_if_no_use().unwrap_or(match &live_withheld {
            Some(_) => "Live prices are withheld for now (see liveWithheld). Do not search on for prices; request_quote may still work.",
            None => "Choose a product without notAllowed, then call request_quote with this requestId and lines of productId and whole packs.",
        });
        Ok(Answer::new(200, LookedUp { request_id, found, live_withheld }, next_step))
    });
    looked_up.await
}
