//! The auditor's account of stock: each product's last count, less what waits and what was committed since.

use crate::simulation::goods::Packs;

/// Committed packs of one product, and which of its counts they came from.
#[derive(Clone, Copy, Debug)]
pub struct Lot {
    product: usize,
    count: u64,
    packs: i64,
}

#[derive(Clone, Debug, Default)]
struct Shelf {
    count: u64,
    /// The count less what was committed since. `None` where stock is not reported.
    left: Option<i64>,
    was_drawn_on: bool,
    /// Packs that came to wait in this burst without being asked for.
    inherited: i64,
}

pub struct Warehouse(Vec<Shelf>);

impl Warehouse {
    pub fn new(products: usize) -> Self {
        Self(vec![Shelf::default(); products])
    }

    pub fn count(&mut self, product: usize, packs: Option<i64>) {
        self.0[product] = Shelf { count: self.0[product].count + 1, left: packs, ..Shelf::default() };
    }

    /// Notes that an order was promised more of `product`.
    pub fn draw_on(&mut self, product: usize) {
        self.0[product].was_drawn_on = true;
    }

    /// A replacement that outlives the old order waits for all its packs, even where a new count has none free.
    pub fn inherit(&mut self, packs: &Packs) {
        packs.iter().for_each(|(product, packs)| self.0[*product].inherited += packs);
    }

    /// Takes `wanted` out of `old`, the lots of the order that is replaced, and then off the shelves.
    pub fn commit(&mut self, wanted: &Packs, old: &mut [Lot]) -> Vec<Lot> {
        let mut lots = Vec::new();
        for (&product, &(mut packs)) in wanted {
            for lot in old.iter_mut().filter(|lot| lot.product == product) {
                let kept = lot.packs.min(packs);
                lots.push(Lot { packs: kept, ..*lot });
                (lot.packs, packs) = (lot.packs - kept, packs - kept);
            }
            let shelf = &mut self.0[product];
            shelf.left = shelf.left.map(|left| left - packs);
            shelf.was_drawn_on |= packs > 0;
            lots.push(Lot { product, count: shelf.count, packs });
        }
        lots.retain(|lot| lot.packs > 0);
        lots
    }

    /// Packs that were committed before the last count add nothing. Tells whether there were any.
    pub fn give_back(&mut self, lots: Vec<Lot>) -> bool {
        let (current, earlier): (Vec<_>, Vec<_>) =
            lots.into_iter().partition(|lot| lot.count == self.0[lot.product].count);
        for lot in current {
            let shelf = &mut self.0[lot.product];
            shelf.left = shelf.left.map(|left| left + lot.packs);
        }
        earlier.iter().any(|lot| lot.packs > 0)
    }

    /// Gives each product's free packs. Nothing says in which order kitchens drew on a product, but the last to do
    /// so must have left it at zero or more. One that nobody drew on may be below, after a low count.
    pub fn end_burst(&mut self, waiting: impl Iterator<Item = (usize, i64)>) -> Vec<Option<i64>> {
        let mut free: Vec<_> = self.0.iter().map(|shelf| shelf.left).collect();
        waiting.for_each(|(product, packs)| free[product] = free[product].map(|free| free - packs));
        for (product, (shelf, free)) in self.0.iter_mut().zip(&free).enumerate() {
            let is_overdrawn = shelf.was_drawn_on && free.is_some_and(|free| free + shelf.inherited < 0);
            let is_oversold = shelf.left.is_some_and(|left| left < 0);
            assert!(!is_overdrawn && !is_oversold, "the stock of product {product} is exceeded: {free:?}, {shelf:?}");
            (shelf.was_drawn_on, shelf.inherited) = (false, 0);
        }
        free
    }
}
