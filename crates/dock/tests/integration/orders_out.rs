//! Orders on their way to the wholesaler: the feed, staff tokens, Peppol and CSV.

use std::collections::BTreeSet;

use dock_app::Settings;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::harness::{Agent, Dock, id_of, lines};

fn told(page: &Value) -> Vec<(&str, &str)> {
    let events = page["events"].as_array().unwrap().iter();
    events.map(|event| (event["type"].as_str().unwrap(), id_of(&event["data"]))).collect()
}

#[tokio::test]
async fn the_feed_tells_of_committed_orders_alone_and_ends_one_before_its_replacement() {
    let dock = Dock::start().await;
    let (agent, staff) = (dock.kitchen("a", json!({})).await, dock.staff_api());
    let first = agent.order(&[("MILK", 2)]).await.committed();
    let second = agent.replace(&first, &[("MILK", 3)]).await.committed();
    let third = agent.replace(&second, &[("MILK", 4)]).await.committed();
    agent.withdraw(&third).await.ok();
    let dropped = agent.order(&[("SKIM", 600)]).await.waits("per_order_limit");
    agent.withdraw(&dropped).await.ok();
    let waiting = agent.order(&[("SKIM", 700)]).await.waits("per_order_limit");
    let smaller = agent.replace(&waiting, &[("SKIM", 7)]).await.committed();
    let signed = agent.order(&[("CREAM", 101)]).await.waits("per_order_limit");
    dock.approver("a").await.decide(&signed, "approve").await.done();

    let page = staff.get("/events").await.ok();
    let (committed, replaced) = ("order.committed", "order.replaced");
    let expected = [
        (committed, &first),
        (replaced, &first),
        (committed, &second),
        (replaced, &second),
        (committed, &third),
        ("order.withdrawn", &third),
        (committed, &smaller),
        (committed, &signed),
    ];
    assert_eq!(told(&page), expected.map(|(kind, order)| (kind, id_of(order))));
    let data = |index: usize| &page["events"][index]["data"];
    assert_eq!([&data(0)["replacedBy"], &data(1)["replacedBy"]], [&Value::Null, &second["orderId"]]);
    assert_eq!([&data(2)["replaces"], &data(6)["replaces"]], [&first["orderId"], &Value::Null]);
    let fields = Vec::from_iter(data(7).as_object().unwrap().keys().collect::<BTreeSet<_>>());
    assert_eq!(fields, ["deliverOn", "kitchen", "lines", "orderId", "placedAt", "totalCents", "vat"]);

    let part = staff.get("/events?after=1&limit=2").await.ok();
    assert_eq!((told(&part), &part["cursor"], &part["hasMore"]), (told(&page)[1..3].to_vec(), &json!(3), &json!(true)));
    assert_eq!(staff.get("/events?after=9").await.status, 400);
    assert_eq!(staff.get(&format!("/orders/{}", id_of(&dropped))).await.status, 404);
    assert_eq!(staff.get(&format!("/orders/{}", id_of(&first))).await.ok()["order"]["status"], "replaced");
}

#[tokio::test(flavor = "multi_thread")]
async fn readers_that_poll_while_kitchens_order_miss_nothing() {
    const PACKS: std::ops::RangeInclusive<i64> = 1..=8;
    let dock = Dock::start().await;
    let (staff, mut agents) = (dock.staff_api(), Vec::new());
    for kitchen in ["a", "b", "c", "d"] {
        agents.push(dock.kitchen(kitchen, json!({})).await);
    }
    let (count, mut readers, mut orders) = (agents.len() * PACKS.count(), JoinSet::new(), JoinSet::new());
    for staff in [staff.clone(), staff] {
        readers.spawn(async move {
            let (mut seen, mut cursor) = (Vec::new(), json!(0));
            while seen.len() < count {
                let page = staff.get(&format!("/events?after={cursor}&limit=3")).await.ok();
                seen.extend(told(&page).into_iter().map(|(_, id)| id.to_owned()));
                cursor = page["cursor"].clone();
            }
            BTreeSet::from_iter(seen)
        });
    }
    for (agent, packs) in agents.iter().flat_map(|agent| PACKS.map(|packs| (agent.clone(), packs))) {
        orders.spawn(async move { id_of(&agent.order(&[("RICE", packs)]).await.committed()).to_owned() });
    }
    let placed = BTreeSet::from_iter(orders.join_all().await);
    let seen = tokio::time::timeout(std::time::Duration::from_secs(30), readers.join_all()).await.unwrap();
    assert_eq!(seen, [placed.clone(), placed]);
}

