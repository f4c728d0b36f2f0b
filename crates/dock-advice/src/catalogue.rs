//! One version of the catalogue: an immutable snapshot in memory.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use dock_rules::product::Product;
use dock_rules::text::same_name;
use foldhash::HashMap;

use crate::search::Index;

#[derive(Default)]
pub struct Catalogue {
    version: i64,
    products: Vec<Product>,
    positions: HashMap<String, usize>,
    categories: BTreeSet<String>,
    index: OnceLock<Index>,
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
            index: OnceLock::new(),
        }
    }

    pub fn version(&self) -> i64 {
        self.version
    }

    /// Retired ones too.
    pub fn products(&self) -> &[Product] {
        &self.products
    }

    pub fn product(&self, id: &str) -> Option<&Product> {
        self.positions.get(id).map(|position| &self.products[*position])
    }

    pub fn has_category(&self, name: &str) -> bool {
        self.categories.iter().any(|category| same_name(category, name))
    }

    /// Built on first use, since commands that never search should not pay for it.
    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.products))
    }
}
