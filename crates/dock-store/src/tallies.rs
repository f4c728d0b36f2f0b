//! Counts that name no kitchen: refusals by rule, and searches that found nothing.

use jiff::civil::Date;

use crate::Result;
use crate::sql::{Reader, Writer, damaged, params};

pub struct Unfound {
    pub words: String,
    pub searches: i64,
    pub last_day: Date,
}

impl Reader<'_> {
    /// Each rule with its count, the commonest first.
    pub fn refusals_since(&mut self, day: Date) -> Result<Vec<(String, i64)>> {
        let sql = "SELECT rule, CAST(SUM(refusals) AS BIGINT) FROM refusal_counts WHERE day >= $1
            GROUP BY rule ORDER BY 2 DESC, rule";
        self.all(sql, &params![&day.to_string()], |row| Ok((row.string(0)?, row.int(1)?)))
    }

    /// The commonest first.
    pub fn unfound(&mut self, skip: i64, limit: i64) -> Result<Vec<Unfound>> {
        let sql = "SELECT words, searches, last_day FROM unfound ORDER BY searches DESC, words LIMIT $1 OFFSET $2";
        self.all(sql, &params![limit, skip], |row| {
            Ok(Unfound {
                words: row.string(0)?,
                searches: row.int(1)?,
                last_day: row.text(2)?.parse().map_err(damaged)?,
            })
        })
    }
}

impl Writer<'_> {
    pub fn count_refusal(&mut self, day: Date, rule: &str, stripe: i64) -> Result<()> {
        self.execute(
            "INSERT INTO refusal_counts (day, rule, stripe, refusals) VALUES ($1, $2, $3, 1)
             ON CONFLICT (day, rule, stripe) DO UPDATE SET refusals = refusal_counts.refusals + 1",
            &params![&day.to_string(), rule, stripe],
        )
    }

    pub fn delete_refusal_counts(&mut self, before: Date) -> Result<()> {
        self.execute("DELETE FROM refusal_counts WHERE day < $1", &params![&before.to_string()])
    }

    pub fn count_unfound(&mut self, words: &str, searches: i64, day: Date) -> Result<()> {
        self.execute(
            "INSERT INTO unfound (words, searches, last_day) VALUES ($1, $2, $3)
             ON CONFLICT (words) DO UPDATE SET searches = unfound.searches + $2, last_day = $3",
            &params![words, searches, &day.to_string()],
        )
    }

    /// Keeps the `rows_max` commonest of those searched for since `day`.
    pub fn trim_unfound(&mut self, day: Date, rows_max: i64) -> Result<()> {
        self.execute(
            "DELETE FROM unfound WHERE words NOT IN
                 (SELECT words FROM unfound WHERE last_day >= $1 ORDER BY searches DESC, last_day DESC LIMIT $2)",
            &params![&day.to_string(), rows_max],
        )
    }
}
