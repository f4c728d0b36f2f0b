//! Importing products from the browser. The script posts the file as the body, once for a preview and again to apply
//! it with that preview's seal. No node keeps anything in between.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::Query;
use dock_app::App;
use dock_app::imports::ImportError;
use dock_connect::import::{Error, Import, Kind, Options, Reading, Review};
use dock_proof::digest::sha256_hex;
use serde::Deserialize;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use crate::pages::page::{Page, Rendered, render};
use crate::pages::problem::Problem;
use crate::pages::who::Staff;

/// The server leaves this path's body unread, so that only signed-in staff can make it hold a large one.
pub const PATH: &str = "/ops/catalogue/upload";
pub const BYTES_MAX: usize = 16 * 1024 * 1024;
const ARRIVAL_TIME_MAX: Duration = Duration::from_secs(120);
const BAD_ROWS_SHOWN: usize = 50;

/// Uploads in memory at once.
static PLACES: Semaphore = Semaphore::const_new(4);

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    complete: bool,
    force: bool,
    skip_bad_rows: bool,
    /// With these two from a preview, the file is applied.
    version: Option<i64>,
    seal: Option<String>,
}

enum Outcome {
    Previewed(Review),
    Applied(Review),
    BadRows(Reading),
    Stopped(String),
}

#[derive(Template)]
#[template(path = "ops/upload.html")]
struct Told {
    page: Page,
    outcome: Outcome,
    seal: String,
}

impl Told {
    fn bad_rows_shown(&self) -> usize {
        BAD_ROWS_SHOWN
    }
}

pub async fn take(Staff { page, person }: Staff, Query(asked): Query<Asked>, body: Body) -> Rendered {
    let place = PLACES.acquire().await.map_err(|_| Problem::Fault)?;
    let arrived = tokio::time::timeout(ARRIVAL_TIME_MAX, to_bytes(body, BYTES_MAX)).await;
    let file = arrived.ok().and_then(Result::ok).ok_or(Problem::Invalid)?;
    // Reading a file holds its thread, and an import that has begun must end even if the browser leaves.
    let work = tokio::task::spawn_blocking(move || {
        let _place = place;
        let Asked { complete, force, skip_bad_rows, .. } = asked;
        let seal = sha256_hex(format!("{} {complete} {force} {skip_bad_rows}", sha256_hex(&file)));
        let reviewed = match &asked.seal {
            Some(given) if *given != seal || asked.version.is_none() => Err(Error::NotAsPreviewed),
            _ => Handle::current().block_on(import(&page.app, &file, &asked)),
        };
        let outcome = match reviewed {
            Ok(review) if asked.seal.is_none() => Outcome::Previewed(review),
            Ok(review) => {
                tracing::info!(staff = person.id, seal, "products were imported");
                Outcome::Applied(review)
            }
            Err(error) => explain(&page, error)?,
        };
        render(Told { page, outcome, seal })
    });
    work.await.map_err(|_| Problem::Fault)?
}

async fn import(app: &Arc<App>, file: &Bytes, asked: &Asked) -> Result<Review, Error> {
    let Asked { complete, force, skip_bad_rows, .. } = *asked;
    let options = Options { dry_run: asked.seal.is_none(), complete, force, skip_bad_rows };
    let review = Import { options, ..Import::of(Kind::Products, file) }.review(app, asked.version).await?;
    app.refresh_for_serving().await.map_err(ImportError::from)?;
    Ok(review)
}

fn explain(page: &Page, error: Error) -> Result<Outcome, Problem> {
    let message = match error {
        Error::BadRows(reading) => return Ok(Outcome::BadRows(reading)),
        Error::NotAsPreviewed => page.say("ops-upload-stale"),
        Error::Import(ImportError::RetiresTooMany { omitted, of }) => {
            page.say("ops-upload-retires-many").with("omitted", omitted).with("of", of)
        }
        Error::Import(ImportError::App(error)) => return Err(error.into()),
        Error::Import(ImportError::Store(fault)) => return Err(dock_app::Error::from(fault).into()),
        other => return Ok(Outcome::Stopped(other.to_string())),
    };
    Ok(Outcome::Stopped(message.to_string()))
}
