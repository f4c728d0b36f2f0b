//! What live orders hold of a kitchen's budget and the wholesaler's stock, and how that moves as orders change.
//!
//! An order records exactly what it took, so that ending it gives back exactly that. A replacement takes only what
//! it needs beyond the order it replaces, and takes over the rest when that order ends.

use std::collections::BTreeMap;

use foldhash::HashMap;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::calendar::{Calendar, Timing};
use crate::money::Cents;
use crate::order::{Order, Status};
use crate::product::Product;
use crate::purchases::Purchases;
use crate::quote::{Basket, Price};
use crate::stock::Stock;
use crate::terms::Weekdays;
use crate::text::is_default;

/// What one order holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Held {
    /// By the Monday of the week that it was charged to.
    pub cents: BTreeMap<Date, Cents>,
    #[serde(skip_serializing_if = "is_default")]
    pub packs: Vec<HeldPacks>,
    /// Whether its lines are in the kitchen's purchases. A replacement's are not, until the old order has ended.
    pub booked: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldPacks {
    pub product_id: String,
    pub packs: i64,
    /// The count that they were committed from, or `None` while the order waits.
    pub count_number: Option<i64>,
}

/// One product as one kitchen sees it now.
#[derive(Clone, Copy, Debug)]
pub struct Listing<'a> {
    pub product: &'a Product,
    pub price: Price,
    pub stock: Stock,
    pub timing: Timing,
    /// It is sold only in multiples of this.
    pub lot_packs: i64,
    /// False if the wholesaler's service has no price of it for this kitchen. Its `price` must then not be shown.
    pub is_sold: bool,
}

impl<'a> Listing<'a> {
    pub fn new(product: &'a Product, price: Price, stock: Stock, weekdays: Weekdays) -> Self {
        let timing = Timing { lead_days: product.lead_days, cutoff: product.cutoff, earliest_day: None, weekdays };
        Self { product, price, stock, timing, lot_packs: 1, is_sold: true }
    }

    /// `packs`, rounded up to whole lots.
    pub fn in_lots(&self, packs: i64) -> i64 {
        packs.saturating_add(self.lot_packs - 1) / self.lot_packs * self.lot_packs
    }
}

/// The part of the world that one decision touches.
#[derive(Clone, Debug, Default)]
pub struct Holdings<'a> {
    pub spent_cents: BTreeMap<Date, Cents>,
    /// By product id. Holds every product of the orders in hand, and those that they are substitutes for.
    pub listings: HashMap<&'a str, Listing<'a>>,
    /// By family.
    pub purchases: HashMap<&'a str, Purchases>,
}

