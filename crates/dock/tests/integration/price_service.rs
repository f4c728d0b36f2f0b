//! Live prices, against a service of the test's own that can be told to misbehave.

use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use dock_app::Settings;
use dock_connect::price_service::HttpPriceService;
use serde_json::{Value, json};

use crate::harness::{Agent, Dock, delivery_day, item, packs};

/// `None` never answers.
type Behaviour = fn(&Value) -> Option<Response>;

#[derive(Clone)]
struct Service(Arc<Mutex<(Behaviour, Vec<Value>)>>);

/// Every product but SKIM, at €2.22 with ten in stock, and then `changes`.
fn offers(asked: &Value, changes: Value) -> Option<Response> {
    let offer = |id: &Value| {
        let mut offer = json!({ "productId": id, "unitPriceCents": 222, "availablePacks": 10 });
        offer.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        offer
    };
    let offers: Vec<_> = asked["productIds"].as_array().unwrap().iter().filter(|id| *id != "SKIM").map(offer).collect();
    Some(Json(json!({ "kitchen": asked["kitchen"], "offers": offers })).into_response())
}

impl Service {
    async fn start() -> (Dock, Agent, Self) {
        let service = Self(Arc::new(Mutex::new((|asked| offers(asked, json!({})), Vec::new()))));
        let state = service.clone();
        let answer = async move |headers: HeaderMap, Json(asked): Json<Value>| {
            assert_eq!(headers["authorization"], "Bearer sesame");
            state.0.lock().unwrap().1.push(asked.clone());
            let behaviour = state.0.lock().unwrap().0;
            let Some(response) = behaviour(&asked) else { return std::future::pending().await };
            response
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap()).parse().unwrap();
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
        let client = Arc::new(HttpPriceService::new(url, Some("sesame".into())).unwrap());
        let dock = Dock::start_with(Settings { price_service: Some(client), ..Settings::default() }).await;
        let agent = dock.kitchen("a", json!({})).await;
        (dock, agent, service)
    }

    fn behave(&self, behaviour: Behaviour) {
        self.0.lock().unwrap().0 = behaviour;
    }

    fn calls(&self) -> Vec<Value> {
        std::mem::take(&mut self.0.lock().unwrap().1)
    }
}

#[tokio::test]
async fn each_call_asks_afresh_for_only_the_products_in_hand() {
    let (_dock, agent, service) = Service::start().await;
    let quoted = agent.quote(&[("RICE", 2), ("MILK", 1)]).await.ok();
    assert_eq!([&quoted["quote"]["totalCents"], &quoted["quote"]["lines"][0]["listUnitPriceCents"]], [666, 1000]);
    assert_eq!(service.calls(), [json!({ "kitchen": "a", "productIds": ["MILK", "RICE"] })]);
    service.behave(|asked| offers(asked, json!({ "unitPriceCents": 333 })));
    assert_eq!(agent.quote(&[("RICE", 1)]).await.ok()["quote"]["totalCents"], 333);
    assert_eq!(agent.post("/orders", json!({ "requestId": quoted["requestId"] })).await.committed()["totalCents"], 666);

    service.calls();
    agent.get("/products?q=milk").await.ok();
    agent.get("/orders").await.ok();
    assert!(service.calls().is_empty());
    agent.quote(&[("SKIM", 1)]).await.refused(422, "not_sold");
    assert_eq!(
        agent.post("/availability", json!({ "productIds": ["SKIM"] })).await.ok()["offers"][0]["notSold"]["rule"],
        "not_sold"
    );
}

