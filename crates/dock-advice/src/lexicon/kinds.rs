//! The tree of kinds.

use std::iter::successors;
use std::ops::Index;

use dock_rules::text::normalised;
use foldhash::HashMap;

use super::entry::{Entry, items};

/// A kind with this many narrower families, such as cheese, is too wide to be a family.
const BROAD_FROM_FAMILIES: usize = 3;
/// Bounds a walk up the tree, since a wholesaler's parents may form a loop.
const DEPTH_MAX: usize = 8;

const PRODUCE: [&str; 9] =
    ["fruit", "berries", "vegetables", "mushrooms", "herbs", "spices", "nuts", "grains", "pulses"];
/// In a group of produce, but made of it.
const MADE: [&str; 5] = ["porridge", "breakfast cereal", "filled pasta", "noodle", "peanut butter"];
const ANIMAL: [&str; 5] = ["meat", "poultry", "fish", "cheese", "eggs"];
const CONDIMENTS: [&str; 4] = ["sauces", "fats", "preserves", "baking"];
const FLAVOURS: [&str; 12] = [
    "chocolate",
    "dark chocolate",
    "milk chocolate",
    "white chocolate",
    "toffee",
    "liquorice",
    "salty liquorice",
    "coffee",
    "espresso",
    "cream",
    "milk",
    "water",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct KindId(u32);

/// How surely a mention of a kind names the product itself: in `mansikka jogurtti` it is not the strawberry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    Produce,
    Ingredient,
    Made,
}

pub(crate) struct Kind {
    pub name: String,
    pub group: String,
    pub weight: Weight,
    pub family: KindId,
    pub parent: Option<KindId>,
    pub stand_ins: Vec<KindId>,
    pub is_broad: bool,
}

impl Kind {
    pub fn is_fruit(&self) -> bool {
        ["fruit", "berries"].contains(&self.group.as_str())
    }

    /// Sold fresh and whole unless its name says otherwise.
    pub fn is_greengrocery(&self) -> bool {
        self.is_fruit() || ["vegetables", "mushrooms", "herbs"].contains(&self.group.as_str())
    }

    pub fn is_animal(&self) -> bool {
        ANIMAL.contains(&self.group.as_str())
    }
}

pub(crate) struct Kinds {
    all: Vec<Kind>,
    by_key: HashMap<String, KindId>,
}

impl Kinds {
    /// A later entry of the same kind changes the columns that it fills.
    pub(super) fn new<'a>(entries: impl Iterator<Item = &'a Entry> + Clone) -> Self {
        let mut kinds = Self { all: Vec::new(), by_key: HashMap::default() };
        for entry in entries.clone() {
            kinds.by_key.entry(entry.key()).or_insert_with_key(|name| {
                let id = KindId(kinds.all.len() as u32);
                let (name, group, stand_ins) = (name.clone(), String::new(), Vec::new());
                kinds.all.push(Kind {
                    name,
                    group,
                    weight: Weight::Made,
                    family: id,
                    parent: None,
                    stand_ins,
                    is_broad: false,
                });
                id
            });
        }
        entries.for_each(|entry| kinds.link(entry));
        let mut narrower_families = vec![0; kinds.all.len()];
        for id in (0..kinds.all.len() as u32).map(KindId) {
            let family = successors(Some(id), |&kind| Some(kinds[kind].family)).nth(DEPTH_MAX).unwrap_or(id);
            let group = kinds.lineage(id).map(|kind| &kinds[kind].group).find(|group| !group.is_empty()).cloned();
            let is_made = kinds.lineage(id).any(|kind| MADE.contains(&kinds[kind].name.as_str()));
            let kind = &mut kinds.all[id.0 as usize];
            (kind.family, kind.group) = (family, group.unwrap_or_default());
            if PRODUCE.contains(&kind.group.as_str()) && !is_made {
                kind.weight = Weight::Produce;
            } else if kind.is_animal()
                || CONDIMENTS.contains(&kind.group.as_str())
                || FLAVOURS.contains(&kind.name.as_str())
            {
                kind.weight = Weight::Ingredient;
            }
            if let Some(parent) = kind.parent.filter(|_| family == id) {
                narrower_families[parent.0 as usize] += 1;
            }
        }
        kinds.all.iter_mut().zip(narrower_families).for_each(|(kind, n)| kind.is_broad = n >= BROAD_FROM_FAMILIES);
        kinds
    }

    fn link(&mut self, entry: &Entry) {
        let Some(id) = self.named(&entry.kind) else { return };
        let (parent, family) = (self.named(&entry.parent), self.named(&entry.family));
        let stand_ins: Vec<_> = items(&entry.stand_ins).filter_map(|name| self.named(name)).collect();
        let kind = &mut self.all[id.0 as usize];
        kind.parent = parent.or(kind.parent);
        kind.family = family.unwrap_or(kind.family);
        if !stand_ins.is_empty() {
            kind.stand_ins = stand_ins;
        }
        if !entry.group.is_empty() {
            kind.group = normalised(&entry.group);
        }
    }

    pub fn named(&self, kind: &str) -> Option<KindId> {
        self.by_key.get(&normalised(kind)).copied()
    }

    /// The kind, and then each broader one.
    pub fn lineage(&self, kind: KindId) -> impl Iterator<Item = KindId> {
        successors(Some(kind), |&kind| self[kind].parent).take(DEPTH_MAX)
    }

    pub fn is_a(&self, kind: KindId, broader: KindId) -> bool {
        self.lineage(kind).any(|kind| kind == broader)
    }
}

impl Index<KindId> for Kinds {
    type Output = Kind;

    fn index(&self, id: KindId) -> &Kind {
        &self.all[id.0 as usize]
    }
}
