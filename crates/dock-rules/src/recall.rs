//! A recall of a product, or of one lot of it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Recall {
    pub id: String,
    pub product_id: String,
    /// Narrows down who has received it. The whole product is held either way, since Dock cannot know which lot an
    /// order will be picked from.
    pub lot: Option<String>,
    pub reason: String,
    /// As the ledger names actors.
    pub started_by: String,
    pub started_at: Timestamp,
    pub lifted_at: Option<Timestamp>,
}
