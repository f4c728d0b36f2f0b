//! `find_alternatives`.

use dock_advice::alternatives::{Rank, RankBy, Wish, is_allowed};
use dock_advice::memory::usual_quantity;
use dock_advice::search::{self, Fit};
use dock_rules::binding::Binding;
use dock_rules::gate::Decision;
use dock_rules::money::Cents;
use dock_rules::quantity::Quantity;
use dock_rules::quote::Basket;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::fields::{Day, Id};
use super::product_view::{Asked, Live};
use super::reply::{Answer, Replied};
use crate::advising::Adviser;
use crate::lookups::{self, Purpose};
use crate::orders::Hearing;
use crate::{Error, Result, listings, requests};

/// How many of the most alike products are looked at, and how many of those are priced.
const CONSIDERED: usize = 60;
const PRICED: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FindAlternatives {
    product_id: Id,
    /// Default: the kitchen's usual amount, else one pack.
    quantity: Option<Quantity>,
    deliver_on: Option<Day>,
    /// Default: no sign-off first, then the same kind, then price.
    rank_by: Option<RankBy>,
    /// Default 3.
    #[schemars(range(min = 1, max = PRICED))]
    limit: Option<usize>,
    request_id: Option<Id>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Alternatives {
    request_id: String,
    #[schemars(with = "String")]
    deliver_on: Date,
    /// Best first.
    alternatives: Vec<Alternative>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Alternative {
    rank: Rank,
    product_id: String,
    name: String,
    pack_size: String,
    #[serde(rename = "match")]
    fit: Fit,
    /// The packs that cover the amount.
    quantity: i64,
    total_cents: Cents,
    trade_offs: Vec<String>,
    live: Live,
    /// What the gate would decide on it as a substitute.
    gate: Decision,
}

pub(super) async fn find_alternatives(call: Call, input: FindAlternatives) -> Result<Replied<Alternatives>> {
    let found = call.write(move |desk, agent| {
        let adviser = Adviser::at(desk, &agent.mandate);
        let (catalogue, calendar) = (&*adviser.catalogue, &desk.app.settings.calendar);
        let (product, asked_day) = (listings::product(catalogue, &input.product_id)?, input.deliver_on.map(|day| day.0));
        requests::check_day(desk, "deliverOn", asked_day)?;
        let mut request = requests::find_or_open(desk, agent, input.request_id.as_deref())?;
        let binding = Binding { awaits_buyer: false, ..request.binding.clone() };

        let (mut hits, nothing) = (search::alike(catalogue, product, CONSIDERED), Default::default());
        let before_prices = adviser.facts(&nothing);
        hits.retain(|hit| is_allowed(hit.product, before_prices) && binding.findings(hit.product).is_empty());
        hits.truncate(PRICED);
        let holdings = listings::read(&mut desk.view(), hits.iter().map(|hit| hit.product).chain([product]).collect())?;
        let facts = adviser.facts(&holdings);
        let quantity = input.quantity.or_else(|| usual_quantity(product, facts)).unwrap_or(Quantity::packs(1));
        if quantity.in_terms_of(product).and_then(|amount| amount.packs_of(product)).is_none() && input.quantity.is_some() {
            return Err(Error::invalid("quantity", format!("{} cannot be measured in that unit; give kg or L", product.label())));
        }
        let day = asked_day.or(request.needed_by).unwrap_or_else(|| calendar.earliest(holdings.listing(&product.id).timing, facts.now));
        let wish = Wish { original: holdings.listing(&product.id), quantity, day };

        let mut judged = Vec::new();
        for substitute in wish.substitutes(&hits, facts) {
            let basket = Basket::new(day, vec![substitute.line.clone()]);
            judged.push((substitute, Hearing { is_partial: true, ..Hearing::of_new(&agent.mandate, &binding, &basket, &holdings) }.judge(&mut desk.view())?));
        }
        wish.rank(&mut judged, input.rank_by);
        judged.truncate(input.limit.unwrap_or(3));
        let shown = judged.iter().map(|(substitute, _)| substitute.listing.product).chain([product]);
        lookups::count(desk, agent, &request.id, &holdings, shown, Purpose::Browsing)?;
        if input.request_id.is_none() {
            request.needed_by = Some(day);
            desk.tx.save_request(&desk.kitchen.id, &request)?;
        }

        let alternatives = judged.into_iter().enumerate().map(|(position, (substitute, gate))| Alternative {
            rank: Rank::at(position),
            trade_offs: wish.trade_offs(&substitute),
            live: Live::new(substitute.listing, Asked { deliver_on: Some(day), quantity: quantity.in_terms_of(product) }, calendar, desk.now),
            fit: substitute.fit,
            total_cents: substitute.line.charge_cents(),
            quantity: substitute.line.quantity,
            product_id: substitute.line.product_id,
            name: substitute.line.name,
            pack_size: substitute.line.pack_size,
            gate,
        });
        let alternatives: Vec<_> = alternatives.collect();
        let next_step = match alternatives.is_empty() {
            true => "Nothing inside the mandate can stand in, in that amount, for that day. Tell the buyer.".to_owned(),
            false => format!(
                "Show the buyer these with their tradeOffs. For their pick, call request_quote with this requestId and a line of its \
                 productId and quantity, with substituteFor {:?}.",
                product.id
            ),
        };
        Ok(Answer::new(200, Alternatives { request_id: request.id, deliver_on: day, alternatives }, next_step))
    });
    found.await
}
