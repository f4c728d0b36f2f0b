//! PostgreSQL. Each thread owns a connection and runs one transaction at a time. Writes are held back and sent with
//! the next query or the commit, so a transaction takes few round trips.

use std::error::Error;
use std::sync::Arc;

use foldhash::HashMap;
use futures_util::future::join_all;
use tokio::runtime::Runtime;
use tokio_postgres::types::private::BytesMut;
use tokio_postgres::types::{IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Client, Statement};

use super::postgres_server::Server;
use super::{Job, Jobs, Queues, run, spawn, unavailable};
use crate::sql::{Dialect, Driver, Param, Row, RowSink, damaged};
use crate::{Fault, Result};

const READERS: usize = 4;
const WRITERS: usize = 12;
/// One holds the kitchen's lock while the next is on its way. More would only hold connections idle.
const WRITES_PER_KITCHEN: usize = 2;

pub fn start(url: &str) -> Result<Queues> {
    let server = Arc::new(Server::new(url)?);
    let (queues, reads, writes) = Queues::new(WRITES_PER_KITCHEN);
    let readers = std::iter::repeat_n(("pg-read", reads, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"), READERS);
    let writers = std::iter::repeat_n(("pg-write", writes, "BEGIN ISOLATION LEVEL READ COMMITTED"), WRITERS);
    for (name, jobs, begin) in readers.chain(writers) {
        let server = Arc::clone(&server);
        spawn(name, move || serve(&server, &jobs, begin))?;
    }
    Ok(queues)
}

/// Connects when the first job comes, and again after a connection is lost.
fn serve(server: &Server, jobs: &Jobs, begin: &'static str) {
    let mut kept: Option<Session> = None;
    for mut job in jobs {
        let session = kept.take().filter(Session::is_alive).map_or_else(|| Session::connect(server), Ok);
        let outcome = session.and_then(|session| kept.insert(session).transaction(&mut *job, begin));
        // The server may have turned read-only, and only a new connection finds the one that has taken over.
        kept.take_if(|_| matches!(outcome, Err(Fault::Unavailable(_))));
        job.finish(outcome);
    }
}

/// A parameter that outlives its caller, for a statement that is sent later.
#[derive(Debug)]
enum Value {
    Int(i64),
    Text(String),
    Null,
}

struct Session {
    client: Client,
    runtime: Runtime,
    statements: HashMap<&'static str, Statement>,
    unsent: Vec<(&'static str, Vec<Value>)>,
}

impl Session {
    fn connect(server: &Server) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(unavailable)?;
        let client = runtime.block_on(server.connect())?;
        Ok(Self { client, runtime, statements: HashMap::default(), unsent: Vec::new() })
    }

    /// Lets the connection notice that the server has gone while it was idle.
    fn is_alive(&self) -> bool {
        self.runtime.block_on(async {
            tokio::task::yield_now().await;
            tokio::task::yield_now().await;
        });
        !self.client.is_closed()
    }

    fn transaction(&mut self, job: &mut dyn Job, begin: &'static str) -> Result<()> {
        self.unsent.push((begin, Vec::new()));
        let outcome = run(job, self).and_then(|()| {
            self.unsent.push(("COMMIT", Vec::new()));
            self.send().map(drop)
        });
        if outcome.is_err() {
            self.unsent.clear();
            // If this fails too the connection is gone, and the server has rolled back.
            let _ = self.runtime.block_on(self.client.batch_execute("ROLLBACK"));
        }
        outcome
    }

    /// Sends the unsent statements together, and gives the rows of each.
    fn send(&mut self) -> Result<Vec<Vec<tokio_postgres::Row>>> {
        let Self { client, runtime, statements, unsent } = self;
        let unsent = std::mem::take(unsent);
        runtime.block_on(async {
            for (sql, _) in &unsent {
                if !statements.contains_key(sql) {
                    statements.insert(sql, client.prepare(sql).await?);
                }
            }
            let replies = unsent.iter().map(async |(sql, values)| {
                let values: Vec<_> = values.iter().map(|value| value as &(dyn ToSql + Sync)).collect();
                client.query(&statements[sql], &values).await
            });
            // Each is sent when it is first polled, and `join_all` first polls them in order.
            Ok(join_all(replies).await.into_iter().collect::<Result<_, _>>()?)
        })
    }
}

impl Driver for Session {
    fn dialect(&self) -> Dialect {
        Dialect::Postgres
    }

    fn query(&mut self, sql: &'static str, batch: &[&[Param<'_>]], sink: &mut RowSink<'_>) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let earlier = self.unsent.len();
        batch.iter().try_for_each(|params| self.execute(sql, params))?;
        for (index, rows) in self.send()?.iter().skip(earlier).enumerate() {
            rows.iter().try_for_each(|row| sink(index, row))?;
        }
        Ok(())
    }

    fn execute(&mut self, sql: &'static str, params: &[Param<'_>]) -> Result<()> {
        let owned = |param: &Param<'_>| match *param {
            Param::Int(number) => Value::Int(number),
            // PostgreSQL's text cannot hold NUL. No stored id has one, so a search for it finds nothing either way.
            Param::Text(text) => Value::Text(text.replace('\0', "\u{FFFD}")),
            Param::Null => Value::Null,
        };
        self.unsent.push((sql, params.iter().map(owned).collect()));
        Ok(())
    }

    fn script(&mut self, sql: &str) -> Result<()> {
        self.send()?;
        Ok(self.runtime.block_on(self.client.batch_execute(sql))?)
    }
}

impl ToSql for Value {
    fn to_sql(&self, ty: &Type, out: &mut BytesMut) -> Result<IsNull, Box<dyn Error + Sync + Send>> {
        match self {
            Self::Int(number) => number.to_sql_checked(ty, out),
            Self::Text(text) => text.to_sql_checked(ty, out),
            Self::Null => Ok(IsNull::Yes),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl Row for tokio_postgres::Row {
    fn opt_int(&self, column: usize) -> Result<Option<i64>> {
        self.try_get(column).map_err(damaged)
    }

    fn opt_text(&self, column: usize) -> Result<Option<&str>> {
        self.try_get(column).map_err(damaged)
    }
}

/// The driver's own message is only a heading. The server's detail line is left out, since it can quote data.
pub(super) fn explained(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(server), _) => format!("PostgreSQL: {}", server.message()),
        (None, Some(cause)) => format!("PostgreSQL: {error}: {cause}"),
        (None, None) => format!("PostgreSQL: {error}"),
    }
}

impl From<tokio_postgres::Error> for Fault {
    fn from(error: tokio_postgres::Error) -> Self {
        // SQLSTATE classes that pass: connection, transaction state, rollback, resources, locks, shutdown, system.
        const PASSING: [&str; 7] = ["08", "25", "40", "53", "55", "57", "58"];
        match error.code() {
            Some(state) if !PASSING.contains(&&state.code()[..2]) => Self::Internal(explained(&error)),
            _ => Self::Unavailable(explained(&error)),
        }
    }
}
