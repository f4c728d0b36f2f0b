//! One-time links on which the buyer answers a step themselves.

use std::sync::Arc;

use dock_proof::digest::sha256_hex;
use dock_proof::ledger::event::Channel;
use dock_proof::random;
use dock_rules::person::Person;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Answers, Ask, Standing};
use crate::operations::Agent;
use crate::{Actor, App, Code, Desk, Error, Result, View, mandates, people};

pub const PATH: &str = "/answer/";
const LIFETIME: SignedDuration = SignedDuration::from_mins(30);
/// Only a link's digest is kept, so each reply makes a new one. This many stay good.
const LINKS_KEPT: usize = 8;

#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    digest: String,
    expires_at: Timestamp,
}

/// What the link's page shows.
pub struct Waiting {
    pub kitchen_id: String,
    pub kitchen_name: String,
    pub asks: Vec<Ask>,
}

/// What came of answering.
pub enum Answered {
    /// There is more to answer, at this new link.
    More(String),
    Done,
}

/// A link to the step that `standing` is at, if that step waits for the buyer.
pub(crate) fn issue(desk: &mut Desk<'_, '_>, standing: &mut Standing) -> Result<Option<String>> {
    if standing.conversation.plan.asks().is_empty() {
        return Ok(None);
    }
    let (secret, links) = (random::secret(), &mut standing.conversation.links);
    links.insert(0, Link { digest: sha256_hex(&secret), expires_at: desk.now + LIFETIME });
    links.truncate(LINKS_KEPT);
    standing.save_conversation(desk)?;
    Ok(Some(desk.app.url(&format!("{PATH}{}.{secret}", standing.request.id))))
}

fn spent() -> Error {
    Error::new(Code::NotFound, "This link has been used, or has expired.")
}

/// `token` is the last part of the link.
async fn kitchen_of(app: &App, token: &str) -> Result<String> {
    let request_id = token.split_once('.').ok_or_else(spent)?.0.to_owned();
    app.store.read(move |tx| tx.kitchen_of_intake(&request_id)).await?.ok_or_else(spent)
}

fn open(view: &mut View<'_, '_>, token: &str) -> Result<Standing> {
    let (request_id, secret) = token.split_once('.').ok_or_else(spent)?;
    let (standing, digest) = (super::find(view, request_id)?, sha256_hex(secret));
    let is_good = standing.conversation.links.iter().any(|link| link.digest == digest && view.now < link.expires_at);
    is_good.then_some(standing).ok_or_else(spent)
}

/// Reading a link never spends it.
pub async fn read(app: &Arc<App>, token: &str) -> Result<Waiting> {
    let (kitchen_id, token) = (kitchen_of(app, token).await?, token.to_owned());
    let waiting = app.view(&kitchen_id, move |view| {
        let asks = open(view, &token)?.conversation.plan.asks().to_vec();
        Ok(Waiting { kitchen_id: view.kitchen.id.clone(), kitchen_name: view.kitchen.profile.name.clone(), asks })
    });
    waiting.await
}

/// Spends the link. The answers are verified if `person` is one of that kitchen's own.
pub async fn answer(
    app: &Arc<App>,
    token: &str,
    person: Option<&Person>,
    answers: Vec<(String, String)>,
) -> Result<Answered> {
    let (kitchen_id, token) = (kitchen_of(app, token).await?, token.to_owned());
    let work = move |desk: &mut Desk<'_, '_>| {
        let mut standing = open(&mut desk.view(), &token)?;
        if answers.is_empty() {
            return Err(Error::invalid("answers", "there are none"));
        }
        let agent = Agent {
            mandate: Arc::new(mandates::newest(&mut desk.view(), &standing.conversation.agent_id)?),
            channel: None,
        };
        super::answer(
            desk,
            &agent,
            &mut standing,
            Answers { channel: Channel::AnswerLink, by: None, field: "answers", answers },
        )?;
        Ok(issue(desk, &mut standing)?.map_or(Answered::Done, Answered::More))
    };
    let person = person.filter(|person| person.kitchen.as_ref() == Some(&kitchen_id));
    let answered = app.with_live_prices(&kitchen_id, || async {
        match person {
            Some(person) => people::act(app, person, work.clone()).await,
            None => app.at_desk(&kitchen_id, Actor::Buyer, work.clone()).await,
        }
    });
    answered.await
}
