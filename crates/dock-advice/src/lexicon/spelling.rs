//! Mends typos. A word that the lexicon knows is never changed, so `mjölk` cannot become `mjöl`.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::inflection::{ANY_LANGUAGE, bases};
use super::tokens::{Class, folded, tokens};
use super::{Concept, Lexicon};

const LETTERS_MIN: usize = 4;
/// A shorter word is one edit from too many others, so only swapped letters and missing dots are mended.
const ONE_EDIT_FROM_LETTERS: usize = 5;
const TWO_EDITS_FROM_LETTERS: usize = 10;
/// Bounds the work that one query can cause.
const WORDS_MENDED_MAX: usize = 4;

struct Known {
    /// Without dots and rings, which a foreign keyboard lacks.
    plain: Box<str>,
    letters: u32,
    text: Box<str>,
    meaning: Option<Concept>,
}

impl Known {
    fn new(text: &str, meaning: Option<Concept>) -> Self {
        let plain = text.replace(['ä', 'å'], "a").replace('ö', "o");
        let letters = plain.bytes().fold(0, |set, letter| set | 1 << (letter % 32));
        Self { plain: plain.into(), letters, text: text.into(), meaning }
    }

    /// Typos seldom touch the first letter, and words that differ in it are mostly different words.
    fn shelf(&self) -> (Option<u8>, usize) {
        (self.plain.bytes().next(), self.plain.len())
    }
}

pub(crate) struct Speller {
    /// In the order of their shelves.
    known: Vec<Known>,
}

impl Speller {
    /// For the lexicon's words, and `others` such as brands.
    pub fn new<'a>(lexicon: &Lexicon, others: impl Iterator<Item = &'a str>) -> Self {
        let terms = lexicon.terms.iter().map(|(_, term)| Known::new(&term.text, term.meaning));
        let all =
            terms.chain(others.filter(|word| lexicon.terms.exactly(word).is_none()).map(|word| Known::new(word, None)));
        let mut known: Vec<_> = all.filter(|known| known.plain.len() >= LETTERS_MIN - 1).collect();
        known.sort_by_key(Known::shelf);
        Self { known }
    }

    /// `text` with the words mended that hold one of `suspects`, or nothing if none could be.
    pub fn mend(&self, lexicon: &Lexicon, text: &str, suspects: &[&str]) -> Option<String> {
        let text = folded(text);
        let mut mended = Cow::from(&text);
        let words = tokens(&text).into_iter().filter(|token| token.class == Class::Word).map(|token| token.text);
        let suspected = words.filter_map(|word| Some((word, *suspects.iter().find(|part| word.contains(**part))?)));
        for (word, part) in suspected.take(WORDS_MENDED_MAX) {
            if lexicon.terms.inflected(word, ANY_LANGUAGE).is_some_and(|term| lexicon.terms[term].meaning.is_some()) {
                continue;
            }
            let of_part = || Some(word.replacen(part, self.nearest(part).filter(|_| part != word)?, 1));
            if let Some(right) = self.nearest(word).map(str::to_owned).or_else(of_part) {
                mended = mended.replacen(word, &right, 1).into();
            }
        }
        (*mended != text).then(|| mended.into_owned())
    }

    /// The one word that is nearest to `word`, or else to a base form of it.
    fn nearest(&self, word: &str) -> Option<&str> {
        let mut near = self.near(word);
        if near.is_empty() && word.len() > ONE_EDIT_FROM_LETTERS + 1 {
            let mut bases = bases(word, false);
            bases.sort_by_key(|base| Reverse(base.text.len()));
            near = bases.iter().map(|base| self.near(&base.text)).find(|near| !near.is_empty())?;
        }
        let &(edits, best) = near.iter().min_by_key(|(edits, known)| (*edits, known.meaning.is_none()))?;
        let is_rival =
            |(own, known): &(usize, &Known)| *own == edits && known.meaning.is_some() && known.meaning != best.meaning;
        (!near.iter().any(is_rival)).then_some(&best.text)
    }

    fn near(&self, word: &str) -> Vec<(usize, &Known)> {
        let typed = Known::new(word, None);
        let (first, length) = typed.shelf();
        let edits_max = if length < TWO_EDITS_FROM_LETTERS { 1 } else { 2 };
        let (spread, letters_apart) =
            if length < ONE_EDIT_FROM_LETTERS { (0, 0) } else { (edits_max, 2 * edits_max as u32) };
        let from = self.known.partition_point(|known| known.shelf() < (first, length - spread));
        let to = self.known.partition_point(|known| known.shelf() <= (first, length + spread));
        let alike =
            self.known[from..to].iter().filter(|known| (known.letters ^ typed.letters).count_ones() <= letters_apart);
        // A `peeler` is no typo for `peeled`.
        let keeps_ending = |known: &&Known| {
            known.meaning.and_then(Concept::role).is_none() || known.plain.bytes().last() == typed.plain.bytes().last()
        };
        let measured =
            alike.filter(keeps_ending).map(|known| (strsim::osa_distance(&typed.plain, &known.plain), known));
        measured.filter(|&(edits, _)| edits == 0 || (edits <= edits_max && length >= LETTERS_MIN)).collect()
    }
}
