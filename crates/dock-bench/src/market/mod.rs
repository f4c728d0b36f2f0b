//! A made-up wholesaler and its kitchens: the files to import, and what the kitchens then ask for.

mod catalogue;
mod kitchen;

use std::fmt::Write;

use anyhow::Result;
use dock_proof::keys::SigningKey;
use dock_rules::calendar::{Calendar, days_after};
use fastrand::Rng;
use jiff::Timestamp;
use jiff::civil::{Date, Weekday};
use serde_json::{Value, json};

use self::catalogue::Product;
pub use self::kitchen::Kitchen;

const SEED: u64 = 1;
const ORGANISATIONS: usize = 300;
const STAPLES: usize = 60;
const OWN_PRICES: usize = 10;
const HISTORY_WEEKS: i32 = 8;
/// The gate holds a day's total of a family against the usual one, and the load is far above a real kitchen's.
/// With amounts this large the check runs in full, and stops nothing.
const HISTORY_PACKS: std::ops::Range<u32> = 800_000..900_000;
/// Past the longest lead time in the sample, even over a holiday.
const FIRST_DELIVERY_IN_DAYS: i32 = 12;
const DELIVERY_DAYS: usize = 20;
/// One line in this many is of a product that is not a staple, which the lookup limits count.
const LINES_PER_NOVELTY: usize = 10;

#[derive(Clone, Copy)]
pub struct Size {
    pub products: usize,
    pub kitchens: usize,
    /// Those that have a history and make calls, spread evenly among the rest.
    pub active_kitchens: usize,
}

pub struct Market {
    pub kitchens: Vec<Kitchen>,
    pub products_csv: Vec<u8>,
    pub kitchens_csv: Vec<u8>,
    searches: Vec<String>,
    /// Allowed, and no kitchen's staple.
    novelties: Vec<Product>,
    today: Date,
    delivery_days: Vec<Date>,
}

impl Market {
    pub fn generate(size: Size) -> Result<Self> {
        let rng = &mut Rng::with_seed(SEED);
        let catalogue = catalogue::generate(size.products, rng)?;
        let mut common = catalogue.allowed;
        rng.shuffle(&mut common);
        let novelties = common.split_off(common.len() / 2);
        let keys: Vec<_> = (0..ORGANISATIONS).map(|_| SigningKey::generate()).collect();
        let active = (0..size.kitchens).step_by(size.kitchens / size.active_kitchens);
        let active =
            active.map(|number| Kitchen::new(number, &keys[number % ORGANISATIONS], pick_staples(&common, rng)));
        let calendar = Calendar::default();
        let today = calendar.today(Timestamp::now());
        let days = (FIRST_DELIVERY_IN_DAYS..).map(|ahead| days_after(today, ahead));
        Ok(Self {
            kitchens: active.collect::<Result<_>>()?,
            products_csv: catalogue.csv,
            kitchens_csv: kitchens_csv(size.kitchens, &keys)?,
            searches: catalogue.searches,
            novelties,
            today,
            delivery_days: days.filter(|day| calendar.is_working_day(*day)).take(DELIVERY_DAYS).collect(),
        })
    }

    pub fn prices_csv(&self) -> Result<String> {
        let mut csv = "kitchen,product,price\n".to_owned();
        for kitchen in &self.kitchens {
            for product in &kitchen.staples[..OWN_PRICES] {
                writeln!(csv, "{},{},{:.2}", kitchen.id, product.id, product.euros * 0.93)?;
            }
        }
        Ok(csv)
    }

    /// Each staple comes on its own weekday, every week or every second or fourth.
    pub fn history_csv(&self) -> Result<String> {
        let (mut csv, mut rng) = ("kitchen,date,product,quantity\n".to_owned(), Rng::with_seed(SEED));
        let monday = days_after(self.today, -i32::from(self.today.weekday().to_monday_zero_offset()));
        for kitchen in &self.kitchens {
            for (product, weeks_apart) in kitchen.staples.iter().zip([1, 2, 4, 4].into_iter().cycle()) {
                let weekday = rng.i32(0..5);
                for weeks_back in (1..=HISTORY_WEEKS).rev().step_by(weeks_apart) {
                    let day = days_after(monday, weekday - 7 * weeks_back);
                    writeln!(csv, "{},{day},{},{}", kitchen.id, product.id, rng.u32(HISTORY_PACKS))?;
                }
            }
        }
        Ok(csv)
    }

    pub fn closed_day(&self) -> Result<Date> {
        Ok(self.delivery_days[0].nth_weekday(1, Weekday::Sunday)?)
    }

    pub fn search(&self) -> &str {
        &self.searches[fastrand::usize(..self.searches.len())]
    }

    /// The input of a quote that `kitchen` has not had before, since a duplicate order would wait for a sign-off.
    /// The basket's number is read as three digits: the day, the first product and the quantity.
    pub fn basket(&self, kitchen: &Kitchen, lines: usize) -> Value {
        let number = kitchen.next_basket.replace(kitchen.next_basket.get() + 1);
        let (day, first, quantity) =
            (number % DELIVERY_DAYS, number / DELIVERY_DAYS % STAPLES, 1 + number / (DELIVERY_DAYS * STAPLES));
        let line = |index: usize| {
            // Adding the day makes the product change from one basket to the next.
            let slot = (first + day + index) % STAPLES;
            let is_novel = fastrand::usize(..LINES_PER_NOVELTY) == 0;
            let product = if is_novel { self.novelty(slot) } else { &kitchen.staples[slot] };
            json!({ "productId": product.id, "quantity": quantity })
        };
        let day = self.delivery_days[day];
        json!({ "deliverOn": day, "lines": (0..lines).map(line).collect::<Value>() })
    }

    /// No two slots share a product, which keeps baskets distinct.
    fn novelty(&self, slot: usize) -> &Product {
        &self.novelties[fastrand::usize(..self.novelties.len() / STAPLES) * STAPLES + slot]
    }
}

fn pick_staples(products: &[Product], rng: &mut Rng) -> Vec<Product> {
    products.chunks_exact(products.len() / STAPLES).take(STAPLES).filter_map(|part| rng.choice(part).cloned()).collect()
}

fn kitchens_csv(count: usize, keys: &[SigningKey]) -> Result<Vec<u8>> {
    let describe = |key: &SigningKey| Ok((kitchen::organisation(key), serde_json::to_string(&key.public().jwk())?));
    let organisations: Vec<_> = keys.iter().map(describe).collect::<Result<_>>()?;
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["id", "name", "org", "key"])?;
    for (number, (organisation, jwk)) in organisations.iter().cycle().take(count).enumerate() {
        csv.write_record([&kitchen::id(number), &format!("Kitchen {number}"), organisation, jwk])?;
    }
    Ok(csv.into_inner()?)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_kitchen_never_repeats_a_basket() {
        let market = Market::generate(Size { products: 500, kitchens: 1, active_kitchens: 1 }).unwrap();
        let baskets: HashSet<_> = (0..5000).map(|_| market.basket(&market.kitchens[0], 1).to_string()).collect();
        assert_eq!(baskets.len(), 5000);
    }
}
