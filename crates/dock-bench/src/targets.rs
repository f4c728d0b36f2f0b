//! The speed targets. All but memory's are ratios within one run, so that they hold on any machine.

use clap::ValueEnum;
use strum::VariantArray;

use crate::client::Door;
use crate::options::Store;
use crate::report::{Figures, Report};
use crate::scenario::{Kind, Scenario};
use crate::scenarios::{ORDER, SCENARIOS};
use crate::suite::{IMPORT, START, Setting, command_name, scenario_name};
use crate::{baseline, postgres};

const BASELINE_CALLS_PER_ORDER: f64 = 2.0;
const BASELINE_CALLS_PER_IMPORT: f64 = 2500.0;
const LONG_ORDER_TIMES_MAX: f64 = 6.0;
const GROWN_ORDER_TIMES_MAX: f64 = 1.3;
const GROWN_SEARCH_TIMES_MAX: f64 = 3.0;
const SHARE_OF_PGBENCH_MIN: f64 = 0.4;
const MEGABYTES_MAX: f64 = 120.0;

#[derive(Clone, Copy)]
enum Limit {
    AtMost(f64),
    AtLeast(f64),
}
use Limit::{AtLeast, AtMost};

pub struct Verdict {
    pub name: String,
    pub target: String,
    /// Absent where the run left out what it is compared with.
    pub ratio: Option<f64>,
    limit: Limit,
}

impl Verdict {
    fn new(name: &str, ratio: Option<f64>, limit: Limit, unit: &str) -> Self {
        let (bound, number) = match limit {
            AtMost(number) => ("At most", number),
            AtLeast(number) => ("At least", number),
        };
        let target = format!("{bound} {} {unit}", (number * 1000.0).round() / 1000.0);
        Self { name: name.to_owned(), target, ratio, limit }
    }

    /// Above 1 is a miss.
    pub fn share_of_limit(&self) -> Option<f64> {
        self.ratio.map(|ratio| match self.limit {
            AtMost(limit) => ratio / limit,
            AtLeast(limit) => limit / ratio,
        })
    }

    pub fn is_met(&self) -> Option<bool> {
        self.share_of_limit().map(|share| share <= 1.0)
    }
}

pub fn judge(report: &Report) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for &store in Store::value_variants() {
        for &setting in Setting::VARIANTS {
            for scenario in SCENARIOS {
                verdicts
                    .extend(Door::VARIANTS.iter().filter_map(|&door| speed(report, store, setting, door, scenario)));
            }
        }
        verdicts.extend([IMPORT, START].into_iter().filter_map(|command| time(report, store, command)));
        verdicts.extend(memory(report, store));
    }
    verdicts
}

fn speed(report: &Report, store: Store, setting: Setting, door: Door, scenario: &Scenario) -> Option<Verdict> {
    let name = scenario_name(store, setting, door, scenario.name);
    let own = report.get(&name)?;
    let verdict = |ratio, limit, unit: &str| Some(Verdict::new(&name, ratio, limit, unit));
    let cpu_against = |other: &str| Some(cost(own)? / cost(report.get(other)?)?);
    let baseline_calls = |limit| verdict(cpu_against(baseline::NAME), AtMost(limit), "× the CPU of a baseline call");
    let grown = |limit| {
        let smaller = if setting == Setting::PastOrders { Setting::OneKitchen } else { Setting::Usual };
        let ratio = cpu_against(&scenario_name(store, smaller, door, scenario.name));
        verdict(ratio, AtMost(limit), &format!("× its CPU at `{smaller}`"))
    };
    match (setting, store, scenario.kind) {
        (Setting::Usual, _, Kind::LongOrder) => {
            let ratio = cpu_against(&scenario_name(store, setting, door, ORDER));
            verdict(ratio, AtMost(LONG_ORDER_TIMES_MAX), "× the CPU of a one-line order")
        }
        (Setting::Usual, Store::Sqlite, Kind::Order) => {
            let ratio = cpu_against(baseline::NAME).map(|calls| calls / BASELINE_CALLS_PER_ORDER);
            let share = if door == Door::Mcp { 1.0 / 2.0 } else { 1.0 / 3.0 };
            verdict(ratio, AtMost(share), "× the CPU of a baseline order")
        }
        (Setting::Usual, Store::Sqlite, Kind::Search) => baseline_calls(1.0),
        (Setting::Usual, Store::Sqlite, Kind::Read(calls)) => baseline_calls(calls.into()),
        (Setting::Usual, Store::Postgres, Kind::Order) => {
            let ratio = report.get(postgres::PGBENCH).and_then(|pgbench| Some(own.per_second? / pgbench.per_second?));
            verdict(ratio, AtLeast(SHARE_OF_PGBENCH_MIN), "× the rate of pgbench")
        }
        (Setting::Usual | Setting::OneKitchen, ..) => None,
        (.., Kind::Order) => grown(GROWN_ORDER_TIMES_MAX),
        (.., Kind::Search) => grown(GROWN_SEARCH_TIMES_MAX),
        _ => None,
    }
}

/// With PostgreSQL's share, since that is where a query that grows would show.
fn cost(figures: &Figures) -> Option<f64> {
    Some((figures.cpu? + figures.database_cpu.unwrap_or_default()).as_secs_f64())
}

fn time(report: &Report, store: Store, command: &str) -> Option<Verdict> {
    let name = command_name(store, Setting::Usual, command);
    let seconds = report.get(&name)?.p50.as_secs_f64();
    let calls = report.get(baseline::NAME).and_then(|baseline| Some(seconds * baseline.per_second?));
    Some(Verdict::new(&name, calls, AtMost(BASELINE_CALLS_PER_IMPORT), "baseline calls' time"))
}

fn memory(report: &Report, store: Store) -> Option<Verdict> {
    let prefix = command_name(store, Setting::Usual, "");
    let under_load = report.rows.iter().filter(|(name, row)| name.starts_with(&prefix) && row.per_second.is_some());
    let peak = under_load.filter_map(|(_, row)| row.peak_megabytes).reduce(f64::max)?;
    Some(Verdict::new(&format!("{prefix}*"), Some(peak), AtMost(MEGABYTES_MAX), "MB under load"))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_target_is_met_missed_or_left_unjudged() {
        let row = |name: &str, micros, rate| {
            let cpu = Some(Duration::from_micros(micros));
            (name.to_owned(), Figures { cpu, per_second: Some(rate), ..Figures::default() })
        };
        let rows = vec![
            row("baseline", 600, 1500.0),
            row("pgbench", 0, 1000.0),
            row("sqlite/usual/mcp/order", 500, 2000.0),
            row("sqlite/usual/rest/order", 500, 2000.0),
            row("sqlite/past-orders/mcp/order", 500, 2000.0),
            row("postgres/usual/mcp/order", 500, 390.0),
            row("postgres/usual/rest/order", 500, 410.0),
        ];
        let outcomes: Vec<_> = judge(&Report { rows, ..Report::default() }).iter().map(Verdict::is_met).collect();
        assert_eq!(outcomes, [Some(true), Some(false), None, Some(false), Some(true)]);
    }
}
