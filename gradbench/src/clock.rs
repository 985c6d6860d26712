//! Repeats a computation as often as a message asks, and times each run.

use std::time::Duration;

use crate::Result;
use crate::fields::{Fields, ensure};

pub struct Clock {
    min_runs: usize,
    min_seconds: f64,
    total: Duration,
    runs: Vec<Duration>,
}

impl Clock {
    pub fn new(input: Fields) -> Result<Self> {
        let min_runs = input.optional("min_runs")?.unwrap_or(1);
        let min_seconds = input.optional("min_seconds")?.unwrap_or(0.0);
        ensure!(min_seconds >= 0.0, "`min_seconds` is {min_seconds}, but must be at least 0");
        Ok(Self { min_runs, min_seconds, total: Duration::ZERO, runs: Vec::new() })
    }

    /// Adds a run, and says whether there are now enough.
    pub fn record(&mut self, run: Duration) -> bool {
        self.runs.push(run);
        self.total += run;
        self.runs.len() >= self.min_runs && self.total.as_secs_f64() >= self.min_seconds
    }

    pub fn into_runs(self) -> Vec<Duration> {
        self.runs
    }
}

/// Evaluates an expression until the clock has enough runs, and gives its last value. Pass its
/// input through `black_box`, or the optimiser may move the work out of the loop.
///
/// A closure would not do: it cannot return a borrow of a prepared function that it captures.
macro_rules! timed {
    ($clock:expr, $run:expr) => {
        loop {
            let start = std::time::Instant::now();
            let output = std::hint::black_box($run);
            if $clock.record(start.elapsed()) {
                break output;
            }
        }
    };
}
pub(crate) use timed;
