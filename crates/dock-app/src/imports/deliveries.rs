//! Deliveries. Each order is saved whole, so an import that is killed halfway can simply be run again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dock_rules::delivery::Objection;
use dock_rules::order::Order;

use super::{Changes, Fault, Lease, Options, Progress, ROWS_PER_WRITE, Result, saving};
use crate::deliveries::{self, Report};
use crate::error::commit_refusals;
use crate::{Actor, App, Desk};

pub struct DeliveriesDraft {
    app: Arc<App>,
    /// By order id.
    entries: BTreeMap<String, Entry>,
}

struct Entry {
    order: Order,
    report: Option<Report>,
    /// Its other rows would read as a short delivery, so none of them counts.
    has_bad_row: bool,
}

impl DeliveriesDraft {
    /// Loads the orders that the file names.
    pub async fn open(lease: &Lease, order_ids: BTreeSet<String>) -> Result<Self> {
        let (app, mut entries) = (Arc::clone(&lease.app), BTreeMap::new());
        app.refresh().await?;
        for ids in Vec::from_iter(order_ids).chunks(ROWS_PER_WRITE).map(<[_]>::to_vec) {
            let found = app.store.read(move |tx| tx.orders_by_id(&ids)).await?;
            let committed = found.into_iter().flatten().filter(Order::was_committed);
            entries
                .extend(committed.map(|order| (order.id.clone(), Entry { order, report: None, has_bad_row: false })));
        }
        Ok(Self { app, entries })
    }

    /// `row` is what one row reports, or why it cannot be read.
    pub fn add(&mut self, order_id: &str, row: Result<Report, Fault>) -> Result<(), Fault> {
        let Some(entry) = self.entries.get_mut(order_id) else {
            return row.and(Err(Fault::new("order", format!("no committed order has the id {order_id:?}"))));
        };
        row.and_then(|row| entry.add(&self.app, row)).map_err(|fault| {
            entry.has_bad_row = true;
            Fault { cause: format!("{}. No row of this order is imported", fault.cause), ..fault }
        })
    }

    /// Counts orders, not rows.
    pub async fn finish(self, lease: &Lease, options: Options, progress: Progress<'_>) -> Result<Changes> {
        let (mut changes, mut differing) = (Changes::default(), Vec::new());
        for Entry { order, report, has_bad_row } in self.entries.into_values() {
            let Some(report) = report.filter(|_| !has_bad_row) else { continue };
            let delivery = deliveries::check(&report, &order, &self.app).map_err(deliveries::refusal)?;
            if changes.count(order.delivery, delivery) && !options.dry_run {
                differing.push((order.kitchen, order.id, report));
            }
        }
        // One to a transaction: several would lock stock out of its order, and could deadlock with an agent's.
        for one in saving(&differing, 1, progress).flatten() {
            let (app, (kitchen, id, report)) = (Arc::clone(&self.app), one.clone());
            let record = move |desk: &mut Desk<'_, '_>| deliveries::record_at(desk, &id, &report);
            lease
                .write(move |tx| commit_refusals(Desk::within(&app, tx, &kitchen, Actor::Wholesaler, record)))
                .await??;
        }
        Ok(changes)
    }
}

impl Entry {
    fn add(&mut self, app: &App, row: Report) -> Result<(), Fault> {
        let report = self.report.get_or_insert_with(|| Report { outcome: row.outcome, ..Report::default() });
        if row.outcome != report.outcome {
            return Err(Fault::new("status", format!("an earlier row says that the order is {}", report.outcome)));
        }
        let mut next = report.clone();
        // An order that came in parts is delivered when its last part is.
        next.delivered_on = next.delivered_on.max(row.delivered_on);
        next.reason = next.reason.or(row.reason);
        next.lines.extend(row.lines);
        deliveries::check(&next, &self.order, app).map_err(|Objection { about, cause }| Fault::new(about, cause))?;
        *report = next;
        Ok(())
    }
}
