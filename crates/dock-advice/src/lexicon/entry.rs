//! A row of a lexicon file.

use std::sync::LazyLock;

use dock_rules::text::normalised;
use serde::{Deserialize, Serialize};

/// One kind of product. Lists are separated by `|`, and kinds are referred to by their `kind`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// In English, and unique.
    pub kind: String,
    /// The broader kind.
    pub parent: String,
    /// The kind whose family it shares. Empty for a family of its own.
    pub family: String,
    pub group: String,
    pub en: String,
    pub fi: String,
    pub sv: String,
    pub stand_ins: String,
}

static BUILT_IN: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let rows = csv::Reader::from_reader(include_bytes!("../../data/lexicon.csv").as_slice()).into_deserialize();
    rows.collect::<Result<_, _>>().expect("the built-in lexicon is well formed")
});

impl Entry {
    pub fn built_in() -> &'static [Self] {
        &BUILT_IN
    }

    /// The other kinds that it refers to, each with its column.
    pub fn references(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let columns = [("parent", &self.parent), ("family", &self.family), ("stand_ins", &self.stand_ins)];
        columns.into_iter().flat_map(|(column, kinds)| items(kinds).map(move |kind| (column, kind)))
    }

    /// What kinds are compared by.
    pub fn key(&self) -> String {
        normalised(&self.kind)
    }
}

pub(super) fn items(list: &str) -> impl Iterator<Item = &str> {
    dock_rules::reading::list_items(list)
}
