use jiff::SignedDuration;
use reqwest::Method;
use serde_json::json;

use crate::harness::{Dock, Reply, lines};

#[tokio::test]
async fn a_quote_adds_up_deposits_weights_own_prices_and_vat() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    dock.import("prices", "kitchen,product,price\na,LOIN,8.99\n").await;
    let quote = &agent.quote(&[("SODA", 2), ("LOIN", 3), ("CIDER", 1), ("FOIL", 1)]).await.ok()["quote"];
    let loin = &quote["lines"][1];
    assert_eq!(
        [&loin["unitPriceCents"], &loin["listUnitPriceCents"], &loin["estimated"]],
        [&json!(2248), &json!(2498), &json!(true)]
    );
    assert_eq!(quote["totalCents"], 1800 + 24 * 20 + 3 * 2248 + 3000 + 24 * 15 + 1200);
    let vat = json!([{ "ratePct": 13.5, "baseCents": 8544, "vatCents": 1153 }, { "ratePct": 25.5, "baseCents": 4200, "vatCents": 1071 }]);
    assert_eq!(quote["vat"], vat);
}

#[tokio::test]
async fn a_quote_buys_once_and_only_as_quoted() {
    let dock = Dock::start().await;
    let (agent, other) = (dock.kitchen("a", json!({})).await, dock.kitchen("b", json!({})).await);
    let quoted = agent.quote(&[("RICE", 2)]).await.ok();
    let (id, token) = (&quoted["requestId"], &quoted["quoteToken"]);
    let priced = |cents| json!([{ "productId": "RICE", "quantity": 2, "unitPriceCents": cents }]);
    other.post("/orders", json!({ "quoteToken": token })).await.refused(422, "quote_signature");
    agent.post("/orders", json!({ "requestId": id, "lines": priced(1) })).await.refused(422, "quote_mismatch");
    agent
        .post("/orders", json!({ "requestId": id, "lines": lines(&[("RICE", 3)]) }))
        .await
        .refused(422, "quote_mismatch");
    dock.import("products", "id,price\nRICE,99\n").await;
    let order = agent
        .post("/orders", json!({ "quoteToken": token, "lines": priced(1000), "reference": "PO 7" }))
        .await
        .committed();
    assert_eq!((&order["totalCents"], &order["reference"]), (&json!(2000), &json!("PO 7")));

    for again in [json!({ "requestId": id }), json!({ "quoteToken": token })] {
        assert_eq!(
            agent.post("/orders", again).await.refused(422, "quote_replay")["details"]["orderId"],
            order["orderId"]
        );
    }
    dock.advance(SignedDuration::from_hours(49)).await;
    dock_app::jobs::sweep(dock.app.clone()).await.unwrap();
    assert_eq!(agent.post("/quotes", json!({ "requestId": id, "lines": lines(&[("RICE", 1)]) })).await.status, 404);
    agent.post("/orders", json!({ "requestId": id })).await.refused(422, "quote_replay");
}

#[tokio::test]
async fn a_quote_lasts_fifteen_minutes() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let (fresh, stale) = (agent.quote(&[("RICE", 1)]).await.ok(), agent.quote(&[("RICE", 2)]).await.ok());
    dock.advance(SignedDuration::from_mins(14)).await;
    agent.post("/orders", json!({ "requestId": fresh["requestId"] })).await.committed();
    dock.advance(SignedDuration::from_mins(2)).await;
    agent.post("/orders", json!({ "requestId": stale["requestId"] })).await.refused(422, "quote_expired");
}

#[tokio::test]
async fn an_idempotency_key_gives_the_first_reply_for_a_day() {
    let dock = Dock::start().await;
    let (agent, other) = (dock.kitchen("a", json!({})).await, dock.kitchen("b", json!({})).await);
    let quote = async |agent: &crate::harness::Agent, packs| {
        let request = agent.request(Method::POST, "/api/v1/quotes").header("idempotency-key", "k");
        Reply::to(request.json(&json!({ "lines": lines(&[("RICE", packs)]) }))).await
    };
    let first = quote(&agent, 1).await.ok();
    assert_eq!(quote(&agent, 1).await.ok(), first);
    assert_eq!(quote(&agent, 2).await.status, 409);
    assert_ne!(quote(&other, 1).await.ok(), first);
    dock.advance(SignedDuration::from_hours(25)).await;
    quote(&agent, 2).await.ok();
}

#[tokio::test]
async fn the_lower_level_calls_share_a_request_and_its_day() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let opened = agent.post("/requests", json!({ "text": "20 L milk", "neededBy": agent.day })).await.ok();
    let id = opened["request"]["requestId"].as_str().unwrap();
    let found = agent.get(&format!("/products?requestId={id}&q=milk&attribute=lactose_free&limit=3")).await.ok();
    let mut ids: Vec<_> =
        found["products"].as_array().unwrap().iter().map(|product| product["id"].as_str().unwrap()).collect();
    ids.sort_unstable();
    assert_eq!(ids, ["MILK", "MILK-BOX"]);
    let asked =
        json!({ "requestId": id, "productIds": ["MILK-BOX", "RICE"], "quantity": { "amount": 25, "unit": "litres" } });
    let offers = &agent.post("/availability", asked).await.ok()["offers"];
    assert_eq!(
        [&offers[0]["packs"], &offers[0]["meetsDay"], &offers[0]["pricePer"]["cents"]],
        [&json!(3), &json!(true), &json!(130)]
    );
    assert!(offers[1]["availablePacks"].is_null() && offers[1]["packs"].is_null());
    let quoted = agent.post("/quotes", json!({ "requestId": id, "lines": lines(&[("MILK-BOX", 3)]) })).await.ok();
    assert_eq!(quoted["quote"]["deliverOn"], json!(agent.day));
}

