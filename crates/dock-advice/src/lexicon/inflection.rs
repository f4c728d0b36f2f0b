//! The base forms that an inflected word may have. Most are not words: the lexicon decides which are.

use std::sync::LazyLock;

/// A set of languages.
pub(super) type Languages = u8;
pub(super) const ENGLISH: Languages = 1;
pub(super) const FINNISH: Languages = 2;
pub(super) const SWEDISH: Languages = 4;
pub(super) const ANY_LANGUAGE: Languages = ENGLISH | FINNISH | SWEDISH;

const STEM_BYTES_MIN: usize = 2;

/// Finnish consonant gradation, from the inflected stem to the base form: maido-n to maito, kastikke-et to kastike.
const GRADES: [(&str, &str); 14] = [
    ("kk", "k"),
    ("tt", "t"),
    ("pp", "p"),
    ("nn", "nt"),
    ("ll", "lt"),
    ("rr", "rt"),
    ("mm", "mp"),
    ("ng", "nk"),
    ("nk", "ng"),
    ("k", "kk"),
    ("t", "tt"),
    ("p", "pp"),
    ("d", "t"),
    ("v", "p"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Form {
    Plain,
    Oblique,
    Link,
}

struct Ending {
    ending: &'static str,
    instead: &'static str,
    languages: Languages,
    form: Form,
}

static ENDINGS: LazyLock<Vec<Ending>> = LazyLock::new(|| {
    let lines = include_str!("../../data/endings.txt").lines().filter(|line| !line.starts_with('#'));
    let endings = lines.filter_map(|line| line.split_once(':')).flat_map(|(heading, endings)| {
        let (languages, form) = match heading.split_at(3) {
            ("fi ", form) => (FINNISH, form),
            ("sv ", form) => (SWEDISH, form),
            (_, form) => (ENGLISH, form),
        };
        let form = form.parse().expect("each line names a form");
        endings.split_whitespace().map(move |rule| {
            let (ending, instead) = rule.split_once('>').unwrap_or((rule, ""));
            Ending { ending, instead, languages, form }
        })
    });
    endings.collect()
});

pub(super) struct Base {
    pub text: String,
    pub languages: Languages,
    pub form: Form,
}

/// The word itself, then its possible base forms. `is_link` says that another part of a compound follows it.
pub(super) fn bases(word: &str, is_link: bool) -> Vec<Base> {
    let mut bases = vec![Base { text: word.to_owned(), languages: ANY_LANGUAGE, form: Form::Plain }];
    let mut regraded = Vec::new();
    let last = word.as_bytes().last();
    let may_apply = |rule: &&Ending| {
        rule.ending.as_bytes().last().is_none_or(|end| Some(end) == last) && (is_link || rule.form != Form::Link)
    };
    for &Ending { ending, instead, languages, form } in ENDINGS.iter().filter(may_apply) {
        let Some(stem) = word.strip_suffix(ending).filter(|stem| stem.len() >= STEM_BYTES_MIN) else { continue };
        let text = [stem, instead].concat();
        // The partitive keeps the grade of the base form, so `pata` is no form of `patta`.
        if languages == FINNISH && !matches!(ending, "a" | "ä" | "ta" | "tä") {
            regraded.extend(regrade(&text).map(|text| Base { text, languages, form }));
        }
        bases.push(Base { text, languages, form });
    }
    bases.append(&mut regraded);
    bases
}

fn regrade(word: &str) -> Option<String> {
    let open = word.strip_suffix('s').unwrap_or(word);
    let stem = open.trim_end_matches(['a', 'e', 'i', 'o', 'u', 'y', 'ä', 'ö']);
    let (start, grade) = GRADES.iter().find_map(|(from, to)| Some((stem.strip_suffix(from)?, to)))?;
    Some([start, grade, &word[stem.len()..]].concat())
}

/// The forms that a word outside the lexicon may have in a product's name.
pub(crate) fn base_forms(word: &str) -> impl Iterator<Item = String> {
    bases(word, false).into_iter().map(|base| base.text)
}
