//! JSON Schemas from the operations' types, in the plain form that every client takes: no references, no dialect.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::reply::{Answer, Failure};

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Value {
    let mut settings = settings.with_transform(RecursiveTransform(tidy));
    (settings.inline_subschemas, settings.meta_schema) = (true, None);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("description");
    schema.to_value()
}

/// Drops what only a Rust reader would want.
fn tidy(schema: &mut Schema) {
    schema.remove("title");
    schema.remove("default");
    if schema.get("format").is_some_and(|format| format != "date") {
        schema.remove("format");
    }
    if schema.get("description").is_some_and(|description| description == "") {
        schema.remove("description");
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}

/// An optional field is published as absent, not as null, which some clients cannot express.
fn without_null(schema: &mut Schema) {
    if let Some(Value::Array(types)) = schema.get("type") {
        schema.insert("type".into(), types[0].clone());
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
}

pub(super) fn of_input<T: JsonSchema>() -> Value {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().with_transform(RecursiveTransform(without_null)));
    if schema.get("properties").is_none() {
        schema["properties"] = json!({});
    }
    schema
}

pub(super) fn of_output<T: JsonSchema>() -> Value {
    generate::<Answer<T>>(SchemaSettings::draft2020_12().for_serialize())
}

/// The shape of every refusal.
pub fn of_refusal() -> Value {
    of_output::<Failure>()
}
