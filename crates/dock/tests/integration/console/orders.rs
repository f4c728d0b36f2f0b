//! Orders, refusals and recalls.

use jiff::SignedDuration;
use serde_json::json;

use super::{console, form, ops_page};

#[tokio::test]
async fn the_first_page_counts_todays_orders_and_the_weeks_refusals() {
    let (dock, agent, mut staff) = console().await;
    agent.order(&[("MILK", 2)]).await.committed();
    agent.order(&[("GIFT-1", 6)]).await.waits("per_order_limit");
    for _ in 0..3 {
        agent.order(&[("GIFT-0", 21)]).await.refused(422, "weekly_budget");
    }
    let counts = |text: &str| {
        Vec::from_iter(text.split(r#"class="amount">"#).skip(1).map(|rest| rest.split('<').next().unwrap().to_owned()))
    };
    let page = staff.open("/ops").await;
    assert_eq!(counts(&page.text), ["2", "1", "3"]);
    page.shows("€3.00").shows("€600.00").shows("Weekly budget").shows("Foods with undeclared allergens");

    dock.advance(SignedDuration::from_hours(24 * 30)).await;
    staff.sign_in().await.done();
    assert_eq!(counts(&staff.open("/ops").await.text), ["0", "0", "0"]);
}

#[tokio::test]
async fn every_order_is_on_exactly_one_page_under_each_filter() {
    let (dock, agent, mut staff) = console().await;
    let other = dock.kitchen("b", json!({})).await;
    let withdrawn = other.order(&[("RICE", 1)]).await.committed();
    other.withdraw(&withdrawn).await.ok();
    for packs in 1..=52 {
        agent
            .for_day(crate::harness::delivery_day(dock.app.now(), packs % 8))
            .order(&[("SKIM", packs as i64 / 8 + 1)])
            .await
            .committed();
    }
    let today = format!("day={}", dock.app.settings.calendar.today(dock.app.now()));
    for (filter, expected) in [
        ("kitchen=&status=&day=", 53),
        (&today, 53),
        ("day=2020-01-01", 0),
        ("status=committed", 52),
        ("status=withdrawn", 1),
        ("kitchen=a", 52),
        ("kitchen=b&status=committed", 0),
        ("kitchen=nobody", 0),
    ] {
        let (mut ids, mut query) = (Vec::new(), Some(format!("?{filter}")));
        while let Some(address) = query {
            let page = staff.open(&format!("/ops/orders{address}")).await;
            ids.extend(page.text.split("/ops/orders/").skip(1).map(|rest| rest[..27].to_owned()));
            query = page.text.contains("Next page").then(|| page.between(r#"class="button" href=""#, "\""));
            query = query.map(|address| address.replace("&#38;", "&").replace("&amp;", "&"));
        }
        assert_eq!(ids.len(), expected, "{filter}");
        assert_eq!(std::collections::BTreeSet::from_iter(ids).len(), expected, "{filter}");
    }
    assert_eq!(staff.open("/ops/orders?day=soon").await.status, 400);
}

#[tokio::test]
async fn a_signed_order_has_its_timeline_and_a_proof_that_verifies() {
    let (dock, agent, mut staff) = console().await;
    let order = agent.order(&[("GIFT-1", 6)]).await.waits("per_order_limit");
    let proof = format!("{}/proof", ops_page(&order));
    assert_eq!(staff.open(&proof).await.status, 404);
    dock.approver("a").await.decide(&order, "approve").await.done();

    let timeline = staff.open(&ops_page(&order)).await.shows("Gift box 1").between("class=\"timeline\"", "</ol>");
    assert!(["Quoted", "Waiting", "Ordered"].map(|step| timeline.find(step).unwrap()).is_sorted(), "{timeline}");
    let file = dock.file("proof.json", staff.open(&proof).await.text);
    assert!(dock.cli(&["verify", "receipt", &file, "--jwks", &dock.jwks_file().await]).contains("with a passkey"));
    assert_eq!(staff.open("/ops/orders/ord_0").await.status, 404);
}

#[tokio::test]
async fn a_recall_holds_the_product_and_lists_its_kitchens_until_it_is_lifted() {
    let (dock, agent, mut staff) = console().await;
    for id in ["b", "c"] {
        dock.kitchen(id, json!({})).await;
    }
    dock.weekly("b", &[("OAT", &[7])]).await;
    let order = agent.order(&[("OAT", 4)]).await.committed();
    let recall_of = |product| form(&[("product", product), ("lot", ""), ("reason", "Glass")]);
    staff.submit("/ops/recalls", &recall_of("NONE")).await.shows("No product has this id").shows("Glass");

    let recall = staff.submit("/ops/recalls", &recall_of("OAT")).await.done().to_owned();
    agent.quote(&[("OAT", 1)]).await.refused(422, "recalled");
    let page = staff.open(&recall).await;
    page.shows("Kitchen a").shows("On order").shows(&ops_page(&order)).shows("Kitchen b").shows("Received");
    page.lacks("Kitchen c").shows("staff:per_");
    staff.open("/ops").await.shows("Recalls in force");

    staff.submit(&format!("{recall}/lifting"), &Vec::new()).await.done();
    agent.quote(&[("OAT", 1)]).await.ok();
    staff.open("/ops/recalls").await.shows("Lifted");
}
