//! What happens between bursts. The ledgers do not say when these took effect, so no call races them.

use dock_connect::import::Kind;
use jiff::SignedDuration;

use super::auditor::Auditor;
use super::goods::{self, ALLERGENS};
use super::tally::Tally;
use super::terms::kitchen_id;
use super::world::World;
use super::{Chance, chance, draw, one_in};

pub enum Event {
    /// By up to this many minutes.
    Jump(i64),
    Count,
    Allergens,
    ListPrices,
    OwnPrices,
    Retirement,
}

pub const EVENTS: &[Chance<Event>] = &[
    chance("minutes pass", 8, Event::Jump(40)),
    chance("hours pass", 5, Event::Jump(36 * 60)),
    chance("days pass", 1, Event::Jump(9 * 24 * 60)),
    chance("import stock", 4, Event::Count),
    chance("import allergens", 2, Event::Allergens),
    chance("import list prices", 1, Event::ListPrices),
    chance("import a kitchen's prices", 1, Event::OwnPrices),
    chance("retire a product or sell it again", 1, Event::Retirement),
];

pub async fn perhaps_one(world: &mut World, auditor: &mut Auditor, tally: &mut Tally) {
    if !one_in(&mut world.rng, 4) {
        return;
    }
    // Each has a turn first, so that a short run need not wait for the rare ones.
    let event = EVENTS.iter().find(|event| !tally.has(event.name)).unwrap_or_else(|| draw(&mut world.rng, EVENTS));
    tally.note(event.name);
    let World { rng, catalogue, .. } = world;
    match event.what {
        Event::Jump(minutes) => {
            let by = SignedDuration::from_mins(rng.i64(minutes / 4..=minutes));
            return world.shift_clocks(by);
        }
        Event::Count => return count(world, auditor).await,
        Event::OwnPrices => return own_price(world).await,
        Event::Allergens => {
            for product in catalogue {
                let [contains, traces] = [(); 2].map(|()| rng.choice(ALLERGENS).filter(|_| one_in(rng, 6)));
                product.contains = if one_in(rng, 8) { "" } else { contains.unwrap_or("none") };
                product.traces = traces.unwrap_or("");
            }
        }
        Event::ListPrices => catalogue.iter_mut().for_each(|product| product.price_cents = goods::price_cents(rng)),
        Event::Retirement => {
            let retired = one_in(rng, 3).then(|| goods::any_product(rng));
            catalogue.iter_mut().enumerate().for_each(|(id, product)| product.active = Some(id) != retired);
        }
    }
    world.import_catalogue().await;
}

/// Counts most products, and stops reporting a few.
pub async fn count(world: &mut World, auditor: &mut Auditor) {
    let mut csv = "id,stock\n".to_owned();
    for product in 0..world.catalogue.len() {
        if product == 0 || !one_in(&mut world.rng, 5) {
            let packs = (!one_in(&mut world.rng, 8)).then(|| world.rng.i64(0..200));
            csv += &format!("{product},{}\n", packs.map(|packs| packs.to_string()).unwrap_or_default());
            auditor.stock_was_counted(product, packs);
        }
    }
    world.import(Kind::Products, &csv).await;
}

async fn own_price(world: &mut World) {
    let (kitchen, product) = (world.any_kitchen(), goods::any_product(&mut world.rng));
    let cents = goods::price_cents(&mut world.rng);
    world.catalogue[product].own_price_cents.insert(kitchen, cents);
    let csv = format!("kitchen,product,price\n{},{product},{}\n", kitchen_id(kitchen), goods::euros(cents));
    world.import(Kind::Prices, &csv).await;
}
