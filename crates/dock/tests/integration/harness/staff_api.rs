//! The wholesaler's own system, over the staff API.

use reqwest::{Client, Method, RequestBuilder};
use serde_json::Value;

use super::{Dock, Reply};

#[derive(Clone)]
pub struct StaffApi {
    url: String,
    pub token: String,
    http: Client,
}

pub fn id_of(order: &Value) -> &str {
    order["orderId"].as_str().unwrap()
}

impl Dock {
    /// With a new token named `erp`.
    pub fn staff_api(&self) -> StaffApi {
        let token = self.cli(&["token", "issue", "erp"]).trim().to_owned();
        StaffApi { url: self.url.clone(), token, http: Client::builder().tls_certs_only([]).build().unwrap() }
    }
}

impl StaffApi {
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}/api/v1/staff{path}", self.url)).bearer_auth(&self.token)
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub async fn report(&self, order: &Value, body: Value) -> Reply {
        Reply::to(self.request(Method::POST, &format!("/orders/{}/delivery", id_of(order))).json(&body)).await
    }
}
