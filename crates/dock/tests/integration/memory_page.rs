//! The page on which a kitchen's people state and remove rules, and see what it usually buys.

use reqwest::Method;
use serde_json::json;

use crate::harness::{Dock, Fields, Phone};
use crate::mistakes::regular;

const PAGE: &str = "/k/memory";

fn rule(subject: &str, demand: &str, more: &[(&'static str, &str)]) -> Fields {
    let fields = [("subject", subject), ("demand", demand)].into_iter().chain(more.iter().copied());
    fields.map(|(name, value)| (name, value.to_owned())).collect()
}

/// The action of the newest rule's button.
async fn removal(phone: &mut Phone) -> String {
    format!("{PAGE}/rules/{}", phone.open(PAGE).await.between(&format!("{PAGE}/rules/"), "\""))
}

#[tokio::test]
async fn a_rule_binds_until_it_is_removed_and_reaches_the_chain_only_as_a_digest() {
    let (dock, agent) = regular().await;
    let mut phone = Phone::new(&dock);
    phone.enrol(&dock.invite(&["manager", "a"]), "<i>Aino").await.done();
    phone.open(PAGE).await.shows("No rules yet").shows("100 packs").shows("Weekly on ");
    assert_eq!(phone.submit(PAGE, &rule("<perch>", "never", &[])).await.done(), PAGE);
    let page = phone.open(PAGE).await;
    page.shows("Never “&#60;perch&#62;”")
        .shows("&#60;i&#62;Aino</bdi>")
        .shows("Perch fillet")
        .lacks("<perch")
        .lacks("<i>");
    agent.order(&[("PERCH", 1)]).await.waits("kitchen_rule");

    let action = removal(&mut phone).await;
    phone.submit(&action, &Vec::new()).await.done();
    phone.submit(&action, &Vec::new()).await.shows("Something has changed");
    agent.order(&[("PERCH", 2)]).await.committed();

    let ledger = agent.get("/ledger?limit=100").await.ok();
    let (chain, beside) = (ledger["entries"].to_string(), ledger["private"].to_string());
    assert!(chain.contains("ruleDigest") && chain.contains("rule_removed"), "{chain}");
    assert!(!chain.contains("<perch>") && !chain.contains("Aino"), "{chain}");
    assert!(beside.contains("never <perch>"), "{beside}");
}

#[tokio::test]
async fn claims_and_limits_are_stated_and_a_flawed_form_says_why() {
    let (dock, agent) = regular().await;
    let mut phone = dock.approver("a").await;
    for (fields, why) in [
        (rule("zeppelin", "never", &[]), "would guard nothing"),
        (rule("milk", "", &[]), "Choose what the rule demands"),
        (rule("milk", "only", &[("claim", "blessed")]), "Choose the claim"),
        (rule("milk", "at_most", &[("amount", "0"), ("unit", "L")]), "a number above zero"),
    ] {
        let typed = format!(r#"value="{}""#, fields[0].1);
        phone.submit(PAGE, &fields).await.shows(why).shows(&typed).shows("No rules yet");
    }
    phone.submit(PAGE, &rule("milk", "only", &[("claim", "lactose_free")])).await.done();
    phone.submit(PAGE, &rule("cream", "at_most", &[("amount", "2,5"), ("unit", "L")])).await.done();
    phone.open(PAGE).await.shows("“milk” only if lactose-free").shows("At most 2.5 L of “cream” for one day");
    agent.order(&[("CREAM", 2), ("MILK", 10)]).await.committed();
    agent.order(&[("CREAM", 1)]).await.waits("kitchen_rule");
    agent.order(&[("SKIM", 1)]).await.waits("kitchen_rule");
}

#[tokio::test]
async fn the_page_says_when_a_rule_covers_nothing_and_nothing_is_usual() {
    let dock = Dock::start().await;
    dock.kitchen("a", json!({})).await;
    let mut phone = dock.approver("a").await;
    phone.submit(PAGE, &rule("perch", "never", &[])).await.done();
    phone.open(PAGE).await.shows("Nothing is usual yet").lacks("no longer covers");
    dock.import("products", "id,active\nPERCH,no\n").await;
    phone.open(PAGE).await.shows("no longer covers any product");
}

#[tokio::test]
async fn neither_an_agent_nor_another_kitchen_reaches_the_memory() {
    let (dock, agent) = regular().await;
    dock.kitchen("b", json!({})).await;
    let (mut own, mut other) = (dock.approver("a").await, dock.approver("b").await);
    own.submit(PAGE, &rule("perch", "never", &[])).await.done();
    let action = removal(&mut own).await;

    other.open(PAGE).await.shows("No rules yet").lacks("Lactose-free milk");
    assert_eq!(other.submit(&action, &Vec::new()).await.status, 409);
    let mut browser = Phone::new(&dock);
    browser.send(agent.request(Method::GET, PAGE)).await.shows(">Sign in<").lacks("perch");
    for path in [PAGE, &action] {
        let form = agent.request(Method::POST, path).header("origin", &dock.url).body("subject=rice&demand=never");
        browser
            .send(form.header("content-type", "application/x-www-form-urlencoded"))
            .await
            .shows("You are signed out");
    }
    own.open(PAGE).await.shows("Never “perch”").lacks("“rice”");
}
