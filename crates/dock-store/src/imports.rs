//! What imports read and stage. Nothing staged is seen by an order until a version is raised.

use dock_rules::product::Product;
use dock_rules::purchases::Purchases;
use dock_rules::quote::OwnPrice;
use dock_rules::stock::{Count, Stock};
use foldhash::HashMap;
use jiff::civil::Date;

use crate::Result;
use crate::catalogue::stock;
use crate::sql::{Dialect, Reader, Writer, json, params};

/// What one import leaves in `meta` for the next. Each is 0 until it is set.
#[derive(Clone, Copy, Debug)]
pub enum ImportMark {
    /// The token of the import that holds the lease.
    Holder,
    /// Grows while the holder is alive.
    Heartbeat,
    /// Prices may be staged that no version has taken up.
    PricesStaged,
    /// Purchases may lie under a family that their product has left.
    RefilingDue,
}

impl ImportMark {
    fn name(self) -> &'static str {
        match self {
            Self::Holder => "import_holder",
            Self::Heartbeat => "import_heartbeat",
            Self::PricesStaged => "import_prices_staged",
            Self::RefilingDue => "import_refiling_due",
        }
    }
}

/// A kitchen's price in force. Without a price it is a retirement.
#[derive(Clone, Copy, Debug, Default)]
pub struct StoredPrice {
    pub price: Option<OwnPrice>,
    pub version: i64,
}

/// Products as JSON, made ahead so that the transaction which stores them stays short.
pub struct CatalogueChunk(String);

impl CatalogueChunk {
    pub fn of(products: &[Product]) -> Self {
        Self(json(&products))
    }
}

impl Reader<'_> {
    pub fn import_mark(&mut self, mark: ImportMark) -> Result<i64> {
        Ok(self.one("SELECT value FROM meta WHERE name = $1", &params![mark.name()], |row| row.int(0))?.unwrap_or(0))
    }

    pub fn all_stock(&mut self) -> Result<HashMap<String, Stock>> {
        let sql = "SELECT counted_packs, restock_on, count_number, waiting_packs, committed_packs, recalls, product FROM stock";
        Ok(self.all(sql, &[], |row| Ok((row.string(6)?, stock(row)?)))?.into_iter().collect())
    }

    pub fn kitchen_ids(&mut self) -> Result<Vec<String>> {
        self.all("SELECT id FROM kitchens", &[], |row| row.string(0))
    }

    /// Each kitchen's prices as of `version`, by product.
    pub fn price_lists(&mut self, kitchens: &[String], version: i64) -> Result<Vec<HashMap<String, StoredPrice>>> {
        let sql = "SELECT cents, unit, product, version FROM prices WHERE kitchen = $1 AND version <= $2
            ORDER BY product, version";
        let batch: Vec<_> = kitchens.iter().map(|kitchen| params![kitchen, version]).collect();
        let mut lists = vec![HashMap::default(); kitchens.len()];
        self.0.query(sql, &batch.iter().map(|params| &params[..]).collect::<Vec<_>>(), &mut |index, row| {
            lists[index]
                .insert(row.string(2)?, StoredPrice { price: crate::catalogue::own_price(row)?, version: row.int(3)? });
            Ok(())
        })?;
        Ok(lists)
    }

    /// The packs in the history for each kitchen, day and product.
    pub fn history_packs(&mut self, keys: &[(&str, Date, &str)]) -> Result<Vec<Option<i64>>> {
        let days: Vec<String> = keys.iter().map(|(_, day, _)| day.to_string()).collect();
        let batch = keys.iter().zip(&days).map(|(&(kitchen, _, product), day)| params![kitchen, day, product]);
        self.one_each("SELECT packs FROM history WHERE kitchen = $1 AND day = $2 AND product = $3", batch, |row| {
            row.int(0)
        })
    }

    pub fn purchases_by_family(&mut self, kitchen: &str) -> Result<Vec<(String, Purchases)>> {
        let sql = "SELECT family, body FROM purchases WHERE kitchen = $1";
        self.all(sql, &params![kitchen], |row| Ok((row.string(0)?, row.json(1)?)))
    }

    pub fn kitchens_with_purchases(&mut self) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT kitchen FROM purchases", &[], |row| row.string(0))
    }
}

