//! The OpenAPI 3.1 document.

use dock_app::App;
use dock_app::operations::{INSTRUCTIONS, Method, OPERATIONS, Operation, STAFF_OPERATIONS, schema};
use serde_json::{Map, Value, json};

use crate::wire::AGENT_ID_HEADER;
use crate::{peppol, rest};

const REFUSALS: [(u16, &str); 9] = [
    (400, "Malformed input. The message names the field."),
    (401, "The mandate is refused. `rule` says why."),
    (404, "There is no such thing for this kitchen."),
    (408, "The body did not arrive in time."),
    (409, "The idempotency key was used with other input."),
    (413, "The body is over 256 KiB."),
    (422, "Refused by the rule in `rule`."),
    (429, "Over a limit. See `Retry-After`."),
    (503, "Busy, or the store is unavailable. See `Retry-After`."),
];

/// With `for_agents`, only what an agent may call, so that a converter never offers a model anything else.
pub fn document(app: &App, for_agents: bool) -> Value {
    let mut paths = json!({});
    for operation in OPERATIONS.iter().chain(STAFF_OPERATIONS.iter().filter(|_| !for_agents)) {
        paths[operation.path][operation.method.to_string().to_lowercase()] = describe(operation);
    }
    let mut schemes = json!({
        "mandate": { "type": "http", "scheme": "bearer", "bearerFormat": "mandate+jwt" },
        "agentId": { "type": "apiKey", "in": "header", "name": AGENT_ID_HEADER },
    });
    if !for_agents {
        schemes["staffToken"] =
            json!({ "type": "http", "scheme": "bearer", "description": "From `dock token issue`." });
        paths[peppol::PATH]["get"] = for_staff(peppol_order());
        paths[rest::RETIRE_PATH]["post"] = retire();
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": format!("Dock at {}", app.settings.wholesaler_name), "version": env!("CARGO_PKG_VERSION"), "description": INSTRUCTIONS },
        "servers": [{ "url": app.url(rest::BASE) }],
        "security": [{ "mandate": [], "agentId": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": schemes,
            "schemas": { "Refusal": schema::of_refusal() },
        },
    })
}

fn content(schema: &Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}

fn responses(statuses: &[u16], schema: &Value) -> Map<String, Value> {
    let refusal = content(&json!({ "$ref": "#/components/schemas/Refusal" }));
    let success = |status: &u16| {
        let description = if *status == 202 { "It waits for a person's sign-off. Do not retry." } else { "Done." };
        (status.to_string(), json!({ "description": description, "content": content(schema) }))
    };
    let refusals = REFUSALS
        .map(|(status, description)| (status.to_string(), json!({ "description": description, "content": refusal })));
    statuses.iter().map(success).chain(refusals).collect()
}

fn describe(operation: &Operation) -> Value {
    let mut body = operation.input_schema().clone();
    let mut example: Map<String, Value> =
        serde_json::from_str(operation.example).expect("the table's examples are JSON objects");
    let mut parameters = Vec::new();
    for (field, schema) in operation.input_schema()["properties"].as_object().into_iter().flatten() {
        let in_path = operation.path.contains(&format!("{{{field}}}"));
        if in_path || operation.method == Method::Get {
            let name =
                operation.query_names.iter().find(|(_, own)| own == field).map_or(field.as_str(), |(name, _)| name);
            let required = body["required"].as_array().is_some_and(|required| required.contains(&json!(field)));
            parameters.push(json!({ "name": name, "in": if in_path { "path" } else { "query" }, "required": required, "schema": schema }));
            body["properties"].as_object_mut().map(|fields| fields.remove(field));
            body.get_mut("required")
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|required| required.retain(|name| name != field));
            example.remove(field);
        }
    }
    let mut described = json!({
        "operationId": operation.name,
        "summary": operation.title,
        "description": operation.description,
        "tags": ["agent"],
        "x-dock-audience": "agent",
        "responses": responses(operation.statuses, &operation.output_schema()),
    });
    if operation.needs_human_input {
        described["x-dock-human-input"] = json!(true);
    }
    if operation.method == Method::Post {
        let description = "For 24 hours, the same key and input get the first reply.";
        let schema = json!({ "type": "string", "minLength": 1, "maxLength": 255 });
        let key = json!({ "name": "Idempotency-Key", "in": "header", "description": description, "schema": schema });
        parameters.extend((!operation.is_for_staff()).then_some(key));
        let required = body["required"].as_array().is_some_and(|required| !required.is_empty());
        described["requestBody"] =
            json!({ "required": required, "content": { "application/json": { "schema": body, "example": example } } });
    }
    described["parameters"] = parameters.into();
    if operation.is_for_staff() { for_staff(described) } else { described }
}

fn for_staff(mut described: Value) -> Value {
    described["tags"] = json!(["staff"]);
    described["x-dock-audience"] = json!("staff");
    described["security"] = json!([{ "staffToken": [] }]);
    described["responses"]["401"]["description"] = json!("The staff token is missing, wrong or revoked.");
    described["responses"]["404"]["description"] = json!("No committed order has this id.");
    described
}

fn peppol_order() -> Value {
    let text = json!({ "type": "string" });
    let mut responses = responses(&[], &Value::Null);
    responses
        .insert("200".into(), json!({ "description": "Done.", "content": { peppol::MEDIA_TYPE: { "schema": text } } }));
    json!({
        "operationId": "staff_get_peppol_order",
        "summary": "Read an order as a Peppol BIS Order 3 document",
        "description": "It needs the wholesaler's and the kitchen's Peppol ids, and says which is missing.",
        "parameters": [{ "name": "orderId", "in": "path", "required": true, "schema": text }],
        "responses": responses,
    })
}

fn retire() -> Value {
    let text = json!({ "type": "string" });
    let body = json!({ "type": "object", "properties": { "retirement": text }, "required": ["retirement"] });
    json!({
        "operationId": "retire_mandates",
        "summary": "Retire a kitchen's mandates",
        "description": "Ends every mandate issued up to the retirement's iat. The token, which `dock mandate revoke` signs, is its own credential.",
        "tags": ["organisation"],
        "x-dock-audience": "organisation",
        "security": [],
        "requestBody": { "required": true, "content": content(&body) },
        "responses": responses(&[200], &json!({ "type": "object", "properties": { "ok": { "type": "boolean" }, "retiredThrough": text } })),
    })
}
