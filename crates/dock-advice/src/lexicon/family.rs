//! A product's kind, and the family that follows from it.

use std::sync::Arc;

use dock_rules::pack::Unit;
use dock_rules::product::Product;
use dock_rules::text::normalised;

use super::mentions::Splits;
use super::tokens::{Class, folded, tokens};
use super::{Concept, Lexicon, Place, Reading, Role, Weight};

/// As in `Pirkka Parhaat`. Further unknown words say what the product is.
const BRAND_WORDS_MAX: usize = 2;
/// A longer unknown word is likely a compound that names the product.
const BRAND_LETTERS_MAX: usize = 11;
/// Categories where a fruit in a name is a flavour.
const FLAVOURED_GROUPS: [&str; 3] = ["sweets", "drinks", "alcohol"];

/// Reads many products, and remembers their words.
pub struct Classifier {
    lexicon: Arc<Lexicon>,
    splits: Splits,
}

/// What a product's names say together.
pub(crate) struct Classified {
    /// The clearest reading, with the words and concepts of the others added.
    pub reading: Reading,
    /// Flavours, treatments and unknown words that may make it more than the plain kind.
    pub extras: usize,
    /// As `extras`, but weighted: frozen is nearer to the plain kind than powdered or doubtful is.
    pub strangeness: usize,
    /// Words outside the lexicon, apart from the brand.
    pub unknown_words: usize,
    /// How many of its names give this kind.
    pub agreeing: usize,
    is_certain: bool,
}

impl Classifier {
    pub fn new(lexicon: Arc<Lexicon>) -> Self {
        Self { lexicon, splits: Splits::default() }
    }

    /// The family that rules go by. They let a family's products replace each other, so any doubt keeps them apart.
    pub fn family(&mut self, product: &Product) -> String {
        let given = normalised(&product.given_family);
        if !given.is_empty() {
            return given;
        }
        let Classified { reading, is_certain, .. } = self.classify(product);
        let lexicon = &self.lexicon;
        match reading.kind.map(|kind| &lexicon.kinds[kind]) {
            Some(kind) if is_certain && !kind.is_broad => {
                let mut words: Vec<_> = lexicon.extras(&reading).map(|extra| lexicon.name_of(extra)).collect();
                words.sort_unstable();
                words.push(&lexicon.kinds[kind.family].name);
                normalised(&words.join(" "))
            }
            // A name of marks alone must not share a family with every other such name.
            _ => {
                Some(without_pack(&product.name)).filter(|name| !name.is_empty()).unwrap_or_else(|| product.id.clone())
            }
        }
    }

    pub(crate) fn read(&mut self, text: &str) -> Reading {
        self.lexicon.read_with(text, &mut self.splits)
    }

    pub(crate) fn classify(&mut self, product: &Product) -> Classified {
        let brand = folded(&product.brand);
        let mut all: Vec<_> = product.names().map(|name| self.classify_name(name, &brand, product)).collect();
        let kinds = &self.lexicon.kinds;
        let agreeing = |one: &Classified| {
            let agrees =
                |other: &&Classified| one.reading.kind.zip(other.reading.kind).is_some_and(|(a, b)| kinds.is_a(a, b));
            all.iter().filter(agrees).count()
        };
        let best =
            (0..all.len()).min_by_key(|&at| (usize::MAX - agreeing(&all[at]), all[at].extras, all[at].unknown_words));
        let Some(best) = best else { return self.classify_name("", "", product) };
        let agreeing = agreeing(&all[best]);
        let mut best = Classified { agreeing, ..all.swap_remove(best) };
        for Classified { reading: other, .. } in all {
            let differs = other.kind.zip(best.reading.kind).is_some_and(|(other, best)| !kinds.is_a(best, other));
            best.is_certain &= !differs;
            best.reading.said.extend(other.said);
            best.reading.terms.extend(other.terms);
            best.reading.unknown.extend(other.unknown);
        }
        best
    }

