//! Past purchases. Each is saved together with its place in the kitchen's memory, so an import that is killed
//! halfway leaves whole rows, and running it again adds the rest.

use std::collections::BTreeMap;
use std::sync::Arc;

use dock_store::Writer;
use jiff::civil::Date;

use super::directory::Directory;
use super::{Changes, Fault, Lease, Options, Progress, Result, saving};

/// Fewer than of other rows, since each may rewrite a family's purchases while its kitchen is locked.
const ROWS_PER_WRITE: usize = 1000;

pub struct HistoryDraft {
    directory: Arc<Directory>,
    rows: Vec<Bought>,
    today: Date,
}

#[derive(Clone, Copy)]
struct Bought {
    kitchen: u32,
    product: u32,
    day: Date,
    packs: i64,
}

impl Bought {
    fn key(&self) -> (u32, u32, Date) {
        (self.kitchen, self.product, self.day)
    }

    fn ids<'a>(&self, directory: &'a Directory) -> (&'a str, Date, &'a str) {
        (directory.kitchen(self.kitchen), self.day, &directory.product(self.product).id)
    }
}

impl HistoryDraft {
    pub async fn open(lease: &Lease) -> Result<Self> {
        let today = lease.app.settings.calendar.today(lease.app.now());
        Ok(Self { directory: Directory::load(lease).await?, rows: Vec::new(), today })
    }

    pub fn add(&mut self, kitchen: &str, day: Date, product: &str, packs: i64) -> Result<(), Fault> {
        let (kitchen, product) = (self.directory.find_kitchen(kitchen)?, self.directory.find_product(product)?);
        self.rows.push(Bought { kitchen, product, day, packs });
        Ok(())
    }

    pub async fn finish(mut self, lease: &Lease, options: Options, progress: Progress<'_>) -> Result<Changes> {
        self.add_up();
        let mut changes = Changes::default();
        for batch in saving(&self.rows, ROWS_PER_WRITE, progress) {
            let (rows, directory) = (batch.to_vec(), Arc::clone(&self.directory));
            let stored = lease
                .app
                .store
                .read(move |tx| tx.history_packs(&rows.iter().map(|row| row.ids(&directory)).collect::<Vec<_>>()))
                .await?;
            let differing = batch.iter().zip(stored).filter(|(row, stored)| changes.count(*stored, row.packs));
            let rows: Vec<Bought> = differing.map(|(row, _)| *row).collect();
            if !options.dry_run && !rows.is_empty() {
                let (directory, today) = (Arc::clone(&self.directory), self.today);
                lease
                    .write(move |tx| {
                        let mut by_kitchen = rows.chunk_by(|a, b| a.kitchen == b.kitchen);
                        by_kitchen.try_for_each(|rows| save_for_kitchen(tx, &directory, rows, today))
                    })
                    .await?;
            }
        }
        Ok(changes)
    }

    /// Makes one row of those with the same kitchen, product and day.
    fn add_up(&mut self) {
        self.rows.sort_unstable_by_key(Bought::key);
        self.rows.dedup_by(|later, first| {
            let is_same = later.key() == first.key();
            if is_same {
                first.packs += later.packs;
            }
            is_same
        });
    }
}

fn save_for_kitchen(
    tx: &mut Writer<'_>,
    directory: &Directory,
    rows: &[Bought],
    today: Date,
) -> dock_store::Result<()> {
    let kitchen = directory.kitchen(rows[0].kitchen);
    let mut by_family = BTreeMap::<&str, Vec<&Bought>>::new();
    for row in rows {
        by_family.entry(&directory.product(row.product).family).or_default().push(row);
    }
    tx.lock_kitchen(kitchen)?;
    let stored = tx.purchases(kitchen, &by_family.keys().copied().collect::<Vec<_>>())?;
    for ((family, rows), mut purchases) in by_family.into_iter().zip(stored) {
        for row in rows {
            let product = &directory.product(row.product).id;
            tx.save_history(kitchen, row.day, product, row.packs)?;
            purchases.set_history(row.day, product, row.packs);
        }
        purchases.trim(today);
        tx.save_purchases(kitchen, family, &purchases)?;
    }
    Ok(())
}
