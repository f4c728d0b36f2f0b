//! A CSV or XLSX file as rows under named columns.

pub mod cells;
mod delimited;
pub mod formula;
mod header;
mod workbook;

use std::borrow::Cow;
use std::fmt;
use std::ops::ControlFlow;

use csv::StringRecord;
use dock_app::imports::Fault;
use dock_rules::text::thousands;
use icu_normalizer::ComposingNormalizerBorrowed;
use serde::Serialize;

use self::header::Header;
pub use self::header::{Column, Mapping};

pub const FILE_BYTES_MAX: u64 = 1 << 30;
const ROWS_MAX: u64 = 20_000_000;
const ROWS_PER_PROGRESS: u64 = 1024;

/// Why none of a file can be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(pub String);

#[derive(Debug, Serialize)]
pub struct BadRow {
    pub line: u64,
    #[serde(flatten)]
    pub fault: Fault,
}

impl fmt::Display for BadRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fault.column {
            Some(column) => write!(f, "line {}, {column}: {}", self.line, self.fault.cause),
            None => write!(f, "line {}: {}", self.line, self.fault.cause),
        }
    }
}

/// What reading a file found, apart from its values.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub rows: u64,
    pub ignored_columns: Vec<String>,
    pub bad_rows: Vec<BadRow>,
}

/// A row of a file, before its columns are known.
struct Record<'a> {
    line: u64,
    cells: &'a StringRecord,
    /// How much of the file lies before it, from 0 to 1.
    share_read: f64,
    has_open_quote: bool,
}

/// A file that can be laid out as rows in several ways: by one of the usual separators, or by one of its sheets.
trait Source {
    fn layouts(&self) -> usize;

    fn scan(&mut self, layout: usize, visit: &mut dyn FnMut(Record) -> ControlFlow<()>) -> Result<(), Unreadable>;

    /// Refuses a file in which several `layouts` have a header, where that leaves the choice in doubt.
    fn check_rivals(&self, layouts: &[usize]) -> Result<(), Unreadable>;

    /// The character between cells, where a row spells out its empty cells too.
    fn separator(&self, layout: usize) -> Option<u8>;
}

pub struct Row<'a, C> {
    pub line: u64,
    cells: &'a StringRecord,
    header: &'a Header<C>,
    misfit: Option<String>,
}

impl<C: Column> Row<'_, C> {
    /// The file's columns, from left to right.
    pub fn columns(&self) -> impl Iterator<Item = C> {
        self.header.columns.iter().map(|&(column, _)| column)
    }

    pub fn has(&self, column: C) -> bool {
        self.columns().any(|own| own == column)
    }

    /// A cell as it stands, unchecked.
    pub fn text(&self, column: C) -> &str {
        let index = self.header.columns.iter().find(|(own, _)| *own == column);
        formula::unguarded(index.and_then(|&(_, index)| self.cells.get(index)).unwrap_or("").trim())
    }

    /// A cell's value, or `None` where it is empty. `read` gives a cause that follows the quoted cell.
    pub fn optional<'r, T>(
        &'r self,
        column: C,
        read: impl FnOnce(&'r str) -> Result<T, String>,
    ) -> Result<Option<T>, Fault> {
        if let Some(cause) = &self.misfit {
            return Err(Fault { column: None, cause: cause.clone() });
        }
        let text = self.text(column);
        let value = || cells::check_legible(text).and_then(|()| read(text));
        let fault = |cause| Fault::new(column.into(), format!("{} {cause}", cells::quoted(text)));
        (!text.is_empty()).then(value).transpose().map_err(fault)
    }

    pub fn required<'r, T>(&'r self, column: C, read: impl FnOnce(&'r str) -> Result<T, String>) -> Result<T, Fault> {
        self.optional(column, read)?.ok_or_else(|| Fault::new(column.into(), "the cell is empty"))
    }
}

/// A file, and how to read it.
pub struct Table<'a> {
    pub bytes: &'a [u8],
    pub mappings: &'a [Mapping],
    /// Hears how much of the file has been read, from 0 to 1.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl Table<'_> {
    /// Hands each row below the header to `take`, and collects the faults that it finds.
    pub fn read<C: Column>(&self, take: impl FnMut(&Row<C>) -> Result<(), Fault>) -> Result<Reading, Unreadable> {
        match self.bytes {
            [b'P', b'K', 3, 4, ..] => self.read_from(workbook::Workbook::open(self.bytes)?, take),
            [0xD0, 0xCF, 0x11, 0xE0, ..] => {
                Err(Unreadable("This is an XLS or a password-protected workbook. Save it as XLSX or CSV.".into()))
            }
            _ => self.read_from(delimited::Delimited::decode(self.bytes), take),
        }
    }

    fn read_from<C: Column>(
        &self,
        mut source: impl Source,
        mut take: impl FnMut(&Row<C>) -> Result<(), Fault>,
    ) -> Result<Reading, Unreadable> {
        let (layout, header) = Header::<C>::find(&mut source, self.mappings)?;
        let mut reading = Reading { ignored_columns: header.ignored(), ..Reading::default() };
        let separator = source.separator(layout);
        let mut stop = None;
        source.scan(layout, &mut |Record { line, cells, share_read, has_open_quote }| {
            // Printed lists repeat their header on each page.
            if line <= header.line || *cells == header.cells {
                return ControlFlow::Continue(());
            }
            reading.rows += 1;
            if has_open_quote {
                stop =
                    Some(format!("A quote on line {line} is not closed, so the rows after it cannot be told apart."));
            } else if reading.rows > ROWS_MAX {
                stop = Some(format!("The file has more than {} rows. Split it.", thousands(ROWS_MAX)));
            }
            if reading.rows.is_multiple_of(ROWS_PER_PROGRESS) {
                (self.progress)(share_read);
            }
            if let Err(fault) = take(&Row { line, cells, header: &header, misfit: header.misfit(cells, separator) }) {
                reading.bad_rows.push(BadRow { line, fault });
            }
            if stop.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        stop.map_or(Ok(reading), |cause| Err(Unreadable(cause)))
    }
}

/// Some systems write `ä` as a letter and a mark, which would match no header, allergen or search.
fn composed(text: &str) -> Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfc().normalize(text)
}

fn is_blank(cells: &StringRecord) -> bool {
    cells.as_slice().trim().is_empty()
}

#[cfg(test)]
mod tests;
