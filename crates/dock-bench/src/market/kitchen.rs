//! A kitchen that makes calls: its mandate, and what it usually buys.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use anyhow::Result;
use dock_proof::keys::SigningKey;
use dock_proof::token::{self, Kind};
use hyper::header::HeaderValue;
use jiff::Timestamp;
use serde_json::json;

use super::catalogue::Product;

/// All of the sample's but alcohol and sweets.
pub const CATEGORIES: [&str; 13] = [
    "bakery",
    "dairy",
    "drinks",
    "eggs",
    "fish",
    "frozen",
    "fruit",
    "meat",
    "non-food",
    "pantry",
    "poultry",
    "spices",
    "vegetables",
];
pub const FORBIDDEN_ALLERGENS: [&str; 3] = ["nuts", "peanuts", "sesame"];
/// Counted like any limit, and never reached.
const LIMIT_CENTS: i64 = 1_000_000_000_000;
const MANDATE_SECONDS: i64 = 30 * 24 * 3600;

pub struct Kitchen {
    pub id: String,
    pub agent_id: String,
    pub authorization: HeaderValue,
    /// The products in its history.
    pub staples: Vec<Product>,
    /// Kitchens start from different numbers, so that they do not all order for the same day.
    pub next_basket: Cell<usize>,
    /// What scenarios read, by where a reply has its id.
    pub prepared_ids: RefCell<BTreeMap<&'static str, String>>,
}

pub fn id(number: usize) -> String {
    format!("kitchen-{number:06}")
}

pub fn organisation(key: &SigningKey) -> String {
    format!("org_{}", &key.kid()[..8])
}

impl Kitchen {
    pub fn new(number: usize, key: &SigningKey, staples: Vec<Product>) -> Result<Self> {
        let (id, agent_id, now) = (id(number), format!("agent_{number:06}"), Timestamp::now().as_second());
        let mandate = json!({
            "iss": organisation(key), "aud": "dock", "kitchen": id, "sub": agent_id,
            "jti": format!("mandate_{number:06}"), "iat": now, "exp": now + MANDATE_SECONDS,
            "perOrderLimitCents": LIMIT_CENTS, "weeklyBudgetCents": LIMIT_CENTS,
            "approvers": [{ "id": "manager", "name": "Kitchen manager", "role": "kitchen_manager" }],
            "categories": CATEGORIES, "forbiddenAllergens": FORBIDDEN_ALLERGENS,
            "substitutions": { "allowed": true, "maxPriceIncreasePct": 10 },
        });
        let authorization = format!("Bearer {}", token::sign(key, Kind::Mandate, &mandate)).try_into()?;
        Ok(Self {
            id,
            agent_id,
            authorization,
            staples,
            next_basket: Cell::new(number % 997),
            prepared_ids: RefCell::default(),
        })
    }

    pub fn prepared_id(&self, id_path: &str) -> Option<String> {
        self.prepared_ids.borrow().get(id_path).cloned()
    }

    pub fn some_staples(&self, count: usize) -> Vec<&str> {
        fastrand::choose_multiple(self.staples.iter().map(|product| product.id.as_str()), count)
    }
}
