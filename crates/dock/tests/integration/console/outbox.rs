//! Webhooks that did not arrive, and deliveries that did.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use dock_app::deliveries::{self, Report, ReportedLine};
use dock_app::outbox::{Failure, Message, Webhook};
use jiff::SignedDuration;

use super::{console, form, ops_page};
use crate::harness::{Phone, Screen};

struct Receiver {
    is_up: Arc<AtomicBool>,
}

impl Webhook for Receiver {
    async fn send(&self, _: &Message) -> Result<(), Failure> {
        if self.is_up.load(Ordering::Relaxed) { Ok(()) } else { Err(Failure::of("<b>down</b> for repairs")) }
    }
}

async fn once_it_shows(staff: &mut Phone, words: &str, times: usize) -> Screen {
    let look = async {
        loop {
            match staff.open("/ops/outbox").await {
                page if page.text.matches(words).count() == times => return page,
                _ => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    };
    tokio::time::timeout(Duration::from_secs(20), look).await.expect(words)
}

#[tokio::test]
async fn webhooks_that_gave_up_are_retried_singly_or_all_at_once() {
    let (dock, agent, mut staff) = console().await;
    let is_up = Arc::new(AtomicBool::new(false));
    let mut jobs = dock_app::jobs::start(&dock.app).await.unwrap();
    jobs.send_webhooks(Receiver { is_up: Arc::clone(&is_up) }).await.unwrap();
    let order = agent.order(&[("MILK", 2)]).await.committed();
    agent.order(&[("RICE", 2)]).await.committed();
    once_it_shows(&mut staff, "for repairs", 2).await.shows(&ops_page(&order)).shows("on their way: 2");

    dock.advance(SignedDuration::from_hours(73)).await;
    staff.sign_in().await.done();
    let position = once_it_shows(&mut staff, "given up: 2", 1).await.lacks("<b>").between(r#"position" value=""#, "\"");
    staff.open("/ops").await.shows("Webhooks given up");

    is_up.store(true, Ordering::Relaxed);
    staff.submit("/ops/outbox", &form(&[("position", &position)])).await.done();
    staff.open("/ops/outbox").await.shows("given up: 1");
    staff.submit("/ops/outbox", &Vec::new()).await.done();
    once_it_shows(&mut staff, "on their way: 0", 1).await.shows("given up: 0");
}

#[tokio::test]
async fn an_orders_page_shows_what_was_delivered() {
    let (dock, agent, mut staff) = console().await;
    let order = agent.order(&[("MILK", 10)]).await.committed();
    let line = ReportedLine { product_id: "MILK".into(), packs: 8, lot: Some("L-17".into()), weight_grams: None };
    let report = Report { lines: vec![line], ..Report::default() };
    deliveries::record(&dock.app, order["orderId"].as_str().unwrap(), report).await.unwrap();
    staff.open(&ops_page(&order)).await.shows("8 ×").shows("L-17").shows("€12.00");
}
