//! Shows whether a read costs the same, as a multiple of the plain read, at ten times the size.
//!
//! Each function makes as many reads as its table has entries. So if a read's derivative is O(1),
//! the two ratios are alike; if it is O(size), the second is ten times the first.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use ad::prelude::*;
use ad::{Function, Program};

const SIZES: [usize; 2] = [400, 4000];
const COLUMNS: usize = 4;
/// Caches alone can double a ratio.
const GROWTH_LIMIT: f64 = 4.0;

static SMALL: [f64; SIZES[0]] = [0.5; SIZES[0]];
static LARGE: [f64; SIZES[1]] = [0.5; SIZES[1]];

#[derive(Differentiable)]
struct Table {
    weights: Vec<f64>,
}

#[differentiable]
impl Table {
    fn scaled(&self, i: usize, by: f64) -> f64 {
        self.weights[i] * by
    }

    fn weights(&self) -> &[f64] {
        &self.weights
    }

    fn weights_mut(&mut self) -> &mut [f64] {
        &mut self.weights
    }

    fn row(&self, i: usize) -> &[f64] {
        &self.weights[i * COLUMNS..(i + 1) * COLUMNS]
    }
}

#[derive(Differentiable)]
struct Grid {
    rows: Vec<Vec<f64>>,
}

#[differentiable]
impl Grid {
    fn scaled(&self, i: usize, by: f64) -> f64 {
        nested_entry(&self.rows, i, by)
    }
}

#[differentiable]
fn entry(table: &[f64], i: usize, by: f64) -> f64 {
    table[i] * by
}

#[differentiable]
fn nested_entry(rows: &[Vec<f64>], i: usize, by: f64) -> f64 {
    rows[i / COLUMNS][i % COLUMNS] * by
}

#[differentiable]
fn static_entry(large: bool, i: usize, by: f64) -> f64 {
    if large { entry(&LARGE, i, by) } else { entry(&SMALL, i, by) }
}

/// `$setup`, then the sum of `$body` over the input's indices: as a closure and as a `Function`.
macro_rules! looped {
    (|$x:ident, $i:ident| [$($setup:tt)*] $body:expr) => {
        both!(|$x: &[f64]| {
            $($setup)*
            let mut sum = 0.0;
            for $i in 0..$x.len() {
                sum += $body;
            }
            sum
        })
    };
}

macro_rules! both {
    ($($closure:tt)*) => { (&$($closure)*, &diff!($($closure)*)) };
}

