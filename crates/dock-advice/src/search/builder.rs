//! Files one product after another under everything that is true of it.

use dock_rules::allergen::Allergen;
use dock_rules::pack::Measure;
use dock_rules::product::Product;
use foldhash::HashMap;
use strum::VariantArray;

use super::index::{EXTRAS_MAX, Fact, Label, Set, label_key};
use super::postings::Rank;
use crate::lexicon::{Classified, Concept, Lexicon, QualifierId, Reading};

#[derive(Default)]
pub(super) struct Builder {
    /// Of the product that is being added.
    pub rank: Rank,
    pub lists: Vec<Vec<Rank>>,
    pub facts: HashMap<Fact, Set>,
    pub labels: HashMap<(Label, String), Set>,
    pub words: HashMap<String, Set>,
}

impl Builder {
    pub fn add_columns(&mut self, product: &Product) {
        self.fact(Fact::OnSale);
        self.label(Label::Category, &product.category);
        self.label(Label::Family, &product.family);
        self.label(Label::Gtin, &product.gtin);
        product.brand.split(',').for_each(|brand| self.label(Label::Brand, brand));
        product.claims.iter().for_each(|claim| self.label(Label::Claim, claim));
        // So that one set holds those that declare a claim and those that only name it.
        let declared = QualifierId::claims().filter(|claim| product.claims.iter().any(|own| own == claim.get().name));
        declared.for_each(|claim| self.fact(Fact::Mentions(Concept::Qualifier(claim))));
        Allergen::VARIANTS
            .iter()
            .filter(|&&allergen| product.is_free_of(allergen))
            .for_each(|&allergen| self.fact(Fact::FreeOf(allergen)));
        if let Some(content) = product.content {
            let each = Measure { milli: content.total.milli / i64::from(content.containers.max(1)), ..content.total };
            [Fact::Pack(content.total), Fact::Size(content.total), Fact::Size(each)]
                .into_iter()
                .for_each(|fact| self.fact(fact));
        }
    }

    pub fn add_words(&mut self, lexicon: &Lexicon, reading: &Reading) {
        for &concept in &reading.said {
            self.fact(Fact::Mentions(concept));
            let broader = concept.kind().into_iter().flat_map(|kind| lexicon.kinds.lineage(kind).skip(1));
            broader.for_each(|kind| self.fact(Fact::Mentions(Concept::Kind(kind))));
        }
        reading.also.iter().for_each(|&kind| self.fact(Fact::Mentions(Concept::Kind(kind))));
        reading.terms.iter().for_each(|&term| self.fact(Fact::Spells(term)));
        for (word, _) in &reading.unknown {
            post(&mut self.lists, self.words.entry(word.clone()).or_default(), self.rank);
        }
    }

    /// `family` is the reading of the family that the wholesaler gave, which has the last word on what a product is.
    pub fn add_kinds(&mut self, lexicon: &Lexicon, Classified { reading, extras, .. }: &Classified, family: &Reading) {
        let kinds = &lexicon.kinds;
        let given = family.kind.filter(|_| family.unknown.is_empty() && family.details.is_empty());
        for kind in reading.kind.or(given).into_iter().chain(reading.also.iter().copied()) {
            self.label(Label::Group, &kinds[kind].group);
            for broader in kinds.lineage(kind) {
                self.fact(Fact::Is(broader));
                if kinds[broader].is_broad && !lexicon.is_treated(kind) {
                    self.fact(Fact::IsUntreated(broader));
                }
                if kinds[broader].family == kinds[kind].family {
                    self.fact(Fact::IsJust(broader));
                }
            }
        }
        given.into_iter().flat_map(|kind| kinds.lineage(kind)).for_each(|kind| self.fact(Fact::Is(kind)));
        (*extras..=EXTRAS_MAX).for_each(|most| self.fact(Fact::Extras(most)));
    }

    fn fact(&mut self, fact: Fact) {
        post(&mut self.lists, self.facts.entry(fact).or_default(), self.rank);
    }

    fn label(&mut self, label: Label, text: &str) {
        if !text.is_empty() {
            post(&mut self.lists, self.labels.entry(label_key(label, text)).or_default(), self.rank);
        }
    }
}

/// Adds `rank` to `set`, which gets a list of its own on first use.
fn post(lists: &mut Vec<Vec<Rank>>, set: &mut Set, rank: Rank) {
    if *set == Set::EMPTY {
        *set = Set(lists.len() as u32);
        lists.push(Vec::new());
    }
    let list = &mut lists[set.0 as usize];
    if list.last() != Some(&rank) {
        list.push(rank);
    }
}
