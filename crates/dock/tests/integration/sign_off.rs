//! A waiting order, and the passkey that decides it.

use dock_proof::digest::{base64url, from_base64url};
use dock_proof::keys::{KeySet, SigningKey};
use dock_proof::token::{self, Kind};
use jiff::SignedDuration;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Agent, Authenticator, Dock, Phone, lines, page_of};

const NOT_ACCEPTED: &str = "The passkey was not accepted";

/// Kitchen `a` with its approver signed in, and a waiting order of €750.
async fn waiting() -> (Dock, Agent, Phone, Value) {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let order = agent.order(&[("MILK", 500)]).await.waits("per_order_limit");
    let phone = dock.approver("a").await;
    (dock, agent, phone, order)
}

async fn status(agent: &Agent, order: &Value) -> Value {
    agent.reread(order).await["status"].clone()
}

#[tokio::test]
async fn the_page_says_what_how_much_why_and_what_is_left() {
    let (_dock, _, mut phone, order) = waiting().await;
    phone.open("/k").await.shows(&page_of(&order)).shows("€750.00");
    let page = phone.open(order["approval"]["url"].as_str().unwrap()).await;
    page.shows("500 × Lactose-free milk").shows("above the €500.00").shows("€1,250.00 left").shows(">Approve<");
    let in_finnish = phone.request(Method::GET, &page_of(&order)).header("accept-language", "fi-FI,en;q=0.8");
    phone
        .send(in_finnish)
        .await
        .shows("Summa ylittää rajan 500,00")
        .shows("500 × Laktoositon maito")
        .shows(">Hyväksy<");
}

#[tokio::test]
async fn an_agents_words_are_shown_as_the_agents_and_never_as_markup() {
    let (_dock, agent, mut phone, _) = waiting().await;
    let request = agent.post("/requests", json!({ "text": "<b>The boss said yes</b>" })).await.ok();
    let request_id = &request["request"]["requestId"];
    agent.post("/quotes", json!({ "requestId": request_id, "lines": lines(&[("CREAM", 120)]) })).await.ok();
    let order = agent
        .post("/orders", json!({ "requestId": request_id, "reference": "<i>PO 7" }))
        .await
        .waits("per_order_limit");
    phone
        .open(&page_of(&order))
        .await
        .shows("The agent wrote")
        .shows("The boss said yes")
        .shows("PO 7")
        .lacks("<b>")
        .lacks("<i>");
}

#[tokio::test]
async fn an_approved_order_commits_and_only_a_person_takes_it_back() {
    let (_dock, agent, mut phone, order) = waiting().await;
    assert_eq!(phone.decide(&order, "approve").await.done(), page_of(&order));
    assert_eq!(status(&agent, &order).await, "committed");
    phone.open(&page_of(&order)).await.shows("Decided by Kitchen manager").shows("Withdraw order").lacks(">Approve<");

    agent.withdraw(&order).await.refused(422, "signed_by_person");
    phone.submit(&format!("{}/withdrawal", page_of(&order)), &Vec::new()).await.done();
    assert_eq!((status(&agent, &order).await, agent.spent_cents().await), (json!("withdrawn"), 0));
}

#[tokio::test]
async fn not_even_a_person_takes_an_order_back_after_its_cut_off() {
    let (dock, agent, mut phone, order) = waiting().await;
    phone.decide(&order, "approve").await.done();
    dock.set_clock(order["approval"]["expiresAt"].as_str().unwrap()).await;
    dock.advance(SignedDuration::from_mins(1)).await;
    phone.sign_in().await.done();
    phone.open(&page_of(&order)).await.lacks("Withdraw order");
    assert_eq!(phone.submit(&format!("{}/withdrawal", page_of(&order)), &Vec::new()).await.status, 409);
    assert_eq!(status(&agent, &order).await, "committed");
}

#[tokio::test]
async fn a_declined_order_gives_its_money_back() {
    let (_dock, agent, mut phone, order) = waiting().await;
    phone.decide(&order, "decline").await.done();
    assert_eq!((status(&agent, &order).await, agent.spent_cents().await), (json!("declined"), 0));
}

