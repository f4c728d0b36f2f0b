//! The rows of a file of deliveries.

use dock_app::deliveries::{Outcome, Report, ReportedLine};
use dock_app::imports::{DeliveriesDraft, Fault};
use dock_rules::quote::PACKS_MAX;
use dock_rules::reading::exact;

use crate::table::{Column, Row, cells};

const KILOS_MAX: f64 = 1e7;
const UNDER_A_TONNE: f64 = 999.999;

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum DeliveryColumn {
    Order,
    Product,
    Quantity,
    Lot,
    Weight,
    Status,
    Date,
    Reason,
}

impl Column for DeliveryColumn {
    const REQUIRED: &[Self] = &[Self::Order, Self::Product, Self::Quantity];
    const OTHER_NAMES: &str = concat!(include_str!("kitchen-headers.txt"), include_str!("delivery-headers.txt"));
}

pub fn add(row: &Row<DeliveryColumn>, draft: &mut DeliveriesDraft) -> Result<(), Fault> {
    draft.add(row.text(DeliveryColumn::Order), report(row))
}

fn report(row: &Row<DeliveryColumn>) -> Result<Report, Fault> {
    use DeliveryColumn::*;
    row.required(Order, cells::id)?;
    let outcome = row.optional(Status, outcome)?;
    // Only a row that states a status may speak of the whole order, so an empty cell never passes for a full delivery.
    let is_of_whole_order = outcome.is_some() && [Product, Quantity, Lot, Weight].map(|at| row.text(at)) == [""; 4];
    let line = || {
        Ok(ReportedLine {
            product_id: row.required(Product, cells::id)?.to_owned(),
            packs: row.required(Quantity, |text| cells::whole(text, PACKS_MAX))?,
            lot: row.optional(Lot, cells::id)?.map(str::to_owned),
            weight_grams: row.optional(Weight, grams)?,
        })
    };
    let outcome = outcome.unwrap_or_default();
    Ok(Report {
        outcome,
        lines: if is_of_whole_order { Vec::new() } else { vec![line()?] },
        delivered_on: row.optional(Date, cells::date)?.filter(|_| outcome == Outcome::Delivered),
        reason: row.optional(Reason, cells::text)?,
    })
}

fn outcome(text: &str) -> Result<Outcome, String> {
    match text.to_lowercase().as_str() {
        "delivered" | "toimitettu" | "levererad" => Ok(Outcome::Delivered),
        "confirmed" | "vahvistettu" | "bekräftad" => Ok(Outcome::Confirmed),
        "rejected" | "hylätty" | "avvisad" => Ok(Outcome::Rejected),
        _ => Err("is not delivered, confirmed or rejected".into()),
    }
}

/// Scales print three decimals, so `7.430` is not 7430. A misreading would be too far from the nominal weight to pass.
fn grams(kilos: &str) -> Result<i64, String> {
    let up_to = |max| cells::number(kilos, max, &["kg"]);
    exact(up_to(UNDER_A_TONNE).or_else(|_| up_to(KILOS_MAX))?, 1000).ok_or_else(|| "has a fraction of a gram".into())
}
