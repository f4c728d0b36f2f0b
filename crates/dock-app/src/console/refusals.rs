//! How often each rule refuses, over all kitchens.

use dock_rules::calendar::days_after;
use dock_rules::rule::Rule;
use jiff::civil::Date;

use crate::{App, Desk, Result};

pub const DAYS_COUNTED: i32 = 7;
const STRIPES: i64 = 64;

/// The rules that draw on a kitchen's memory go by one name, which tells nothing of it.
pub fn public_name(rule: Rule) -> String {
    if rule.is_private() { "private".to_owned() } else { rule.to_string() }
}

pub(crate) fn count(desk: &mut Desk<'_, '_>, rule: Rule) -> Result<()> {
    let today = desk.app.settings.calendar.today(desk.now);
    Ok(desk.tx.count_refusal(today, &public_name(rule), fastrand::i64(0..STRIPES))?)
}

fn first_day_counted(app: &App) -> Date {
    days_after(app.settings.calendar.today(app.now()), 1 - DAYS_COUNTED)
}

/// Each rule's public name with its count, the commonest first.
pub async fn by_rule(app: &App) -> Result<Vec<(String, i64)>> {
    let since = first_day_counted(app);
    Ok(app.store.read(move |tx| tx.refusals_since(since)).await?)
}

pub(crate) async fn sweep(app: &App) -> Result<()> {
    let before = first_day_counted(app);
    Ok(app.store.write(move |tx| tx.delete_refusal_counts(before)).await?)
}
