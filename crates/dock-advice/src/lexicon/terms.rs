//! Every word that the lexicon knows, and how a word of a name is made of them.

use std::ops::Index;

use foldhash::HashMap;

use super::Concept;
use super::inflection::{ENGLISH, Form, Languages, bases};
use super::qualifiers::Role;

const PART_LETTERS_MIN: usize = 3;
/// A shorter part counts only if the rest of its compound is known too: `ost` ends `frukost` by chance.
const SURE_PART_LETTERS_MIN: usize = 4;
/// Longer than any real compound. It bounds the search for a split.
const COMPOUND_BYTES_MAX: usize = 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TermId(u32);

pub(super) struct Term {
    pub text: Box<str>,
    pub languages: Languages,
    /// None for a word that occurs only inside longer names.
    pub meaning: Option<Concept>,
}

/// A word, or one part of a compound.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub term: Option<TermId>,
    pub is_oblique: bool,
    /// Where it ends in its word.
    pub end: usize,
}

#[derive(Default)]
pub(super) struct Terms {
    all: Vec<Term>,
    by_text: HashMap<Box<str>, TermId>,
}

impl Terms {
    /// The first meaning given to a word stays.
    pub fn add(&mut self, text: &str, languages: Languages, meaning: Option<Concept>) -> TermId {
        let id = *self.by_text.entry(text.into()).or_insert_with(|| {
            self.all.push(Term { text: text.into(), languages, meaning });
            TermId(self.all.len() as u32 - 1)
        });
        let term = &mut self.all[id.0 as usize];
        if term.meaning == meaning {
            term.languages |= languages;
        }
        id
    }

    pub fn iter(&self) -> impl Iterator<Item = (TermId, &Term)> {
        (0..).map(TermId).zip(&self.all)
    }

    pub fn exactly(&self, text: &str) -> Option<TermId> {
        self.by_text.get(text).copied()
    }

    /// The term that `word` is, or is a form of in one of `languages`.
    pub fn inflected(&self, word: &str, languages: Languages) -> Option<TermId> {
        let by_base = || bases(word, false).iter().find_map(|base| self.within(&base.text, base.languages & languages));
        self.exactly(word).or_else(by_base)
    }

    fn within(&self, text: &str, languages: Languages) -> Option<TermId> {
        self.exactly(text).filter(|&id| self[id].languages & languages != 0 && !self.is_grammar(id))
    }

    /// Such as `and` or `med`, which neither inflect nor form compounds.
    fn is_grammar(&self, id: TermId) -> bool {
        let role = self[id].meaning.and_then(Concept::role);
        matches!(role, Some(Role::Noise | Role::With | Role::Without)) && self[id].text.len() < 5
    }

    /// The parts of `word`, from left to right.
    pub fn split(&self, word: &str) -> Vec<Part> {
        match self.exactly(word) {
            None if word.len() <= COMPOUND_BYTES_MAX => self.split_from(word, 0, false),
            term => vec![Part { term, is_oblique: false, end: word.len() }],
        }
    }

    /// The parts of a compound that is a term itself.
    pub fn split_term(&self, word: &str) -> Vec<Part> {
        self.split_from(word, PART_LETTERS_MIN, false)
    }

    /// A compound is what its last part is, so the longest known ending goes first.
    fn split_from(&self, word: &str, skipped_letters: usize, is_link: bool) -> Vec<Part> {
        let bases = bases(word, is_link);
        let starts = word.char_indices().enumerate().skip(skipped_letters);
        for (_, (start, _)) in starts.filter(|&(letters, _)| letters == 0 || letters >= PART_LETTERS_MIN) {
            for base in &bases {
                let ending = base.text.get(start..).filter(|ending| ending.len() >= PART_LETTERS_MIN);
                let Some(term) = ending.and_then(|ending| self.within(ending, base.languages)) else { continue };
                let mut parts = if start == 0 { Vec::new() } else { self.split_from(&word[..start], 0, true) };
                if parts.iter().all(|part| part.term.is_some()) || self.is_sure_part(term) {
                    parts.push(Part { term: Some(term), is_oblique: base.form == Form::Oblique, end: word.len() });
                    return parts;
                }
            }
        }
        let part = |term, end| Part { term, is_oblique: false, end };
        let mut ends = word.char_indices().rev().skip(PART_LETTERS_MIN - 1).map(|(end, _)| end);
        let known_start =
            ends.find_map(|end| Some(part(Some(self.exactly(&word[..end]).filter(|&id| self.is_sure_part(id))?), end)));
        known_start.into_iter().chain([part(None, word.len())]).collect()
    }

    /// English writes its compounds apart, so an English word inside an unknown one is there by chance.
    fn is_sure_part(&self, id: TermId) -> bool {
        let term = &self[id];
        term.meaning.is_some() && term.languages != ENGLISH && term.text.chars().count() >= SURE_PART_LETTERS_MIN
    }
}

impl Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.all[id.0 as usize]
    }
}
