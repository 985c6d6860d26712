//! How the benchmarks time several jobs against each other.

use std::time::{Duration, Instant};

/// Long enough that reading the clock does not count, short enough to fit between interruptions.
const BATCH: Duration = Duration::from_micros(500);
const TIME_PER_ROW: Duration = Duration::from_millis(1500);
const LEAST_ROUNDS: usize = 3;

/// The least time that a call of each job took. They take turns, so a busy spell slows them all.
pub fn least_microseconds<const N: usize>(mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let start = Instant::now();
    let mut calls = [1_u32; N];
    let mut least = [f64::INFINITY; N];
    let mut rounds = 0;
    while rounds < LEAST_ROUNDS || start.elapsed() < TIME_PER_ROW {
        for ((job, calls), least) in jobs.iter_mut().zip(&mut calls).zip(&mut least) {
            // Refills the caches, which the previous job's tape may have emptied.
            job();
            let mut elapsed = time(*job, *calls);
            while elapsed < BATCH {
                *calls *= 2;
                elapsed = time(*job, *calls);
            }
            *least = least.min(elapsed.as_secs_f64() * 1e6 / f64::from(*calls));
        }
        rounds += 1;
    }
    least
}

fn time(job: &mut dyn FnMut(), calls: u32) -> Duration {
    let start = Instant::now();
    for _ in 0..calls {
        job();
    }
    start.elapsed()
}
