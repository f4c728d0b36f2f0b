//! What one kitchen buys of one family, day by day. The gate reads this instead of the kitchen's orders.

use std::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize, Serializer};

use crate::money::Cents;

/// Past days kept for each family: half a year of weekly orders.
const PAST_DAYS_KEPT: usize = 26;

/// One product on one delivery day.
#[derive(Clone, Debug, PartialEq)]
pub struct Purchase {
    pub day: Date,
    pub product_id: Arc<str>,
    /// On orders that stand.
    pub ordered_packs: i64,
    /// In the wholesaler's own history.
    pub history_packs: i64,
    /// The part of the orders that agents placed without a person.
    pub alone_cents: Cents,
}

impl Purchase {
    /// The wholesaler's history may hold the very orders that Dock placed, so the two are not added up.
    pub fn packs(&self) -> i64 {
        self.ordered_packs.max(self.history_packs)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Stored<Arc<str>>")]
pub struct Purchases {
    /// By day, then product.
    days: Vec<Purchase>,
    /// Products bought on days no longer kept.
    earlier: Vec<Arc<str>>,
}

/// Every order reads and writes one of these for each family, so it is kept small: the products, the earlier ones,
/// and five numbers for each purchase. Those are its day as YYYYMMDD less the day before it, its product's place, its
/// ordered and history packs, and its cents.
#[derive(Serialize, Deserialize)]
struct Stored<Id>(Vec<Id>, Vec<Id>, Vec<i64>);

impl Serialize for Purchases {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut products, mut numbers, mut day_before) =
            (Vec::<&str>::new(), Vec::with_capacity(5 * self.days.len()), 0);
        for Purchase { day, product_id, ordered_packs, history_packs, alone_cents } in &self.days {
            let place = products.iter().position(|id| *id == &**product_id).unwrap_or_else(|| {
                products.push(product_id);
                products.len() - 1
            });
            let day = i64::from(day.year()) * 10_000 + i64::from(day.month()) * 100 + i64::from(day.day());
            numbers.extend([day - day_before, place as i64, *ordered_packs, *history_packs, *alone_cents]);
            day_before = day;
        }
        Stored(products, self.earlier.iter().map(|id| &**id).collect(), numbers).serialize(serializer)
    }
}

impl TryFrom<Stored<Arc<str>>> for Purchases {
    type Error = &'static str;

    fn try_from(Stored(products, earlier, numbers): Stored<Arc<str>>) -> Result<Self, Self::Error> {
        let mut number = 0;
        let purchase = |&[step, place, ordered_packs, history_packs, alone_cents]: &[i64; 5]| {
            number += step;
            let day = Date::new((number / 10_000) as i16, (number / 100 % 100) as i8, (number % 100) as i8).ok()?;
            Some(Purchase {
                day,
                product_id: Arc::clone(products.get(place as usize)?),
                ordered_packs,
                history_packs,
                alone_cents,
            })
        };
        let days = numbers.as_chunks().0.iter().map(purchase).collect::<Option<_>>();
        Ok(Self { days: days.ok_or("a purchase has no such day or product")?, earlier })
    }
}

impl Purchases {
    pub fn days(&self) -> &[Purchase] {
        &self.days
    }

    pub fn has_bought(&self, product_id: &str) -> bool {
        self.product_ids().any(|id| id == product_id)
    }

    /// Whether the product came on a day that is no longer kept.
    pub fn bought_earlier(&self, product_id: &str) -> bool {
        self.earlier.iter().any(|id| **id == *product_id)
    }

    /// On how many of the kept past days the product came.
    pub fn times_bought(&self, product_id: &str, today: Date) -> usize {
        self.days.iter().filter(|purchase| purchase.day < today && *purchase.product_id == *product_id).count()
    }

    pub fn alone_cents_on(&self, day: Date) -> Cents {
        self.days.iter().filter(|purchase| purchase.day == day).map(|purchase| purchase.alone_cents).sum()
    }

