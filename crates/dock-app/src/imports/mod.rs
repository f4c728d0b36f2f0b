//! Applies an import. A draft takes the rows and checks them against what is stored, and only finishing it writes:
//! in short transactions, so that orders go on meanwhile.

mod catalogue;
mod deliveries;
mod directory;
mod history;
mod kitchens;
mod lease;
mod lexicon;
mod listing;
mod prices;
mod refiling;

pub use dock_advice::lexicon::Entry;
use dock_rules::text::thousands;
use serde::Serialize;

pub use self::catalogue::{CatalogueDraft, Gaps};
pub use self::deliveries::DeliveriesDraft;
pub use self::history::HistoryDraft;
pub use self::kitchens::KitchensDraft;
pub use self::lease::Lease;
pub use self::lexicon::LexiconDraft;
pub use self::listing::{Listing, listings};
pub use self::prices::PricesDraft;

/// Rows written in one transaction: a few milliseconds' worth.
const ROWS_PER_WRITE: usize = 2000;
/// `complete` retires more than this share only by force, since a cut file looks just like a shorter list.
const RETIRED_PCT_MAX: u64 = 10;

/// What is wrong with one row.
#[derive(Debug, PartialEq, Serialize)]
pub struct Fault {
    pub column: Option<&'static str>,
    pub cause: String,
}

impl Fault {
    pub fn new(column: &'static str, cause: impl Into<String>) -> Self {
        Self { column: Some(column), cause: cause.into() }
    }

    fn repeated(column: &'static str, what: &str, first_line: u64) -> Self {
        Self::new(column, format!("{what} is already on line {first_line}"))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(
        "The file omits {} of {}, which is more than {RETIRED_PCT_MAX} %. Nothing was changed. Add --force to retire them.",
        thousands(*omitted), thousands(*of)
    )]
    RetiresTooMany { omitted: u64, of: u64 },
    #[error("This import stalled, and another took its turn. Run it again.")]
    Overtaken,
    #[error(transparent)]
    App(#[from] crate::Error),
    #[error(transparent)]
    Store(#[from] dock_store::Fault),
}

type Result<T, E = ImportError> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// For another import to end.
    Waiting,
    Reading,
    Saving,
}

/// Hears of each step, and how much of it is done, from 0 to 1.
pub type Progress<'a> = &'a (dyn Fn(Step, f64) + Sync);

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub dry_run: bool,
    pub skip_bad_rows: bool,
    /// Retires the products, prices or lexicon entries that the file omits.
    pub complete: bool,
    pub force: bool,
}

impl Options {
    fn check_retiring(self, omitted: u64, of: u64) -> Result<()> {
        if omitted * 100 > of * RETIRED_PCT_MAX && !self.force {
            return Err(ImportError::RetiresTooMany { omitted, of });
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Changes {
    pub new: u64,
    pub changed: u64,
    pub unchanged: u64,
    pub retired: u64,
    #[serde(flatten)]
    pub gaps: Option<Gaps>,
}

impl Changes {
    /// Counts one row, and tells whether it needs saving.
    fn count<T: PartialEq>(&mut self, stored: Option<T>, given: T) -> bool {
        let (counter, differs) = match stored {
            None => (&mut self.new, true),
            Some(stored) if stored != given => (&mut self.changed, true),
            Some(_) => (&mut self.unchanged, false),
        };
        *counter += 1;
        differs
    }
}

/// `items` in batches, reporting the share that has been handed out.
fn saving<'a, T>(items: &'a [T], per_batch: usize, progress: Progress<'a>) -> impl Iterator<Item = &'a [T]> + Send
where
    T: Sync,
{
    items.chunks(per_batch).enumerate().map(move |(index, batch)| {
        progress(Step::Saving, (index * per_batch) as f64 / items.len() as f64);
        batch
    })
}
