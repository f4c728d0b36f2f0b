//! `check_availability`, and the live half of `find_products`.

use dock_rules::quantity::Quantity;
use dock_rules::rule::Finding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Agent;
use super::call::Call;
use super::fields::{Day, Id};
use super::product_view::{Asked, Live};
use super::reply::{Answer, Replied};
use crate::lookups::{self, Purpose};
use crate::{Desk, Result, listings, requests};

pub const LIVE_PRODUCTS_MAX: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CheckAvailability {
    #[schemars(length(min = 1, max = LIVE_PRODUCTS_MAX))]
    product_ids: Vec<Id>,
    deliver_on: Option<Day>,
    quantity: Option<Quantity>,
    request_id: Option<Id>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Availability {
    request_id: String,
    offers: Vec<LiveOffer>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LiveOffer {
    product_id: String,
    /// False for a product that is no longer sold.
    sold: bool,
    #[serde(flatten)]
    live: Live,
}

pub(super) async fn check_availability(call: Call, input: CheckAvailability) -> Result<Replied<Availability>> {
    let checked = call.write(move |desk, agent| {
        let ids: Vec<&str> = input.product_ids.iter().map(|id| &**id).collect();
        let asked = Asked { deliver_on: input.deliver_on.map(|day| day.0), quantity: input.quantity };
        let (request_id, live) = look_up(desk, agent, input.request_id.as_deref(), &ids, asked)?;
        let catalogue = desk.app.catalogue();
        let offer = |(id, live): (&&str, Live)| LiveOffer {
            product_id: (*id).to_owned(),
            sold: catalogue.product(id).is_some_and(|product| !product.retired),
            live,
        };
        let offers = ids.iter().zip(live?).map(offer).collect();
        Ok(Answer::new(
            200,
            Availability { request_id, offers },
            "To fix a price, call request_quote with this requestId and the lines.",
        ))
    });
    checked.await
}

/// The request that the lookup belongs to, and each product's live facts, or why the allowance withholds them.
pub(super) fn look_up(
    desk: &mut Desk<'_, '_>,
    agent: &Agent,
    request_id: Option<&str>,
    product_ids: &[&str],
    asked: Asked,
) -> Result<(String, Result<Vec<Live>, Finding>)> {
    requests::check_day(desk, "deliverOn", asked.deliver_on)?;
    let catalogue = desk.app.catalogue();
    let products = product_ids.iter().map(|id| listings::product(&catalogue, id)).collect::<Result<_>>()?;
    let mut request = requests::find_or_open(desk, agent, request_id)?;
    if request_id.is_none() {
        request.needed_by = asked.deliver_on;
        desk.tx.save_request(&desk.kitchen.id, &request)?;
    }
    let asked = Asked { deliver_on: asked.deliver_on.or(request.needed_by), ..asked };
    let holdings = listings::read(&mut desk.view(), products)?;
    let live = lookups::count(desk, agent, &request.id, &holdings, holdings.products(), Purpose::Browsing).map(|()| {
        product_ids
            .iter()
            .map(|id| Live::new(holdings.listing(id), asked, &desk.app.settings.calendar, desk.now))
            .collect()
    });
    Ok((request.id, live))
}
