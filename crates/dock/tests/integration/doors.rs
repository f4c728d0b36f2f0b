//! MCP on the wire, connector addresses and discovery. The stock clients are in the end-to-end tests.

use dock_app::operations::{INSTRUCTIONS, OPERATIONS};
use jiff::SignedDuration;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::harness::{Agent, Dock, Reply, item, lines};

fn rpc(request: RequestBuilder, method: &str, params: Value) -> RequestBuilder {
    let request =
        request.header("accept", "application/json, text/event-stream").header("mcp-protocol-version", "2025-11-25");
    request.json(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))
}

async fn tool(request: RequestBuilder, name: &str, arguments: Value) -> Reply {
    Reply::to(rpc(request, "tools/call", json!({ "name": name, "arguments": arguments }))).await
}

async fn call(agent: &Agent, name: &str, arguments: Value) -> Value {
    tool(agent.request(Method::POST, "/api/mcp"), name, arguments).await.ok()["result"].clone()
}

#[tokio::test]
async fn the_tool_list_fits_what_clients_take() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    for (path, bytes_max) in [("/api/mcp", 48 * 1024), ("/api/mcp?tools=ordering", 20 * 1024)] {
        let listed = Reply::to(rpc(agent.request(Method::POST, path), "tools/list", json!({}))).await.ok();
        let text = listed["result"]["tools"].to_string();
        assert!(text.contains("place_order") && text.len() <= bytes_max, "{path}: {} bytes", text.len());
        assert!(!["$schema", "$ref", "$defs", "nullable"].iter().any(|keyword| text.contains(keyword)));
    }
    assert!(INSTRUCTIONS.len() < 2048 && OPERATIONS.iter().all(|operation| operation.description.len() < 2048));
}

#[tokio::test]
async fn every_published_example_is_valid_input() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    for operation in OPERATIONS.iter() {
        let result = call(&agent, operation.name, serde_json::from_str(operation.example).unwrap()).await;
        let reply = &result["structuredContent"];
        assert!(reply["ok"] == true || reply["error"]["code"] == "not_found", "{}: {reply}", operation.name);
    }
}

#[tokio::test]
async fn a_long_order_fits_a_tool_result_and_is_all_there_on_request() {
    let dock = Dock::start().await;
    let rows: String =
        (0..200).map(|n| format!("L{n},Long-named product number {n} of the autumn range,1,none\n")).collect();
    dock.import("products", &format!("id,name,price,allergens\n{rows}")).await;
    let agent = dock.kitchen("a", json!({})).await;
    let wanted: Vec<_> = (0..200).map(|n| json!({ "productId": format!("L{n}"), "quantity": 1 })).collect();
    let quoted = call(&agent, "request_quote", json!({ "lines": wanted })).await;
    let place = json!({ "requestId": quoted["structuredContent"]["requestId"], "idempotencyKey": "once" });
    let placed = call(&agent, "place_order", place.clone()).await;
    assert_eq!(call(&agent, "place_order", place).await, placed);
    let picky = dock.kitchen("b", json!({ "categories": ["fish"] })).await;
    let forbidden = call(&picky, "request_quote", json!({ "lines": wanted })).await;
    let refused =
        call(&picky, "place_order", json!({ "requestId": forbidden["structuredContent"]["requestId"] })).await;
    assert_eq!(refused["isError"], true);
    for result in [&quoted, &placed, &forbidden, &refused, &call(&agent, "explain", json!({})).await] {
        assert!(result.to_string().len() < 25_000, "{} bytes", result.to_string().len());
    }

    let id = &placed["structuredContent"]["order"]["orderId"];
    let rest = call(&agent, "get_order", json!({ "orderId": id, "linesFrom": 190 })).await;
    assert_eq!(rest["structuredContent"]["order"]["lines"][0]["productId"], "L190");
    let whole = call(&agent, "get_order", json!({ "orderId": id, "full": true })).await;
    dock.cli(&["verify", "receipt", &dock.file("order.json", whole.to_string()), "--jwks", &dock.jwks_file().await]);
}

