//! What the wholesaler reports back, by the staff API and by file.

use std::sync::Arc;

use dock_app::deliveries;
use dock_app::recalls::{self, Recall};
use dock_rules::calendar::days_after;
use serde_json::{Value, json};

use crate::harness::{Agent, Dock, delivery_day, id_of, lines, packs, page_of};

async fn start() -> (Dock, Agent) {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    (dock, agent)
}

fn delivered(packs: &[(&str, i64)]) -> Value {
    json!({ "outcome": "delivered", "lines": lines(packs) })
}

async fn story(agent: &Agent, order: &Value) -> Vec<String> {
    let ledger = agent.get(&format!("/ledger?orderId={}", id_of(order))).await.ok();
    let reported = ledger["entries"].as_array().unwrap().iter().filter(|entry| entry["type"] == "delivery");
    reported.map(|entry| entry["text"].as_str().unwrap().to_owned()).collect()
}

async fn lots(dock: &Dock, product: &str, lot: Option<&str>) -> Vec<String> {
    let recall = Recall {
        id: String::new(),
        product_id: product.to_owned(),
        lot: lot.map(str::to_owned),
        reason: String::new(),
        started_by: String::new(),
        started_at: dock.app.now(),
        lifted_at: None,
    };
    let affected = recalls::affected(&dock.app, &recall).await.unwrap();
    let came = affected.iter().flat_map(|kitchen| &kitchen.received);
    came.map(|came| format!("{} {}", came.lot.as_deref().unwrap_or("no lot"), came.packs)).collect()
}

#[tokio::test]
async fn a_file_settles_short_and_weighed_lines_once_and_a_later_one_corrects_it() {
    let (dock, agent) = start().await;
    let order = agent.order(&[("MILK", 10), ("LOIN", 2), ("SODA", 1)]).await.committed();
    let id = id_of(&order);
    let import = |csv: &str| dock.cli_json(&["import", "deliveries", &dock.file("deliveries.csv", csv)]);
    let file = format!("Tilausnumero;Tuote;Määrä;Erä;Paino\n{id};MILK;4;L1;\n{id};MILK;2;L2;\n{id};LOIN;2;;5,430\n");
    assert_eq!((&import(&file)["new"], &import(&file)["unchanged"]), (&json!(1), &json!(1)));

    let now = agent.reread(&order).await;
    assert_eq!((&now["status"], &now["totalCents"]), (&json!("delivered"), &order["totalCents"]));
    assert_eq!(packs(&now["delivery"]["lines"]), [("MILK", 6), ("LOIN", 2), ("SODA", 1)]);
    // 5.43 kg at €9.99, and the soda with its deposit as it was ordered.
    assert_eq!(agent.spent_cents().await, 900 + 5425 + 1140);
    assert_eq!(lots(&dock, "MILK", Some("l2")).await, ["L2 2"]);
    assert_eq!(lots(&dock, "SODA", Some("L2")).await, ["no lot 1"]);
    dock.approver("a").await.open(&page_of(&order)).await.shows("What came").shows("L2").shows("€74.65");

    assert_eq!(import(&format!("Ordernummer,Artikel,Antal,Parti\n{id},MILK,12,L3\n"))["changed"], 1);
    assert_eq!(agent.spent_cents().await, 1800 + 5425 + 1140);
    assert_eq!(lots(&dock, "MILK", None).await, ["L3 12"]);
    let told = story(&agent, &order).await;
    assert_eq!(told.len(), 2);
    assert!(told[0].ends_with("milk: 6 came, of 10 ordered. The budget counts €74.65 instead of €76.36."), "{told:?}");
    assert!(told[1].starts_with("Correction: The wholesaler delivered"), "{told:?}");
}

