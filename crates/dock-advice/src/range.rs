//! The catalogue as the gate sees it.

use dock_rules::product::{Product, Range};

use crate::catalogue::Catalogue;
use crate::search::{Filter, Fit, search};

impl Range for Catalogue {
    fn product(&self, id: &str) -> Option<&Product> {
        self.product(id)
    }

    fn is_meant_by(&self, words: &str, product: &Product) -> bool {
        let first = search(self, words, &Filter::default()).best(self, 1, &[product], |_| true);
        first.iter().any(|hit| hit.fit == Fit::Exact && hit.product.id == product.id)
    }
}
