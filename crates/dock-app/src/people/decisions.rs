//! An approver's passkey decides a waiting order.

use std::sync::Arc;

use dock_proof::approval::Verdict;
use dock_proof::passkey::{Prompt, Ruling};
use dock_rules::order::Order;
use dock_rules::person::Person;

use super::ceremony::{Answer, Ceremony, rejected};
use super::{act, kitchen_of};
use crate::ledger::{self, LedgerFilter};
use crate::orders::sign_off::{self, Review};
use crate::{App, Code, Error, Result, View};

/// A request is opened within its first few entries.
const OPENING_ENTRIES_MAX: i64 = 4;

/// What a person chose, on the order as their page showed it.
pub struct Choice {
    pub order_id: String,
    pub order_digest: String,
    pub verdict: Verdict,
}

impl Choice {
    fn by<'a>(&'a self, person: &'a Person) -> Result<Ruling<'a>> {
        let approver_id = person.role.approver_id().ok_or_else(not_an_approver)?;
        Ok(Ruling { approver_id, order_digest: &self.order_digest, verdict: self.verdict })
    }

    fn purpose(&self, person: &Person) -> String {
        format!("decide {} {}", person.id, self.order_id)
    }
}

fn not_an_approver() -> Error {
    Error::new(Code::Forbidden, "The mandate does not name you as an approver.")
}

pub fn may_decide(person: &Person, review: &Review) -> bool {
    review.approvers.iter().any(|approver| person.role.approver_id() == Some(&approver.id))
}

pub async fn review(app: &Arc<App>, person: &Person, order_id: &str) -> Result<Review> {
    let kitchen_id = kitchen_of(person)?;
    let reviewed = app.with_live_prices(kitchen_id, || {
        let order_id = order_id.to_owned();
        app.view(kitchen_id, move |view| sign_off::review(view, &order_id))
    });
    reviewed.await
}

/// Refuses early what [`decide`] would refuse, so that nobody is asked for a fingerprint in vain.
pub async fn ask(app: &Arc<App>, person: &Person, choice: &Choice) -> Result<Prompt> {
    let review = review(app, person, &choice.order_id).await?;
    if !may_decide(person, &review) {
        return Err(not_an_approver());
    }
    let is_refused = choice.verdict == Verdict::Approve && !review.refusals.is_empty();
    if is_refused || review.order.waits_until().is_none() || review.order_digest != choice.order_digest {
        return Err(Error::new(Code::PolicyRejected, "The order is no longer as it was shown. Read it again."));
    }
    let ceremony = Ceremony::of(app, choice.purpose(person)).await?;
    let passkeys = ceremony.passkeys_of(person).await?;
    ceremony.site.ask_to_decide(&passkeys, choice.by(person)?, &ceremony.new_nonce()).map_err(rejected)
}

pub async fn decide(app: &Arc<App>, person: &Person, choice: Choice, answer: &Answer) -> Result<Order> {
    let (ceremony, ruling) = (Ceremony::of(app, choice.purpose(person)).await?, choice.by(person)?);
    let hearing = ceremony
        .hear(answer, Some(person), |site, passkey, nonce, assertion| site.decide(passkey, ruling, nonce, assertion));
    let (heard, approval) = hearing.await?;
    let answered = Arc::new((heard, approval, choice.order_id));
    let decided = app.with_live_prices(kitchen_of(person)?, || {
        let answered = Arc::clone(&answered);
        act(app, person, move |desk| {
            let (heard, approval, order_id) = &*answered;
            heard.spend(desk.tx)?;
            sign_off::decide(desk, order_id, approval)
        })
    });
    decided.await
}

/// What the agent wrote when it opened the order's request or submitted its need, unless that has been erased.
pub fn agents_words(view: &mut View<'_, '_>, order: &Order) -> Result<Option<String>> {
    let filter =
        LedgerFilter { request_id: Some(&order.request_id), limit: OPENING_ENTRIES_MAX, ..LedgerFilter::default() };
    let page = ledger::page(view, filter, usize::MAX)?;
    let digest =
        page.entries.iter().find_map(|entry| entry.data["textDigest"].as_str().or(entry.data["needDigest"].as_str()));
    Ok(page.private.into_iter().find(|words| Some(words.digest.as_str()) == digest).map(|words| words.text))
}