#[tokio::test]
async fn an_answer_holds_only_for_its_own_order_and_decision() {
    let (_dock, agent, mut phone, order) = waiting().await;
    let other = agent.order(&[("CREAM", 120)]).await.waits("per_order_limit");
    let (action, declining) = phone.decision_form(&order, "decline").await;
    let signed = phone.sign(&action, declining).await.unwrap();
    let answer = &signed[2..];

    for (target, decision) in [(&order, "approve"), (&other, "decline")] {
        let (action, fields) = phone.decision_form(target, decision).await;
        phone.submit(&action, &[&fields, answer].concat()).await.shows(NOT_ACCEPTED);
        assert_eq!(status(&agent, target).await, "pending_approval");
    }
    phone.submit(&action, &signed).await.done();
}

#[tokio::test]
async fn an_answer_that_the_gate_refused_cannot_be_played_again_later() {
    let (_dock, agent, mut phone, order) = waiting().await;
    let (action, fields) = phone.decision_form(&order, "approve").await;
    let signed = phone.sign(&action, fields).await.unwrap();

    let stricter = agent.reissued(json!({ "forbiddenAllergens": ["milk"] }));
    stricter.get("/mandate").await.ok();
    let page = phone.open(&page_of(&order)).await;
    page.shows("an allergen that the kitchen forbids").shows(">Decline<").lacks(">Approve<");
    assert_eq!(phone.submit(&action, &signed).await.status, 409);

    let looser = stricter.reissued(json!({ "forbiddenAllergens": [] }));
    looser.get("/mandate").await.ok();
    phone.submit(&action, &signed).await.shows(NOT_ACCEPTED);
    assert_eq!(status(&looser, &order).await, "pending_approval");
}

#[tokio::test]
async fn a_challenge_expires() {
    let (dock, _, mut phone, order) = waiting().await;
    let (action, fields) = phone.decision_form(&order, "approve").await;
    let signed = phone.sign(&action, fields).await.unwrap();
    dock.advance(SignedDuration::from_mins(6)).await;
    phone.submit(&action, &signed).await.shows(NOT_ACCEPTED);
}

#[tokio::test]
async fn a_passkey_that_does_not_verify_its_user_signs_nothing() {
    let (_dock, agent, mut phone, order) = waiting().await;
    phone.passkey.verifies_user = false;
    phone.decide(&order, "approve").await.shows(NOT_ACCEPTED);
    assert_eq!(status(&agent, &order).await, "pending_approval");
}

#[tokio::test]
async fn nobody_outside_the_kitchen_sees_or_signs_its_order() {
    let (dock, agent, mut phone, order) = waiting().await;
    dock.kitchen("b", json!({})).await;
    let (action, fields) = phone.decision_form(&order, "approve").await;

    let mut visitor = Phone::new(&dock);
    visitor
        .send(agent.request(Method::GET, &page_of(&order)))
        .await
        .shows(">Sign in<")
        .lacks("milk")
        .lacks("Kitchen a");
    let mut staff = dock.enrolled(&dock.invite(&["staff", "Desk"])).await;
    staff.open(&page_of(&order)).await.shows(">Sign in<").lacks("milk");
    assert_eq!(staff.submit_signed(&action, fields.clone()).await.status, 403);

    let mut stranger = dock.approver("b").await;
    assert_eq!(stranger.open(&page_of(&order)).await.status, 404);
    assert_eq!(stranger.submit_signed(&action, fields).await.status, 404);
    // Nor does the approver's session help a passkey that is not theirs.
    phone.passkey = stranger.passkey;
    phone.decide(&order, "approve").await.shows(NOT_ACCEPTED);
    assert_eq!(status(&agent, &order).await, "pending_approval");
}

#[tokio::test]
async fn a_manager_reads_an_order_and_cannot_sign_it() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let order = agent.order(&[("MILK", 500)]).await.waits("per_order_limit");
    let mut manager = dock.enrolled(&dock.invite(&["manager", "a"])).await;
    manager.open(&page_of(&order)).await.shows("Only these approvers can decide").lacks(">Approve<");

    let mut approver = dock.enrolled(&manager.invite("approver manager").await).await;
    let (action, fields) = approver.decision_form(&order, "approve").await;
    assert_eq!(manager.submit_signed(&action, fields).await.status, 403);
    approver.decide(&order, "approve").await.done();
}

