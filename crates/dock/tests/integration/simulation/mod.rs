//! A seeded simulation: the agents and people of several kitchens use two nodes on one store, and an auditor watches.
//!
//! A round is a burst of [`actions`] that race each other, the audit of what they did, and perhaps one of the
//! [`events`]. The seed fixes the choices but not who wins a race, so a failure may take a few runs to repeat.

mod actions;
mod auditor;
mod events;
mod goods;
mod people;
mod tally;
mod terms;
mod wire;
mod world;

use std::time::Instant;

use fastrand::Rng;
use tokio::task::JoinSet;

use self::auditor::Auditor;
use self::tally::Tally;
use self::world::World;

const ACTIONS_PER_BURST_MAX: usize = 16;
/// A short run goes on until everything has occurred, and gives up here.
const OPERATIONS_TO_COVER_MAX: u64 = 20_000;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_or_overspent() {
    let (seed, operations) = (setting("DOCK_SIMULATION_SEED", 1), setting("DOCK_SIMULATION_OPERATIONS", 1000));
    // A failed test shows what it printed.
    println!("DOCK_SIMULATION_SEED={seed} DOCK_SIMULATION_OPERATIONS={operations}");
    let began = Instant::now();
    let mut world = World::open(Rng::with_seed(seed)).await;
    let (mut auditor, mut tally) = (Auditor::new(&world).await, Tally::default());
    events::count(&mut world, &mut auditor).await;

    while tally.operations < operations || (tally.operations < OPERATIONS_TO_COVER_MAX && !tally.missing().is_empty()) {
        let mut burst = JoinSet::new();
        for _ in 0..world.rng.usize(1..=ACTIONS_PER_BURST_MAX) {
            for task in actions::plan(&mut world, &mut tally) {
                burst.spawn(task);
            }
        }
        let seen: Vec<_> = burst.join_all().await.into_iter().flatten().collect();
        auditor.audit(&mut world, &seen, &mut tally).await;
        for seen in seen {
            tally.count(&seen);
            world.learn(seen);
        }
        events::perhaps_one(&mut world, &mut auditor, &mut tally).await;
    }

    let orders = auditor.close_the_books(&world).await;
    println!("{tally}{} operations and {orders} orders in {:.1?}", tally.operations, began.elapsed());
    assert_eq!(tally.missing(), [""; 0], "these never occurred");
}

/// One row of a table of things that may happen.
struct Chance<T> {
    name: &'static str,
    weight: u32,
    what: T,
}

const fn chance<T>(name: &'static str, weight: u32, what: T) -> Chance<T> {
    Chance { name, weight, what }
}

fn draw<T>(rng: &mut Rng, table: &'static [Chance<T>]) -> &'static Chance<T> {
    let mut left = rng.u32(..table.iter().map(|row| row.weight).sum::<u32>());
    table.iter().find(|row| left.checked_sub(row.weight).map(|rest| left = rest).is_none()).unwrap()
}

fn one_in(rng: &mut Rng, times: u32) -> bool {
    rng.u32(..times) == 0
}
