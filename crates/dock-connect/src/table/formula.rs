//! Keeps a spreadsheet from running an exported cell as a formula, and reads such a cell back.

use std::borrow::Cow;

/// Leading apostrophes are looked past, so that a value which itself starts with `'=` survives the round trip.
fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

pub fn guarded(text: &str) -> Cow<'_, str> {
    if looks_like_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`guarded`], and the `="007"` with which other programs keep leading zeros.
pub fn unguarded(cell: &str) -> &str {
    let guarded = cell.strip_prefix('\'').filter(|text| looks_like_formula(text));
    guarded.or_else(|| cell.strip_prefix("=\"")?.strip_suffix('"')).unwrap_or(cell)
}
