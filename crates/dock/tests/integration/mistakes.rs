//! The mistake check, in the intake and at the gate, and whose answer counts.

use dock_app::{Actor, memory};
use dock_rules::pack::{Measure, Unit};
use dock_rules::stated::Demand;
use jiff::SignedDuration;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Agent, Dock, Reply, item, lines, packs};

pub async fn regular() -> (Dock, Agent) {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "perOrderLimitCents": 500_000, "weeklyBudgetCents": 2_000_000 })).await;
    dock.weekly("a", &[("MILK", &[100, 90, 110, 100]), ("RICE", &[4, 4, 5]), ("CURRY", &[1, 1])]).await;
    (dock, agent)
}

pub async fn state(dock: &Dock, subject: &'static str, demand: Demand) {
    dock.app
        .at_desk("a", Actor::Person("chef".into()), move |desk| memory::state_rule(desk, subject, demand))
        .await
        .unwrap();
}

#[tokio::test]
async fn a_tenfold_amount_is_offered_its_correction_and_blocks_the_request() {
    let (_dock, agent) = regular().await;
    let reply = agent.need(item("lactose-free milk", "1000 L")).await;
    let (id, concern) = (&reply["step"]["requestId"], &reply["step"]["concerns"][0]);
    assert_eq!(
        [&concern["key"], &concern["corrections"][0]["id"], &reply["waitingFor"]],
        ["quantity_tenfold:1000:L", "use_100_L", "buyer"]
    );
    agent.post("/quotes", json!({ "requestId": id, "lines": lines(&[("MILK", 1)]) })).await.refused(422, "human_input");
    agent.post("/orders", json!({ "requestId": id })).await.refused(422, "human_input");
    assert_eq!(
        packs(&agent.finish(&agent.answer(&reply, &["use_100_L"]).await).await.committed()["lines"]),
        [("MILK", 100)]
    );
}

#[tokio::test]
async fn a_lists_slipped_units_come_together() {
    let (_dock, agent) = regular().await;
    let items = [item("lactose-free milk", "100 ml"), item("rice", "20 packs"), item("curry paste", "400 kg")];
    let reply = agent.need(json!({ "items": items })).await;
    let corrections: Vec<_> = reply["step"]["concerns"]
        .as_array()
        .unwrap()
        .iter()
        .map(|c| c["corrections"][0]["id"].as_str().unwrap())
        .collect();
    assert_eq!(corrections, ["use_400_g", "use_20_kg", "use_100_L"]);
    let order = agent.finish(&agent.answer(&reply, &corrections).await).await.committed();
    assert_eq!(packs(&order["lines"]), [("MILK", 100), ("RICE", 4), ("CURRY", 1)]);
}

#[tokio::test]
async fn a_relayed_confirmation_still_needs_a_person_and_keeps_the_memory_off_the_chain() {
    let (_dock, agent) = regular().await;
    let confirmed = agent.answer(&agent.need(item("lactose-free milk", "1000 L")).await, &["confirm"]).await;
    agent.finish(&confirmed).await.waits("unusual_quantity");
    let entries = agent.get("/ledger?limit=100").await.ok()["entries"].to_string();
    assert!(
        entries.contains(r#""channel":"relayed""#)
            && entries.contains(r#""verified":false"#)
            && !entries.contains("100 L")
    );
}

#[tokio::test]
async fn neither_other_packs_nor_many_small_orders_get_around_the_gate() {
    let (dock, agent) = regular().await;
    agent
        .for_day(crate::harness::delivery_day(dock.app.now(), 1))
        .order(&[("MILK-BOX", 100)])
        .await
        .waits("unusual_quantity");
    let mut statuses = Vec::new();
    for packs in 101..108 {
        statuses.push(agent.order(&[("MILK", packs)]).await.status);
    }
    assert_eq!(statuses, [201, 201, 201, 201, 201, 202, 202]);
}

#[tokio::test]
async fn a_small_doubt_in_a_large_order_is_only_shown() {
    let (_dock, agent) = regular().await;
    let order = agent.order(&[("GIFT-0", 5), ("CURRY", 7)]).await.committed();
    assert_eq!(order["decision"]["notes"][0]["rule"], "unusual_quantity");
    agent.order(&[("GIFT-1", 50), ("CURRY", 3)]).await.waits("unusual_quantity");
}

#[tokio::test]
async fn a_stated_rule_steers_options_and_sends_exceptions_to_a_person() {
    let (dock, agent) = regular().await;
    state(&dock, "perch", Demand::Never).await;
    state(&dock, "milk", Demand::Only("lactose_free".into())).await;
    state(&dock, "cream", Demand::AtMost(Measure { milli: 5000, unit: Unit::Litre })).await;
    agent.order(&[("SKIM", 1)]).await.waits("kitchen_rule");
    agent.order(&[("CREAM", 4)]).await.committed();
    agent.order(&[("CREAM", 2)]).await.waits("kitchen_rule");
    assert!(!agent.need(item("milk", "100 L")).await.to_string().contains("SKIM"));

    let perch = agent.need(item("perch", "2 kg")).await;
    assert!(perch["step"]["concerns"][0]["message"].as_str().unwrap().contains("never perch"));
    agent.finish(&agent.answer(&perch, &["confirm"]).await).await.waits("kitchen_rule");
    assert_eq!(agent.get("/kitchen").await.ok()["kitchen"]["rules"].as_array().unwrap().len(), 3);
    let by_agent =
        dock.app.at_desk("a", Actor::Agent("agent_a".into()), |desk| memory::state_rule(desk, "rice", Demand::Never));
    assert!(by_agent.await.is_err());
}

#[tokio::test]
async fn an_answer_link_works_once_for_its_own_step_and_half_an_hour() {
    let (dock, agent) = regular().await;
    let link = async || {
        let reply = agent.need(item("lactose-free milk", "1000 L")).await;
        (reply["answerUrl"].as_str().unwrap().rsplit('/').next().unwrap().to_owned(), reply)
    };
    let works = async |token: &str| dock_app::intake::links::read(&dock.app, token).await.is_ok();
    let ((answered, reply), (stale, _)) = (link().await, link().await);
    assert!(works(&answered).await && works(&answered).await && !works(&format!("{answered}x")).await);
    agent.answer(&reply, &["use_100_L"]).await;
    assert!(!works(&answered).await && works(&stale).await);
    dock.advance(SignedDuration::from_mins(31)).await;
    assert!(!works(&stale).await);
}

/// `respond_to_concerns` from a 2026 client that can show forms.
async fn with_forms(agent: &Agent, arguments: &Value, more: Value) -> Value {
    let mut params = json!({ "name": "respond_to_concerns", "arguments": arguments, "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": { "elicitation": {} },
    } });
    params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let request = agent.request(Method::POST, "/api/mcp").header("accept", "application/json, text/event-stream");
    let request = request
        .header("mcp-protocol-version", "2026-07-28")
        .header("mcp-method", "tools/call")
        .header("mcp-name", "respond_to_concerns");
    Reply::to(request.json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }))).await.ok()
        ["result"]
        .clone()
}

