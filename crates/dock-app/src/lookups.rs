//! Counting looks at live prices against a kitchen's allowance.

use std::collections::BTreeSet;

use dock_rules::allowance::Lookup;
use dock_rules::holdings::Holdings;
use dock_rules::product::Product;
use dock_rules::rule::Finding;

use crate::Desk;
use crate::operations::Agent;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Browsing,
    Quoting,
}

/// Counts one lookup of `products`, which are in `holdings`. Those that the kitchen already buys are free.
pub(crate) fn count<'p>(
    desk: &mut Desk<'_, '_>,
    agent: &Agent,
    request_id: &str,
    holdings: &Holdings<'_>,
    products: impl Iterator<Item = &'p Product>,
    purpose: Purpose,
) -> Result<(), Finding> {
    let new: BTreeSet<&String> =
        products.filter(|product| !holdings.has_bought(product)).map(|product| &product.id).collect();
    let lookup = Lookup {
        agent: agent.mandate.sub.clone(),
        request: request_id.to_owned(),
        second: desk.now.as_second(),
        quoted: purpose == Purpose::Quoting,
        products: new.into_iter().cloned().collect(),
    };
    desk.kitchen.state.allowance.spend(&desk.app.settings.limits, lookup)
}
