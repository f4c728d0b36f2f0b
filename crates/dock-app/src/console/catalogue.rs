//! The catalogue as staff browse it, retired products too.

use dock_rules::product::Product;
use dock_rules::stock::Stock;
use serde::Deserialize;

use super::{PAGE_ROWS, Paged, Sought};
use crate::{App, Catalogue, Result};

/// What buyers cannot be told about a product on sale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    Allergens,
    Pack,
}

impl Gap {
    pub const ALL: [Self; 2] = [Self::Allergens, Self::Pack];

    pub fn name(self) -> &'static str {
        match self {
            Self::Allergens => "allergens",
            Self::Pack => "pack",
        }
    }

    pub fn is_in(self, product: &Product) -> bool {
        !product.retired
            && match self {
                Self::Allergens => !product.non_food && !product.allergens_declared(),
                Self::Pack => product.content.is_none(),
            }
    }
}

/// Each gap that some products have, with their number.
pub fn gaps(catalogue: &Catalogue) -> Vec<(Gap, usize)> {
    let counted = Gap::ALL.map(|gap| (gap, catalogue.products().iter().filter(|product| gap.is_in(product)).count()));
    counted.into_iter().filter(|(_, count)| *count > 0).collect()
}

pub struct Stocked {
    pub product: Product,
    pub stock: Stock,
}

/// In the catalogue's own order, from the position `from`.
pub async fn search(app: &App, text: &str, gap: Option<Gap>, from: usize) -> Result<Paged<Stocked, usize>> {
    let (catalogue, sought) = (app.catalogue(), Sought::new(text));
    let read = app.store.read(move |tx| {
        let fits = |product: &Product| {
            let codes = [&product.id, &product.gtin, &product.brand, &product.category].map(String::as_str);
            gap.is_none_or(|gap| gap.is_in(product)) && sought.is_in(product.names().chain(codes))
        };
        let found = catalogue.products().iter().enumerate().skip(from).filter(|(_, product)| fits(product));
        let Paged { rows, next } = Paged::cut(found.take(PAGE_ROWS + 1).collect(), |(position, _)| position + 1);
        let stock = tx.stock(&Vec::from_iter(rows.iter().map(|(_, product)| product.id.as_str())))?;
        let rows = rows.into_iter().zip(stock);
        let rows = rows.map(|((_, product), stock)| Stocked { product: product.clone(), stock });
        Ok(Paged { rows: rows.collect(), next })
    });
    Ok(read.await?)
}
