//! Pricing lines, asking the gate what it would say, and signing the quote.

use dock_proof::digest::sha256_hex;
use dock_proof::ledger::event::{Event, Quoted, Reason};
use dock_proof::random;
use dock_proof::token::{self, Kind};
use dock_rules::gate::{self, Decision};
use dock_rules::holdings::Holdings;
use dock_rules::quote::{Basket, Line, PACKS_MAX, QUOTE_LIFETIME, Quote};
use dock_rules::request::{ORDERS_PER_REQUEST_MAX, Request, SignedQuote};
use dock_rules::rule::{Finding, Rule};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::lookups::Purpose;
use crate::operations::{Agent, Id};
use crate::orders::{self, Hearing};
use crate::{Desk, Error, Result, baskets, listings};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WantedLine {
    pub product_id: Id,
    /// Whole packs.
    #[schemars(range(min = 1, max = PACKS_MAX))]
    pub quantity: i64,
    /// The product that this one stands in for.
    pub substitute_for: Option<Id>,
}

impl From<&Line> for WantedLine {
    fn from(line: &Line) -> Self {
        Self {
            product_id: line.product_id.clone().into(),
            quantity: line.quantity,
            substitute_for: line.substitute_for.clone().map(Id::from),
        }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Offered {
    pub quote: Quote,
    /// The signed quote. There is no need to copy it: place_order takes just the requestId.
    pub quote_token: String,
    /// What the gate would decide now.
    pub policy_preview: Decision,
}

/// Signs a quote, and saves `request` with it as its latest.
pub(crate) fn quote(
    desk: &mut Desk<'_, '_>,
    agent: &Agent,
    request: &mut Request,
    wanted: Vec<WantedLine>,
    deliver_on: Option<Date>,
    replaces: Option<&str>,
) -> Result<Offered> {
    if request.binding.awaits_buyer {
        return Err(Error::from(gate::awaiting_buyer()).about(&request.id, None));
    }
    if request.bought.len() >= ORDERS_PER_REQUEST_MAX {
        return Err(Error::invalid(
            "requestId",
            format!("it has {ORDERS_PER_REQUEST_MAX} orders; leave it out to open a new request"),
        ));
    }
    let (catalogue, calendar) = (desk.app.catalogue(), &desk.app.settings.calendar);
    let old = replaces.map(|id| orders::find(&mut desk.view(), id)).transpose()?;
    let mut products = listings::products_of(&catalogue, &[old.as_ref().map(|old| &old.basket)])?;
    for id in wanted.iter().flat_map(|line| std::iter::once(&line.product_id).chain(&line.substitute_for)) {
        products.push(listings::product(&catalogue, id)?);
    }
    let holdings = listings::look_up(desk, agent, &request.id, products, Purpose::Quoting)?;

    let earliest =
        || wanted.iter().map(|line| calendar.earliest(holdings.listing(&line.product_id).timing, desk.now)).max();
    let deliver_on =
        deliver_on.or(request.needed_by).or_else(earliest).ok_or_else(|| Error::invalid("lines", "there are none"))?;
    let priced = |line: WantedLine| {
        let listing = holdings.listing(&line.product_id);
        Line::new(listing.product, listing.price, line.quantity, line.substitute_for.map(String::from))
    };
    let basket = baskets::of(&mut desk.view(), deliver_on, wanted.into_iter().map(priced).collect(), old.as_ref())?;
    let hearing =
        Hearing { replaces: old.as_ref(), ..Hearing::of_new(&agent.mandate, &request.binding, &basket, &holdings) };
    let preview = hearing.judge(&mut desk.view())?;
    if preview.rules.iter().any(|finding| voids_the_price(finding, &basket, &holdings, calendar.today(desk.now))) {
        return Err(Error::by_rules(preview.rules).about(&request.id, None));
    }

    let quote = Quote {
        quote_id: random::id("quo", desk.now),
        request_id: request.id.clone(),
        kitchen: desk.kitchen.id.clone(),
        basket,
        replaces: replaces.map(str::to_owned),
        expires_at: desk.now + QUOTE_LIFETIME,
    };
    let quote_token = token::sign(&desk.app.keys.load().signing, Kind::Quote, &quote);
    let digest = sha256_hex(&quote_token);
    desk.record(&Event::Quote(Quoted {
        request_id: request.id.clone(),
        quote_digest: digest.clone(),
        summary: quote.basket.summary(),
        total_cents: quote.basket.total_cents,
        deliver_on,
        preview: preview.outcome,
        rules: Reason::from_findings(&preview.rules),
    }))?;
    request.quoted = Some(SignedQuote { quote: quote.clone(), digest });
    desk.tx.save_request(&desk.kitchen.id, request)?;
    Ok(Offered { quote, quote_token, policy_preview: preview })
}

/// A shortage does not void the price while the kitchen's own orders hold the missing packs: this quote may be
/// about to replace one of them, which only `place_order` has to say.
fn voids_the_price(finding: &Finding, basket: &Basket, holdings: &Holdings<'_>, today: Date) -> bool {
    let (Rule::OutOfStock, Some(id)) = (finding.rule, finding.details["productId"].as_str()) else {
        return finding.rule.voids_the_price();
    };
    let listing = holdings.listing(id);
    let own_packs = holdings.purchases[listing.product.family.as_str()].packs_on_order(id, today);
    basket.packs_of(id) > listing.stock.free_packs().unwrap_or(0).max(0) + own_packs
}