#[tokio::test]
async fn its_stock_lots_and_days_bind_the_gate_and_the_intake() {
    let (dock, agent, service) = Service::start().await;
    agent.quote(&[("RICE", 11)]).await.refused(422, "out_of_stock");
    let asks = agent.reissued(json!({ "perOrderLimitCents": 0 }));
    asks.order(&[("RICE", 7)]).await.waits("per_order_limit");
    asks.order(&[("RICE", 4)]).await.refused(422, "out_of_stock");

    service.behave(|asked| {
        offers(asked, json!({ "lotSize": 6, "availablePacks": null, "leadDays": 2, "cutoff": "09:30" }))
    });
    assert_eq!(asks.quote(&[("CREAM", 7)]).await.refused(422, "lot_size")["details"]["lotSize"], 6);
    let order = asks.finish(&asks.need(item("whipping cream", "7 L")).await).await.waits("per_order_limit");
    assert_eq!(packs(&order["lines"]), [("CREAM", 12)]);
    assert!(order["orderBy"].as_str().unwrap().ends_with(":30:00Z"));

    service.behave(|asked| offers(asked, json!({ "earliestDeliverOn": delivery_day(jiff::Timestamp::now(), 1) })));
    let refusal = asks.quote(&[("OAT", 1)]).await.refused(422, "cut_off");
    assert_eq!(refusal["details"]["earliestDeliverOn"], json!(delivery_day(dock.app.now(), 1)));
}

#[tokio::test]
async fn a_slow_failing_or_senseless_service_gets_nothing_signed() {
    let (_dock, agent, service) = Service::start().await;
    let (order, quoted) = (agent.order(&[("OAT", 1)]).await.committed(), agent.quote(&[("ROLL", 1)]).await.ok());
    let behaviours: [Behaviour; 11] = [
        |_| None,
        |_| Some(StatusCode::INTERNAL_SERVER_ERROR.into_response()),
        |_| Some("<html>Maintenance</html>".into_response()),
        |_| Some(" ".repeat(2 << 20).into_response()),
        |_| offers(&json!({ "kitchen": "b", "productIds": ["RICE"] }), json!({})),
        |asked| offers(asked, json!({ "productId": "OTHER" })),
        |asked| offers(asked, json!({ "unitPriceCents": 0 })),
        |asked| offers(asked, json!({ "unitPriceCents": 2.4 })),
        |asked| offers(asked, json!({ "availablePacks": -1 })),
        |asked| offers(asked, json!({ "lotSize": 0 })),
        |_| {
            Some(
                Json(json!({ "kitchen": "a", "offers": [{ "productId": "RICE", "unitPriceCents": 1, "stock": 0 }] }))
                    .into_response(),
            )
        },
    ];
    for behaviour in behaviours {
        service.behave(behaviour);
        let reply = agent.quote(&[("RICE", 1)]).await;
        assert_eq!(reply.retry_after.as_deref(), Some("5"));
        reply.refused(503, "price_service");
    }
    agent.post("/orders", json!({ "requestId": quoted["requestId"] })).await.refused(503, "price_service");
    let found = agent.post("/lookup", json!({ "text": "rice" })).await.ok();
    assert!(found["products"][0]["live"].is_null() && found["liveWithheld"]["rule"] == "price_service");
    agent.withdraw(&order).await.ok();

    service.behave(|asked| offers(asked, json!({})));
    agent.post("/orders", json!({ "requestId": quoted["requestId"] })).await.committed();
}

#[tokio::test]
async fn a_service_that_asks_for_a_rest_gets_one() {
    let (_dock, agent, service) = Service::start().await;
    service.behave(|_| Some((StatusCode::TOO_MANY_REQUESTS, [("retry-after", "90")]).into_response()));
    for _ in 0..3 {
        let seconds =
            agent.quote(&[("RICE", 1)]).await.refused(503, "price_service")["details"]["retryAfterSeconds"].clone();
        assert!((30..=90).contains(&seconds.as_i64().unwrap()));
    }
    assert_eq!(service.calls().len(), 1);
}

#[tokio::test]
async fn an_approver_signs_only_while_the_service_answers_but_can_always_decline() {
    let (dock, agent, service) = Service::start().await;
    let (asks, mut phone) = (agent.reissued(json!({ "perOrderLimitCents": 0 })), dock.approver("a").await);
    let (first, second) = (
        asks.order(&[("RICE", 1)]).await.waits("per_order_limit"),
        asks.order(&[("OAT", 1)]).await.waits("per_order_limit"),
    );
    phone.decide(&first, "approve").await.done();
    service.behave(|_| Some(StatusCode::BAD_GATEWAY.into_response()));
    phone.open(second["approval"]["url"].as_str().unwrap()).await.lacks(">Approve<");
    phone.decide(&second, "decline").await.done();
    assert_eq!(
        [&asks.reread(&first).await["status"], &asks.reread(&second).await["status"]],
        ["committed", "declined"]
    );
}
