//! The operations console, as the wholesaler's staff use it.

mod access;
mod catalogue;
mod kitchens;
mod orders;
mod outbox;

use serde_json::{Value, json};

use crate::harness::{Agent, Dock, Fields, Phone};

/// Kitchen `a` with its agent, and a member of staff who is signed in.
async fn console() -> (Dock, Agent, Phone) {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let staff = staff_of(&dock).await;
    (dock, agent, staff)
}

async fn staff_of(dock: &Dock) -> Phone {
    dock.enrolled(&dock.invite(&["staff", "Desk"])).await
}

fn form(fields: &[(&'static str, &str)]) -> Fields {
    fields.iter().map(|(name, value)| (*name, (*value).to_owned())).collect()
}

fn ops_page(order: &Value) -> String {
    format!("/ops/orders/{}", order["orderId"].as_str().unwrap())
}
