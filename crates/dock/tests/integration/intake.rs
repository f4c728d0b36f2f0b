//! From the buyer's words to an order.

use serde_json::{Value, json};

use crate::harness::{Agent, Dock, item, lines, packs};

async fn regular() -> (Dock, Agent) {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "perOrderLimitCents": 500_000, "weeklyBudgetCents": 900_000 })).await;
    dock.weekly(
        "a",
        &[("MILK", &[100, 90, 110, 100]), ("RICE", &[4, 4, 5]), ("PERCH", &[6, 6]), ("ROLL", &[2, 2, 2, 2])],
    )
    .await;
    (dock, agent)
}

fn option<'a>(reply: &'a Value, tag: &str) -> &'a Value {
    let options = reply["step"]["options"].as_array().unwrap_or_else(|| panic!("no options: {reply}"));
    options
        .iter()
        .find(|option| option["tags"].as_array().unwrap().contains(&json!(tag)))
        .unwrap_or_else(|| panic!("no {tag}: {reply}"))
}

#[tokio::test]
async fn the_usual_list_takes_two_calls_and_keeps_its_order() {
    let (_dock, agent) = regular().await;
    let items = [
        item("rice", "18 kg"),
        item("laktoositon maito", "1000 dl"),
        item("wheat roll", "30 pcs"),
        item("perch", "5500 g"),
    ];
    let reply = agent.need(json!({ "items": items })).await;
    assert_eq!((&reply["step"]["state"], &reply["waitingFor"]), (&json!("quoted"), &json!("agent")));
    let order = agent.finish(&reply).await.committed();
    assert_eq!(packs(&order["lines"]), [("RICE", 4), ("MILK", 100), ("ROLL", 2), ("PERCH", 6)]);
    let after = agent.get(&format!("/intake/{}", order["requestId"].as_str().unwrap())).await.ok();
    assert_eq!((&after["step"]["orderId"], &after["waitingFor"]), (&order["orderId"], &json!("nobody")));
}

#[tokio::test]
async fn a_new_need_gets_options_with_the_best_covering_packs() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "perOrderLimitCents": 3500 })).await;
    let reply = agent.need(item("lactose-free milk", "23 L")).await;
    let (cheapest, reliable) = (option(&reply, "cheapest"), option(&reply, "most_reliable"));
    assert_eq!(packs(&cheapest["lines"]), [("MILK-BOX", 2), ("MILK", 3)]);
    assert_eq!((&cheapest["totalCents"], &cheapest["gate"]["outcome"]), (&json!(3050), &json!("committed")));
    assert_eq!(packs(&reliable["lines"]), [("MILK-BOX", 3)]);
    let cons = reliable["cons"].to_string();
    assert!(["€8.50 more", "7 L more", "Needs a sign-off"].iter().all(|con| cons.contains(con)), "{cons}");
    let quoted = agent.next(&reply, json!({ "optionId": reliable["optionId"] })).await.ok();
    agent.finish(&quoted).await.waits("per_order_limit");
    agent.next(&reply, json!({ "optionId": cheapest["optionId"] })).await.refused(422, "quote_replay");
}

#[tokio::test]
async fn a_short_product_is_topped_up_with_a_declared_substitute() {
    let (dock, agent) = regular().await;
    dock.import("products", "id,stock\nMILK,65\n").await;
    let reply = agent.need(item("lactose-free milk", "100 L")).await;
    let top_up = option(&reply, "top_up");
    assert_eq!(packs(&top_up["lines"]), [("MILK", 65), ("MILK-BOX", 4)]);
    assert_eq!(
        (&top_up["lines"][1]["substituteFor"], &top_up["gate"]["rules"][0]["rule"]),
        (&json!("MILK"), &json!("substitution"))
    );
}

#[tokio::test]
async fn what_cannot_be_had_is_named_and_the_buyer_must_choose() {
    let (_dock, agent) = regular().await;
    let agent = agent.reissued(json!({ "forbiddenAllergens": ["nuts"] }));
    let items = [item("rice", "20 kg"), item("winter tyres", "4 pcs"), item("muesli", "1 kg"), item("perch", "11 kg")];
    let reply = agent.need(json!({ "items": items })).await;
    assert_eq!(reply["step"]["state"], "options_ready");
    let reasons: Vec<_> =
        reply["step"]["unavailable"].as_array().unwrap().iter().map(|item| item["reason"].as_str().unwrap()).collect();
    assert!(
        reasons.len() == 3
            && reasons[0].contains("not sell")
            && reasons[1].contains("nuts")
            && reasons[2].contains("10 packs"),
        "{reasons:?}"
    );
    assert_eq!(packs(&agent.finish(&reply).await.committed()["lines"]), [("RICE", 4)]);

    assert_eq!(agent.need(item("winter tyres", "4 pcs")).await["step"]["state"], "no_options");
    let over_budget =
        agent.need(json!({ "item": { "productId": "GIFT-1" }, "quantity": { "amount": 95, "unit": "packs" } })).await;
    assert!(
        over_budget["step"]["state"] == "no_options"
            && over_budget["step"]["unavailable"].to_string().contains("weekly_budget")
    );
}

