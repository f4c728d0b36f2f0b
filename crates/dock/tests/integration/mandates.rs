use std::sync::Arc;

use dock_proof::keys::SigningKey;
use jiff::SignedDuration;
use reqwest::Method;
use serde_json::json;

use crate::harness::{Agent, Dock, Reply};

#[tokio::test]
async fn a_bad_mandate_names_its_rule_and_retires_nothing() {
    let dock = Dock::start().await;
    let (agent, now) = (dock.kitchen("a", json!({})).await, dock.app.now().as_second());
    let stranger = Agent { key: Arc::new(SigningKey::generate()), ..agent.clone() };
    stranger.reissued(json!({})).get("/mandate").await.refused(401, "mandate_signature");
    let cases = [
        (json!({ "kitchen": "nowhere" }), "mandate_signature"),
        (json!({ "iss": "org_b" }), "mandate_signature"),
        (json!({ "aud": "another" }), "mandate_signature"),
        (json!({ "wholesaler": "https://elsewhere.example" }), "mandate_signature"),
        (json!({ "exp": now - 1 }), "mandate_window"),
        (json!({ "iat": now + 60 }), "mandate_window"),
        (json!({ "nbf": now + 60 }), "mandate_window"),
        (json!({ "forbiddenAllergen": ["nuts"] }), "mandate_terms"),
        (json!({ "forbiddenAllergens": ["nut"] }), "mandate_terms"),
        (json!({ "nutritionRules": [{ "nutrient": "sodium", "max": 1 }] }), "mandate_terms"),
        (json!({ "nutritionRules": [{ "nutrient": "salt" }] }), "mandate_terms"),
        (json!({ "requiredClaims": [{ "claim": "organic", "category": "dairy" }] }), "mandate_terms"),
        (json!({ "weeklyBudgetCents": -1 }), "mandate_terms"),
        (json!({ "cnf": { "jkt": "x" } }), "mandate_terms"),
    ];
    for (changes, rule) in cases {
        agent.reissued(changes).get("/mandate").await.refused(401, rule);
    }
    let impostor = Agent { claims: json!({ "sub": "someone_else" }), ..agent.reissued(json!({})) };
    impostor.get("/mandate").await.refused(401, "mandate_agent");
    agent.get("/mandate").await.ok();
    agent.reissued(json!({ "wholesaler": format!("{}/", dock.url), "aud": ["dock"] })).get("/mandate").await.ok();
}

#[tokio::test]
async fn a_later_mandate_retires_only_its_own_agents_earlier_ones() {
    let dock = Dock::start().await;
    let first = dock.kitchen("a", json!({})).await;
    let colleague = first.reissued(json!({ "sub": "colleague" }));
    colleague.get("/mandate").await.ok();
    first.get("/mandate").await.ok();
    first.reissued(json!({})).reissued(json!({})).get("/mandate").await.ok();
    first.order(&[("RICE", 1)]).await.refused(401, "mandate_window");
    colleague.order(&[("RICE", 1)]).await.committed();
}

#[tokio::test]
async fn a_cached_mandate_stops_when_it_expires_or_the_key_changes() {
    let dock = Dock::start().await;
    let brief = dock.kitchen("a", json!({ "exp": dock.app.now().as_second() + 3600 })).await;
    let rekeyed = dock.kitchen("b", json!({})).await;
    brief.get("/mandate").await.ok();
    rekeyed.get("/mandate").await.ok();
    dock.kitchen("b", json!({})).await;
    dock.advance(SignedDuration::from_hours(1)).await;
    brief.get("/mandate").await.refused(401, "mandate_window");
    rekeyed.get("/mandate").await.refused(401, "mandate_signature");
}

#[tokio::test]
async fn an_organisation_makes_a_key_signs_and_revokes_from_the_command_line() {
    let dock = Dock::start().await;
    let template = dock.kitchen("other", json!({})).await;
    dock.cli(&["keygen"]);
    assert!(dock.cli_failure(&["keygen"]).contains("exists"));
    assert!(dock.cli_failure(&["kitchen", "add", "a", "--name", "A", "--key", "org.private.jwk"]).contains("private"));
    dock.cli(&["kitchen", "add", "a", "--name", "A", "--key", "org.public.jwk"]);
    dock.file("terms.json", r#"{"kitchen":"a","sub":"buyer","perOrderLimitCents":100,"weeklyBudgetCents":900}"#);
    let sign = || {
        let signed = dock.cli_json(&["mandate", "sign", "terms.json", "--key", "org.private.jwk"]);
        Agent {
            mandate: signed["mandate"].as_str().unwrap().into(),
            claims: signed["claims"].clone(),
            ..template.clone()
        }
    };
    let (seen, unseen) = (sign(), sign());
    assert_eq!(seen.get("/mandate").await.ok()["budget"]["leftCents"], 900);

    let mut revoke = dock.command(&["mandate", "revoke", "a", "--key", "org.private.jwk", "--url", &dock.url]);
    assert!(tokio::task::spawn_blocking(move || revoke.output().unwrap()).await.unwrap().status.success());
    seen.get("/mandate").await.refused(401, "mandate_window");
    unseen.get("/mandate").await.refused(401, "mandate_window");
    sign().get("/mandate").await.ok();

    dock.file("typo.json", r#"{"kitchen":"a","sub":"b","perOrderLimitCents":1,"weeklyBudgetCents":1,"categorys":[]}"#);
    assert!(dock.cli_failure(&["mandate", "sign", "typo.json", "--key", "org.private.jwk"]).contains("categorys"));
}

#[tokio::test]
async fn dock_signs_only_for_a_kitchen_whose_key_it_keeps() {
    let dock = Dock::start().await;
    let template = dock.kitchen("own", json!({})).await;
    dock.cli(&["kitchen", "add", "kept", "--name", "Kept", "--org", "town"]);
    let terms = |kitchen| {
        json!({ "kitchen": kitchen, "sub": "buyer", "perOrderLimitCents": 5000, "weeklyBudgetCents": 5000 }).to_string()
    };
    assert!(
        dock.cli_failure(&["mandate", "sign", &dock.file("terms.json", terms("own"))]).contains("holds its own key")
    );
    let signed = dock.cli_json(&["mandate", "sign", &dock.file("terms.json", terms("kept"))]);
    let agent =
        Agent { mandate: signed["mandate"].as_str().unwrap().into(), claims: signed["claims"].clone(), ..template };
    agent.order(&[("RICE", 1)]).await.committed();
    dock.cli(&["mandate", "revoke", "kept"]);
    agent.get("/mandate").await.refused(401, "mandate_window");
}

#[tokio::test]
async fn an_agent_cannot_retire_mandates_with_its_own() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let request = agent.request(Method::POST, "/api/v1/mandate/retire").json(&json!({ "retirement": agent.mandate }));
    Reply::to(request).await.refused(401, "mandate_signature");
    agent.get("/mandate").await.ok();
}

#[tokio::test]
async fn a_category_that_no_product_has_is_pointed_out() {
    let dock = Dock::start().await;
    let agent = dock
        .kitchen("a", json!({ "requiredClaims": [{ "claim": "lactose_free", "categories": ["Dairy", "diary"] }] }))
        .await;
    assert_eq!(agent.get("/mandate").await.ok()["unknownCategories"], json!(["diary"]));
}