#[tokio::test]
async fn a_bad_row_stops_the_file_or_if_skipped_its_whole_order() {
    let (dock, agent) = start().await;
    let bad = agent.order(&[("MILK", 10), ("LOIN", 1)]).await.committed();
    let good = agent.order(&[("RICE", 2)]).await.committed();
    let withdrawn = agent.order(&[("SKIM", 1)]).await.committed();
    agent.withdraw(&withdrawn).await.ok();
    let [b, g, w] = [&bad, &good, &withdrawn].map(id_of);
    let rows = [
        (format!("{b},MILK,21,,"), "line 4, quantity: 26 packs of MILK is not from 0 to twice the 10 ordered"),
        (format!("{b},RICE,1,,"), "\"RICE\" is not on order"),
        (format!("{b},LOIN,1,2500,"), "too far from the nominal 2.5 kg"),
        (format!("{b},,,,"), "line 7, product: the cell is empty"),
        (format!("{b},,,,rejected"), "an earlier row says that the order is delivered"),
        (format!("{w},SKIM,1,,"), "is withdrawn, so nothing is to be delivered"),
        ("ord_0,SKIM,1,,".to_owned(), "no committed order has the id"),
    ];
    let body: String = rows.iter().map(|(row, _)| format!("{row}\n")).collect();
    let file =
        dock.file("bad.csv", format!("order,product,quantity,weight,status\n{g},,,,rejected\n{b},MILK,5,,\n{body}"));
    let printed = dock.cli_failure(&["import", "deliveries", &file]);
    rows.iter().for_each(|(_, cause)| assert!(printed.contains(cause), "{cause}: {printed}"));
    dock.cli(&["import", "deliveries", &file, "--skip-bad-rows", "--dry-run"]);
    assert_eq!(agent.reread(&good).await["status"], "committed");

    dock.cli(&["import", "deliveries", &file, "--skip-bad-rows"]);
    assert_eq!(agent.reread(&good).await["status"], "declined");
    assert_eq!(agent.reread(&bad).await["status"], "committed");
}

#[tokio::test]
async fn a_rejection_gives_back_money_and_stock_and_a_late_confirmation_undoes_nothing() {
    let (dock, agent) = start().await;
    let (staff, order) = (dock.staff_api(), agent.order(&[("PERCH", 10)]).await.committed());
    let confirm =
        async || staff.report(&order, json!({ "outcome": "confirmed" })).await.ok()["order"]["status"].clone();
    assert_eq!((confirm().await, agent.spent_cents().await), (json!("committed"), 20_000));

    staff.report(&order, json!({ "outcome": "rejected", "reason": "The boat did not sail" })).await.ok();
    assert_eq!((confirm().await, agent.spent_cents().await), (json!("declined"), 0));
    let seen = agent.get(&format!("/orders/{}", id_of(&order))).await.ok();
    assert!(seen["nextStep"].as_str().unwrap().starts_with("The wholesaler rejected"));
    dock.approver("a").await.open(&page_of(&order)).await.shows("has rejected the order").shows("did not sail");
    agent.order(&[("PERCH", 10)]).await.committed();

    staff.report(&order, delivered(&[("PERCH", 1)])).await.ok();
    assert_eq!((agent.spent_cents().await, story(&agent, &order).await.len()), (22_000, 3));
    let future = json!({ "outcome": "delivered", "deliveredOn": agent.day });
    assert_eq!(staff.report(&order, future).await.body["error"]["details"]["field"], "deliveredOn");
}

#[tokio::test]
async fn money_returns_to_the_weeks_that_were_charged_and_the_fee_stands_unless_nothing_came() {
    let (dock, agent) = start().await;
    dock.import("kitchens", "id,delivery_fee\na,5\n").await;
    let (staff, agent) = (dock.staff_api(), agent.for_day(delivery_day(dock.app.now(), 2)));
    let old = agent.order(&[("RICE", 10)]).await.committed();
    dock.advance(jiff::SignedDuration::from_hours(7 * 24)).await;
    let order = agent.replace(&old, &[("RICE", 14)]).await.committed();
    for (came, by_week) in [(12, vec![10_500, 2000]), (3, vec![3500]), (0, vec![])] {
        staff.report(&order, delivered(&[("RICE", came)])).await.ok();
        let spent = dock.app.view("a", |view| Ok(view.kitchen.state.spent_cents.clone())).await.unwrap();
        assert_eq!(Vec::from_iter(spent.into_values()), by_week);
    }
}

