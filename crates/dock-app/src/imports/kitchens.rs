//! Kitchens, saved as `dock kitchen add` saves them, many to a transaction.

use std::sync::Arc;

use dock_proof::keys::PublicKey;
use dock_rules::kitchen::Profile;
use foldhash::HashMap;

use super::{Changes, Fault, Lease, Options, Progress, Result, saving};
use crate::Error;
use crate::error::commit_refusals;
use crate::kitchens::{self, Details, Saved, save_within};

/// Fewer than of other rows, since each writes to a ledger and may make a key.
const KITCHENS_PER_WRITE: usize = 250;

pub struct KitchensDraft {
    stored: HashMap<String, Profile>,
    lines: HashMap<String, u64>,
    differing: Vec<Details>,
    changes: Changes,
}

impl KitchensDraft {
    pub async fn open(lease: &Lease) -> Result<Self> {
        let stored =
            kitchens::all(&lease.app).await?.into_iter().map(|kitchen| (kitchen.id, kitchen.profile)).collect();
        Ok(Self { stored, lines: HashMap::default(), differing: Vec::new(), changes: Changes::default() })
    }

    /// `jwk` is the organisation's public key, or empty.
    pub fn add(&mut self, line: u64, mut details: Details, jwk: &str) -> Result<(), Fault> {
        let first_line = *self.lines.entry(details.id.clone()).or_insert(line);
        if first_line != line {
            return Err(Fault::repeated("id", &details.id, first_line));
        }
        if !jwk.is_empty() {
            details.key = Some(PublicKey::from_jwk(jwk).map_err(|invalid| Fault::new("key", invalid.to_string()))?);
        }
        let saved = details.compare(self.stored.get(&details.id)).map_err(fault)?;
        match saved {
            Saved::Added => self.changes.new += 1,
            Saved::Changed => self.changes.changed += 1,
            Saved::Unchanged => self.changes.unchanged += 1,
        }
        self.differing.extend((saved != Saved::Unchanged).then_some(details));
        Ok(())
    }

    pub async fn finish(self, lease: &Lease, options: Options, progress: Progress<'_>) -> Result<Changes> {
        if options.dry_run {
            return Ok(self.changes);
        }
        for batch in saving(&self.differing, KITCHENS_PER_WRITE, progress) {
            let (batch, app) = (batch.to_vec(), Arc::clone(&lease.app));
            lease
                .write(move |tx| commit_refusals(batch.iter().try_for_each(|one| save_within(&app, tx, one).map(drop))))
                .await??;
        }
        Ok(self.changes)
    }
}

/// A refusal reads `field: cause`, and these fields are named as the columns are.
fn fault(refusal: Error) -> Fault {
    let message = refusal.to_string();
    let about = |column| Some(Fault::new(column, message.strip_prefix(column)?.strip_prefix(": ")?));
    ["id", "name", "org"].into_iter().find_map(about).unwrap_or(Fault { column: None, cause: message })
}
