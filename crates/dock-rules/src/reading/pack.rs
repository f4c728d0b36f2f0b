//! The content of a pack, from `6 x 1 L` or from a name such as `Mylly 12x35g annospuuro`.

use std::sync::LazyLock;

use regex::Regex;

use super::{exact, read_number};
use crate::pack::{Content, Measure, Unit};

/// Below a tonne or a cubic metre, so that `1,500 kg` has one reading.
const BULK_MILLI_MAX: i64 = 999_999;
const PIECES_MAX: i64 = 100_000;

/// A number, a word or a mark. Full stops, brackets and commas between words carry no meaning.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[1-9][0-9]{0,2}(?:[ \u{a0}\u{202f}][0-9]{3})+[0-9]*(?:[.,][0-9]+)*|[.,]?[0-9]+(?:[.,][0-9]+)*";
    Regex::new(&format!(r"{number}|[a-zà-öø-ÿ]+[.,]?|[^\s.,()]")).expect("the pattern is valid")
});

/// The content that a pack column states. Every number in it must be accounted for.
pub fn read_pack(text: &str) -> Option<Content> {
    read(text, false)
}

/// The content that a product's name states, among other numbers such as a fat percentage.
pub fn read_pack_in_name(name: &str) -> Option<Content> {
    read(name, true)
}

fn read(text: &str, in_name: bool) -> Option<Content> {
    let text = text.to_lowercase();
    let mut tokens: Vec<&str> = TOKEN.find_iter(&text).map(|m| m.as_str().trim_end_matches(['.', ','])).collect();
    let approximate = tokens.windows(2).any(|pair| means_about(pair[0]) && is_number(pair[1]));
    tokens.retain(|token| !means_about(token));

    let mut stated = Vec::new();
    let mut at = 0;
    while let Some(start) = (at..tokens.len()).find(|&index| is_number(tokens[index])) {
        let (factors, after) = factors(&tokens[start..]);
        at = tokens.len() - after.len();
        if factors.iter().all(|factor| factor.unit.is_none()) {
            // `5.9 oz` beside the grams says nothing new, but `6 x 1.5 oz` or `6 bottles` may multiply them.
            let is_imperial = matches!(after.first(), Some(&("oz" | "fl" | "lb" | "lbs")));
            if (is_imperial && factors.len() == 1) || (in_name && !is_imperial) {
                continue;
            }
            return None;
        }
        // In `Pizza 4 250 g`, the 4 may belong to the name.
        let may_be_two_numbers = in_name && factors.iter().any(|factor| factor.number.contains(char::is_whitespace));
        if may_be_two_numbers || is_qualified(&tokens[..start], after) {
            return None;
        }
        stated.push(multiplied(&factors)?);
    }
    agreed(&stated).map(|content| Content { approximate, ..content })
}

/// One side of an `x`: a number, and its unit with the thousandths that one of them makes.
struct Factor<'a> {
    number: &'a str,
    unit: Option<(Unit, i64)>,
}

/// The factors that `tokens` start with, and the tokens after them.
fn factors<'a>(mut tokens: &'a [&'a str]) -> (Vec<Factor<'a>>, &'a [&'a str]) {
    let mut factors = Vec::new();
    while let [number, rest @ ..] = tokens {
        let (unit, after) = match rest {
            ["-", word, after @ ..] | [word, after @ ..] if unit_named(word).is_some() => (unit_named(word), after),
            _ => (None, rest),
        };
        factors.push(Factor { number, unit });
        match after {
            [times, next, ..] if means_times(times) && is_number(next) => tokens = &after[1..],
            _ => return (factors, after),
        }
    }
    (factors, tokens)
}

/// Whether the words around an amount make it a range, a bound, a fraction or a rate.
fn is_qualified(before: &[&str], after: &[&str]) -> bool {
    let from_before = match before {
        [.., number, "-" | "–" | "/" | "+"] if is_number(number) => true,
        ["-"] | [.., "<" | ">" | "min" | "max" | "alle" | "yli" | "under" | "over" | "över" | "per"] => true,
        [.., word] => means_times(word),
        [] => false,
    };
    let from_after = match after {
        ["/" | "per", word, ..] => unit_named(word).is_some() || is_number(word),
        [word, ..] => *word == "+" || means_times(word),
        [] => false,
    };
    from_before || from_after
}

fn multiplied(factors: &[Factor]) -> Option<Content> {
    let mut count = 1_i64;
    let mut each = None;
    for factor in factors {
        if factor.number.starts_with(['.', ',']) {
            return None;
        }
        let scaled = |scale: i64, max: i64| {
            exact(read_number(factor.number, max as f64 / scale as f64).ok()?, 1000 * scale).filter(|&n| n > 0)
        };
        match factor.unit {
            None | Some((Unit::Piece, _)) => {
                let thousandths = scaled(1, PIECES_MAX).filter(|thousandths| thousandths % 1000 == 0)?;
                count = Some(count * (thousandths / 1000)).filter(|&count| count <= PIECES_MAX)?;
            }
            Some((unit, scale)) if each.is_none() => each = Some((unit, scaled(scale, BULK_MILLI_MAX)?)),
            Some(_) => return None,
        }
    }
    let total = match each {
        // Rounded after multiplying, so that `8 x 12,5 g` is 100 g.
        Some((unit, micro)) => Measure { milli: (micro * count + 500) / 1000, unit },
        None => Measure { milli: count * 1000, unit: Unit::Piece },
    };
    let fits = total.unit == Unit::Piece || (1..=BULK_MILLI_MAX).contains(&total.milli);
    fits.then_some(Content { total, containers: u32::try_from(count).ok()?, approximate: false })
}

