//! What is sent when, over days. `e2e/webhooks.test.js` has the wire.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dock_app::jobs::{self, Jobs};
use dock_app::outbox::{self, Counts, Failure, Message, State, Webhook};
use jiff::SignedDuration;
use serde_json::json;

use crate::harness::{Dock, delivery_day, id_of};

/// Refuses orders of milk until it is mended.
#[derive(Clone, Default)]
struct Receiver {
    taken: Arc<Mutex<Vec<String>>>,
    is_mended: Arc<AtomicBool>,
}

impl Webhook for Receiver {
    async fn send(&self, message: &Message) -> Result<(), Failure> {
        if message.data.basket.packs_of("MILK") > 0 && !self.is_mended.load(Ordering::Relaxed) {
            return Err(Failure::of("no such product"));
        }
        self.taken.lock().unwrap().push(format!("{} {}", message.kind, message.data.order_id));
        Ok(())
    }
}

impl Receiver {
    async fn attach(&self, dock: &Dock) -> Jobs {
        let mut jobs = jobs::start(&dock.app).await.unwrap();
        jobs.send_webhooks(self.clone()).await.unwrap();
        jobs
    }

    fn taken(&self) -> Vec<String> {
        self.taken.lock().unwrap().clone()
    }
}

async fn until(holds: impl AsyncFn() -> bool) {
    let wait = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(20), wait).await.unwrap();
}

#[tokio::test]
async fn an_event_gives_up_after_three_days_and_holds_back_only_its_own_order_until_it_is_retried() {
    let (dock, receiver) = (Dock::start().await, Receiver::default());
    let agent = dock.kitchen("a", json!({})).await;
    let _nodes = (receiver.attach(&dock).await, receiver.attach(&dock).await);
    let milk = agent.order(&[("MILK", 2)]).await.committed();
    let skim = agent.replace(&milk, &[("SKIM", 2)]).await.committed();
    let rice = agent.order(&[("RICE", 1)]).await.committed();
    let first = async |state| outbox::list(&dock.app, state, 0, 1).await.unwrap().0.pop();
    let attempts = async || first(State::Pending).await.map_or(0, |entry| entry.attempts);
    let counts = async || outbox::count(&dock.app).await.unwrap();
    until(async || attempts().await > 0 && counts().await.pending == 3 && receiver.taken().len() == 1).await;

    let before = attempts().await;
    dock.advance(SignedDuration::from_hours(71)).await;
    until(async || attempts().await > before).await;
    dock.advance(SignedDuration::from_hours(2)).await;
    until(async || counts().await == Counts { pending: 2, failed: 1 }).await;
    let failed = first(State::Failed).await.unwrap();
    assert_eq!((&*failed.order_id, failed.last_error.as_deref()), (id_of(&milk), Some("no such product")));
    assert_eq!(outbox::list(&dock.app, State::Pending, 0, 1).await.unwrap().1, Some(failed.position + 1));

    receiver.is_mended.store(true, Ordering::Relaxed);
    assert_eq!(outbox::retry_failed(&dock.app).await.unwrap(), 1);
    until(async || counts().await == Counts::default()).await;
    let expected = [("committed", &rice), ("committed", &milk), ("replaced", &milk), ("committed", &skim)];
    assert_eq!(receiver.taken(), expected.map(|(kind, order)| format!("order.{kind} {}", id_of(order))));
    assert!(!outbox::retry(&dock.app, failed.position).await.unwrap());
}

#[tokio::test]
async fn a_first_url_gets_the_earlier_orders_that_are_still_to_be_delivered() {
    let (dock, receiver) = (Dock::start().await, Receiver::default());
    let agent = dock.kitchen("a", json!({})).await;
    agent.order(&[("RICE", 1)]).await.committed();
    let later = agent.for_day(delivery_day(dock.app.now(), 1));
    let to_come = later.order(&[("RICE", 2)]).await.committed();
    dock.set_clock(&format!("{}T08:00:00Z", later.day)).await;
    let _node = receiver.attach(&dock).await;
    until(async || !receiver.taken().is_empty() && outbox::count(&dock.app).await.unwrap().pending == 0).await;
    assert_eq!(receiver.taken(), [format!("order.committed {}", id_of(&to_come))]);
}
