//! Elicitation as MCP 2026-07-28 has it: a tool answers with a form, and the client calls again with what was filled in.

use dock_app::operations::Forms;
use rmcp::model::{CallToolRequestParams, CallToolResponse, InputRequiredResult};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};

const FORM_NAME: &str = "buyer";

/// Only a client that declares forms in this very request has them: with no sessions, a 2025 client cannot be asked.
pub fn of(request: &CallToolRequestParams, context: &RequestContext<RoleServer>) -> Forms {
    let declared = context.meta.client_capabilities().and_then(|capabilities| capabilities.elicitation);
    // A declaration that names no mode means forms.
    if !declared.is_some_and(|modes| modes.form.is_some() || modes.url.is_none()) {
        return Forms::Unsupported;
    }
    match request
        .input_responses
        .as_ref()
        .and_then(|responses| responses.get(FORM_NAME))
        .zip(request.request_state.as_ref())
    {
        Some((result, state)) => Forms::Returned { state: state.clone(), result: result.clone() },
        None => Forms::Available,
    }
}

/// `asked` is the `form` and `state` that an operation wants filled in.
pub fn request(asked: &Value) -> Result<CallToolResponse, ErrorData> {
    let requests =
        serde_json::from_value(json!({ FORM_NAME: { "method": "elicitation/create", "params": asked["form"] } }));
    let requests = requests.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
    Ok(InputRequiredResult::new(Some(requests), asked["state"].as_str().map(str::to_owned)).into())
}
