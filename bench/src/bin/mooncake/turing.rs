//! The log joint density of a log-normal model, with two parameters and much data.

use std::f64::consts::{LN_2, TAU};

use ad::prelude::*;

/// The bounds of both parameters.
const LOW: f64 = 0.1;
const HIGH: f64 = 10.0;
/// The mass of N(1, 2²) between the bounds.
const MASS: f64 = 0.673_641_382;

#[differentiable]
fn logistic(u: f64) -> f64 {
    1.0 / (1.0 + (-u).exp())
}

/// A parameter, and its log prior with the log-Jacobian of the map from `u`.
#[differentiable]
fn constrain(u: f64) -> (f64, f64) {
    let t = logistic(u);
    let theta = LOW + (HIGH - LOW) * t;
    let log_prior = -(theta - 1.0).powi(2) / 8.0 - LN_2 - 0.5 * TAU.ln() - MASS.ln();
    (theta, log_prior + ((HIGH - LOW) * t * (1.0 - t)).ln())
}

#[differentiable]
fn log_normal_log_density(mu: f64, sigma: f64, datum: f64) -> f64 {
    let log = datum.ln();
    -log - sigma.ln() - 0.5 * TAU.ln() - (log - mu).powi(2) / (2.0 * sigma * sigma)
}

#[differentiable]
pub fn log_joint(u: &[f64; 2], data: &[f64]) -> f64 {
    let (mu, mu_prior) = constrain(u[0]);
    let (sigma, sigma_prior) = constrain(u[1]);
    let likelihood: f64 = data.iter().map(|&datum| log_normal_log_density(mu, sigma, datum)).sum();
    mu_prior + sigma_prior + likelihood
}

pub fn closed_form(u: &[f64; 2], data: &[f64]) -> [f64; 2] {
    let t = u.map(logistic);
    let theta @ [mu, sigma] = t.map(|t| LOW + (HIGH - LOW) * t);
    let residuals = data.iter().map(|datum| datum.ln() - mu);
    let slopes = [
        residuals.clone().sum::<f64>() / sigma.powi(2),
        residuals.map(|r| r * r).sum::<f64>() / sigma.powi(3) - data.len() as f64 / sigma,
    ];
    [0, 1].map(|k| {
        (slopes[k] - (theta[k] - 1.0) / 4.0) * (HIGH - LOW) * t[k] * (1.0 - t[k]) + 1.0 - 2.0 * t[k]
    })
}
