//! Files go in and come out, and a running Dock follows them.

use std::process::Stdio;

use dock_proof::digest::to_json;
use dock_proof::keys::SigningKey;
use dock_rules::product::PriceUnit;
use dock_rules::product::Product;
use dock_rules::quote::OwnPrice;
use dock_rules::stock::Count;
use dock_store::{CatalogueChunk, Counter, ImportMark, Store, StoredPrice};
use serde_json::{Value, json};

use crate::harness::{Agent, Dock, PRODUCTS, Site};

fn import(site: &Site, kind: &str, csv: &str, options: &[&str]) -> Value {
    site.cli_json(&[&["import", kind, &site.file("list.csv", csv)], options].concat())
}

fn failure(site: &Site, kind: &str, csv: &str, options: &[&str]) -> String {
    site.cli_failure(&[&["import", kind, &site.file("list.csv", csv)], options].concat())
}

/// New, changed, unchanged and retired.
fn counts(summary: &Value) -> [u64; 4] {
    ["new", "changed", "unchanged", "retired"].map(|name| summary[name].as_u64().unwrap())
}

fn export(site: &Site) -> String {
    site.cli(&["export", "products"])
}

async fn price(agent: &Agent, product: &str) -> Value {
    agent.quote(&[(product, 1)]).await.ok()["quote"]["lines"][0]["unitPriceCents"].clone()
}

#[tokio::test]
async fn an_export_imports_again_unchanged() {
    let (first, second) = (Site::new().await, Site::new().await);
    import(&first, "products", include_str!("../../sample/products.csv"), &[]);
    let odd = "Tuotenumero;Nimi;Hinta;Allergeenit;Väittämät;Täydennyspäivä\n007;=1+1 2dl;1 234,5;vehnä, kiivi;Laktoositon;1.2.2027";
    import(&first, "products", odd, &[]);
    let exported = export(&first);
    assert!(exported.contains("\n007,'=1+1 2dl,,,,,,,,,,,1234.50,pack,no,,,,2027-02-01,gluten|kiivi,,lactose_free,"));

    let rows = import(&second, "products", &exported, &[])["new"].as_u64().unwrap();
    assert_eq!(export(&second), exported);
    assert_eq!(counts(&import(&first, "products", &exported, &[])), [0, 0, rows, 0]);
}

#[tokio::test]
async fn each_bad_row_is_named_and_nothing_changes_unless_they_are_skipped() {
    let dock = Dock::start().await;
    let before = export(&dock);
    let file = "id,price,price_unit,Buyer\nMILK,9.99,,\nOAT,\"1,250\",,\nRICE,0,,\nSKIM,2,kg,\nNEW,1,,\nMILK,1,,\nLOIN,99999,kg,\n";
    let printed = failure(&dock, "products", file, &[]);
    for fault in [
        "line 3, price: \"1,250\" is ambiguous",
        "line 4, price: \"0\" is not above zero",
        "line 5, pack: a price per kg needs",
        "line 6, name: no product has this id yet",
        "line 7, id: MILK is already on line 2",
        "line 8, price: a pack would cost €249,997.50",
        "Columns ignored: \"Buyer\"",
    ] {
        assert!(printed.contains(fault), "{fault}: {printed}");
    }
    assert_eq!(counts(&import(&dock, "products", file, &["--skip-bad-rows", "--dry-run"])), [0, 1, 0, 0]);
    assert_eq!(export(&dock), before);

    assert_eq!(import(&dock, "products", file, &["--skip-bad-rows"])["badRows"][0]["line"], 3);
    assert_eq!(export(&dock), before.replacen(",1.50,", ",9.99,", 1));
}

#[tokio::test]
async fn the_summary_counts_what_buyers_cannot_be_told() {
    let file =
        "id,name,cost,allergens,non_food\nA,Oil 1 l,2,none,\nB,Jam,2,kiwi,\nC,Tea 50 g,2,,\nD,Foil 1 pcs,2,,yes\n";
    let summary = import(&Site::new().await, "products", file, &["--map", "cost=price"]);
    assert_eq!([&summary["undeclaredFoods"], &summary["unreadablePacks"]], [2, 1]);
    assert_eq!(summary["unreadAllergenWords"], json!({ "kiwi": 1 }));
}

