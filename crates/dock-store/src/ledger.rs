//! The ledger's rows. What they say, and how they are hashed, is `dock-proof`'s business.

use crate::Result;
use crate::sql::{Reader, Row, Writer, params};

pub struct LedgerRow {
    pub seq: i64,
    pub hash: String,
    /// The exact text that was hashed.
    pub entry: String,
    /// People's names and words, as JSON.
    pub private: Option<String>,
}

/// A page of one kitchen's ledger, oldest first.
#[derive(Clone, Copy, Debug, Default)]
pub struct LedgerFilter<'a> {
    pub request_id: Option<&'a str>,
    /// With a request: leaves out the entries of its other orders.
    pub order_id: Option<&'a str>,
    pub after: i64,
    pub limit: i64,
}

fn ledger_row(row: &dyn Row) -> Result<LedgerRow> {
    Ok(LedgerRow {
        seq: row.int(0)?,
        hash: row.string(1)?,
        entry: row.string(2)?,
        private: row.opt_text(3)?.map(str::to_owned),
    })
}

impl Reader<'_> {
    /// The latest order of a request, which the ledger knows even after the request is cleared away.
    pub fn order_of_request(&mut self, request_id: &str) -> Result<Option<String>> {
        let sql = "SELECT MAX(order_id) FROM ledger WHERE request_id = $1";
        Ok(self.one(sql, &params![request_id], |row| Ok(row.opt_text(0)?.map(str::to_owned)))?.flatten())
    }

    pub fn ledger(&mut self, kitchen: &str, filter: LedgerFilter<'_>) -> Result<Vec<LedgerRow>> {
        let LedgerFilter { request_id, order_id, after, limit } = filter;
        match request_id {
            None => self.all(
                "SELECT seq, hash, entry, private FROM ledger WHERE kitchen = $1 AND seq > $2 ORDER BY seq LIMIT $3",
                &params![kitchen, after, limit],
                ledger_row,
            ),
            // The concatenation keeps the planner off the kitchen's index, which would scan its whole chain.
            Some(request_id) => self.all(
                "SELECT seq, hash, entry, private FROM ledger
                 WHERE request_id = $4 AND seq > $2 AND kitchen || '' = $1 AND COALESCE(order_id = $5, TRUE)
                 ORDER BY seq LIMIT $3",
                &params![kitchen, after, limit, request_id, order_id],
                ledger_row,
            ),
        }
    }
}

impl Writer<'_> {
    pub fn append_to_ledger(
        &mut self,
        kitchen: &str,
        row: &LedgerRow,
        request_id: Option<&str>,
        order_id: Option<&str>,
    ) -> Result<()> {
        self.execute(
            "INSERT INTO ledger (kitchen, seq, request_id, order_id, hash, entry, private) VALUES ($1, $2, $3, $4, $5, $6, $7)",
            &params![kitchen, row.seq, request_id, order_id, &row.hash, &row.entry, row.private.as_ref()],
        )
    }
}
