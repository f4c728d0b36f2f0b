//! Small helpers for names and sentences.

use std::fmt::Display;

/// The lower-case words of `text`, without punctuation.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// `text` as lower-case words with single spaces, so that spelling variants compare equal.
pub fn normalised(text: &str) -> String {
    words(text).collect::<Vec<_>>().join(" ")
}

/// Whether two names are the same apart from letter case and punctuation: `Lactose-free` is `lactose_free`.
pub fn same_name(a: &str, b: &str) -> bool {
    // Most names that differ do so at once, and the gate compares many.
    match (a.as_bytes().first(), b.as_bytes().first()) {
        (Some(x), Some(y)) if x.is_ascii_alphanumeric() && y.is_ascii_alphanumeric() && !x.eq_ignore_ascii_case(y) => {
            false
        }
        _ => a == b || letters(a).eq(letters(b)),
    }
}

/// What [`same_name`] compares.
pub fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// `a, b and c`, with `last` as the closing conjunction.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `1 pack` or `3 packs`.
pub fn counted(count: impl TryInto<u8> + Display + Copy, noun: &str) -> String {
    let plural = if matches!(count.try_into(), Ok(1)) { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// A whole number with its thousands separated: `12,500`.
pub fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// Thousandths as a number: `1,250.5`.
pub fn decimal(milli: i64) -> String {
    let fraction = format!(".{:03}", milli.unsigned_abs() % 1000);
    thousands(milli.unsigned_abs() / 1000) + fraction.trim_end_matches('0').trim_end_matches('.')
}

/// For `skip_serializing_if`: a field at its default is left out.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