#[tokio::test]
async fn a_lookup_filters_and_says_what_the_mandate_forbids() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "forbiddenAllergens": ["nuts"] })).await;
    let ids = async |query| {
        let found = agent.post("/lookup", query).await.ok();
        found["products"]
            .as_array()
            .unwrap()
            .iter()
            .map(|product| product["id"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(ids(json!({ "text": "milk", "packSize": "10 l" })).await, ["MILK-BOX"]);
    assert_eq!(ids(json!({ "text": "curry paste", "forbiddenAllergens": ["fish"] })).await, [""; 0]);
    assert_eq!(ids(json!({ "category": "bakery" })).await.len(), 2);
    let cashew = &agent.post("/lookup", json!({ "text": "CASHEW" })).await.ok()["products"][0];
    assert_eq!(cashew["notAllowed"][0]["rule"], "forbidden_allergens");
}

#[tokio::test]
async fn orders_are_listed_in_pages_and_hidden_from_other_kitchens() {
    let dock = Dock::start().await;
    let (agent, other) = (dock.kitchen("a", json!({})).await, dock.kitchen("b", json!({})).await);
    let waiting = agent.order(&[("GIFT-0", 6)]).await.waits("per_order_limit");
    for packs in 1..=3 {
        agent.order(&[("RICE", packs)]).await.committed();
    }
    let totals = |page: &serde_json::Value| {
        page["orders"].as_array().unwrap().iter().map(|o| o["totalCents"].clone()).collect::<Vec<_>>()
    };
    let first = agent.get("/orders?limit=3").await.ok();
    assert_eq!(totals(&first), [3000, 2000, 1000]);
    let second = agent.get(&format!("/orders?limit=3&before={}", first["nextBefore"])).await.ok();
    assert!(totals(&second) == [60_000] && second["nextBefore"].is_null());
    assert_eq!(totals(&agent.get("/orders?status=pending_approval").await.ok()), [60_000]);
    assert_eq!(totals(&agent.get("/orders?status=committed&limit=1").await.ok()), [3000]);

    let (order_id, request_id) = (waiting["orderId"].as_str().unwrap(), waiting["requestId"].as_str().unwrap());
    for path in ["/orders/ORD", "/orders/ORD/timeline", "/ledger?orderId=ORD", "/ledger?requestId=REQ"] {
        assert_eq!(other.get(&path.replace("ORD", order_id).replace("REQ", request_id)).await.status, 404, "{path}");
    }
    assert_eq!(other.withdraw(&waiting).await.status, 404);
    assert_eq!(other.replace(&waiting, &[("RICE", 1)]).await.status, 404);
    assert_eq!(other.post("/orders", json!({ "requestId": request_id })).await.status, 404);
}

#[tokio::test]
async fn a_long_poll_answers_when_the_order_stops_waiting() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let order = agent.order(&[("GIFT-0", 6)]).await.waits("per_order_limit");
    let path = |seconds| format!("/orders/{}?wait={seconds}", order["orderId"].as_str().unwrap());
    let long = path(55);
    let give_up_then_withdraw = async {
        assert_eq!(agent.get(&path(1)).await.ok()["order"]["status"], "pending_approval");
        agent.withdraw(&order).await.ok();
    };
    let (polled, ()) = tokio::join!(agent.get(&long), give_up_then_withdraw);
    assert_eq!(polled.ok()["order"]["status"], "withdrawn");
}

#[tokio::test]
async fn bad_input_names_its_field() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let rice = lines(&[("RICE", 1)]);
    let cases = [
        ("/quotes", json!({}), "lines"),
        ("/quotes", json!({ "lines": [] }), "lines"),
        ("/quotes", json!({ "lines": lines(&[("RICE", 1); 201]) }), "lines"),
        ("/quotes", json!({ "lines": lines(&[("RICE", 1), ("RICE", 1_000_001)]) }), "lines.1.quantity"),
        ("/quotes", json!({ "lines": [{ "productId": "RICE", "quantity": 1.5 }] }), "lines.0.quantity"),
        ("/quotes", json!({ "lines": rice, "deliveryDate": "2027-01-01" }), "deliveryDate"),
        ("/quotes", json!({ "lines": rice, "deliverOn": "2027-02-30" }), "deliverOn"),
        ("/quotes", json!({ "lines": rice, "deliverOn": "9999-12-31" }), "deliverOn"),
        ("/lookup", json!({ "forbiddenAllergens": ["nut"] }), "forbiddenAllergens.0"),
        ("/lookup", json!({ "quantity": { "amount": 1, "unit": "bushel" } }), "quantity.unit"),
        ("/orders", json!({}), "requestId"),
        ("/orders", json!([]), "body"),
    ];
    for (path, body, field) in cases {
        let reply = agent.post(path, body).await;
        assert_eq!((reply.status, &reply.body["error"]["details"]["field"]), (400, &json!(field)), "{}", reply.body);
    }
    assert_eq!(agent.quote(&[("NO\0PE", 1)]).await.status, 404);
    assert_eq!(agent.get("/orders/%00").await.status, 404);
    assert_eq!(agent.post("/lookup", json!({ "text": "x".repeat(270_000) })).await.status, 413);
    agent.post("/quotes", json!({ "lines": rice.to_string(), "deliverOn": null })).await.ok();
}
