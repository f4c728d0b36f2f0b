//! What a kitchen usually orders of a family, and when an amount is so far above it that it may be a slip.

use jiff::civil::Date;

use crate::holdings::Holdings;
use crate::money::{Cents, share};
use crate::order::Order;
use crate::pack::{Measure, Unit};
use crate::product::{Product, Range};
use crate::purchases::Purchases;
use crate::quote::{Basket, Line};
use crate::text::counted;

/// Each delivery counts this much of the one after it, so that the usual amount follows a kitchen that changes.
const FADE: f64 = 0.8;
/// How many times the usual amount is doubted. The more an amount looks like an extra zero, the sooner.
const TIMES_IF_TENFOLD_A_PAST_AMOUNT: f64 = 2.0;
const TIMES_IF_ROUND: f64 = 3.6;
const TIMES_OTHERWISE: f64 = 5.5;
/// A doubt whose excess is under this, and under a tenth of the order, stops nothing.
const MINOR_CENTS: Cents = 5000;

/// What amounts can be added up in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scale<'a> {
    LitresOrKilos,
    Pieces,
    /// Of one product, whose content is uncertain.
    Packs(&'a str),
}

/// The scale of a product, and the thousandths of it in one pack.
pub fn size_of(product: &Product) -> (Scale<'_>, i64) {
    match product.content.map(|content| content.total) {
        Some(Measure { milli, unit: Unit::Piece }) => (Scale::Pieces, milli),
        Some(Measure { milli, .. }) => (Scale::LitresOrKilos, milli),
        None => (Scale::Packs(&product.id), 1000),
    }
}

/// `milli` on the scale of `product`, in words.
pub fn amount_name(product: &Product, milli: i64) -> String {
    match product.content {
        Some(content) => Measure { milli, unit: content.total.unit }.to_string(),
        None => counted((milli + 500) / 1000, "pack"),
    }
}

/// One family's amounts on past delivery days, oldest first. Never empty.
pub struct Habit(Vec<i64>);

impl Habit {
    pub fn of(purchases: &Purchases, scale: Scale<'_>, today: Date, range: &dyn Range) -> Option<Self> {
        let mut last: Option<&Product> = None;
        let days = purchases.days().chunk_by(|a, b| a.day == b.day).take_while(|day| day[0].day < today);
        let amounts = days.map(|day| {
            let amounts = day.iter().filter_map(|purchase| {
                last = last
                    .filter(|last| *last.id == *purchase.product_id)
                    .or_else(|| range.product(&purchase.product_id));
                last.map(size_of)
                    .filter(|(own, _)| *own == scale)
                    .map(|(_, milli)| milli.saturating_mul(purchase.packs()))
            });
            amounts.fold(0, i64::saturating_add)
        });
        let amounts: Vec<i64> = amounts.filter(|amount| *amount > 0).collect();
        (!amounts.is_empty()).then_some(Self(amounts))
    }

    pub fn amounts(&self) -> &[i64] {
        &self.0
    }

    fn mean(&self) -> f64 {
        let (sum, weight) =
            self.0.iter().fold((0.0, 0.0), |(sum, weight), amount| (sum * FADE + *amount as f64, weight * FADE + 1.0));
        sum / weight
    }

    /// The past amount nearest to the mean: one that the kitchen will recognise.
    pub fn usual_milli(&self) -> i64 {
        let mean = self.mean() as i64;
        self.0.iter().copied().min_by_key(|amount| amount.abs_diff(mean)).unwrap_or(mean)
    }

    /// `packs` is the number that was typed, whose roundness says as much as the amount's.
    pub fn doubts(&self, milli: i64, packs: i64) -> bool {
        let is_in_tens = |milli: &i64| milli % 10_000 == 0;
        let times = if milli % 10 == 0 && self.0.contains(&(milli / 10)) {
            TIMES_IF_TENFOLD_A_PAST_AMOUNT
        } else if packs % 10 == 0 || (is_in_tens(&milli) && !self.0.iter().all(is_in_tens)) {
            TIMES_IF_ROUND
        } else {
            TIMES_OTHERWISE
        };
        milli as f64 > times * self.mean() && !self.0.contains(&milli)
    }
}

/// A basket together with the kitchen's other orders for its day.
#[derive(Clone, Copy)]
pub struct DayTotal<'a> {
    pub today: Date,
    pub basket: &'a Basket,
    pub holdings: &'a Holdings<'a>,
    pub range: &'a dyn Range,
    /// Orders that the basket is, or takes the place of.
    pub not_counted: [Option<&'a Order>; 2],
}