    fn classify_name(&mut self, name: &str, brand: &str, product: &Product) -> Classified {
        let mut reading = self.read(name);
        if self.is_flavour(&reading, product) {
            (reading.kind, reading.also) = (None, Vec::new());
        }
        let is_brand = |word: &str| brand.split(|c: char| !c.is_alphanumeric()).any(|own| own == word);
        let unknown = || reading.unknown.iter().filter(|(word, place)| *place != Place::Figure && !is_brand(word));
        let is_ingredient = reading.kind.is_some_and(|kind| self.lexicon.kinds[kind].weight < Weight::Made);
        let is_long = |word: &str| word.chars().count() > BRAND_LETTERS_MAX;
        let is_telling = |(word, place): &&(String, Place)| {
            matches!(place, Place::Modifying | Place::Modified) || (is_ingredient && is_long(word))
        };
        let unknown_words = unknown().count();
        let kind = reading.kind.map(|kind| &self.lexicon.kinds[kind]);
        // Every drink and sweet comes in fruit flavours, under names that no lexicon knows.
        let may_be_flavour = kind.is_some_and(|kind| kind.is_fruit())
            && unknown().filter(|(_, place)| *place == Place::Leading).count() > 1;
        let is_tinned = reading.is_drained && kind.is_some_and(|kind| kind.is_greengrocery());
        let is_doubtful =
            may_be_flavour || is_tinned || (is_ingredient && (reading.is_aside || unknown_words > BRAND_WORDS_MAX + 1));
        let is_brand_only = unknown_words <= if brand.is_empty() { BRAND_WORDS_MAX } else { 0 }
            && unknown().all(|(word, place)| *place == Place::Leading && !is_long(word));
        let extras =
            self.lexicon.extras(&reading).count() + unknown().filter(is_telling).count() + usize::from(is_doubtful);
        let is_preparation = |extra: &Concept| extra.role() == Some(Role::Prepares);
        let preparations = self.lexicon.extras(&reading).filter(is_preparation).count();
        // A bare herb may be fresh or dried, and the names of dishes are used loosely.
        let is_vague = kind.is_some_and(|kind| kind.group == "meals" || (kind.group == "herbs" && extras == 0));
        Classified {
            extras,
            strangeness: 2 * (extras + usize::from(is_doubtful && !is_tinned)) - preparations,
            is_certain: is_brand_only && !is_vague && !is_doubtful && !reading.is_aside && !reading.excludes,
            unknown_words,
            agreeing: 1,
            reading,
        }
    }

    /// Whether other facts show that the ingredient in a name is only a flavour or a scent.
    fn is_flavour(&mut self, reading: &Reading, product: &Product) -> bool {
        let kinds = &self.lexicon.kinds;
        let Some(kind) = reading.kind.map(|kind| &kinds[kind]).filter(|kind| kind.weight < Weight::Made) else {
            return false;
        };
        let is_fresh = kind.is_animal() || kind.is_fruit() || kind.group == "herbs";
        let is_liquid = product.content.is_some_and(|content| content.total.unit == Unit::Litre);
        let mut is_shelved_as_flavoured = || {
            let shelf = self.lexicon.read_with(&product.category, &mut self.splits).kind;
            shelf.is_some_and(|shelf| FLAVOURED_GROUPS.contains(&kinds[shelf].group.as_str()))
        };
        let is_afterthought = kind.weight == Weight::Produce && reading.is_aside && reading.unknown.len() > 1;
        product.non_food
            || is_afterthought
            || (is_fresh && kind.group != "eggs" && (is_liquid || is_shelved_as_flavoured()))
    }
}

fn without_pack(name: &str) -> String {
    let name = name.to_lowercase();
    let words: Vec<_> =
        tokens(&name).iter().filter(|token| token.class != Class::Pack).map(|token| token.text).collect();
    normalised(&words.join(" "))
}
