//! Kitchens and products by position, so that each of millions of rows takes a few bytes.

use std::sync::Arc;

use dock_rules::product::Product;
use dock_store::Counter;
use foldhash::HashMap;

use super::{Fault, Lease, Result};

/// Both lists are in the order of their ids, which is also the order of the tables that are written.
pub struct Directory {
    pub kitchens: Vec<String>,
    pub products: Vec<Product>,
    kitchen_positions: HashMap<String, u32>,
    product_positions: HashMap<String, u32>,
}

impl Directory {
    pub async fn load(lease: &Lease) -> Result<Arc<Self>> {
        let (mut kitchens, mut products) = lease
            .app
            .store
            .read(|tx| {
                let version = tx.version(Counter::Catalogue)?;
                Ok((tx.kitchen_ids()?, tx.products(version)?))
            })
            .await?;
        kitchens.sort_unstable();
        products.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        Ok(Arc::new(Self {
            kitchen_positions: kitchens.iter().cloned().zip(0..).collect(),
            product_positions: products.iter().map(|product| product.id.clone()).zip(0..).collect(),
            kitchens,
            products,
        }))
    }

    pub fn find_kitchen(&self, id: &str) -> Result<u32, Fault> {
        let unknown = || Fault::new("kitchen", format!("no kitchen has the id {id:?}. Add it first"));
        self.kitchen_positions.get(id).copied().ok_or_else(unknown)
    }

    pub fn find_product(&self, id: &str) -> Result<u32, Fault> {
        let unknown = || Fault::new("product", format!("no product has the id {id:?}. Import it first"));
        self.product_positions.get(id).copied().ok_or_else(unknown)
    }

    pub fn kitchen(&self, position: u32) -> &str {
        &self.kitchens[position as usize]
    }

    pub fn product(&self, position: u32) -> &Product {
        &self.products[position as usize]
    }
}
