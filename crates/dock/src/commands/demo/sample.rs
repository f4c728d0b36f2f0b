//! The sample wholesaler, loaded as a real one would be.

use std::sync::Arc;

use anyhow::{Context, Result};
use dock_app::kitchens::{self, Details};
use dock_app::{Actor, App, connectors, mandates};
use dock_connect::import::{Import, Kind};
use dock_rules::calendar::read_weekday;
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::DemoKitchen;
use crate::commands::mandate::complete;

pub const WHOLESALER: &str = "Saarni Tukku (fictional)";
pub const APPROVER_ID: &str = "manager";
const MANDATE_DAYS: i64 = 3650;

#[derive(Deserialize)]
struct SampleKitchen {
    name: String,
    terms: Map<String, Value>,
}

pub async fn load(app: &Arc<App>) -> Result<Vec<DemoKitchen>> {
    Import::of(Kind::Products, include_bytes!("../../../sample/products.csv")).run(app).await?;
    let mut loaded = Vec::new();
    for SampleKitchen { name, terms } in serde_json::from_str::<Vec<_>>(include_str!("../../../sample/kitchens.json"))?
    {
        let id = terms["kitchen"].as_str().context("a sample kitchen has no id")?.to_owned();
        kitchens::save(app, Details { id: id.clone(), name: Some(name.clone()), ..Details::default() }).await?;
        let claims = complete(terms, &format!("org_{id}"), MANDATE_DAYS)?;
        let agent_id = claims.sub.clone();
        let issued = app.at_desk(&id, Actor::Wholesaler, move |desk| {
            Ok((mandates::issue(desk, &claims)?, connectors::issue(desk, None)?))
        });
        let (mandate, connector_url) = issued.await?;
        loaded.push(DemoKitchen { id, name, agent_id, mandate, connector_url, invite_url: None });
    }
    Import::of(Kind::Prices, include_bytes!("../../../sample/prices.csv")).run(app).await?;
    Import::of(Kind::History, history(app.settings.calendar.today(app.now()))?.as_bytes()).run(app).await?;
    Ok(loaded)
}

/// The sample's weekly orders as a history file, counted back from `today`.
fn history(today: Date) -> Result<String> {
    let mut file = "kitchen,date,product,quantity\n".to_owned();
    for row in csv::Reader::from_reader(&include_bytes!("../../../sample/weekly-orders.csv")[..]).deserialize() {
        let (kitchen, weekday, product, quantities): (String, String, String, String) = row?;
        let weekday = read_weekday(&weekday).context("a sample order has no weekday")?;
        for (weeks_back, quantity) in (1..).zip(quantities.rsplit('|')).filter(|(_, quantity)| *quantity != "0") {
            file += &format!("{kitchen},{},{product},{quantity}\n", today.nth_weekday(-weeks_back, weekday)?);
        }
    }
    Ok(file)
}
