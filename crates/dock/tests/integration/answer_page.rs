//! The one-time answer page, and what a signed-in person's confirmation on it is good for.

use dock_rules::pack::{Measure, Unit};
use dock_rules::stated::Demand;
use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::harness::{Agent, Phone, Reply, delivery_day, item, lines, packs, page_of};
use crate::mistakes::{regular, state};

const SIGNED_OUT: &str = "will still need a sign-off";
const GONE: &str = "This link no longer works";

fn link_of(reply: &Value) -> &str {
    reply["answerUrl"].as_str().unwrap()
}

async fn tenfold(agent: &Agent) -> Value {
    agent.need(item("lactose-free milk", "1000 L")).await
}

async fn step_after(agent: &Agent, reply: &Value) -> Value {
    agent.get(&format!("/intake/{}", reply["step"]["requestId"].as_str().unwrap())).await.ok()
}

/// Confirms the step's one concern on its page, and gives the next step.
async fn confirm(phone: &mut Phone, agent: &Agent, reply: &Value) -> Value {
    assert_eq!(phone.submit(link_of(reply), &vec![("choice-0", "confirm".into())]).await.done(), "/answered");
    step_after(agent, reply).await
}

/// Quotes other lines on the step's request, for the agent's day, and places them.
async fn order_on(agent: &Agent, reply: &Value, packs: &[(&str, i64)]) -> Reply {
    let id = &reply["step"]["requestId"];
    agent.post("/quotes", json!({ "requestId": id, "deliverOn": agent.day, "lines": lines(packs) })).await.ok();
    agent.post("/orders", json!({ "requestId": id })).await
}

#[tokio::test]
async fn a_signed_in_persons_confirmation_needs_no_sign_off() {
    let (dock, agent) = regular().await;
    let (mut phone, asked) = (dock.approver("a").await, tenfold(&agent).await);
    phone.open(link_of(&asked)).await.shows("Is 1,000 L right?").shows("about 100 L").lacks(SIGNED_OUT);
    let order = agent.finish(&confirm(&mut phone, &agent, &asked).await).await.committed();
    assert_eq!(packs(&order["lines"]), [("MILK", 1000)]);
    let entries = agent.get("/ledger?limit=100").await.ok()["entries"].clone();
    let answered = entries.as_array().unwrap().iter().find(|entry| entry["data"]["channel"] == "answer_link").unwrap();
    assert!(answered["data"]["verified"] == true && answered["actor"].as_str().unwrap().starts_with("person:"));
}

#[tokio::test]
async fn a_confirmation_holds_only_for_its_request_day_and_amount() {
    let (dock, agent) = regular().await;
    let confirmed = confirm(&mut dock.approver("a").await, &agent, &tenfold(&agent).await).await;
    let waits = async |reply: Reply| agent.withdraw(&reply.waits("unusual_quantity")).await.ok();
    waits(agent.order(&[("MILK", 1000)]).await).await;
    waits(order_on(&agent.for_day(delivery_day(dock.app.now(), 1)), &confirmed, &[("MILK", 1000)]).await).await;
    waits(order_on(&agent, &confirmed, &[("MILK", 1100)]).await).await;
    order_on(&agent, &confirmed, &[("MILK", 1000)]).await.committed();
    waits(order_on(&agent, &confirmed, &[("MILK", 999)]).await).await;
}

#[tokio::test]
async fn an_exception_to_a_rule_holds_as_narrowly() {
    let (dock, agent) = regular().await;
    state(&dock, "perch", Demand::Never).await;
    state(&dock, "rice", Demand::Never).await;
    let (mut phone, asked) = (dock.approver("a").await, agent.need(item("perch", "2 kg")).await);
    phone.open(link_of(&asked)).await.shows("Perch fillet (1 kg) breaks the kitchen’s own rule: Never “perch”.");
    let confirmed = confirm(&mut phone, &agent, &asked).await;
    let waits = async |reply: Reply| agent.withdraw(&reply.waits("kitchen_rule")).await.ok();
    waits(agent.order(&[("PERCH", 2)]).await).await;
    waits(order_on(&agent.for_day(delivery_day(dock.app.now(), 1)), &confirmed, &[("PERCH", 2)]).await).await;
    waits(order_on(&agent, &confirmed, &[("PERCH", 2), ("RICE", 1)]).await).await;
    waits(order_on(&agent, &confirmed, &[("PERCH", 8)]).await).await;
    order_on(&agent, &confirmed, &[("PERCH", 2)]).await.committed();
    waits(order_on(&agent, &confirmed, &[("PERCH", 1)]).await).await;
}

