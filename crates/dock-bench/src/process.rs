//! Child processes, and what they use of the machine.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use nix::time::ClockId;
use nix::unistd::Pid;

use crate::report::Figures;

const POLL_PERIOD: Duration = Duration::from_millis(2);

/// A child that ends when this is dropped.
pub struct Process(Child);

impl Process {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        command.spawn().map(Self).with_context(|| format!("cannot start {}", command.get_program().display()))
    }

    pub fn pid(&self) -> u32 {
        self.0.id()
    }

    pub fn wait(mut self) -> Result<()> {
        let status = self.0.wait()?;
        ensure!(status.success(), "it ended with {status}");
        Ok(())
    }

    pub fn peak_megabytes(&self) -> Result<f64> {
        Ok(status_number(self.pid(), "VmHWM:")? as f64 / 1024.0)
    }

    /// Starts the peak again from the memory now resident.
    pub fn reset_peak(&self) -> Result<()> {
        Ok(fs::write(format!("/proc/{}/clear_refs", self.pid()), "5")?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Server {
    pub process: Process,
    pub port: u16,
    pub start_up: Figures,
}

impl Server {
    /// Starts a server on a free loopback port, and waits for the line that it prints once it listens.
    pub fn start(command_for_port: impl FnOnce(u16) -> Command) -> Result<Self> {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let began = Instant::now();
        let mut process = Process::spawn(command_for_port(port).stdout(Stdio::piped()))?;
        let output = process.0.stdout.as_mut().context("the server has no output")?;
        ensure!(BufReader::new(output).read_line(&mut String::new())? > 0, "the server ended before it listened");
        let start_up = Figures::once(began.elapsed(), cpu_time(process.pid())?, process.peak_megabytes()?);
        Ok(Self { process, port, start_up })
    }
}

/// Runs a command to its end, and measures it.
pub fn run(command: &mut Command) -> Result<Figures> {
    let (began, cpu_before, mut peak) = (Instant::now(), ended_children_cpu_time()?, 0.0);
    let mut process = Process::spawn(command.stdout(Stdio::null()))?;
    while process.0.try_wait()?.is_none() {
        // A process that has just ended has no memory to read.
        peak = process.peak_megabytes().unwrap_or(peak);
        std::thread::sleep(POLL_PERIOD);
    }
    process.wait().with_context(|| format!("{command:?} failed"))?;
    Ok(Figures::once(began.elapsed(), ended_children_cpu_time()? - cpu_before, peak))
}

/// User and system time, to the nanosecond. `/proc/PID/stat` rounds to 10 ms, and `schedstat` forgets ended threads.
pub fn cpu_time(pid: u32) -> Result<Duration> {
    Ok(ClockId::pid_cpu_clock_id(Pid::from_raw(pid.try_into()?))?.now()?.into())
}

fn ended_children_cpu_time() -> Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok(Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds().try_into()?))
}

pub fn children(parent: u32) -> Result<Vec<u32>> {
    let pids = fs::read_dir("/proc")?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    Ok(pids.filter(|&pid| status_number(pid, "PPid:").is_ok_and(|found| found == u64::from(parent))).collect())
}

fn status_number(pid: u32, label: &str) -> Result<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let number = status.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next());
    Ok(number.with_context(|| format!("process {pid} has no {label}"))?.parse()?)
}