#[tokio::test]
async fn an_approver_whom_the_newest_mandate_drops_cannot_sign() {
    let (_dock, agent, mut phone, order) = waiting().await;
    let (action, fields) = phone.decision_form(&order, "approve").await;
    let signed = phone.sign(&action, fields).await.unwrap();
    let agent = agent.reissued(json!({ "approvers": [{ "id": "chef", "name": "Head chef" }] }));
    agent.get("/mandate").await.ok();

    phone.open(&page_of(&order)).await.shows("Head chef").lacks(">Approve<");
    assert_eq!(phone.submit(&action, &signed).await.status, 403);
    assert_eq!(status(&agent, &order).await, "pending_approval");
}

#[tokio::test]
async fn a_revoked_approver_cannot_sign() {
    let (dock, agent, mut phone, order) = waiting().await;
    let (action, fields) = phone.decision_form(&order, "approve").await;
    let signed = phone.sign(&action, fields).await.unwrap();
    dock.revoke_first_person();
    assert_eq!(phone.submit(&action, &signed).await.status, 403);
    assert_eq!(status(&agent, &order).await, "pending_approval");
}

#[tokio::test]
async fn a_signed_receipt_verifies_offline_with_either_kind_of_key() {
    let dock = Dock::start().await;
    let jwks = dock.jwks_file().await;
    for (kitchen, passkey) in [("a", Authenticator::es256()), ("b", Authenticator::rs256())] {
        let agent = dock.kitchen(kitchen, json!({})).await;
        let order = agent.order(&[("MILK", 500)]).await.waits("per_order_limit");
        let mut phone = Phone::new(&dock);
        phone.passkey = passkey;
        phone.enrol(&dock.invite(&["approver", kitchen, "manager"]), "").await.done();
        phone.decide(&order, "approve").await.done();

        let saved = dock.file("order.json", json!({ "order": agent.reread(&order).await }).to_string());
        let printed = dock.cli(&["verify", "receipt", &saved, "--jwks", &jwks]);
        assert!(printed.contains("passkey"), "{printed}");
    }
}

#[tokio::test]
async fn not_even_the_wholesaler_can_alter_what_a_passkey_signed() {
    let (dock, agent, mut phone, order) = waiting().await;
    phone.decide(&order, "approve").await.done();
    let keys = serde_json::from_str(&dock.fetch("/.well-known/jwks.json").await).unwrap();
    let confirmation = agent.reread(&order).await["confirmation"].clone();
    let receipt: Value = token::open(confirmation.as_str().unwrap(), Kind::Receipt, &keys).unwrap();

    // Signed again with a key that the verifier trusts, so that only the passkey's evidence can fail.
    let key = SigningKey::generate();
    let jwks = dock.file("jwks.json", json!(KeySet { keys: vec![key.public().jwk()] }).to_string());
    let saved = |receipt: &Value| dock.file("receipt.jws", token::sign(&key, Kind::Receipt, receipt));
    dock.cli(&["verify", "receipt", &saved(&receipt), "--jwks", &jwks]);

    let mut signature = from_base64url(receipt["approval"]["signature"].as_str().unwrap()).unwrap();
    *signature.last_mut().unwrap() ^= 1;
    for (field, value, cause) in [
        ("/totalCents", json!(1), "another order or decision"),
        ("/lines/0/quantity", json!(5000), "another order or decision"),
        ("/approval/nonce", json!("other"), "another order or decision"),
        ("/approval/signature", json!(base64url(signature)), "signature does not match"),
    ] {
        let mut altered = receipt.clone();
        *altered.pointer_mut(field).unwrap() = value;
        let printed = dock.cli_failure(&["verify", "receipt", &saved(&altered), "--jwks", &jwks]);
        assert!(printed.contains(cause), "{field}: {printed}");
    }
}

#[tokio::test]
async fn an_order_that_counted_on_a_restock_takes_its_packs_from_the_count_when_signed() {
    let (dock, agent, mut phone, _) = waiting().await;
    dock.import("products", &format!("id,stock,restock_on\nPERCH,0,{}\n", agent.day)).await;
    let order = agent.order(&[("PERCH", 30)]).await.waits("per_order_limit");
    dock.import("products", "id,stock,restock_on\nPERCH,30,\n").await;
    phone.decide(&order, "approve").await.done();
    agent.order(&[("PERCH", 1)]).await.refused(422, "out_of_stock");
}
