//! `dock import`.

use std::cmp::Reverse;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dock_connect::import::{
    Error, FILE_BYTES_MAX, Gaps, Import, Kind, Mapping, Options, Reading, Step, Summary, quoted,
};
use dock_rules::text::{listed, thousands};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::Context;
use crate::report::Report;

const BAR_LENGTH: u64 = 1000;
const UNREAD_WORDS_SHOWN: usize = 10;

#[derive(Args)]
pub struct Command {
    /// What the file lists
    #[arg(value_parser = PossibleValuesParser::new(Kind::NAMES).try_map(|name| name.parse::<Kind>()))]
    kind: Kind,
    /// A CSV or XLSX file
    file: PathBuf,
    /// Check the file and say what would change
    #[arg(long)]
    dry_run: bool,
    /// Say which column a header is, or "THEIR HEADER=ignore". May be repeated
    #[arg(long = "map", value_name = "THEIR HEADER=column")]
    mappings: Vec<Mapping>,
    /// Import the good rows, and list the rest
    #[arg(long)]
    skip_bad_rows: bool,
    /// Retire the products, prices or lexicon entries that the file omits
    #[arg(long)]
    complete: bool,
    /// Let --complete retire more than 10 %
    #[arg(long)]
    force: bool,
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self { kind, file, dry_run, mappings, skip_bad_rows, complete, force } = self;
        let bytes = read(&file).with_context(|| file.display().to_string())?;
        let app = context.open().await?;
        let options = Options { dry_run, skip_bad_rows, complete, force };
        let progress = &progress_bar()?;
        match (Import { kind, bytes: &bytes, mappings: &mappings, options, progress }).run(&app).await {
            Ok(summary) => Ok(Report::new(&summary, summary_lines(&summary).join("\n"))),
            Err(ref error @ Error::BadRows(ref reading)) => {
                let message = format!("{}: {error}", file.display());
                let text = [reading_lines(reading), vec![format!("dock: {message}")]].concat().join("\n");
                Ok(Report::failure(json!({ "ok": false, "error": { "message": message, "details": reading } }), text))
            }
            Err(error @ Error::Unreadable(_)) => Err(error).context(file.display().to_string()),
            Err(error) => Err(error.into()),
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(FILE_BYTES_MAX + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= FILE_BYTES_MAX, "the file is larger than {} GiB. Split it", FILE_BYTES_MAX >> 30);
    Ok(bytes)
}

/// Drawn only where standard error is a terminal, and cleared when it is dropped.
fn progress_bar() -> Result<impl Fn(Step, f64) + Sync> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3} %")?;
    let bar = ProgressBar::new(BAR_LENGTH).with_style(style).with_finish(ProgressFinish::AndClear);
    Ok(move |step, share: f64| {
        bar.set_message(match step {
            Step::Waiting => "Waiting for another import",
            Step::Reading => "Reading",
            Step::Saving => "Saving",
        });
        bar.set_position((share * BAR_LENGTH as f64) as u64);
    })
}

fn summary_lines(Summary { kind, dry_run, changes, reading }: &Summary) -> Vec<String> {
    let counts = [
        (changes.new, "new"),
        (changes.changed, "changed"),
        (changes.unchanged, "unchanged"),
        (changes.retired, "retired"),
        (reading.bad_rows.len() as u64, "skipped"),
    ];
    let counts = counts.map(|(count, what)| format!("{} {what}", thousands(count))).join(", ");
    let mut lines = reading_lines(reading);
    lines.push(format!("{} {kind}: {counts}.", if *dry_run { "Would import" } else { "Imported" }));
    lines.extend(changes.gaps.iter().flat_map(gap_lines));
    lines.extend(dry_run.then(|| "This was a dry run: nothing was changed.".to_owned()));
    lines
}

fn reading_lines(reading: &Reading) -> Vec<String> {
    let mut lines: Vec<String> = reading.bad_rows.iter().map(ToString::to_string).collect();
    if !reading.ignored_columns.is_empty() {
        let columns = listed(reading.ignored_columns.iter().map(|name| quoted(name)), "and");
        lines.push(format!("Columns ignored: {columns}. Use --map to read one."));
    }
    lines
}

fn gap_lines(gaps: &Gaps) -> Vec<String> {
    let counts = [
        (gaps.undeclared_foods, "Foods with undeclared allergens", "A kitchen that forbids any cannot order them."),
        (gaps.unreadable_packs, "Unreadable packs", "They sell by the pack, with no price per kilo or litre."),
        (gaps.still_retired, "Listed, but still retired", "Set active to yes to sell them again."),
    ];
    let found = counts.into_iter().filter(|&(count, ..)| count > 0);
    let mut lines: Vec<_> =
        found.map(|(count, what, effect)| format!("{what}: {}. {effect}", thousands(count))).collect();
    let mut words: Vec<_> = gaps.unread_allergen_words.iter().collect();
    words.sort_by_key(|&(_, count)| Reverse(count));
    if !words.is_empty() {
        let commonest =
            words.iter().take(UNREAD_WORDS_SHOWN).map(|(word, count)| format!("{} ({count})", quoted(word)));
        let more =
            words.len().checked_sub(UNREAD_WORDS_SHOWN).filter(|&more| more > 0).map(|more| format!("{more} more"));
        lines.push(format!("Allergen words not understood: {}.", listed(commonest.chain(more), "and")));
    }
    lines
}
