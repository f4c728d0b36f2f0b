use serde_json::{Value, json};

use crate::harness::{Dock, item};

fn packs(kitchen: &Value, list: &str) -> Vec<i64> {
    kitchen[list].as_array().unwrap().iter().map(|consignment| consignment["packs"].as_i64().unwrap()).collect()
}

#[tokio::test]
async fn a_recalled_product_is_held_at_every_door_until_each_recall_is_lifted() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let mut phone = dock.approver("a").await;
    let (waiting, quoted) =
        (agent.order(&[("RICE", 60)]).await.waits("per_order_limit"), agent.quote(&[("RICE", 1)]).await.ok());
    let recall = |more: &[&str]| {
        dock.cli_json(&[&["recall", "RICE", "--reason", "stones"], more].concat())["recall"]["id"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let (whole, again, one_lot) = (recall(&[]), recall(&[]), recall(&["--lot", "L1"]));
    assert_eq!(whole, again);

    agent.quote(&[("RICE", 1)]).await.refused(422, "recalled");
    agent.post("/orders", json!({ "requestId": quoted["requestId"] })).await.refused(422, "recalled");
    let found = &agent.post("/lookup", json!({ "text": "RICE" })).await.ok()["products"][0];
    assert!(found["live"].is_null() && found["notAllowed"][0]["rule"] == "recalled");
    assert_eq!(agent.get("/products?q=RICE").await.ok()["products"][0]["notAllowed"][0]["rule"], "recalled");
    assert!(
        agent.need(item("rice", "5 kg")).await["step"]["unavailable"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("recalled")
    );
    phone.open(waiting["approval"]["url"].as_str().unwrap()).await.shows("been recalled").lacks(">Approve<");

    dock.import("products", "id,stock\nRICE,500\n").await;
    for _ in 0..2 {
        dock.cli(&["recalls", "lift", &whole]);
    }
    agent.quote(&[("RICE", 1)]).await.refused(422, "recalled");
    dock.cli(&["recalls", "lift", &one_lot]);
    phone.decide(&waiting, "approve").await.done();
    assert!(dock.cli_failure(&["recall", "NOPE", "--reason", "x"]).contains("NOPE"));
}

#[tokio::test]
async fn a_recall_lists_who_has_the_product_on_order_or_has_had_it() {
    let dock = Dock::start().await;
    let (a, b) = (dock.kitchen("a", json!({})).await, dock.kitchen("b", json!({})).await);
    dock.kitchen("c", json!({})).await;
    a.order(&[("MILK", 7), ("RICE", 1)]).await.committed();
    b.withdraw(&b.order(&[("MILK", 8)]).await.committed()).await.ok();
    b.order(&[("SKIM", 9)]).await.committed();
    dock.weekly("c", &[("MILK", &[20, 30])]).await;
    let kitchens = &dock.cli_json(&["recall", "MILK", "--reason", "sour"])["kitchens"];
    assert_eq!(
        kitchens.as_array().unwrap().iter().map(|kitchen| &kitchen["kitchenId"]).collect::<Vec<_>>(),
        ["a", "c"]
    );
    assert_eq!((packs(&kitchens[0], "onOrder"), packs(&kitchens[1], "received")), (vec![7], vec![30, 20]));
}

#[tokio::test]
async fn a_lot_narrows_the_list_to_those_who_may_have_had_it() {
    let dock = Dock::start().await;
    let mut rows = "order,product,quantity,lot\n".to_owned();
    for (kitchen, lot) in [("a", "L1"), ("b", "L2"), ("c", "")] {
        let order = dock.kitchen(kitchen, json!({})).await.order(&[("MILK", 5)]).await.committed();
        rows += &format!("{},MILK,4,{lot}\n", order["orderId"].as_str().unwrap());
    }
    dock.import("deliveries", &rows).await;
    let kitchens = &dock.cli_json(&["recall", "MILK", "--lot", "l1", "--reason", "sour"])["kitchens"];
    assert_eq!(
        kitchens.as_array().unwrap().iter().map(|kitchen| &kitchen["kitchenId"]).collect::<Vec<_>>(),
        ["a", "c"]
    );
    assert_eq!((packs(&kitchens[0], "onOrder"), packs(&kitchens[0], "received")), (vec![], vec![4]));
}
