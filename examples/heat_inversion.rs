//! Finds a rod's first temperatures from its last ones. Checkpoints keep the memory of a gradient
//! to that of a few hundred states, however many steps there are.
//!
//! `cargo run --release --features argmin --example heat_inversion [PATH [CELLS]]`

mod common;

use ad::prelude::*;
use common::Error;
use common::chart::{self, BLUE, ORANGE, Series};

const DURATION: f64 = 0.003;
/// A step's time over the square of a cell's width. Above a half the scheme is unstable.
const RATE: f64 = 0.2;

/// One explicit step. The conductivity grows with the temperature, and the ends stay as they are.
#[differentiable]
fn step(u: Vec<f64>, rate: f64) -> Vec<f64> {
    let flux = |a: f64, b: f64| (1.0 + 0.25 * (a + b)) * (b - a);
    let mut next = u.clone();
    for i in 1..u.len() - 1 {
        next[i] += rate * (flux(u[i], u[i + 1]) - flux(u[i - 1], u[i]));
    }
    next
}

#[differentiable]
fn evolve(first: &[f64], steps: usize) -> Vec<f64> {
    let step = diff!(|u: Vec<f64>, rate: f64| step(u, rate));
    ad::checkpointed_loop(&step, first.to_vec(), &RATE, steps, (2 * steps).isqrt() + 1)
}

#[differentiable]
fn misfit(first: &[f64], measured: &[f64], steps: usize) -> f64 {
    evolve(first, steps).iter().zip(measured).map(|(u, m)| (u - m).powi(2)).sum()
}

fn run() -> Result<(), Error> {
    let cells = common::size(400, 30)?;
    let steps = (DURATION * (cells * cells) as f64 / RATE) as usize;
    let places = (0..=cells).map(|i| i as f64 / cells as f64);
    let bump = |x: f64, centre: f64| (-((x - centre) / 0.08).powi(2)).exp();
    let truth: Vec<f64> = places.clone().map(|x| bump(x, 0.38) + 0.7 * bump(x, 0.62)).collect();
    let measured = evolve(&truth, steps);

    let f = diff!(|first: &[f64]| misfit(first, &measured, steps));
    let found = common::minimise(f, measured.clone(), 40)?;
    let error = |u: &[f64]| u.iter().zip(&truth).fold(0.0, |most, (u, t)| (u - t).abs().max(most));
    println!(
        "{steps} steps; the largest error fell from {:.3} to {:.3}",
        error(&measured),
        error(&found)
    );
    if error(&found) > 0.2 * error(&measured) {
        return Err(Error::msg("the first temperatures were not recovered"));
    }

    let series = [
        Series::dots("first, true", BLUE, places.clone().zip(truth).step_by(cells / 30)),
        Series::line("first, recovered", BLUE, places.clone().zip(found)),
        Series::line("last, measured", ORANGE, places.zip(measured)),
    ];
    let title = "The heat equation, run backwards";
    common::write("heat_inversion.svg", chart::svg(title, ["position", "temperature"], &series))
}

fn main() -> std::process::ExitCode {
    common::exit_with(run())
}
