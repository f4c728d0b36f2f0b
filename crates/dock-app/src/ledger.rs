//! Reading a kitchen's ledger, with a signed checkpoint.

use dock_proof::digest::sha256_hex;
use dock_proof::ledger::{Checkpoint, Entry, Private, verify};
use dock_proof::token::{self, Kind};
use dock_rules::kitchen::Head;
use dock_store::Fault;
pub use dock_store::LedgerFilter;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Result, View};

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    /// Oldest first.
    pub entries: Vec<Entry>,
    /// People's names and words, which entries hold only as digests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub private: Vec<Private>,
    pub chain: Chain,
    /// A JWS over the chain's head and these entries' hashes.
    pub checkpoint: String,
    /// The `after` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_after: Option<i64>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Chain {
    /// Whether these entries' hashes and links hold.
    pub verified: bool,
    pub head: Head,
}

/// A page of at most `filter.limit` entries, which ends early once it holds `bytes_max` of them.
pub fn page(view: &mut View<'_, '_>, filter: LedgerFilter<'_>, bytes_max: usize) -> Result<Page> {
    let damaged = |cause: String| Fault::Internal(format!("the ledger of {} is damaged: {cause}", view.kitchen.id));
    let rows = view.tx.ledger(&view.kitchen.id, LedgerFilter { limit: filter.limit + 1, ..filter })?;
    let (mut entries, mut private, mut bytes, mut hashes_hold) = (Vec::new(), Vec::new(), 0, true);
    for row in rows.iter().take(filter.limit as usize) {
        let mut entry: Entry = serde_json::from_str(&row.entry).map_err(|cause| damaged(cause.to_string()))?;
        entry.text = entry.rebuild_text().map_err(|cause| damaged(cause.0))?;
        bytes += row.entry.len() + entry.text.len() + row.private.as_ref().map_or(0, String::len);
        if bytes > bytes_max && !entries.is_empty() {
            break;
        }
        hashes_hold &= sha256_hex(&row.entry) == row.hash && entry.seq == row.seq;
        let words = row.private.as_deref().map(serde_json::from_str::<Vec<Private>>).transpose();
        private.extend(words.map_err(|cause| damaged(cause.to_string()))?.into_iter().flatten());
        entries.push(Entry { hash: row.hash.clone(), ..entry });
    }

    let head = view.kitchen.state.head.clone();
    let next_after = entries.last().filter(|_| entries.len() < rows.len()).map(|entry| entry.seq);
    // Without a filter, every number up to the end of the page or of the chain must be there.
    let expected = filter.after.saturating_add(1)..=next_after.unwrap_or(head.seq);
    let is_whole = filter.request_id.is_some() || entries.iter().map(|entry| entry.seq).eq(expected);
    let verified = hashes_hold && is_whole && verify::links(&entries, &head).is_ok();
    let hashes = entries.iter().map(|entry| entry.hash.clone()).collect();
    let checkpoint =
        Checkpoint { iat: view.now.as_second(), kitchen: view.kitchen.id.clone(), head: head.clone(), hashes };
    let checkpoint = token::sign(&view.app.keys.load().signing, Kind::Checkpoint, &checkpoint);
    Ok(Page { entries, private, chain: Chain { verified, head }, checkpoint, next_after })
}
