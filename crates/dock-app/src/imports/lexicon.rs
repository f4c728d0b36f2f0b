//! The wholesaler's own kinds and names. They come into force with a new catalogue, whose families follow them.

use dock_advice::lexicon::Entry;
use dock_rules::text::normalised;
use foldhash::{HashMap, HashSet};

use super::{CatalogueDraft, Changes, Fault, Lease, Options, Progress, Result};

pub struct LexiconDraft {
    entries: Vec<Entry>,
    /// Of the stored entries.
    positions: HashMap<String, usize>,
    built_in: HashSet<String>,
    /// The first line that names each kind, whether or not that row was good.
    lines: HashMap<String, u64>,
    changes: Changes,
}

impl LexiconDraft {
    pub async fn open(lease: &Lease) -> Result<Self> {
        let entries: Vec<Entry> = lease.app.store.read(|tx| tx.lexicon()).await?;
        Ok(Self {
            positions: entries.iter().map(Entry::key).zip(0..).collect(),
            entries,
            built_in: Entry::built_in().iter().map(Entry::key).collect(),
            lines: HashMap::default(),
            changes: Changes::default(),
        })
    }

    /// Replaces an earlier import's entry of the same kind.
    pub fn add(&mut self, line: u64, entry: Entry) -> Result<(), Fault> {
        let key = entry.key();
        if key.is_empty() {
            return Err(Fault::new("kind", "it has no letters"));
        }
        let first_line = *self.lines.entry(key.clone()).or_insert(line);
        if first_line != line {
            return Err(Fault::repeated("kind", &entry.kind, first_line));
        }
        let is_known = |key: &String| {
            self.built_in.contains(key) || self.positions.contains_key(key) || self.lines.contains_key(key)
        };
        if let Some((column, kind)) = entry.references().find(|(_, kind)| !is_known(&normalised(kind))) {
            return Err(Fault::new(column, format!("no kind is called {kind}. Give a new one a line above this")));
        }
        let position = self.positions.get(&key).copied();
        self.changes.count(position.map(|position| &self.entries[position]), &entry);
        match position {
            Some(position) => self.entries[position] = entry,
            None => self.entries.push(entry),
        }
        Ok(())
    }

    pub async fn finish(mut self, lease: &Lease, options: Options, progress: Progress<'_>) -> Result<Changes> {
        if options.complete {
            let omitted = self.entries.extract_if(.., |entry| !self.lines.contains_key(&entry.key()));
            self.changes.retired = omitted.count() as u64;
            options.check_retiring(self.changes.retired, self.positions.len() as u64)?;
        }
        let mut catalogue = CatalogueDraft::open(lease).await?;
        catalogue.set_lexicon(self.entries);
        catalogue.finish(lease, Options { complete: false, ..options }, progress).await?;
        Ok(self.changes)
    }
}
