//! SQLite in WAL mode. One thread writes: it runs the waiting jobs, a savepoint each, and syncs once for them all.

use std::collections::hash_map::Entry;
use std::fs::{DirBuilder, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use rusqlite::types::Assign;
use rusqlite::{Connection, ErrorCode, Statement};

use super::{Job, Jobs, Queues, run, spawn, unavailable};
use crate::sql::{Dialect, Driver, Param, Row, RowSink, damaged};
use crate::{Fault, Result};

pub const FILE_NAME: &str = "dock.db";
const READERS: usize = 2;
const WRITES_PER_KITCHEN: usize = 64;
/// A group takes no more jobs after this, so that its first job, and other processes, do not wait long.
const GROUP_TIME_MAX: Duration = Duration::from_millis(10);
/// When writes arrive together, a group waits a moment for more to share its sync. A lone caller never waits.
const LINGER_PER_JOB: Duration = Duration::from_micros(40);
const GROUP_SIZE_ENOUGH: usize = 24;
/// A long log means that a page which many orders touch is copied to the database file less often.
const WRITER_PRAGMAS: &str = "PRAGMA journal_mode = WAL; PRAGMA cache_size = -9000;
    PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864;";
/// Another process holds the write lock only for moments, so polling often beats SQLite's own slow back-off.
const LOCK_POLL: Duration = Duration::from_micros(200);
const LOCK_POLLS_MAX: i32 = 100_000;

pub fn start(folder: &Path) -> Result<Queues> {
    let file = folder.join(FILE_NAME);
    let cannot = |error| unavailable(format!("{}: {error}", file.display()));
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(cannot)?;
    // SQLite gives its journal files the permissions of this one. Closing a file drops a process's locks on it, so
    // one that exists is left alone.
    if !file.exists() {
        OpenOptions::new().create(true).append(true).mode(0o600).open(&file).map_err(cannot)?;
    }

    let (queues, reads, writes) = Queues::new(WRITES_PER_KITCHEN);
    let writer = connect(&file, WRITER_PRAGMAS)?;
    spawn("sqlite-write", move || write_groups(&mut Session::new(&writer), &writes))?;
    for _ in 0..READERS {
        let (reader, reads) = (connect(&file, "PRAGMA query_only = ON;")?, reads.clone());
        spawn("sqlite-read", move || read_each(&mut Session::new(&reader), &reads))?;
    }
    Ok(queues)
}

fn connect(file: &Path, pragmas: &str) -> Result<Connection> {
    let mut connection = Connection::open(file)?;
    connection.busy_handler(Some(|polls| {
        std::thread::sleep(LOCK_POLL);
        polls < LOCK_POLLS_MAX
    }))?;
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY;")?;
    connection.execute_batch(pragmas)?;
    Ok(connection)
}

fn read_each(session: &mut Session<'_>, jobs: &Jobs) {
    for mut job in jobs {
        let outcome = session.execute("BEGIN", &[]).and_then(|()| run(&mut *job, session));
        session.roll_back();
        job.finish(outcome);
    }
}

fn write_groups(session: &mut Session<'_>, jobs: &Jobs) {
    let mut last_group_size = 0;
    for first in jobs {
        if last_group_size > 1 && jobs.len() < GROUP_SIZE_ENOUGH {
            std::thread::sleep(LINGER_PER_JOB * (last_group_size.min(GROUP_SIZE_ENOUGH) - 1) as u32);
        }
        if let Err(fault) = session.execute("BEGIN IMMEDIATE", &[]) {
            first.finish(Err(fault));
            continue;
        }
        let mut group = Vec::new();
        let committed = run_group(session, first, jobs, &mut group).and_then(|()| session.execute("COMMIT", &[]));
        session.roll_back();
        last_group_size = group.len();
        for job in group {
            job.finish(committed.clone());
        }
    }
}

/// Fills `group` with the jobs that succeeded. Fails if the transaction as a whole is lost.
fn run_group(session: &mut Session<'_>, first: Box<dyn Job>, jobs: &Jobs, group: &mut Vec<Box<dyn Job>>) -> Result<()> {
    let began = Instant::now();
    let more = std::iter::from_fn(|| if began.elapsed() < GROUP_TIME_MAX { jobs.try_recv().ok() } else { None });
    for mut job in std::iter::once(first).chain(more) {
        match session.execute("SAVEPOINT job", &[]).and_then(|()| run(&mut *job, session)) {
            Ok(()) => group.push(job),
            Err(fault) => {
                job.finish(Err(fault.clone()));
                // A full disk or an I/O error has rolled back more than this job.
                session.execute("ROLLBACK TO job", &[]).map_err(|_| fault)?;
            }
        }
        session.execute("RELEASE job", &[])?;
    }
    Ok(())
}

pub struct Session<'c> {
    connection: &'c Connection,
    statements: HashMap<&'static str, Statement<'c>>,
}

impl<'c> Session<'c> {
    pub fn new(connection: &'c Connection) -> Self {
        Self { connection, statements: HashMap::default() }
    }

    fn prepared(&mut self, sql: &'static str) -> Result<&mut Statement<'c>> {
        Ok(match self.statements.entry(sql) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(self.connection.prepare(&sql.trim_end_matches("FOR UPDATE").replace('$', "?"))?)
            }
        })
    }

    /// Ends the transaction, if one is still open.
    fn roll_back(&mut self) {
        if !self.connection.is_autocommit()
            && let Err(fault) = self.execute("ROLLBACK", &[])
        {
            tracing::error!(%fault, "a transaction could not be rolled back");
        }
    }
}

impl Driver for Session<'_> {
    fn dialect(&self) -> Dialect {
        Dialect::Sqlite
    }

    fn query(&mut self, sql: &'static str, batch: &[&[Param<'_>]], sink: &mut RowSink<'_>) -> Result<()> {
        let statement = self.prepared(sql)?;
        for (index, params) in batch.iter().enumerate() {
            let mut rows = statement.query(rusqlite::params_from_iter(*params))?;
            while let Some(row) = rows.next()? {
                sink(index, row)?;
            }
        }
        Ok(())
    }

    fn execute(&mut self, sql: &'static str, params: &[Param<'_>]) -> Result<()> {
        self.prepared(sql)?.execute(rusqlite::params_from_iter(params))?;
        Ok(())
    }

    fn script(&mut self, sql: &str) -> Result<()> {
        Ok(self.connection.execute_batch(sql)?)
    }
}

impl rusqlite::ToSql for Param<'_> {
    fn to_sql(&self, slot: Assign<'_>) -> rusqlite::Result<()> {
        match *self {
            Self::Int(number) => slot.assign_int(number),
            Self::Text(text) => slot.assign_transient_text(text),
            Self::Null => slot.assign_null(),
        }
    }
}

impl Row for rusqlite::Row<'_> {
    fn opt_int(&self, column: usize) -> Result<Option<i64>> {
        self.get_ref(column)?.as_i64_or_null().map_err(damaged)
    }

    fn opt_text(&self, column: usize) -> Result<Option<&str>> {
        self.get_ref(column)?.as_str_or_null().map_err(damaged)
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        match error.sqlite_error_code() {
            Some(DatabaseBusy | DatabaseLocked | DiskFull | SystemIoFailure | CannotOpen | ReadOnly | OutOfMemory) => {
                unavailable(error)
            }
            _ => Self::Internal(format!("SQLite: {error}")),
        }
    }
}
