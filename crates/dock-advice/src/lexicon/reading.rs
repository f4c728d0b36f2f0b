//! What one name, or one query, says.

use super::head::{Scope, head, is_oblique, scopes};
use super::inflection::FINNISH;
use super::mentions::{Mention, Splits};
use super::tokens::{Class, Gap, folded, tokens};
use super::{Concept, KindId, Lexicon, Role, TermId};

/// Recipes applied one on another: meat, then minced meat, then minced beef.
const REFINEMENTS_MAX: usize = 3;

/// Where a word outside the lexicon stands, which tells how much it may change the product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// Before the kind, where a Finnish name has its brand.
    Leading,
    /// Where it modifies the kind: `shea` in `shea butter`, `kangas` in `kangasperuna`.
    Modifying,
    /// Where the kind may modify it: `thistle` in `milk thistle`.
    Modified,
    Trailing,
    /// A percentage, which never makes another food.
    Figure,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub kind: Option<KindId>,
    /// Other kinds that it is as well: grated mozzarella is grated cheese.
    pub also: Vec<KindId>,
    /// Every concept that it names or implies.
    pub said: Vec<Concept>,
    /// The concepts that it names, as it names them.
    pub named: Vec<Concept>,
    /// Those that the kind does not account for.
    pub details: Vec<Concept>,
    pub terms: Vec<TermId>,
    pub unknown: Vec<(String, Place)>,
    /// The kind stands where a flavour would: in an oblique case, or after the pack or a comma.
    pub is_aside: bool,
    pub has_pack: bool,
    /// It gives a drained weight too, as a tin or a jar does: `410g/230g`.
    pub is_drained: bool,
    /// It says `without` something.
    pub excludes: bool,
}

impl Lexicon {
    pub(crate) fn read(&self, text: &str) -> Reading {
        self.read_with(text, &mut Splits::default())
    }

    pub(super) fn read_with(&self, text: &str, splits: &mut Splits) -> Reading {
        let text = folded(text);
        let parts = self.parts(&tokens(&text), splits);
        let mentions = self.joined(&parts);
        let scopes = scopes(&mentions);
        let head = head(&self.kinds, &mentions, &scopes);
        let concepts = |wanted: fn(Scope, &Mention) -> bool| {
            let kept = mentions.iter().zip(&scopes).filter(move |&(mention, &scope)| wanted(scope, mention));
            let concepts = kept.filter_map(|(mention, _)| mention.meaning);
            concepts.filter(|concept| !matches!(concept.role(), Some(Role::Noise | Role::With | Role::Flavoured)))
        };
        // A claim stands whatever comes before it: `without nuts gluten-free`.
        let named: Vec<_> =
            concepts(|scope, mention| scope != Scope::Absent || mention.role() == Some(Role::Claim)).collect();
        let mut reading = Reading {
            said: named.clone(),
            details: named.clone(),
            named,
            terms: parts.iter().filter_map(|part| part.term).collect(),
            unknown: unknown(&mentions, &scopes, head.map(|(at, _)| at)),
            has_pack: parts.iter().any(|part| part.class == Class::Pack),
            is_drained: parts
                .windows(3)
                .any(|run| run[0].class != Class::Word && run[1].gap == Gap::Slash && run[2].text == "g")
                && !parts.iter().any(|part| part.text == "kpl"),
            excludes: scopes.contains(&Scope::Absent),
            ..Reading::default()
        };
        for cut in reading.terms.iter().filter_map(|&term| self.recipes.cut_in(term)) {
            reading.said.push(cut);
            reading.details.push(cut);
        }
        if let Some((at, kind)) = head {
            reading.is_aside = is_aside(&mentions, at);
            reading.details.retain(|&detail| Some(detail) != mentions[at].meaning);
            self.settle(&mut reading, kind, &concepts(|scope, _| scope == Scope::Main).collect::<Vec<_>>());
        }
        // A claim may be part of a kind's name: `gluten-free flour`.
        if mentions.len() < parts.len() {
            let pairs = parts.windows(2).map(|pair| self.joined(pair)[0].meaning);
            reading.said.extend(pairs.flatten().filter(|concept| concept.claim().is_some()));
        }
        for concepts in [&mut reading.said, &mut reading.details] {
            concepts.sort_unstable();
            concepts.dedup();
        }
        reading
    }

