//! What the wholesaler's staff read, across all kitchens. Nothing here gives out a kitchen's private memory.

pub mod catalogue;
pub mod kitchens;
pub mod orders;
pub mod refusals;
pub mod unfound;

use dock_rules::text::words;

/// Rows on a page of any list.
pub const PAGE_ROWS: usize = 50;

/// A page of a list, and where the next one starts if there is one.
pub struct Paged<T, C = String> {
    pub rows: Vec<T>,
    pub next: Option<C>,
}

impl<T, C> Paged<T, C> {
    /// From one row more than a page holds. `after` gives the cursor from the page's last row.
    pub fn cut(mut rows: Vec<T>, after: impl FnOnce(&T) -> C) -> Self {
        let has_more = rows.len() > PAGE_ROWS;
        rows.truncate(PAGE_ROWS);
        Self { next: rows.last().filter(|_| has_more).map(after), rows }
    }
}

impl<T> Paged<T, usize> {
    /// From a whole list, after `skip` of it.
    pub fn among(all: Vec<T>, skip: u16) -> Self {
        Self::cut(all.into_iter().skip(skip.into()).collect(), |_| usize::from(skip) + PAGE_ROWS)
    }
}

/// What staff typed into a search box.
struct Sought(Vec<String>);

impl Sought {
    fn new(text: &str) -> Self {
        Self(words(text).collect())
    }

    /// Whether each word is part of one of `texts`.
    fn is_in<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> bool {
        self.0.is_empty() || {
            let all = Vec::from_iter(texts).join(" ").to_lowercase();
            self.0.iter().all(|word| all.contains(word))
        }
    }
}
