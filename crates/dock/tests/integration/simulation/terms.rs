//! Mandates, as a kitchen's organisation chooses and signs them.

use dock_proof::digest::sha256_hex;
use dock_proof::keys::SigningKey;
use dock_proof::token::{self, Kind};
use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::goods::{ALLERGENS, CATEGORIES};
use super::one_in;
use super::people::APPROVERS;

#[derive(Clone, Debug)]
pub struct Terms {
    pub limit_cents: i64,
    pub budget_cents: i64,
    pub approvers: Vec<&'static str>,
    pub categories: Vec<&'static str>,
    pub forbidden: Vec<&'static str>,
    pub organic_only: bool,
    pub expires_at: Timestamp,
}

impl Terms {
    pub fn any(rng: &mut Rng, now: Timestamp) -> Self {
        let terms = Self {
            limit_cents: rng.i64(4000..16_000),
            budget_cents: rng.i64(40_000..200_000),
            approvers: APPROVERS.to_vec(),
            categories: CATEGORIES.to_vec(),
            forbidden: Vec::new(),
            organic_only: false,
            expires_at: now + SignedDuration::from_hours(if one_in(rng, 20) { 12 } else { 24 * 365 }),
        };
        (0..rng.usize(..2)).fold(terms, |terms, _| terms.tightened(rng))
    }

    pub fn tightened(mut self, rng: &mut Rng) -> Self {
        match rng.u32(..8) {
            0 => self.limit_cents = if one_in(rng, 3) { 0 } else { self.limit_cents / 2 },
            1 | 2 => self.budget_cents /= 2,
            3 => drop(self.approvers.pop()),
            4 => drop(self.categories.pop()),
            5 => self.organic_only = true,
            _ => self.forbidden.extend(rng.choice(ALLERGENS)),
        }
        self
    }
}

#[derive(Debug)]
pub struct Mandate {
    pub kitchen: usize,
    pub agent: String,
    pub terms: Terms,
    pub token: String,
    pub digest: String,
    /// Its `iat`. Any past second will do, so mandates are simply numbered.
    pub serial: i64,
}

pub fn kitchen_id(kitchen: usize) -> String {
    format!("kitchen{kitchen}")
}

impl Mandate {
    pub fn sign(key: &SigningKey, kitchen: usize, agent: &str, serial: i64, terms: Terms) -> Self {
        let id = kitchen_id(kitchen);
        let approvers: Value = terms.approvers.iter().map(|id| json!({ "id": id, "name": id })).collect();
        let required = if terms.organic_only { json!([{ "claim": "organic" }]) } else { json!([]) };
        let claims = json!({
            "iss": format!("org_{id}"), "aud": "dock", "sub": agent, "kitchen": id,
            "jti": serial.to_string(), "iat": serial, "exp": terms.expires_at.as_second(),
            "perOrderLimitCents": terms.limit_cents, "weeklyBudgetCents": terms.budget_cents, "approvers": approvers,
            "categories": terms.categories, "forbiddenAllergens": terms.forbidden, "requiredClaims": required,
        });
        let token = token::sign(key, Kind::Mandate, &claims);
        Self { kitchen, agent: agent.to_owned(), terms, digest: sha256_hex(&token), token, serial }
    }
}
