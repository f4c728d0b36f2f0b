//! Transactions as queries see them, whichever engine is underneath.
//!
//! Statements take `$1`, `$2`, ... and may end in `FOR UPDATE`, which SQLite's single writer has no need of.

use std::ops::{Deref, DerefMut};

use jiff::civil::Date;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Fault, Result};

/// Every column is a `BIGINT` or a `TEXT`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Param<'a> {
    Int(i64),
    Text(&'a str),
    Null,
}

impl From<i64> for Param<'_> {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl<'a> From<&'a str> for Param<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a String> for Param<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text)
    }
}

impl<'a, T: Into<Param<'a>>> From<Option<T>> for Param<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

macro_rules! params {
    ($($value:expr),* $(,)?) => { [$($crate::sql::Param::from($value)),*] };
}
pub(crate) use params;

pub(crate) trait Row {
    fn opt_int(&self, column: usize) -> Result<Option<i64>>;
    fn opt_text(&self, column: usize) -> Result<Option<&str>>;
}

impl dyn Row + '_ {
    pub fn int(&self, column: usize) -> Result<i64> {
        self.opt_int(column)?.ok_or_else(|| damaged("a number is missing"))
    }

    pub fn text(&self, column: usize) -> Result<&str> {
        self.opt_text(column)?.ok_or_else(|| damaged("a text is missing"))
    }

    pub fn string(&self, column: usize) -> Result<String> {
        self.text(column).map(str::to_owned)
    }

    pub fn opt_date(&self, column: usize) -> Result<Option<Date>> {
        self.opt_text(column)?.map(|text| text.parse().map_err(damaged)).transpose()
    }

    pub fn json<T: DeserializeOwned>(&self, column: usize) -> Result<T> {
        serde_json::from_str(self.text(column)?).map_err(damaged)
    }
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Fault {
    Fault::Internal(format!("a stored record cannot be read: {cause}"))
}

pub(crate) fn json(document: &impl Serialize) -> String {
    serde_json::to_string(document).expect("Dock's types have text keys")
}

/// Takes each row, with the index of the parameters that found it.
pub(crate) type RowSink<'a> = dyn FnMut(usize, &dyn Row) -> Result<()> + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
}

/// An open transaction.
pub(crate) trait Driver {
    fn dialect(&self) -> Dialect;

    /// Runs `sql` once for each set of parameters, in one round trip.
    fn query(&mut self, sql: &'static str, batch: &[&[Param<'_>]], sink: &mut RowSink<'_>) -> Result<()>;

    /// May wait to travel with the next query or the commit, and then fails there.
    fn execute(&mut self, sql: &'static str, params: &[Param<'_>]) -> Result<()>;

    /// Several statements without parameters.
    fn script(&mut self, sql: &str) -> Result<()>;
}

/// A transaction that reads one consistent state.
pub struct Reader<'a>(pub(crate) &'a mut dyn Driver);

/// A transaction that may write too.
pub struct Writer<'a>(pub(crate) Reader<'a>);

impl Reader<'_> {
    pub(crate) fn all<T>(
        &mut self,
        sql: &'static str,
        params: &[Param<'_>],
        read: impl Fn(&dyn Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut found = Vec::new();
        self.0.query(sql, &[params], &mut |_, row| read(row).map(|value| found.push(value)))?;
        Ok(found)
    }

    pub(crate) fn one<T>(
        &mut self,
        sql: &'static str,
        params: &[Param<'_>],
        read: impl Fn(&dyn Row) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, params, read)?.pop())
    }

    /// At most one row for each set of parameters, in their order.
    pub(crate) fn one_each<'p, T, const N: usize>(
        &mut self,
        sql: &'static str,
        batch: impl Iterator<Item = [Param<'p>; N]>,
        read: impl Fn(&dyn Row) -> Result<T>,
    ) -> Result<Vec<Option<T>>> {
        let batch: Vec<_> = batch.collect();
        let mut found: Vec<_> = batch.iter().map(|_| None).collect();
        let batch: Vec<_> = batch.iter().map(|params| &params[..]).collect();
        self.0.query(sql, &batch, &mut |index, row| read(row).map(|value| found[index] = Some(value)))?;
        Ok(found)
    }
}

impl Writer<'_> {
    pub(crate) fn execute(&mut self, sql: &'static str, params: &[Param<'_>]) -> Result<()> {
        self.0.0.execute(sql, params)
    }
}

impl<'a> Deref for Writer<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.0
    }
}

impl DerefMut for Writer<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
