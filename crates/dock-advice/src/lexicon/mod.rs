//! What the words for food mean, in English, Finnish and Swedish.
//!
//! Text becomes tokens, words are split into known terms, runs of terms become mentions of concepts, and one mention
//! is chosen as the kind. Products and queries are read alike, which is how they meet across languages.

mod entry;
mod family;
mod head;
mod inflection;
mod kinds;
mod mentions;
mod qualifiers;
mod reading;
mod recipes;
mod spelling;
mod terms;
mod tokens;

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;

pub use self::entry::Entry;
pub(crate) use self::family::Classified;
pub use self::family::Classifier;
pub(crate) use self::inflection::base_forms;
use self::inflection::{ANY_LANGUAGE, ENGLISH, FINNISH, Languages, SWEDISH};
pub(crate) use self::kinds::{KindId, Kinds, Weight};
pub(crate) use self::qualifiers::{QualifierId, Role};
pub(crate) use self::reading::{Place, Reading};
use self::recipes::Recipes;
pub(crate) use self::spelling::Speller;
pub(crate) use self::terms::TermId;
use self::terms::Terms;
pub(crate) use self::tokens::folded;
use self::tokens::tokens;

/// What a word means, whatever its language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Concept {
    Kind(KindId),
    Qualifier(QualifierId),
}

impl Concept {
    pub fn kind(self) -> Option<KindId> {
        if let Self::Kind(kind) = self { Some(kind) } else { None }
    }

    pub fn role(self) -> Option<Role> {
        if let Self::Qualifier(qualifier) = self { Some(qualifier.get().role) } else { None }
    }

    /// As mandates name it.
    pub fn claim(self) -> Option<&'static str> {
        match self {
            Self::Qualifier(qualifier) if qualifier.get().role == Role::Claim => Some(qualifier.get().name),
            _ => None,
        }
    }
}

/// One way to say a concept.
struct Name {
    words: Vec<String>,
    languages: Languages,
    meaning: Concept,
}

impl Name {
    fn new(text: &str, languages: Languages, meaning: Concept) -> Self {
        Self { words: tokens(&folded(text)).iter().map(|token| token.text.to_owned()).collect(), languages, meaning }
    }
}

/// A name of several words.
struct Phrase {
    terms: Vec<TermId>,
    languages: Languages,
    meaning: Concept,
}

pub struct Lexicon {
    pub(crate) kinds: Kinds,
    terms: Terms,
    /// By their first term, longest first.
    phrases: HashMap<TermId, Vec<Phrase>>,
    recipes: Recipes,
}

static BUILT_IN: LazyLock<Arc<Lexicon>> = LazyLock::new(|| Arc::new(Lexicon::build(&[])));

impl Lexicon {
    /// The built-in lexicon, extended by a wholesaler's `own` entries.
    pub fn with(own: &[Entry]) -> Arc<Self> {
        if own.is_empty() { Arc::clone(&BUILT_IN) } else { Arc::new(Self::build(own)) }
    }

    fn build(own: &[Entry]) -> Self {
        let kinds = Kinds::new(Entry::built_in().iter().chain(own));
        let qualifiers = QualifierId::all().flat_map(|id| {
            id.get().words.iter().map(move |word| Name::new(word, ANY_LANGUAGE, Concept::Qualifier(id)))
        });
        // Where two names are spelt alike, the earlier wins.
        let names: Vec<_> = qualifiers.chain(names(own, &kinds)).chain(names(Entry::built_in(), &kinds)).collect();
        let mut lexicon =
            Self { kinds, terms: Terms::default(), phrases: HashMap::default(), recipes: Recipes::default() };
        for name in &names {
            if let [word] = name.words.as_slice() {
                lexicon.terms.add(word, name.languages, Some(name.meaning));
            }
        }
        names.iter().filter(|name| name.words.len() > 1).for_each(|name| lexicon.add_phrase(name));
        lexicon.phrases.values_mut().for_each(|phrases| phrases.sort_by_key(|phrase| Reverse(phrase.terms.len())));
        lexicon.recipes = Recipes::new(&lexicon, &names);
        lexicon
    }

    fn add_phrase(&mut self, &Name { ref words, languages, meaning }: &Name) {
        let mut term = |word: &String| match self.terms.inflected(word, languages) {
            Some(known) if self.terms[known].meaning.is_some() => known,
            _ => self.terms.add(word, languages, None),
        };
        let terms: Vec<_> = words.iter().map(&mut term).collect();
        self.phrases.entry(terms[0]).or_default().push(Phrase { terms, languages, meaning });
    }

    pub(crate) fn name_of(&self, concept: Concept) -> &str {
        match concept {
            Concept::Kind(kind) => &self.kinds[kind].name,
            Concept::Qualifier(qualifier) => qualifier.get().name,
        }
    }
}

/// Finnish first: to a Finnish wholesaler, `paprika` is the vegetable.
fn names<'a>(entries: &'a [Entry], kinds: &'a Kinds) -> impl Iterator<Item = Name> + 'a {
    type Column = fn(&Entry) -> &String;
    let columns: [(Languages, Column); 4] =
        [(FINNISH, |e| &e.fi), (ENGLISH, |e| &e.kind), (ENGLISH, |e| &e.en), (SWEDISH, |e| &e.sv)];
    columns.into_iter().flat_map(move |(language, column)| {
        entries.iter().filter_map(|entry| Some((entry, kinds.named(&entry.kind)?))).flat_map(move |(entry, kind)| {
            entry::items(column(entry)).map(move |name| Name::new(name, language, Concept::Kind(kind)))
        })
    })
}
