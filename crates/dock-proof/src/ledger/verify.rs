//! Checking a saved page of the ledger.

use dock_rules::kitchen::Head;

use super::{Checkpoint, Entry, GENESIS};
use crate::keys::KeySet;
use crate::token::{self, Kind};
use crate::{Invalid, ensure};

/// Checks that entries are in order, that neighbours link up, and that they agree with the chain's `head`.
pub fn links(entries: &[Entry], head: &Head) -> Result<(), Invalid> {
    for (index, entry) in entries.iter().enumerate() {
        let linked = match index.checked_sub(1).map(|before| &entries[before]) {
            Some(before) if before.seq + 1 == entry.seq => entry.prev == before.hash,
            Some(before) => before.seq < entry.seq,
            None => entry.seq > 1 || entry.prev == GENESIS,
        };
        if !linked || entry.seq > head.seq || (entry.seq == head.seq && entry.hash != head.hash) {
            return Err(Invalid(format!("entry {} does not fit the chain", entry.seq)));
        }
    }
    Ok(())
}

/// Checks each entry's hash and words, their links, and that they are exactly the entries that `checkpoint` covers.
pub fn page(entries: &[Entry], checkpoint: &str, keys: &KeySet) -> Result<Checkpoint, Invalid> {
    let checkpoint: Checkpoint = token::open(checkpoint, Kind::Checkpoint, keys)
        .map_err(|cause| Invalid(format!("the checkpoint fails: {cause}")))?;
    for entry in entries {
        ensure(
            entry.rebuild_hash() == entry.hash,
            format!("entry {} was changed: its hash does not match", entry.seq),
        )?;
        ensure(
            entry.rebuild_text()? == entry.text,
            format!("the text of entry {} is not what its data says", entry.seq),
        )?;
    }
    let covered = entries.iter().map(|entry| &entry.hash).eq(&checkpoint.hashes);
    ensure(
        covered,
        format!("the checkpoint covers {} entries, and these {} are not they", checkpoint.hashes.len(), entries.len()),
    )?;
    links(entries, &checkpoint.head)?;
    Ok(checkpoint)
}

/// Holds what an earlier receipt or checkpoint pinned against verified `entries`, to show a rewritten history.
pub fn against(entries: &[Entry], checkpoint: &Checkpoint, kitchen: &str, pinned: &Head) -> Result<(), Invalid> {
    let seq = pinned.seq;
    ensure(kitchen == checkpoint.kitchen, "the earlier proof is another kitchen's")?;
    ensure(
        seq <= checkpoint.head.seq,
        format!("the chain ends at entry {}, but it once had {seq}", checkpoint.head.seq),
    )?;
    let entry = entries.iter().find(|entry| entry.seq == seq);
    let entry = entry
        .ok_or_else(|| Invalid(format!("entry {seq} is not in this file; fetch the ledger with after={}", seq - 1)))?;
    ensure(entry.hash == pinned.hash, format!("entry {seq} is not the one that the earlier proof pinned"))
}
