//! The ledger, receipts and `dock verify`.

use dock_rules::kitchen::RefusalCount;
use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::harness::Dock;

fn texts(page: &Value, list: &str) -> Vec<String> {
    let ids = regex::Regex::new(r"(ord|req)_[0-9a-f]{23}|key [\w-]{43}").unwrap();
    page[list]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| ids.replace_all(entry["text"].as_str().unwrap(), "…").into())
        .collect()
}

#[tokio::test]
async fn the_ledger_tells_an_orders_story_in_plain_words() {
    let dock = Dock::start().await;
    dock.set_clock("2027-09-06T10:00:00+03:00").await;
    let agent = dock.kitchen("a", json!({})).await;
    let first = agent.order(&[("RICE", 2), ("MILK", 10)]).await.committed();
    let second = agent.replace(&first, &[("RICE", 3)]).await.committed();
    agent.order(&[("RICE", 999)]).await.refused(422, "weekly_budget");
    agent.order(&[("GIFT-0", 6)]).await.waits("per_order_limit");
    let path = format!("/orders/{}", second["orderId"].as_str().unwrap());
    agent.post(&format!("{path}/withdraw"), json!({ "reason": "Maija is off sick" })).await.ok();
    dock.advance(SignedDuration::from_hours(24 * 10)).await;

    let ledger = agent.get("/ledger?limit=100").await.ok();
    insta::assert_snapshot!(texts(&ledger, "entries").join("\n"));
    assert!(!ledger["entries"].to_string().contains("Maija"));
    assert_eq!(ledger["private"][0]["text"], "Maija is off sick");
    assert_eq!(texts(&agent.get(&format!("{path}/timeline")).await.ok(), "timeline").len(), 3);
}

#[tokio::test]
async fn a_saved_ledger_verifies_and_any_change_to_it_shows() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let receipt = dock.file("order.json", agent.order(&[("RICE", 1)]).await.ok().to_string());
    let earlier = agent.get("/ledger").await.ok();
    agent.order(&[("RICE", 2)]).await.committed();
    let (ledger, keys) = (agent.get("/ledger").await.ok(), dock.jwks_file().await);
    assert_eq!(ledger["chain"]["verified"], true);
    let (saved, earlier_file) =
        (dock.file("ledger.json", ledger.to_string()), dock.file("earlier.json", earlier.to_string()));
    dock.cli(&["verify", "ledger", &saved, "--jwks", &keys, "--against", &receipt, "--against", &earlier_file]);
    assert!(
        dock.cli_failure(&["verify", "ledger", &earlier_file, "--jwks", &keys, "--against", &saved])
            .contains("once had")
    );

    type Change = fn(&mut Value);
    let changes: [(Change, &str); 4] = [
        (|entries| entries[3]["data"]["totalCents"] = json!(1), "hash"),
        (|entries| entries[3]["text"] = json!("Nothing happened."), "text"),
        (|entries| drop(entries.as_array_mut().unwrap().remove(2)), "covers"),
        (|entries| entries.as_array_mut().unwrap().swap(2, 3), "covers"),
    ];
    for (change, cause) in changes {
        let mut changed = ledger.clone();
        change(&mut changed["entries"]);
        assert!(
            dock.cli_failure(&["verify", "ledger", &dock.file("changed.json", changed.to_string()), "--jwks", &keys])
                .contains(cause)
        );
    }

    let page = agent.get("/ledger?after=2&limit=2").await.ok();
    assert_eq!((&page["chain"]["verified"], &page["nextAfter"]), (&json!(true), &json!(4)));
    dock.cli(&["verify", "ledger", &dock.file("page.json", page.to_string()), "--jwks", &keys]);
}

#[tokio::test]
async fn a_receipt_outlives_its_key_and_vouches_for_the_order_beside_it() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let (old_keys, before) = (dock.fetch("/api/v1/keys").await, agent.order(&[("RICE", 1)]).await.ok());
    dock.cli(&["keys", "rotate"]);
    dock.app.refresh().await.unwrap();
    let (keys, after) = (dock.jwks_file().await, agent.order(&[("RICE", 2)]).await.ok());
    for reply in [&before, &after, &json!({ "structuredContent": after })] {
        assert!(
            dock.cli(&["verify", "receipt", &dock.file("order.json", reply.to_string()), "--jwks", &keys])
                .starts_with("Valid")
        );
    }
    assert!(
        dock.cli_failure(&["verify", "receipt", "order.json", "--jwks", &dock.file("old.json", old_keys)])
            .contains("key set")
    );
    let mut edited = after;
    edited["order"]["lines"][0]["quantity"] = json!(20);
    assert!(
        dock.cli_failure(&["verify", "receipt", &dock.file("edited.json", edited.to_string()), "--jwks", &keys])
            .contains("lines")
    );
}

#[tokio::test]
async fn a_looping_agent_cannot_flood_the_ledger() {
    let dock = Dock::start().await;
    dock.set_clock("2027-09-06T10:00:01+03:00").await;
    let agent = dock.kitchen("a", json!({})).await;
    let again = json!({ "requestId": agent.order(&[("RICE", 1)]).await.committed()["requestId"] });
    for _ in 0..RefusalCount::RECORDED_MAX + 15 {
        agent.post("/orders", again.clone()).await.refused(422, "quote_replay");
    }
    dock.advance(SignedDuration::from_secs(RefusalCount::PERIOD_SECONDS)).await;
    agent.post("/orders", again).await.refused(422, "quote_replay");
    let ledger = agent.get("/ledger?limit=1000").await.ok();
    let refusals: Vec<_> =
        ledger["entries"].as_array().unwrap().iter().filter(|entry| entry["type"] == "refusal").collect();
    assert_eq!(refusals.len() as u32, RefusalCount::RECORDED_MAX + 1);
    assert_eq!(refusals.last().unwrap()["data"]["leftOut"], 15);
}

#[tokio::test]
async fn signed_claims_verify_offline_for_their_own_buyer_and_time() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    dock.import("products", "id,origin\nPERCH,FI\n").await;
    let asked = json!({ "productIds": ["PERCH", "RICE"], "signedClaims": ["price", "origin", "availability"] });
    let (file, keys) = (
        dock.file("claims.json", agent.post("/availability", asked.clone()).await.ok().to_string()),
        dock.jwks_file().await,
    );
    let claims = &dock.cli_json(&["verify", "claim", &file, "--jwks", &keys, "--org", "org_a"])["claims"];
    let said = |kind: &str, field: &str| {
        let of_kind = claims.as_array().unwrap().iter().filter(|claim| claim["type"][1] == kind);
        of_kind.map(|claim| claim["credentialSubject"][field].clone()).collect::<Value>()
    };
    assert_eq!(said("DockPriceClaim", "unitPriceCents"), json!([2000, 1000]));
    assert_eq!(said("DockOriginClaim", "origin"), json!(["FI"]));
    assert_eq!(said("DockAvailabilityClaim", "availablePacks"), json!([10, null]));
    assert!(
        dock.cli_failure(&["verify", "claim", &file, "--jwks", &keys, "--org", "org_b"])
            .contains("another organisation")
    );

    dock.advance(SignedDuration::from_hours(-25)).await;
    let yesterdays = agent.reissued(json!({ "sub": "early", "iat": 0 })).post("/availability", asked).await.ok();
    let price = dock.file("price.jwt", yesterdays["offers"][0]["signedClaims"]["price"].as_str().unwrap());
    assert!(dock.cli_failure(&["verify", "claim", &price, "--jwks", &keys]).contains("expired"));
}