#[tokio::test]
async fn a_complete_list_retires_what_it_omits_but_not_what_it_gets_wrong() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let file = "id,price\nMILK,1.50\nOAT,ask\n";
    assert!(failure(&dock, "products", file, &["--complete", "--skip-bad-rows"]).contains("--force"));
    let summary = import(&dock, "products", file, &["--complete", "--skip-bad-rows", "--force"]);
    assert_eq!(counts(&summary), [0, 0, 1, PRODUCTS.lines().count() as u64 - 3]);
    dock.app.refresh().await.unwrap();
    agent.order(&[("RICE", 1)]).await.refused(422, "not_sold");
    agent.order(&[("OAT", 1)]).await.committed();

    dock.import("products", "id,active\nRICE,yes\n").await;
    agent.order(&[("RICE", 1)]).await.committed();
}

#[tokio::test]
async fn only_a_count_starts_stock_afresh_and_what_waits_stays_held() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({ "perOrderLimitCents": 7000 })).await;
    let committed = agent.order(&[("PERCH", 3)]).await.committed();
    agent.order(&[("PERCH", 4)]).await.waits("per_order_limit");
    let other = dock.kitchen("b", json!({})).await;
    let has_free = async |packs| {
        other.quote(&[("PERCH", packs)]).await.ok();
        other.quote(&[("PERCH", packs + 1)]).await.refused(422, "out_of_stock");
    };
    dock.import("products", "id,price,restock_on\nPERCH,21,2099-01-01\n").await;
    has_free(3).await;
    dock.import("products", &export(&dock)).await;
    has_free(3).await;

    let version = dock.app.catalogue().version();
    dock.import("products", "id,stock\nPERCH,10\n").await;
    assert_eq!(dock.app.catalogue().version(), version);
    agent.withdraw(&committed).await.ok();
    has_free(6).await;
}

#[tokio::test]
async fn a_kitchens_own_price_is_set_changed_and_retired() {
    let dock = Dock::start().await;
    let (agent, other) = (dock.kitchen("a", json!({})).await, dock.kitchen("b", json!({})).await);
    for cents in [140, 130, 120] {
        dock.import("prices", &format!("kitchen,product,price\na,MILK,1.{}\na,OAT,1.75\n", cents - 100)).await;
        assert_eq!([price(&agent, "MILK").await, price(&other, "MILK").await], [cents, 150]);
    }
    let printed = failure(&dock, "prices", "kitchen,product,price\nc,MILK,1\na,TEA,1\n", &[]);
    assert!(printed.contains("line 2, kitchen") && printed.contains("line 3, product"), "{printed}");

    let summary = import(&dock, "prices", "kitchen,product,price\na,OAT,1.75\n", &["--complete", "--force"]);
    assert_eq!(counts(&summary), [0, 0, 1, 1]);
    assert_eq!([price(&agent, "MILK").await, price(&agent, "OAT").await], [150, 175]);
}

#[tokio::test]
async fn history_adds_up_once_and_follows_a_product_to_its_new_family() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let file = "kitchen,date,product,quantity\na,2025-03-04,MILK,5\na,4.3.2025,MILK,7\na,2025-03-04,SKIM,2\n";
    assert_eq!(counts(&import(&dock, "history", file, &[])), [2, 0, 0, 0]);
    assert_eq!(counts(&import(&dock, "history", file, &[])), [0, 0, 2, 0]);
    assert_eq!(agent.spent_cents().await, 0);

    dock.import("products", "id,family\nMILK,Milk Drink\n").await;
    let store = Store::open(&dock.location()).await.unwrap();
    let filed = store.read(|tx| tx.purchases("a", &["milk", "milk drink"])).await.unwrap();
    let packs: Vec<Vec<_>> = filed.iter().map(|family| family.days().iter().map(|day| day.packs()).collect()).collect();
    assert_eq!(packs, [[2], [12]]);
}

