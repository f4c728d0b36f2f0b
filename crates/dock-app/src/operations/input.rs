//! Checking input against the schema that is published for it, so that the two cannot drift apart.

use std::sync::OnceLock;

use jsonschema::Validator;
use jsonschema::error::ValidationErrorKind;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, Result};

pub(super) struct Input {
    schema: Value,
    validator: OnceLock<Validator>,
}

impl Input {
    pub fn new(schema: Value) -> Self {
        Self { schema, validator: OnceLock::new() }
    }

    pub fn schema(&self) -> &Value {
        &self.schema
    }

    pub fn check(&self, input: &mut Value) -> Result<()> {
        let validator = self
            .validator
            .get_or_init(|| jsonschema::validator_for(&self.schema).expect("generated schemas are valid"));
        if validator.is_valid(input) {
            return Ok(());
        }
        coerce(input, &self.schema);
        validator.validate(input).map_err(|error| {
            let path = error.instance_path().as_str();
            let mut field = path.trim_start_matches('/').replace('/', ".");
            let mut cause = error.masked_with("it").to_string();
            let mut name =
                |property: &str| field = [field.as_str(), property].join(".").trim_start_matches('.').to_owned();
            match error.kind() {
                ValidationErrorKind::Required { property } => name(property.as_str().unwrap_or_default()),
                ValidationErrorKind::AdditionalProperties { unexpected } => {
                    name(&unexpected[0].chars().take(60).collect::<String>());
                    cause = format!("no such field; the fields are {}", self.fields_at(path));
                }
                _ => {}
            }
            Error::invalid(if field.is_empty() { "input" } else { &field }, cause)
        })
    }

    fn fields_at(&self, path: &str) -> String {
        let inner = |schema: &'_ Value, step: &str| schema.get("items").unwrap_or(&schema["properties"][step]).clone();
        let schema = path.split('/').skip(1).fold(self.schema.clone(), |schema, step| inner(&schema, step));
        let names: Vec<_> =
            schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str()).collect();
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    }

    /// What a schema cannot say, such as whether a date exists, fails here.
    pub fn typed<T: DeserializeOwned>(mut input: Value) -> Result<T> {
        whole_numbers_as_integers(&mut input);
        serde_path_to_error::deserialize(input)
            .map_err(|error| Error::invalid(&error.path().to_string(), error.inner()))
    }
}

/// To JSON Schema `2.0` is an integer, and to serde it is not.
fn whole_numbers_as_integers(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(whole_numbers_as_integers),
        Value::Array(items) => items.iter_mut().for_each(whole_numbers_as_integers),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|float| *float == (*float as i64) as f64) {
                *number = (whole as i64).into();
            }
        }
        _ => {}
    }
}

/// Reads values as the schema's types where they arrived as text: from a query string, or from a client that sends
/// objects and numbers as JSON strings. A null is an absent field.
fn coerce(value: &mut Value, schema: &Value) {
    match (&*value, schema["type"].as_str()) {
        (Value::String(text), Some("array")) if !text.trim_start().starts_with('[') => {
            *value = text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect();
        }
        (Value::String(text), Some(wanted)) if wanted != "string" => {
            if let Ok(parsed) = serde_json::from_str(text) {
                *value = parsed;
            }
        }
        _ => {}
    }
    match value {
        Value::Object(fields) => {
            fields.retain(|name, field| !field.is_null() || schema["properties"].get(name).is_none());
            fields.iter_mut().for_each(|(name, field)| coerce(field, &schema["properties"][name]));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| coerce(item, &schema["items"])),
        _ => {}
    }
}
