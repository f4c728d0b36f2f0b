//! For each thing that a search can ask, the products of which it is true.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use dock_rules::allergen::Allergen;
use dock_rules::pack::Measure;
use dock_rules::product::Product;
use dock_rules::text::letters;
use foldhash::HashMap;

use super::builder::Builder;
use super::postings::{Postings, Rank};
use super::shelves::clear_strays;
use crate::lexicon::{Classifier, Concept, KindId, Lexicon, Reading, Speller, TermId, base_forms};

pub(super) const EXTRAS_MAX: usize = 3;
/// A rarer word is no target for mending typos: it may be one itself.
const SPELLING_FROM_PRODUCTS: usize = 3;
const PREFIX_BYTES_MIN: usize = 4;
const COMPLETIONS_COMPARED: usize = 16;

/// Something that may be true of a product on sale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    OnSale,
    /// It is of this kind, or of a narrower one.
    Is(KindId),
    /// As `Is`, and of the same family: skimmed milk for milk, but not quail eggs for eggs.
    IsJust(KindId),
    /// As `Is`, and not treated: cheddar for cheese, but not smoked salmon for salmon.
    IsUntreated(KindId),
    Mentions(Concept),
    Spells(TermId),
    /// It has at most this many flavours, treatments and telling unknown words.
    Extras(usize),
    Pack(Measure),
    /// The size of the pack, or of each container in it.
    Size(Measure),
    FreeOf(Allergen),
}

/// A fact that is a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Label {
    Category,
    Group,
    Family,
    Brand,
    Claim,
    Gtin,
}

/// A set of products in the index. The first is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Set(pub u32);

impl Set {
    pub const EMPTY: Self = Self(0);

    pub fn found(self) -> Option<Self> {
        (self != Self::EMPTY).then_some(self)
    }
}

pub struct Index {
    pub(super) lexicon: Arc<Lexicon>,
    pub(super) speller: Speller,
    sets: Vec<Postings>,
    facts: HashMap<Fact, Set>,
    labels: HashMap<(Label, String), Set>,
    /// Words outside the lexicon.
    words: BTreeMap<String, Set>,
    /// From a rank to a position in the catalogue.
    positions: Vec<u32>,
    /// The other way. A retired product has none.
    ranks: Vec<Option<Rank>>,
}

impl Index {
    pub(crate) fn new(products: &[Product], lexicon: Arc<Lexicon>) -> Self {
        let mut classifier = Classifier::new(Arc::clone(&lexicon));
        let on_sale = products.iter().enumerate().filter(|(_, product)| !product.retired);
        let mut classified: Vec<_> = on_sale.map(|(at, product)| (at, product, classifier.classify(product))).collect();
        clear_strays(&lexicon.kinds, &mut classified);
        classified.sort_by_cached_key(|(_, product, one)| {
            let other_words = 2 * one.unknown_words + one.reading.details.len();
            (one.strangeness, Reverse(one.agreeing), other_words, product.name.len())
        });

        let mut builder = Builder { lists: vec![Vec::new()], ..Builder::default() };
        let (mut positions, mut ranks) = (Vec::with_capacity(classified.len()), vec![None; products.len()]);
        let mut columns = HashMap::<&str, Reading>::default();
        for (position, product, classified) in classified {
            ranks[position] = Some(builder.rank);
            positions.push(position as u32);
            builder.add_columns(product);
            for text in [&product.brand, &product.given_family] {
                builder.add_words(&lexicon, columns.entry(text).or_insert_with(|| classifier.read(text)));
            }
            builder.add_words(&lexicon, &classified.reading);
            builder.add_kinds(&lexicon, &classified, &columns[product.given_family.as_str()]);
            builder.rank += 1;
        }
        let Builder { lists, facts, labels, words, .. } = builder;
        let sets: Vec<_> = lists.into_iter().map(|ranks| Postings::new(ranks, positions.len())).collect();
        let words: BTreeMap<_, _> = words.into_iter().collect();
        let common = words.iter().filter(|(_, set)| sets[set.0 as usize].len() >= SPELLING_FROM_PRODUCTS);
        let speller = Speller::new(&lexicon, common.map(|(word, _)| word.as_str()));
        Self { lexicon, speller, sets, facts, labels, words, positions, ranks }
    }

    pub(super) fn fact(&self, fact: Fact) -> Set {
        self.facts.get(&fact).copied().unwrap_or_default()
    }

    pub(super) fn label(&self, label: Label, text: &str) -> Set {
        self.labels.get(&label_key(label, text)).copied().unwrap_or_default()
    }

    /// The products whose names have `word`, a base form of it, or else the commonest word that it begins.
    pub(super) fn word(&self, word: &str) -> Set {
        let by_base =
            || base_forms(word).filter(|base| base.len() >= PREFIX_BYTES_MIN).find_map(|base| self.words.get(&base));
        let completed = || {
            let later = self.words.range::<str, _>((Bound::Included(word), Bound::Unbounded));
            let longer = later.take_while(|(other, _)| word.len() >= PREFIX_BYTES_MIN && other.starts_with(word));
            longer.take(COMPLETIONS_COMPARED).map(|(_, set)| set).max_by_key(|set| self.postings(**set).len())
        };
        self.words.get(word).or_else(by_base).or_else(completed).copied().unwrap_or_default()
    }

    pub(super) fn postings(&self, set: Set) -> &Postings {
        &self.sets[set.0 as usize]
    }

    pub(super) fn position(&self, rank: Rank) -> usize {
        self.positions[rank as usize] as usize
    }

    pub(super) fn rank(&self, position: usize) -> Option<Rank> {
        self.ranks[position]
    }
}

/// The same GTIN is written with 8, 12, 13 or 14 digits.
pub(super) fn label_key(label: Label, text: &str) -> (Label, String) {
    (label, letters(if label == Label::Gtin { text.trim_start_matches('0') } else { text }).collect())
}
