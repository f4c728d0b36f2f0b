//! What advice is given from.

use dock_rules::calendar::Calendar;
use dock_rules::gate::withheld;
use dock_rules::holdings::{Holdings, Listing};
use dock_rules::mandate::Mandate;
use dock_rules::product::Product;
use dock_rules::quote::PACKS_MAX;
use dock_rules::stated::StatedRule;
use jiff::Timestamp;
use jiff::civil::Date;

use crate::catalogue::Catalogue;

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub now: Timestamp,
    pub calendar: &'a Calendar,
    pub catalogue: &'a Catalogue,
    pub mandate: &'a Mandate,
    pub stated_rules: &'a [StatedRule],
    /// Has every product that is under consideration.
    pub holdings: &'a Holdings<'a>,
}

impl Facts<'_> {
    pub fn today(&self) -> Date {
        self.calendar.today(self.now)
    }

    pub fn times_bought(&self, product: &Product) -> usize {
        let purchases = self.holdings.purchases.get(product.family.as_str());
        purchases.map_or(0, |purchases| purchases.times_bought(&product.id, self.today()))
    }

    /// How many packs can come on `day`, in whole lots.
    pub fn supply(&self, listing: &Listing<'_>, day: Date) -> i64 {
        if withheld(listing).is_some() || !self.calendar.can_deliver(listing.timing, day, self.now) {
            return 0;
        }
        listing.stock.free_on(day).unwrap_or(PACKS_MAX).clamp(0, PACKS_MAX) / listing.lot_packs * listing.lot_packs
    }
}
