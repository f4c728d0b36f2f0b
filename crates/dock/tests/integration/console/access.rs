//! Who gets in, and what staff never see.

use dock_rules::stated::Demand;
use reqwest::Method;
use serde_json::json;

use super::{console, form, ops_page, staff_of};
use crate::harness::{Phone, item, lines, page_of};
use crate::mistakes::{regular, state};

#[tokio::test]
async fn only_staff_reach_any_route() {
    let (dock, agent, mut staff) = console().await;
    let order = ops_page(&agent.order(&[("MILK", 2)]).await.committed());
    let recall =
        staff.submit("/ops/recalls", &form(&[("product", "OAT"), ("reason", "Glass")])).await.done().to_owned();
    let lists = ["", "/orders", "/kitchens", "/kitchens/a", "/catalogue", "/unfound", "/recalls", "/outbox"];
    let pages = lists.map(|path| format!("/ops{path}")).into_iter();
    let pages = Vec::from_iter(pages.chain([format!("{order}/proof"), order, recall.clone()]));
    let of_kitchens = ["", "/a/terms", "/a/agents", "/a/invites", "/a/invites/challenge"];
    let others =
        ["/ops/catalogue/upload", "/ops/recalls", "/ops/outbox", &format!("{recall}/lifting")].map(String::from);
    let actions = Vec::from_iter(of_kitchens.map(|path| format!("/ops/kitchens{path}")).into_iter().chain(others));
    for path in &pages {
        assert_eq!(staff.open(path).await.lacks(">Sign in<").status, 200, "{path}");
    }

    let manager = dock.enrolled(&dock.invite(&["manager", "a"])).await;
    let revoked = dock.cli_json(&["person", "list"])["people"].as_array().unwrap().clone();
    let revoked = revoked.iter().find(|person| person["role"] == "staff").unwrap();
    dock.cli(&["person", "revoke", revoked["id"].as_str().unwrap()]);
    for mut outsider in [Phone::new(&dock), manager, staff] {
        for path in &pages {
            outsider.open(path).await.shows(">Sign in<").lacks("Kitchen a");
        }
        for path in &actions {
            assert_eq!(outsider.submit(path, &Vec::new()).await.shows("You are signed out").status, 403, "{path}");
        }
    }
    let mut client = Phone::new(&dock);
    for path in &pages {
        client.send(client.request(Method::GET, path).bearer_auth(&agent.mandate)).await.shows(">Sign in<");
    }
    for path in &actions {
        let request = client.request(Method::POST, path).bearer_auth(&agent.mandate).header("origin", &dock.url);
        assert_eq!(client.send(request).await.status, 403, "{path}");
    }
}

#[tokio::test]
async fn staff_cannot_decide_an_order() {
    let (dock, agent, mut staff) = console().await;
    let order = agent.order(&[("GIFT-1", 6)]).await.waits("per_order_limit");
    staff.open(&ops_page(&order)).await.shows("Above the order limit").lacks("Approve").lacks("/proof");
    staff.open(&page_of(&order)).await.shows(">Sign in<");

    let (action, fields) = dock.approver("a").await.decision_form(&order, "approve").await;
    assert_eq!(staff.submit_signed(&action, fields).await.status, 403);
    assert_eq!(agent.reread(&order).await["status"], "pending_approval");
}

#[tokio::test]
async fn a_kitchens_memory_and_words_are_on_no_page() {
    let (dock, agent) = regular().await;
    state(&dock, "pretzel", Demand::Never).await;
    state(&dock, "muesli", Demand::Never).await;
    let mut approver = Phone::new(&dock);
    approver.enrol(&dock.invite(&["approver", "a", "manager"]), "Aino Private").await.done();
    let unusual = agent.order(&[("MILK", 1000)]).await.waits("unusual_quantity");
    let against_a_rule = agent.order(&[("PRETZEL", 1)]).await.waits("kitchen_rule");
    let need = agent.need(item("rice for the secret wedding", "20 kg")).await;
    assert!(need["step"].is_object());
    approver.open(&page_of(&unusual)).await.shows("usually");

    let mut staff = staff_of(&dock).await;
    staff.open(&ops_page(&unusual)).await.shows("own check");
    let pages = ["/ops", "/ops/orders", "/ops/kitchens", "/ops/kitchens/a"].map(String::from);
    for path in pages.into_iter().chain([&unusual, &against_a_rule].map(ops_page)) {
        let page = staff.open(&path).await;
        for secret in ["usual", "kitchen_rule", "own rule", "muesli", "Aino", "wedding"] {
            page.lacks(secret);
        }
    }
    staff.open("/ops/kitchens?q=muesli").await.shows("Nothing matches");
}

#[tokio::test]
async fn markup_stays_text() {
    let (dock, agent, mut staff) = console().await;
    let markup = "<img src=x onerror=alert(1)>";
    dock.import("products", &format!("id,name\nMILK,{markup}\n")).await;
    dock.cli(&["kitchen", "add", "a", "--name", markup]);
    let order = agent.order_with(lines(&[("MILK", 1)]), json!({ "reference": markup })).await.committed();
    let fields = form(&[("product", "MILK"), ("lot", markup), ("reason", markup)]);
    let recall = staff.submit("/ops/recalls", &fields).await.done().to_owned();

    let reflected =
        ["/ops/kitchens?q=\"><img+src=x", "/ops/catalogue?q=\"><img+src=x", "/ops/orders?kitchen=\"><img+src=x"];
    let stored = ["/ops", "/ops/orders", "/ops/kitchens/a", "/ops/recalls", &recall, &ops_page(&order)];
    for path in stored.into_iter().chain(reflected) {
        staff.open(path).await.shows("img src=x").lacks("<img src=x");
    }
}
