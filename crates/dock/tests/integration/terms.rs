//! The wholesaler's terms for a kitchen, and its calendar.

use dock_app::Settings;
use dock_rules::calendar::Calendar;
use serde_json::json;

use crate::harness::{Agent, Dock, item};

/// On Monday 6 September 2027, ordering for Wednesday the 15th.
async fn with_terms(settings: Settings, columns: &str, cells: &str) -> (Dock, Agent) {
    let dock = Dock::start_with(settings).await;
    dock.set_clock("2027-09-06T10:00:00+03:00").await;
    let agent = dock.kitchen("a", json!({})).await;
    dock.import("kitchens", &format!("id;{columns}\na;{cells}\n")).await;
    (dock, agent)
}

#[tokio::test]
async fn a_kitchen_gets_deliveries_on_its_own_days_but_not_when_the_wholesaler_is_closed() {
    let calendar = Calendar { closed_days: ["2027-09-08".parse().unwrap()].into(), ..Calendar::default() };
    let (_dock, agent) = with_terms(Settings { calendar, ..Settings::default() }, "Toimituspäivät", "ke-to").await;
    assert_eq!(agent.get("/mandate").await.ok()["deliveryDays"], json!(["Wednesday", "Thursday"]));
    for day in ["2027-09-07", "2027-09-08"] {
        assert_eq!(
            agent.for_day(day).quote(&[("RICE", 1)]).await.refused(422, "cut_off")["details"]["earliestDeliverOn"],
            "2027-09-09"
        );
    }
    assert_eq!(agent.order(&[("RICE", 1)]).await.committed()["orderBy"], "2027-09-14T12:00:00Z");
    let monday = agent.for_day("2027-09-13").need(item("rice", "5 kg")).await;
    assert_eq!(monday["step"]["concerns"][0]["corrections"][0]["id"], "use_2027-09-15");
}

#[tokio::test]
async fn the_minimum_and_the_fee_apply_once_for_a_day() {
    let (_dock, agent) = with_terms(Settings::default(), "minimum_order;delivery_fee", "50;12,00").await;
    assert_eq!(agent.order(&[("RICE", 4)]).await.refused(422, "minimum_order")["details"]["shortCents"], 1000);
    let second = agent.quote(&[("RICE", 6)]).await.ok();
    let first = agent.order(&[("RICE", 6), ("CIDER", 1)]).await.committed();
    assert_eq!([&first["deliveryFeeCents"], &first["totalCents"]], [1200, 6000 + 3000 + 360 + 1200]);
    assert_eq!([&first["vat"][0]["baseCents"], &first["vat"][1]["baseCents"]], [6800, 3400]);

    assert_eq!(second["quote"]["totalCents"], 7200);
    assert_eq!(
        agent.post("/orders", json!({ "requestId": second["requestId"] })).await.committed()["totalCents"],
        6000
    );
    assert_eq!(agent.order(&[("ROLL", 1)]).await.committed()["totalCents"], 800);
    agent.for_day("2027-09-16").order(&[("ROLL", 1)]).await.refused(422, "minimum_order");
}

#[tokio::test]
async fn a_replacement_takes_over_the_fee_and_no_order_pays_one_unseen() {
    let (_dock, agent) = with_terms(Settings::default(), "minimum_order;delivery_fee", "50;12").await;
    let first = agent.order(&[("RICE", 6)]).await.committed();
    agent.replace(&first, &[("RICE", 1)]).await.refused(422, "minimum_order");
    let second = agent.replace(&first, &[("RICE", 7)]).await.committed();
    assert_eq!((second["totalCents"].as_i64().unwrap(), agent.spent_cents().await), (8200, 8200));
    let without_fee = agent.quote(&[("RICE", 8)]).await.ok();
    agent.withdraw(&second).await.ok();
    agent.post("/orders", json!({ "requestId": without_fee["requestId"] })).await.refused(422, "quote_expired");
}

#[tokio::test]
async fn the_delivery_day_decides_the_vat_rate() {
    let calendar = Calendar { vat_changes: vec!["2027-09-15:13.5=10".parse().unwrap()], ..Calendar::default() };
    let (_dock, agent) = with_terms(Settings { calendar, ..Settings::default() }, "name", "A").await;
    let vat = async |agent: Agent| agent.quote(&[("RICE", 1), ("FOIL", 1)]).await.ok()["quote"]["vat"].clone();
    let (before, after) = (vat(agent.for_day("2027-09-14")).await, vat(agent).await);
    assert_eq!([&before[0]["vatCents"], &after[0]["vatCents"], &after[1]["vatCents"]], [135, 100, 306]);
}
