//! `check_availability`, and the live half of `find_products`.

use dock_rules::gate::withheld;
use dock_rules::quantity::Quantity;
use dock_rules::rule::Finding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Agent;
use super::call::Call;
use super::fields::{Day, Id};
use super::product_view::{Asked, Live};
use super::reply::{Answer, Replied};
use super::signed_claims::{self, Claimed};
use crate::lookups::Purpose;
use crate::{Desk, Error, Result, listings, requests};

pub const LIVE_PRODUCTS_MAX: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CheckAvailability {
    #[schemars(length(min = 1, max = LIVE_PRODUCTS_MAX))]
    product_ids: Vec<Id>,
    deliver_on: Option<Day>,
    quantity: Option<Quantity>,
    /// Also sign these facts, for checking offline.
    #[serde(default)]
    #[schemars(length(max = 3))]
    signed_claims: Vec<Claimed>,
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
    /// Why it cannot be had, such as a recall. It then has no other fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    not_sold: Option<Finding>,
    #[serde(flatten)]
    live: Option<Live>,
}

pub(super) async fn check_availability(call: Call, input: CheckAvailability) -> Result<Replied<Availability>> {
    let checked = call.write(move |desk, agent| {
        let ids: Vec<&str> = input.product_ids.iter().map(|id| &**id).collect();
        let asked = Asked { deliver_on: input.deliver_on.map(|day| day.0), quantity: input.quantity };
        let (request_id, live) = look_up(desk, agent, input.request_id.as_deref(), &ids, asked, &input.signed_claims)?;
        let offer = |(id, live): (&&str, Result<Live, Finding>)| {
            let (not_sold, live) = live.map_or_else(|finding| (Some(finding), None), |live| (None, Some(live)));
            LiveOffer { product_id: (*id).to_owned(), not_sold, live }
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

/// For each product, its facts or why it cannot be had; or why they are all withheld.
type LiveFacts = Result<Vec<Result<Live, Finding>>, Finding>;

/// Also gives the request that the lookup belongs to.
pub(super) fn look_up(
    desk: &mut Desk<'_, '_>,
    agent: &Agent,
    request_id: Option<&str>,
    product_ids: &[&str],
    asked: Asked,
    claims: &[Claimed],
) -> Result<(String, LiveFacts)> {
    requests::check_day(desk, "deliverOn", asked.deliver_on)?;
    let catalogue = desk.app.catalogue();
    let products = product_ids.iter().map(|id| listings::product(&catalogue, id)).collect::<Result<_>>()?;
    let mut request = requests::find_or_open(desk, agent, request_id)?;
    if request_id.is_none() {
        request.needed_by = asked.deliver_on;
        desk.tx.save_request(&desk.kitchen.id, &request)?;
    }
    let asked = Asked { deliver_on: asked.deliver_on.or(request.needed_by), ..asked };
    let live = match listings::look_up(desk, agent, &request.id, products, Purpose::Browsing) {
        Err(Error::Refused(mut refusal)) if !refusal.findings.is_empty() => Err(refusal.findings.remove(0)),
        holdings => {
            let (holdings, calendar) = (holdings?, &desk.app.settings.calendar);
            let live = |id: &&str| {
                let listing = holdings.listing(id);
                withheld(listing).map_or(Ok(()), Err)?;
                let mut live = Live::new(listing, asked, calendar, desk.now);
                live.signed_claims = signed_claims::sign(desk, claims, listing.product, &live, asked.deliver_on);
                Ok(live)
            };
            Ok(product_ids.iter().map(live).collect())
        }
    };
    Ok((request.id, live))
}