#[tokio::test]
async fn nobody_elses_confirmation_saves_the_sign_off() {
    let (dock, agent) = regular().await;
    dock.kitchen("b", json!({})).await;
    let staff = dock.enrolled(&dock.invite(&["staff", "Sam"])).await;
    for mut phone in [Phone::new(&dock), dock.approver("b").await, staff] {
        let asked = tenfold(&agent).await;
        phone.open(link_of(&asked)).await.shows(SIGNED_OUT).shows(">Sign in<");
        let order = agent.finish(&confirm(&mut phone, &agent, &asked).await).await.waits("unusual_quantity");
        agent.withdraw(&order).await.ok();
    }
}

#[tokio::test]
async fn a_link_is_spent_only_by_an_answer_or_by_time_and_is_never_cached() {
    let (dock, agent) = regular().await;
    let (mut phone, asked, left) = (Phone::new(&dock), tenfold(&agent).await, tenfold(&agent).await);
    let page = phone.open(link_of(&asked)).await;
    assert_eq!([&page.headers["cache-control"], &page.headers["referrer-policy"]], ["no-store", "same-origin"]);
    phone.submit(link_of(&asked), &vec![("choice-0", "use_5_L".into())]).await.shows("Nothing was sent yet");
    confirm(&mut phone, &agent, &asked).await;
    phone.open(link_of(&asked)).await.shows(GONE).lacks("milk");
    phone.submit(link_of(&asked), &vec![("choice-0", "cancel".into())]).await.shows(GONE);
    phone.open("/answer/nonsense").await.shows(GONE);

    phone.open(link_of(&left)).await.lacks(GONE);
    dock.advance(SignedDuration::from_mins(31)).await;
    assert_eq!(phone.open(link_of(&left)).await.shows(GONE).status, 404);
}

#[tokio::test]
async fn a_typed_amount_is_checked_in_turn_at_a_new_link() {
    let (dock, agent) = regular().await;
    let items = json!([{ "item": { "text": "whipping cream" } }, { "item": { "text": "perch" } }]);
    state(&dock, "cream", Demand::AtMost(Measure { milli: 5000, unit: Unit::Litre })).await;
    let (mut phone, asked) = (Phone::new(&dock), agent.need(json!({ "items": items })).await);
    phone.open(link_of(&asked)).await.shows("How much?").lacks(" checked").lacks(" selected").lacks(SIGNED_OUT);

    let mut fields = vec![("amount-0", "7,5".into()), ("choice-1", "use_2_packs".into())];
    phone.submit(link_of(&asked), &fields).await.shows("Nothing was sent yet").shows(r#"value="7,5""#);
    fields.push(("unit-0", "L".into()));
    let next = phone.submit(link_of(&asked), &fields).await.done().to_owned();
    phone.open(&next).await.shows("At most 5 L of “cream” for one day").shows("would cover 8 L");
    assert_eq!(phone.submit(&next, &vec![("choice-0", "use_5_L".into())]).await.done(), "/answered");
    let order = agent.finish(&step_after(&agent, &asked).await).await.committed();
    assert_eq!(packs(&order["lines"]), [("CREAM", 5), ("PERCH", 2)]);
}

#[tokio::test]
async fn the_buyers_words_are_shown_as_the_agents_and_never_as_markup() {
    let (dock, agent) = regular().await;
    let (mut phone, asked) = (dock.approver("a").await, agent.need(item("<lactose-free milk>", "1000 L")).await);
    let escaped = "&#60;lactose-free milk&#62;";
    phone.open(link_of(&asked)).await.shows("The agent wrote").shows(escaped).lacks("<lactose");
    let order = agent.finish(&agent.answer(&asked, &["confirm"]).await).await.waits("unusual_quantity");
    phone.open(&page_of(&order)).await.shows("The agent wrote").shows(&format!("1,000 L {escaped}")).lacks("<lactose");
}

#[tokio::test]
async fn the_order_page_tells_doubts_and_broken_rules_in_the_readers_language() {
    let (dock, agent) = regular().await;
    let mut phone = dock.approver("a").await;
    let noted = agent.order(&[("GIFT-0", 5), ("CURRY", 7)]).await.committed();
    phone.open(&page_of(&noted)).await.shows("Worth a look").shows("Curry paste: the day’s total comes to 2.8 kg");
    state(&dock, "milk", Demand::Only("lactose_free".into())).await;
    let order = agent.order(&[("SKIM", 900)]).await.waits("kitchen_rule");
    let page = phone.open(&format!("{}?lang=fi", page_of(&order))).await;
    page.shows("Rasvaton maito rikkoo keittiön omaa sääntöä: ”milk” vain, jos se on laktoositon.");
    page.shows("päivän kokonaismäärä on 900 l, kun yleensä tilaatte noin 100 l");
}
