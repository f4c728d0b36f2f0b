//! The auditor's own calendar: Helsinki time, and delivery from Monday to Friday.

use std::sync::LazyLock;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use crate::simulation::goods::Product;

static HELSINKI: LazyLock<TimeZone> = LazyLock::new(|| TimeZone::get("Europe/Helsinki").unwrap());

/// Its Monday.
pub fn week(at: Timestamp) -> Date {
    let day = HELSINKI.to_datetime(at).date();
    day - i64::from(day.weekday().to_monday_zero_offset()).days()
}

pub fn has_delivery(day: &Date) -> bool {
    day.weekday().to_monday_one_offset() <= 5
}

pub fn cut_off(product: &Product, deliver_on: Date) -> Timestamp {
    let day = deliver_on.series(-1.day()).skip(1).filter(has_delivery).nth(product.lead_days - 1).unwrap();
    HELSINKI.to_timestamp(day.at(product.cutoff_hour, 0, 0, 0)).unwrap()
}
