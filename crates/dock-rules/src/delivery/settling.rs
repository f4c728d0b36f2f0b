//! Making the budget and the kitchen's purchases count what came, instead of what was ordered.

use jiff::civil::Date;

use super::{Delivery, Outcome};
use crate::holdings::Holdings;
use crate::money::Cents;
use crate::order::{Order, Status};

impl Holdings<'_> {
    /// Gives `order` its `delivery`, in place of any earlier one. `placed_week` is the Monday of its own week.
    pub fn settle(&mut self, order: &mut Order, delivery: Delivery, placed_week: Date) {
        self.recharge(order, delivery.total_cents, placed_week);
        if delivery.outcome != Outcome::Confirmed {
            self.unbook(order);
            self.book_delivered(order, -1);
        }
        // Packs that were short stay out of stock: they were counted, and were not there.
        if delivery.outcome == Outcome::Rejected {
            self.release_packs(order);
        } else if order.is_rejected() {
            order.status = Status::Committed;
            self.reserve_packs(order, None);
            self.commit(order);
        }
        order.status = delivery.outcome.status();
        order.delivery = Some(delivery);
        self.book_delivered(order, 1);
    }

    /// A replacement may be charged to several weeks. The earliest keep their share, and the last takes any excess.
    fn recharge(&mut self, order: &mut Order, total_cents: Cents, placed_week: Date) {
        let held = &mut order.held.cents;
        let last_week = held.keys().next_back().copied().unwrap_or(placed_week);
        held.entry(last_week).or_default();
        let mut left_cents = total_cents;
        for (week, cents) in held {
            let kept = if *week == last_week { left_cents } else { left_cents.min(*cents) };
            *self.spent_cents.entry(*week).or_default() += kept - *cents;
            (*cents, left_cents) = (kept, left_cents - kept);
        }
    }

    fn book_delivered(&mut self, order: &Order, sign: i64) {
        for line in order.delivery.iter().flat_map(|delivery| &delivery.lines) {
            self.add_purchase(order, &line.product_id, sign * line.quantity, sign * line.charge_cents);
        }
    }
}
