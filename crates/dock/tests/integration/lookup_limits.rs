use jiff::SignedDuration;
use serde_json::json;

use crate::harness::{Agent, Dock, Reply};

async fn price_gifts(agent: &Agent, numbers: std::ops::Range<u32>) -> Reply {
    agent.post("/availability", json!({ "productIds": numbers.map(|n| format!("GIFT-{n}")).collect::<Vec<_>>() })).await
}

#[tokio::test]
async fn scanning_stops_while_master_data_and_usual_products_go_on() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    dock.import("history", "kitchen,date,product,quantity\na,2026-01-07,MILK,40\n").await;
    for from in [0, 10, 20] {
        price_gifts(&agent, from..from + 10).await.ok();
    }
    let over = price_gifts(&agent, 30..31).await;
    assert!(over.retry_after.is_some());
    assert_eq!(over.refused(429, "live_lookup_limit")["details"]["left"], 0);
    let found = agent.post("/lookup", json!({ "text": "perch" })).await.ok();
    assert!(found["products"][0]["id"] == "PERCH" && found["products"][0]["live"].is_null());
    assert_eq!(found["liveWithheld"]["rule"], "live_lookup_limit");
    agent.post("/availability", json!({ "productIds": ["MILK"] })).await.ok();
    agent.order(&[("PERCH", 1)]).await.committed();
    dock.advance(SignedDuration::from_hours(1)).await;
    price_gifts(&agent, 30..40).await.ok();
}

#[tokio::test]
async fn orders_give_lookups_back_only_while_they_stand() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "weeklyBudgetCents": 900_000 })).await;
    let mut orders = Vec::new();
    for n in 0..35 {
        orders.push(agent.order(&[(&format!("GIFT-{n}"), 1)]).await.committed());
    }
    for order in &orders[..30] {
        agent.withdraw(order).await.ok();
    }
    agent.quote(&[("RICE", 1)]).await.refused(429, "live_lookup_limit");
    agent.quote(&[("GIFT-34", 1)]).await.ok();
}
