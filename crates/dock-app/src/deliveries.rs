//! What comes back from the wholesaler: an order confirmed, delivered or rejected.

use std::sync::Arc;

use dock_proof::ledger::Private;
use dock_proof::ledger::event::{DeliveryReported, Difference, Event};
use dock_rules::delivery::{Delivery, Objection};
pub use dock_rules::delivery::{Outcome, Report, ReportedLine};
use dock_rules::order::Order;
use dock_store::Counter;

use crate::{Actor, App, Desk, Error, Result, listings, orders, outbox};

/// Records what the wholesaler says of an order of any kitchen, and gives the order. Saying the same again changes
/// nothing, and saying something else corrects it. `Report::default()` means that all came as ordered.
pub async fn record(app: &Arc<App>, order_id: &str, report: Report) -> Result<Order> {
    let Order { id, kitchen, .. } = outbox::committed_order(app, order_id).await?;
    app.at_desk(&kitchen, Actor::Wholesaler, move |desk| record_at(desk, &id, &report)).await
}

pub(crate) fn check(report: &Report, order: &Order, app: &App) -> Result<Delivery, Objection> {
    let calendar = &app.settings.calendar;
    report.applied_to(order, calendar.today(order.placed_at), calendar.today(app.now()))
}

/// Names the field of the staff API.
pub(crate) fn refusal(Objection { about, cause }: Objection) -> Error {
    let field = match about {
        "order" => "orderId",
        "status" => "outcome",
        "date" => "deliveredOn",
        _ => "lines",
    };
    Error::invalid(field, cause)
}

pub(crate) fn record_at(desk: &mut Desk<'_, '_>, order_id: &str, report: &Report) -> Result<Order> {
    let (catalogue, calendar) = (desk.app.catalogue(), &desk.app.settings.calendar);
    let mut order = orders::find(&mut desk.view(), order_id)?;
    let delivery = check(report, &order, desk.app).map_err(refusal)?;
    let earlier = order.delivery.clone();
    if earlier.as_ref() == Some(&delivery) {
        return Ok(order);
    }
    let heir = if delivery.outcome == Outcome::Rejected { orders::take_heir(desk, &mut order)? } else { None };
    let mut locked = listings::lock(desk, &catalogue, &[Some(&order.basket), heir.as_ref().map(|heir| &heir.basket)])?;
    if let Some(heir) = heir {
        orders::leave_to(desk, &mut locked.holdings, &mut order, heir)?;
    }
    let placed_week = calendar.week(order.placed_at);
    locked.holdings.settle(&mut order, delivery.clone(), placed_week);
    locked.save(desk)?;
    desk.tx.update_order(&order)?;
    desk.tx.save_delivered_lines(&order)?;
    update_records(desk, &order, earlier.as_ref())?;

    let reason = delivery.reason.as_deref().map(Private::new);
    let differences = delivery.differences().map(|line| Difference {
        product_id: line.product_id.clone(),
        name: line.name.clone(),
        ordered: line.ordered_quantity,
        came: line.quantity,
    });
    let reported = DeliveryReported {
        step: delivery.outcome,
        order_id: order.id.clone(),
        request_id: order.request_id.clone(),
        is_correction: earlier.is_some_and(|earlier| earlier.outcome != Outcome::Confirmed),
        delivered_on: delivery.delivered_on,
        ordered_cents: order.basket.total_cents,
        total_cents: delivery.total_cents,
        differences: differences.collect(),
        reason_digest: reason.as_ref().map(|reason| reason.digest.clone()),
    };
    desk.record_with(&Event::Delivery(reported), reason.as_slice())?;
    Ok(order)
}

/// A rejection says nothing about the products, so it counts neither way.
fn update_records(desk: &mut Desk<'_, '_>, order: &Order, earlier: Option<&Delivery>) -> Result<()> {
    let was_on_time = |delivery: Option<&Delivery>, product_id: &str| {
        let line = delivery?.lines.iter().find(|line| line.product_id == product_id)?;
        Some(line.quantity >= line.ordered_quantity && delivery?.delivered_on? <= order.basket.deliver_on)
    };
    let verdicts = |id: &str| (was_on_time(earlier, id), was_on_time(order.delivery.as_ref(), id));
    let products = order.basket.packs().into_iter().map(|(id, _)| id);
    let changed: Vec<_> = products.filter(|id| verdicts(id).0 != verdicts(id).1).collect();
    Ok(desk.tx.change_delivery_records(&changed, |id, record| {
        let (before, now) = verdicts(id);
        before.into_iter().for_each(|verdict| record.remove(verdict));
        now.into_iter().for_each(|verdict| record.add(verdict));
    })?)
}

/// Gives this node's catalogue the delivery records that have changed since it last looked.
pub async fn refresh_records(app: Arc<App>) -> Result<()> {
    let catalogue = app.catalogue();
    let known = catalogue.records_version();
    let read = app.store.read(move |tx| Ok((tx.version(Counter::Records)?, tx.delivery_records(known)?)));
    let (version, records) = read.await?;
    catalogue.update_records(version, &records);
    Ok(())
}
