//! Loading products as one kitchen sees them, and saving what an order changed.

use dock_advice::catalogue::Catalogue;
use dock_rules::calendar::days_after;
use dock_rules::holdings::{Holdings, Listing};
use dock_rules::product::Product;
use dock_rules::quote::{Basket, OwnPrice, Price};
use dock_rules::stock::Stock;
use dock_store::Fault;

use crate::lookups::{self, Purpose};
use crate::operations::Agent;
use crate::{Desk, Error, Result, View, live_prices};

/// Longer than an order can stay live, so money can always return to its week.
const SPEND_KEPT_DAYS: i32 = 105;

pub(crate) fn product<'c>(catalogue: &'c Catalogue, id: &str) -> Result<&'c Product> {
    catalogue.product(id).ok_or_else(|| Error::not_found("product", id))
}

/// Prices, stock and the kitchen's purchases for `products`.
pub(crate) fn read<'c>(view: &mut View<'_, '_>, products: Vec<&'c Product>) -> Result<Holdings<'c>> {
    let mut holdings = read_stored(view, products)?;
    live_prices::apply(view, &mut holdings)?;
    Ok(holdings)
}

/// As [`read`], as one lookup of the agent's. What the allowance refuses is never asked of the price service.
pub(crate) fn look_up<'c>(
    desk: &mut Desk<'_, '_>,
    agent: &Agent,
    request_id: &str,
    products: Vec<&'c Product>,
    purpose: Purpose,
) -> Result<Holdings<'c>> {
    let mut holdings = read_stored(&mut desk.view(), products)?;
    let before = desk.app.settings.price_service.as_ref().map(|_| desk.kitchen.state.allowance.clone());
    lookups::count(desk, agent, request_id, &holdings, holdings.products(), purpose)?;
    let applied = live_prices::apply(&desk.view(), &mut holdings);
    // A lookup that got no answer costs nothing.
    if let Some(before) = before.filter(|_| applied.is_err()) {
        desk.kitchen.state.allowance = before;
    }
    applied.map(|()| holdings)
}

fn read_stored<'c>(view: &mut View<'_, '_>, mut products: Vec<&'c Product>) -> Result<Holdings<'c>> {
    let ids = sorted_ids(&mut products);
    let stock = view.tx.stock(&ids)?;
    let own_prices = view.tx.own_prices(&view.kitchen.id, &ids)?;
    assemble(view, &products, own_prices, stock)
}

/// As [`read`], for the products of quotes or orders.
pub(crate) fn read_baskets<'c>(
    view: &mut View<'_, '_>,
    catalogue: &'c Catalogue,
    baskets: &[Option<&Basket>],
) -> Result<Holdings<'c>> {
    read(view, products_of(catalogue, baskets)?)
}

pub(crate) fn products_of<'c>(catalogue: &'c Catalogue, baskets: &[Option<&Basket>]) -> Result<Vec<&'c Product>> {
    let lines = baskets.iter().flatten().flat_map(|basket| &basket.lines);
    let ids = lines.flat_map(|line| std::iter::once(&line.product_id).chain(&line.substitute_for));
    // Products are never deleted, so only a node that is a moment behind an import can miss one.
    let behind = || Fault::Unavailable("this node has not yet loaded the newest catalogue".into()).into();
    ids.map(|id| catalogue.product(id).ok_or_else(behind)).collect()
}

fn sorted_ids<'c>(products: &mut Vec<&'c Product>) -> Vec<&'c str> {
    products.sort_unstable_by_key(|product| &product.id);
    products.dedup_by_key(|product| &product.id);
    products.iter().map(|product| product.id.as_str()).collect()
}

fn assemble<'c>(
    view: &mut View<'_, '_>,
    products: &[&'c Product],
    own_prices: Vec<Option<OwnPrice>>,
    stock: Vec<Stock>,
) -> Result<Holdings<'c>> {
    let listings = products.iter().zip(own_prices).zip(stock);
    let listings = listings.map(|((product, own), stock)| {
        (
            product.id.as_str(),
            Listing::new(product, Price::of(product, own), stock, view.kitchen.profile.terms.delivery_days),
        )
    });
    let mut families: Vec<&str> = products.iter().map(|product| product.family.as_str()).collect();
    families.sort_unstable();
    families.dedup();
    let purchases = view.tx.purchases(&view.kitchen.id, &families)?;
    Ok(Holdings {
        spent_cents: view.kitchen.state.spent_cents.clone(),
        listings: listings.collect(),
        purchases: families.into_iter().zip(purchases).collect(),
    })
}

/// Holdings whose stock is locked, so that they can be changed and saved.
pub(crate) struct Locked<'c> {
    pub holdings: Holdings<'c>,
    /// In the order of the products' ids, which is the order that rows are locked in.
    stock_before: Vec<(&'c str, Stock)>,
}

/// For an order that the gate is to judge.
pub(crate) fn lock_to_judge<'c>(
    desk: &mut Desk<'_, '_>,
    catalogue: &'c Catalogue,
    baskets: &[Option<&Basket>],
) -> Result<Locked<'c>> {
    let mut locked = lock(desk, catalogue, baskets)?;
    live_prices::apply(&desk.view(), &mut locked.holdings)?;
    Ok(locked)
}

/// For an order that ends, which must not depend on the price service.
pub(crate) fn lock<'c>(
    desk: &mut Desk<'_, '_>,
    catalogue: &'c Catalogue,
    baskets: &[Option<&Basket>],
) -> Result<Locked<'c>> {
    let mut products = products_of(catalogue, baskets)?;
    let ids = sorted_ids(&mut products);
    let stock = match desk.app.settings.price_service {
        Some(_) => desk.tx.lock_live_stock(&ids)?,
        None => desk.tx.lock_stock(&ids)?,
    };
    let stock_before = ids.iter().copied().zip(stock.iter().copied()).collect();
    // Quoted lines carry their prices. Today's are needed only to compare a substitute with what it stands in for.
    let has_substitutes =
        baskets.iter().flatten().flat_map(|basket| &basket.lines).any(|line| line.substitute_for.is_some());
    let own_prices = if has_substitutes { desk.tx.own_prices(&desk.kitchen.id, &ids)? } else { vec![None; ids.len()] };
    Ok(Locked { holdings: assemble(&mut desk.view(), &products, own_prices, stock)?, stock_before })
}

impl Locked<'_> {
    pub fn save(self, desk: &mut Desk<'_, '_>) -> Result<()> {
        for (product_id, before) in &self.stock_before {
            let stock = &self.holdings.listing(product_id).stock;
            if (stock.waiting_packs, stock.committed_packs) != (before.waiting_packs, before.committed_packs) {
                desk.tx.update_stock(product_id, stock, before)?;
            }
        }
        let today = desk.app.settings.calendar.today(desk.now);
        let Holdings { mut spent_cents, purchases, .. } = self.holdings;
        for (family, mut purchases) in purchases {
            purchases.trim(today);
            desk.tx.save_purchases(&desk.kitchen.id, family, &purchases)?;
        }
        let oldest = days_after(today, -SPEND_KEPT_DAYS);
        spent_cents.retain(|week, cents| *cents != 0 && *week >= oldest);
        desk.kitchen.state.spent_cents = spent_cents;
        Ok(())
    }
}
