//! XLSX, streamed cell by cell, with each value turned into the text that its author meant.

use std::io::Cursor;
use std::ops::ControlFlow;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use csv::StringRecord;
use dock_rules::text::listed;

use super::cells::quoted;
use super::{Record, Source, Unreadable, composed, is_blank};

/// As many as a spreadsheet has.
const COLUMNS_MAX: usize = 16_384;
/// A spreadsheet keeps 15 digits of a number.
const EXACT_BELOW: f64 = 1e15;

pub struct Workbook<'a> {
    file: Xlsx<Cursor<&'a [u8]>>,
    sheets: Vec<String>,
}

impl From<XlsxError> for Unreadable {
    fn from(error: XlsxError) -> Self {
        Self(format!("This is not a readable XLSX workbook ({error}). Save it again as XLSX or CSV."))
    }
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Unreadable> {
        let file = Xlsx::new(Cursor::new(bytes))?;
        let shown = file.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
        let sheets = shown.filter(|sheet| sheet.typ == SheetType::WorkSheet).map(|sheet| sheet.name.clone()).collect();
        Ok(Self { file, sheets })
    }
}

impl Source for Workbook<'_> {
    fn layouts(&self) -> usize {
        self.sheets.len()
    }

    fn scan(&mut self, layout: usize, visit: &mut dyn FnMut(Record) -> ControlFlow<()>) -> Result<(), Unreadable> {
        let mut reader = self.file.worksheet_cells_reader(&self.sheets[layout])?;
        let rows = f64::from(reader.dimensions().end.0) + 1.0;
        let mut cells = StringRecord::new();
        let mut next = reader.next_cell_with_style_id()?;
        while let Some(row) = next.as_ref().map(|(cell, _)| cell.get_position().0) {
            cells.clear();
            while let Some((cell, style)) = next.take_if(|(cell, _)| cell.get_position().0 == row) {
                let column = (cell.get_position().1 as usize).min(COLUMNS_MAX);
                cells.extend(std::iter::repeat_n("", column.saturating_sub(cells.len())));
                let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
                cells.push_field(&text(cell.get_value(), format.map_or("", |format| &format.format_code)));
                next = reader.next_cell_with_style_id()?;
            }
            let share_read = (f64::from(row) / rows).min(1.0);
            let record = Record { line: u64::from(row) + 1, cells: &cells, share_read, has_open_quote: false };
            if !is_blank(&cells) && visit(record).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn check_rivals(&self, layouts: &[usize]) -> Result<(), Unreadable> {
        if layouts.len() < 2 {
            return Ok(());
        }
        let sheets = listed(layouts.iter().map(|&layout| quoted(&self.sheets[layout])), "and");
        Err(Unreadable(format!("The sheets {sheets} could each be the list. Hide or remove all but one.")))
    }

    fn separator(&self, _: usize) -> Option<u8> {
        None
    }
}

fn text(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => composed(text).into_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => composed(text).into_owned(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Int(number) => number_text(*number as f64, format),
        DataRef::Float(number) => number_text(*number, format),
        DataRef::DateTime(moment) => moment_text(moment),
        DataRef::Error(error) => error.to_string(),
    }
}

/// A cell shown as `13,5 %` holds 0.135, and one shown as `007` holds 7.
fn number_text(number: f64, format: &str) -> String {
    // A quoted or escaped sign is only a label, and scales nothing.
    let is_percent = format.split('"').step_by(2).any(|code| code.replace("\\%", "").contains('%'));
    let without_noise = |number: f64| format!("{number:.14e}").parse().unwrap_or(number);
    if is_percent {
        format!("{}%", without_noise(number * 100.0))
    } else if number.abs() >= EXACT_BELOW {
        format!("{number:E}").replace('E', "E+")
    } else if number.fract() == 0.0 {
        let width = if format.bytes().all(|code| code == b'0') { format.len() } else { 0 };
        format!("{number:0width$}")
    } else {
        without_noise(number).to_string()
    }
}

fn moment_text(moment: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    if moment.as_f64() < 1.0 {
        format!("{hour:02}:{minute:02}:{second:02}")
    } else {
        format!("{year:04}-{month:02}-{day:02}")
    }
}
