//! The catalogue's gaps, uploads, and what agents did not find in it.

use reqwest::Method;
use serde_json::json;

use super::console;
use crate::harness::{Dock, Phone, Screen, item};

async fn upload(dock: &Dock, staff: &mut Phone, query: &str, file: impl Into<reqwest::Body>) -> Screen {
    let request = staff.request(Method::POST, &format!("/ops/catalogue/upload?{query}"));
    staff.send(request.header("origin", &dock.url).body(file)).await
}

/// What the preview's button adds to the query.
fn seal(preview: &Screen) -> String {
    preview.between(r#"form="upload" value=""#, "\"").replace("&amp;", "&")
}

fn price_of(dock: &Dock, id: &str) -> Option<i64> {
    dock.app.catalogue().product(id).map(|product| product.price_cents)
}

#[tokio::test]
async fn products_are_found_by_words_and_by_gaps() {
    let (dock, _agent, mut staff) = console().await;
    dock.import("products", "id,name,price,pack,allergens\nHERBS,Herbs,2,a bunch,none\nTEA,Tea,2,1 kg,mystery\n").await;
    staff.open("/ops/catalogue?q=rasvaton&gap=").await.shows("SKIM").lacks("MILK-BOX");
    staff.open("/ops/catalogue?gap=allergens").await.shows("CURRY").shows("mystery").lacks("FOIL").lacks("HERBS");
    staff.open("/ops/catalogue?gap=pack").await.shows("HERBS").lacks("CURRY");
    staff.open("/ops/catalogue").await.shows("from=50").lacks("HERBS");
    staff.open("/ops/catalogue?from=50").await.shows("HERBS").lacks("Next page");
}

#[tokio::test]
async fn only_what_was_previewed_is_applied() {
    let (dock, _agent, mut staff) = console().await;
    let file = "id;name;price\nMILK;Lactose-free milk;1,75\nJAM;<b>Jam</b>;4\n";
    let preview = upload(&dock, &mut staff, "", file).await;
    preview.shows("<del>1.50</del>").shows("<ins>1.75</ins>").shows("Jam").lacks("<b>");
    assert_eq!(price_of(&dock, "MILK"), Some(150));

    let stale = "changed since the preview";
    upload(&dock, &mut staff, &seal(&preview), file.replace("1,75", "0,75")).await.shows(stale);
    upload(&dock, &mut staff, &format!("complete=true&force=true&{}", seal(&preview)), file).await.shows(stale);
    dock.import("products", "id,price\nMILK,1.60\n").await;
    upload(&dock, &mut staff, &seal(&preview), file).await.shows(stale);
    assert_eq!([price_of(&dock, "MILK"), price_of(&dock, "JAM")], [Some(160), None]);

    let preview = upload(&dock, &mut staff, "", file).await;
    upload(&dock, &mut staff, &seal(&preview), file).await.shows("The changes are in force");
    assert_eq!([price_of(&dock, "MILK"), price_of(&dock, "JAM")], [Some(175), Some(400)]);
}

#[tokio::test]
async fn a_flawed_file_says_why() {
    let (dock, _agent, mut staff) = console().await;
    let file = "id,price,colour\nMILK,free,white\nSKIM,1.10,white\n";
    upload(&dock, &mut staff, "", file).await.shows("line 2, price").shows("Columns ignored: colour").lacks("Apply");
    upload(&dock, &mut staff, "skip_bad_rows=true", file).await.shows("line 2, price").shows("Apply");
    upload(&dock, &mut staff, "complete=true", "id\nMILK\n").await.shows("over 10 %").lacks("Apply");
    upload(&dock, &mut staff, "complete=true&force=true", "id\nMILK\n").await.shows("Skimmed milk").shows("Apply");
    upload(&dock, &mut staff, "", &b"PK\x03\x04 cut short"[..]).await.shows("not a readable XLSX");
}

#[tokio::test]
async fn a_workbook_is_previewed_and_a_large_file_is_bounded() {
    let (dock, _agent, mut staff) = console().await;
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row_matrix(0, 0, [["id", "price"], ["SKIM", "1.10"]]).unwrap();
    upload(&dock, &mut staff, "", workbook.save_to_buffer().unwrap()).await.shows("<ins>1.10</ins>");

    let rows = (0..3000).map(|n| format!("N{n},{} {n},1\n", "Long name ".repeat(10)));
    let file = format!("id,name,price\n{}", String::from_iter(rows));
    assert!(file.len() > 256 * 1024);
    upload(&dock, &mut staff, "", file).await.shows("and 2,800 more");
    assert_eq!(upload(&dock, &mut staff, "", vec![b'\n'; 16 * 1024 * 1024 + 1]).await.status, 400);
}

#[tokio::test]
async fn searches_that_find_nothing_are_counted_by_their_words() {
    let (_dock, agent, mut staff) = console().await;
    agent.get("/products?q=Dragon+FRUIT").await.ok();
    agent.post("/lookup", json!({ "text": "dragon fruit!" })).await.ok();
    agent.need(item("wasabi", "1 kg")).await;
    agent.get("/products?q=rice").await.ok();
    agent.get("/products?q=muesli&brand=nobody").await.ok();

    let page = staff.open("/ops/unfound").await;
    page.shows("wasabi").lacks("rice").lacks("muesli").lacks("Kitchen a");
    assert!(page.between("dragon fruit", "</tr>").contains(">2<"));
}