impl<'a> Holdings<'a> {
    pub fn listing(&self, product_id: &str) -> &Listing<'a> {
        &self.listings[product_id]
    }

    pub fn products(&self) -> impl Iterator<Item = &'a Product> {
        self.listings.values().map(|listing| listing.product)
    }

    fn stock_mut(&mut self, product_id: &str) -> &mut Stock {
        &mut self.listings.get_mut(product_id).expect("an order's products are loaded with it").stock
    }

    pub fn has_bought(&self, product: &Product) -> bool {
        self.purchases.get(product.family.as_str()).is_some_and(|family| family.has_bought(&product.id))
    }

    /// The cut-off of a basket's earliest line.
    pub fn order_by(&self, basket: &Basket, calendar: &Calendar) -> Timestamp {
        let timings = basket.lines.iter().map(|line| self.listing(&line.product_id).timing);
        timings.map(|timing| calendar.order_by(timing, basket.deliver_on)).min().unwrap_or_default()
    }

    /// The packs of a product that `old` has set aside, and that its replacement therefore need not find again.
    pub fn packs_set_aside(&self, old: &Basket, product_id: &str) -> i64 {
        if self.listing(product_id).stock.is_restocked_by(old.deliver_on) {
            return 0;
        }
        old.packs_of(product_id)
    }

    /// Holds budget and stock for a new order, beyond what the order that it replaces holds already.
    pub fn reserve(&mut self, order: &mut Order, old: Option<&Order>, week: Date) {
        let cents = order.basket.total_cents - old.map_or(0, |old| old.basket.total_cents);
        if cents > 0 {
            *self.spent_cents.entry(week).or_default() += cents;
            order.held.cents.insert(week, cents);
        }
        self.reserve_packs(order, old);
        if old.is_none() {
            self.book(order);
        }
    }

    pub(crate) fn reserve_packs(&mut self, order: &mut Order, old: Option<&Order>) {
        for (product_id, packs) in order.basket.packs() {
            let packs = packs - old.map_or(0, |old| self.packs_set_aside(&old.basket, product_id));
            let stock = self.stock_mut(product_id);
            // Waiting packs are held even where stock is not reported, since the next count may report it.
            let unreported = order.status == Status::Committed && stock.count.packs.is_none();
            if packs > 0 && !unreported && !stock.is_restocked_by(order.basket.deliver_on) {
                let held = HeldPacks { product_id: product_id.to_owned(), packs, count_number: None };
                stock.waiting_packs += packs;
                order.held.packs.push(held);
            }
        }
    }

    /// Holds what a waiting order needs of the stock as it stands now: the restock that it counted on may be gone.
    pub fn reserve_again(&mut self, order: &mut Order, old: Option<&Order>) {
        self.release_packs(order);
        self.reserve_packs(order, old);
    }

    /// Turns an order's waiting packs into committed ones.
    pub fn commit(&mut self, order: &mut Order) {
        for held in order.held.packs.iter_mut().filter(|held| held.count_number.is_none()) {
            let stock = self.stock_mut(&held.product_id);
            stock.waiting_packs -= held.packs;
            stock.committed_packs += held.packs;
            held.count_number = Some(stock.count_number);
        }
    }

    /// Gives back all that `order` holds. Money returns to the week that it was charged to.
    pub fn release(&mut self, order: &mut Order) {
        for (week, cents) in std::mem::take(&mut order.held.cents) {
            self.spent_cents.entry(week).and_modify(|spent| *spent -= cents);
        }
        self.release_packs(order);
        self.unbook(order);
    }

    pub(crate) fn release_packs(&mut self, order: &mut Order) {
        for held in std::mem::take(&mut order.held.packs) {
            let stock = self.stock_mut(&held.product_id);
            match held.count_number {
                None => stock.waiting_packs -= held.packs,
                Some(number) if number == stock.count_number => stock.committed_packs -= held.packs,
                // A later count already left these packs out, and only the wholesaler can put them back.
                Some(_) => {}
            }
        }
    }

    /// Ends `old`, and leaves its replacement `new` holding all that it needs by itself.
    pub fn hand_over(&mut self, old: &mut Order, new: &mut Order) {
        let mut short_cents = new.basket.total_cents - new.held.cents.values().sum::<Cents>();
        for (week, cents) in &mut old.held.cents {
            let moved = short_cents.min(*cents);
            (*cents, short_cents) = (*cents - moved, short_cents - moved);
            *new.held.cents.entry(*week).or_default() += moved;
        }
        self.release_packs(new);
        if old.status == Status::Committed && new.status == Status::Committed {
            self.reserve_packs(new, Some(old));
            self.keep_committed_packs(old, new);
        } else {
            self.reserve_packs(new, None);
        }
        self.release(old);
        self.book(new);
    }

    /// Moves to `new` the committed packs that it still wants, earliest count first.
    fn keep_committed_packs(&self, old: &mut Order, new: &mut Order) {
        old.held.packs.sort_by_key(|held| held.count_number);
        for (product_id, wanted) in new.basket.packs() {
            if self.listing(product_id).stock.is_restocked_by(new.basket.deliver_on) {
                continue;
            }
            let recorded: i64 =
                old.held.packs.iter().filter(|held| held.product_id == product_id).map(|held| held.packs).sum();
            let unrecorded = (self.packs_set_aside(&old.basket, product_id) - recorded).max(0);
            let mut wanted = (wanted - unrecorded).max(0);
            for held in old.held.packs.iter_mut().filter(|held| held.product_id == product_id) {
                let packs = wanted.min(held.packs);
                (held.packs, wanted) = (held.packs - packs, wanted - packs);
                new.held.packs.extend((packs > 0).then(|| HeldPacks { packs, ..held.clone() }));
            }
        }
    }

    fn book(&mut self, order: &mut Order) {
        order.held.booked = true;
        self.add_lines(order, 1);
    }

    /// Takes an order's lines out of the kitchen's purchases.
    pub fn unbook(&mut self, order: &mut Order) {
        if std::mem::take(&mut order.held.booked) {
            self.add_lines(order, -1);
        }
    }

    fn add_lines(&mut self, order: &Order, sign: i64) {
        for line in &order.basket.lines {
            self.add_purchase(order, &line.product_id, sign * line.quantity, sign * line.charge_cents());
        }
    }

    pub(crate) fn add_purchase(&mut self, order: &Order, product_id: &str, packs: i64, cents: Cents) {
        let alone_cents = if order.sign_off.is_none() { cents } else { 0 };
        let family = self.purchases.entry(self.listing(product_id).product.family.as_str()).or_default();
        family.add_ordered(order.basket.deliver_on, product_id, packs, alone_cents);
    }
}
