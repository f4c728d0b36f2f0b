//! What one kitchen buys of one family, day by day. The gate reads this instead of the kitchen's orders.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::money::Cents;

/// Past days kept for each family: half a year of weekly orders.
const PAST_DAYS_KEPT: usize = 26;

/// One product on one delivery day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Row", into = "Row")]
pub struct Purchase {
    pub day: Date,
    pub product_id: String,
    /// On orders that stand.
    pub ordered_packs: i64,
    /// In the wholesaler's own history.
    pub history_packs: i64,
    /// The part of the orders that agents placed without a person.
    pub alone_cents: Cents,
}

/// Stored without field names, since every order reads and writes a row of these for each family.
type Row = (Date, String, i64, i64, Cents);

impl From<Row> for Purchase {
    fn from((day, product_id, ordered_packs, history_packs, alone_cents): Row) -> Self {
        Self { day, product_id, ordered_packs, history_packs, alone_cents }
    }
}

impl From<Purchase> for Row {
    fn from(p: Purchase) -> Self {
        (p.day, p.product_id, p.ordered_packs, p.history_packs, p.alone_cents)
    }
}

impl Purchase {
    /// The wholesaler's history may hold the very orders that Dock placed, so the two are not added up.
    pub fn packs(&self) -> i64 {
        self.ordered_packs.max(self.history_packs)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Purchases {
    /// By day, then product.
    days: Vec<Purchase>,
    /// Products bought on days no longer kept.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<String>,
}

impl Purchases {
    pub fn days(&self) -> &[Purchase] {
        &self.days
    }

    pub fn has_bought(&self, product_id: &str) -> bool {
        self.days.iter().map(|purchase| &purchase.product_id).chain(&self.earlier).any(|id| id == product_id)
    }

    /// Whether the product came on a day that is no longer kept.
    pub fn bought_earlier(&self, product_id: &str) -> bool {
        self.earlier.iter().any(|id| id == product_id)
    }

    /// On how many of the kept past days the product came.
    pub fn times_bought(&self, product_id: &str, today: Date) -> usize {
        self.days.iter().filter(|purchase| purchase.day < today && purchase.product_id == product_id).count()
    }

    pub fn alone_cents_on(&self, day: Date) -> Cents {
        self.days.iter().filter(|purchase| purchase.day == day).map(|purchase| purchase.alone_cents).sum()
    }

    /// Packs of a product on orders that are still to be delivered.
    pub fn packs_on_order(&self, product_id: &str, today: Date) -> i64 {
        let to_come = self.days.iter().filter(|purchase| purchase.day >= today && purchase.product_id == product_id);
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
        let found = self.days.binary_search_by(|old| (old.day, old.product_id.as_str()).cmp(&(day, product_id)));
        let index = found.unwrap_or_else(|index| {
            self.days.insert(index, Purchase::from((day, product_id.to_owned(), 0, 0, 0)));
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

    pub fn product_ids(&self) -> impl Iterator<Item = &String> {
        self.days.iter().map(|purchase| &purchase.product_id).chain(&self.earlier)
    }

    /// Takes out everything about one product, to be filed under its new family with [`Self::merge`].
    pub fn split_off(&mut self, product_id: &str) -> Self {
        Self {
            days: self.days.extract_if(.., |purchase| purchase.product_id == product_id).collect(),
            earlier: self.earlier.extract_if(.., |id| id == product_id).collect(),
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
