//! Counting looks at live prices against a kitchen's allowance.

use dock_rules::allowance::Lookup;
use dock_rules::holdings::Holdings;
use dock_rules::rule::Finding;

use crate::Desk;
use crate::operations::Agent;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Browsing,
    Quoting,
}

/// Counts one lookup of the products in `holdings`. Those that the kitchen already buys are free.
pub(crate) fn count(
    desk: &mut Desk<'_, '_>,
    agent: &Agent,
    request_id: &str,
    holdings: &Holdings<'_>,
    purpose: Purpose,
) -> Result<(), Finding> {
    let new = holdings.listings.values().map(|listing| listing.product).filter(|product| !holdings.has_bought(product));
    let lookup = Lookup {
        agent: agent.mandate.sub.clone(),
        request: request_id.to_owned(),
        second: desk.now.as_second(),
        quoted: purpose == Purpose::Quoting,
        products: new.map(|product| product.id.clone()).collect(),
    };
    desk.kitchen.state.allowance.spend(&desk.app.settings.limits, lookup)
}
