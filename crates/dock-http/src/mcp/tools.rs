//! The operation table as MCP tools. Clients send every schema to their model, so they are kept small.

use std::sync::{Arc, LazyLock};

use dock_app::operations::{Effect, OPERATIONS, Operation};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use super::shorten::Shortening;

pub const IDEMPOTENCY_KEY: &str = "idempotencyKey";

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| OPERATIONS.iter().map(tool).collect());

pub fn list(only_ordering: bool) -> Vec<Tool> {
    let listed = OPERATIONS.iter().zip(TOOLS.iter()).filter(|(operation, _)| operation.for_ordering || !only_ordering);
    listed.map(|(_, tool)| tool.clone()).collect()
}

fn tool(operation: &Operation) -> Tool {
    let (mut input, output) = (operation.input_schema().clone(), operation.output_schema());
    if operation.effect != Effect::Reads {
        input["properties"][IDEMPOTENCY_KEY] = json!({ "type": "string" });
    }
    Shortening::describe(&mut input, &output);
    let mut tool = Tool::new(operation.name, operation.description, object(input));
    let hints = ToolAnnotations::new().read_only(operation.effect == Effect::Reads).open_world(false);
    tool.title = Some(operation.title.into());
    tool.annotations = Some(if operation.effect == Effect::Reads {
        hints
    } else {
        hints.destructive(operation.effect == Effect::Commits)
    });
    if operation.needs_human_input {
        tool.meta = serde_json::from_value(json!({ "dock/humanInput": { "required": true } })).ok();
    }
    tool.output_schema = Some(object(shallow(&output)));
    tool
}

/// The top-level fields and their types, of a success or of a refusal. The OpenAPI document has the whole shapes.
fn shallow(output: &Value) -> Value {
    let fields = output["properties"].as_object().into_iter().flatten();
    let outline = |schema: &Value| schema.get("type").map_or_else(|| json!({}), |kind| json!({ "type": kind }));
    let mut fields: JsonObject = fields.map(|(name, schema)| (name.clone(), outline(schema))).collect();
    fields.insert("error".into(), json!({ "type": "object" }));
    json!({ "type": "object", "properties": fields, "required": ["ok", "nextStep"] })
}

fn object(schema: Value) -> Arc<JsonObject> {
    Arc::new(schema.as_object().cloned().unwrap_or_default())
}
