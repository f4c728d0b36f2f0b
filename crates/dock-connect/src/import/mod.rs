//! Imports a file of products, prices, history, kitchens, deliveries or lexicon entries.

mod delivery_rows;
mod product_columns;
mod review;
mod rows;

use std::collections::BTreeSet;
use std::sync::Arc;

use dock_app::App;
use dock_app::imports::{
    CatalogueDraft, DeliveriesDraft, HistoryDraft, ImportError, KitchensDraft, Lease, LexiconDraft, PricesDraft,
};
pub use dock_app::imports::{Changes, Gaps, Options, Progress, Step};
use dock_rules::text::counted;
use serde::Serialize;

pub(crate) use self::product_columns::ProductColumn;
pub use self::review::Review;
pub use self::rows::term_cents;
pub use crate::table::{BadRow, FILE_BYTES_MAX, Mapping, Reading, cells::quoted};
use crate::table::{Table, Unreadable};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::Display, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Products,
    Prices,
    History,
    Kitchens,
    Deliveries,
    Lexicon,
}

impl Kind {
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("--complete is for products, prices and the lexicon: {0} cannot be retired.")]
    NothingToRetire(Kind),
    #[error("The catalogue or the file has changed since the preview.")]
    NotAsPreviewed,
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("{} of {}. Nothing was changed.", counted(.0.bad_rows.len(), "bad row"), .0.rows)]
    BadRows(Reading),
    #[error(transparent)]
    Import(#[from] ImportError),
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub kind: Kind,
    pub dry_run: bool,
    #[serde(flatten)]
    pub changes: Changes,
    #[serde(flatten)]
    pub reading: Reading,
}

pub struct Import<'a> {
    pub kind: Kind,
    /// The content of a CSV or XLSX file.
    pub bytes: &'a [u8],
    pub mappings: &'a [Mapping],
    pub options: Options,
    pub progress: Progress<'a>,
}

impl<'a> Import<'a> {
    /// An import with no options, that reports no progress.
    pub fn of(kind: Kind, bytes: &'a [u8]) -> Self {
        Self { kind, bytes, mappings: &[], options: Options::default(), progress: &|_, _| () }
    }

    /// Reading holds the calling thread, so the runtime needs another for the lease's heartbeat.
    pub async fn run(&self, app: &Arc<App>) -> Result<Summary, Error> {
        if self.options.complete && matches!(self.kind, Kind::History | Kind::Kitchens | Kind::Deliveries) {
            return Err(Error::NothingToRetire(self.kind));
        }
        let lease = Lease::take(app, self.progress).await?;
        let outcome = self.apply(&lease).await;
        lease.release().await;
        outcome.map(|(reading, changes)| Summary { kind: self.kind, dry_run: self.options.dry_run, changes, reading })
    }

    async fn apply(&self, lease: &Lease) -> Result<(Reading, Changes), Error> {
        let Self { bytes, mappings, options, progress, .. } = *self;
        progress(Step::Reading, 0.0);
        let table = Table { bytes, mappings, progress: &|share| progress(Step::Reading, share) };
        Ok(match self.kind {
            Kind::Products => {
                let mut draft = CatalogueDraft::open(lease).await?;
                let reading = self.accept(table.read(|row| rows::product(row, &mut draft))?)?;
                (reading, draft.finish(lease, options, progress).await?)
            }
            Kind::Prices => {
                let mut draft = PricesDraft::open(lease).await?;
                let reading = self.accept(table.read(|row| rows::price(row, &mut draft))?)?;
                (reading, draft.finish(lease, options, progress).await?)
            }
            Kind::History => {
                let mut draft = HistoryDraft::open(lease).await?;
                let reading = self.accept(table.read(|row| rows::history(row, &mut draft))?)?;
                (reading, draft.finish(lease, options, progress).await?)
            }
            Kind::Lexicon => {
                let mut draft = LexiconDraft::open(lease).await?;
                let reading = self.accept(table.read(|row| rows::lexicon_entry(row, &mut draft))?)?;
                (reading, draft.finish(lease, options, progress).await?)
            }
            Kind::Deliveries => {
                // Read twice: a row can be judged only once its order is loaded.
                let mut order_ids = BTreeSet::new();
                table.read(|row| {
                    order_ids.insert(row.text(delivery_rows::DeliveryColumn::Order).to_owned());
                    Ok(())
                })?;
                let mut draft = DeliveriesDraft::open(lease, order_ids).await?;
                let reading = self.accept(table.read(|row| delivery_rows::add(row, &mut draft))?)?;
                (reading, draft.finish(lease, options, progress).await?)
            }
            Kind::Kitchens => {
                let mut draft = KitchensDraft::open(lease).await?;
                let reading = self.accept(table.read(|row| rows::kitchen(row, &mut draft))?)?;
                (reading, draft.finish(lease, options, progress).await?)
            }
        })
    }

    /// A file with no good row is the wrong file, even when bad rows may be skipped.
    fn accept(&self, reading: Reading) -> Result<Reading, Error> {
        let bad_rows = reading.bad_rows.len() as u64;
        let may_go_on = bad_rows == 0 || (self.options.skip_bad_rows && bad_rows < reading.rows);
        if may_go_on { Ok(reading) } else { Err(Error::BadRows(reading)) }
    }
}
