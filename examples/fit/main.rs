//! Fits the Lotka–Volterra equations to counts of lynx and hares, and draws the result.
//!
//! `cargo run --release --example fit [PATH]` writes the picture to `PATH`, or to `fit.svg`.

#[path = "../common/mod.rs"]
mod common;
mod model;
mod plot;

use std::cell::RefCell;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use ad::prelude::*;
use argmin::core::{CostFunction, Error, Executor, Gradient};
use argmin::solver::linesearch::BacktrackingLineSearch;
use argmin::solver::linesearch::condition::ArmijoCondition;
use argmin::solver::quasinewton::LBFGS;

use model::{Model, Populations, loss};

// Pelts, in thousands, collected by the Hudson's Bay Company in 1900–1920, as tabulated in Stan's
// Lotka–Volterra case study.
const PELTS: &str = include_str!("lynx-hare.csv");

const NAMES: [&str; 6] = ["α", "β", "γ", "δ", "hare", "lynx"];
const GUESS: [f64; 6] = [0.7, 0.04, 0.7, 0.04, 30.0, 4.0];

fn main() -> ExitCode {
    common::exit_with(run())
}

fn run() -> Result<(), Error> {
    let (years, counts) = read_counts()?;
    let start = GUESS.map(f64::ln);
    println!("starting loss  {:.6}", loss(&start, &counts));

    let (logs, iterations) = fit(&start, &counts)?;
    let fitted = loss(&logs, &counts);
    println!("fitted loss    {fitted:.6}, after {iterations} iterations of L-BFGS");
    for (name, log) in NAMES.iter().zip(&logs) {
        println!("  {name:<12} {}", six_digits(log.exp()));
    }

    let f = differentiate(&counts);
    let explanation = f.explain();
    if explanation.is_compiled() {
        println!("wholly in the compiled tier: yes");
    } else {
        println!("wholly in the compiled tier: no\n{explanation}");
    }
    let (plain, gradient) = microseconds(&logs, &counts)?;
    let ratio = gradient / plain;
    println!("gradient / plain loss: {ratio:.2} ({gradient:.1} µs / {plain:.1} µs)");

    common::write("fit.svg", plot::svg(years[0], &counts, &Model::from_logs(&logs)))
}

/// The loss as a function of the parameters alone: the captured counts are constant.
fn differentiate(counts: &[Populations]) -> ad::Function<[f64], f64, impl ad::Program<[f64], f64>> {
    diff!(move |logs: &[f64]| loss(logs, counts))
}

/// Minimises the loss from `start`. Returns the parameters' logarithms and the iterations taken.
fn fit(start: &[f64], counts: &[Populations]) -> Result<(Vec<f64>, u64), Error> {
    // No step improves on NaN, so the line search would never end.
    if !loss(start, counts).is_finite() {
        return Err(Error::msg("the loss is not finite at the starting guess"));
    }
    let f = differentiate(counts);
    // argmin asks for gradients through `&self`, and a prepared gradient reuses its buffers.
    let prepared = RefCell::new(f.prepare(start)?);
    let gradient = |logs: &[f64]| Ok(prepared.borrow_mut().value_and_gradient(logs)?.1.clone());

    // A long trial step makes the populations overflow. Backtracking only asks whether the loss
    // fell, so it retreats from NaN and ∞, where a search that interpolates would break down.
    let line_search = BacktrackingLineSearch::new(ArmijoCondition::new(1e-4)?).rho(0.5)?;
    let solver = LBFGS::new(line_search, 10).with_tolerance_grad(1e-7)?;
    let objective = Objective { counts, gradient: &gradient };
    let state = Executor::new(objective, solver)
        .configure(|state| state.param(start.to_vec()).max_iters(200))
        .run()?
        .state;

    // argmin also stops when it is merely stuck, so the gradient is the judge.
    match state.best_param.filter(|_| state.best_cost.is_finite()) {
        Some(logs) if gradient(&logs)?.iter().all(|slope| slope.abs() < 1e-4) => {
            Ok((logs, state.iter))
        }
        _ => Err(Error::msg(format!(
            "L-BFGS stopped short of a minimum, at a loss of {}; try another starting guess",
            state.best_cost
        ))),
    }
}

/// The loss and its gradient, as argmin wants them.
struct Objective<'a, G> {
    counts: &'a [Populations],
    gradient: G,
}

