//! Recalls. A recalled product is held in the very next transaction on every node.

use std::cmp::Reverse;
use std::sync::Arc;

use dock_proof::random;
use dock_rules::order::{Order, Status};
use dock_rules::purchases::Purchase;
pub use dock_rules::recall::Recall;
use dock_store::{Reader, Received};
use foldhash::HashMap;
use jiff::civil::Date;
use serde::Serialize;

use crate::{Actor, App, Error, Result, listings};

const REASON_CHARS_MAX: usize = 500;
const LOT_CHARS_MAX: usize = 100;

/// A kitchen that has the product on order, or has had it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Affected {
    pub kitchen_id: String,
    pub kitchen_name: String,
    pub on_order: Vec<Consignment>,
    /// Newest first. One whose lot is not recorded is listed, since it could be any.
    pub received: Vec<Consignment>,
    /// It also had the product before the deliveries that Dock keeps in detail.
    pub received_earlier: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Consignment {
    pub day: Date,
    pub packs: i64,
    /// Absent for what is known only from imported history.
    pub order_id: Option<String>,
    pub status: Option<Status>,
    pub lot: Option<String>,
}

/// Starting the same recall again gives the one that stands.
pub async fn start(app: &Arc<App>, by: &Actor, product_id: &str, lot: Option<&str>, reason: &str) -> Result<Recall> {
    let product_id = listings::product(&app.catalogue(), product_id.trim())?.id.clone();
    let (lot, reason) = (lot.map(str::trim).filter(|lot| !lot.is_empty()), reason.trim());
    if !(1..=REASON_CHARS_MAX).contains(&reason.chars().count()) {
        return Err(Error::invalid("reason", format!("must be 1 to {REASON_CHARS_MAX} characters long")));
    }
    if lot.is_some_and(|lot| lot.chars().count() > LOT_CHARS_MAX) {
        return Err(Error::invalid("lot", format!("must be at most {LOT_CHARS_MAX} characters long")));
    }
    let (now, lot, reason) = (app.now(), lot.map(str::to_owned), reason.to_owned());
    let recall = Recall {
        id: random::id("rec", now),
        product_id,
        lot,
        reason,
        started_by: by.to_string(),
        started_at: now,
        lifted_at: None,
    };
    let started = app.store.write(move |tx| {
        let is_same =
            |old: &Recall| old.lifted_at.is_none() && old.product_id == recall.product_id && old.lot == recall.lot;
        match tx.recalls()?.into_iter().find(is_same) {
            Some(standing) => Ok(standing),
            None => tx.save_recall(&recall).map(|()| recall),
        }
    });
    Ok(started.await?)
}

/// The product is sold again once no other recall holds it.
pub async fn lift(app: &Arc<App>, recall_id: &str) -> Result<Recall> {
    let (id, now) = (recall_id.to_owned(), app.now());
    let lifted = app.store.write(move |tx| {
        let mut recall = tx.lock_recall(&id)?;
        if let Some(recall) = recall.as_mut().filter(|recall| recall.lifted_at.is_none()) {
            recall.lifted_at = Some(now);
            tx.save_recall(recall)?;
        }
        Ok(recall)
    });
    lifted.await?.ok_or_else(|| Error::not_found("recall", recall_id))
}

/// Newest first, lifted ones too.
pub async fn list(app: &App) -> Result<Vec<Recall>> {
    Ok(app.store.read(|tx| tx.recalls()).await?)
}

pub async fn find(app: &App, recall_id: &str) -> Result<Recall> {
    let id = recall_id.to_owned();
    app.store.read(move |tx| tx.recall(&id)).await?.ok_or_else(|| Error::not_found("recall", recall_id))
}

/// The kitchens to be told, as things stand now.
pub async fn affected(app: &App, recall: &Recall) -> Result<Vec<Affected>> {
    let family = listings::product(&app.catalogue(), &recall.product_id)?.family.clone();
    let (recall, today) = (recall.clone(), app.settings.calendar.today(app.now()));
    let found = app.store.read(move |tx| {
        let (mut kitchens, mut reported) = (Vec::new(), HashMap::<String, Vec<Consignment>>::default());
        for Received { kitchen, order_id, day, lot, packs } in tx.received(&recall.product_id)? {
            let (order_id, status, lot) =
                (Some(order_id), Some(Status::Delivered), Some(lot).filter(|lot| !lot.is_empty()));
            reported.entry(kitchen).or_default().push(Consignment { day, packs, order_id, status, lot });
        }
        for (kitchen_id, kitchen_name, purchases) in tx.buyers_of(&family)? {
            let mut consignments = reported.remove(&kitchen_id).unwrap_or_default();
            for purchase in purchases.days().iter().filter(|purchase| *purchase.product_id == *recall.product_id) {
                consignments.extend(unreported(tx, &kitchen_id, purchase)?);
            }
            consignments.sort_by_key(|consignment| Reverse(consignment.day));
            let could_be_the_lot =
                |own: &String| recall.lot.as_ref().is_none_or(|lot| dock_rules::text::same_name(lot, own));
            consignments.retain(|consignment| consignment.lot.as_ref().is_none_or(could_be_the_lot));
            let is_to_come =
                |consignment: &Consignment| consignment.day >= today && consignment.status.is_some_and(Status::is_live);
            let (on_order, received): (Vec<_>, Vec<_>) = consignments.into_iter().partition(is_to_come);
            let received_earlier = purchases.bought_earlier(&recall.product_id);
            if !on_order.is_empty() || !received.is_empty() || received_earlier {
                kitchens.push(Affected { kitchen_id, kitchen_name, on_order, received, received_earlier });
            }
        }
        Ok(kitchens)
    });
    Ok(found.await?)
}

/// One day's orders whose delivery is not reported, and what the imported history has beyond all of that day's orders.
fn unreported(tx: &mut Reader<'_>, kitchen_id: &str, purchase: &Purchase) -> dock_store::Result<Vec<Consignment>> {
    let orders = if purchase.ordered_packs > 0 { tx.orders_for_day(kitchen_id, purchase.day)? } else { Vec::new() };
    let live = orders.iter().filter(|order| order.status.is_live());
    let amounts = live.map(|order| (Some(order), order.basket.packs_of(&purchase.product_id)));
    let amounts =
        amounts.chain([(None, purchase.history_packs - purchase.ordered_packs)]).filter(|(_, packs)| *packs > 0);
    let consignment = |(order, packs): (Option<&Order>, i64)| {
        let (order_id, status) = order.map(|order| (order.id.clone(), order.status)).unzip();
        Consignment { day: purchase.day, packs, order_id, status, lot: None }
    };
    Ok(amounts.map(consignment).collect())
}
