//! A person's phone: a browser that keeps its session cookie, with one passkey.

use reqwest::header::{COOKIE, HeaderMap, ORIGIN, SET_COOKIE};
use reqwest::redirect::Policy;
use reqwest::{Client, Method, RequestBuilder};
use serde_json::Value;
use url::form_urlencoded;

use super::{Authenticator, Dock};

pub struct Phone {
    pub passkey: Authenticator,
    /// The last one that was set, as `name=value`.
    pub cookie: String,
    url: String,
    http: Client,
}

/// What came back. Redirects are not followed.
#[derive(Debug)]
pub struct Screen {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

/// A form's fields, ready to send.
pub type Fields = Vec<(&'static str, String)>;

/// The path of the page of an order, as the API gives it.
pub fn page_of(order: &Value) -> String {
    format!("/k/orders/{}", order["orderId"].as_str().unwrap())
}

impl Dock {
    /// The link from `dock invite`.
    pub fn invite(&self, whom: &[&str]) -> String {
        self.cli_json(&[&["invite"], whom].concat())["url"].as_str().unwrap().to_owned()
    }

    /// A phone that has enrolled with `link`, and is signed in.
    pub async fn enrolled(&self, link: &str) -> Phone {
        let mut phone = Phone::new(self);
        phone.enrol(link, "").await.done();
        phone
    }

    pub fn revoke_first_person(&self) {
        let people = self.cli_json(&["person", "list"]);
        self.cli(&["person", "revoke", people["people"][0]["id"].as_str().unwrap()]);
    }

    /// The phone of a kitchen's first person, the approver that the default mandate names.
    pub async fn approver(&self, kitchen: &str) -> Phone {
        self.enrolled(&self.invite(&["approver", kitchen, "manager"])).await
    }
}

impl Phone {
    pub fn new(dock: &Dock) -> Self {
        let http = Client::builder().tls_certs_only([]).redirect(Policy::none()).build().unwrap();
        Self { passkey: Authenticator::es256(), cookie: String::new(), url: dock.url.clone(), http }
    }

    /// A request with the cookie. `address` is a path, or a link to this Dock.
    pub fn request(&self, method: Method, address: &str) -> RequestBuilder {
        let path = address.strip_prefix(&self.url).unwrap_or(address);
        self.http.request(method, format!("{}{path}", self.url)).header(COOKIE, &self.cookie)
    }

    pub async fn send(&mut self, request: RequestBuilder) -> Screen {
        let response = request.send().await.unwrap();
        if let Some(cookie) = response.headers().get(SET_COOKIE) {
            cookie.to_str().unwrap().split(';').next().unwrap().clone_into(&mut self.cookie);
        }
        Screen {
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            text: response.text().await.unwrap(),
        }
    }

    pub async fn open(&mut self, address: &str) -> Screen {
        self.send(self.request(Method::GET, address)).await
    }

    pub async fn submit(&mut self, action: &str, fields: &Fields) -> Screen {
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let request = self.request(Method::POST, action).header(ORIGIN, &self.url);
        self.send(request.header("content-type", "application/x-www-form-urlencoded").body(body)).await
    }

    /// Adds the passkey's answer to `fields`, as the page's script does. `Err` if Dock gives no challenge.
    pub async fn sign(&mut self, action: &str, mut fields: Fields) -> Result<Fields, Screen> {
        let asked = self.submit(&format!("{action}/challenge"), &fields).await;
        let Ok(prompt) = serde_json::from_str::<Value>(&asked.text) else { return Err(asked) };
        fields.push(("nonce", prompt["nonce"].as_str().unwrap().to_owned()));
        fields.push(("credential", self.passkey.answer(&prompt["publicKey"], &self.url)));
        Ok(fields)
    }

    pub async fn submit_signed(&mut self, action: &str, fields: Fields) -> Screen {
        match self.sign(action, fields).await {
            Ok(signed) => self.submit(action, &signed).await,
            Err(refusal) => refusal,
        }
    }

    pub async fn enrol(&mut self, link: &str, name: &str) -> Screen {
        self.submit_signed(link, vec![("name", name.into())]).await
    }

    pub async fn sign_in(&mut self) -> Screen {
        self.submit_signed("/sign-in", Vec::new()).await
    }

    pub async fn is_signed_in(&mut self) -> bool {
        self.open("/k").await.text.contains("Sign out")
    }

    /// The action and fields of the order page's form, with the button `approve` or `decline` pressed.
    pub async fn decision_form(&mut self, order: &Value, decision: &str) -> (String, Fields) {
        let digest = self.open(&page_of(order)).await.between(r#"name="digest" value=""#, "\"");
        (format!("{}/decision", page_of(order)), vec![("decision", decision.into()), ("digest", digest)])
    }

    pub async fn decide(&mut self, order: &Value, decision: &str) -> Screen {
        let (action, fields) = self.decision_form(order, decision).await;
        self.submit_signed(&action, fields).await
    }

    /// Invites someone as `manager` or `approver ID`, and gives the link.
    pub async fn invite(&mut self, role: &str) -> String {
        self.submit_signed("/k/people", vec![("role", role.into())]).await.between(r#"id="invite-link">"#, "<")
    }

    /// Presses `confirm` or `stop` on the wholesaler's first pending change among `invites` or `keys`.
    pub async fn answer_change(&mut self, kind: &str, answer: &str) -> Screen {
        let id = self.open("/k").await.between(&format!(r#"action="/k/{kind}/"#), "\"");
        self.submit(&format!("/k/{kind}/{id}"), &vec![("answer", answer.into())]).await
    }
}

impl Screen {
    /// The form was acted on. Gives where the browser goes next.
    #[track_caller]
    pub fn done(&self) -> &str {
        assert_eq!(self.status, 303, "{}", self.text);
        self.headers["location"].to_str().unwrap()
    }

    #[track_caller]
    pub fn shows(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "{words:?} is not in {}", self.text);
        self
    }

    #[track_caller]
    pub fn lacks(&self, words: &str) -> &Self {
        assert!(!self.text.contains(words), "{words:?} is in {}", self.text);
        self
    }

    #[track_caller]
    pub fn between(&self, start: &str, end: &str) -> String {
        self.shows(start).text.split(start).nth(1).and_then(|rest| rest.split(end).next()).unwrap().to_owned()
    }
}
