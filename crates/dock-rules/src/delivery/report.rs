//! Checking and pricing what the wholesaler reports.

use jiff::civil::Date;

use super::{DeliveredLine, Delivery, Lot, Outcome};
use crate::money::{Cents, share};
use crate::order::{Order, Status};
use crate::quote::{Basket, Line};
use crate::reading::{read_pack, read_pack_in_name};
use crate::text::decimal;

/// More packs than this many times the order are taken for a slip of the unit, such as bottles for crates.
const OVER_DELIVERY_FACTOR_MAX: i64 = 2;
/// As is a weight this many times above or below the nominal one, such as grams for kilos.
const WEIGHT_FACTOR_MAX: i64 = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub outcome: Outcome,
    /// Without one: the day reported earlier, else the order's day, or today if that is still to come.
    pub delivered_on: Option<Date>,
    pub reason: Option<String>,
    /// A product that has none came as reported earlier, or else as ordered.
    pub lines: Vec<ReportedLine>,
}

/// One lot of one product.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReportedLine {
    pub product_id: String,
    pub packs: i64,
    pub lot: Option<String>,
    /// Of all these packs together.
    pub weight_grams: Option<i64>,
}

/// Why a report cannot be true.
#[derive(Debug, PartialEq)]
pub struct Objection {
    /// `order`, `status`, `date`, `product`, `quantity` or `weight`.
    pub about: &'static str,
    pub cause: String,
}

fn object<T>(about: &'static str, cause: String) -> Result<T, Objection> {
    Err(Objection { about, cause })
}

impl Report {
    /// What `order` is to say once this report is added to the earlier ones.
    pub fn applied_to(&self, order: &Order, placed_on: Date, today: Date) -> Result<Delivery, Objection> {
        let (id, status, earlier) = (&order.id, order.status, order.delivery.as_ref());
        if !matches!(status, Status::Committed | Status::Delivered) && !order.is_rejected() {
            return object("order", format!("order {id} is {status}, so nothing is to be delivered"));
        }
        if self.outcome != Outcome::Delivered && (!self.lines.is_empty() || self.delivered_on.is_some()) {
            return object("status", format!("{} is said of a whole order, with no product and no day", self.outcome));
        }
        let same_outcome = earlier.filter(|earlier| earlier.outcome == self.outcome);
        let reason = self.reason.clone().or_else(|| same_outcome?.reason.clone());
        let bare = Delivery { outcome: self.outcome, reason, ..Delivery::default() };
        match self.outcome {
            Outcome::Rejected => Ok(bare),
            // A confirmation that arrives late, or again, must not undo what followed it.
            Outcome::Confirmed => Ok(earlier
                .filter(|earlier| earlier.outcome != Outcome::Confirmed)
                .cloned()
                .unwrap_or(Delivery { total_cents: order.basket.total_cents, ..bare })),
            Outcome::Delivered => {
                if let Some(day) = self.delivered_on.filter(|day| !(placed_on..=today).contains(day)) {
                    return object("date", format!("{day} is not between {placed_on}, when it was ordered, and today"));
                }
                let day = self.delivered_on.or_else(|| earlier?.delivered_on);
                let lines = self.delivered_lines(order)?;
                Ok(Delivery {
                    delivered_on: Some(day.unwrap_or(order.basket.deliver_on.min(today))),
                    total_cents: total_cents(&order.basket, &lines),
                    lines,
                    ..bare
                })
            }
        }
    }

    fn delivered_lines(&self, order: &Order) -> Result<Vec<DeliveredLine>, Objection> {
        let basket = &order.basket;
        if let Some(stray) = self.lines.iter().find(|line| basket.packs_of(&line.product_id) == 0) {
            return object("product", format!("{:?} is not on order {}", stray.product_id, order.id));
        }
        let mut lines: Vec<DeliveredLine> = Vec::new();
        for line in &basket.lines {
            if lines.iter().any(|done| done.product_id == line.product_id) {
                continue;
            }
            let reported: Vec<_> = self.lines.iter().filter(|own| own.product_id == line.product_id).collect();
            let mut earlier = order.delivery.iter().flat_map(|delivery| &delivery.lines);
            lines.push(match earlier.find(|earlier| earlier.product_id == line.product_id) {
                Some(earlier) if reported.is_empty() => earlier.clone(),
                _ => delivered_line(line, basket.packs_of(&line.product_id), &reported)?,
            });
        }
        Ok(lines)
    }
}

/// The delivery fee stands unless nothing came.
fn total_cents(basket: &Basket, lines: &[DeliveredLine]) -> Cents {
    let fee_cents = if lines.iter().any(|line| line.quantity > 0) { basket.delivery_fee_cents } else { 0 };
    fee_cents + lines.iter().map(|line| line.charge_cents).sum::<Cents>()
}

fn delivered_line(line: &Line, ordered: i64, reported: &[&ReportedLine]) -> Result<DeliveredLine, Objection> {
    let id = &line.product_id;
    let quantity = if reported.is_empty() { ordered } else { reported.iter().map(|lot| lot.packs).sum() };
    if reported.iter().any(|lot| lot.packs < 0) || quantity > ordered * OVER_DELIVERY_FACTOR_MAX {
        return object("quantity", format!("{quantity} packs of {id} is not from 0 to twice the {ordered} ordered"));
    }
    let mut charge_cents = quantity * (line.unit_price_cents + line.deposit.map_or(0, |deposit| deposit.unit_cents));
    let mut lots = Vec::new();
    for lot in reported {
        if let Some(grams) = lot.weight_grams {
            charge_cents += weight_correction_cents(line, lot.packs, grams)?;
        }
        if lot.packs > 0 && (lot.lot.is_some() || lot.weight_grams.is_some()) {
            let number = lot.lot.clone().unwrap_or_default();
            lots.push(Lot { lot: number, quantity: lot.packs, weight_grams: lot.weight_grams });
        }
    }
    lots.sort();
    let (product_id, name) = (id.clone(), line.name.clone());
    Ok(DeliveredLine { product_id, name, ordered_quantity: ordered, quantity, charge_cents, lots })
}

/// What weighing adds to the price of `packs`, or takes off it. It goes by the order's own line, since the
/// catalogue may have changed.
fn weight_correction_cents(line: &Line, packs: i64, grams: i64) -> Result<Cents, Objection> {
    let content = || read_pack(&line.pack_size).or_else(|| read_pack_in_name(&line.name));
    let Some(pack_grams) = line.estimated.then(content).flatten().map(|content| content.total.milli.max(1)) else {
        return Ok(0);
    };
    let nominal = pack_grams.saturating_mul(packs);
    if !(nominal / WEIGHT_FACTOR_MAX..=nominal.saturating_mul(WEIGHT_FACTOR_MAX)).contains(&grams) {
        let (given, nominal) = (decimal(grams), decimal(nominal));
        return object("weight", format!("{given} kg of {} is too far from the nominal {nominal} kg", line.product_id));
    }
    let (cents, for_grams) = line.kilo_price_cents.map_or((line.unit_price_cents, pack_grams), |cents| (cents, 1000));
    Ok(share(cents, grams, for_grams) - packs * line.unit_price_cents)
}