/// The fullest of several statements, if all say the same. `60 g 48 kpl` does not: the weight may be of one or all.
fn agreed(stated: &[Content]) -> Option<Content> {
    let fullest = *stated.iter().max_by_key(|content| (content.total.unit != Unit::Piece, content.containers))?;
    let agrees = |other: &Content| match other.total.unit {
        Unit::Piece => other.containers == fullest.containers,
        _ => other.total == fullest.total && [1, fullest.containers].contains(&other.containers),
    };
    stated.iter().all(agrees).then_some(fullest)
}

fn is_number(token: &str) -> bool {
    token.ends_with(|c: char| c.is_ascii_digit())
}

fn means_times(token: &str) -> bool {
    matches!(token, "x" | "×" | "*" | "à" | "á")
}

fn means_about(token: &str) -> bool {
    matches!(token, "n" | "noin" | "ca" | "cirka" | "approx" | "about" | "~" | "≈")
}

/// Whether a lower-case word is a unit that packs are given in.
pub fn is_unit(word: &str) -> bool {
    unit_named(word).is_some()
}

fn unit_named(word: &str) -> Option<(Unit, i64)> {
    Some(match word {
        "kg" | "kilo" | "kiloa" | "kilos" => (Unit::Kilo, 1000),
        "g" | "gr" | "gram" | "grams" | "grammaa" => (Unit::Kilo, 1),
        "l" | "ltr" | "litra" | "litraa" | "liter" | "liters" | "litre" | "litres" => (Unit::Litre, 1000),
        "dl" => (Unit::Litre, 100),
        "cl" => (Unit::Litre, 10),
        "ml" => (Unit::Litre, 1),
        "kpl" | "st" | "stk" | "pc" | "pcs" | "piece" | "pieces" | "pack" | "pk" | "pkt" | "pss" | "prk" | "plo"
        | "tlk" | "rll" | "roll" | "rolls" | "bottles" | "cans" | "bags" => (Unit::Piece, 1000),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn shown(content: Option<Content>) -> String {
        let about = |content: Content| if content.approximate { "about " } else { "" };
        content.map_or("unread".into(), |c| format!("{}{} in {}", about(c), c.total, c.containers))
    }

    #[test]
    fn packs_read_as_people_write_them() {
        for (text, content) in [
            ("10 l", "10 L in 1"),
            ("6 x 1 L", "6 L in 6"),
            ("12x35g", "0.42 kg in 12"),
            ("n. 2,5 kg", "about 2.5 kg in 1"),
            ("4 x n.2,5kg", "about 10 kg in 4"),
            ("400 g (4 x 100g)", "0.4 kg in 4"),
            ("100 g (8 x 12,5 g)", "0.1 kg in 8"),
            ("4×6×33 cl", "7.92 L in 24"),
            ("2 dl x 10", "2 L in 10"),
            ("10 kpl à 80 g", "0.8 kg in 10"),
            ("1 500 g", "1.5 kg in 1"),
            ("1,500 kg", "1.5 kg in 1"),
            ("30 st", "30 pcs in 30"),
            ("5.9 oz (166g)", "0.166 kg in 1"),
        ] {
            assert_eq!(shown(read_pack(text)), content, "{text}");
        }
    }

    #[test]
    fn an_unclear_pack_has_no_content() {
        let unclear = "|500|Varies|0 g|1-2 kg|1/2 l|.5 l|-5 kg|alle 2 kg|1.500 g|12 oz|500 g (4 x 100 g)|60 g, 48 pcs|\
            500 g (480 ml)|6 x 1.5 oz (42 g)|6 pulloa 1 l|150 g/kpl|2,5 x 1 kg|1 kg x 1 l|2 kg+|99999 x 99999 x 9 kg";
        for text in unclear.split('|') {
            assert_eq!(read_pack(text), None, "{text}");
        }
    }

    #[test]
    fn a_pack_is_found_inside_a_name() {
        for (name, content) in [
            ("Meijeri kuohukerma 2dl laktoositon UHT", "0.2 L in 1"),
            ("Mylly 12x35g annospuuro omena", "0.42 kg in 12"),
            ("Maito 1,5% 1l", "1 L in 1"),
            ("Katkarapu 16/20 1kg", "1 kg in 1"),
            ("Vitamin B12 gummies", "unread"),
            ("Olut 24-pack 0,33 l", "unread"),
            ("Pizza 4 250 g", "unread"),
            ("Lohifilee 1-2 kg", "unread"),
        ] {
            assert_eq!(shown(read_pack_in_name(name)), content, "{name}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_multipack_is_its_count_times_its_size(
            count in 1..50_u32, ml in 1..20_000_i64, times in " ?[xX×] ?", point in "[.,]", in_litres: bool,
        ) {
            let size = if in_litres { format!("{} L", ml as f64 / 1000.0) } else { format!("{ml}ml") };
            let pack = format!("{count}{times}{}", size.replace('.', &point));
            let total = Measure { milli: i64::from(count) * ml, unit: Unit::Litre };
            let content = Some(Content { total, containers: count, approximate: false });
            prop_assert_eq!(read_pack(&pack), content);
            prop_assert_eq!(read_pack_in_name(&format!("Mehu 3,5 % {pack} omena")), content);
        }

        #[test]
        fn any_text_gives_no_content_or_a_positive_one(text in "([0-9]{1,7}|[ .,x/()-]|kg|ml|kpl|n|\\PC){0,10}") {
            for content in [read_pack(&text), read_pack_in_name(&text)].into_iter().flatten() {
                prop_assert!(content.total.milli > 0 && content.containers > 0);
            }
        }
    }
}
