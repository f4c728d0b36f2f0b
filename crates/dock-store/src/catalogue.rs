//! Products, stock and kitchens' own prices, as ordering reads and changes them.

use dock_rules::product::Product;
use dock_rules::quote::OwnPrice;
use dock_rules::stock::{Count, Stock};

use crate::Result;
use crate::sql::{Reader, Row, Writer, damaged, params};

macro_rules! select_stock {
    ($rest:literal) => {
        concat!(
            "SELECT counted_packs, restock_on, count_number, waiting_packs, committed_packs, recalls FROM stock ",
            $rest
        )
    };
}

pub(crate) fn stock(row: &dyn Row) -> Result<Stock> {
    let count = Count { packs: row.opt_int(0)?, restock_on: row.opt_date(1)? };
    Ok(Stock {
        count,
        count_number: row.int(2)?,
        waiting_packs: row.int(3)?,
        committed_packs: row.int(4)?,
        is_recalled: row.int(5)? > 0,
    })
}

/// From a row that starts with `cents` and `unit`. `None` is a retirement.
pub(crate) fn own_price(row: &dyn Row) -> Result<Option<OwnPrice>> {
    row.opt_int(0)?.map(|cents| Ok(OwnPrice { cents, unit: row.text(1)?.parse().map_err(damaged)? })).transpose()
}

impl Reader<'_> {
    /// Every product of one version of the catalogue.
    pub fn products(&mut self, version: i64) -> Result<Vec<Product>> {
        let mut products = Vec::new();
        let sql = "SELECT products FROM catalogue_chunks WHERE version = $1 ORDER BY position";
        self.0.query(sql, &[&params![version]], &mut |_, row| {
            row.json(0).map(|chunk: Vec<Product>| products.extend(chunk))
        })?;
        products.shrink_to_fit();
        Ok(products)
    }

    pub fn stock(&mut self, products: &[&str]) -> Result<Vec<Stock>> {
        let found =
            self.one_each(select_stock!("WHERE product = $1"), products.iter().map(|id| params![*id]), stock)?;
        Ok(found.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// The kitchen's own price of each product, where it has one.
    pub fn own_prices(&mut self, kitchen: &str, products: &[&str]) -> Result<Vec<Option<OwnPrice>>> {
        // The plus sign keeps the version out of the index search, so that it is looked up only if there is a price.
        let sql = "SELECT cents, unit FROM prices WHERE kitchen = $1 AND product = $2
            AND +version <= (SELECT value FROM meta WHERE name = 'prices_version') ORDER BY version DESC LIMIT 1";
        let found = self.one_each(sql, products.iter().map(|id| params![kitchen, *id]), own_price)?;
        Ok(found.into_iter().map(Option::flatten).collect())
    }
}

impl Writer<'_> {
    /// Locks the stock of those `products` that are recalled or whose stock is reported. They must be sorted, or two orders could deadlock.
    pub fn lock_stock(&mut self, products: &[&str]) -> Result<Vec<Stock>> {
        debug_assert!(products.is_sorted());
        let sql = select_stock!(
            "WHERE product = $1 AND (counted_packs IS NOT NULL OR restock_on IS NOT NULL OR recalls > 0) FOR UPDATE"
        );
        let found = self.one_each(sql, products.iter().map(|id| params![*id]), stock)?;
        Ok(found.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// As [`Self::lock_stock`], for products whose stock is reported from outside: each gets a row to lock.
    pub fn lock_live_stock(&mut self, products: &[&str]) -> Result<Vec<Stock>> {
        for id in products {
            // The update that changes nothing takes the lock, in the same order as the inserts.
            self.execute("INSERT INTO stock (product) VALUES ($1) ON CONFLICT (product) DO UPDATE SET count_number = stock.count_number", &params![*id])?;
        }
        self.stock(products)
    }

    /// Adds the difference between two readings, so that it is right for an unlocked row too.
    pub fn update_stock(&mut self, product: &str, stock: &Stock, before: &Stock) -> Result<()> {
        // Reported stock always has a row, and an update is cheaper than an insert that fails.
        let sql = if stock.count.packs.is_some() {
            "UPDATE stock SET waiting_packs = waiting_packs + $2, committed_packs = committed_packs + $3 WHERE product = $1"
        } else {
            "INSERT INTO stock (product, waiting_packs, committed_packs) VALUES ($1, $2, $3)
             ON CONFLICT (product) DO UPDATE
             SET waiting_packs = stock.waiting_packs + $2, committed_packs = stock.committed_packs + $3"
        };
        self.execute(
            sql,
            &params![
                product,
                stock.waiting_packs - before.waiting_packs,
                stock.committed_packs - before.committed_packs
            ],
        )
    }
}
