//! An order and all that bears on it, in plain values. Amounts are few and round, so that limits are often met exactly.

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

pub const GOODS: usize = 3;

/// A set of three categories or allergens, a bit for each.
pub type Set = u8;

#[derive(Clone, Debug)]
pub struct Good {
    /// One bit, or none.
    pub category: Set,
    pub family: usize,
    pub price_cents: i64,
    pub deposit_cents: i64,
    pub kilos: Option<i64>,
    pub non_food: bool,
    pub retired: bool,
    /// `None` is undeclared.
    pub contains: Option<Set>,
    pub traces: Set,
    pub organic: bool,
    pub salt: Option<u8>,
    /// The count, and how much of it is waiting and committed.
    pub stock: Option<(i64, i64, i64)>,
    /// Days after the delivery.
    pub restock_in: Option<i32>,
}

#[derive(Clone, Debug)]
pub struct Terms {
    pub limit_cents: i64,
    pub budget_cents: i64,
    pub has_approver: bool,
    pub categories: Option<Set>,
    pub forbidden: Set,
    /// Each with the categories that it applies to, where none means all.
    pub organic_in: Vec<Set>,
    pub salt_in: Vec<(Set, u8, u8)>,
    pub substitute_increase_pct: Option<i64>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub good: usize,
    pub packs: i64,
    pub substitute_for: Option<usize>,
}

/// A committed order of one line, for the same day.
#[derive(Clone, Debug)]
pub struct Replaced {
    pub good: usize,
    pub packs: i64,
    pub signed: bool,
    pub by_another_agent: bool,
}

#[derive(Clone, Debug)]
pub struct Situation {
    pub goods: Vec<Good>,
    pub terms: Terms,
    pub lines: Vec<Line>,
    pub replaces: Option<Replaced>,
    pub spent_cents: i64,
    /// By family: what agents have placed alone for the day, apart from the replaced order.
    pub alone_cents: [i64; 2],
    pub seconds_to_cut_off: i64,
    pub quote_seconds_left: i64,
    pub suspended: bool,
    pub duplicate: bool,
}

fn euros(range: std::ops::Range<i64>) -> impl Strategy<Value = i64> {
    range.prop_map(|euros| euros * 100)
}

fn seldom<T: Clone + std::fmt::Debug>(usual: T, other: impl Strategy<Value = T>) -> impl Strategy<Value = T> {
    option::weighted(0.2, other).prop_map(move |other| other.unwrap_or(usual.clone()))
}

prop_compose! {
    fn good()(
        (category, family) in (prop::sample::select(&[0, 1, 1, 2, 4]), 0..2_usize),
        (price_cents, deposit_cents, kilos) in (euros(1..5), seldom(0, euros(1..2)), option::weighted(0.9, 1..3_i64)),
        (non_food, retired, organic) in (weighted(0.1), weighted(0.03), weighted(0.7)),
        (contains, traces) in (option::weighted(0.8, seldom(0, 0..8_u8)), seldom(0, 0..8_u8)),
        salt in option::weighted(0.8, 0..4_u8),
        (stock, restock_in) in (option::weighted(0.4, (0..20_i64, 0..3_i64, 0..3_i64)), option::weighted(0.3, -1..2)),
    ) -> Good {
        Good {
            category, family, price_cents, deposit_cents, kilos, non_food, retired, contains, traces, organic, salt,
            stock, restock_in,
        }
    }
}

prop_compose! {
    pub fn terms()(
        (limit_cents, budget_cents, has_approver) in (euros(0..40), euros(0..120), weighted(0.8)),
        (categories, forbidden) in (option::weighted(0.15, 0..8_u8), seldom(0, 0..8_u8)),
        organic_in in seldom(vec![], vec(0..8_u8, 1..3)),
        salt_in in seldom(vec![], vec((0..8_u8, 0..2_u8, 1..4_u8), 1..3)),
        substitute_increase_pct in option::weighted(0.8, prop::sample::select(&[0, 50, 100])),
    ) -> Terms {
        Terms {
            limit_cents, budget_cents, has_approver, categories, forbidden, organic_in, salt_in, substitute_increase_pct,
        }
    }
}

prop_compose! {
    fn line()(good in 0..GOODS, packs in 1..5_i64, substitute_for in option::weighted(0.2, 0..GOODS)) -> Line {
        Line { good, packs, substitute_for }
    }
}

prop_compose! {
    fn replaced()(good in 0..GOODS, packs in 1..5_i64, signed: bool, by_another_agent in weighted(0.2)) -> Replaced {
        Replaced { good, packs, signed, by_another_agent }
    }
}

prop_compose! {
    pub fn situation()(
        (goods, terms, lines) in (vec(good(), GOODS), terms(), vec(line(), 1..4)),
        replaces in option::weighted(0.3, replaced()),
        (spent_cents, alone_cents) in (euros(0..20), [seldom(0, euros(1..30)), seldom(0, euros(1..30))]),
        (seconds_to_cut_off, quote_seconds_left) in (seldom(3600, -1..4_i64), seldom(60, -1..4_i64)),
        (suspended, duplicate) in (weighted(0.03), weighted(0.05)),
    ) -> Situation {
        Situation {
            goods, terms, lines, replaces, spent_cents, alone_cents, seconds_to_cut_off, quote_seconds_left, suspended,
            duplicate,
        }
    }
}

impl Terms {
    /// The stricter of the two in every respect.
    pub fn and(&self, other: &Self) -> Self {
        Self {
            limit_cents: self.limit_cents.min(other.limit_cents),
            budget_cents: self.budget_cents.min(other.budget_cents),
            has_approver: self.has_approver && other.has_approver,
            categories: self.categories.into_iter().chain(other.categories).reduce(|a, b| a & b),
            forbidden: self.forbidden | other.forbidden,
            organic_in: [&self.organic_in[..], &other.organic_in].concat(),
            salt_in: [&self.salt_in[..], &other.salt_in].concat(),
            substitute_increase_pct: self.substitute_increase_pct.min(other.substitute_increase_pct),
        }
    }
}
