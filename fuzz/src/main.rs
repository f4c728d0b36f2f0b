//! Gives any text to each reader. None may panic, and what one reads must be in range and survive being written out.

#![no_main]

#[path = "../../crates/dock-connect/src/table/cells.rs"]
#[allow(dead_code, reason = "the module is private to its crate, and only its readers are fuzzed")]
mod cells;

use dock_rules::money::{self, PACK_CENTS_MAX};
use dock_rules::pack::Unit;
use dock_rules::reading::{read_number, read_pack, read_pack_in_name};

libfuzzer_sys::fuzz_target!(|text: &str| {
    packs(text);
    numbers(text);
    dates(text);
});

fn packs(text: &str) {
    for content in [read_pack(text), read_pack_in_name(text)].into_iter().flatten() {
        assert!(content.total.milli > 0 && content.containers > 0, "{content:?}");
        let thousandths = if content.total.unit == Unit::Piece { 1000 } else { 1 };
        let unit = match content.total.unit {
            Unit::Kilo => "g",
            Unit::Litre => "ml",
            Unit::Piece => "pcs",
        };
        let plain = format!("{} {unit}", content.total.milli / thousandths);
        assert_eq!(read_pack(&plain).map(|again| again.total), Some(content.total));
    }
}

fn numbers(text: &str) {
    for max in [100.0, 1e9] {
        assert!(read_number(text, max).ok().is_none_or(|number| (0.0..=max).contains(&number)));
    }
    if let Ok(cents) = cells::euros(text, PACK_CENTS_MAX) {
        assert_eq!(cells::euros(&money::euros(cents), PACK_CENTS_MAX), Ok(cents));
    }
    if let Ok(whole) = cells::whole(text, 1_000_000) {
        assert_eq!(cells::whole(&whole.to_string(), 1_000_000), Ok(whole));
    }
}

fn dates(text: &str) {
    if let Ok(day) = cells::date(text) {
        assert_eq!(cells::date(&day.to_string()), Ok(day));
    }
    if let Ok(time) = cells::time(text) {
        assert_eq!(cells::time(&time.to_string()), Ok(time));
    }
}
