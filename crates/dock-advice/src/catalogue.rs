//! One version of the catalogue: an immutable snapshot in memory.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, OnceLock};

use dock_rules::delivery::Record;
use dock_rules::product::{Product, Range};
use dock_rules::text::same_name;
use foldhash::HashMap;
use quick_cache::sync::Cache;

use crate::lexicon::{Entry, Lexicon};
use crate::search::{self, Index, Meaning};

const MEANINGS_CACHED: usize = 10_000;

#[derive(Default)]
pub struct Catalogue {
    version: i64,
    products: Vec<Product>,
    positions: HashMap<String, usize>,
    categories: BTreeSet<String>,
    own_lexicon: Vec<Entry>,
    index: OnceLock<Index>,
    records_version: AtomicI64,
    /// The gate asks about each stated rule for each line.
    meanings: OnceLock<Cache<String, Arc<Meaning>>>,
}

impl Catalogue {
    pub fn new(version: i64, products: Vec<Product>) -> Self {
        let positions = products.iter().enumerate().map(|(position, product)| (product.id.clone(), position)).collect();
        let categories: BTreeSet<&String> = products.iter().map(|product| &product.category).collect();
        Self {
            categories: categories.into_iter().cloned().collect(),
            version,
            products,
            positions,
            own_lexicon: Vec::new(),
            index: OnceLock::new(),
            records_version: AtomicI64::new(0),
            meanings: OnceLock::new(),
        }
    }

    /// With the entries that the wholesaler has added to the lexicon.
    pub fn with_lexicon(self, own_lexicon: Vec<Entry>) -> Self {
        Self { own_lexicon, index: OnceLock::new(), ..self }
    }

    pub fn version(&self) -> i64 {
        self.version
    }

    /// Retired ones too.
    pub fn products(&self) -> &[Product] {
        &self.products
    }

    pub fn product(&self, id: &str) -> Option<&Product> {
        self.position(id).map(|position| &self.products[position])
    }

    pub(crate) fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    /// The family on sale that `text` means, in any language. None if it means several, as `cheese` may.
    pub fn family_named(&self, text: &str) -> Option<String> {
        search::family_named(self, text)
    }

    pub fn has_category(&self, name: &str) -> bool {
        self.categories.iter().any(|category| same_name(category, name))
    }

    pub fn records_version(&self) -> i64 {
        self.records_version.load(Ordering::Relaxed)
    }

    /// Delivery records alone change in place. They are in no index, and no rule reads them.
    pub fn update_records(&self, version: i64, records: &[(String, Record)]) {
        for (id, record) in records {
            self.product(id).inspect(|product| product.record.set(*record));
        }
        self.records_version.store(version, Ordering::Relaxed);
    }

    pub fn meaning(&self, words: &str) -> Arc<Meaning> {
        let meanings = self.meanings.get_or_init(|| Cache::new(MEANINGS_CACHED));
        let Ok(meaning) =
            meanings.get_or_insert_with(words, || Ok::<_, Infallible>(Arc::new(Meaning::of(self, words))));
        meaning
    }

    /// Built on first use, since commands that never search should not pay for it.
    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.products, Lexicon::with(&self.own_lexicon)))
    }
}

impl Range for Catalogue {
    fn product(&self, id: &str) -> Option<&Product> {
        self.product(id)
    }

    fn is_meant_by(&self, words: &str, product: &Product) -> bool {
        self.meaning(words).covers(self, product)
    }
}
