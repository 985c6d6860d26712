//! Prints what each workload's derivatives cost, as multiples of its plain function's time.
//!
//! `cargo bench --bench workloads -- sum` times only the workloads with `sum` in their names.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use ad_host_tests::workloads::{Case, Visitor, visit_all};

/// Long enough that reading the clock does not count, short enough to fit between interruptions.
const BATCH: Duration = Duration::from_micros(500);
const TIME_PER_WORKLOAD: Duration = Duration::from_millis(1500);
const LEAST_ROUNDS: usize = 3;

fn main() -> ExitCode {
    // Cargo passes flags of its own, such as `--bench`.
    let filter = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    let mut table = Table { filter: filter.unwrap_or_default(), rows: 0 };
    visit_all(&mut table);
    if table.rows == 0 {
        eprintln!("error: no workload has `{}` in its name", table.filter);
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

struct Table {
    filter: String,
    rows: usize,
}

impl Visitor for Table {
    fn visit<X: ad::Pointee + ?Sized>(
        &mut self,
        case: Case,
        input: &X,
        function: &ad::Function<X, f64, impl ad::Program<X, f64>>,
        plain: impl Fn(&X) -> f64,
        _: impl Fn(&X::Tangent) -> f64,
    ) {
        if !case.name.contains(&self.filter) {
            return;
        }
        if self.rows == 0 {
            println!(
                "{:<12} {:>10} {:>12} {:>17} {:>14} {:>12}",
                "workload",
                "plain µs",
                "gradient µs",
                "gradient / plain",
                "taped / plain",
                "jvp / plain"
            );
        }
        self.rows += 1;

        // Hides the captured sizes from the optimiser, for both sides alike.
        let (plain, function) = black_box((&plain, function));
        let mut prepared = function.prepare(input).unwrap();
        let (_, direction) = function.value_and_gradient(input).unwrap();
        let [plain, gradient, taped, jvp] = least_microseconds([
            &mut || {
                black_box(plain(black_box(input)));
            },
            &mut || {
                black_box(prepared.value_and_gradient(black_box(input)).unwrap());
            },
            &mut || {
                black_box(function.value_and_gradient_taped(black_box(input)).unwrap());
            },
            &mut || {
                let (input, direction) = black_box((input, &direction));
                black_box(function.value_and_jvp(input, direction).unwrap());
            },
        ]);
        println!(
            "{:<12} {plain:>10.2} {gradient:>12.2} {:>17.2} {:>14.1} {:>12.2}",
            case.name,
            gradient / plain,
            taped / plain,
            jvp / plain
        );
    }
}

/// The least time that a call of each job took. They take turns, so a busy spell slows them all.
fn least_microseconds<const N: usize>(mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let start = Instant::now();
    let mut calls = [1_u32; N];
    let mut least = [f64::INFINITY; N];
    let mut rounds = 0;
    while rounds < LEAST_ROUNDS || start.elapsed() < TIME_PER_WORKLOAD {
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