#[tokio::test]
async fn a_client_with_forms_is_asked_through_them_until_one_is_closed() {
    let (_dock, agent) = regular().await;
    let key = "quantity_tenfold:1000:L";
    let start = async || {
        let id = agent.need(item("lactose-free milk", "1000 L")).await["step"]["requestId"].clone();
        let arguments = json!({ "requestId": id, "responses": [{ "key": key, "answer": "confirm" }], "relay": true });
        let asked = with_forms(&agent, &arguments, json!({})).await;
        assert_eq!(
            asked["inputRequests"]["buyer"]["params"]["requestedSchema"]["properties"][key]["default"], "confirm",
            "{asked}"
        );
        (arguments, asked["requestState"].clone())
    };
    let filled = |state: &Value, result: Value| json!({ "requestState": state, "inputResponses": { "buyer": result } });

    let (arguments, state) = start().await;
    let accept = json!({ "action": "accept", "content": { key: "use_100_L" } });
    assert_eq!(
        with_forms(&agent, &arguments, filled(&json!("another"), accept.clone())).await["resultType"],
        "input_required"
    );
    assert_eq!(
        with_forms(&agent, &arguments, filled(&state, accept)).await["structuredContent"]["step"]["quote"]["totalCents"],
        15_000
    );

    let (arguments, state) = start().await;
    for (action, code, then) in
        [("decline", "buyer_declined", "input_required"), ("cancel", "form_not_answered", "complete")]
    {
        assert_eq!(
            with_forms(&agent, &arguments, filled(&state, json!({ "action": action }))).await["structuredContent"]["error"]
                ["code"],
            code
        );
        assert_eq!(with_forms(&agent, &arguments, json!({})).await["resultType"], then);
    }
}

#[tokio::test]
async fn a_stated_rule_covers_every_variety_of_its_kind_and_nothing_that_only_mentions_it() {
    let (dock, agent) = regular().await;
    let rows = "Y1,Aamu mansikkajogurtti 200g,1,milk\nY2,Ilta maustamaton jogurtti 1kg,2,milk\nY3,Jogurttirusina 100g,1,milk\n";
    dock.import("products", &format!("id,name,price,allergens\n{rows}")).await;
    let outcomes = async || {
        let mut outcomes = Vec::new();
        for id in ["Y1", "Y2", "Y3"] {
            outcomes.push(agent.quote(&[(id, 1)]).await.ok()["policyPreview"]["outcome"] == "committed");
        }
        outcomes
    };
    state(&dock, "Ilta yoghurt", Demand::Never).await;
    assert_eq!(outcomes().await, [true, false, true]);
    state(&dock, "yoghurt", Demand::Never).await;
    assert_eq!(outcomes().await, [false, false, true]);
}