fn cases(size: usize) -> Vec<Row> {
    let x: Vec<f64> = (0..size).map(|i| (i as f64).sin()).collect();
    let (slice, table) = (&x[..], Table { weights: x.clone() });
    let rows: Vec<Vec<f64>> = x.chunks(COLUMNS).map(<[f64]>::to_vec).collect();
    let (borrowed, grid) = (&rows[..], Grid { rows: rows.clone() });
    let large = size == LARGE.len();
    vec![
        measure("constant: slice", &x, looped!(|x, i| [] entry(slice, i, x[i]))),
        measure("constant: field", &x, looped!(|x, i| [] table.scaled(i, x[i]))),
        measure("constant: static", &x, looped!(|x, i| [] static_entry(large, i, x[i]))),
        measure("constant: Vec<Vec>", &x, looped!(|x, i| [] nested_entry(&rows, i, x[i]))),
        measure("constant: struct of Vec", &x, looped!(|x, i| [] grid.scaled(i, x[i]))),
        measure("constant: &[Vec]", &x, looped!(|x, i| [] nested_entry(borrowed, i, x[i]))),
        measure(
            "constant: in a closure",
            &x,
            both!(|x: &[f64]| (0..x.len()).map(|i| nested_entry(&rows, i, x[i])).sum::<f64>()),
        ),
        measure("constant: getter", &x, looped!(|x, i| [] table.weights()[i] * x[i])),
        measure(
            "getter: weights()[i]",
            &x,
            looped!(|x, i| [let m = Table { weights: x.to_vec() };] m.weights()[i] * x[i]),
        ),
        measure(
            "getter: row(i)[j]",
            &x,
            looped!(|x, i| [let m = Table { weights: x.to_vec() };]
                m.row(i / COLUMNS)[i % COLUMNS] * x[i]),
        ),
        measure(
            "getter: &mut",
            &x,
            looped!(|x, i| [let mut m = Table { weights: x.to_vec() };] {
                m.weights_mut()[i] *= x[i];
                m.weights()[i] * x[i]
            }),
        ),
        measure(
            "chosen: &",
            &x,
            looped!(|x, i| [let copy = x.to_vec();] {
                let chosen = if i % 3 == 0 { x } else { &copy[..] };
                chosen[i] * x[i]
            }),
        ),
        measure(
            "chosen: & or constant",
            &x,
            looped!(|x, i| [] {
                let chosen = if i % 3 == 0 { x } else { slice };
                chosen[i] * x[i]
            }),
        ),
        measure(
            "chosen: &mut",
            &x,
            looped!(|x, i| [let (mut a, mut b) = (x.to_vec(), x.to_vec());] {
                let chosen = if i % 3 == 0 { &mut a } else { &mut b };
                chosen[i] *= x[i];
                chosen[i]
            }),
        ),
        measure(
            "cursor",
            &x,
            looped!(|x, i| [let mut rest = x;] {
                let first = rest[0];
                rest = &rest[1..];
                first * x[i]
            }),
        ),
        measure(
            "cursor: constant",
            &x,
            looped!(|x, i| [let mut rest = slice;] {
                let term = entry(rest, 0, x[i]);
                rest = &rest[1..];
                term
            }),
        ),
    ]
}

struct Row {
    name: &'static str,
    compiled: bool,
    /// Reverse mode, the tape and forward mode, each over the plain function.
    ratios: [f64; 3],
}

type Both<'a, F, P> = (&'a F, &'a Function<[f64], f64, P>);

fn measure(
    name: &'static str,
    x: &Vec<f64>,
    (plain, f): Both<'_, impl Fn(&[f64]) -> f64, impl Program<[f64], f64>>,
) -> Row {
    let input = || black_box(&x[..]);
    let mut prepared = f.prepare(input()).unwrap();
    let plain = least_seconds(|| plain(input()));
    let times = [
        least_seconds(|| prepared.value_and_gradient(input()).unwrap().1[0]),
        least_seconds(|| f.value_and_gradient_taped(input()).unwrap().1[0]),
        least_seconds(|| f.value_and_jvp(input(), x).unwrap().1),
    ];
    Row { name, compiled: f.explain().is_compiled(), ratios: times.map(|time| time / plain) }
}

fn least_seconds(mut job: impl FnMut() -> f64) -> f64 {
    let (start, mut least, mut calls) = (Instant::now(), f64::INFINITY, 1);
    while start.elapsed() < Duration::from_millis(60) {
        let batch = Instant::now();
        for _ in 0..calls {
            black_box(job());
        }
        let elapsed = batch.elapsed();
        least = least.min(elapsed.as_secs_f64() / f64::from(calls));
        if elapsed < Duration::from_micros(200) {
            calls *= 2;
        }
    }
    least
}

fn main() -> ExitCode {
    let [small, large] = SIZES.map(cases);
    println!("derivative / plain, at sizes {} and {}; * is not O(1)", SIZES[0], SIZES[1]);
    println!("{:<24} {:<8} {:>17}  {:>17}  {:>17}", "read", "tier", "reverse", "taped", "forward");
    let mut status = ExitCode::SUCCESS;
    for (small, large) in small.iter().zip(&large) {
        print!("{:<24} {:<8}", small.name, if small.compiled { "compiled" } else { "general" });
        for (small, large) in small.ratios.into_iter().zip(large.ratios) {
            let grows = large / small > GROWTH_LIMIT;
            print!(" {small:>8.1} {large:>8.1}{}", if grows { '*' } else { ' ' });
            if grows {
                status = ExitCode::FAILURE;
            }
        }
        println!();
    }
    status
}
