//! What a kitchen's past deliveries say about it.

use dock_rules::pack::Measure;
use dock_rules::product::Product;
use dock_rules::purchases::{Purchase, Purchases};
use dock_rules::quantity::Quantity;
use dock_rules::usual::{Habit, size_of};
use jiff::civil::{Date, Weekday};
use schemars::JsonSchema;
use serde::Serialize;

use crate::catalogue::Catalogue;
use crate::facts::Facts;

/// A product is usual from its second delivery.
pub const USUAL_TIMES_MIN: usize = 2;
/// A pattern takes this many deliveries, of which at least two in three keep to it.
const PATTERN_TIMES_MIN: usize = 4;

/// What the kitchen usually orders of `product`'s family for one day.
pub fn usual_quantity(product: &Product, facts: Facts<'_>) -> Option<Quantity> {
    let purchases = facts.holdings.purchases.get(product.family.as_str())?;
    let milli = Habit::of(purchases, size_of(product).0, facts.today(), facts.catalogue)?.usual_milli();
    Some(product.content.map_or(Quantity::packs(milli / 1000), |content| Measure { milli, ..content.total }.into()))
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UsualProduct {
    pub product_id: String,
    pub name: String,
    pub pack_size: String,
    /// The median of its deliveries.
    pub usual_packs: i64,
    /// Among its family's last 26 deliveries.
    pub times_bought: usize,
    #[schemars(with = "String")]
    pub last_on: Date,
    #[serde(skip)]
    pub pattern: Option<Pattern>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pattern {
    pub product_id: String,
    pub every_days: i64,
    /// Where most deliveries fall on one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weekday: Option<String>,
}

/// The products of one family that the kitchen has bought more than once, on `weekday` if one is given.
pub fn usual_products(
    purchases: &Purchases,
    weekday: Option<Weekday>,
    today: Date,
    catalogue: &Catalogue,
) -> Vec<UsualProduct> {
    let mut past: Vec<&Purchase> = purchases.days().iter().filter(|purchase| purchase.day < today).collect();
    past.retain(|purchase| weekday.is_none_or(|weekday| purchase.day.weekday() == weekday));
    past.sort_by_key(|purchase| &purchase.product_id);
    let repeated =
        past.chunk_by(|a, b| a.product_id == b.product_id).filter(|deliveries| deliveries.len() >= USUAL_TIMES_MIN);
    let usual = repeated.filter_map(|deliveries| {
        let product = catalogue.product(&deliveries[0].product_id)?;
        Some(UsualProduct {
            product_id: product.id.clone(),
            name: product.name.clone(),
            pack_size: product.pack_size(),
            usual_packs: median(deliveries.iter().map(|purchase| purchase.packs()).collect()),
            times_bought: deliveries.len(),
            last_on: deliveries.last()?.day,
            pattern: pattern(deliveries),
        })
    });
    usual.collect()
}

fn median(mut numbers: Vec<i64>) -> i64 {
    numbers.sort_unstable();
    numbers[numbers.len() / 2]
}

fn pattern(deliveries: &[&Purchase]) -> Option<Pattern> {
    let is_most = |count: usize, of: usize| deliveries.len() >= PATTERN_TIMES_MIN && count * 3 >= of * 2;
    let gaps: Vec<i64> =
        deliveries.windows(2).map(|pair| pair[1].day.duration_since(pair[0].day).as_hours() / 24).collect();
    let every_days = median(gaps.clone());
    let on_its_weekday = |day: &Date| deliveries.iter().filter(|other| other.day.weekday() == day.weekday()).count();
    let commonest = deliveries.iter().map(|purchase| purchase.day).max_by_key(on_its_weekday)?;
    is_most(gaps.iter().filter(|gap| gap.abs_diff(every_days) <= 1).count(), gaps.len()).then(|| Pattern {
        product_id: deliveries[0].product_id.to_string(),
        every_days,
        weekday: is_most(on_its_weekday(&commonest), deliveries.len()).then(|| commonest.strftime("%A").to_string()),
    })
}
