//! Limits on live lookups. They exist to stop price scanning, and must not stop ordering.

use foldhash::HashSet;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::rule::{Finding, Rule};
use crate::text::is_default;

const HOUR_SECONDS: i64 = 3600;
const DAY_SECONDS: i64 = 24 * HOUR_SECONDS;
/// A kitchen's agents together get this many times one agent's allowance.
const KITCHEN_FACTOR: usize = 5;
/// A limit this high is no limit, and nothing is counted against it.
pub const NO_LIMIT: usize = 100_000;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub live_lookups_per_hour: usize,
    pub live_products_per_hour: usize,
    pub quoted_products_per_day: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { live_lookups_per_hour: 30, live_products_per_hour: 30, quoted_products_per_day: 400 }
    }
}

impl Limits {
    pub fn are_off(&self) -> bool {
        self.live_lookups_per_hour.min(self.live_products_per_hour).min(self.quoted_products_per_day) >= NO_LIMIT
    }
}

/// One look at live prices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    pub agent: String,
    pub request: String,
    pub second: i64,
    /// A quote's products draw on the kitchen's daily allowance, not the agent's hourly one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub quoted: bool,
    /// Only those that the kitchen has never bought, in order.
    pub products: Vec<String>,
}

/// The lookups that still count against a kitchen, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Allowance(Vec<Lookup>);

/// One limit, and the earlier lookups that count against it.
struct Meter<'a> {
    what: &'static str,
    limit: usize,
    seconds: i64,
    by_product: bool,
    earlier: Vec<&'a Lookup>,
}

impl Allowance {
    /// Counts `lookup`, or says what is left and when more comes.
    pub fn spend(&mut self, limits: &Limits, lookup: Lookup) -> Result<(), Finding> {
        // Choosing from a list's options quotes what the list has paid for already.
        let covers = |old: &Lookup| {
            old.quoted
                && old.request == lookup.request
                && lookup.products.iter().all(|id| old.products.binary_search(id).is_ok())
        };
        if lookup.products.is_empty() || limits.are_off() || self.0.iter().any(covers) {
            return Ok(());
        }
        self.0.retain(|old| lookup.second < old.second + if old.quoted { DAY_SECONDS } else { HOUR_SECONDS });
        let meter = |what, limit, seconds, by_product, counts: &dyn Fn(&Lookup) -> bool| {
            let earlier = self.0.iter().filter(|old| lookup.second < old.second + seconds && counts(old)).collect();
            Meter { what, limit, seconds, by_product, earlier }
        };
        let own = |old: &Lookup| old.agent == lookup.agent;
        let (lookups, products) = (limits.live_lookups_per_hour, limits.live_products_per_hour);
        let all_agents = |limit: usize| limit.saturating_mul(KITCHEN_FACTOR);
        meter("live lookups an hour for this agent", lookups, HOUR_SECONDS, false, &own).check(&lookup)?;
        meter("live lookups an hour for this kitchen", all_agents(lookups), HOUR_SECONDS, false, &|_| true)
            .check(&lookup)?;
        if lookup.quoted {
            let limit = limits.quoted_products_per_day;
            meter("new products quoted a day for this kitchen", limit, DAY_SECONDS, true, &|old| old.quoted)
                .check(&lookup)?;
        } else {
            meter("new products an hour for this agent", products, HOUR_SECONDS, true, &|old| !old.quoted && own(old))
                .check(&lookup)?;
            meter("new products an hour for this kitchen", all_agents(products), HOUR_SECONDS, true, &|old| {
                !old.quoted
            })
            .check(&lookup)?;
        }
        self.0.push(lookup);
        Ok(())
    }

    /// Gives back what `request` used, now that it has led to an order.
    pub fn give_back(&mut self, request: &str) -> Vec<Lookup> {
        self.0.extract_if(.., |lookup| lookup.request == request).collect()
    }

    /// Counts lookups again, from `now`, because their order did not stand.
    pub fn take_again(&mut self, lookups: Vec<Lookup>, now: Timestamp) {
        self.0.extend(lookups.into_iter().map(|lookup| Lookup { second: now.as_second(), ..lookup }));
    }
}

impl Meter<'_> {
    fn check(&self, lookup: &Lookup) -> Result<(), Finding> {
        let (used, wanted) = if self.by_product {
            let seen: HashSet<&String> = self.earlier.iter().flat_map(|old| &old.products).collect();
            (seen.len(), lookup.products.iter().filter(|id| !seen.contains(id)).count())
        } else {
            (self.earlier.len(), 1)
        };
        if wanted == 0 || used + wanted <= self.limit || self.limit >= NO_LIMIT {
            return Ok(());
        }
        let (what, limit, left) = (self.what, self.limit, self.limit.saturating_sub(used));
        let seconds = self.earlier.first().map_or(self.seconds, |oldest| oldest.second + self.seconds - lookup.second);
        let minutes = (seconds + 59) / 60;
        let message =
            format!("The limit is {limit} {what}: {left} left, {wanted} asked for. More comes in {minutes} min.");
        Err(Finding::new(Rule::LiveLookupLimit, message)
            .with(json!({ "limit": limit, "left": left, "retryAfterSeconds": seconds })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lookup(agent: &str, second: i64, quoted: bool, products: std::ops::Range<u32>) -> Lookup {
        let request = format!("r{}", products.start);
        Lookup { agent: agent.into(), request, second, quoted, products: products.map(|n| n.to_string()).collect() }
    }

    #[test]
    fn new_products_run_out_and_come_back_after_an_hour() {
        let (limits, mut allowance) = (Limits::default(), Allowance::default());
        allowance.spend(&limits, lookup("a", 0, false, 0..28)).unwrap();
        let refusal = allowance.spend(&limits, lookup("a", 600, false, 25..35)).unwrap_err();
        assert_eq!(refusal.details, json!({ "limit": 30, "left": 2, "retryAfterSeconds": 3000 }));
        allowance.spend(&limits, lookup("a", 600, false, 0..10)).unwrap();
        allowance.spend(&limits, lookup("a", 3600, false, 25..35)).unwrap();
    }

    #[test]
    fn more_agents_get_five_allowances_at_most() {
        let (limits, mut allowance) = (Limits::default(), Allowance::default());
        let granted =
            (0..7).filter(|n| allowance.spend(&limits, lookup(&n.to_string(), 0, false, n * 30..n * 30 + 30)).is_ok());
        assert_eq!(granted.count(), 5);
    }

    #[test]
    fn quotes_draw_on_the_day_and_an_order_gives_back_while_it_stands() {
        let (limits, mut allowance) = (Limits::default(), Allowance::default());
        allowance.spend(&limits, lookup("a", 0, true, 0..200)).unwrap();
        allowance.spend(&limits, lookup("b", 0, true, 200..400)).unwrap();
        assert!(allowance.spend(&limits, lookup("a", 7200, true, 400..401)).is_err());
        let given_back = allowance.give_back("r0");
        allowance.spend(&limits, lookup("a", 7200, true, 400..401)).unwrap();
        allowance.take_again(given_back, Timestamp::from_second(7300).unwrap());
        assert!(allowance.spend(&limits, lookup("a", 7400, true, 401..402)).is_err());
    }
}
