//! Withdrawing and replacing, and what they do to budget and stock.

use jiff::SignedDuration;
use serde_json::json;

use crate::harness::{Agent, Dock, lines};

async fn perch_left(agent: &Agent) -> i64 {
    let offers = agent.post("/availability", json!({ "productIds": ["PERCH"] })).await.ok();
    offers["offers"][0]["availablePacks"].as_i64().unwrap()
}

#[tokio::test]
async fn a_replacement_never_counts_twice() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "perOrderLimitCents": 20_000, "weeklyBudgetCents": 20_000 })).await;
    let first = agent.order(&[("PERCH", 8)]).await.committed();
    agent.order(&[("PERCH", 9)]).await.refused(422, "out_of_stock");
    let second = agent.replace(&first, &[("PERCH", 10)]).await.committed();
    assert_eq!(agent.reread(&first).await["replacedBy"], second["orderId"]);
    assert_eq!((agent.spent_cents().await, perch_left(&agent).await), (20_000, 0));
    agent.replace(&first, &[("RICE", 1)]).await.refused(422, "order_closed");
    let third = agent.replace(&second, &[("PERCH", 3)]).await.committed();
    assert_eq!((agent.spent_cents().await, perch_left(&agent).await), (6000, 7));
    for _ in 0..2 {
        assert_eq!(agent.withdraw(&third).await.ok()["order"]["status"], "withdrawn");
        assert_eq!((agent.spent_cents().await, perch_left(&agent).await), (0, 10));
    }
}

#[tokio::test]
async fn a_waiting_replacement_holds_only_its_increase_until_the_old_order_ends() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "perOrderLimitCents": 10_000 })).await;
    let old = agent.order(&[("PERCH", 4)]).await.committed();
    let dropped = agent.replace(&old, &[("PERCH", 9)]).await.waits("per_order_limit");
    assert_eq!((agent.spent_cents().await, perch_left(&agent).await), (18_000, 1));
    agent.replace(&old, &[("PERCH", 1)]).await.refused(422, "replacement_waiting");
    agent.replace(&dropped, &[("PERCH", 1)]).await.refused(422, "replacement_waiting");
    agent.withdraw(&dropped).await.ok();
    assert_eq!((agent.spent_cents().await, perch_left(&agent).await), (8000, 6));

    let heir = agent.replace(&old, &[("PERCH", 6)]).await.waits("per_order_limit");
    agent.withdraw(&old).await.ok();
    assert!(agent.reread(&heir).await["replaces"].is_null());
    assert_eq!((agent.spent_cents().await, perch_left(&agent).await), (12_000, 4));
    agent.withdraw(&heir).await.ok();
    assert_eq!((agent.spent_cents().await, perch_left(&agent).await), (0, 10));
}

#[tokio::test]
async fn money_returns_to_the_week_it_was_charged_to() {
    let dock = Dock::start().await;
    dock.set_clock("2027-09-03T10:00:00+03:00").await;
    let agent = dock.kitchen("a", json!({ "weeklyBudgetCents": 30_000 })).await.for_day("2027-09-22");
    let last_week = agent.order(&[("RICE", 30)]).await.committed();
    dock.advance(SignedDuration::from_hours(72)).await;
    let raised = agent.replace(&last_week, &[("RICE", 45)]).await.committed();
    assert_eq!(agent.spent_cents().await, 15_000);
    agent.order(&[("GIFT-0", 1)]).await.committed();
    agent.withdraw(&raised).await.ok();
    assert_eq!(agent.spent_cents().await, 10_000);
}

#[tokio::test]
async fn a_new_count_keeps_what_waits_and_forgets_what_was_committed() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "perOrderLimitCents": 8000 })).await;
    let committed = agent.order(&[("PERCH", 3)]).await.committed();
    let waiting = agent.order(&[("PERCH", 5)]).await.waits("per_order_limit");
    dock.import("products", "id,stock\nPERCH,6\n").await;
    assert_eq!(perch_left(&agent).await, 1);
    let raised = agent.replace(&committed, &[("PERCH", 4)]).await.committed();
    assert_eq!(perch_left(&agent).await, 0);
    agent.withdraw(&raised).await.ok();
    assert_eq!(perch_left(&agent).await, 1);
    agent.withdraw(&waiting).await.ok();
    assert_eq!(perch_left(&agent).await, 6);
}

#[tokio::test]
async fn from_the_restock_day_any_amount_may_be_ordered() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let restock = crate::harness::delivery_day(dock.app.now(), 1);
    dock.import("products", &format!("id,stock,restock_on\nPERCH,2,{restock}\n")).await;
    assert_eq!(agent.quote(&[("PERCH", 3)]).await.refused(422, "out_of_stock")["details"]["availablePacks"], 2);
    let later = agent.for_day(restock).order(&[("PERCH", 20)]).await.committed();
    agent.replace(&later, &[("PERCH", 20)]).await.refused(422, "out_of_stock");
    agent.order(&[("PERCH", 2)]).await.committed();
}

#[tokio::test]
async fn a_quote_made_as_a_replacement_buys_only_as_one() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let (old, other) = (agent.order(&[("RICE", 1)]).await.committed(), agent.order(&[("ROLL", 1)]).await.committed());
    let quoted =
        agent.post("/quotes", json!({ "lines": lines(&[("RICE", 2)]), "replaces": old["orderId"] })).await.ok();
    assert_eq!(
        agent.post("/orders", json!({ "requestId": quoted["requestId"], "replaces": other["orderId"] })).await.status,
        400
    );
    agent.post("/orders", json!({ "requestId": quoted["requestId"] })).await.committed();
    assert_eq!(agent.reread(&old).await["status"], "replaced");
}

#[tokio::test]
async fn an_agent_changes_only_its_own_orders_and_none_while_suspended() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let (order, colleague) =
        (agent.order(&[("RICE", 1)]).await.committed(), agent.reissued(json!({ "sub": "colleague" })));
    colleague.withdraw(&order).await.refused(422, "another_agents_order");
    colleague.replace(&order, &[("RICE", 2)]).await.refused(422, "another_agents_order");
    dock.cli(&["agent", "suspend", "a", "agent_a"]);
    agent.withdraw(&order).await.refused(422, "agent_suspended");
    assert_eq!(agent.reread(&order).await["status"], "committed");
}

#[tokio::test]
async fn a_count_after_the_restock_day_is_what_there_is() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    dock.import("products", "id,restock_on\nPERCH,2026-12-01\n").await;
    agent.quote(&[("PERCH", 20)]).await.ok();
    dock.import("products", "id,stock\nPERCH,3\n").await;
    agent.quote(&[("PERCH", 20)]).await.refused(422, "out_of_stock");
}
