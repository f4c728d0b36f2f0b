//! The wholesaler's terms for one kitchen.

use jiff::civil::Weekday;
use serde::{Deserialize, Serialize};

use crate::calendar::read_weekday;
use crate::money::Cents;
use crate::text::is_default;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Terms {
    #[serde(skip_serializing_if = "is_default")]
    pub delivery_days: Weekdays,
    /// Of goods, over a delivery day's orders together.
    #[serde(skip_serializing_if = "is_default")]
    pub minimum_order_cents: Cents,
    /// Once for each delivery day.
    #[serde(skip_serializing_if = "is_default")]
    pub delivery_fee_cents: Cents,
}

/// What a kitchen's other live orders for one day amount to.
#[derive(Clone, Copy, Debug, Default)]
pub struct DayOrders {
    pub goods_cents: Cents,
    pub fee_cents: Cents,
}

impl Terms {
    /// Whether an order depends on the others for its day.
    pub fn counts_the_day(&self) -> bool {
        self.minimum_order_cents > 0 || self.delivery_fee_cents > 0
    }

    pub fn fee_beside(&self, others: DayOrders) -> Cents {
        if others.fee_cents > 0 { 0 } else { self.delivery_fee_cents }
    }
}

/// Days of the week, Monday in the lowest bit. With none, a kitchen takes all the wholesaler's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weekdays(u8);

impl Weekdays {
    pub fn has(self, weekday: Weekday) -> bool {
        self.0 == 0 || self.0 >> weekday.to_monday_zero_offset() & 1 == 1
    }

    /// Those of `all` that it has.
    pub fn among(self, all: &[Weekday]) -> impl Iterator<Item = Weekday> {
        all.iter().copied().filter(move |weekday| self.has(*weekday))
    }
}

impl FromIterator<Weekday> for Weekdays {
    fn from_iter<I: IntoIterator<Item = Weekday>>(weekdays: I) -> Self {
        Self(weekdays.into_iter().fold(0, |bits, weekday| bits | 1 << weekday.to_monday_zero_offset()))
    }
}

/// `mon|wed`, `ma, ke`, `mon-fri` or `tiistai ja torstai`.
pub fn read_weekdays(text: &str) -> Result<Weekdays, String> {
    let day = |name: &str| {
        read_weekday(name).ok_or_else(|| format!("{name:.20} is not a weekday; write them like mon|wed or mon-fri"))
    };
    let names = text.split(['|', ',', ';', '/', ' ', '.']).filter(|name| !["", "and", "ja", "och"].contains(name));
    let ranges = names.map(|name| {
        let (first, last) = name.split_once(['-', '–']).unwrap_or((name, name));
        let (first, last) = (day(first)?, day(last)?);
        Ok(first.cycle_forward().take(usize::from(last.since(first).unsigned_abs()) + 1))
    });
    Ok(ranges.collect::<Result<Vec<_>, String>>()?.into_iter().flatten().collect())
}
