//! Prices and supply from the wholesaler's own service, where one is configured.
//!
//! No transaction waits on the network. One that finds it needs live facts rolls back and names the products; they
//! are fetched, and the whole call runs again. Answers belong to one call and are never reused by another.

use std::pin::Pin;
use std::sync::Arc;

use dock_rules::holdings::{Holdings, Listing};
use dock_rules::money::Cents;
use dock_rules::quote::Price;
use dock_rules::rule::{Finding, Rule};
use dock_rules::stock::Count;
use dock_store::Fault;
use foldhash::HashMap;
use jiff::civil::{Date, Time};
use serde_json::json;

use crate::{App, Error, Result, View};

/// A call asks again only if its first answers lead it to further products.
const ROUNDS_MAX: usize = 3;

pub type Asking<'a> = Pin<Box<dyn Future<Output = Result<HashMap<String, Offer>, Outage>> + Send + 'a>>;

pub trait PriceService: Send + Sync {
    /// By product id. A product that is left out is not sold to this kitchen.
    fn offers<'a>(&'a self, kitchen: &'a str, product_ids: &'a [String]) -> Asking<'a>;
}

#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub pack_cents: Cents,
    /// `None` where stock is not reported.
    pub available_packs: Option<i64>,
    pub earliest_day: Option<Date>,
    pub lead_days: Option<u8>,
    pub cutoff: Option<Time>,
    pub lot_packs: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Outage {
    pub retry_after_seconds: i64,
}

/// What one call has been told so far.
#[derive(Clone, Default)]
pub struct Answers {
    /// Each with the packs that Dock had committed of the product when it asked.
    by_product: HashMap<String, (Option<Offer>, i64)>,
    outage: Option<Outage>,
}

tokio::task_local! {
    static ANSWERS: Arc<Answers>;
}

/// The answers of the call that this task is running, for its transactions.
pub(crate) fn of_this_call() -> Option<Arc<Answers>> {
    ANSWERS.try_with(Arc::clone).ok()
}

impl App {
    /// Runs `call`, and runs it again with the live facts that it asks for. Whatever may price or judge an order
    /// must be inside this.
    pub async fn with_live_prices<T, F: Future<Output = Result<T>>>(
        &self,
        kitchen_id: &str,
        mut call: impl FnMut() -> F,
    ) -> Result<T> {
        let Some(service) = &self.settings.price_service else { return call().await };
        let mut answers = Answers::default();
        for _ in 0..ROUNDS_MAX {
            let ids = match ANSWERS.scope(Arc::new(answers.clone()), async { call().await }).await {
                Err(Error::Fault(Fault::Wanting(ids))) => ids,
                outcome => return outcome,
            };
            let asked = ids.clone();
            let stock =
                self.store.read(move |tx| tx.stock(&asked.iter().map(String::as_str).collect::<Vec<_>>())).await?;
            match service.offers(kitchen_id, &ids).await {
                Ok(offers) => {
                    let answer = |(id, stock): (String, dock_rules::stock::Stock)| {
                        (id.clone(), (offers.get(&id).copied(), stock.committed_packs))
                    };
                    answers.by_product.extend(ids.into_iter().zip(stock).map(answer));
                }
                Err(outage) => answers.outage = Some(outage),
            }
        }
        Err(Fault::Busy.into())
    }
}

/// Puts the service's word in place of the imported one. Does nothing where there is no service.
pub(crate) fn apply(view: &View<'_, '_>, holdings: &mut Holdings<'_>) -> Result<()> {
    if view.app.settings.price_service.is_none() {
        return Ok(());
    }
    let answers =
        view.live_answers.ok_or_else(|| Fault::Internal("prices were needed outside with_live_prices".into()))?;
    let mut wanted: Vec<String> = holdings
        .listings
        .keys()
        .filter(|id| !answers.by_product.contains_key(**id))
        .map(|id| (*id).to_owned())
        .collect();
    wanted.sort_unstable();
    match (wanted.is_empty(), answers.outage) {
        (true, _) => {
            holdings.listings.iter_mut().for_each(|(id, listing)| replace(listing, answers.by_product[*id]));
            Ok(())
        }
        (false, None) => Err(Fault::Wanting(wanted).into()),
        (false, Some(Outage { retry_after_seconds })) => {
            let message = format!(
                "The wholesaler's price service is not answering, and Dock does not guess. Try again in {retry_after_seconds} s."
            );
            Err(Finding::new(Rule::PriceService, message)
                .with(json!({ "retryAfterSeconds": retry_after_seconds }))
                .into())
        }
    }
}

fn replace(listing: &mut Listing<'_>, (offer, committed_when_asked): (Option<Offer>, i64)) {
    let Some(offer) = offer else {
        listing.is_sold = false;
        return;
    };
    listing.price = Price::against_list(listing.product, offer.pack_cents);
    // The answer is a count of its own, so only what was committed since asking comes off it.
    listing.stock.count =
        Count { packs: offer.available_packs.map(|packs| packs + committed_when_asked), restock_on: None };
    listing.lot_packs = offer.lot_packs;
    listing.timing.earliest_day = offer.earliest_day;
    listing.timing.lead_days = offer.lead_days.or(listing.timing.lead_days);
    listing.timing.cutoff = offer.cutoff.or(listing.timing.cutoff);
}