#[tokio::test]
async fn must_haves_bind_every_quote_of_the_request() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let quote = async |reply: &Value, product| {
        let quoted = agent
            .post("/quotes", json!({ "requestId": reply["step"]["requestId"], "lines": lines(&[(product, 1)]) }))
            .await
            .ok();
        quoted["policyPreview"]["rules"][0]["rule"].clone()
    };
    let mut for_a_guest = item("oat drink", "2 L");
    for_a_guest["forbiddenAllergens"] = json!(["nuts"]);
    let single = agent.need(for_a_guest.clone()).await;
    assert_eq!(
        [quote(&single, "CASHEW").await, quote(&single, "CURRY").await],
        ["forbidden_allergens", "allergen_evidence"]
    );
    let list =
        agent.need(json!({ "items": [for_a_guest, item("muesli", "1 kg"), item("lactose-free milk", "1 L")] })).await;
    assert_eq!(
        [quote(&list, "CASHEW").await, quote(&list, "SKIM").await, quote(&list, "MUESLI").await],
        [json!("forbidden_allergens"), json!("required_claims"), Value::Null]
    );
}

#[tokio::test]
async fn what_is_unclear_is_asked_two_questions_at_a_time() {
    let (_dock, agent) = regular().await;
    let items = [json!({ "item": { "text": "rice" } }), item("perch", "4 pcs"), item("whipping cream", "2 cases")];
    let first = agent.need(json!({ "items": items })).await;
    assert_eq!(
        (&first["step"]["state"], first["step"]["questions"].as_array().unwrap().len()),
        (&json!("needs_input"), 2)
    );
    assert_eq!(first["step"]["questions"][0]["choices"][0]["id"], "use_20_kg");
    assert_eq!(agent.next(&first, json!({ "answers": [] })).await.body["error"]["code"], "human_answer_required");
    assert_eq!(agent.next(&first, json!({})).await.status, 400);
    let second = agent.answer(&first, &["use_20_kg", "2,5 kg"]).await;
    let done = agent.answer(&second, &["use_5_packs"]).await;
    assert_eq!(packs(&agent.finish(&done).await.committed()["lines"]), [("RICE", 4), ("PERCH", 3), ("CREAM", 5)]);
}

#[tokio::test]
async fn a_day_that_cannot_be_met_is_offered_others() {
    let dock = Dock::start().await;
    dock.set_clock("2027-09-06T10:00:00+03:00").await;
    let agent = dock.kitchen("a", json!({})).await;
    let corrections = |reply: &Value| {
        reply["step"]["concerns"][0]["corrections"]
            .as_array()
            .unwrap()
            .iter()
            .map(|c| c["id"].clone())
            .collect::<Vec<_>>()
    };
    let saturday = agent.for_day("2027-09-11").need(item("rice", "5 kg")).await;
    assert_eq!(corrections(&saturday), ["use_2027-09-13", "use_2027-09-10", "cancel"]);
    assert_eq!(saturday["step"]["concerns"][0]["confirmable"], false);
    assert_eq!(agent.answer(&saturday, &["cancel"]).await["step"]["state"], "cancelled");

    let tomorrow =
        agent.for_day("2027-09-07").need(json!({ "items": [item("rice", "5 kg"), item("MILK-BOX", "10 L")] })).await;
    assert_eq!(corrections(&tomorrow), ["use_2027-09-08", "leave_out", "cancel"]);
    assert_eq!(
        packs(&agent.finish(&agent.answer(&tomorrow, &["leave_out"]).await).await.committed()["lines"]),
        [("RICE", 1)]
    );

    let mut by_sunday = item("rice", "10 kg");
    (by_sunday["deliverOn"], by_sunday["deliverBy"]) = (Value::Null, json!("2027-09-12"));
    assert_eq!(agent.need(by_sunday).await["step"]["deliverOn"], "2027-09-10");
}

#[tokio::test]
async fn a_long_list_of_new_products_is_one_lookup() {
    let dock = Dock::start().await;
    let rows: String = (0..200).map(|n| format!("L{n},Thing {n},1 kg,1,none\n")).collect();
    dock.import("products", &format!("id,name,pack,price,allergens\n{rows}")).await;
    let agent = dock.kitchen("a", json!({})).await;
    let list =
        |count| json!({ "items": (0..count).map(|n| item(&format!("L{}", n % 200), "1 kg")).collect::<Vec<_>>() });
    assert_eq!(agent.post("/intake", json!({ "need": list(201) })).await.status, 400);
    for _ in 0..30 {
        assert_eq!(agent.need(list(200)).await["step"]["quote"]["totalCents"], 20_000);
    }
    agent.post("/intake", json!({ "need": list(200) })).await.refused(429, "live_lookup_limit");
}

