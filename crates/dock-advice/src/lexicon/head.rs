//! Which of the kinds that a name mentions is the product.

use std::cmp::Reverse;

use super::inflection::{ENGLISH, FINNISH};
use super::kinds::{KindId, Kinds, Weight};
use super::mentions::Mention;
use super::qualifiers::Role;
use super::tokens::{Class, Gap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Main,
    /// After `with` or `in`, or before `flavoured`.
    Aside,
    /// After `without`.
    Absent,
}

pub(super) fn scopes(mentions: &[Mention]) -> Vec<Scope> {
    let mut scope = Scope::Main;
    let scope_of = |(at, mention): (usize, &Mention)| {
        if mention.gap == Gap::Break || mention.class == Class::Pack {
            scope = Scope::Main;
        }
        match mention.role() {
            // At the start it is part of a brand, or of a request: `for the salad`.
            Some(Role::With) if at > 0 => scope = Scope::Aside,
            Some(Role::Without) => scope = Scope::Absent,
            _ => {}
        }
        let is_flavour =
            mentions.get(at + 1).is_some_and(|next| next.role() == Some(Role::Flavoured) && next.gap < Gap::Break);
        if is_flavour && scope == Scope::Main { Scope::Aside } else { scope }
    };
    mentions.iter().enumerate().map(scope_of).collect()
}

/// The position of the mention that names the product, and its kind.
pub(super) fn head(kinds: &Kinds, mentions: &[Mention], scopes: &[Scope]) -> Option<(usize, KindId)> {
    let main = || {
        let in_main = mentions.iter().enumerate().filter(|&(at, _)| scopes[at] == Scope::Main);
        in_main.filter_map(|(at, mention)| Some((at, mention.meaning?.kind()?)))
    };
    let (at, kind) = main().filter(|&(at, _)| !is_modifier(kinds, mentions, at)).min_by_key(|&(at, kind)| {
        let segment = mentions[1..=at].iter().filter(|mention| mention.gap == Gap::Break).count();
        // A Finnish name's English words are brands and flavours.
        (is_oblique(mentions, at), segment, Reverse(kinds[kind].weight), mentions[at].languages == ENGLISH, at)
    })?;
    // `Juusto, cheddar` is cheddar, but a mix of two cheeses is neither of them.
    let mut narrower = main().map(|(_, other)| other).filter(|&other| other != kind && kinds.is_a(other, kind));
    let first = narrower.next().unwrap_or(kind);
    let narrowest =
        narrower.try_fold(first, |a, b| [(a, b), (b, a)].into_iter().find(|&(a, b)| kinds.is_a(a, b)).map(|(a, _)| a));
    Some((at, narrowest.unwrap_or(kind)))
}

/// In a case that describes something else, unless that is only a cut: `lohen filee`.
pub(super) fn is_oblique(mentions: &[Mention], at: usize) -> bool {
    let word_end = mentions[at + 1..].iter().take_while(|next| next.gap == Gap::None).last();
    let mut next_word = mentions[at + 1..].chunk_by(|_, part| part.gap == Gap::None).take(1).flatten();
    let is_cut = next_word.any(|part| part.role() == Some(Role::Prepares));
    word_end.map_or(mentions[at].is_oblique && !is_cut, |end| end.is_oblique)
}

/// Whether a later part of the same compound names the thing: `maito` in `maitosuklaa`, or `milk` in `milk chocolate`.
fn is_modifier(kinds: &Kinds, mentions: &[Mention], at: usize) -> bool {
    let is_english = |mention: &Mention| mention.languages & (ENGLISH | FINNISH) == ENGLISH;
    let names_a_thing = |next: &Mention| next.class == Class::Word && next.role().is_none();
    let compound = mentions[at + 1..].iter().take_while(|next| next.gap <= Gap::Hyphen);
    let is_english_run = mentions.get(at + 1).is_some_and(|next| {
        let both = mentions[at].languages & next.languages & ENGLISH != 0;
        let kind = |mention: &Mention| Some(&kinds[mention.meaning?.kind()?]);
        // A fruit after a made thing is its flavour: `yoghurt strawberry`.
        let is_kind = kind(&mentions[at])
            .zip(kind(next))
            .is_some_and(|(own, next)| own.weight < Weight::Made || !next.is_fruit());
        next.gap == Gap::Space && is_kind && both && (is_english(&mentions[at]) || is_english(next))
    });
    is_english_run || compound.into_iter().any(|next| names_a_thing(next) || next.role() == Some(Role::Flavoured))
}
