//! What staff do to a kitchen, and its trace in that kitchen's ledger.

use serde_json::Value;

use super::{console, form};
use crate::harness::{Agent, Phone};

/// The steps in the kitchen's ledger that have a member of staff as their actor.
async fn done_by_staff(agent: &Agent) -> Vec<Value> {
    let ledger = agent.get("/ledger").await.ok();
    let entries = ledger["entries"].as_array().unwrap().iter();
    let by_staff = entries.filter(|entry| entry["actor"].as_str().unwrap().starts_with("staff:per_"));
    by_staff.map(|entry| entry["data"]["step"].clone()).collect()
}

#[tokio::test]
async fn a_kitchen_is_added_once_and_then_found() {
    let (dock, _agent, mut staff) = console().await;
    let kitchen = |id, key| form(&[("id", id), ("name", "Äänekosken koulu"), ("org", ""), ("key", key)]);
    staff.submit("/ops/kitchens", &kitchen("a", "")).await.shows("Another kitchen has this id");
    staff.submit("/ops/kitchens", &kitchen("a b", "")).await.shows("A kitchen needs a name");
    staff.submit("/ops/kitchens", &kitchen("ääne", "{}")).await.shows("not a public Ed25519 JWK");
    let page = staff.submit("/ops/kitchens", &kitchen("ääne", "")).await.done().to_owned();
    staff.open(&page).await.shows("Äänekosken koulu");
    staff.open("/ops/kitchens?q=KOULU+äänek").await.shows("Äänekosken").lacks("Kitchen a");

    let filter = dock_app::ledger::LedgerFilter { limit: 10, ..Default::default() };
    let ledger = dock.app.view("ääne", move |view| dock_app::ledger::page(view, filter, usize::MAX)).await.unwrap();
    assert!(ledger.entries[0].text.starts_with("The wholesaler's staff member per_"), "{}", ledger.entries[0].text);
}

#[tokio::test]
async fn a_search_pages_through_many_kitchens() {
    let (dock, _agent, mut staff) = console().await;
    let rows = (0..600).map(|n| format!("k{n:03},{} {n}\n", if n % 10 == 0 { "School" } else { "Cafe" }));
    dock.import("kitchens", &format!("id,name\n{}", String::from_iter(rows))).await;
    staff.open("/ops/kitchens?q=school").await.shows("School 490").lacks("School 500").shows("after=k490");
    staff.open("/ops/kitchens?q=school&after=k490").await.shows("School 500").shows("School 590").lacks("Next page");
}

#[tokio::test]
async fn terms_and_suspensions_bind_the_agent() {
    let (_dock, agent, mut staff) = console().await;
    agent.get("/mandate").await.ok();
    let terms = |day, minimum| form(&[(day, "true"), ("minimum_order", minimum), ("delivery_fee", "")]);
    for flawed in [terms("Sunday", "50"), terms("Wednesday", "-5"), terms("Wednesday", "much")] {
        assert_eq!(staff.submit("/ops/kitchens/a/terms", &flawed).await.status, 400);
    }
    staff.submit("/ops/kitchens/a/terms", &terms("Wednesday", "50,50")).await.done();
    staff.open("/ops/kitchens/a").await.shows(r#"value="50.50""#);
    agent.order(&[("MILK", 1)]).await.refused(422, "minimum_order");

    let suspension = |suspended| form(&[("agent", agent.claims["sub"].as_str().unwrap()), ("suspended", suspended)]);
    staff.submit("/ops/kitchens/a/agents", &suspension("true")).await.done();
    agent.quote(&[("PERCH", 3)]).await.refused(422, "agent_suspended");
    staff.open("/ops/kitchens/a").await.shows("Suspended");
    staff.submit("/ops/kitchens/a/agents", &suspension("false")).await.done();
    agent.order(&[("PERCH", 3)]).await.committed();
    assert_eq!(done_by_staff(&agent).await, ["terms_set", "agent_suspended", "agent_resumed"]);
}

#[tokio::test]
async fn an_invite_takes_the_passkey_and_waits_once_the_kitchen_has_people() {
    let (dock, agent, mut staff) = console().await;
    let (action, manager) = ("/ops/kitchens/a/invites", form(&[("role", "manager")]));
    assert_eq!(staff.submit(action, &manager).await.status, 400);
    assert_eq!(staff.submit_signed(action, form(&[("role", "staff")])).await.status, 403);

    let signed = staff.sign(action, manager.clone()).await.unwrap();
    let first = staff.submit(action, &signed).await.between(r#"id="invite-link">"#, "<");
    assert_eq!(staff.submit(action, &signed).await.status, 403);
    let mut phone = dock.enrolled(&first).await;

    let second = staff.submit_signed(action, manager).await.between(r#"id="invite-link">"#, "<");
    assert_eq!(Phone::new(&dock).enrol(&second, "").await.status, 403);
    phone.open("/k").await.shows("An invite to your kitchen");
    assert_eq!(done_by_staff(&agent).await, ["invited", "invited"]);
}
