//! Numbers with a decimal point or comma, and thousands grouped in any of the usual ways.

const SPACES: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\u{2009}'];

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NumberFault {
    #[error("is not a number")]
    NotANumber,
    #[error("is negative")]
    Negative,
    #[error("is above the limit of {0}")]
    Above(f64),
    #[error("is ambiguous: its mark may separate thousands or decimals. Write {grouped} or {decimal}")]
    Ambiguous { grouped: f64, decimal: f64 },
}

/// A number from 0 to `max`. `1,250` has two readings, and is taken as a decimal only where 1250 is above `max`.
pub fn read_number(text: &str, max: f64) -> Result<f64, NumberFault> {
    let unsigned = text.strip_prefix(['-', '−']);
    let digits = unsigned.or(text.strip_prefix('+')).unwrap_or(text);
    let number = match (whole(digits), with_decimals(digits).or_else(|| scientific(digits))) {
        (None, None) => return Err(NumberFault::NotANumber),
        _ if unsigned.is_some() => return Err(NumberFault::Negative),
        (Some(grouped), Some(decimal)) if grouped <= max => return Err(NumberFault::Ambiguous { grouped, decimal }),
        (_, Some(number)) | (Some(number), None) => number,
    };
    if number <= max { Ok(number) } else { Err(NumberFault::Above(max)) }
}

/// `number × scale`, where that is whole. The tolerance covers binary fractions and nothing more.
pub fn exact(number: f64, scale: i64) -> Option<i64> {
    let scaled = number * scale as f64;
    ((scaled - scaled.round()).abs() < 1e-6).then_some(scaled.round() as i64)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1234567`, or the same in groups of three with one kind of mark between them.
fn whole(text: &str) -> Option<f64> {
    let Some(mark) = text.chars().find(|c| !c.is_ascii_digit()) else { return text.parse().ok() };
    let (first, rest) = text.split_once(mark)?;
    let is_grouped = (SPACES.contains(&mark) || ".,'’".contains(mark))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3 && is_digits(group));
    is_grouped.then(|| text.replace(mark, "").parse().ok())?
}

fn with_decimals(text: &str) -> Option<f64> {
    let (before, decimals) = text.rsplit_once(['.', ','])?;
    let mark = char::from(text.as_bytes()[before.len()]);
    if before.contains(mark) || !is_digits(decimals) {
        return None;
    }
    let units = if before.is_empty() { 0.0 } else { whole(before)? };
    format!("{units}.{decimals}").parse().ok()
}

/// `1,2E-05`, as a spreadsheet saves very small and very large numbers.
fn scientific(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['E', 'e'])?;
    let is_plain = mantissa.starts_with(|c: char| c.is_ascii_digit()) && exponent.starts_with(['+', '-']);
    is_plain.then(|| text.replace(',', ".").parse().ok())?
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_mark_before_three_digits_is_decimal_only_where_thousands_are_impossible() {
        assert_eq!(read_number("1,250", 1e5), Err(NumberFault::Ambiguous { grouped: 1250.0, decimal: 1.25 }));
        assert_eq!(read_number("1,250", 100.0), Ok(1.25));
        assert_eq!(read_number("0.250", 1e5), Ok(0.25));
        assert_eq!(read_number("1.250.000", 1e9), Ok(1_250_000.0));
    }

    #[test]
    fn a_spreadsheets_exponent_is_read() {
        assert_eq!(["1,2E-05", "1E+10"].map(|text| read_number(text, 1e12)), [Ok(0.000_012), Ok(1e10)]);
    }

    #[test]
    fn what_is_not_plainly_a_number_is_refused() {
        for text in ["", ",", "2 4", "2,4,5", "1,23.4", "1.234.5", "2,", "1e3", "NaN", "inf", "2-3", "12 34,5", "٣"] {
            assert_eq!(read_number(text, 1e9), Err(NumberFault::NotANumber), "{text}");
        }
        assert_eq!(read_number("−2,4", 1e9), Err(NumberFault::Negative));
        assert_eq!(read_number("101", 100.0), Err(NumberFault::Above(100.0)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_price_reads_the_same_in_every_style(
            cents in 0..1_000_000_000_u64,
            (group, point) in prop::sample::select(&[("", "."), ("", ","), (" ", ","), ("\u{a0}", ","), (".", ","), (",", ".")]),
        ) {
            let text = format!("{}{point}{:02}", crate::text::thousands(cents / 100).replace(',', group), cents % 100);
            prop_assert_eq!(read_number(&text, 1e7).ok().and_then(|euros| exact(euros, 100)), Some(cents as i64));
        }

        #[test]
        fn any_text_gives_a_fault_or_a_number_in_range(text in "[-+0-9., '’\u{a0}eä]{0,12}") {
            prop_assert!(read_number(&text, 1e4).ok().is_none_or(|number| (0.0..=1e4).contains(&number)));
        }
    }
}