#[tokio::test]
async fn a_staff_token_and_a_mandate_each_open_only_their_own_paths() {
    let dock = Dock::start().await;
    let (agent, staff) = (dock.kitchen("a", json!({})).await, dock.staff_api());
    let path = format!("/staff/orders/{}", id_of(&agent.order(&[("MILK", 2)]).await.committed()));
    for path in ["/staff/events", &path, &format!("{path}/peppol")] {
        assert_eq!(agent.get(path).await.status, 401, "{path}");
    }
    assert_eq!(agent.post(&format!("{path}/delivery"), json!({ "outcome": "rejected" })).await.status, 401);
    assert_eq!(Agent { mandate: staff.token.clone(), ..agent }.get("/orders").await.status, 401);

    assert!(dock.cli_failure(&["token", "issue", "erp"]).contains("has a token already"));
    assert_eq!(dock.cli_json(&["token", "list"])["tokens"][0]["name"], "erp");
    dock.cli(&["backup", "backup.db"]);
    assert!(!String::from_utf8_lossy(&std::fs::read(dock.folder().join("backup.db")).unwrap()).contains(&staff.token));
    staff.get("/events").await.ok();
    dock.cli(&["token", "revoke", "erp"]);
    assert_eq!(staff.get("/events").await.status, 401);

    let whole: Value = serde_json::from_str(&dock.fetch("/api/v1/openapi.json").await).unwrap();
    assert_eq!(whole["paths"]["/staff/events"]["get"]["x-dock-audience"], "staff");
    let for_agents = dock.fetch("/api/v1/openapi.json?audience=agent").await;
    assert!(!for_agents.contains("/staff/") && !for_agents.contains("staffToken"));
}

/// The snapshot passes Peppol's own rules. docs/orders-out.md says how to check it again after a change.
#[tokio::test]
async fn a_peppol_order_has_deposits_the_fee_references_and_vat() {
    let own_id = "0216:003712345678";
    let dock =
        Dock::start_with(Settings { peppol_id: Some(own_id.into()), country: "FI".into(), ..Settings::default() })
            .await;
    dock.set_clock("2031-03-03T08:00:00Z").await;
    let (agent, staff) = (dock.kitchen("a", json!({})).await, dock.staff_api());
    dock.import("kitchens", "id,delivery_fee\na,12.50\n").await;
    let old = agent.order(&[("MILK", 1)]).await.committed();
    let more = json!({ "replaces": id_of(&old), "reference": "PO <7> & \u{1}co", "costCentre": "4410" });
    let order = agent.order_with(lines(&[("SODA", 2), ("CIDER", 1), ("LOIN", 3)]), more).await.committed();

    assert!(dock.cli_failure(&["export", "peppol", id_of(&order)]).contains("DOCK_PEPPOL_ID"));
    let export = ["export", "peppol", id_of(&order), "--peppol-id", own_id, "--wholesaler-name", "Test Wholesale"];
    assert!(dock.cli_failure(&export).contains("the peppol_id of kitchen a"));
    dock.import("kitchens", "id,peppol_id\na,0216:003787654321\n").await;
    let served = staff.request(Method::GET, &format!("/orders/{}/peppol", id_of(&order))).send().await.unwrap();
    assert_eq!(served.headers()["content-type"], "application/xml");
    let xml = served.text().await.unwrap();
    assert_eq!(dock.cli(&export), xml);
    insta::assert_snapshot!(xml.replace(id_of(&order), "ord_new").replace(id_of(&old), "ord_old"));
}

#[tokio::test]
async fn the_export_has_a_row_for_each_committed_line_and_no_formulas() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let order = agent.order_with(lines(&[("SODA", 2), ("MILK", 3)]), json!({ "reference": "=1+1" })).await.committed();
    agent.order(&[("SKIM", 600)]).await.waits("per_order_limit");
    let later = agent.for_day(crate::harness::delivery_day(dock.app.now(), 1));
    later.order(&[("RICE", 1)]).await.committed();

    let csv = dock.cli(&["export", "orders", "--to", &agent.day.to_string()]);
    let rows: Vec<_> = csv.lines().skip(1).collect();
    assert_eq!(rows.len(), 2, "{csv}");
    assert!(rows[0].starts_with(&format!("{},committed,a,Kitchen a,", id_of(&order))), "{csv}");
    assert!(rows[0].ends_with(r#",'=1+1,,,1,SODA,Lemon soda,"12 x 0,5 l",2,9.00,18.00,4.80,13.5,0.00"#), "{csv}");
    assert_eq!(dock.cli_json(&["export", "orders", "--from", &later.day.to_string()])["orders"], 1);
    assert_eq!(dock.cli_json(&["export", "orders"])["orders"], 2);
}
