//! A name or a query as words and numbers, with its pack set apart.

use dock_rules::reading::is_unit;

/// More than any name has. It bounds the work that one query can cause.
const TOKENS_MAX: usize = 40;

/// What stands before a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    /// Nothing: a later part of a compound.
    None,
    Hyphen,
    Space,
    Slash,
    /// A comma or a bracket.
    Break,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Number,
    Percentage,
    Pack,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub gap: Gap,
    pub class: Class,
}

/// In lower case, and without the accents that people leave out. Å, ä and ö are letters of their own, and stay.
pub(crate) fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            'é' | 'è' | 'ê' | 'É' | 'È' => folded.push('e'),
            'á' | 'à' | 'â' => folded.push('a'),
            'í' | 'î' => folded.push('i'),
            'ó' | 'ô' => folded.push('o'),
            'ü' | 'ú' | 'û' | 'Ü' => folded.push('u'),
            'ñ' | 'Ñ' => folded.push('n'),
            'ç' => folded.push('c'),
            '\'' | '’' | '´' | '\u{ad}' => {}
            // Some keyboards send a letter and its mark separately.
            '\u{308}' | '\u{30a}' => match (folded.pop(), letter) {
                (Some('a'), '\u{30a}') => folded.push('å'),
                (Some('a'), _) => folded.push('ä'),
                (Some('o'), _) => folded.push('ö'),
                (other, _) => folded.extend(other),
            },
            '\u{300}'..='\u{36f}' => {}
            _ if letter.is_ascii() => folded.push(letter.to_ascii_lowercase()),
            _ => folded.extend(letter.to_lowercase()),
        }
    }
    folded
}

pub(super) fn tokens(folded: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(8);
    let mut rest = folded;
    while let Some(start) = rest.find(char::is_alphanumeric).filter(|_| tokens.len() < TOKENS_MAX) {
        let gap = match &rest[..start] {
            "-" => Gap::Hyphen,
            "/" => Gap::Slash,
            marks if marks.contains([',', ';', ':', '(', ')']) => Gap::Break,
            _ => Gap::Space,
        };
        rest = &rest[start..];
        let is_number = rest.starts_with(|c: char| c.is_ascii_digit());
        let end =
            if is_number { number_end(rest) } else { rest.find(|c: char| !c.is_alphanumeric() || c.is_ascii_digit()) };
        let text;
        (text, rest) = rest.split_at(end.unwrap_or(rest.len()));
        let class = match is_number {
            true if rest.trim_start().starts_with('%') => Class::Percentage,
            true => Class::Number,
            false => Class::Word,
        };
        tokens.push(Token { text, gap, class });
    }
    mark_packs(&mut tokens);
    tokens
}

fn number_end(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_decimal_mark =
        |at: usize| matches!(bytes[at], b'.' | b',') && bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
    (0..bytes.len()).find(|&at| !bytes[at].is_ascii_digit() && !is_decimal_mark(at))
}

/// From the right, so that the `12 x` of `12 x 35 g` finds its pack marked.
fn mark_packs(tokens: &mut [Token]) {
    for at in (0..tokens.len()).rev() {
        let is_factor = match &tokens[at..] {
            [number, ..] if number.class != Class::Number => false,
            [_, unit, ..] if is_unit(unit.text) => true,
            [_, times, pack, ..] => times.text == "x" && pack.class == Class::Pack,
            _ => false,
        };
        if is_factor {
            tokens[at..at + 2].iter_mut().for_each(|token| token.class = Class::Pack);
        }
    }
}
