//! The three languages, and their messages from the Fluent files.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::{self, Display};

use fluent_templates::fluent_bundle::FluentValue;
use fluent_templates::{LanguageIdentifier, Loader, langid};

fluent_templates::static_loader! {
    static MESSAGES = {
        locales: "./locales",
        fallback_language: "en",
        // All three run left to right, and the marks would show in titles and copied text.
        customise: |bundle| bundle.set_use_isolating(false),
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Finnish,
    Swedish,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::English, Self::Finnish, Self::Swedish];

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Finnish => "fi",
            Self::Swedish => "sv",
        }
    }

    /// In the language itself.
    pub fn name(self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Finnish => "Suomi",
            Self::Swedish => "Svenska",
        }
    }

    fn identifier(self) -> LanguageIdentifier {
        match self {
            Self::English => langid!("en"),
            Self::Finnish => langid!("fi"),
            Self::Swedish => langid!("sv"),
        }
    }

    /// The first that Dock has, from one tag or an `Accept-Language` list. Browsers send theirs best first.
    pub fn first_of(tags: &str) -> Option<Self> {
        let mut wanted = tags.split(',').filter_map(|range| range.trim().split(['-', ';']).next());
        wanted.find_map(|tag| Self::ALL.into_iter().find(|language| language.tag().eq_ignore_ascii_case(tag)))
    }

    pub fn say(self, id: impl Display) -> Message {
        Message { language: self, id: id.to_string(), values: HashMap::new() }
    }
}

/// A message and its variables. It displays as plain text, which templates escape.
pub struct Message {
    language: Language,
    id: String,
    values: HashMap<Cow<'static, str>, FluentValue<'static>>,
}

impl Message {
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.values.insert(name.to_owned().into(), value.to_string().into());
        self
    }

    /// `None` if there is no such message, or it wants a variable that was not given.
    pub fn text(&self) -> Option<String> {
        MESSAGES.try_lookup_with_args(&self.language.identifier(), &self.id, &self.values)
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text().as_ref().unwrap_or(&self.id))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    /// The variables of each message, by its id.
    fn messages(language: Language) -> BTreeMap<String, BTreeSet<String>> {
        let folder = format!("{}/locales/{}", env!("CARGO_MANIFEST_DIR"), language.tag());
        let files =
            std::fs::read_dir(folder).unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
        let variables =
            |text: &str| text.split("{ $").skip(1).map(|rest| rest.split(' ').next().unwrap().to_owned()).collect();
        let all = files.collect::<String>();
        all.lines()
            .filter_map(|line| line.split_once(" = "))
            .map(|(id, text)| (id.to_owned(), variables(text)))
            .collect()
    }

    #[test]
    fn every_message_is_in_every_language_with_the_same_variables() {
        let english = messages(Language::English);
        for language in [Language::Finnish, Language::Swedish] {
            let translated = messages(language);
            assert_eq!(Vec::from_iter(translated.keys()), Vec::from_iter(english.keys()));
            // Finnish writes the month as a number.
            for (id, variables) in translated.iter().filter(|(id, _)| *id != "day") {
                assert_eq!(*variables, english[id], "{id} in {language:?}");
            }
        }
    }

    #[test]
    fn the_first_language_that_dock_has_wins() {
        assert_eq!(Language::first_of("de-DE,de;q=0.9, SV-fi;q=0.8,en;q=0.7"), Some(Language::Swedish));
        assert_eq!(Language::first_of("fil,*"), None);
    }
}
