//! What a product must be, whatever its name.

use std::collections::BTreeSet;

use dock_rules::allergen::Allergen;
use dock_rules::pack::Measure;

use super::index::{Fact, Index, Label, Set};

#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// A category; failing that, a kind in any language, a family or a group of the lexicon.
    pub category: Option<String>,
    pub brand: Option<String>,
    pub required_claims: Vec<String>,
    pub forbidden_allergens: BTreeSet<Allergen>,
    pub pack_size: Option<Measure>,
}

impl Filter {
    /// A product passes if it is in all of these.
    pub(super) fn sets(&self, index: &Index) -> Vec<Set> {
        let category = self.category.iter().map(|name| category(index, name).unwrap_or_default());
        category
            .chain(self.brand.iter().map(|name| brand(index, name)).collect::<Vec<_>>().concat())
            .chain(self.required_claims.iter().map(|claim| index.label(Label::Claim, claim)))
            .chain(self.forbidden_allergens.iter().map(|&allergen| index.fact(Fact::FreeOf(allergen))))
            .chain(self.pack_size.map(|size| index.fact(Fact::Pack(size))))
            .collect()
    }
}

fn category(index: &Index, name: &str) -> Option<Set> {
    let kind = || {
        let reading = index.lexicon.read(name);
        let kind = reading.kind.filter(|_| reading.unknown.is_empty() && reading.details.is_empty())?;
        index.fact(Fact::Is(kind)).found()
    };
    let labelled = |label| index.label(label, name).found();
    labelled(Label::Category).or_else(kind).or_else(|| labelled(Label::Family)).or_else(|| labelled(Label::Group))
}

/// A list without a brand column has its brands in the names.
fn brand(index: &Index, name: &str) -> Vec<Set> {
    if let Some(set) = index.label(Label::Brand, name).found() {
        return vec![set];
    }
    let reading = index.lexicon.read(name);
    let terms = reading.terms.iter().map(|&term| index.fact(Fact::Spells(term)));
    let sets: Vec<_> = terms.chain(reading.unknown.iter().map(|(word, _)| index.word(word))).collect();
    if sets.is_empty() { vec![Set::EMPTY] } else { sets }
}
