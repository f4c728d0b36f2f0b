//! The sizes that Dock is measured at, and running the scenarios at each.

use anyhow::{Context, Result};
use strum::VariantArray;

use crate::client::{Client, Door};
use crate::dock::Dock;
use crate::load::{Load, Timing};
use crate::market::{Kitchen, Market, Size};
use crate::options::{Options, Store};
use crate::process::Server;
use crate::report::Report;
use crate::routes;
use crate::scenario::{Player, Prepared, Scenario, Step};
use crate::scenarios::{ONE_LINE_ORDER, READ_MANDATE, SCENARIOS};

pub const IMPORT: &str = "import_products";
pub const START: &str = "start";
const OTHER_IMPORTS: [&str; 3] = ["import_kitchens", "import_prices", "import_history"];
const PAST_ORDERS: usize = 100_000;
const USUAL: Size = Size { products: 25_000, kitchens: 1_000, active_kitchens: 1_000 };

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Setting {
    Usual,
    OneKitchen,
    PastOrders,
    ManyProducts,
    ManyKitchens,
}

/// Each installation's size, and the settings that are measured on it in turn.
const INSTALLATIONS: [(Size, &[Setting]); 3] = [
    (USUAL, &[Setting::Usual, Setting::OneKitchen, Setting::PastOrders]),
    (Size { products: 250_000, ..USUAL }, &[Setting::ManyProducts]),
    (Size { kitchens: 200_000, active_kitchens: 5_000, ..USUAL }, &[Setting::ManyKitchens]),
];

impl Setting {
    fn has_one_kitchen(self) -> bool {
        matches!(self, Self::OneKitchen | Self::PastOrders)
    }
}

pub fn command_name(store: Store, setting: Setting, command: &str) -> String {
    format!("{store}/{setting}/{command}")
}

pub fn scenario_name(store: Store, setting: Setting, door: Door, scenario: &str) -> String {
    format!("{store}/{setting}/{door}/{scenario}")
}

struct Case {
    name: String,
    setting: Setting,
    door: Door,
    scenario: &'static Scenario,
}

pub async fn run(options: &Options, store: Store, report: &mut Report) -> Result<()> {
    for (size, settings) in INSTALLATIONS {
        let cases: Vec<_> = settings.iter().flat_map(|&setting| cases(options, store, setting, report)).collect();
        let mut commands = [IMPORT, START].into_iter().chain(OTHER_IMPORTS);
        if cases.is_empty() && !commands.any(|command| options.wants(&command_name(store, settings[0], command))) {
            continue;
        }
        let dock = Dock::install(options, store, &settings[0].to_string())?;
        let market = Market::generate(size)?;
        let mut record = |command, figures| report.add(&command_name(store, settings[0], command), figures);
        record(IMPORT, dock.import("products", &market.products_csv)?);
        let files = [market.kitchens_csv.clone(), market.prices_csv()?.into(), market.history_csv()?.into()];
        for (command, csv) in OTHER_IMPORTS.into_iter().zip(files) {
            record(command, dock.import(command.trim_start_matches("import_"), &csv)?);
        }
        let server = dock.serve()?;
        record(START, server.start_up);
        eprintln!("dock serve has pid {}", server.process.pid());
        let routes = routes::discover(&mut Client::connect(server.port).await?).await?;
        crate::scenarios::ensure_covered(routes.keys().map(String::as_str))?;
        Stage { options, store, server, player: Player { market, routes } }.run(&cases, report).await?;
    }
    Ok(())
}

fn cases(options: &Options, store: Store, setting: Setting, report: &mut Report) -> Vec<Case> {
    // One kitchen's orders commit one by one there, so placing them all takes minutes.
    let is_slow_to_set_up = (store, setting) == (Store::Postgres, Setting::PastOrders);
    let mut cases = Vec::new();
    for scenario in SCENARIOS.iter().filter(|scenario| !(scenario.uses_allowance && setting.has_one_kitchen())) {
        let is_default = (scenario.at_every_size || setting == Setting::Usual) && !is_slow_to_set_up;
        for &door in Door::VARIANTS {
            let name = scenario_name(store, setting, door, scenario.name);
            match (options.wants(&name), is_default || options.full) {
                (true, true) => cases.push(Case { name, setting, door, scenario }),
                (true, false) => report.left_for_full_run += 1,
                (false, _) => {}
            }
        }
    }
    cases
}

/// A running Dock, with its kitchens.
struct Stage<'a> {
    options: &'a Options,
    store: Store,
    server: Server,
    player: Player,
}

impl Stage<'_> {
    async fn run(&self, cases: &[Case], report: &mut Report) -> Result<()> {
        // The first kitchen is kept apart, so that its allowance is empty when it takes all the load.
        let (lone, others) = self.player.market.kitchens.split_at(1);
        for cases in cases.chunk_by(|a, b| a.setting == b.setting) {
            let kitchens = if cases[0].setting.has_one_kitchen() { lone } else { others };
            // A mandate's first use verifies and records it.
            self.prepare(&[READ_MANDATE], kitchens.iter()).await?;
            if cases[0].setting == Setting::PastOrders {
                eprintln!("placing {PAST_ORDERS} orders");
                self.prepare(ONE_LINE_ORDER, lone.iter().cycle().take(PAST_ORDERS)).await?;
            }
            for case in cases {
                self.measure(case, kitchens, report).await.with_context(|| case.name.clone())?;
            }
        }
        Ok(())
    }

    async fn prepare<'k>(&self, steps: &[Step], kitchens: impl Iterator<Item = &'k Kitchen>) -> Result<()> {
        let play =
            async |client: &mut Client, kitchen| self.player.play(steps, Door::Rest, client, kitchen).await.map(drop);
        Load::connect(&self.server).await?.drive(kitchens, &play).await.map(drop)
    }

    async fn measure(&self, case: &Case, kitchens: &[Kitchen], report: &mut Report) -> Result<()> {
        let (Self { options, player, .. }, mut load) = (self, Load::connect(&self.server).await?);
        if let Some(Prepared { steps, id_path }) = case.scenario.reads {
            let make = async |client: &mut Client, kitchen: &Kitchen| {
                let id = player.play(steps, Door::Rest, client, kitchen).await?.get(id_path)?;
                kitchen.prepared_ids.borrow_mut().insert(id_path, id);
                Ok(())
            };
            load.drive(kitchens.iter().filter(|kitchen| kitchen.prepared_id(id_path).is_none()), &make).await?;
        }
        let timing = Timing {
            warm_up: options.window / 4,
            window: options.window,
            profile: options.profile.as_deref(),
            with_postgres: self.store == Store::Postgres,
        };
        let play = async |client: &mut Client, kitchen| {
            player.play(case.scenario.steps, case.door, client, kitchen).await.map(drop)
        };
        report.add(&case.name, load.measure(timing, kitchens, &play).await?);
        Ok(())
    }
}
