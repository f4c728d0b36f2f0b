//! Approvers, who enrol and sign with passkeys through the same ceremonies as on their phones.

use std::sync::Arc;

use dock_app::orders::{self, sign_off};
use dock_app::people::decisions::{self, Choice};
use dock_app::people::invites::{self, Invitee};
use dock_app::people::{self, Answer};
use dock_app::{App, Error};
use dock_proof::approval::Verdict;
use dock_proof::passkey::Prompt;
use dock_rules::order::Order;
use dock_rules::person::Person;
use serde_json::json;

use super::terms::kitchen_id;
use super::wire::{Changed, Seen, refusal_name, text};
use crate::harness::Authenticator;

pub const APPROVERS: [&str; 2] = ["chef", "manager"];

pub struct Approver {
    pub kitchen: usize,
    pub id: &'static str,
    person: Person,
    passkey: Authenticator,
}

#[derive(Clone)]
pub struct Signature {
    pub approver: Arc<Approver>,
    pub order_id: String,
    pub verdict: Verdict,
    order_digest: String,
    answer: Arc<Answer>,
}

fn answer(app: &App, passkey: &Authenticator, prompt: &Prompt) -> Answer {
    let prompt = json!(prompt);
    let credential = passkey.answer(&prompt["publicKey"], &app.settings.public_url);
    Answer { nonce: text(&prompt["nonce"]).to_owned(), credential }
}

pub async fn enrol_all(app: &Arc<App>, kitchen: usize) -> Vec<Arc<Approver>> {
    // All are invited first, since an invite to a kitchen that has people is held for a day.
    let mut links = Vec::new();
    for id in APPROVERS {
        let invitee = Invitee::Approver { kitchen: kitchen_id(kitchen), approver_id: id.into() };
        links.push((id, invites::issue(app, invitee).await.unwrap().url));
    }
    let mut approvers = Vec::new();
    for (id, link) in links {
        let (secret, passkey) = (link.rsplit('/').next().unwrap(), Authenticator::es256());
        let prompt = invites::ask_to_enrol(app, secret, id).await.unwrap();
        let person = invites::enrol(app, secret, id, &answer(app, &passkey, &prompt)).await.unwrap().person;
        approvers.push(Arc::new(Approver { kitchen, id, person, passkey }));
    }
    approvers
}

impl Approver {
    /// Reads the order, and signs `verdict` if Dock gives a challenge for it.
    pub async fn sign(self: Arc<Self>, node: &Arc<App>, order_id: String, verdict: Verdict) -> Seen {
        let id = order_id.clone();
        let review = node.view(&kitchen_id(self.kitchen), move |view| sign_off::review(view, &id)).await.unwrap();
        let choice = Choice { order_id, order_digest: review.order_digest, verdict };
        match decisions::ask(node, &self.person, &choice).await {
            Ok(prompt) => {
                let (answer, Choice { order_id, order_digest, .. }) = (answer(node, &self.passkey, &prompt), choice);
                Seen::Signed(Signature { approver: self, order_id, verdict, order_digest, answer: Arc::new(answer) })
            }
            Err(refusal) => self.saw(Err(refusal)),
        }
    }

    pub async fn withdraw(&self, node: &Arc<App>, order_id: String) -> Seen {
        self.saw(people::act(node, &self.person, move |desk| orders::withdraw(desk, &order_id, None)).await)
    }

    fn saw(&self, outcome: Result<Order, Error>) -> Seen {
        let outcome = match outcome {
            Ok(Order { id, status, confirmation, .. }) => {
                Ok(Changed { order_id: id, status: status.to_string(), receipt: confirmation })
            }
            Err(Error::Refused(refusal)) => Err(refusal_name(&json!(refusal)).to_owned()),
            Err(fault) => panic!("a person met a fault: {fault}"),
        };
        Seen::Person { kitchen: self.kitchen, outcome }
    }
}

impl Signature {
    pub async fn send(self, node: &Arc<App>) -> Seen {
        let Self { approver, order_id, order_digest, verdict, answer } = self;
        let choice = Choice { order_id, order_digest, verdict };
        approver.saw(decisions::decide(node, &approver.person, choice, &answer).await)
    }
}
