//! A product as a file lists it, and what is worked out from that.

use dock_advice::lexicon::Classifier;
use dock_rules::money::{Cents, PACK_CENTS_MAX, euros};
use dock_rules::pack::Unit;
use dock_rules::product::{Deposit, PriceUnit, Product};
use dock_rules::reading::{read_pack, read_pack_in_name};
use dock_rules::stock::{Count, Stock};
use dock_store::{Counter, Reader};
use foldhash::HashMap;

use super::{Fault, Result};
use crate::App;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub product: Product,
    pub count: Count,
}

/// Every product, each with the count that would leave its free stock as it is if it were imported now.
pub async fn listings(app: &App) -> Result<Vec<Listing>> {
    let (_, products, stock) = app.store.read(stored).await?;
    let listing = |product: Product| Listing { count: stock.get(&product.id).map(left).unwrap_or_default(), product };
    Ok(products.into_iter().map(listing).collect())
}

/// The version of the catalogue in force, its products and their stock.
pub(super) fn stored(tx: &mut Reader<'_>) -> dock_store::Result<(i64, Vec<Product>, HashMap<String, Stock>)> {
    let version = tx.version(Counter::Catalogue)?;
    Ok((version, tx.products(version)?, tx.all_stock()?))
}

/// The count less what has been committed since, which is what a wholesaler would count now.
pub(super) fn left(stock: &Stock) -> Count {
    Count { packs: stock.count.packs.map(|packs| (packs - stock.committed_packs).max(0)), ..stock.count }
}

/// Fills in the content and the family, and checks that the product can be priced.
pub(super) fn complete(product: &mut Product, classifier: &mut Classifier) -> Result<(), Fault> {
    if product.name.is_empty() {
        return Err(Fault::new("name", "no product has this id yet, and a new one needs a name"));
    }
    if product.price_cents == 0 {
        return Err(Fault::new("price", "no product has this id yet, and a new one needs a price"));
    }
    product.content = if product.pack.is_empty() { read_pack_in_name(&product.name) } else { read_pack(&product.pack) };
    product.family = classifier.family(product);

    let unit = product.content.map(|content| content.total.unit);
    let need = match (product.price_unit, product.deposit) {
        (PriceUnit::Kilo, _) if unit != Some(Unit::Kilo) => "a price per kg needs the pack's weight, such as 2,5 kg",
        (PriceUnit::Litre, _) if unit != Some(Unit::Litre) => "a price per litre needs the pack's volume, such as 10 l",
        (_, Some(Deposit::Plastic)) if unit != Some(Unit::Litre) => {
            "a plastic deposit needs the number and size of the bottles, such as 6 x 1,5 l"
        }
        (_, Some(Deposit::Can | Deposit::Glass)) if unit.is_none() => {
            "a deposit per container needs their number, such as 24 x 0,33 l"
        }
        _ => return check_price(product, product.price_cents),
    };
    Err(Fault::new("pack", need))
}

pub(super) fn check_price(product: &Product, price_cents: Cents) -> Result<(), Fault> {
    let pack_cents = product.pack_cents(price_cents);
    if (1..=PACK_CENTS_MAX).contains(&pack_cents) {
        return Ok(());
    }
    let (pack, max) = (euros(pack_cents), euros(PACK_CENTS_MAX));
    Err(Fault::new("price", format!("a pack would cost {pack}, but must cost from €0.01 to {max}")))
}