    /// Narrows `kind` by what else is said in the `main` part of the name, and notes what that accounts for.
    fn settle(&self, reading: &mut Reading, mut kind: KindId, main: &[Concept]) {
        for _ in 0..REFINEMENTS_MAX {
            let unused = |with: &[Concept]| with.iter().all(|concept| reading.details.contains(concept));
            let met = self.recipes.met(kind, main).filter(|recipe| unused(&recipe.with));
            let Some(recipe) = met.max_by_key(|recipe| recipe.with.len()) else { break };
            reading.details.retain(|detail| !recipe.with.contains(detail));
            kind = recipe.makes;
        }
        reading.kind = Some(kind);
        reading.details.retain(|detail| !self.implies(kind, *detail));
        let kinds = reading.named.iter().filter_map(|concept| concept.kind()).chain([kind]);
        reading.said.extend(kinds.flat_map(|kind| self.recipes.implied_by(kind)).chain(&[Concept::Kind(kind)]));
        for broader in self.kinds.lineage(kind) {
            let made = self.recipes.met(broader, &reading.said).map(|recipe| recipe.makes);
            let is_form = |other: KindId| self.recipes.implied_by(other).iter().any(|concept| concept.role().is_some());
            reading
                .also
                .extend(made.filter(|&other| other != kind && self.kinds.is_a(other, broader) && is_form(other)));
        }
    }

    pub(crate) fn is_treated(&self, kind: KindId) -> bool {
        self.recipes.implied_by(kind).iter().any(|concept| concept.role() == Some(Role::Changes))
    }

    fn implies(&self, kind: KindId, concept: Concept) -> bool {
        self.kinds
            .lineage(kind)
            .any(|kind| concept == Concept::Kind(kind) || self.recipes.implied_by(kind).contains(&concept))
    }

    /// The details that make it a food of its own: a flavour, a filling, a treatment.
    pub(crate) fn extras<'a>(&'a self, reading: &'a Reading) -> impl Iterator<Item = Concept> + 'a {
        let kind = reading.kind.map(|kind| &self.kinds[kind]);
        let is_of_animal = kind.is_some_and(|kind| kind.is_animal() || kind.group == "dairy");
        reading.details.iter().copied().filter(move |&detail| match detail {
            Concept::Kind(kind) => !reading.also.contains(&kind),
            Concept::Qualifier(id) => match id.get().role {
                Role::Changes => true,
                Role::Prepares => kind.is_some_and(|kind| kind.is_greengrocery()),
                _ => is_of_animal && id.get().marks_imitation(),
            },
        })
    }
}

fn is_aside(mentions: &[Mention], at: usize) -> bool {
    // `Mylly 12x35g annospuuro` has its pack first, after nothing but the brand.
    let before_pause = mentions[..=at].iter().skip(1).rposition(|m| m.class == Class::Pack || m.gap == Gap::Break);
    let words_before =
        before_pause.map_or(0, |pause| mentions[..=pause].iter().filter(|m| m.class == Class::Word).count());
    is_oblique(mentions, at) || words_before > 1
}

fn unknown(mentions: &[Mention], scopes: &[Scope], head: Option<usize>) -> Vec<(String, Place)> {
    let place = |at: usize| {
        let Some(head) = head else { return Place::Leading };
        // Only Finnish is sure to write a modifier and its noun as one word.
        let tight = if mentions[head].languages & FINNISH == 0 { Gap::Space } else { Gap::Hyphen };
        let is_bound = mentions[at].class == Class::Word;
        match at < head {
            true if is_bound && mentions[at + 1..=head].iter().all(|next| next.gap <= tight) => Place::Modifying,
            true => Place::Leading,
            false
                if is_bound
                    && mentions[head + 1..=at].iter().all(|next| next.gap <= tight && next.class == Class::Word)
                    && scopes[at] == Scope::Main =>
            {
                Place::Modified
            }
            false => Place::Trailing,
        }
    };
    let present = mentions.iter().enumerate().filter(|&(at, _)| scopes[at] != Scope::Absent);
    let words = present.filter_map(|(at, mention)| match mention.class {
        Class::Percentage => Some((mention.text.replace(',', "."), Place::Figure)),
        _ => mention.is_unknown().then(|| (mention.text.replace(',', "."), place(at))),
    });
    words.collect()
}
