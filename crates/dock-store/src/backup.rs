//! A backup is one SQLite file, whichever engine it came from and whichever it goes to. The tables are read from the
//! file's own schema, so a new table needs no code here.

use std::fs::File;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};

use crate::engine::sqlite::{FILE_NAME, Session};
use crate::sql::{Dialect, Param, Reader, Row, Writer, params};
use crate::{Fault, Location, Result, Store, migrations};

/// How many rows are in memory at once.
const ROWS_AT_ONCE: u64 = 200;

/// Copies the store as it is at one moment into the new file `path`, and says how many rows it holds. The store is
/// not migrated, so a backup made before an upgrade still serves the older Dock.
pub async fn save(location: &Location, path: &Path) -> Result<u64> {
    if let Location::Folder(folder) = location
        && !folder.join(FILE_NAME).exists()
    {
        return Err(about(folder, "there is no store here"));
    }
    if path.exists() {
        return Err(about(path, "it exists already, and a backup never overwrites"));
    }
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // Private from the start, and under its name only once it is whole.
    let draft = tempfile::Builder::new().prefix("dock-backup-").suffix(".partial").tempfile_in(folder);
    let draft = draft.map_err(|error| about(folder, error))?;
    let draft_path = draft.path().to_owned();
    let rows = Store::connect(location)?.read(move |store| write_file(store, &draft_path)).await?;
    let publish = || {
        draft.as_file().sync_all()?;
        draft.persist_noclobber(path)?;
        File::open(folder)?.sync_all()
    };
    publish().map(|()| rows).map_err(|error| about(path, error))
}

/// Fills a store that Dock has never used from the backup at `path`, in one transaction, and says with how many rows.
pub async fn restore(location: &Location, path: PathBuf) -> Result<u64> {
    let file = open_whole(&path).map_err(|cause| about(&path, format!("it is not a whole backup of Dock: {cause}")))?;
    let restored = Store::connect(location)?;
    let restored = restored.write(move |store| {
        if migrations::lock(store)? > 0 {
            return Err(Fault::Internal("the store is not empty; restore into a new folder or database".into()));
        }
        let mut session = Session::new(&file);
        let backup = &mut Reader(&mut session);
        // An older backup goes into the schema that it had, and is then migrated like any older store.
        migrations::run_through(store, migrations::applied(backup)?)?;
        let rows = copy(&tables(backup)?, backup, store)?;
        migrations::run(store).map(|()| rows)
    });
    restored.await
}

fn about(path: &Path, cause: impl std::fmt::Display) -> Fault {
    Fault::Internal(format!("{}: {cause}", path.display()))
}

fn write_file(store: &mut Reader<'_>, path: &Path) -> Result<u64> {
    let file = Connection::open(path)?;
    // A draft that fails is deleted, and one that succeeds is synced once.
    file.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN")?;
    let mut session = Session::new(&file);
    let backup = &mut Writer(Reader(&mut session));
    migrations::run_through(backup, migrations::applied(store)?)?;
    let rows = copy(&tables(backup)?, store, backup)?;
    file.execute_batch("COMMIT")?;
    Ok(rows)
}

fn open_whole(path: &Path) -> Result<Connection> {
    let file = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    file.execute_batch("BEGIN")?;
    let mut session = Session::new(&file);
    let backup = &mut Reader(&mut session);
    migrations::applied(backup)?;
    let damage = backup.one("PRAGMA quick_check(1)", &[], |row| row.string(0))?.filter(|verdict| verdict != "ok");
    drop(session);
    damage.map_or(Ok(file), |damage| Err(Fault::Internal(damage)))
}

struct Table {
    name: String,
    columns: Vec<Column>,
}

struct Column {
    name: String,
    is_number: bool,
}

/// The tables of a backup file, with their names quoted for SQL.
fn tables(file: &mut Reader<'_>) -> Result<Vec<Table>> {
    let quoted = |name: &str| format!(r#""{}""#, name.replace('"', r#""""#));
    let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rowid";
    let names = file.all(sql, &[], |row| row.string(0))?;
    let describe = |name: &String| {
        let columns = file.all("SELECT name, type FROM pragma_table_info($1)", &params![name], |row| {
            Ok(Column { name: quoted(row.text(0)?), is_number: row.text(1)? == "BIGINT" })
        })?;
        Ok(Table { name: quoted(name), columns })
    };
    names.iter().map(describe).collect()
}

fn copy(tables: &[Table], from: &mut Reader<'_>, to: &mut Writer<'_>) -> Result<u64> {
    let mut rows = 0;
    for Table { name, columns } in tables {
        let names = columns.iter().map(|column| &*column.name).collect::<Vec<_>>().join(", ");
        let slots = (1..=columns.len()).map(|slot| format!("${slot}")).collect::<Vec<_>>().join(", ");
        // The drivers keep statements by their text for good, and a process makes one copy.
        let insert: &'static str = format!("INSERT INTO {name} ({names}) VALUES ({slots})").leak();
        // Migrations put rows in some tables.
        to.0.0.script(&format!("DELETE FROM {name}"))?;
        stream(from, name, &names, |row| {
            let value = |(index, column): (usize, &Column)| match column.is_number {
                true => row.opt_int(index).map(Param::from),
                false => row.opt_text(index).map(Param::from),
            };
            to.execute(insert, &columns.iter().enumerate().map(value).collect::<Result<Vec<_>>>()?)?;
            rows += 1;
            // A script, even an empty one, sends the writes that were held back.
            if rows % ROWS_AT_ONCE == 0 { to.0.0.script("") } else { Ok(()) }
        })?;
    }
    Ok(rows)
}

fn stream(
    from: &mut Reader<'_>,
    table: &str,
    columns: &str,
    mut take: impl FnMut(&dyn Row) -> Result<()>,
) -> Result<()> {
    let select = format!("SELECT {columns} FROM {table}");
    if from.0.dialect() == Dialect::Sqlite {
        return from.0.query(select.leak(), &[&[]], &mut |_, row| take(row));
    }
    // The PostgreSQL driver gathers a whole result, so a cursor hands the table over in parts.
    from.0.script(&format!("DECLARE {table} NO SCROLL CURSOR FOR {select}"))?;
    let fetch: &'static str = format!("FETCH {ROWS_AT_ONCE} FROM {table}").leak();
    loop {
        let mut fetched = 0;
        from.0.query(fetch, &[&[]], &mut |_, row| take(row).map(|()| fetched += 1))?;
        if fetched < ROWS_AT_ONCE {
            return Ok(());
        }
    }
}
