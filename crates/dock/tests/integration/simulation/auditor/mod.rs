//! Keeps its own books, from the published rules and with none of Dock's logic, and holds Dock to them.
//!
//! After each burst it notes the replies, follows each kitchen's ledger for the order in which things happened, and
//! compares figures. It asks that nothing commits that should not, and never that an order should not have waited.

mod books;
mod changes;
mod clock;
mod replies;
mod rules;
mod warehouse;

use std::collections::BTreeMap;
use std::sync::Arc;

use dock_app::ledger::{self, LedgerFilter};
use dock_app::orders::{self, OrderFilter};
use dock_app::{App, keys};
use dock_proof::keys::KeySet;
use dock_proof::ledger::verify;
use jiff::ToSpan;
use jiff::civil::Date;

use self::books::{Books, Surroundings};
use self::replies::FirstReplies;
use self::warehouse::Warehouse;
use super::tally::Tally;
use super::terms::kitchen_id;
use super::wire::Seen;
use super::world::World;

const PAGE: i64 = 1000;
/// Dock forgets the spend of long-gone weeks.
const WEEKS_COMPARED: i64 = 8;

pub struct Auditor {
    keys: KeySet,
    /// By kitchen.
    books: Vec<Books>,
    warehouse: Warehouse,
    first_replies: FirstReplies,
}

impl Auditor {
    pub async fn new(world: &World) -> Self {
        Self {
            keys: keys::published(&world.nodes[0]).await,
            books: (0..world.kitchens.len()).map(Books::new).collect(),
            warehouse: Warehouse::new(world.catalogue.len()),
            first_replies: FirstReplies::default(),
        }
    }

    pub fn stock_was_counted(&mut self, product: usize, packs: Option<i64>) {
        self.warehouse.count(product, packs);
    }

    pub async fn audit(&mut self, world: &mut World, seen: &[Seen], tally: &mut Tally) {
        for mandate in world.new_mandates.drain(..) {
            self.books[mandate.kitchen].note_mandate(mandate);
        }
        let news = self.first_replies.without_repeats(seen, world.now(), tally);
        news.iter().for_each(|seen| replies::note(seen, &mut self.books));
        for kitchen in 0..self.books.len() {
            self.follow_ledger(world, kitchen, tally).await;
        }
        news.iter().for_each(|seen| replies::check(seen, &self.books, &self.keys));
        self.compare_stock(&world.node()).await;
    }

    async fn follow_ledger(&mut self, world: &mut World, kitchen: usize, tally: &mut Tally) {
        let (node, id, books) = (world.node(), kitchen_id(kitchen), &mut self.books[kitchen]);
        let filter = LedgerFilter { after: books.head.0, limit: PAGE, ..LedgerFilter::default() };
        let read = node.view(&id, move |view| {
            let state = &view.kitchen.state;
            let page = (state.head.seq != filter.after).then(|| ledger::page(view, filter, usize::MAX)).transpose()?;
            Ok((page, view.kitchen.state.spent_cents.clone()))
        });
        let (page, spent_cents) = read.await.unwrap();
        if let Some(page) = page {
            let checkpoint = verify::page(&page.entries, &page.checkpoint, &self.keys).unwrap();
            let mut around = Surroundings { catalogue: &world.catalogue, warehouse: &mut self.warehouse, tally };
            page.entries.iter().for_each(|entry| books.follow(entry, &mut around));
            assert_eq!(books.head, (checkpoint.head.seq, checkpoint.head.hash), "the ledger is cut short");
        }
        books.end_burst();

        let since = clock::week(world.now()) - WEEKS_COMPARED.weeks();
        let recent = |weeks: &BTreeMap<Date, i64>| -> Vec<_> {
            weeks.range(since..).filter(|(_, cents)| **cents != 0).map(|(week, cents)| (*week, *cents)).collect()
        };
        assert_eq!(recent(&spent_cents), recent(&books.spent_cents), "Dock's spend is not the auditor's for {id}");
    }

    async fn compare_stock(&mut self, node: &Arc<App>) {
        let free = self.warehouse.end_burst(self.books.iter().flat_map(Books::waiting_packs));
        let ids: Vec<String> = (0..free.len()).map(|product| product.to_string()).collect();
        let any_kitchen = kitchen_id(0);
        let read = node.view(&any_kitchen, move |view| {
            let stock = view.tx.stock(&ids.iter().map(String::as_str).collect::<Vec<_>>())?;
            Ok(stock.iter().map(|stock| stock.free_packs()).collect::<Vec<_>>())
        });
        assert_eq!(read.await.unwrap(), free, "Dock's free stock is not the auditor's");
    }

    /// Checks that the store holds exactly the orders that the ledgers account for, and gives their number.
    pub async fn close_the_books(&self, world: &World) -> usize {
        for (kitchen, books) in self.books.iter().enumerate() {
            let (mut filter, mut listed) = (OrderFilter { limit: PAGE, ..OrderFilter::default() }, 0);
            loop {
                let id = kitchen_id(kitchen);
                let (page, next) = world.nodes[0].view(&id, move |view| orders::list(view, filter)).await.unwrap();
                for order in &page {
                    let booked = books.order(&order.id);
                    let stored = (order.status.into(), order.basket.total_cents);
                    assert_eq!(stored, (booked.status(), booked.quote.total_cents), "{} is stored wrong", order.id);
                }
                listed += page.len();
                filter.before = next;
                if next.is_none() {
                    break;
                }
            }
            assert_eq!(listed, books.orders.len(), "orders in the ledger are missing from the store");
        }
        self.books.iter().map(|books| books.orders.len()).sum()
    }
}
