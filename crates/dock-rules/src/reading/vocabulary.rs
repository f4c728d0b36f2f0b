//! Allergens and claims by the words that labels, suppliers and databases use for them.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::allergen::{Allergen, Declaration};
use crate::text::normalised;

/// A bare `ei` is left out: it is "no" in Finnish and "egg" in German.
const NONE: [&str; 7] =
    ["none", "no allergens", "ei allergeeneja", "ei allergeenejä", "ei mitään", "inga", "inga allergener"];

static ALLERGENS: LazyLock<HashMap<String, Vec<Allergen>>> = LazyLock::new(|| {
    let mut allergens = HashMap::<_, Vec<_>>::default();
    for (word, name) in entries(include_str!("allergen-words.txt")) {
        allergens.entry(word).or_default().push(name.parse().expect("each line names one of the 14"));
    }
    allergens
});

const CLAIM_WORDS: &str = include_str!("claim-words.txt");

static CLAIMS: LazyLock<HashMap<String, &str>> = LazyLock::new(|| entries(CLAIM_WORDS).collect());

/// Each claim as mandates name it, with the list of its other spellings.
pub fn claim_words() -> impl Iterator<Item = (&'static str, &'static str)> {
    lines(CLAIM_WORDS)
}

fn lines(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':'))
}

/// Each word of a `meaning: word, word` list, with its meaning.
fn entries(list: &str) -> impl Iterator<Item = (String, &str)> {
    lines(list).flat_map(|(meaning, words)| list_items(words).map(move |word| (normalised(word), meaning)))
}

pub fn list_items(list: &str) -> impl Iterator<Item = &str> {
    list.split(['|', ',', ';']).map(str::trim).filter(|item| !item.is_empty())
}

/// An Open Food Facts tag without its language: `milk` for `en:milk`.
fn untagged(word: &str) -> &str {
    let is_language = |code: &str| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_lowercase());
    word.split_once(':').filter(|(code, _)| is_language(code)).map_or(word, |(_, tag)| tag)
}

/// The allergens that one word stands for: none if it is unknown, and two for `shellfish`.
pub fn allergens_named(word: &str) -> &'static [Allergen] {
    ALLERGENS.get(&normalised(untagged(word))).map_or(&[], Vec::as_slice)
}

/// Reads a list of allergens. `none` counts only alone: beside other words it is a contradiction, and stays unread.
pub fn read_declaration(list: &str) -> Declaration {
    let stated = list_items(list).next().is_some();
    let mut declaration = Declaration { stated, ..Declaration::default() };
    if list_items(list).all(|word| NONE.contains(&untagged(word).to_lowercase().as_str())) {
        return declaration;
    }
    for word in list_items(list) {
        match allergens_named(word) {
            [] => declaration.unread.push(word.to_owned()),
            named => declaration.known.extend(named),
        }
    }
    declaration
}

/// A claim as mandates name it: `lactose_free` for `Laktoositon`. An unknown claim keeps its own words.
pub fn read_claim(text: &str) -> String {
    let words = normalised(untagged(text));
    CLAIMS.get(&words).map_or_else(|| words.replace(' ', "_"), |&claim| claim.to_owned())
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::allergen::Allergen::*;

    #[test]
    fn each_allergen_is_read_by_its_own_name() {
        for &allergen in Allergen::VARIANTS {
            assert_eq!(allergens_named(&allergen.to_string()), [allergen]);
        }
    }

    #[test]
    fn languages_codes_tags_and_narrower_words_are_read() {
        let read = read_declaration("Vehnä, mjölk|SH; en:sesame-seeds,fr:œufs,skaldjur");
        assert_eq!(read, Declaration::of([Gluten, Milk, Nuts, Sesame, Eggs, Crustaceans, Molluscs]));
    }

    #[test]
    fn only_a_plain_none_declares_none() {
        assert_eq!(["None", "en:none", "ei allergeeneja"].map(read_declaration), [(); 3].map(|()| Declaration::of([])));
        assert!(!read_declaration(" | ").stated);
        for list in ["-", "none?", "ei", "n/a", "none|milk", "milk free", "soy|kiwi"] {
            assert!(!read_declaration(list).unread.is_empty(), "{list}");
        }
    }

    #[test]
    fn claims_get_the_spelling_that_mandates_use() {
        assert_eq!(["laktoositon", "Lactose-free", "LAKTOSFRI", "en:no-lactose"].map(read_claim), ["lactose_free"; 4]);
        assert_eq!(read_claim("Hyvää Suomesta"), "hyvää_suomesta");
    }
}
