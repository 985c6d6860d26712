//! The log-posterior of a Gaussian mixture with a Wishart prior.

use std::f64::consts::{PI, SQRT_2, TAU};
use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use super::lse::log_sum_exp;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::Fields;
use crate::vector::squared_norm;

/// Each field has an entry for each component. A component's precision is QᵀQ, for a lower
/// triangular Q.
#[derive(Differentiable)]
struct Mixture {
    /// The logarithm of the weight, up to a constant.
    alpha: Vec<f64>,
    /// The mean.
    mu: Vec<Vec<f64>>,
    /// The logarithm of Q's diagonal.
    q: Vec<Vec<f64>>,
    /// The part of Q below its diagonal, column by column.
    l: Vec<Vec<f64>>,
}

#[derive(Differentiable)]
struct Wishart {
    gamma: f64,
    m: usize,
}

/// Writes Q(point − mean) to `image`, a column of Q at a time.
#[differentiable]
fn whiten(diagonal: &[f64], below: &[f64], point: &[f64], mean: &[f64], image: &mut [f64]) {
    let d = image.len();
    image.fill(0.0);
    for column in 0..d {
        let centred = point[column] - mean[column];
        image[column] += diagonal[column] * centred;
        let start = column * (2 * d - column - 1) / 2;
        for (entry, factor) in image[column + 1..].iter_mut().zip(&below[start..]) {
            *entry += factor * centred;
        }
    }
}

#[differentiable(compiled)]
fn log_posterior(mixture: &Mixture, points: &[Vec<f64>], prior: &Wishart) -> f64 {
    let (k, d) = (mixture.alpha.len(), mixture.mu[0].len());
    let diagonals: Vec<Vec<f64>> =
        mixture.q.iter().map(|q| q.iter().map(|q| q.exp()).collect()).collect();
    let log_determinants: Vec<f64> = mixture.q.iter().map(|q| q.iter().sum::<f64>()).collect();

    let mut total = 0.0;
    let mut image = vec![0.0; d];
    let mut scores = vec![0.0; k];
    for point in points {
        for c in 0..k {
            whiten(&diagonals[c], &mixture.l[c], point, &mixture.mu[c], &mut image);
            scores[c] = mixture.alpha[c] + log_determinants[c] - squared_norm(&image) / 2.0;
        }
        total += log_sum_exp(&scores);
    }
    total -= points.len() as f64 * (d as f64 / 2.0 * TAU.ln() + log_sum_exp(&mixture.alpha));

    for c in 0..k {
        let squares = squared_norm(&diagonals[c]) + squared_norm(&mixture.l[c]);
        total += prior.m as f64 * log_determinants[c] - prior.gamma.powi(2) / 2.0 * squares;
    }
    let freedom = d + prior.m + 1;
    let scale = (freedom * d) as f64 * (prior.gamma / SQRT_2).ln();
    total + k as f64 * (scale - ln_multivariate_gamma_of_half(d, freedom))
}

/// ln Γ_d(n/2).
fn ln_multivariate_gamma_of_half(d: usize, n: usize) -> f64 {
    (d * (d - 1)) as f64 / 4.0 * PI.ln() + (0..d).map(|j| ln_gamma_of_half(n - j)).sum::<f64>()
}

/// ln Γ(n/2), from Γ(x + 1) = xΓ(x), Γ(1) = 1 and Γ(½) = √π.
fn ln_gamma_of_half(n: usize) -> f64 {
    let (first, base) = if n.is_multiple_of(2) { (2, 0.0) } else { (1, PI.ln() / 2.0) };
    base + (first..n).step_by(2).map(|i| (i as f64 / 2.0).ln()).sum::<f64>()
}

pub const FUNCTIONS: Module = &[("objective", objective), ("jacobian", gradient)];

fn read(input: Fields) -> Result<(Mixture, Vec<Vec<f64>>, Wishart)> {
    let (d, k, n) = (input.size("d", 1)?, input.size("k", 1)?, input.size("n", 0)?);
    let mixture = Mixture {
        alpha: input.list("alpha", k)?,
        mu: input.matrix("mu", k, d)?,
        q: input.matrix("q", k, d)?,
        l: input.matrix("l", k, d * (d - 1) / 2)?,
    };
    let prior = Wishart { gamma: input.get("gamma")?, m: input.size("m", 0)? };
    Ok((mixture, input.matrix("x", n, d)?, prior))
}

fn objective(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (mixture, points, prior) = read(input)?;
    Ok(json!(timed!(clock, log_posterior(black_box(&mixture), &points, &prior))))
}

fn gradient(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (mixture, points, prior) = read(input)?;
    let f = diff!(|mixture: &Mixture| log_posterior(mixture, &points, &prior));
    let mut f = f.prepare(&mixture)?;
    let (_, gradient) = timed!(clock, f.value_and_gradient(black_box(&mixture))?);
    Ok(json!({ "alpha": gradient.alpha, "mu": gradient.mu, "q": gradient.q, "l": gradient.l }))
}
