//! The Lotka–Volterra model of predator and prey, and its misfit to yearly counts.

use std::ops::{Add, Mul};

use ad::prelude::*;

/// Runge–Kutta steps in one year.
pub const STEPS_PER_YEAR: usize = 50;

/// Numbers of animals, in thousands, or how fast they change.
#[derive(Clone, Copy, Debug, Differentiable)]
pub struct Populations {
    /// The prey.
    pub hare: f64,
    /// The predator.
    pub lynx: f64,
}

#[differentiable]
impl Add for Populations {
    type Output = Populations;

    fn add(self, other: Populations) -> Populations {
        Populations { hare: self.hare + other.hare, lynx: self.lynx + other.lynx }
    }
}

#[differentiable]
impl Mul<f64> for Populations {
    type Output = Populations;

    fn mul(self, factor: f64) -> Populations {
        Populations { hare: self.hare * factor, lynx: self.lynx * factor }
    }
}

/// The yearly rates in hare′ = (α − β·lynx)·hare and lynx′ = (δ·hare − γ)·lynx.
#[derive(Clone, Copy, Debug, Differentiable)]
pub struct Rates {
    /// The growth of hares when there are no lynx.
    pub alpha: f64,
    /// The loss of hares to each thousand lynx.
    pub beta: f64,
    /// The decline of lynx when there are no hares.
    pub gamma: f64,
    /// The growth of lynx from each thousand hares.
    pub delta: f64,
}

#[differentiable]
impl Rates {
    fn change(&self, now: Populations) -> Populations {
        Populations {
            hare: (self.alpha - self.beta * now.lynx) * now.hare,
            lynx: (self.delta * now.hare - self.gamma) * now.lynx,
        }
    }

    /// One step of the classical Runge–Kutta method.
    pub fn step(&self, now: Populations) -> Populations {
        let dt = 1.0 / STEPS_PER_YEAR as f64;
        let k1 = self.change(now);
        let k2 = self.change(now + k1 * (dt / 2.0));
        let k3 = self.change(now + k2 * (dt / 2.0));
        let k4 = self.change(now + k3 * dt);
        now + (k1 + k2 * 2.0 + k3 * 2.0 + k4) * (dt / 6.0)
    }
}

/// Everything that is fitted.
#[derive(Clone, Copy, Debug, Differentiable)]
pub struct Model {
    /// How the populations change.
    pub rates: Rates,
    /// The populations in the first year.
    pub start: Populations,
}

#[differentiable]
impl Model {
    /// Takes the logarithms of α, β, γ, δ, hare and lynx. Fitting those keeps all six positive.
    pub fn from_logs(logs: &[f64]) -> Model {
        Model {
            rates: Rates {
                alpha: logs[0].exp(),
                beta: logs[1].exp(),
                gamma: logs[2].exp(),
                delta: logs[3].exp(),
            },
            start: Populations { hare: logs[4].exp(), lynx: logs[5].exp() },
        }
    }
}

/// The sum of squared differences between the logarithms of modelled and observed yearly counts.
#[differentiable]
#[allow(clippy::needless_range_loop, reason = "an index loop keeps this in the compiled tier")]
pub fn loss(logs: &[f64], counts: &[Populations]) -> f64 {
    let model = Model::from_logs(logs);
    let mut now = model.start;
    let mut total = misfit(now, counts[0]);
    for year in 1..counts.len() {
        for _ in 0..STEPS_PER_YEAR {
            now = model.rates.step(now);
        }
        total += misfit(now, counts[year]);
    }
    total
}

#[differentiable]
fn misfit(modelled: Populations, observed: Populations) -> f64 {
    let hare = modelled.hare.ln() - observed.hare.ln();
    let lynx = modelled.lynx.ln() - observed.lynx.ln();
    hare * hare + lynx * lynx
}