    /// Packs of a product on orders that are still to be delivered.
    pub fn packs_on_order(&self, product_id: &str, today: Date) -> i64 {
        let to_come = self.days.iter().filter(|purchase| purchase.day >= today && *purchase.product_id == *product_id);
        to_come.map(|purchase| purchase.ordered_packs).sum()
    }

    /// Adds an order's line, or takes it away when the amounts are negative.
    pub fn add_ordered(&mut self, day: Date, product_id: &str, packs: i64, alone_cents: Cents) {
        self.change(day, product_id, |purchase| {
            purchase.ordered_packs = (purchase.ordered_packs + packs).max(0);
            purchase.alone_cents = (purchase.alone_cents + alone_cents).max(0);
        });
    }

    pub fn set_history(&mut self, day: Date, product_id: &str, packs: i64) {
        self.change(day, product_id, |purchase| purchase.history_packs = packs);
    }

    fn change(&mut self, day: Date, product_id: &str, change: impl FnOnce(&mut Purchase)) {
        let found = self.days.binary_search_by(|old| (old.day, &*old.product_id).cmp(&(day, product_id)));
        let index = found.unwrap_or_else(|index| {
            self.days.insert(
                index,
                Purchase { day, product_id: product_id.into(), ordered_packs: 0, history_packs: 0, alone_cents: 0 },
            );
            index
        });
        change(&mut self.days[index]);
        if self.days[index].packs() == 0 {
            self.days.remove(index);
        }
    }

    /// Forgets all but the last days before `today`, which keeps the record small however long a kitchen buys.
    pub fn trim(&mut self, today: Date) {
        let past = self.days.partition_point(|purchase| purchase.day < today);
        let kept: usize =
            self.days[..past].chunk_by(|a, b| a.day == b.day).rev().take(PAST_DAYS_KEPT).map(<[_]>::len).sum();
        for purchase in self.days.drain(..past - kept) {
            if !self.earlier.contains(&purchase.product_id) {
                self.earlier.push(purchase.product_id);
            }
        }
    }

    pub fn product_ids(&self) -> impl Iterator<Item = &str> {
        self.days.iter().map(|purchase| &purchase.product_id).chain(&self.earlier).map(|id| &**id)
    }

    /// Takes out everything about one product, to be filed under its new family with [`Self::merge`].
    pub fn split_off(&mut self, product_id: &str) -> Self {
        Self {
            days: self.days.extract_if(.., |purchase| *purchase.product_id == *product_id).collect(),
            earlier: self.earlier.extract_if(.., |id| **id == *product_id).collect(),
        }
    }

    pub fn merge(&mut self, other: Self) {
        for moved in other.days {
            self.change(moved.day, &moved.product_id, |purchase| {
                purchase.ordered_packs += moved.ordered_packs;
                purchase.alone_cents += moved.alone_cents;
                purchase.history_packs = purchase.history_packs.max(moved.history_packs);
            });
        }
        self.earlier.extend(other.earlier);
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::calendar::days_after;

    #[test]
    fn the_stored_form_is_fixed_and_reads_back() {
        let mut purchases = Purchases::default();
        purchases.set_history(date(2026, 12, 30), "A", 4);
        purchases.add_ordered(date(2027, 1, 7), "B", 2, 800);
        purchases.add_ordered(date(2027, 1, 7), "A", 1, 0);
        let stored = r#"[["A","B"],[],[20261230,0,0,4,0,8877,0,1,0,0,0,1,2,0,800]]"#;
        assert_eq!(serde_json::to_string(&purchases).unwrap(), stored);
        assert_eq!(serde_json::from_str::<Purchases>(stored).unwrap(), purchases);
    }

    #[test]
    fn old_days_are_forgotten_but_not_that_a_product_was_bought() {
        let (mut purchases, today) = (Purchases::default(), date(2027, 6, 1));
        for back in -1..=40 {
            purchases.set_history(days_after(today, -back), if back == 40 { "OLD" } else { "A" }, 1);
        }
        purchases.trim(today);
        let purchases: Purchases = serde_json::from_value(serde_json::json!(purchases)).unwrap();
        assert_eq!((purchases.days().len(), purchases.has_bought("OLD")), (PAST_DAYS_KEPT + 2, true));
    }
}
