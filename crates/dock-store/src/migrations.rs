//! The schema's versions. A released migration is never edited: a change is a new file.

use crate::sql::{Dialect, Writer, params};
use crate::{Fault, Result};

const MIGRATIONS: &[&str] =
    &[include_str!("../migrations/001_orders.sql"), include_str!("../migrations/002_people.sql")];

/// Applies the missing migrations, all in one transaction.
pub fn run(tx: &mut Writer<'_>) -> Result<()> {
    let dialect = tx.0.0.dialect();
    if dialect == Dialect::Postgres {
        // Nodes that start together take turns. The number is arbitrary.
        tx.0.0.script("SET LOCAL client_min_messages = warning; SELECT pg_advisory_xact_lock(3626027)")?;
    }
    tx.0.0.script("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)")?;
    let applied = tx.one("SELECT COUNT(*) FROM migrations", &[], |row| row.int(0))?.unwrap_or(0);
    let Some(missing) = MIGRATIONS.get(applied as usize..) else {
        let known = MIGRATIONS.len();
        return Err(Fault::Internal(format!(
            "the store has schema {applied}, and this Dock knows only {known}; use a newer Dock"
        )));
    };
    for (version, migration) in (applied + 1..).zip(missing) {
        tx.0.0.script(&match dialect {
            Dialect::Sqlite => migration.replace(" CLUSTERED;", " WITHOUT ROWID;"),
            // Bytewise order, as on SQLite.
            Dialect::Postgres => migration.replace(" CLUSTERED;", ";").replace(" TEXT", r#" TEXT COLLATE "C""#),
        })?;
        tx.execute("INSERT INTO migrations (version) VALUES ($1)", &params![version])?;
    }
    Ok(())
}
