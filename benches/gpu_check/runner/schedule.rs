//! Divides the time budget, runs jobs within it, and rewrites the report after each.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use throng::Result;

use super::files::{self, PAGE, REPORT, failure};
use super::job::{Job, Process, last_lines};
use super::page;
use super::report::{Item, Part, Report, Status};

/// The share of the time left that each stage may start jobs in. What it does not use goes to those after it.
pub mod share {
    pub const MAIN_JOB: f64 = 0.25;
    pub const PHYSICS: f64 = 0.28;
    pub const SCENES: f64 = 0.14;
    pub const REPEATS: f64 = 0.06;
    pub const WORKLOADS: f64 = 0.4;
    pub const FRAMES: f64 = 0.15;
    pub const RAPIER: f64 = 0.4;
    pub const REST: f64 = 1.0;
}

/// Seconds after which a job has hung, on an adapter that is fast and on one that is slow.
const HUNG_AFTER: [f64; 2] = [120.0, 600.0];
/// Seconds kept for the last report.
const MARGIN: f64 = 2.0;
/// The most jobs at once, since each has its own context on the GPU.
const MOST_AT_ONCE: usize = 12;
const POLL: Duration = Duration::from_millis(5);
pub const NO_TIME: &str = "there was no time left for it";
pub const NOT_QUICK: &str = "--quick leaves it out";

