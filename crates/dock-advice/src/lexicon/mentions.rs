//! From tokens to what they mention: compounds are split, and names of several words are joined.

use foldhash::HashMap;

use super::inflection::{ANY_LANGUAGE, Languages};
use super::qualifiers::Role;
use super::terms::{Part, TermId};
use super::tokens::{Class, Gap, Token};
use super::{Concept, Lexicon};

/// The parts of words seen before. A catalogue repeats its words many times over.
pub(super) type Splits = HashMap<Box<str>, Vec<Part>>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Mention<'a> {
    /// As written, or the base form of a known word.
    pub text: &'a str,
    pub term: Option<TermId>,
    pub meaning: Option<Concept>,
    pub languages: Languages,
    pub class: Class,
    pub gap: Gap,
    pub is_oblique: bool,
}

impl Mention<'_> {
    pub fn role(&self) -> Option<Role> {
        self.meaning?.role()
    }

    pub fn is_unknown(&self) -> bool {
        self.meaning.is_none() && matches!(self.class, Class::Word | Class::Number)
    }
}

impl Lexicon {
    /// A mention for each word, or each part of a compound.
    pub(super) fn parts<'a>(&'a self, tokens: &[Token<'a>], splits: &mut Splits) -> Vec<Mention<'a>> {
        let mut parts = Vec::with_capacity(tokens.len() + 4);
        let mut pair = String::new();
        let mut tokens = tokens.iter().peekable();
        while let Some(&token) = tokens.next() {
            // People write compounds apart: `peruna muusi`.
            let joined = tokens.peek().filter(|next| next.gap < Gap::Break).and_then(|next| {
                pair.clear();
                pair.extend([token.text, next.text]);
                self.terms
                    .exactly(&pair)
                    .filter(|&term| self.terms[term].meaning.is_some_and(|m| m.role() != Some(Role::Noise)))
            });
            if let Some(term) = joined {
                tokens.next();
                parts.push(self.mention(token, Some(term), false));
            } else if token.class != Class::Word {
                parts.push(self.mention(token, None, false));
            } else if let Some(split) = splits.get(token.text) {
                parts.extend(self.parts_of(token, split));
            } else {
                let split = self.terms.split(token.text);
                parts.extend(self.parts_of(token, &split));
                splits.insert(token.text.into(), split);
            }
        }
        parts
    }

    pub(super) fn parts_of<'a>(&'a self, word: Token<'a>, split: &[Part]) -> impl Iterator<Item = Mention<'a>> {
        split.iter().scan(0, move |start, part| {
            let gap = if *start == 0 { word.gap } else { Gap::None };
            let text = &word.text[std::mem::replace(start, part.end)..part.end];
            Some(self.mention(Token { text, gap, ..word }, part.term, part.is_oblique))
        })
    }

    fn mention<'a>(
        &'a self,
        Token { text, gap, class }: Token<'a>,
        term: Option<TermId>,
        is_oblique: bool,
    ) -> Mention<'a> {
        let (text, meaning, languages) = match term.map(|term| &self.terms[term]) {
            Some(term) => (&*term.text, term.meaning, term.languages),
            None => (text, None, ANY_LANGUAGE),
        };
        Mention { text, term, meaning, languages, class, gap, is_oblique }
    }

    /// `parts`, with each name of several words as one mention.
    pub(super) fn joined<'a>(&self, mut parts: &[Mention<'a>]) -> Vec<Mention<'a>> {
        let mut mentions = Vec::with_capacity(parts.len());
        while let Some(&first) = parts.first() {
            let mut phrases = first.term.and_then(|term| self.phrases.get(&term)).into_iter().flatten();
            let found = phrases.find_map(|phrase| {
                let run = parts.get(1..phrase.terms.len())?;
                let matches = |(part, &term): (&Mention, _)| part.term == Some(term) && part.gap < Gap::Break;
                run.iter().zip(&phrase.terms[1..]).all(matches).then_some((phrase, run.last()?.is_oblique))
            });
            mentions.push(found.map_or(first, |(phrase, is_oblique)| Mention {
                meaning: Some(phrase.meaning),
                languages: phrase.languages,
                is_oblique,
                ..first
            }));
            parts = &parts[found.map_or(1, |(phrase, _)| phrase.terms.len())..];
        }
        mentions
    }
}
