//! Finds the header row, and tells which of Dock's columns each of its cells names.

use std::ops::ControlFlow;
use std::str::FromStr;

use csv::StringRecord;
use dock_rules::reading::list_items;
use dock_rules::text::{counted, listed, same_name};
use foldhash::HashMap;
use strum::VariantArray;

use super::cells::quoted;
use super::{Source, Unreadable};

/// How far down the header may be, below titles and notes.
const ROWS_SEARCHED: usize = 50;
/// What `--map` calls a column that is not to be read.
const IGNORE: &str = "ignore";

/// The columns of one kind of file.
pub trait Column: Copy + PartialEq + Into<&'static str> + VariantArray {
    /// Those without which a row means nothing.
    const REQUIRED: &[Self];
    /// Lines of `column: other name, other name`.
    const OTHER_NAMES: &str;
    /// Parts of headers that are too important to be ignored unless `--map` says so.
    const NEVER_IGNORED: &[&str] = &[];
}

/// `THEIR HEADER=column`.
#[derive(Clone, Debug)]
pub struct Mapping {
    theirs: String,
    ours: String,
}

impl FromStr for Mapping {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (theirs, ours) = text.rsplit_once('=').ok_or("write it as \"THEIR HEADER=column\"")?;
        Ok(Self { theirs: theirs.trim().to_owned(), ours: ours.trim().to_owned() })
    }
}

pub struct Header<C> {
    pub line: u64,
    pub cells: StringRecord,
    /// Each column that is read, with the index of its cell.
    pub columns: Vec<(C, usize)>,
    /// The number of cells up to the last one with a name.
    named_width: usize,
}

