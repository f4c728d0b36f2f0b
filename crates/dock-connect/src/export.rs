//! The catalogue as CSV that imports again unchanged.

use std::borrow::Borrow;
use std::io::{self, Write};

use dock_app::imports::Listing;
use dock_rules::money::Cents;
use strum::VariantArray;

use crate::import::ProductColumn;
use crate::table::formula::guarded;

pub fn products(listings: &[Listing], out: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(ProductColumn::VARIANTS.iter().map(<&str>::from)).map_err(io_error)?;
    for listing in listings {
        csv.write_record(ProductColumn::VARIANTS.iter().map(|column| guarded(&column.write(listing)).into_owned()))
            .map_err(io_error)?;
    }
    csv.flush()
}

/// Euros with two decimals, as programs read them. Exported amounts are never negative.
pub(crate) fn amount(cents: impl Borrow<Cents>) -> String {
    format!("{}.{:02}", cents.borrow() / 100, cents.borrow() % 100)
}

/// Keeps the kind, which the library's own conversion loses.
pub(crate) fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
