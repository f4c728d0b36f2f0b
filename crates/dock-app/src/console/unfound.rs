//! What agents searched for and did not find. Each node gathers its own in memory, so that no search waits for a write.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dock_advice::search::{self, Filter};
use dock_rules::calendar::days_after;
use dock_rules::text::normalised;
pub use dock_store::Unfound;

use super::{PAGE_ROWS, Paged};
use crate::{App, Result};

pub const DAYS_KEPT: i32 = 30;
const ROWS_MAX: i64 = 2000;
/// Between two saves. Further words are dropped.
const UNSAVED_MAX: usize = 200;
const WORDS_CHARS_MAX: usize = 80;

/// Sorted, so that two nodes lock rows in the same order.
#[derive(Default)]
pub(crate) struct Unsaved(Mutex<BTreeMap<String, i64>>);

impl Unsaved {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, i64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Notes a search that found nothing, unless only its filters were in the way.
pub(crate) fn note(app: &App, text: &str) {
    let words: String = normalised(text).chars().take(WORDS_CHARS_MAX).collect();
    if words.is_empty() || !search::search(&app.catalogue(), text, &Filter::default()).not_sold() {
        return;
    }
    let mut unsaved = app.unfound.lock();
    if unsaved.len() < UNSAVED_MAX || unsaved.contains_key(&words) {
        *unsaved.entry(words).or_default() += 1;
    }
}

pub(crate) async fn save(app: Arc<App>) -> Result<()> {
    let unsaved = std::mem::take(&mut *app.unfound.lock());
    if unsaved.is_empty() {
        return Ok(());
    }
    let today = app.settings.calendar.today(app.now());
    let saved =
        app.store.write(move |tx| unsaved.iter().try_for_each(|(words, count)| tx.count_unfound(words, *count, today)));
    Ok(saved.await?)
}

pub(crate) async fn sweep(app: &App) -> Result<()> {
    let since = days_after(app.settings.calendar.today(app.now()), -DAYS_KEPT);
    Ok(app.store.write(move |tx| tx.trim_unfound(since, ROWS_MAX)).await?)
}

/// The commonest first, after `skip` of them.
pub async fn list(app: &Arc<App>, skip: u16) -> Result<Paged<Unfound, usize>> {
    save(Arc::clone(app)).await?;
    let found = app.store.read(move |tx| tx.unfound(skip.into(), PAGE_ROWS as i64 + 1)).await?;
    Ok(Paged::cut(found, |_| usize::from(skip) + PAGE_ROWS))
}
