//! An import of products that tells, product by product, what it changes.

use std::sync::Arc;

use dock_app::App;
use dock_app::imports::{CatalogueDraft, Fault, Lease, Listing};

use super::{Changes, Error, Import, ProductColumn, Reading, rows};
use crate::table::{Row, Table};

/// The rest are only counted.
const PRODUCTS_TOLD_MAX: usize = 200;

pub struct Review {
    /// Of the catalogue that the file was compared with.
    pub version: i64,
    pub changes: Changes,
    pub reading: Reading,
    pub products: Vec<ProductChange>,
}

impl Review {
    /// How many more products change than are told.
    pub fn untold(&self) -> u64 {
        (self.changes.new + self.changes.changed + self.changes.retired).saturating_sub(self.products.len() as u64)
    }
}

pub struct ProductChange {
    pub id: String,
    pub name: String,
    pub is_new: bool,
    pub cells: Vec<CellChange>,
}

/// In the words of an export.
pub struct CellChange {
    pub column: &'static str,
    pub before: String,
    pub after: String,
}

impl ProductChange {
    fn between(before: &Listing, after: &Listing, columns: impl Iterator<Item = ProductColumn>) -> Option<Self> {
        let is_new = before.product.name.is_empty();
        let cells = columns.filter(|column| !(is_new && *column == ProductColumn::Name)).map(|column| CellChange {
            column: column.into(),
            before: column.write(before),
            after: column.write(after),
        });
        let cells = Vec::from_iter(cells.filter(|cell| cell.before != cell.after));
        let (id, name) = (after.product.id.clone(), after.product.name.clone());
        (!cells.is_empty()).then_some(Self { id, name, is_new, cells })
    }
}

impl Import<'_> {
    /// As [`Self::run`], for products. With `version`, it refuses to change any other version of the catalogue.
    pub async fn review(&self, app: &Arc<App>, version: Option<i64>) -> Result<Review, Error> {
        let lease = Lease::take(app, self.progress).await?;
        let outcome = self.review_under(&lease, version).await;
        lease.release().await;
        outcome
    }

    async fn review_under(&self, lease: &Lease, expected: Option<i64>) -> Result<Review, Error> {
        let mut draft = CatalogueDraft::open(lease).await?;
        let (version, mut products) = (draft.version(), Vec::new());
        if expected.is_some_and(|expected| expected != version) {
            return Err(Error::NotAsPreviewed);
        }
        let table = Table { bytes: self.bytes, mappings: self.mappings, progress: &|_| () };
        let reading = self.accept(table.read(|row| take(row, &mut draft, &mut products))?)?;
        let omitted = draft.omitted().filter(|_| self.options.complete).take(PRODUCTS_TOLD_MAX).filter_map(|product| {
            let before = Listing { product: product.clone(), ..Listing::default() };
            let mut after = before.clone();
            after.product.retired = true;
            ProductChange::between(&before, &after, [ProductColumn::Active].into_iter())
        });
        let products = omitted.chain(products).collect();
        Ok(Review { version, changes: draft.finish(lease, self.options, self.progress).await?, reading, products })
    }
}

fn take(row: &Row<ProductColumn>, draft: &mut CatalogueDraft, told: &mut Vec<ProductChange>) -> Result<(), Fault> {
    if told.len() == PRODUCTS_TOLD_MAX {
        return rows::product(row, draft);
    }
    let mut change = None;
    rows::product_with(row, draft, |listing| {
        let before = listing.clone();
        rows::read_product(row, listing)?;
        change = ProductChange::between(&before, listing, row.columns());
        Ok(())
    })?;
    told.extend(change);
    Ok(())
}
