//! What a scenario is, and playing one: its calls in turn, with every reply checked.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::client::{Client, Door};
use crate::market::{Kitchen, Market};
use crate::reply::Reply;
use crate::routes::Route;

pub struct Scenario {
    pub name: &'static str,
    pub steps: &'static [Step],
    pub kind: Kind,
    /// Runs at the larger sizes even without `--full`.
    pub at_every_size: bool,
    pub reads: Option<Prepared>,
    /// Leaves lookups in the kitchen's allowance, so one kitchen cannot repeat it without end.
    pub uses_allowance: bool,
}

/// Something for a scenario to read, made once for each kitchen before the measuring.
pub struct Prepared {
    pub steps: &'static [Step],
    /// Where the last reply has its id.
    pub id_path: &'static str,
}

/// Which targets apply.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Order,
    LongOrder,
    Search,
    /// May cost as much as this many calls of the baseline.
    Read(u8),
    /// Measured, with no target.
    Write,
}

pub struct Step {
    pub operation: &'static str,
    pub input: fn(&Turn) -> Result<Value>,
    /// Beyond `ok`, which every reply must have.
    pub expect: &'static [Expect],
}

/// Each names a path in the reply.
pub enum Expect {
    Has(&'static str),
    Is(&'static str, &'static str),
    /// The same as at the second path in the reply before.
    Repeats(&'static str, &'static str),
    IsIdOf(&'static str, Prepared),
}

/// What a step's input is made from.
pub struct Turn<'a> {
    pub market: &'a Market,
    pub kitchen: &'a Kitchen,
    pub previous: Reply,
}

impl Turn<'_> {
    pub fn id_of(&self, prepared: &Prepared) -> Result<String> {
        self.kitchen.prepared_id(prepared.id_path).context("the scenario must name what it reads in `reads`")
    }

    fn check(&self, expect: &Expect, reply: &Reply) -> Result<()> {
        let (path, wanted) = match *expect {
            Expect::Has(path) => return reply.text(path).map(drop),
            Expect::Is(path, wanted) => (path, wanted.to_owned()),
            Expect::Repeats(path, earlier) => (path, self.previous.text(earlier)?.to_owned()),
            Expect::IsIdOf(path, ref prepared) => (path, self.id_of(prepared)?),
        };
        ensure!(reply.text(path)?.trim_matches('"') == wanted.trim_matches('"'), "{path} is not {wanted} in {reply}");
        Ok(())
    }
}

pub struct Player {
    pub market: Market,
    pub routes: BTreeMap<String, Route>,
}

impl Player {
    /// Gives the last reply.
    pub async fn play(&self, steps: &[Step], door: Door, client: &mut Client, kitchen: &Kitchen) -> Result<Reply> {
        let mut turn = Turn { market: &self.market, kitchen, previous: Reply::default() };
        for step in steps {
            turn.previous = self.call(step, door, client, &turn).await.context(step.operation)?;
        }
        Ok(turn.previous)
    }

    async fn call(&self, step: &Step, door: Door, client: &mut Client, turn: &Turn<'_>) -> Result<Reply> {
        let (kitchen, input) = (turn.kitchen, (step.input)(turn)?);
        let reply = match door {
            Door::Mcp => client.call_tool(kitchen, step.operation, input).await?.part("result/structuredContent")?,
            Door::Rest => {
                let route = self.routes.get(step.operation).context("this binary has no such operation")?;
                client.call_route(kitchen, route, input).await?
            }
        };
        [Expect::Is("ok", "true")].iter().chain(step.expect).try_for_each(|expect| turn.check(expect, &reply))?;
        Ok(reply)
    }
}
