//! How reliably a product has come: in full, and no later than its day.

use std::sync::atomic::{AtomicU64, Ordering};

/// The wholesaler's own figure weighs as much as this many deliveries.
const IMPORTED_WEIGHT: f32 = 20.0;
/// With no figure from the wholesaler, fewer deliveries than this say nothing.
const DELIVERIES_MIN: u32 = 5;
/// Both counts are halved here, so that old deliveries fade.
const DELIVERIES_MAX: u32 = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub deliveries: u32,
    pub on_time: u32,
}

impl Record {
    pub fn add(&mut self, was_on_time: bool) {
        if self.deliveries >= DELIVERIES_MAX {
            (self.deliveries, self.on_time) = (self.deliveries / 2, self.on_time / 2);
        }
        self.deliveries += 1;
        self.on_time += u32::from(was_on_time);
    }

    /// Takes back a delivery that is being corrected.
    pub fn remove(&mut self, was_on_time: bool) {
        self.deliveries = self.deliveries.saturating_sub(1);
        self.on_time = self.on_time.saturating_sub(was_on_time.into()).min(self.deliveries);
    }

    /// To one decimal.
    pub fn on_time_pct(self, imported_pct: Option<f32>) -> Option<f32> {
        if self.deliveries == 0 || (imported_pct.is_none() && self.deliveries < DELIVERIES_MIN) {
            return imported_pct;
        }
        let (prior, weight) = imported_pct.map_or((0.0, 0.0), |pct| (pct * IMPORTED_WEIGHT, IMPORTED_WEIGHT));
        let pct = (prior + 100.0 * self.on_time as f32) / (weight + self.deliveries as f32);
        Some((pct * 10.0).round() / 10.0)
    }
}

/// A record that changes in place, so that a delivery rebuilds no catalogue. Only advice reads it, and it is no part
/// of what makes two products equal.
#[derive(Debug, Default)]
pub struct SharedRecord(AtomicU64);

impl SharedRecord {
    pub fn get(&self) -> Record {
        let both = self.0.load(Ordering::Relaxed);
        Record { deliveries: (both >> 32) as u32, on_time: both as u32 }
    }

    pub fn set(&self, record: Record) {
        self.0.store(u64::from(record.deliveries) << 32 | u64::from(record.on_time), Ordering::Relaxed);
    }
}

impl Clone for SharedRecord {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}

impl PartialEq for SharedRecord {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_deliveries_say_nothing_alone_and_old_ones_fade() {
        let mut record = Record::default();
        (0..4).for_each(|_| record.add(false));
        assert_eq!((record.on_time_pct(None), record.on_time_pct(Some(96.0))), (None, Some(80.0)));
        (0..1000).for_each(|_| record.add(false));
        (0..1000).for_each(|_| record.add(true));
        assert!(record.on_time_pct(None) > Some(95.0));
    }
}
