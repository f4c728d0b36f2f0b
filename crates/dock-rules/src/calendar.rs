//! Delivery days, cut-offs and the budget's week, in the wholesaler's time zone.

use std::collections::BTreeSet;

use jiff::civil::{Date, Time, Weekday, date, time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use crate::money::{VatChange, VatRate};
use crate::terms::Weekdays;

/// How far ahead an order may be delivered.
pub const DAYS_AHEAD_MAX: i32 = 90;
/// The longest lead time that still leaves a day to order for.
pub const LEAD_DAYS_MAX: u8 = 60;
/// Bounds every walk over the calendar, even one on which nothing is open.
const DAYS_WALKED_MAX: usize = 730;

#[derive(Clone, Debug)]
pub struct Calendar {
    pub zone: TimeZone,
    pub weekdays: Vec<Weekday>,
    pub finnish_holidays: bool,
    pub closed_days: BTreeSet<Date>,
    /// For products that state none of their own.
    pub lead_days: u8,
    pub cutoff: Time,
    /// Oldest first.
    pub vat_changes: Vec<VatChange>,
}

/// When one product can come to one kitchen, as far as that differs from the calendar.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub lead_days: Option<u8>,
    pub cutoff: Option<Time>,
    pub earliest_day: Option<Date>,
    pub weekdays: Weekdays,
}

impl Default for Calendar {
    fn default() -> Self {
        Self {
            zone: TimeZone::get("Europe/Helsinki").expect("the time zone database is inside the binary"),
            weekdays: Weekday::Monday.cycle_forward().take(5).collect(),
            finnish_holidays: true,
            closed_days: BTreeSet::new(),
            lead_days: 1,
            cutoff: time(15, 0, 0, 0),
            vat_changes: Vec::new(),
        }
    }
}

impl Calendar {
    pub fn today(&self, now: Timestamp) -> Date {
        self.zone.to_datetime(now).date()
    }

    /// The Monday of the week that `now` is in.
    pub fn week(&self, now: Timestamp) -> Date {
        let today = self.today(now);
        days_after(today, -i32::from(today.weekday().to_monday_zero_offset()))
    }

    pub fn is_working_day(&self, day: Date) -> bool {
        self.weekdays.contains(&day.weekday())
            && !self.closed_days.contains(&day)
            && !(self.finnish_holidays && is_finnish_holiday(day))
    }

    pub fn is_delivery_day(&self, weekdays: Weekdays, day: Date) -> bool {
        weekdays.has(day.weekday()) && self.is_working_day(day)
    }

    /// What a product listed at `rate` is taxed at when it is delivered on `day`.
    pub fn vat_on(&self, rate: VatRate, day: Date) -> VatRate {
        // Changes of one day apply together, so that two rates can swap or shift.
        let days = self.vat_changes.chunk_by(|a, b| a.from == b.from).take_while(|changes| changes[0].from <= day);
        days.fold(rate, |rate, changes| {
            changes.iter().find(|change| change.old == rate).map_or(rate, |change| change.new)
        })
    }

    /// The last moment to order for `day`.
    pub fn order_by(&self, timing: Timing, day: Date) -> Timestamp {
        let earlier = std::iter::successors(day.yesterday().ok(), |day| day.yesterday().ok()).take(DAYS_WALKED_MAX);
        let last_day = match timing.lead_days.unwrap_or(self.lead_days) {
            0 => Some(day),
            lead => earlier.filter(|day| self.is_working_day(*day)).nth(usize::from(lead) - 1),
        };
        let cutoff = timing.cutoff.unwrap_or(self.cutoff);
        last_day.and_then(|day| self.zone.to_timestamp(day.to_datetime(cutoff)).ok()).unwrap_or(Timestamp::UNIX_EPOCH)
    }

    pub fn can_deliver(&self, timing: Timing, day: Date, now: Timestamp) -> bool {
        self.is_delivery_day(timing.weekdays, day)
            && timing.earliest_day <= Some(day)
            && now < self.order_by(timing, day)
    }

    /// The first day that can still be ordered for.
    pub fn earliest(&self, timing: Timing, now: Timestamp) -> Date {
        let today = self.today(now);
        let mut days = std::iter::successors(Some(today), |day| day.tomorrow().ok()).take(DAYS_WALKED_MAX);
        days.find(|day| self.can_deliver(timing, *day, now)).unwrap_or(Date::MAX)
    }

    /// `Thu 18 Mar 15:00`, in the wholesaler's time.
    pub fn moment(&self, at: Timestamp) -> String {
        self.zone.to_datetime(at).strftime("%a %-d %b %H:%M").to_string()
    }
}

/// `Mon 22 Mar 2027`.
pub fn day_name(day: Date) -> String {
    day.strftime("%a %-d %b %Y").to_string()
}

