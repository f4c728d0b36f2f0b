//! The value in one cell. Each reader's error continues a sentence that starts with the quoted cell.

use dock_rules::money::Cents;
use dock_rules::reading::{exact, read_number};
use jiff::civil::{Date, Time};

const CELL_CHARS_MAX: usize = 2000;
const ID_CHARS_MAX: usize = 64;
const QUOTED_CHARS_MAX: usize = 40;
const YEARS: std::ops::RangeInclusive<i16> = 1990..=2100;
const FORMULA_ERRORS: [&str; 9] =
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#PUUTTUU!", "#SAKNAS!"];

/// A cell as a message shows it: short, and with nothing that a terminal would act on.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(QUOTED_CHARS_MAX).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("\"{start}{}\"", if text.chars().count() > QUOTED_CHARS_MAX { "…" } else { "" })
}

pub fn check_legible(text: &str) -> Result<(), String> {
    if text.chars().count() > CELL_CHARS_MAX {
        Err(format!("is longer than {CELL_CHARS_MAX} characters"))
    } else if text.contains(|c: char| c == char::REPLACEMENT_CHARACTER || (c.is_control() && !c.is_whitespace())) {
        Err("holds bytes that are not text. Save the file as UTF-8".into())
    } else if FORMULA_ERRORS.contains(&text) {
        Err("is the error of a spreadsheet formula".into())
    } else {
        Ok(())
    }
}

/// Text on one line, with single spaces.
pub fn text(text: &str) -> Result<String, String> {
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
}

pub fn id(text: &str) -> Result<&str, String> {
    let is_rounded = text.contains("E+") && text.replace(',', ".").parse::<f64>().is_ok();
    if is_rounded {
        Err("is a number that a spreadsheet has rounded. Format the column as text and fill it again".into())
    } else if text.chars().count() > ID_CHARS_MAX || text.contains(char::is_control) {
        Err(format!("is not one line of at most {ID_CHARS_MAX} characters"))
    } else {
        Ok(text)
    }
}

/// A number from 0 to `max`, with or without one of its `units` beside it.
pub fn number(text: &str, max: f64, units: &[&str]) -> Result<f64, String> {
    let bare = units.iter().find_map(|unit| text.strip_suffix(unit).or_else(|| text.strip_prefix(unit)));
    read_number(bare.unwrap_or(text).trim(), max).map_err(|fault| fault.to_string())
}

pub fn euros(text: &str, cents_max: Cents) -> Result<Cents, String> {
    let euros = number(text, cents_max as f64 / 100.0, &["€", "EUR", "eur"])?;
    exact(euros, 100).ok_or_else(|| "has a fraction of a cent. Round it to two decimals".into())
}

pub fn whole(text: &str, max: i64) -> Result<i64, String> {
    exact(number(text, max as f64, &[])?, 1).ok_or_else(|| "is not a whole number".into())
}

pub fn yes_or_no(text: &str) -> Result<bool, String> {
    match text.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "x" | "kyllä" | "k" | "tosi" | "ja" | "j" | "sant" => Ok(true),
        "no" | "n" | "false" | "0" | "ei" | "e" | "epätosi" | "nej" | "falskt" => Ok(false),
        _ => Err("is neither yes nor no".into()),
    }
}

/// `15:00`, `15.00`, `15` or `3:00 PM`.
pub fn time(text: &str) -> Result<Time, String> {
    // `15.3` is what a spreadsheet leaves of `15.30`, and must not become three minutes past.
    let has_whole_minutes = text.split([':', '.']).skip(1).all(|part| part.len() >= 2);
    let formats = ["%H:%M", "%H:%M:%S", "%H.%M", "%H.%M.%S", "%H", "%I:%M %p", "%I:%M:%S %p"];
    let time = formats.iter().find_map(|format| Time::strptime(format, text).ok()).filter(|_| has_whole_minutes);
    time.ok_or_else(|| "is not a time such as 15:00".into())
}

/// `2027-01-31` or `31.1.2027`, and `31/1/2027` or `1/31/2027` where only one order makes a date.
pub fn date(text: &str) -> Result<Date, String> {
    let not_a_date = || "is not a date such as 2027-01-31 or 31.1.2027".to_owned();
    let (written, clock) = text.split_once([' ', 'T']).unwrap_or((text, "0"));
    time(clock).map_err(|_| not_a_date())?;
    let parts: Vec<&str> = written.split(['-', '.', '/']).collect();
    let readings = match parts[..] {
        [all] if all.len() == 8 && all.is_ascii() => [day_of(&all[..4], &all[4..6], &all[6..]), None],
        [year, month, day] if year.len() == 4 => [day_of(year, month, day), None],
        [day, month, year] if written.contains('.') => [day_of(year, month, day), None],
        [first, second, year] => [day_of(year, second, first), day_of(year, first, second)],
        _ => [None, None],
    };
    match readings {
        [Some(one), Some(other)] if one != other => Err(format!("is ambiguous. Write {one} or {other}")),
        [one, other] => one.or(other).ok_or_else(not_a_date),
    }
}

fn day_of(year: &str, month: &str, day: &str) -> Option<Date> {
    Date::new(year.parse().ok().filter(|year| YEARS.contains(year))?, month.parse().ok()?, day.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_price_is_read_to_the_cent_or_refused() {
        let cents = |text| euros(text, 10_000_000).ok();
        assert_eq!(["2,4", "2.40 €", "€2.4000", "EUR 2,40"].map(cents), [Some(240); 4]);
        assert_eq!(["2,400", "2.4051", "-2", "$2", "2,40 €/kg", "100000.01"].map(cents), [None; 6]);
    }

    #[test]
    fn a_date_with_two_readings_names_both() {
        assert_eq!(date("01/02/2027").unwrap_err(), "is ambiguous. Write 2027-02-01 or 2027-01-02");
        for text in ["1.2.27", "31.2.2027", "46000", "2027-01-31T23:00:00Z", "1.31.2027"] {
            assert!(date(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_time_needs_both_digits_of_its_minutes() {
        assert_eq!(
            ["15:30", "15.30", "15:30:00", "3:30 PM"].map(time),
            [(); 4].map(|()| Ok(Time::constant(15, 30, 0, 0)))
        );
        assert!(["15.3", "0.625", "25:00", "1500"].map(time).iter().all(Result::is_err));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_date_is_never_read_as_another(year in 2000..2100_i16, month in 1..=12_i8, day in 1..=28_i8) {
            let meant = Date::new(year, month, day).unwrap();
            for format in ["%F", "%-d.%-m.%Y", "%d.%m.%Y 0.00", "%Y/%m/%d", "%Y%m%d", "%FT08:30:00"] {
                prop_assert_eq!(date(&meant.strftime(format).to_string()), Ok(meant));
            }
            for format in ["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y"] {
                let read = date(&meant.strftime(format).to_string()).ok();
                prop_assert_eq!(read, (day > 12 || day == month).then_some(meant));
            }
        }

        #[test]
        fn any_text_gives_a_fault_or_a_plausible_date(text in "([0-9]{1,4}|[-./ T:]|\\PC){0,8}") {
            prop_assert!(date(&text).ok().is_none_or(|day| YEARS.contains(&day.year())));
        }
    }
}
