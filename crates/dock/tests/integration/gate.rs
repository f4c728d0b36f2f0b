use jiff::SignedDuration;
use serde_json::json;

use crate::harness::{Dock, delivery_day};

#[tokio::test]
async fn a_school_buys_only_what_is_known_to_be_safe() {
    let dock = Dock::start().await;
    let terms = json!({
        "categories": ["dairy", "drinks", "pantry", "bakery", "supplies"],
        "forbiddenAllergens": ["nuts"],
        "requiredClaims": [{ "claim": "lactose_free", "categories": ["dairy"] }],
        "nutritionRules": [{ "nutrient": "salt", "max": 1.0, "categories": ["bakery", "supplies"] }],
    });
    let school = dock.kitchen("school", terms).await;
    dock.import("products", "id,name,price,category,allergens\nBUN,Bun,1,bakery,gluten\nODD,Oddment,1,,none\n").await;
    let refused = [
        ("CIDER", "category"),
        ("ODD", "category"),
        ("SKIM", "required_claims"),
        ("PRETZEL", "nutrition_rules"),
        ("BUN", "nutrition_rules"),
        ("CASHEW", "forbidden_allergens"),
        ("MUESLI", "forbidden_allergens"),
        ("CURRY", "allergen_evidence"),
    ];
    for (product, rule) in refused {
        assert_eq!(school.quote(&[(product, 1)]).await.ok()["policyPreview"]["outcome"], "refused");
        assert_eq!(
            school.order(&[("RICE", 1), (product, 1)]).await.refused(422, rule)["details"]["productId"],
            product
        );
    }
    school.order(&[("MILK", 1), ("ROLL", 1), ("FOIL", 1)]).await.committed();
}

#[tokio::test]
async fn a_refusal_lists_every_rule_and_leads_with_the_first() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "forbiddenAllergens": ["nuts"] })).await;
    let error = agent.order(&[("GIFT-0", 30), ("CASHEW", 1)]).await.refused(422, "forbidden_allergens");
    let rules: Vec<_> = error["details"]["rules"].as_array().unwrap().iter().map(|fired| &fired["rule"]).collect();
    assert_eq!(rules, ["forbidden_allergens", "weekly_budget", "per_order_limit"]);
}

#[tokio::test]
async fn large_split_and_repeated_orders_wait() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "weeklyBudgetCents": 900_000 })).await;
    agent.order(&[("GIFT-0", 5)]).await.committed();
    agent.order(&[("GIFT-1", 5), ("SKIM", 1)]).await.waits("per_order_limit");
    agent.order(&[("MILK", 200)]).await.committed();
    agent.order(&[("MILK-BOX", 16)]).await.waits("split_order");
    agent.for_day(delivery_day(dock.app.now(), 1)).order(&[("MILK-BOX", 16)]).await.committed();
    let first = agent.order(&[("RICE", 2), ("ROLL", 1)]).await.committed();
    let again = agent.order(&[("ROLL", 1), ("RICE", 1), ("RICE", 1)]).await.waits("duplicate_order");
    agent.withdraw(&first).await.ok();
    agent.withdraw(&again).await.ok();
    agent.order(&[("RICE", 2), ("ROLL", 1)]).await.committed();
}

#[tokio::test]
async fn without_an_approver_what_would_wait_is_refused() {
    let dock = Dock::start().await;
    dock.kitchen("a", json!({ "approvers": [] })).await.order(&[("RICE", 51)]).await.refused(422, "per_order_limit");
}

#[tokio::test]
async fn a_substitute_is_judged_by_kind_and_by_the_litre() {
    let dock = Dock::start().await;
    let instead = |product| json!([{ "productId": product, "quantity": 1, "substituteFor": "OAT" }]);
    let lenient = dock.kitchen("a", json!({ "substitutions": { "allowed": true, "maxPriceIncreasePct": 2.5 } })).await;
    lenient.order_with(instead("OAT-BIG"), json!({})).await.committed();
    lenient.order_with(instead("CASHEW"), json!({})).await.waits("substitution");
    lenient.order_with(instead("SKIM"), json!({})).await.waits("substitution");
    dock.kitchen("b", json!({})).await.order_with(instead("OAT-BIG"), json!({})).await.waits("substitution");
}