/// A weekday by the start of its name in English, Finnish or Swedish: `mon`, `ma`, `måndag`.
pub fn read_weekday(text: &str) -> Option<Weekday> {
    const NAMES: [[&str; 3]; 7] = [
        ["monday", "maanantai", "måndag"],
        ["tuesday", "tiistai", "tisdag"],
        ["wednesday", "keskiviikko", "onsdag"],
        ["thursday", "torstai", "torsdag"],
        ["friday", "perjantai", "fredag"],
        ["saturday", "lauantai", "lördag"],
        ["sunday", "sunnuntai", "söndag"],
    ];
    let text = text.trim().to_lowercase();
    let is_named = |names: &[&str; 3]| text.chars().count() >= 2 && names.iter().any(|name| name.starts_with(&text));
    Weekday::Monday.cycle_forward().zip(&NAMES).find(|(_, names)| is_named(names)).map(|(weekday, _)| weekday)
}

/// `Monday`.
pub fn weekday_name(weekday: Weekday) -> String {
    format!("{weekday:?}")
}

pub fn days_after(day: Date, days: i32) -> Date {
    day.saturating_add(days.days())
}

/// Finland's public holidays, and the Midsummer and Christmas eves.
fn is_finnish_holiday(day: Date) -> bool {
    match (day.month(), day.day(), day.weekday()) {
        (1, 1 | 6, _) | (5, 1, _) | (12, 6 | 24..=26, _) => true,
        (6, 19..=25, Weekday::Friday) | (6, 20..=26, Weekday::Saturday) => true,
        (10, 31, Weekday::Saturday) | (11, 1..=6, Weekday::Saturday) => true,
        // Good Friday, Easter Sunday and Monday, Ascension Day and Whit Sunday.
        (3..=6, ..) if day.year() > 1582 => {
            matches!(day.day_of_year() - easter(day.year()).day_of_year(), -2 | 0 | 1 | 39 | 49)
        }
        _ => false,
    }
}

/// Easter Sunday, by the anonymous Gregorian computus.
fn easter(year: i16) -> Date {
    let (golden, century, rest) = (year % 19, year / 100, year % 100);
    let lunar_correction = (century - (century + 8) / 25 + 1) / 3;
    let to_full_moon = (19 * golden + century - century / 4 - lunar_correction + 15) % 30;
    let to_sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - to_full_moon - rest % 4) % 7;
    let late = (golden + 11 * to_full_moon + 22 * to_sunday) / 451;
    days_after(date(year, 3, 22), (to_full_moon + to_sunday - 7 * late).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(moment: &str) -> Timestamp {
        moment.parse().unwrap()
    }

    #[test]
    fn easter_falls_where_the_almanac_has_it() {
        let known = [date(2000, 4, 23), date(2008, 3, 23), date(2026, 4, 5), date(2027, 3, 28), date(2038, 4, 25)];
        assert_eq!(known.map(|day| easter(day.year())), known);
    }

    #[test]
    fn the_weekdays_without_delivery_in_2027() {
        let calendar = Calendar::default();
        let year = date(2027, 1, 1).series(1.day()).take(365);
        let closed = year.filter(|day| calendar.weekdays.contains(&day.weekday()) && !calendar.is_working_day(*day));
        let closed: Vec<_> = closed.map(|day| (day.month(), day.day())).collect();
        assert_eq!(closed, [(1, 1), (1, 6), (3, 26), (3, 29), (5, 6), (6, 25), (12, 6), (12, 24)]);
    }

    #[test]
    fn the_cut_off_skips_easter_and_follows_summer_time() {
        let (calendar, milk) = (Calendar::default(), Timing::default());
        assert_eq!(calendar.order_by(milk, date(2027, 3, 30)), at("2027-03-25T13:00:00Z"));
        assert_eq!(calendar.order_by(milk, date(2027, 3, 31)), at("2027-03-30T12:00:00Z"));
        assert_eq!(calendar.earliest(milk, at("2027-03-25T12:59:59Z")), date(2027, 3, 30));
        assert_eq!(calendar.earliest(milk, at("2027-03-25T13:00:00Z")), date(2027, 3, 31));
    }

    #[test]
    fn vat_changes_follow_each_other_by_the_delivery_day() {
        let changes = ["2028-01-01:13.5=10", "2028-01-01:10=9", "2029-07-01:10=12.5"];
        let calendar =
            Calendar { vat_changes: changes.map(|change| change.parse().unwrap()).into(), ..Calendar::default() };
        let food_on = |day| f64::from(calendar.vat_on(VatRate::FOOD, day));
        assert_eq!([date(2027, 12, 31), date(2028, 1, 1), date(2029, 7, 1)].map(food_on), [13.5, 10.0, 12.5]);
    }

    #[test]
    fn the_week_turns_at_midnight_in_helsinki() {
        let calendar = Calendar::default();
        assert_eq!(calendar.week(at("2027-03-21T21:59:59Z")), date(2027, 3, 15));
        assert_eq!(calendar.week(at("2027-03-21T22:00:00Z")), date(2027, 3, 22));
    }
}
