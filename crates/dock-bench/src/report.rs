//! What was measured, and printing it as Markdown.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::targets::Verdict;

/// For one operation, where that applies.
#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub cpu: Option<Duration>,
    pub database_cpu: Option<Duration>,
    pub per_second: Option<f64>,
    /// The whole time of what runs only once.
    pub p50: Duration,
    pub p99: Option<Duration>,
    pub peak_megabytes: Option<f64>,
}

impl Figures {
    pub fn once(elapsed: Duration, cpu: Duration, peak_megabytes: f64) -> Self {
        Self { cpu: Some(cpu), p50: elapsed, peak_megabytes: Some(peak_megabytes), ..Self::default() }
    }

    pub fn of_latencies(mut latencies: Vec<Duration>, per_second: f64) -> Result<Self> {
        ensure!(!latencies.is_empty(), "nothing was answered in the time given");
        latencies.sort_unstable();
        let percentile = |percent: usize| latencies[(latencies.len() * percent).div_ceil(100) - 1];
        Ok(Self { per_second: Some(per_second), p50: percentile(50), p99: Some(percentile(99)), ..Self::default() })
    }

    fn cells(&self) -> [String; 6] {
        let milliseconds = |time: Option<Duration>| figure(time.map(|time| time.as_secs_f64() * 1000.0));
        [
            milliseconds(self.cpu),
            milliseconds(self.database_cpu),
            figure(self.per_second),
            milliseconds(Some(self.p50)),
            milliseconds(self.p99),
            figure(self.peak_megabytes),
        ]
    }
}

const COLUMNS: [&str; 6] = ["CPU, ms", "PostgreSQL's CPU, ms", "A second", "p50, ms", "p99, ms", "Peak memory, MB"];

#[derive(Default)]
pub struct Report {
    pub rows: Vec<(String, Figures)>,
    pub left_for_full_run: usize,
}

impl Report {
    /// Also shows the row at once, on standard error.
    pub fn add(&mut self, name: &str, figures: Figures) {
        let cells = COLUMNS.iter().zip(figures.cells()).filter(|(_, cell)| !cell.is_empty());
        let cells: Vec<_> = cells.map(|(column, cell)| format!("{column}: {cell}")).collect();
        eprintln!("{name:<48} {}", cells.join("; "));
        self.rows.push((name.to_owned(), figures));
    }

    pub fn get(&self, name: &str) -> Option<&Figures> {
        self.rows.iter().find(|(found, _)| found == name).map(|(_, figures)| figures)
    }

    pub fn print(&self, verdicts: &[Verdict]) {
        println!("### Measurements\n\n| Name | {} |\n|---|{}", COLUMNS.join(" | "), "--:|".repeat(COLUMNS.len()));
        for (name, figures) in &self.rows {
            println!("| `{name}` | {} |", figures.cells().join(" | "));
        }
        if self.left_for_full_run > 0 {
            println!("\n{} more are measured only with `--full`.", self.left_for_full_run);
        }
        println!("\n### Targets\n\n| Name | Target | Measured | Share of the limit | |\n|---|---|--:|--:|---|");
        for verdict in verdicts {
            let outcome = verdict.is_met().map_or("not judged", |met| if met { "met" } else { "**missed**" });
            let (ratio, share) = (figure(verdict.ratio), figure(verdict.share_of_limit()));
            println!("| `{}` | {} | {ratio} | {share} | {outcome} |", verdict.name, verdict.target);
        }
        let count = |outcome| verdicts.iter().filter(|verdict| verdict.is_met() == outcome).count();
        let (met, missed, unjudged) = (count(Some(true)), count(Some(false)), count(None));
        println!("\n{met} met, {missed} missed, and {unjudged} not judged for want of a figure to compare with.");
    }
}

/// About three significant digits.
fn figure(number: Option<f64>) -> String {
    let decimals = |number: f64| [1.0, 10.0, 100.0].into_iter().filter(|step| number < *step).count();
    number.map(|number| format!("{number:.0$}", decimals(number))).unwrap_or_default()
}
