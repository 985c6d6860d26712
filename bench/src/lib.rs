//! What the benchmark binaries share. Each prints one line of JSON for each thing that it times.

use std::hint::black_box;
use std::str::FromStr;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Long enough that reading the clock does not count, short enough to fit between interruptions.
const BATCH: Duration = Duration::from_micros(200);
const LEAST_ROUNDS: usize = 2;

/// The command line's argument at `position`, counted from 1. Exits if it is missing or bad.
pub fn argument<T: FromStr>(position: usize, usage: &str) -> T {
    std::env::args().nth(position).and_then(|text| text.parse().ok()).unwrap_or_else(|| {
        eprintln!("usage: {usage}");
        std::process::exit(2)
    })
}

/// The least time that a call of each job took. They take turns, so a busy spell slows them all.
pub fn least_microseconds<const N: usize>(
    seconds: f64,
    mut jobs: [&mut dyn FnMut(); N],
) -> [f64; N] {
    let start = Instant::now();
    let mut calls = [1_u32; N];
    let mut least = [f64::INFINITY; N];
    let mut rounds = 0;
    while rounds < LEAST_ROUNDS || start.elapsed().as_secs_f64() < seconds {
        for ((job, calls), least) in jobs.iter_mut().zip(&mut calls).zip(&mut least) {
            // The first batch also refills the caches, which the previous job may have emptied.
            while time(*job, *calls) < BATCH {
                *calls *= 2;
            }
            *least = least.min(time(*job, *calls).as_secs_f64() * 1e6 / f64::from(*calls));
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

/// Times a prepared gradient beside its plain function. The value and the gradient that it reports
/// come from a call after the timed ones, on the same buffers.
pub fn measure<X: ad::Pointee + ?Sized>(
    seconds: f64,
    input: &X,
    prepared: &mut ad::Prepared<X, f64, impl ad::Program<X, f64>>,
    plain: impl Fn(&X) -> f64,
    flatten: impl Fn(&X::Tangent) -> Vec<f64>,
) -> Value {
    // Hides the captured sizes from the optimiser, for both sides alike.
    let (plain, prepared) = black_box((&plain, prepared));
    let mut run_plain = || {
        black_box(plain(black_box(input)));
    };
    let mut run_derivative = || {
        black_box(prepared.value_and_gradient(black_box(input)).unwrap());
    };
    let times = least_microseconds(seconds, [&mut run_plain, &mut run_derivative]);
    let (value, gradient) = prepared.value_and_gradient(input).unwrap();
    assert_eq!(value.to_bits(), plain(input).to_bits(), "the value is not the plain function's");
    json!({
        "plain": times[0], "derivative": times[1], "value": value, "gradient": flatten(gradient),
    })
}

/// Measures a function, and prints the result beside its gradient's closed form.
pub fn report<X: ad::Pointee + ?Sized>(
    seconds: f64,
    input: &X,
    function: &ad::Function<X, f64, impl ad::Program<X, f64>>,
    plain: impl Fn(&X) -> f64,
    flatten: impl Fn(&X::Tangent) -> Vec<f64>,
    expected: &[f64],
) {
    let mut row = measure(seconds, input, &mut function.prepare(input).unwrap(), plain, flatten);
    row["compiled"] = json!(function.explain().is_compiled());
    row["expected"] = json!(expected);
    println!("{row}");
}
