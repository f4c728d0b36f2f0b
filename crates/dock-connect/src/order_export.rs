//! Orders as CSV, a row for each line.

use std::io::{self, Write};

use dock_app::App;
use dock_app::outbox::{self, Standing};
use jiff::civil::Date;

use crate::export::{amount, io_error};
use crate::table::formula::guarded;

/// A column's value, from the order and the index of the line.
type Cell = fn(&Standing, usize) -> String;

const COLUMNS: &[(&str, Cell)] = &[
    ("order", |at, _| at.order.order_id.clone()),
    ("status", |at, _| at.status.to_string()),
    ("kitchen", |at, _| at.order.kitchen.id.clone()),
    ("kitchen_name", |at, _| at.order.kitchen.name.clone()),
    ("placed_at", |at, _| format!("{:.0}", at.order.placed_at)),
    ("deliver_on", |at, _| at.order.basket.deliver_on.to_string()),
    ("reference", |at, _| at.order.markings.reference.clone().unwrap_or_default()),
    ("cost_centre", |at, _| at.order.markings.cost_centre.clone().unwrap_or_default()),
    ("replaces", |at, _| at.order.replaces.clone().unwrap_or_default()),
    ("line", |_, line| (line + 1).to_string()),
    ("product", |at, line| at.order.basket.lines[line].product_id.clone()),
    ("name", |at, line| at.order.basket.lines[line].name.clone()),
    ("pack", |at, line| at.order.basket.lines[line].pack_size.clone()),
    ("quantity", |at, line| at.order.basket.lines[line].quantity.to_string()),
    ("unit_price", |at, line| amount(at.order.basket.lines[line].unit_price_cents)),
    ("line_total", |at, line| amount(at.order.basket.lines[line].line_total_cents)),
    ("deposit", |at, line| amount(at.order.basket.lines[line].deposit.map_or(0, |deposit| deposit.total_cents))),
    ("vat", |at, line| f64::from(at.order.basket.lines[line].tax_rate_pct).to_string()),
    // On the first line alone, so that the column adds up.
    ("delivery_fee", |at, line| amount(if line == 0 { at.order.basket.delivery_fee_cents } else { 0 })),
];

/// Writes the orders that were committed for some delivery days, a page at a time, and says how many there were.
pub async fn write(app: &App, days: (Option<Date>, Option<Date>), out: impl Write) -> io::Result<usize> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(COLUMNS.iter().map(|(name, _)| name)).map_err(io_error)?;
    let (mut next, mut count) = (Some(String::new()), 0);
    while let Some(after_id) = next {
        let page;
        (page, next) = outbox::orders(app, days, after_id).await.map_err(io::Error::other)?;
        count += page.len();
        for standing in &page {
            for line in 0..standing.order.basket.lines.len() {
                let cells = COLUMNS.iter().map(|(_, cell)| guarded(&cell(standing, line)).into_owned());
                csv.write_record(cells).map_err(io_error)?;
            }
        }
    }
    csv.flush().map(|()| count)
}
