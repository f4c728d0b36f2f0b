//! Allergens that a buyer's words rule out. `sesame-free buns` must never find the buns that mention sesame.

use std::collections::BTreeSet;

use dock_rules::allergen::Allergen;
use dock_rules::reading::allergens_named;

const WITHOUT: [&str; 8] = ["no", "not", "without", "ei", "ilman", "utan", "inga", "ingen"];
const AND: [&str; 8] = ["and", "or", "nor", "ja", "tai", "eikä", "och", "eller"];
/// Endings that mean "free of", and those that make an allergen's name an allergy's.
const ENDINGS: [&str; 18] = [
    "free",
    "fri",
    "fritt",
    "fria",
    "ton",
    "tön",
    "tonta",
    "töntä",
    "ttomat",
    "ttömät",
    "ttomia",
    "ttömiä",
    "ttoman",
    "ttömän",
    "allergia",
    "allergiaa",
    "allergi",
    "allergikko",
];
/// Freedom from these is a claim of its own, which the lexicon reads: lactose-free milk is not free of milk.
const CLAIMS: [&str; 6] = ["lactose", "laktoosi", "laktoosia", "laktos", "gluten", "gluteeni"];

fn named(word: &str) -> &'static [Allergen] {
    match word {
        _ if CLAIMS.contains(&word) => &[],
        // Beef by itself, but nuts in `nötfri`.
        "nöt" => &[Allergen::Nuts],
        // Two letters would be a GS1 code, which nobody says.
        _ if word.len() > 2 => allergens_named(word),
        _ => &[],
    }
}

/// `text` without the words that rule allergens out, and those allergens. `None` if it rules none out.
pub(super) fn split(text: &str) -> Option<(String, BTreeSet<Allergen>)> {
    let text = text.to_lowercase().replace("-free", " free");
    let (mut kept, mut allergens) = (Vec::new(), BTreeSet::new());
    for (number, clause) in text.split(['(', ';']).flat_map(|part| part.split(", ")).enumerate() {
        let said: Vec<&str> = clause.split_whitespace().collect();
        let words: Vec<&str> = said.iter().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())).collect();
        let is_about_allergy = words.iter().any(|word| word.contains("allerg"));
        // A later clause about an allergy is only about that: "bread, one guest has a sesame allergy".
        let is_aside = number > 0 && is_about_allergy;
        let mut is_ruling_out = vec![is_aside; words.len()];
        let mut after_without = None;
        for (at, word) in words.iter().copied().enumerate() {
            let next = |ahead: usize| words.get(at + ahead).copied().unwrap_or_default();
            let ended = ENDINGS
                .iter()
                .filter_map(|ending| word.strip_suffix(ending))
                .map(named)
                .find(|found| !found.is_empty());
            let is_freed = (next(1) == "free" && next(2) != "range") || next(1).starts_with("allerg");
            let (found, span) = match (ended, after_without) {
                (Some(found), _) => (found, at..at + 1),
                (None, Some(from)) => (named(word), from..at + 1),
                (None, None) if is_freed => (named(word), at..at + 2),
                (None, None) if is_aside => (named(word), at..at + 1),
                (None, None) => (&[][..], at..at),
            };
            if !found.is_empty() {
                allergens.extend(found);
                is_ruling_out[span].fill(true);
            }
            let goes_on =
                after_without.is_some() && (AND.contains(&word) || (!found.is_empty() && AND.contains(&next(1))));
            let begins = WITHOUT.contains(&word) || (word == "to" && is_about_allergy);
            after_without = if goes_on { after_without } else { begins.then_some(at) };
        }
        kept.extend(
            said.into_iter().zip(is_ruling_out).filter(|(_, is_ruling_out)| !is_ruling_out).map(|(word, _)| word),
        );
    }
    (!allergens.is_empty()).then(|| (kept.join(" "), allergens))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allergens_are_read_from_the_ways_that_people_rule_them_out() {
        let cases = [
            ("Sesame-free burger buns", "burger buns: sesame"),
            ("bread, one guest has a sesame allergy", "bread: sesame"),
            ("pesto no nuts or milk 1,5 kg", "pesto 1,5 kg: milk nuts"),
            ("pähkinätöntä pestoa", "pestoa: nuts"),
            ("leipää (vieraalla pähkinäallergia)", "leipää: nuts"),
            ("nötfri müsli utan soja", "müsli: soy nuts"),
            ("cake for a guest allergic to eggs", "cake for a guest allergic: eggs"),
        ];
        for (text, expected) in cases {
            let (rest, allergens) = split(text).unwrap_or_else(|| panic!("{text}"));
            assert_eq!(
                format!("{rest}: {}", allergens.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")),
                expected
            );
        }
    }

    #[test]
    fn claims_and_look_alikes_are_left_alone() {
        for text in [
            "lactose-free milk",
            "maito ilman laktoosia",
            "eggs free range",
            "fat-free milk",
            "luuton lohi",
            "sesame buns",
        ] {
            assert_eq!(split(text), None, "{text}");
        }
    }
}
