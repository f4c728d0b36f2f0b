//! A lookup's price, origin and availability, each as a credential that verifies offline.

use std::collections::BTreeMap;

use dock_proof::credential::{LIFETIME_MAX, Statement};
use dock_rules::product::Product;
use dock_rules::quote::QUOTE_LIFETIME;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::product_view::Live;
use crate::Desk;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Claimed {
    Price,
    Origin,
    Availability,
}

impl Claimed {
    /// The credential's type, and the fields of the lookup's `live` that it states.
    fn shape(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Price => (
                "DockPriceClaim",
                &["unitPriceCents", "listUnitPriceCents", "pricePer", "depositCents", "taxRatePct", "estimated"],
            ),
            Self::Origin => ("DockOriginClaim", &[]),
            Self::Availability => {
                ("DockAvailabilityClaim", &["availablePacks", "restockOn", "earliestDeliverOn", "orderBy", "lotSize"])
            }
        }
    }
}

/// No origin is claimed for a product that states none.
pub(super) fn sign(
    desk: &Desk<'_, '_>,
    wanted: &[Claimed],
    product: &Product,
    live: &Live,
    day: Option<jiff::civil::Date>,
) -> BTreeMap<Claimed, String> {
    let claim = |claimed: &Claimed| {
        let ((kind, fields), live) = (claimed.shape(), json!(live));
        let mut subject = json!({ "productId": product.id, "name": product.name, "packSize": product.pack_size(), "kitchen": desk.kitchen.id });
        for (field, value) in fields.iter().filter_map(|field| Some((*field, live.get(field)?))) {
            subject[field] = value.clone();
        }
        match claimed {
            Claimed::Price => subject["currency"] = json!("EUR"),
            Claimed::Origin => subject["origin"] = json!(Some(&product.origin).filter(|origin| !origin.is_empty())?),
            Claimed::Availability => {
                subject["deliverOn"] = day.map_or_else(|| live["earliestDeliverOn"].clone(), |day| json!(day))
            }
        }
        // Stock moves with every order.
        let lifetime = if *claimed == Claimed::Availability { QUOTE_LIFETIME } else { LIFETIME_MAX };
        let statement = Statement { kind, product_id: &product.id, org: &desk.kitchen.profile.org, subject, lifetime };
        Some((*claimed, statement.sign(&desk.app.keys.load().signing, desk.now)))
    };
    wanted.iter().filter_map(claim).collect()
}
