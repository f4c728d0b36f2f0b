//! Search through the doors: what a kitchen usually buys, and a wholesaler's own lexicon.

use serde_json::{Value, json};

use crate::harness::{Agent, Dock};

async fn look_up(agent: &Agent, text: &str) -> Value {
    agent.post("/lookup", json!({ "text": text })).await.ok()
}

#[tokio::test]
async fn what_a_kitchen_buys_most_often_comes_first_for_that_kitchen_alone() {
    let dock = Dock::start().await;
    let (regular, newcomer) = (dock.kitchen("a", json!({})).await, dock.kitchen("b", json!({})).await);
    let history =
        "kitchen,date,product,quantity\na,2026-01-05,MILK-BOX,1\na,2026-01-12,MILK-BOX,1\na,2026-01-12,SKIM,90\n";
    dock.import("history", history).await;

    let found = look_up(&regular, "mjölk").await;
    assert_eq!([&found["products"][0]["id"], &found["products"][1]["id"]], ["MILK-BOX", "SKIM"]);
    assert_eq!(found["search"], json!({ "notSold": false, "kind": "milk" }));
    assert_eq!(regular.get("/products?q=maitoa").await.ok()["products"][0]["id"], "MILK-BOX");
    assert_ne!(look_up(&newcomer, "mjölk").await["products"][0]["id"], "MILK-BOX");
}

#[tokio::test]
async fn an_imported_lexicon_teaches_search_and_families_a_new_kind() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    dock.import("products", "id,name,price\nK1,Harjula kyrsä 400 g,3\nK2,Notko kyrsä 1 kg,6\n").await;
    assert_eq!(look_up(&agent, "hearth loaf").await["search"]["notSold"], true);

    dock.import("lexicon", "kind,parent,fi\nhearth loaf,bread,kyrsä\n").await;
    let found = look_up(&agent, "hearth loaves").await;
    let families: Vec<_> = found["products"].as_array().unwrap().iter().map(|product| &product["family"]).collect();
    assert_eq!(families, ["hearth loaf"; 2]);

    let wrong = dock.file("lexicon.csv", "kind,parent\nflat loaf,braed\n");
    assert!(dock.cli_failure(&["import", "lexicon", &wrong]).contains("line 2, parent: no kind is called braed"));

    let other = dock.file("lexicon.csv", "kind,fi\nmilk,tinkimaito\n");
    assert_eq!(dock.cli_json(&["import", "lexicon", &other, "--complete", "--force"])["retired"], 1);
    dock.app.refresh().await.unwrap();
    assert_eq!(dock.app.catalogue().product("K1").unwrap().family, "harjula kyrsä");
    assert_eq!(look_up(&agent, "tinkimaitoa").await["products"][0]["match"], "exact");
}
