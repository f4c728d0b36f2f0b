//! Taking the buyer's answers. However they come, only a signed-in person's count as verified.

use dock_proof::ledger::Private;
use dock_proof::ledger::event::{Channel, IntakeStep};

use super::Standing;
use crate::operations::Agent;
use crate::{Actor, Desk, Error, Result};

pub(crate) struct Answers {
    pub channel: Channel,
    /// The name given for who answered.
    pub by: Option<String>,
    /// The input field that they came in, for errors.
    pub field: &'static str,
    /// By key. What is left out stays open.
    pub answers: Vec<(String, String)>,
}

pub(crate) fn answer(desk: &mut Desk<'_, '_>, agent: &Agent, standing: &mut Standing, given: Answers) -> Result<()> {
    let Answers { channel, by, field, answers } = given;
    let verified = matches!(desk.actor, Actor::Person(_));
    let (mut open, mut said) = (standing.conversation.plan.asks().to_vec(), Vec::new());
    for (key, answer) in &answers {
        let position = open.iter().position(|ask| ask.key == *key);
        let ask = open.remove(
            position
                .ok_or_else(|| Error::invalid(field, format!("nothing with the key {key:?} waits for an answer")))?,
        );
        standing.conversation.intake.answer(&ask, answer, verified).map_err(|cause| Error::invalid(field, cause))?;
        said.push(format!("{key}: {answer}"));
    }
    standing.replan(desk, agent)?;
    let (said, by) = (Private::new(&said.join("\n")), by.as_deref().map(Private::new));
    let step = IntakeStep::Answered {
        channel,
        verified,
        answers_digest: said.digest.clone(),
        by_digest: by.as_ref().map(|by| by.digest.clone()),
    };
    standing.record(desk, step, &[said].into_iter().chain(by).collect::<Vec<_>>())?;
    standing.go_on(desk, agent)
}
