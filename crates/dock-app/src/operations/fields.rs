//! Input fields that several operations share, each with its limit in its schema.

use std::borrow::Cow;
use std::ops::Deref;

use jiff::civil::Date;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

/// Text of at most `MAX` characters.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Text<const MAX: usize>(String);

pub type Id = Text<128>;
/// A name, or a few words.
pub type Words = Text<200>;
pub type Sentence = Text<1000>;

impl<const MAX: usize> JsonSchema for Text<MAX> {
    fn schema_name() -> Cow<'static, str> {
        format!("Text{MAX}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "maxLength": MAX })
    }
}

impl<const MAX: usize> Text<MAX> {
    /// Some clients send an empty text for a field that they mean to leave out.
    pub fn given(self) -> Option<String> {
        Some(self.0).filter(|text| !text.trim().is_empty())
    }
}

impl<const MAX: usize> From<String> for Text<MAX> {
    fn from(text: String) -> Self {
        Self(text)
    }
}

/// Such as lactose_free, gluten_free, organic or vegan.
#[derive(Default, Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct Claims(#[schemars(length(max = 20))] pub Vec<Text<60>>);

impl<const MAX: usize> Deref for Text<MAX> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const MAX: usize> From<Text<MAX>> for String {
    fn from(text: Text<MAX>) -> Self {
        text.0
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Day(pub Date);

impl TryFrom<String> for Day {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
            .ok()
            .filter(|_| text.len() == "2027-01-31".len())
            .map(Self)
            .ok_or("it is not a date like 2027-01-31")
    }
}

impl JsonSchema for Day {
    fn schema_name() -> Cow<'static, str> {
        "Day".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "format": "date" })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}
