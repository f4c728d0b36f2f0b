//! Integer euro cents, and VAT.

use std::collections::BTreeMap;
use std::str::FromStr;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::thousands;

pub type Cents = i64;

/// The dearest pack. It keeps the largest order below 2^53, where JSON readers start to round.
pub const PACK_CENTS_MAX: Cents = 10_000_000;

/// `€1,234.50`.
pub fn euros(cents: Cents) -> String {
    let sign = if cents < 0 { "-" } else { "" };
    format!("{sign}€{}.{:02}", thousands(cents.unsigned_abs() / 100), cents.unsigned_abs() % 100)
}

/// `amount × numerator / denominator`, rounded half up.
pub fn share(amount: i64, numerator: i64, denominator: i64) -> i64 {
    let doubled = 2 * i128::from(amount) * i128::from(numerator) + i128::from(denominator);
    i64::try_from(doubled.div_euclid(2 * i128::from(denominator))).unwrap_or(i64::MAX)
}

/// A VAT rate in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(from = "f64", into = "f64")]
pub struct VatRate {
    basis_points: u16,
}

impl VatRate {
    pub const FOOD: Self = Self { basis_points: 1350 };
    pub const GENERAL: Self = Self { basis_points: 2550 };

    pub fn on(self, base_cents: Cents) -> Cents {
        share(base_cents, self.basis_points.into(), 10_000)
    }
}

impl From<f64> for VatRate {
    fn from(percent: f64) -> Self {
        Self { basis_points: (percent * 100.0).round() as u16 }
    }
}

impl From<VatRate> for f64 {
    fn from(rate: VatRate) -> Self {
        f64::from(rate.basis_points) / 100.0
    }
}

/// From a delivery day on, what was taxed at one rate is taxed at another. Written `2028-01-01:13.5=12`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VatChange {
    pub from: Date,
    pub old: VatRate,
    pub new: VatRate,
}

impl FromStr for VatChange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let rate = |text: &str| {
            text.trim().parse().ok().filter(|pct| (0.0..=100.0).contains(pct)).map(|pct: f64| VatRate::from(pct))
        };
        let read = || {
            let (from, rates) = text.split_once(':')?;
            let (old, new) = rates.split_once('=')?;
            Some(Self { from: from.trim().parse().ok()?, old: rate(old)?, new: rate(new)? })
        };
        read().ok_or("write it as DATE:OLD=NEW, such as 2028-01-01:13.5=12")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Vat {
    pub rate_pct: VatRate,
    pub base_cents: Cents,
    pub vat_cents: Cents,
}

/// Adds the bases up by rate first, so that each rate is rounded once. A delivery fee is taxed as the goods that it
/// brings, so it is shared between their rates.
pub fn vat_by_rate(bases: impl IntoIterator<Item = (VatRate, Cents)>, mut fee_cents: Cents) -> Vec<Vat> {
    let mut by_rate = BTreeMap::<VatRate, Cents>::new();
    for (rate, cents) in bases {
        *by_rate.entry(rate).or_default() += cents;
    }
    let mut goods_cents: Cents = by_rate.values().sum();
    for base_cents in by_rate.values_mut().filter(|cents| **cents > 0) {
        let its_share = share(fee_cents, *base_cents, goods_cents);
        (fee_cents, goods_cents) = (fee_cents - its_share, goods_cents - *base_cents);
        *base_cents += its_share;
    }
    let vat =
        |(rate_pct, base_cents): (VatRate, Cents)| Vat { rate_pct, base_cents, vat_cents: rate_pct.on(base_cents) };
    by_rate.into_iter().map(vat).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vat_is_rounded_half_up_once_per_rate() {
        let vat = vat_by_rate([(VatRate::FOOD, 50), (VatRate::GENERAL, 100), (VatRate::FOOD, 50)], 0);
        assert_eq!(vat.iter().map(|v| (v.base_cents, v.vat_cents)).collect::<Vec<_>>(), [(100, 14), (100, 26)]);
    }

    #[test]
    fn euros_read_as_on_an_invoice() {
        assert_eq!([5, 100_005, -123_456_789].map(euros), ["€0.05", "€1,000.05", "-€1,234,567.89"]);
    }
}
