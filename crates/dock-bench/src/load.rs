//! Clients in a closed loop: each makes its next call when its last is answered.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures_util::future::try_join_all;

use crate::client::Client;
use crate::postgres;
use crate::process::{Process, Server, cpu_time};
use crate::report::Figures;

pub const CLIENTS: usize = 64;
/// Turns a server that hangs into a failure.
const OPERATION_TIME_MAX: Duration = Duration::from_secs(60);

pub struct Load<'a> {
    server: &'a Server,
    clients: Vec<Client>,
}

impl<'a> Load<'a> {
    pub async fn connect(server: &'a Server) -> Result<Self> {
        Ok(Self { server, clients: try_join_all((0..CLIENTS).map(|_| Client::connect(server.port))).await? })
    }

    /// Runs `operation` for as long as `next` has work, and gives the time that each took.
    pub async fn drive<Work>(
        &mut self,
        next: impl Iterator<Item = Work>,
        operation: &impl AsyncFn(&mut Client, Work) -> Result<()>,
    ) -> Result<Vec<Duration>> {
        let work = std::cell::RefCell::new(next);
        let take = || work.borrow_mut().next();
        let loops = self.clients.iter_mut().map(async |client| {
            let mut latencies = Vec::new();
            while let Some(work) = take() {
                let began = Instant::now();
                tokio::time::timeout(OPERATION_TIME_MAX, operation(client, work)).await.context("no reply")??;
                latencies.push(began.elapsed());
            }
            anyhow::Ok(latencies)
        });
        Ok(try_join_all(loops).await?.concat())
    }

    /// Works on `pool`'s items, picked at random.
    pub async fn measure<'w, Work>(
        &mut self,
        timing: Timing<'_>,
        pool: &'w [Work],
        operation: &impl AsyncFn(&mut Client, &'w Work) -> Result<()>,
    ) -> Result<Figures> {
        let process = &self.server.process;
        process.reset_peak()?;
        self.drive(picks(pool, timing.warm_up), operation).await?;
        let profiler = timing.profile.map(|command| profile(command, process, timing.window)).transpose()?;
        let database_before = timing.database_cpu_times()?;
        let (began, cpu_before) = (Instant::now(), cpu_time(process.pid())?);
        let latencies = self.drive(picks(pool, timing.window), operation).await?;
        let (elapsed, cpu) = (began.elapsed(), cpu_time(process.pid())? - cpu_before);
        let since_before = |(pid, now): (u32, Duration)| now - database_before.get(&pid).copied().unwrap_or_default();
        let database_cpu: Duration = timing.database_cpu_times()?.into_iter().map(since_before).sum();
        profiler.map(Process::wait).transpose().context("the profiler failed")?;
        let count = u32::try_from(latencies.len())?;
        let figures = Figures::of_latencies(latencies, f64::from(count) / elapsed.as_secs_f64())?;
        Ok(Figures {
            cpu: Some(cpu / count),
            database_cpu: timing.with_postgres.then_some(database_cpu / count),
            peak_megabytes: Some(process.peak_megabytes()?),
            ..figures
        })
    }
}

#[derive(Clone, Copy)]
pub struct Timing<'a> {
    pub warm_up: Duration,
    pub window: Duration,
    pub profile: Option<&'a str>,
    /// Whether PostgreSQL's CPU is counted too.
    pub with_postgres: bool,
}

impl Timing<'_> {
    fn database_cpu_times(&self) -> Result<BTreeMap<u32, Duration>> {
        if self.with_postgres { postgres::cpu_times() } else { Ok(BTreeMap::new()) }
    }
}

fn picks<Work>(pool: &[Work], period: Duration) -> impl Iterator<Item = &Work> {
    let end = Instant::now() + period;
    std::iter::from_fn(move || fastrand::choice(pool).filter(|_| Instant::now() < end))
}

fn profile(command: &str, server: &Process, window: Duration) -> Result<Process> {
    // Standard output is kept for the tables.
    let line = format!("{command} -p {} -- sleep {} >&2", server.pid(), window.as_secs_f64());
    Process::spawn(Command::new("sh").args(["-c", &line]))
}
