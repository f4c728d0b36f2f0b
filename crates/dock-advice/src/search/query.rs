//! A buyer's words as sets of products.

use dock_rules::reading::read_pack_in_name;

use super::index::{EXTRAS_MAX, Fact, Index, Label, Set};
use crate::lexicon::{Concept, KindId, Place, Reading};

/// A word in this few names may be the wholesaler's own typo, unless it looks like a brand: short, and on its own.
const MISSPELT_PRODUCTS_MAX: usize = 2;
const MISSPELT_BYTES_MIN: usize = 8;

#[derive(Default)]
pub(super) struct Query {
    pub kind: Option<KindId>,
    /// Flavours, treatments and unknown modifiers. Without them a product is another food.
    pub essentials: Vec<Set>,
    /// Brands, cuts and other words. Without them a product is a variant.
    pub wishes: Vec<Set>,
    pub pack: Option<Set>,
    /// The very words, which tell a brand from its kind where the lexicon has both as names.
    pub spelling: Vec<Set>,
    /// Everything that the words name, whatever the product is.
    pub mentions: Vec<Set>,
    pub claims: Vec<String>,
    pub claims_declared: Vec<Set>,
    pub claims_declared_or_named: Vec<Set>,
    /// Products with no more extras than were asked for.
    pub plain: Set,
    /// It has a word that the lexicon lacks, and so may name a product outright.
    pub has_own_words: bool,
    /// It may be for something else than its kind: a `potato peeler`, or `motor oil`.
    pub doubts_kind: bool,
    /// It rules something out, which names cannot vouch for.
    pub excludes: bool,
}

impl Query {
    pub fn new(index: &Index, text: &str) -> Self {
        let lexicon = &index.lexicon;
        let reading = read_mended(index, text);
        let mentioning = |concept: Concept| index.fact(Fact::Mentions(concept));
        let claims = || reading.said.iter().filter_map(|&concept| Some((concept, concept.claim()?)));
        let pack = reading.has_pack.then(|| read_pack_in_name(text)).flatten();
        let mut query = Self {
            kind: reading.kind,
            pack: pack.map(|content| index.fact(Fact::Size(content.total))),
            spelling: reading.terms.iter().map(|&term| index.fact(Fact::Spells(term))).collect(),
            mentions: reading
                .named
                .iter()
                .filter(|concept| concept.claim().is_none())
                .copied()
                .map(mentioning)
                .collect(),
            claims: claims().map(|(_, claim)| claim.to_owned()).collect(),
            claims_declared: claims().map(|(_, claim)| index.label(Label::Claim, claim)).collect(),
            claims_declared_or_named: claims().map(|(concept, _)| mentioning(concept)).collect(),
            excludes: reading.excludes,
            ..Self::default()
        };
        let extras: Vec<_> = lexicon.extras(&reading).collect();
        for &detail in reading.details.iter().filter(|detail| detail.claim().is_none()) {
            if extras.contains(&detail) { &mut query.essentials } else { &mut query.wishes }.push(mentioning(detail));
        }
        let is_broad = reading.kind.is_some_and(|kind| lexicon.kinds[kind].is_broad);
        let mut extras = extras.len();
        for (word, place) in &reading.unknown {
            let set = index.word(word);
            let modifies = *place == Place::Modifying;
            query.mentions.push(set);
            query.has_own_words = true;
            query.doubts_kind |= set == Set::EMPTY && (*place == Place::Modified || (modifies && is_broad));
            extras += usize::from(modifies || *place == Place::Modified);
            if modifies && is_broad { &mut query.essentials } else { &mut query.wishes }.push(set);
        }
        query.plain = index.fact(Fact::Extras(extras.min(EXTRAS_MAX)));
        query
    }
}

fn read_mended(index: &Index, text: &str) -> Reading {
    let reading = index.lexicon.read(text);
    let is_suspect = |(word, place): &&(String, Place)| {
        let products_max =
            if word.len() >= MISSPELT_BYTES_MIN || *place == Place::Modifying { MISSPELT_PRODUCTS_MAX } else { 0 };
        index.postings(index.word(word)).len() <= products_max
    };
    let suspects: Vec<_> = reading.unknown.iter().filter(is_suspect).map(|(word, _)| word.as_str()).collect();
    if suspects.is_empty() {
        return reading;
    }
    let Some(mended) = index.speller.mend(&index.lexicon, text, &suspects) else { return reading };
    let mended = index.lexicon.read(&mended);
    // A rare word that is in the catalogue is given up only for another kind that is sold.
    let is_sold =
        mended.kind != reading.kind && mended.kind.is_some_and(|kind| index.fact(Fact::Is(kind)) != Set::EMPTY);
    if is_sold || suspects.iter().any(|word| index.word(word) == Set::EMPTY) { mended } else { reading }
}
