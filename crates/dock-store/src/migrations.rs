//! The schema's versions. A released migration is never edited: a change is a new file.

use crate::sql::{Dialect, Reader, Writer, params};
use crate::{Fault, Result};

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/001_orders.sql"),
    include_str!("../migrations/002_people.sql"),
    include_str!("../migrations/003_intake.sql"),
    include_str!("../migrations/004_lexicon.sql"),
    include_str!("../migrations/005_recalls.sql"),
    include_str!("../migrations/006_console.sql"),
    include_str!("../migrations/007_orders_out.sql"),
];

/// Applies the missing migrations, all in one transaction.
pub fn run(tx: &mut Writer<'_>) -> Result<()> {
    run_through(tx, MIGRATIONS.len())
}

/// Keeps other processes from migrating until the transaction ends, and says how many migrations are applied.
pub fn lock(tx: &mut Writer<'_>) -> Result<usize> {
    if tx.0.0.dialect() == Dialect::Postgres {
        // The number is arbitrary.
        tx.0.0.script("SET LOCAL client_min_messages = warning; SELECT pg_advisory_xact_lock(3626027)")?;
    }
    tx.0.0.script("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)")?;
    applied(tx)
}

/// Fails on a schema that is newer than this Dock.
pub fn applied(tx: &mut Reader<'_>) -> Result<usize> {
    let applied = tx.one("SELECT COUNT(*) FROM migrations", &[], |row| row.int(0))?.unwrap_or(0) as usize;
    let known = MIGRATIONS.len();
    if applied > known {
        return Err(Fault::Internal(format!(
            "the store has schema {applied}, and this Dock knows only {known}; use a newer Dock"
        )));
    }
    Ok(applied)
}

/// Applies those of the first `count` migrations that are missing.
pub fn run_through(tx: &mut Writer<'_>, count: usize) -> Result<()> {
    let (dialect, applied) = (tx.0.0.dialect(), lock(tx)?);
    for (version, migration) in (1_i64..).zip(MIGRATIONS).take(count).skip(applied) {
        tx.0.0.script(&match dialect {
            Dialect::Sqlite => migration.replace(" CLUSTERED;", " WITHOUT ROWID;"),
            // Bytewise order, as on SQLite.
            Dialect::Postgres => migration.replace(" CLUSTERED;", ";").replace(" TEXT", r#" TEXT COLLATE "C""#),
        })?;
        tx.execute("INSERT INTO migrations (version) VALUES ($1)", &params![version])?;
    }
    Ok(())
}
