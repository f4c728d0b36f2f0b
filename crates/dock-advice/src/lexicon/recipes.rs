//! Kinds as sums of other concepts, worked out from their names: minced beef is minced meat and beef.
//!
//! This is how `Flour, wheat` and `jauheliha nauta` find their kinds, in any word order.

use foldhash::HashMap;

use super::inflection::ENGLISH;
use super::mentions::{Mention, Splits};
use super::tokens::{Class, Gap, Token};
use super::{Concept, KindId, Lexicon, Name, Role, TermId};

pub(super) struct Recipe {
    pub with: Vec<Concept>,
    pub makes: KindId,
}

#[derive(Default)]
pub(super) struct Recipes {
    by_base: HashMap<KindId, Vec<Recipe>>,
    /// What a kind's own names say of it: smoked salmon is smoked.
    implied: HashMap<KindId, Vec<Concept>>,
    /// For a name that is its kind and a cut: `lohifilee` is salmon, and a fillet.
    cuts: HashMap<TermId, Concept>,
}

impl Recipes {
    pub fn new(lexicon: &Lexicon, names: &[Name]) -> Self {
        let (mut recipes, mut splits) = (Self::default(), Splits::default());
        for name in names {
            if let Some(kind) = name.meaning.kind() {
                recipes.add(lexicon, name, kind, &parts(lexicon, name, &mut splits));
            }
        }
        recipes
    }

    fn add(&mut self, lexicon: &Lexicon, name: &Name, makes: KindId, parts: &[Mention]) {
        let said = parts.iter().filter(|part| !matches!(part.role(), Some(Role::Noise | Role::With)));
        let Some(mut with) = said.map(|part| part.meaning).collect::<Option<Vec<_>>>() else { return };
        if let ([word], &[whole, cut]) = (name.words.as_slice(), with.as_slice())
            && whole == name.meaning
            && cut.role() == Some(Role::Prepares)
        {
            self.cuts.extend(lexicon.terms.exactly(word).map(|term| (term, cut)));
        }
        if with.len() < 2 || with.contains(&name.meaning) {
            return;
        }
        let broader = with.iter().rposition(|part| part.kind().is_some_and(|base| lexicon.kinds.is_a(makes, base)));
        // Other compounds are not the sum of their parts: `valkosipuli` is no white onion.
        let is_literal = name.languages == ENGLISH && name.words.len() > 1;
        let Some(at) = broader.or(is_literal.then(|| with.len() - 1)) else { return };
        if name.words.join(" ") == lexicon.kinds[makes].name {
            self.implied.entry(makes).or_default().extend(&with);
        }
        if let Some(base) = with.remove(at).kind() {
            let known = self.by_base.entry(base).or_default();
            if !known.iter().any(|recipe| recipe.with == with) {
                known.push(Recipe { with, makes });
            }
        }
    }

    /// The recipes that start from `base` and need nothing beyond `said`.
    pub fn met<'a>(&'a self, base: KindId, said: &[Concept]) -> impl Iterator<Item = &'a Recipe> {
        let recipes = self.by_base.get(&base).into_iter().flatten();
        recipes.filter(|recipe| recipe.with.iter().all(|concept| said.contains(concept)))
    }

    pub fn cut_in(&self, term: TermId) -> Option<Concept> {
        self.cuts.get(&term).copied()
    }

    pub fn implied_by(&self, kind: KindId) -> &[Concept] {
        self.implied.get(&kind).map_or(&[], Vec::as_slice)
    }
}

fn parts<'a>(lexicon: &'a Lexicon, name: &'a Name, splits: &mut Splits) -> Vec<Mention<'a>> {
    let token = |text: &'a String| Token { text, gap: Gap::Space, class: Class::Word };
    if let [word] = name.words.as_slice() {
        return lexicon.parts_of(token(word), &lexicon.terms.split_term(word)).collect();
    }
    let parts = lexicon.parts(&name.words.iter().map(token).collect::<Vec<_>>(), splits);
    // Apart, or they would join into the very name that is being taken apart.
    let (start, last) = parts.split_at(parts.len() - 1);
    [lexicon.joined(start), last.to_vec()].concat()
}
