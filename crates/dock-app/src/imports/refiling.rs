//! Moves kitchens' purchases to a product's new family, so that the gate still finds them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use dock_rules::product::Product;
use dock_rules::purchases::Purchases;
use dock_store::{ImportMark, Reader, Writer};
use foldhash::HashMap;

use super::{Lease, Result};

/// A node may go on filing orders by the old catalogue for this long.
const NODES_FOLLOW_WITHIN: Duration = Duration::from_secs(2);
const KITCHENS_PER_READ: usize = 50;

/// The family of each product.
type Families = HashMap<String, String>;

/// Compares with the catalogue and not with a list of changes, so it also finishes what a killed import began.
pub async fn run_if_due(lease: &Lease, products: &[Product]) -> Result<()> {
    if lease.app.store.read(|tx| tx.import_mark(ImportMark::RefilingDue)).await? == 0 {
        return Ok(());
    }
    let families = Arc::new(products.iter().map(|product| (product.id.clone(), product.family.clone())).collect());
    tokio::try_join!(refile_all(lease, &families), async {
        tokio::time::sleep(NODES_FOLLOW_WITHIN).await;
        Ok(())
    })?;
    refile_all(lease, &families).await?;
    lease.write(|tx| tx.set_import_mark(ImportMark::RefilingDue, 0)).await
}

async fn refile_all(lease: &Lease, families: &Arc<Families>) -> Result<()> {
    for kitchens in lease.app.store.read(|tx| tx.kitchens_with_purchases()).await?.chunks(KITCHENS_PER_READ) {
        let (kitchens, known) = (kitchens.to_vec(), Arc::clone(families));
        for kitchen in lease.app.store.read(move |tx| with_misfiled(tx, kitchens, &known)).await? {
            let families = Arc::clone(families);
            lease.write(move |tx| refile(tx, &kitchen, &families)).await?;
        }
    }
    Ok(())
}

fn with_misfiled(tx: &mut Reader<'_>, kitchens: Vec<String>, families: &Families) -> dock_store::Result<Vec<String>> {
    let mut found = Vec::new();
    for kitchen in kitchens {
        let filed = tx.purchases_by_family(&kitchen)?;
        if filed.iter().any(|(family, purchases)| !misfiled(family, purchases, families).is_empty()) {
            found.push(kitchen);
        }
    }
    Ok(found)
}

/// The products in `purchases` that are no longer of `family`, each with the one that it has now.
fn misfiled<'a>(family: &str, purchases: &Purchases, families: &'a Families) -> BTreeSet<(&'a String, &'a String)> {
    purchases.product_ids().filter_map(|id| families.get_key_value(id)).filter(|(_, now)| *now != family).collect()
}

fn refile(tx: &mut Writer<'_>, kitchen: &str, families: &Families) -> dock_store::Result<()> {
    tx.lock_kitchen(kitchen)?;
    let mut filed: HashMap<_, _> = tx.purchases_by_family(kitchen)?.into_iter().collect();
    let mut touched = BTreeSet::new();
    let mut moving = Vec::new();
    for (family, purchases) in &mut filed {
        for (product, new_family) in misfiled(family, purchases, families) {
            moving.push((new_family, purchases.split_off(product)));
            touched.extend([family.clone(), new_family.clone()]);
        }
    }
    for (family, purchases) in moving {
        filed.entry(family.clone()).or_default().merge(purchases);
    }
    touched.iter().try_for_each(|family| tx.save_purchases(kitchen, family, &filed[family]))
}
