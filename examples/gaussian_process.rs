//! Fits the hyperparameters of a Gaussian process, through faer's Cholesky factorisation.
//!
//! `cargo run --release --features argmin,faer --example gaussian_process [PATH [POINTS]]`

mod common;

use ad::prelude::*;
use common::Error;
use common::chart::{self, BLUE, ORANGE, Series};
use faer::linalg::solvers::Solve;
use faer::{Col, Mat, Side};

const NOISE: f64 = 0.2;

fn signal(t: f64) -> f64 {
    t.sin() + 0.5 * (2.3 * t).cos()
}

/// `logs` has the logarithms of the amplitude, the length scale and the noise.
#[differentiable]
fn kernel(logs: &[f64], distance: f64) -> f64 {
    (2.0 * logs[0] - 0.5 * (distance / logs[1].exp()).powi(2)).exp()
}

#[differentiable]
fn covariance(logs: &[f64], times: &[f64]) -> Mat<f64> {
    let n = times.len();
    let mut matrix = Mat::from_fn(n, n, |i, j| kernel(logs, times[i] - times[j]));
    for i in 0..n {
        matrix[(i, i)] += (2.0 * logs[2]).exp();
    }
    matrix
}

/// Minus the log marginal likelihood for each point, less a constant.
#[differentiable]
fn cost(logs: &[f64], times: &[f64], values: &Col<f64>) -> f64 {
    let Ok(factor) = covariance(logs, times).llt(Side::Lower) else { return f64::INFINITY };
    let mut total = 0.5 * (values.transpose() * factor.solve(values));
    for i in 0..times.len() {
        total += factor.L()[(i, i)].ln();
    }
    total / times.len() as f64
}

fn run() -> Result<(), Error> {
    let n = common::size(400, 30)?;
    let times: Vec<f64> = (0..n).map(|i| 10.0 * i as f64 / n as f64).collect();
    // The sines of squares pass for noise, and their deviation is the root of a half.
    let values =
        Col::from_fn(n, |i| signal(times[i]) + NOISE * 2_f64.sqrt() * ((i * i) as f64).sin());

    let f = diff!(|logs: &[f64]| cost(logs, &times, &values));
    let logs = common::minimise(f, vec![0.0, 0.0, -1.0], 50)?;
    let [amplitude, length, noise] = [0, 1, 2].map(|i| logs[i].exp());
    println!(
        "amplitude {amplitude:.3}, length scale {length:.3}, noise {noise:.3} (truly {NOISE})"
    );
    if (noise / NOISE - 1.0).abs() > 0.3 {
        return Err(Error::msg("the fit has not found the level of the noise"));
    }

    let weights = covariance(&logs, &times).llt(Side::Lower)?.solve(&values);
    let mean = |t: f64| (0..n).map(|i| kernel(&logs, t - times[i]) * weights[i]).sum::<f64>();
    let series = [
        Series::dots("observed", BLUE, (0..n).map(|i| (times[i], values[i]))),
        Series::line(
            "posterior mean",
            ORANGE,
            (0..=200).map(|i| f64::from(i) / 20.0).map(|t| (t, mean(t))),
        ),
    ];
    let title = "A Gaussian process with fitted hyperparameters";
    common::write("gaussian_process.svg", chart::svg(title, ["time", "value"], &series))
}

fn main() -> std::process::ExitCode {
    common::exit_with(run())
}
