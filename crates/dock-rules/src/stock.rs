//! A product's stock: the wholesaler's last count, less what Dock has promised since.

use jiff::civil::Date;

/// A count this high means "not reported".
pub const NOT_REPORTED_PACKS: i64 = 999_999;

/// What the wholesaler reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// `None` where stock is not reported, and any amount may be ordered.
    pub packs: Option<i64>,
    pub restock_on: Option<Date>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stock {
    pub count: Count,
    /// Grows with each count, so that an order knows whether it was taken from this one.
    pub count_number: i64,
    /// Held by orders that wait for a sign-off. The wholesaler has not seen them, so a new count leaves this alone.
    pub waiting_packs: i64,
    /// Committed since the count.
    pub committed_packs: i64,
    pub is_recalled: bool,
}

impl Stock {
    /// Whether a delivery on `day` comes from the next batch, and so draws nothing from this count.
    pub fn is_restocked_by(&self, day: Date) -> bool {
        self.count.restock_on.is_some_and(|restock| restock <= day)
    }

    /// Packs free now; negative where a new count is below what waits.
    pub fn free_packs(&self) -> Option<i64> {
        Some(self.count.packs? - self.waiting_packs - self.committed_packs)
    }

    /// Packs free for a delivery on `day`, or `None` where any amount may be ordered.
    pub fn free_on(&self, day: Date) -> Option<i64> {
        self.free_packs().filter(|_| !self.is_restocked_by(day))
    }
}