#[tokio::test]
async fn alternatives_stay_inside_the_mandate_and_rank_as_asked() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "substitutions": { "allowed": true, "maxPriceIncreasePct": 10 } })).await;
    let ranked = async |agent: &Agent, rank_by: Value| {
        let asked = json!({ "productId": "MILK", "quantity": { "amount": 20, "unit": "L" }, "deliverOn": agent.day, "rankBy": rank_by, "limit": 2 });
        agent.post("/alternatives", asked).await.ok()["alternatives"].clone()
    };
    let by_default = ranked(&agent, Value::Null).await;
    assert_eq!(packs(&by_default), [("MILK-BOX", 2), ("SKIM", 20)]);
    assert_eq!(
        [&by_default[0]["rank"], &by_default[1]["rank"], &by_default[0]["gate"]["outcome"]],
        ["best", "better", "committed"]
    );
    assert_eq!(
        by_default[1]["tradeOffs"].as_array().unwrap()[..2],
        ["Not declared lactose_free", "€10.00 less in all (-33.3 % per L)"]
    );
    assert_eq!(ranked(&agent, json!("price")).await[0]["productId"], "SKIM");
    let strict = agent.reissued(json!({ "requiredClaims": [{ "claim": "lactose_free" }] }));
    assert!(!ranked(&strict, json!("price")).await.to_string().contains("SKIM"));
}

#[tokio::test]
async fn the_memory_knows_usual_amounts_and_patterns() {
    let (_dock, agent) = regular().await;
    let memory = &agent.get("/kitchen").await.ok()["kitchen"];
    assert_eq!([&memory["usual"][0]["productId"], &memory["usual"][0]["usualPacks"]], [&json!("MILK"), &json!(100)]);
    assert_eq!(
        memory["patterns"].as_array().unwrap().iter().map(|pattern| &pattern["everyDays"]).collect::<Vec<_>>(),
        [7, 7]
    );
    let tomorrow = dock_rules::calendar::Calendar::default().today(jiff::Timestamp::now()).weekday().next();
    assert_eq!(agent.get(&format!("/kitchen?weekday={tomorrow:?}")).await.ok()["kitchen"]["usualCount"], 0);
    assert_eq!(memory["history"].as_array().unwrap().len(), 13);
}

#[tokio::test]
async fn an_allergen_that_the_words_rule_out_is_forbidden_for_the_request() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    for words in ["nut-free muesli", "pähkinätöntä mysliä", "muesli, one guest has a nut allergy"] {
        let reply = agent.need(item(words, "1 kg")).await;
        assert!(!reply.to_string().contains("MUESLI"), "{reply}");
    }
    let safe = agent.need(item("oat drink without nuts", "2 L")).await;
    let other = agent
        .post("/quotes", json!({ "requestId": safe["step"]["requestId"], "lines": lines(&[("MUESLI", 1)]) }))
        .await
        .ok();
    assert_eq!(other["policyPreview"]["rules"][0]["rule"], "forbidden_allergens");
}

#[tokio::test]
async fn a_need_can_change_an_order_without_counting_it_twice() {
    let (_dock, agent) = regular().await;
    let old = agent.order(&[("PERCH", 9)]).await.committed();
    let reply = agent.post("/intake", json!({ "need": item("perch", "10 kg"), "replaces": old["orderId"] })).await.ok();
    assert_eq!(agent.finish(&reply).await.committed()["deliverOn"], old["deliverOn"]);
    assert_eq!(agent.reread(&old).await["status"], "replaced");
}

#[tokio::test]
async fn repeated_items_are_judged_on_their_sum_and_a_late_day_is_explained() {
    let (_dock, agent) = regular().await;
    let twice =
        agent.need(json!({ "items": [item("perch", "6 kg"), item("rice", "20 kg"), item("perch", "6 kg")] })).await;
    assert!(twice["step"]["unavailable"][0]["reason"].as_str().unwrap().contains("not 12"), "{twice}");
    let no_day =
        agent.need(json!({ "items": [item("rice", "20 kg"), item("MILK-BOX", "100 L")], "deliverOn": null })).await;
    assert!(no_day["nextStep"].as_str().unwrap().contains("the first day for Lactose-free milk box"), "{no_day}");
}

#[tokio::test]
async fn an_item_that_a_full_order_has_no_room_to_top_up_is_named() {
    let dock = Dock::start().await;
    let rows: String = (0..199).map(|n| format!("L{n},Thing {n},1 kg,1,none\n")).collect();
    dock.import("products", &format!("id,name,pack,price,allergens\n{rows}")).await;
    let items: Vec<_> = (0..199).map(|n| item(&format!("L{n}"), "1 kg")).chain([item("OAT", "201 L")]).collect();
    let step = &dock.kitchen("a", json!({})).await.need(json!({ "items": items })).await["step"];
    assert_eq!(
        (step["options"][0]["lines"].as_array().unwrap().len(), &step["unavailable"][0]["item"]),
        (199, &json!(199))
    );
}
