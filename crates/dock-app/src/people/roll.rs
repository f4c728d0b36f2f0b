//! A transaction that changes who may sign in, to a kitchen or as staff.

use std::sync::Arc;

use dock_proof::digest::to_json;
use dock_proof::ledger::Private;
use dock_proof::ledger::event::{Event, PersonStep};
use dock_store::Writer;
use jiff::Timestamp;

use crate::error::commit_refusals;
use crate::{Actor, App, Result};

pub(super) struct Roll<'a, 't> {
    pub tx: &'a mut Writer<'t>,
    pub now: Timestamp,
    notes: Vec<(PersonStep, Option<Private>)>,
}

impl Roll<'_, '_> {
    pub fn note(&mut self, step: PersonStep) {
        self.notes.push((step, None));
    }

    /// With the name that `step` holds only the digest of.
    pub fn note_with(&mut self, step: PersonStep, name: Private) {
        self.notes.push((step, Some(name)));
    }
}

/// What `work` notes goes to the kitchen's ledger. Staff have no ledger, so theirs goes to the log.
pub(super) async fn change<T: Send + 'static>(
    app: &Arc<App>,
    kitchen_id: Option<String>,
    actor: Actor,
    work: impl FnOnce(&mut Roll<'_, '_>) -> Result<T> + Send + 'static,
) -> Result<T> {
    let run = move |tx: &mut Writer<'_>, now| {
        let mut roll = Roll { tx, now, notes: Vec::new() };
        work(&mut roll).map(|value| (value, roll.notes))
    };
    let Some(kitchen_id) = kitchen_id else {
        let now = app.now();
        let (value, notes) = app.store.write(move |tx| commit_refusals(run(tx, now))).await??;
        for (step, _) in notes {
            tracing::info!(%actor, step = to_json(&step), "the staff changed");
        }
        return Ok(value);
    };
    app.at_desk(&kitchen_id, actor, move |desk| {
        let (value, notes) = run(desk.tx, desk.now)?;
        for (step, name) in notes {
            desk.record_with(&Event::Person(step), name.as_slice())?;
        }
        Ok(value)
    })
    .await
}