#[tokio::test]
async fn another_origin_or_host_is_turned_away() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let own_port_elsewhere = dock.url.replace("localhost", "evil.example");
    let cases = [
        ("origin", dock.url.as_str(), 200),
        ("origin", &own_port_elsewhere, 403),
        ("origin", "http://localhost:1", 403),
        ("host", "evil.example", 403),
    ];
    for (header, value, status) in cases {
        assert_eq!(
            tool(agent.request(Method::POST, "/api/mcp").header(header, value), "read_mandate", json!({})).await.status,
            status
        );
    }
}

#[tokio::test]
async fn a_connector_follows_its_mandate_and_keeps_to_its_limits() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let issue = || {
        dock.cli_json(&["connector", "issue", "a", "--mandate", &dock.file("m.jwt", &agent.mandate)])["url"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let (earlier, url, http) = (issue(), issue(), reqwest::Client::new());
    let through = async |name, arguments| {
        tool(http.post(&url), name, arguments).await.ok()["result"]["structuredContent"].clone()
    };
    assert_eq!(tool(http.post(&earlier), "read_mandate", json!({})).await.status, 404);

    let stricter = agent.reissued(json!({ "perOrderLimitCents": 0 }));
    stricter.get("/mandate").await.ok();
    let mut outcomes = Vec::new();
    for packs in 1..=8 {
        let quoted = through("request_quote", json!({ "lines": lines(&[("RICE", packs)]) })).await;
        let placed = through("place_order", json!({ "requestId": quoted["requestId"] })).await;
        outcomes.push(placed["order"]["status"].as_str().or(placed["error"]["code"].as_str()).unwrap().to_owned());
    }
    assert_eq!(outcomes, [["pending_approval"; 6].as_slice(), &["connector_rate_limited"; 2]].concat());
    for _ in 16..120 {
        through("read_mandate", json!({})).await;
    }
    let over = tool(http.post(&url), "read_mandate", json!({})).await;
    assert!(over.status == 429 && over.retry_after.is_some());
    let ledger = stricter.get("/ledger?limit=100").await.ok()["entries"].to_string();
    assert_eq!(
        (ledger.matches(r#""rule":"connector_rate_limit""#).count(), ledger.matches(r#""via":"connector""#).count()),
        (2, 8)
    );
    assert!(!ledger.contains("dk_"));

    dock.advance(SignedDuration::from_mins(1)).await;
    through("read_mandate", json!({})).await;
    dock.cli(&["mandate", "revoke", "a"]);
    assert_eq!(tool(http.post(&url), "read_mandate", json!({})).await.status, 404);
}

#[tokio::test]
async fn discovery_names_every_operation_at_the_public_url() {
    let dock = Dock::start().await;
    for path in ["/llms.txt", "/.well-known/dock.json", "/api/v1/openapi.json?audience=agent"] {
        let text = dock.fetch(path).await;
        assert!(text.contains(&dock.url) && OPERATIONS.iter().all(|operation| text.contains(operation.name)), "{path}");
    }
    assert!(dock.fetch("/.well-known/api-catalog").await.contains(&format!("{}/api/v1/openapi.json", dock.url)));
}

#[tokio::test]
async fn the_options_for_a_long_list_fit_a_tool_result() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let packs = |n| format!("A{n},Thing {n},thing{n}x,1 kg,1,90\nB{n},Thing {n},thing{n}x,1 kg,2,99\n");
    dock.import(
        "products",
        &format!("id,name,family,pack,price,on_time_pct\n{}", (0..100).map(packs).collect::<String>()),
    )
    .await;
    let listed = |n| json!({ "item": { "text": "thing", "category": format!("thing{n}x") }, "quantity": { "amount": 1, "unit": "kg" } });
    let items: Vec<_> = (0..100).flat_map(|n| [listed(n), item("winter tyres", "4 pcs")]).collect();
    let result = call(&agent, "submit_need", json!({ "need": { "items": items, "deliverOn": agent.day } })).await;
    let step = &result["structuredContent"]["step"];
    assert!(step["options"].as_array().unwrap().len() > 1 && step["unavailableShown"]["of"] == 100, "{step}");
    assert!(result.to_string().len() < 25_000, "{} bytes", result.to_string().len());
}
