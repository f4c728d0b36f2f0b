//! Words that say something about a food without naming one: frozen, sliced, lactose-free, with.

use std::sync::LazyLock;

use dock_rules::reading::{claim_words, list_items};

/// Claims that make another food of an animal one: vegan cheese is not cheese.
const CLAIMS_OF_IMITATIONS: [&str; 3] = ["vegan", "vegetarian", "milk_free"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Role {
    Noise,
    /// What follows is an accompaniment.
    With,
    /// What follows is absent.
    Without,
    /// What came before is a flavour.
    Flavoured,
    /// Makes another food of it: dried, smoked.
    Changes,
    /// Makes another food of fruit and vegetables only: frozen, diced.
    Prepares,
    Describes,
    Claim,
}

pub(crate) struct Qualifier {
    pub name: &'static str,
    pub role: Role,
    pub words: Vec<&'static str>,
}

impl Qualifier {
    pub fn marks_imitation(&self) -> bool {
        CLAIMS_OF_IMITATIONS.contains(&self.name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct QualifierId(u16);

static QUALIFIERS: LazyLock<Vec<Qualifier>> = LazyLock::new(|| {
    let qualifier = |name, role, words| Qualifier { name, role, words: list_items(words).chain([name]).collect() };
    let mut qualifiers: Vec<_> = claim_words().map(|(claim, words)| qualifier(claim, Role::Claim, words)).collect();
    let mut role = Role::Noise;
    for line in include_str!("../../data/qualifiers.txt").lines().filter(|line| !line.starts_with('#')) {
        if let Some((name, words)) = line.split_once(':') {
            qualifiers.push(qualifier(name, role, words));
        } else if !line.is_empty() {
            role = line.trim_matches(['[', ']']).parse().expect("each heading is a role");
        }
    }
    qualifiers
});

impl QualifierId {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..QUALIFIERS.len() as u16).map(Self)
    }

    pub fn claims() -> impl Iterator<Item = Self> {
        Self::all().take_while(|id| id.get().role == Role::Claim)
    }

    pub fn get(self) -> &'static Qualifier {
        &QUALIFIERS[usize::from(self.0)]
    }
}