#[tokio::test]
async fn purchases_and_delivery_records_follow_what_came() {
    let (dock, agent) = start().await;
    let (staff, order) = (dock.staff_api(), agent.order(&[("MILK", 10)]).await.committed());
    let catalogue = dock.app.catalogue();
    let after = async |report| {
        staff.report(&order, report).await.ok();
        deliveries::refresh_records(Arc::clone(&dock.app)).await.unwrap();
        let found = agent.get("/products?q=lactose-free+milk").await.ok();
        let milk = found["products"].as_array().unwrap().iter().find(|product| product["id"] == "MILK").unwrap();
        let bought = dock.app.view("a", |view| Ok(view.tx.purchases("a", &["milk"])?)).await.unwrap();
        (milk["onTimePct"].as_f64().unwrap(), bought[0].days().iter().map(|day| day.packs()).sum::<i64>())
    };
    assert_eq!(after(delivered(&[("MILK", 7)])).await, (91.4, 7));
    assert_eq!(after(delivered(&[("MILK", 10)])).await, (96.2, 10));
    assert_eq!(after(json!({ "outcome": "rejected" })).await, (96.0, 0));
    dock.set_clock(&format!("{}T08:00:00Z", days_after(agent.day, 1))).await;
    let late = json!({ "outcome": "delivered", "deliveredOn": days_after(agent.day, 1) });
    assert_eq!(after(late).await, (91.4, 10));
    assert!(Arc::ptr_eq(&catalogue, &dock.app.catalogue()));
}

#[tokio::test]
async fn a_weight_is_priced_by_the_kilo_and_not_by_the_rounded_pack() {
    let (dock, agent) = start().await;
    dock.import("products", "id,pack,price,stock\nLOIN,n. 150 g,12.99,500\n").await;
    let order = agent.order(&[("LOIN", 100)]).await.committed();
    let lines = json!([{ "productId": "LOIN", "quantity": 100, "weightGrams": 16_000 }]);
    dock.staff_api().report(&order, json!({ "outcome": "delivered", "lines": lines })).await.ok();
    assert_eq!((&order["totalCents"], agent.spent_cents().await), (&json!(19_500), 16 * 1299));
}

#[tokio::test]
async fn a_rejection_that_is_taken_back_takes_the_stock_again() {
    let (dock, agent) = start().await;
    let (staff, order) = (dock.staff_api(), agent.order(&[("PERCH", 6)]).await.committed());
    for outcome in ["rejected", "delivered"] {
        staff.report(&order, json!({ "outcome": outcome })).await.ok();
    }
    let stock = dock.app.view("a", |view| Ok(view.tx.stock(&["PERCH"])?)).await.unwrap();
    assert_eq!(stock[0].free_packs(), Some(4));
}

#[tokio::test]
async fn the_replacement_of_a_rejected_order_goes_on_waiting_by_itself() {
    let (dock, agent) = start().await;
    let old = agent.order(&[("RICE", 3)]).await.committed();
    let new = agent.replace(&old, &[("RICE", 53)]).await.waits("per_order_limit");
    dock.staff_api().report(&old, json!({ "outcome": "rejected" })).await.ok();
    let new = agent.reread(&new).await;
    assert_eq!((&new["status"], &new["replaces"]), (&json!("pending_approval"), &Value::Null));
    assert_eq!(agent.spent_cents().await, 53_000);
    agent.withdraw(&new).await.ok();
    assert_eq!(agent.spent_cents().await, 0);
}
