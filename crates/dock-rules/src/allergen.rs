//! The EU's 14 allergens, and what a product declares about them.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::is_default;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Allergen {
    Gluten,
    Crustaceans,
    Eggs,
    Fish,
    Peanuts,
    Soy,
    Milk,
    Nuts,
    Celery,
    Mustard,
    Sesame,
    Sulphites,
    Lupin,
    Molluscs,
}

/// One column of a product's allergen data: what it contains, or what it may hold traces of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Declaration {
    /// False for an empty cell, which is not the same as `none`.
    #[serde(skip_serializing_if = "is_default")]
    pub stated: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub known: BTreeSet<Allergen>,
    /// Words that name no allergen Dock knows. Any of them could be one, so they make the product undeclared.
    #[serde(skip_serializing_if = "is_default")]
    pub unread: Vec<String>,
}

impl Declaration {
    pub fn of(allergens: impl IntoIterator<Item = Allergen>) -> Self {
        Self { stated: true, known: allergens.into_iter().collect(), unread: Vec::new() }
    }
}