#[tokio::test]
async fn a_retired_product_is_not_quoted_and_a_suspended_agent_orders_nothing() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let quoted = agent.quote(&[("OAT", 1)]).await.ok();
    dock.import("products", "id,active\nOAT,no\n").await;
    agent.quote(&[("OAT", 1)]).await.refused(422, "not_sold");
    agent.post("/orders", json!({ "requestId": quoted["requestId"] })).await.refused(422, "not_sold");
    dock.cli(&["agent", "suspend", "a", "agent_a"]);
    let agent = agent.reissued(json!({}));
    agent.order(&[("RICE", 1)]).await.refused(422, "agent_suspended");
    dock.cli(&["agent", "resume", "a", "agent_a"]);
    agent.order(&[("RICE", 1)]).await.committed();
}

#[tokio::test]
async fn racing_agents_share_one_budget_and_one_stock() {
    let dock = Dock::start().await;
    let first = dock.kitchen("a", json!({ "weeklyBudgetCents": 70_000 })).await;
    let agents = [first.reissued(json!({ "sub": "second", "perOrderLimitCents": 0 })), first];
    let mut racing = tokio::task::JoinSet::new();
    for n in 0..24 {
        let agent = agents[n % 2].clone();
        racing.spawn(async move { agent.order(&[(&format!("GIFT-{n}"), 1)]).await.status });
    }
    assert_eq!(racing.join_all().await.iter().filter(|status| **status < 300).count(), 7);

    let mut racing = tokio::task::JoinSet::new();
    for n in 0..6 {
        let agent = dock.kitchen(&format!("k{n}"), json!({})).await;
        racing.spawn(async move { agent.order(&[("PERCH", 3)]).await.status });
    }
    assert_eq!(racing.join_all().await.iter().filter(|status| **status == 201).count(), 3);
}

#[tokio::test]
async fn cut_offs_holidays_and_weeks_follow_helsinki() {
    let dock = Dock::start().await;
    dock.set_clock("2027-06-22T14:50:00+03:00").await;
    let agent = dock.kitchen("a", json!({ "weeklyBudgetCents": 100_000 })).await;
    let (thursday, midsummer_eve) = (agent.for_day("2027-06-24"), agent.for_day("2027-06-25"));
    assert_eq!(
        midsummer_eve.quote(&[("RICE", 1)]).await.refused(422, "cut_off")["details"]["earliestDeliverOn"],
        "2027-06-23"
    );
    let mixed = thursday.order(&[("RICE", 1), ("MILK-BOX", 1)]).await.committed();
    assert_eq!(mixed["orderBy"], "2027-06-22T12:00:00Z");
    let waiting = thursday.order(&[("RICE", 60)]).await.waits("per_order_limit");

    dock.advance(SignedDuration::from_mins(11)).await;
    thursday.withdraw(&mixed).await.refused(422, "cut_off");
    thursday.replace(&mixed, &[("RICE", 2)]).await.refused(422, "cut_off");
    assert_eq!(
        thursday.quote(&[("MILK-BOX", 1)]).await.refused(422, "cut_off")["details"]["earliestDeliverOn"],
        "2027-06-28"
    );
    assert_eq!(agent.spent_cents().await, 62_300);

    dock.set_clock("2027-06-27T23:58:00+03:00").await;
    assert_eq!(agent.reread(&waiting).await["status"], "expired");
    assert_eq!(agent.spent_cents().await, 2300);
    dock.advance(SignedDuration::from_mins(3)).await;
    assert_eq!(agent.spent_cents().await, 0);
}