impl Writer<'_> {
    /// Reads a mark, and keeps other imports from it until the transaction ends.
    pub fn lock_import_mark(&mut self, mark: ImportMark) -> Result<i64> {
        let sql = "INSERT INTO meta (name, value) VALUES ($1, 0)
            ON CONFLICT (name) DO UPDATE SET value = meta.value RETURNING value";
        Ok(self.one(sql, &params![mark.name()], |row| row.int(0))?.unwrap_or(0))
    }

    pub fn set_import_mark(&mut self, mark: ImportMark, value: i64) -> Result<()> {
        let sql = "INSERT INTO meta (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
        self.execute(sql, &params![mark.name(), value])
    }

    pub fn stage_chunk(&mut self, version: i64, position: i64, chunk: &CatalogueChunk) -> Result<()> {
        let sql = "INSERT INTO catalogue_chunks (version, position, products) VALUES ($1, $2, $3)";
        self.execute(sql, &params![version, position, &chunk.0])
    }

    pub fn stage_count(&mut self, product: &str, count: Count) -> Result<()> {
        let restock_on = count.restock_on.map(|day| day.to_string());
        let sql = "INSERT INTO stock_staged (product, counted_packs, restock_on) VALUES ($1, $2, $3)";
        self.execute(sql, &params![product, count.packs, restock_on.as_ref()])
    }

    /// Deletes some of the staged counts and of the chunks that are not of `version`. Tells whether there were any.
    pub fn sweep_catalogue(&mut self, version: i64) -> Result<bool> {
        let chunks = "DELETE FROM catalogue_chunks WHERE (version, position) IN
            (SELECT version, position FROM catalogue_chunks WHERE version <> $1 LIMIT 8) RETURNING position";
        let counts =
            "DELETE FROM stock_staged WHERE product IN (SELECT product FROM stock_staged LIMIT 5000) RETURNING 1";
        Ok(self.all(chunks, &params![version], |_| Ok(()))?.len() + self.all(counts, &[], |_| Ok(()))?.len() > 0)
    }

    /// Starts each staged product's stock afresh from its count. What waits for a sign-off stays held.
    pub fn apply_staged_counts(&mut self) -> Result<()> {
        self.lock_all_stock()?;
        // Without a WHERE, SQLite would read ON CONFLICT as the start of a join.
        self.execute(
            "INSERT INTO stock (product, counted_packs, restock_on, count_number)
             SELECT product, counted_packs, restock_on, 1 FROM stock_staged WHERE true
             ON CONFLICT (product) DO UPDATE SET counted_packs = excluded.counted_packs,
                restock_on = excluded.restock_on, count_number = stock.count_number + 1, committed_packs = 0",
            &[],
        )
    }

    /// Takes only the restock days from what is staged, and leaves the counts running.
    pub fn apply_staged_restock_days(&mut self) -> Result<()> {
        self.lock_all_stock()?;
        self.execute(
            "INSERT INTO stock (product, restock_on) SELECT product, restock_on FROM stock_staged WHERE true
             ON CONFLICT (product) DO UPDATE SET restock_on = excluded.restock_on",
            &[],
        )
    }

    /// Orders lock rows in product order and a bulk write does not, so it waits for them and goes alone.
    fn lock_all_stock(&mut self) -> Result<()> {
        match self.0.0.dialect() {
            Dialect::Postgres => self.execute("LOCK TABLE stock IN EXCLUSIVE MODE", &[]),
            Dialect::Sqlite => Ok(()),
        }
    }

    /// Stages `next` beside the price in force, and deletes those that came before that.
    pub fn stage_price(
        &mut self,
        kitchen: &str,
        product: &str,
        next: StoredPrice,
        version_in_force: i64,
    ) -> Result<()> {
        if version_in_force > 1 {
            let sql = "DELETE FROM prices WHERE kitchen = $1 AND product = $2 AND version < $3";
            self.execute(sql, &params![kitchen, product, version_in_force])?;
        }
        let sql = "INSERT INTO prices (kitchen, product, version, cents, unit) VALUES ($1, $2, $3, $4, $5)";
        let (cents, unit) = next.price.map(|price| (price.cents, <&str>::from(price.unit))).unzip();
        self.execute(sql, &params![kitchen, product, next.version, cents, unit])
    }

    pub fn discard_prices_after(&mut self, kitchen: &str, version: i64) -> Result<()> {
        self.execute("DELETE FROM prices WHERE kitchen = $1 AND version > $2", &params![kitchen, version])
    }

    pub fn save_history(&mut self, kitchen: &str, day: Date, product: &str, packs: i64) -> Result<()> {
        self.execute(
            "INSERT INTO history (kitchen, day, product, packs) VALUES ($1, $2, $3, $4)
             ON CONFLICT (kitchen, day, product) DO UPDATE SET packs = $4",
            &params![kitchen, &day.to_string(), product, packs],
        )
    }
}