pub struct Schedule {
    pub report: Report,
    pub folder: PathBuf,
    /// For every job.
    pub environment: Vec<(&'static str, OsString)>,
    /// Whether the first run was as slow as a software driver's.
    pub is_slow: bool,
    out: PathBuf,
    scratch: TempDir,
    started: Instant,
    /// In seconds from the start, like all times here.
    stage_end: f64,
}

struct Running {
    job: Job,
    process: Process,
    started: f64,
    /// It has hung if it runs until then.
    hung_at: f64,
    stop_at: f64,
}

impl Schedule {
    pub fn new(report: Report, folder: PathBuf, out: &Path) -> Result<Self> {
        let mut schedule = Self {
            stage_end: report.budget_seconds,
            report,
            folder,
            environment: Vec::new(),
            is_slow: false,
            out: out.into(),
            scratch: tempfile::tempdir().map_err(failure(&std::env::temp_dir()))?,
            started: Instant::now(),
        };
        schedule.write().map(|()| schedule)
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// One of three sizes: for a quick check, a slow adapter and a fast one.
    pub fn sized<T>(&self, [quick, slow, fast]: [T; 3]) -> T {
        match (self.report.quick, self.is_slow) {
            (true, _) => quick,
            (_, true) => slow,
            _ => fast,
        }
    }

    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    fn end(&self) -> f64 {
        self.report.budget_seconds - MARGIN.min(0.1 * self.report.budget_seconds)
    }

    /// A quick check has few jobs, and every one may take what it needs.
    pub fn begin(&mut self, share: f64) {
        let share = if self.report.quick { share::REST } else { share };
        self.stage_end = self.now() + share * (self.end() - self.now());
    }

    /// The time left for this stage.
    pub fn seconds_left(&self) -> f64 {
        self.stage_end.min(self.end()) - self.now()
    }

    pub fn skip(&mut self, part: Part, name: &str, reason: &str) {
        self.report.add(Item::skipped(part, name, reason));
    }

    /// Runs a job alone, and records it.
    pub fn run(&mut self, job: Job) -> Result<Item> {
        let item = self.run_unrecorded(job)?;
        self.record(item.clone()).map(|()| item)
    }

    /// Leaves the recording to the caller.
    pub fn run_unrecorded(&mut self, job: Job) -> Result<Item> {
        let mut running = match self.start(job) {
            Ok(running) => running,
            Err(item) => return Ok(*item),
        };
        loop {
            if let Some(item) = self.poll(&mut running)? {
                return Ok(item);
            }
            std::thread::sleep(POLL);
        }
    }

    /// For jobs that are not timed, and spend most of their time compiling shaders. Returns those that lacked time.
    pub fn run_together(&mut self, jobs: Vec<Job>) -> Result<Vec<Job>> {
        let (mut waiting, mut running, mut left_over) = (VecDeque::from(jobs), Vec::new(), Vec::new());
        while !waiting.is_empty() || !running.is_empty() {
            while running.len() < self.report.machine.cores.min(MOST_AT_ONCE)
                && let Some(job) = waiting.pop_front()
            {
                match self.start(job.clone()) {
                    Ok(started) => running.push(started),
                    Err(item) if item.status == Status::Skipped => {
                        self.report.add(*item);
                        left_over.push(job);
                    }
                    Err(item) => self.record(*item)?,
                }
            }
            std::thread::sleep(POLL);
            for mut one in std::mem::take(&mut running) {
                match self.poll(&mut one)? {
                    Some(item) => {
                        // It was stopped, and did not skip itself.
                        if item.status == Status::Skipped && self.now() >= one.stop_at {
                            left_over.push(one.job);
                        }
                        self.record(item)?;
                    }
                    None => running.push(one),
                }
            }
        }
        self.write().map(|()| left_over)
    }

    /// Gives what remains of the budget to jobs that their own stage had no time for.
    pub fn run_leftovers(&mut self, jobs: Vec<Job>) -> Result<()> {
        self.begin(share::REST);
        self.run_together(jobs).map(drop)
    }

    fn start(&self, job: Job) -> std::result::Result<Running, Box<Item>> {
        let (estimate, started) = (job.estimate.unwrap_or(0.0), self.now());
        if estimate >= self.seconds_left() {
            let reason = match job.estimate {
                Some(seconds) if self.seconds_left() > 0.0 => {
                    format!(
                        "it would take about {seconds:.0} s, and {:.0} s were left for it",
                        self.seconds_left()
                    )
                }
                _ => NO_TIME.into(),
            };
            return Err(Item::skipped(job.part, &job.name, &reason).into());
        }
        let process = job.start(&self.folder, &self.environment).map_err(|error| {
            job.item(Status::BadInput, &format!("{} cannot be started: {error}", job.program), self.scratch())
        })?;
        // On a slow adapter, a test or scene of unknown length may rightly need more than there is.
        let is_open_ended = self.is_slow && job.estimate.is_none() && !self.report.quick;
        let patience = HUNG_AFTER[usize::from(self.is_slow)];
        let patience = if is_open_ended { patience } else { patience.min(0.5 * self.report.budget_seconds) };
        let hung_at = started + patience.max(3.0 * estimate);
        let stop_at = hung_at.min(self.end()).min(if is_open_ended { self.stage_end } else { f64::INFINITY });
        Ok(Running { job, process, started, hung_at, stop_at })
    }

    fn poll(&mut self, running: &mut Running) -> Result<Option<Item>> {
        let Running { job, process, .. } = running;
        let (exit, now) = (process.child.try_wait().map_err(failure(job.program.as_ref()))?, self.now());
        let seconds = now - running.started;
        let mut item = match exit {
            Some(exit) => job.judge(exit, &process.output(), self.scratch()),
            None if now < running.stop_at => return Ok(None),
            None => {
                _ = process.child.kill();
                let (status, reason) = if running.stop_at < running.hung_at {
                    (Status::Skipped, format!("it was stopped after {seconds:.0} s, when its time ran out"))
                } else {
                    // The rest of its stage gets time again.
                    self.stage_end = self.stage_end.max(now + (self.stage_end - running.started) / 2.0);
                    (Status::TimedOut, format!("it gave no result in {seconds:.0} s"))
                };
                Item {
                    output: last_lines(&process.output().concat()),
                    ..job.item(status, &reason, self.scratch())
                }
            }
        };
        // A run that failed may have a film too, which then shows why.
        if let Some(film) = &job.film
            && let Ok(bytes) = std::fs::read(self.scratch().join(film))
        {
            files::replace(&self.out.join(film), &bytes)?;
            item.film = Some(film.clone());
        }
        Ok(Some(Item { seconds, ..item }))
    }

    pub fn record(&mut self, item: Item) -> Result<()> {
        let reason = if item.reason.is_empty() { String::new() } else { format!(": {}", item.reason) };
        let line = format!("{}: {} ... {}{reason}", item.part.title(), item.name, item.status.word());
        _ = writeln!(std::io::stderr(), "{:4.0} s  {}", self.now(), line.replace(char::is_control, " "));
        self.report.add(item);
        self.write()
    }

    pub fn write(&mut self) -> Result<()> {
        self.report.seconds = self.now();
        let json = serde_json::to_vec_pretty(&self.report).expect("a report is plain data");
        files::replace(&self.out.join(REPORT), &json)?;
        files::replace(&self.out.join(PAGE), page::html(&self.report).as_bytes())
    }
}