/// A family whose total for the day is far above the usual.
pub struct Doubt<'a> {
    /// The first of the basket's products in it.
    pub product: &'a Product,
    pub total_milli: i64,
    /// The part that is on other orders.
    pub ordered_milli: i64,
    pub usual_milli: i64,
    pub is_minor: bool,
}

impl<'a> DayTotal<'a> {
    pub fn lines(&self) -> impl Iterator<Item = (&'a Product, &'a Line)> + use<'a> {
        let holdings = self.holdings;
        self.basket.lines.iter().map(move |line| (holdings.listing(&line.product_id).product, line))
    }

    /// The packs of each product of `family` that other orders bring on the day.
    pub fn ordered(self, family: &str) -> impl Iterator<Item = (&'a Product, i64)> + use<'a> {
        let day = self.basket.deliver_on;
        let purchases = self.holdings.purchases.get(family).map_or(&[][..], Purchases::days);
        purchases.iter().filter(move |purchase| purchase.day == day).filter_map(move |purchase| {
            let in_hand = self
                .not_counted
                .into_iter()
                .flatten()
                .filter(|order| order.held.booked && order.basket.deliver_on == day);
            let packs =
                purchase.ordered_packs - in_hand.map(|order| order.basket.packs_of(&purchase.product_id)).sum::<i64>();
            Some((self.range.product(&purchase.product_id)?, packs.max(0)))
        })
    }

    pub fn doubts(self) -> Vec<Doubt<'a>> {
        let group = |(product, _): &(&'a Product, &Line)| (&product.family, size_of(product).0);
        let mut lines: Vec<_> = self.lines().collect();
        lines.sort_by_key(group);
        lines.chunk_by(|a, b| group(a) == group(b)).filter_map(|lines| self.doubt(lines)).collect()
    }

    fn doubt(self, lines: &[(&'a Product, &Line)]) -> Option<Doubt<'a>> {
        let (product, first_line) = lines[0];
        let scale = size_of(product).0;
        let habit = Habit::of(self.holdings.purchases.get(product.family.as_str())?, scale, self.today, self.range)?;
        let own_milli = amount_on(scale, lines.iter().map(|(product, line)| (*product, line.quantity)));
        let ordered_milli = amount_on(scale, self.ordered(&product.family));
        let total_milli = own_milli.saturating_add(ordered_milli);
        habit.doubts(total_milli, first_line.quantity).then(|| {
            let usual_milli = habit.usual_milli();
            let own_cents = lines.iter().map(|(_, line)| line.charge_cents()).sum();
            let excess_cents = share(own_cents, total_milli - usual_milli, own_milli);
            let is_minor = excess_cents < MINOR_CENTS && excess_cents * 10 < self.basket.total_cents;
            Doubt { product, total_milli, ordered_milli, usual_milli, is_minor }
        })
    }
}

/// What those of `packs` that are on `scale` add up to.
pub fn amount_on<'a>(scale: Scale<'_>, packs: impl Iterator<Item = (&'a Product, i64)>) -> i64 {
    let amounts = packs.filter_map(|(product, packs)| {
        Some(size_of(product)).filter(|size| size.0 == scale).map(|size| size.1.saturating_mul(packs))
    });
    amounts.fold(0, i64::saturating_add)
}

impl Doubt<'_> {
    pub fn message(&self) -> String {
        let amount = |milli| amount_name(self.product, milli);
        let with_others = match self.ordered_milli {
            0 => String::new(),
            ordered => format!(", with the {} already ordered for that day,", amount(ordered)),
        };
        let (total, usual) = (amount(self.total_milli), amount(self.usual_milli));
        format!(
            "{total} of {}{with_others} is far above the {usual} that this kitchen usually orders.",
            self.product.family
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doubted(past: &[i64], amount: i64) -> bool {
        Habit(past.iter().map(|amount| amount * 1000).collect()).doubts(amount * 1000, amount)
    }

    #[test]
    fn an_amount_is_doubted_sooner_the_more_it_looks_like_an_extra_zero() {
        let past = [3, 12, 12, 12];
        assert_eq!(
            [24, 30, 36, 40, 48, 61].map(|amount| doubted(&past, amount)),
            [false, true, false, true, false, true]
        );
    }

    #[test]
    fn an_amount_that_the_kitchen_has_had_before_is_never_doubted() {
        assert!(!doubted(&[100, 10, 10, 10, 10, 10, 10, 10], 100));
    }
}