#[tokio::test]
async fn an_imported_kitchen_can_order_and_a_private_key_is_never_shown() {
    let dock = Dock::start().await;
    let key = std::sync::Arc::new(SigningKey::generate());
    let file = |jwk| format!("id\tname\torg\tkey\na\tSchool\torg_a\t{}\nb\tCafé\torg_b\t\n", to_json(&jwk));
    let printed = failure(&dock, "kitchens", &file(key.private_jwk()), &[]);
    assert!(printed.contains("line 2, key") && !printed.contains(&key.private_jwk().d.unwrap()), "{printed}");

    assert_eq!(counts(&import(&dock, "kitchens", &file(key.public().jwk()), &[])), [2, 0, 0, 0]);
    assert_eq!(counts(&import(&dock, "kitchens", "id,name\na,School\nb,Bistro\n", &[])), [0, 1, 1, 0]);
    Agent::new(&dock.url, "a", key, dock.app.now(), json!({})).order(&[("MILK", 1)]).await.committed();
}

#[tokio::test]
async fn simultaneous_imports_keep_each_others_products() {
    let site = Site::new().await;
    export(&site);
    let imports = ["A", "B", "C"].map(|prefix| {
        let rows: String = (0..1500).map(|number| format!("{prefix}{number},Item,1\n")).collect();
        let file = site.file(&format!("{prefix}.csv"), format!("id,name,price\n{rows}"));
        site.command(&["import", "products", &file]).stdout(Stdio::null()).spawn().unwrap()
    });
    assert!(imports.into_iter().all(|mut import| import.wait().unwrap().success()));
    assert_eq!(export(&site).lines().count(), 1 + 3 * 1500);
}

#[tokio::test]
async fn what_a_killed_import_staged_never_comes_into_force() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    let store = Store::open(&dock.location()).await.unwrap();
    let left_behind = store.write(|tx| {
        let (catalogue, prices) = (tx.version(Counter::Catalogue)?, tx.version(Counter::Prices)?);
        tx.set_import_mark(ImportMark::Holder, 1)?;
        tx.set_import_mark(ImportMark::PricesStaged, 1)?;
        tx.stage_chunk(catalogue + 1, 7, &CatalogueChunk::of(&[Product { id: "GHOST".into(), ..Product::default() }]))?;
        tx.stage_count("MILK", Count { packs: Some(0), restock_on: None })?;
        let price = Some(OwnPrice { cents: 1, unit: PriceUnit::Pack });
        tx.stage_price("a", "MILK", StoredPrice { price, version: prices + 1 }, 0)
    });
    left_behind.await.unwrap();

    dock.import("products", "id,price,stock\nOAT,2.10,5\n").await;
    dock.import("prices", "kitchen,product,price\na,RICE,9\n").await;
    assert!(!export(&dock).contains("GHOST"));
    assert_eq!([price(&agent, "MILK").await, price(&agent, "OAT").await, price(&agent, "RICE").await], [150, 210, 900]);
}

#[tokio::test]
async fn an_own_price_keeps_its_unit_when_the_list_price_changes_its_own() {
    let dock = Dock::start().await;
    let agent = dock.kitchen("a", json!({})).await;
    dock.import("prices", "kitchen,product,price\na,RICE,9.00\n").await;
    dock.import("products", "id,price,price_unit\nRICE,2.00,kg\n").await;
    assert_eq!(price(&agent, "RICE").await, 900);
}

#[tokio::test]
async fn a_column_that_may_hold_allergens_is_never_ignored_unasked() {
    let (site, csv) = (Site::new().await, "id,name,price,allergens,Cross-contact allergens\nA,Bun,1,gluten,nuts\n");
    assert!(failure(&site, "products", csv, &[]).contains("Cross-contact allergens=allergens"));
    import(&site, "products", csv, &["--map", "Cross-contact allergens=traces"]);
    assert!(export(&site).contains("nuts"));
}
