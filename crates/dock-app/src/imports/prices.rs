//! Kitchens' own prices: those that differ are staged under the next version, which one transaction then raises.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use dock_rules::money::Cents;
use dock_rules::quote::OwnPrice;
use dock_store::{Counter, ImportMark, StoredPrice};

use super::directory::Directory;
use super::listing::check_price;
use super::{Changes, Fault, Lease, Options, Progress, ROWS_PER_WRITE, Result, saving};

const KITCHENS_PER_BATCH: usize = 50;

pub struct PricesDraft {
    directory: Arc<Directory>,
    /// For each kitchen, by product.
    lists: Vec<BTreeMap<u32, Listed>>,
}

struct Listed {
    line: u64,
    /// `None` for a bad row, which changes no price and retires none.
    price: Option<OwnPrice>,
}

#[derive(Clone, Copy)]
struct Update {
    kitchen: u32,
    product: u32,
    /// `None` retires the price.
    price: Option<OwnPrice>,
    version_in_force: i64,
}

impl PricesDraft {
    pub async fn open(lease: &Lease) -> Result<Self> {
        let directory = Directory::load(lease).await?;
        Ok(Self { lists: directory.kitchens.iter().map(|_| BTreeMap::new()).collect(), directory })
    }

    /// Takes a row even if its price could not be read, so that the price in force does not count as omitted.
    pub fn set(&mut self, line: u64, kitchen: &str, product: &str, cents: Result<Cents, Fault>) -> Result<(), Fault> {
        let (kitchen, product) = match (self.directory.find_kitchen(kitchen), self.directory.find_product(product)) {
            (Ok(kitchen), Ok(product)) => (kitchen, product),
            (Err(unknown), _) | (_, Err(unknown)) => return cents.and(Err(unknown)),
        };
        let listed = match self.lists[kitchen as usize].entry(product) {
            Entry::Occupied(first) => return Err(Fault::repeated("product", "this kitchen's price", first.get().line)),
            Entry::Vacant(new) => new.insert(Listed { line, price: None }),
        };
        let cents = cents?;
        check_price(self.directory.product(product), cents)?;
        listed.price = Some(OwnPrice { cents, unit: self.directory.product(product).price_unit });
        Ok(())
    }

    pub async fn finish(self, lease: &Lease, options: Options, progress: Progress<'_>) -> Result<Changes> {
        let version = lease.app.store.read(|tx| tx.version(Counter::Prices)).await?;
        let (changes, updates) = self.compare(lease, version, options).await?;
        if !options.dry_run && !updates.is_empty() {
            self.discard_staged(lease, version).await?;
            self.save(lease, version + 1, &updates, progress).await?;
        }
        Ok(changes)
    }

    async fn compare(&self, lease: &Lease, version: i64, options: Options) -> Result<(Changes, Vec<Update>)> {
        let (mut changes, mut updates, mut in_force) = (Changes::default(), Vec::new(), 0);
        let concerned = |&kitchen: &u32| options.complete || !self.lists[kitchen as usize].is_empty();
        let kitchens: Vec<u32> = (0..self.lists.len() as u32).filter(concerned).collect();
        for batch in kitchens.chunks(KITCHENS_PER_BATCH) {
            let ids: Vec<String> = batch.iter().map(|&kitchen| self.directory.kitchen(kitchen).to_owned()).collect();
            let stored_lists = lease.app.store.read(move |tx| tx.price_lists(&ids, version)).await?;
            for (&kitchen, mut stored) in batch.iter().zip(stored_lists) {
                in_force += stored.values().filter(|stored| stored.price.is_some()).count() as u64;
                for (&product, listed) in &self.lists[kitchen as usize] {
                    let old = stored.remove(&self.directory.product(product).id).unwrap_or_default();
                    if listed.price.is_some_and(|price| changes.count(old.price, price)) {
                        updates.push(Update { kitchen, product, price: listed.price, version_in_force: old.version });
                    }
                }
                let omitted = stored.iter().filter(|(_, old)| options.complete && old.price.is_some());
                for (product, old) in omitted.filter_map(|(id, old)| Some((self.directory.find_product(id).ok()?, old)))
                {
                    changes.retired += 1;
                    updates.push(Update { kitchen, product, price: None, version_in_force: old.version });
                }
            }
        }
        options.check_retiring(changes.retired, in_force)?;
        Ok((changes, updates))
    }

    /// What a killed import staged would otherwise come into force with the next version.
    async fn discard_staged(&self, lease: &Lease, version: i64) -> Result<()> {
        if lease.app.store.read(|tx| tx.import_mark(ImportMark::PricesStaged)).await? != 0 {
            for kitchens in self.directory.kitchens.chunks(KITCHENS_PER_BATCH) {
                let kitchens = kitchens.to_vec();
                lease.write(move |tx| kitchens.iter().try_for_each(|id| tx.discard_prices_after(id, version))).await?;
            }
        }
        Ok(())
    }

    async fn save(&self, lease: &Lease, version: i64, updates: &[Update], progress: Progress<'_>) -> Result<()> {
        lease.write(|tx| tx.set_import_mark(ImportMark::PricesStaged, 1)).await?;
        for batch in saving(updates, ROWS_PER_WRITE, progress) {
            let (batch, directory) = (batch.to_vec(), Arc::clone(&self.directory));
            lease
                .write(move |tx| {
                    batch.iter().try_for_each(|&Update { kitchen, product, price, version_in_force }| {
                        let (kitchen, product) = (directory.kitchen(kitchen), &directory.product(product).id);
                        tx.stage_price(kitchen, product, StoredPrice { price, version }, version_in_force)
                    })
                })
                .await?;
        }
        lease
            .write(|tx| {
                tx.raise_version(Counter::Prices).and_then(|()| tx.set_import_mark(ImportMark::PricesStaged, 0))
            })
            .await
    }
}
