//! What the examples share: their arguments, their progress and their pictures.
#![allow(dead_code, reason = "no example needs all of it")]

pub mod chart;

use std::process::ExitCode;

use argmin::core::observers::{Observe, ObserverMode};
use argmin::core::{CostFunction, Executor, Gradient, KV, State};
use argmin::solver::linesearch::BacktrackingLineSearch;
use argmin::solver::linesearch::condition::ArmijoCondition;
use argmin::solver::quasinewton::LBFGS;

pub use argmin::core::Error;

/// Prints an error as a sentence.
pub fn exit_with(outcome: Result<(), Error>) -> ExitCode {
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The size of the problem, which is the second argument.
pub fn size(usual: usize, least: usize) -> Result<usize, Error> {
    let Some(text) = std::env::args().nth(2) else { return Ok(usual) };
    let size = text.parse().ok().filter(|&size| size >= least);
    size.ok_or_else(|| {
        Error::msg(format!("the size must be a whole number from {least}, not `{text}`"))
    })
}

/// Writes a picture to the path that is the first argument, or else to `name`.
pub fn write(name: &str, picture: String) -> Result<(), Error> {
    let path = std::path::PathBuf::from(std::env::args_os().nth(1).unwrap_or(name.into()));
    std::fs::write(&path, picture)
        .map_err(|error| Error::msg(format!("cannot write {}: {error}", path.display())))?;
    println!("wrote {}", path.display());
    Ok(())
}

/// Runs L-BFGS from `start`, and shows its progress.
pub fn minimise<F>(function: F, start: Vec<f64>, iterations: u64) -> Result<Vec<f64>, Error>
where
    F: CostFunction<Param = Vec<f64>, Output = f64>
        + Gradient<Param = Vec<f64>, Gradient = Vec<f64>>,
{
    // Backtracking only asks whether the cost fell, so it retreats from an infinite one.
    let line_search = BacktrackingLineSearch::new(ArmijoCondition::new(1e-4)?).rho(0.5)?;
    let result = Executor::new(function, LBFGS::new(line_search, 20).with_tolerance_grad(1e-5)?)
        .configure(|state| state.param(start).max_iters(iterations))
        .add_observer(Progress, ObserverMode::Every(5))
        .run()?;
    result.state.best_param.ok_or_else(|| Error::msg("L-BFGS took no step"))
}

struct Progress;

impl<S: State<Float = f64>> Observe<S> for Progress {
    fn observe_iter(&mut self, state: &S, _: &KV) -> Result<(), Error> {
        eprintln!("iteration {:>3}: cost {:.6e}", state.get_iter(), state.get_cost());
        Ok(())
    }
}
