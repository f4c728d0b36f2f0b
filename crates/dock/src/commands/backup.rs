//! `dock backup` and `dock restore`.

use std::path::PathBuf;

use anyhow::Result;
use dock_store::backup;
use serde_json::json;

use super::Context;
use crate::report::Report;

pub async fn save(context: &Context, file: PathBuf) -> Result<Report> {
    let rows = backup::save(&context.options.location(), &file).await?;
    let file = file.display().to_string();
    let text = format!("Saved {rows} rows in {file}. It holds private keys, so guard it.");
    Ok(Report::new(json!({ "file": file, "rows": rows }), text))
}

pub async fn restore(context: &Context, file: PathBuf) -> Result<Report> {
    let rows = backup::restore(&context.options.location(), file).await?;
    Ok(Report::new(json!({ "rows": rows }), format!("Restored {rows} rows.")))
}
