//! The ways that a product can answer a query, best first. Within one, plainer names come first.

use super::Fit;
use super::index::{Fact, Index, Set};
use super::postings::{Rank, intersection};
use super::query::Query;
use crate::lexicon::{Concept, KindId};

/// Wishes that are tried alone when no product meets them all.
const WISHES_TRIED_MAX: usize = 4;

/// The products that are in all of `sets`.
pub(super) struct Tier {
    pub fit: Fit,
    sets: Vec<Set>,
}

impl Tier {
    pub fn ranks<'a>(&self, index: &'a Index) -> impl Iterator<Item = Rank> + use<'a> {
        intersection(self.sets.iter().map(|&set| index.postings(set)).collect())
    }

    pub fn contains(&self, index: &Index, rank: Rank) -> bool {
        self.sets.iter().all(|&set| index.postings(set).contains(rank))
    }
}

pub(super) struct Tiers<'a> {
    index: &'a Index,
    /// What every tier demands.
    required: Vec<Set>,
    pub list: Vec<Tier>,
}

impl<'a> Tiers<'a> {
    pub fn new(index: &'a Index, required: Vec<Set>) -> Self {
        Self { index, required, list: Vec::new() }
    }

    /// Leaves out a tier that is plainly empty, or that can add nothing to an earlier one.
    pub fn add(&mut self, fit: Fit, demands: &[&[Set]]) {
        let sets = || demands.iter().copied().flatten().chain(&self.required);
        let adds_nothing = |earlier: &Tier| earlier.sets.iter().all(|set| sets().any(|own| own == set));
        if sets().all(|&set| set != Set::EMPTY) && !self.list.iter().any(adds_nothing) {
            self.list.push(Tier { fit, sets: sets().copied().collect() });
        }
    }

    pub fn answer(&mut self, query: &Query) {
        self.required.extend(&query.claims_declared_or_named);
        let best = if query.excludes { Fit::Variant } else { Fit::Exact };
        match query.kind {
            Some(kind) => self.by_kind(query, kind, best),
            None => self.by_words(query, best),
        }
    }

    fn by_words(&mut self, query: &Query, best: Fit) {
        let on_sale = [self.index.fact(Fact::OnSale)];
        if query.mentions.is_empty() && query.claims.is_empty() && query.pack.is_none() {
            return;
        }
        self.add(best, &[&on_sale, &query.mentions, query.pack.as_slice(), &query.claims_declared]);
        if !query.mentions.is_empty() {
            self.add(Fit::Variant, &[&query.mentions, &query.claims_declared]);
        }
        self.add(Fit::Variant, &[&on_sale, &query.mentions, query.pack.as_slice()]);
    }

    fn by_kind(&mut self, query: &Query, id: KindId, best: Fit) {
        let Query { essentials, wishes, spelling, mentions, claims_declared: declared, .. } = query;
        let (index, kinds) = (self.index, &self.index.lexicon.kinds);
        let (kind, pack, plain) = (&kinds[id], query.pack.as_slice(), &[query.plain]);
        let is = &[index.fact(Fact::Is(id))];
        let just = &[index.fact(Fact::IsJust(id))];
        let narrower = if just[0] == Set::EMPTY && !kind.is_broad { Fact::Is(id) } else { Fact::IsUntreated(id) };

        self.add(best, &[just, plain, essentials, wishes, pack, declared, spelling]);
        self.add(best, &[just, plain, essentials, wishes, pack, declared]);
        self.add(best, &[&[index.fact(narrower)], plain, essentials, wishes, pack, declared]);
        self.add(Fit::Variant, &[is, essentials, wishes, pack, declared]);
        self.add(Fit::Variant, &[is, essentials, wishes, declared]);
        self.add(Fit::Variant, &[is, essentials, wishes]);
        if query.has_own_words {
            self.add(Fit::Variant, &[mentions]);
        }
        if !query.doubts_kind {
            for wish in wishes.chunks(1).take(WISHES_TRIED_MAX).chain([pack, &[]]) {
                self.add(Fit::Variant, &[is, essentials, wish, declared]);
            }
            self.add(Fit::Variant, &[is, essentials]);
            if !kind.is_broad {
                self.add(Fit::StandIn, &[is]);
            }
            self.stand_ins(id, essentials);
        }
        self.add(Fit::NotTheKind, &[mentions]);
        if !query.doubts_kind && essentials.is_empty() {
            self.add(Fit::NotTheKind, &[&[index.fact(Fact::Mentions(Concept::Kind(id)))]]);
        }
    }

    /// The kinds that the lexicon names for it, and then the rest of its family.
    pub fn stand_ins(&mut self, kind: KindId, essentials: &[Set]) {
        let kind = &self.index.lexicon.kinds[kind];
        let others = kind.stand_ins.iter().map(|&other| Fact::Is(other)).chain([Fact::IsJust(kind.family)]);
        for other in others.filter(|_| !kind.is_broad) {
            self.add(Fit::StandIn, &[&[self.index.fact(other)], essentials]);
        }
    }
}