impl<C: Column> Header<C> {
    /// The layout and the row that name the most columns. Counting separators instead would trip on decimal commas.
    pub(super) fn find(source: &mut impl Source, mappings: &[Mapping]) -> Result<(usize, Self), Unreadable> {
        let names = Names::new(mappings)?;
        let mut found = Vec::new();
        for layout in 0..source.layouts() {
            let mut rows = Vec::new();
            source.scan(layout, &mut |record| {
                rows.push(names.header(record.line, record.cells));
                if rows.len() < ROWS_SEARCHED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            found.extend(rows.into_iter().rev().max_by_key(Self::rank).map(|header| (layout, header)));
        }
        let usable = found.iter().filter(|(_, header)| header.missing().is_empty());
        source.check_rivals(&usable.map(|&(layout, _)| layout).collect::<Vec<_>>())?;
        let best = found.into_iter().rev().max_by_key(|(_, header)| header.rank());
        let (layout, header) = best.ok_or_else(|| Unreadable("The file is empty.".into()))?;
        header.check(mappings).map_err(|cause| Unreadable(format!("The header on line {} {cause}.", header.line)))?;
        Ok((layout, header))
    }

    fn rank(&self) -> (bool, usize) {
        (self.missing().is_empty(), self.columns.len())
    }

    fn missing(&self) -> Vec<&'static str> {
        let is_missing = |column: &&C| self.columns.iter().all(|(own, _)| own != *column);
        C::REQUIRED.iter().filter(is_missing).map(|&column| column.into()).collect()
    }

    fn check(&self, mappings: &[Mapping]) -> Result<(), String> {
        if let Some(unused) = mappings.iter().find(|map| !self.cells.iter().any(|cell| same_name(cell, &map.theirs))) {
            return Err(format!("has no {}, which --map names", quoted(&unused.theirs)));
        }
        let missing = self.missing();
        if let Some(first) = missing.first() {
            let missing = listed(&missing, "or");
            return Err(format!("has no column for {missing}. Name one with --map \"THEIR HEADER={first}\""));
        }
        for (position, &(column, index)) in self.columns.iter().enumerate() {
            if let Some(&(_, earlier)) = self.columns[..position].iter().find(|(own, _)| *own == column) {
                let [first, second] = [earlier, index].map(|index| quoted(&self.cells[index]));
                return Err(format!(
                    "names {} twice, as {first} and {second}. Remove one, or use --map \"THEIR HEADER={IGNORE}\"",
                    column.into()
                ));
            }
        }
        let is_mapped = |name: &String| mappings.iter().any(|map| same_name(name, &map.theirs));
        let matters = |name: &&String| C::NEVER_IGNORED.iter().any(|part| key(name).contains(part)) && !is_mapped(name);
        if let Some(name) = self.ignored().iter().find(matters) {
            return Err(format!(
                "has {}, which may be about allergens. Say what it is with --map \"{name}=allergens\", =traces or ={IGNORE}",
                quoted(name)
            ));
        }
        match self.ignored().first() {
            Some(other) if self.columns.len() == 1 => {
                Err(format!("has no column of values that Dock knows. Name one with --map \"{other}=COLUMN\""))
            }
            _ => Ok(()),
        }
    }

    pub fn ignored(&self) -> Vec<String> {
        let unread = self.cells.iter().enumerate().filter(|(index, _)| self.columns.iter().all(|(_, at)| at != index));
        unread.map(|(_, name)| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
    }

    /// Why a row's cells may not be under their own headers: an unquoted `2,4` shifts them, and a cut file loses them.
    pub fn misfit(&self, cells: &StringRecord, separator: Option<u8>) -> Option<String> {
        let is_short = self.columns.last().is_some_and(|&(_, last)| cells.len() <= last);
        let is_long = cells.iter().skip(self.named_width).any(|cell| !cell.trim().is_empty());
        let advice = match separator? {
            _ if is_short => "Write out its empty cells too",
            b',' if is_long || cells.len() > self.cells.len() => {
                "Put quotes around a value with a comma, such as \"2,4\""
            }
            _ if is_long => "Put quotes around a value that holds the separator",
            _ => return None,
        };
        let (own, named) = (counted(cells.len(), "cell"), self.named_width);
        Some(format!("the row has {own}, but the header names {named}. {advice}"))
    }
}

/// What each header means: a column, or `None` where it is to be ignored.
struct Names<C>(HashMap<String, Option<C>>);

impl<C: Column> Names<C> {
    fn new(mappings: &[Mapping]) -> Result<Self, Unreadable> {
        let column_named = |name: &str| C::VARIANTS.iter().copied().find(|&column| same_name(column.into(), name));
        let mut names: HashMap<_, _> = C::VARIANTS.iter().map(|&column| (key(column.into()), Some(column))).collect();
        for (name, others) in C::OTHER_NAMES.lines().filter_map(|line| line.split_once(':')) {
            if let Some(column) = column_named(name) {
                names.extend(list_items(others).map(|other| (key(other), Some(column))));
            }
        }
        let mut mapped = Vec::new();
        for Mapping { theirs, ours } in mappings {
            let column = column_named(ours);
            if column.is_none() && ours != IGNORE {
                let columns = listed(C::VARIANTS.iter().map(|&column| column.into()), "and");
                return Err(Unreadable(format!("--map names {}, but the columns are {columns}.", quoted(ours))));
            }
            names.retain(|_, usual| *usual != column);
            mapped.push((key(theirs), column));
        }
        names.extend(mapped);
        Ok(Self(names))
    }

    fn header(&self, line: u64, cells: &StringRecord) -> Header<C> {
        let columns = cells.iter().enumerate().filter_map(|(index, cell)| Some(((*self.0.get(&key(cell))?)?, index)));
        let named_width = cells.len() - cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count();
        Header { line, cells: cells.clone(), columns: columns.collect(), named_width }
    }
}

/// A header's letters and digits, less the currency: `Hinta (EUR)` is `hinta`, but `Hinta €/kg` is not.
fn key(name: &str) -> String {
    dock_rules::text::words(name).filter(|word| word != "eur").collect()
}
