//! A kitchen's purchasing agent, over REST.

use std::sync::Arc;

use dock_proof::keys::SigningKey;
use dock_proof::token::{self, Kind};
use jiff::Timestamp;
use jiff::civil::Date;
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Agent {
    pub url: String,
    pub key: Arc<SigningKey>,
    pub claims: Value,
    pub mandate: String,
    /// The day that [`Agent::order`] orders for.
    pub day: Date,
    pub http: Client,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub body: Value,
    pub retry_after: Option<String>,
}

pub fn lines(packs: &[(&str, i64)]) -> Value {
    packs.iter().map(|(id, quantity)| json!({ "productId": id, "quantity": quantity })).collect()
}

fn merged(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

impl Agent {
    pub fn new(url: &str, kitchen: &str, key: Arc<SigningKey>, now: Timestamp, terms: Value) -> Self {
        let claims = json!({
            "iss": format!("org_{kitchen}"), "aud": "dock", "sub": format!("agent_{kitchen}"), "kitchen": kitchen,
            "jti": "m1", "iat": now.as_second() - 600, "exp": now.as_second() + 400 * 86_400,
            "perOrderLimitCents": 50_000, "weeklyBudgetCents": 200_000,
            "approvers": [{ "id": "manager", "name": "Kitchen manager", "role": "kitchen_manager" }],
        });
        let (claims, day) = (merged(claims, terms), super::delivery_day(now, 0));
        let mandate = token::sign(&key, Kind::Mandate, &claims);
        // Plain HTTP needs no certificates, and loading them is slow.
        Self {
            url: url.to_owned(),
            key,
            claims,
            mandate,
            day,
            http: Client::builder().tls_certs_only([]).build().unwrap(),
        }
    }

    /// The same agent under a later mandate, with `changes`.
    pub fn reissued(&self, changes: Value) -> Self {
        let later = merged(self.claims.clone(), json!({ "iat": self.claims["iat"].as_i64().unwrap() + 1 }));
        let claims = merged(later, changes);
        Self { mandate: token::sign(&self.key, Kind::Mandate, &claims), claims, ..self.clone() }
    }

    pub fn for_day(&self, day: impl ToString) -> Self {
        Self { day: day.to_string().parse().unwrap(), ..self.clone() }
    }

    /// A request to `path`, from the server's root, with this agent's credentials.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.url));
        request.bearer_auth(&self.mandate).header("dock-agent-id", self.claims["sub"].as_str().unwrap())
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, &format!("/api/v1{path}"))).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::POST, &format!("/api/v1{path}")).json(&body)).await
    }

    pub async fn quote(&self, packs: &[(&str, i64)]) -> Reply {
        self.post("/quotes", json!({ "deliverOn": self.day, "lines": lines(packs) })).await
    }

    /// Quotes and places. Gives the quote's refusal if there is one.
    pub async fn order(&self, packs: &[(&str, i64)]) -> Reply {
        self.order_with(lines(packs), json!({})).await
    }

    pub async fn order_with(&self, lines: Value, more: Value) -> Reply {
        let quoted = self.post("/quotes", json!({ "deliverOn": self.day, "lines": lines })).await;
        if quoted.status >= 400 {
            return quoted;
        }
        self.post("/orders", merged(json!({ "requestId": quoted.body["requestId"] }), more)).await
    }

    pub async fn replace(&self, order: &Value, packs: &[(&str, i64)]) -> Reply {
        self.order_with(lines(packs), json!({ "replaces": order["orderId"] })).await
    }

    pub async fn withdraw(&self, order: &Value) -> Reply {
        self.post(&format!("/orders/{}/withdraw", order["orderId"].as_str().unwrap()), json!({})).await
    }

    /// The order as it stands now.
    pub async fn reread(&self, order: &Value) -> Value {
        self.get(&format!("/orders/{}", order["orderId"].as_str().unwrap())).await.ok()["order"].clone()
    }

    pub async fn spent_cents(&self) -> i64 {
        self.get("/mandate").await.ok()["budget"]["spentCents"].as_i64().unwrap()
    }
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let retry_after = response.headers().get("retry-after").map(|value| value.to_str().unwrap().to_owned());
        Self { status: response.status().as_u16(), retry_after, body: response.json().await.unwrap_or_default() }
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(self.status < 300, "{self:?}");
        self.body
    }

    /// The order, which must be committed.
    #[track_caller]
    pub fn committed(self) -> Value {
        assert_eq!((self.status, &self.body["order"]["status"]), (201, &json!("committed")), "{}", self.body);
        self.body["order"].clone()
    }

    /// The order, which must wait for a sign-off by `rule`.
    #[track_caller]
    pub fn waits(self, rule: &str) -> Value {
        assert_eq!(self.status, 202, "{}", self.body);
        assert!(
            self.body["order"]["decision"]["rules"].as_array().unwrap().iter().any(|fired| fired["rule"] == rule),
            "{}",
            self.body
        );
        self.body["order"].clone()
    }

    /// The error, which must be by `rule`.
    #[track_caller]
    pub fn refused(self, status: u16, rule: &str) -> Value {
        assert_eq!((self.status, &self.body["error"]["rule"]), (status, &json!(rule)), "{}", self.body);
        self.body["error"].clone()
    }
}

/// An item of a need. `amount` is like `20 L`.
pub fn item(text: &str, amount: &str) -> Value {
    let (amount, unit) = amount.split_once(' ').unwrap();
    json!({ "item": { "text": text }, "quantity": { "amount": amount.parse::<f64>().unwrap(), "unit": unit } })
}

/// The product and packs of each line.
pub fn packs(lines: &Value) -> Vec<(&str, i64)> {
    lines
        .as_array()
        .unwrap()
        .iter()
        .map(|line| (line["productId"].as_str().unwrap(), line["quantity"].as_i64().unwrap()))
        .collect()
}

/// The intake. Each call gives the whole reply, which the next one takes.
impl Agent {
    pub async fn need(&self, need: Value) -> Value {
        self.post("/intake", json!({ "need": merged(json!({ "deliverOn": self.day }), need) })).await.ok()
    }

    /// Makes the call that the step names, with `body`.
    pub async fn next(&self, reply: &Value, body: Value) -> Reply {
        let next = &reply["step"]["next"];
        Reply::to(
            self.request(Method::POST, next["path"].as_str().unwrap()).json(&merged(next["example"].clone(), body)),
        )
        .await
    }

    /// Answers the step's concerns or questions, in their order.
    pub async fn answer(&self, reply: &Value, answers: &[&str]) -> Value {
        let (list, field) =
            if reply["step"]["concerns"].is_null() { ("questions", "answers") } else { ("concerns", "responses") };
        let keyed = answers
            .iter()
            .enumerate()
            .map(|(index, answer)| json!({ "key": reply["step"][list][index]["key"], "answer": answer }));
        self.next(reply, json!({ field: keyed.collect::<Vec<_>>() })).await.ok()
    }

    /// Takes the first option if there is a choice, and places the order.
    pub async fn finish(&self, reply: &Value) -> Reply {
        match reply["step"]["state"].as_str() {
            Some("quoted") => self.next(reply, json!({})).await,
            Some("options_ready") => {
                self.next(&self.next(reply, json!({ "optionId": "opt_1" })).await.ok(), json!({})).await
            }
            _ => panic!("nothing to order: {reply}"),
        }
    }
}