impl<G> CostFunction for Objective<'_, G> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, logs: &Vec<f64>) -> Result<f64, Error> {
        // No shorter step would mend this, so the line search would never end.
        if !logs.iter().all(|log| log.is_finite()) {
            return Err(Error::msg("the search direction is not finite"));
        }
        Ok(loss(logs, self.counts))
    }
}

impl<G: Fn(&[f64]) -> Result<Vec<f64>, Error>> Gradient for Objective<'_, G> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, logs: &Vec<f64>) -> Result<Vec<f64>, Error> {
        (self.gradient)(logs)
    }
}

/// The least times of the plain loss and of a prepared gradient, which take turns to run.
fn microseconds(logs: &[f64], counts: &[Populations]) -> Result<(f64, f64), Error> {
    let f = differentiate(counts);
    let mut prepared = f.prepare(logs)?;
    let (mut plain, mut gradient) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..500 {
        let start = Instant::now();
        black_box(loss(black_box(logs), black_box(counts)));
        plain = plain.min(start.elapsed().as_secs_f64());

        let start = Instant::now();
        black_box(prepared.value_and_gradient(black_box(logs))?);
        gradient = gradient.min(start.elapsed().as_secs_f64());
    }
    Ok((plain * 1e6, gradient * 1e6))
}

/// The years, which are consecutive, and the counts in each.
fn read_counts() -> Result<(Vec<u32>, Vec<Populations>), Error> {
    let row = |line: &str| {
        let [year, lynx, hare] = line.split(',').collect::<Vec<_>>()[..] else {
            return Err(Error::msg(format!("expected year,lynx,hare in `{line}`")));
        };
        let (hare, lynx) = (hare.parse()?, lynx.parse()?);
        Ok((year.parse::<u32>()?, Populations { hare, lynx }))
    };
    PELTS.lines().skip(1).map(row).collect()
}

/// A positive number, to six significant digits.
fn six_digits(x: f64) -> String {
    let decimals = (5.0 - x.log10().floor()).max(0.0) as usize;
    format!("{x:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts() -> Vec<Populations> {
        read_counts().unwrap().1
    }

    #[test]
    fn the_guess_has_the_known_loss() {
        let loss = loss(&GUESS.map(f64::ln), &counts());
        assert_eq!(format!("{loss:.2}"), "39.38");
    }

    #[test]
    fn the_fit_reaches_the_optimum_that_scipy_finds() {
        let counts = counts();
        let (logs, _) = fit(&GUESS.map(f64::ln), &counts).unwrap();
        assert_eq!(format!("{:.6}", loss(&logs, &counts)), "2.018661");

        let scipy = [0.540159, 0.0271654, 0.796386, 0.0236946, 34.6024, 5.84451];
        for ((name, log), want) in NAMES.iter().zip(logs).zip(scipy) {
            let got = log.exp();
            // Rounding to six digits moves a number by up to this share of it.
            let close = (got / want - 1.0).abs() < 5e-6;
            assert!(close, "{name} is {got}, against {want}");
        }
    }

    /// So the fit above shows that the line search recovers from such a step.
    #[test]
    fn the_first_trial_step_has_no_finite_loss() {
        let (start, counts) = (GUESS.map(f64::ln), counts());
        let f = differentiate(&counts);
        let (_, gradient) = f.value_and_gradient(&start[..]).unwrap();
        let trial: Vec<f64> = start.iter().zip(gradient).map(|(x, g)| x - g).collect();
        assert!(!loss(&trial, &counts).is_finite());
    }

    #[test]
    fn a_start_that_overflows_is_an_error() {
        let error = fit(&[50.0; 6], &counts()).unwrap_err();
        assert!(error.to_string().contains("not finite at the starting guess"), "{error}");
    }

    #[test]
    fn the_loss_runs_wholly_in_the_compiled_tier() {
        let counts = counts();
        let f = differentiate(&counts);
        let explanation = f.explain();
        assert!(explanation.is_compiled(), "{explanation}");
    }

    #[test]
    fn the_picture_shows_every_count() {
        let (years, counts) = read_counts().unwrap();
        let picture = plot::svg(years[0], &counts, &Model::from_logs(&GUESS.map(f64::ln)));
        let in_legend = 2;
        assert_eq!(picture.matches("<circle").count(), 42 + in_legend);
        assert!(!picture.contains("NaN"));
    }
}
