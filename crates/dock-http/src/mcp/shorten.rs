//! Keeping a tool result within what clients pass to a model: long ones page their lines and hold back long tokens.

use rmcp::model::JsonObject;
use serde_json::{Value, json};

/// A result holds its JSON twice, once escaped, and must stay under 25 KB.
const JSON_BYTES_MAX: usize = 11_000;
/// The lists that grow with an order, and how much a shortened result keeps of all those with each name.
const LIST_BYTES_MAX: [(&str, usize); 5] =
    [("lines", 4_500), ("rules", 1_000), ("notes", 500), ("unavailable", 2_000), ("concerns", 8_000)];
const TOKENS: [&str; 2] = ["quoteToken", "confirmation"];

pub struct Shortening {
    full: bool,
    lines_from: usize,
}

impl Shortening {
    /// Adds this module's arguments to a tool whose result has lines.
    pub fn describe(input: &mut Value, output: &Value) {
        if output.to_string().contains(r#""lines":"#) {
            input["properties"]["full"] = json!({ "type": "boolean", "description": "Do not shorten a long result." });
            input["properties"]["linesFrom"] = json!({ "type": "integer" });
        }
    }

    pub fn take_from(arguments: &mut JsonObject) -> Self {
        let mut take =
            |name| arguments.remove(name).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let full = take("full").is_some_and(|value| value == "true");
        Self { full, lines_from: take("linesFrom").and_then(|value| value.parse().ok()).unwrap_or(0) }
    }

    /// Says whether it changed `result`, whose JSON is `bytes` long.
    pub fn apply(&self, result: &mut Value, bytes: usize) -> bool {
        let shares = result.pointer("/step/options").and_then(Value::as_array).map_or(1, Vec::len);
        let cut = !self.full && (bytes > JSON_BYTES_MAX || self.lines_from > 0) && self.cut(result, shares);
        if cut {
            result["shortened"] = json!(
                "Only this result is shortened; totals cover every line. get_order and get_intake_step give more lines \
                 with linesFrom, and everything, the receipt too, with full: true."
            );
        }
        cut
    }

    /// A list inside one of several options gets only its share.
    fn cut(&self, value: &mut Value, shares: usize) -> bool {
        let Value::Object(fields) = value else {
            return value.as_array_mut().into_iter().flatten().fold(false, |cut, item| self.cut(item, shares) | cut);
        };
        let mut cut = TOKENS.iter().fold(false, |cut, token| fields.remove(*token).is_some() | cut);
        let is_option = fields.contains_key("optionId") || fields.contains_key("outcome");
        for (name, bytes_max) in LIST_BYTES_MAX {
            let Some(Value::Array(list)) = fields.get_mut(name) else { continue };
            let (count, from) = (list.len(), if name == "lines" { self.lines_from.min(list.len()) } else { 0 });
            let (mut kept, mut bytes, bytes_max) = (0, 0, bytes_max / if is_option { shares } else { 1 });
            while from + kept < count && bytes < bytes_max {
                bytes += list[from + kept].to_string().len();
                kept += 1;
            }
            if kept < count {
                *list = list.drain(from..from + kept).collect();
                fields.insert(format!("{name}Shown"), json!({ "from": from, "count": kept, "of": count }));
                cut = true;
            }
        }
        fields.values_mut().fold(cut, |cut, field| self.cut(field, shares) | cut)
    }
}
