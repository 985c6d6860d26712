//! A function as a problem for argmin, and as a log density for nuts-rs.

use ad::prelude::*;
use argmin::core::{Executor, Hessian, Jacobian, Operator};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;
use nalgebra::{DVector, dmatrix, dvector};
use nuts_rs::rand::SeedableRng;
use nuts_rs::rand::rngs::ChaCha8Rng;
use nuts_rs::{CpuMath, DiagNutsSettings, sample_sequentially};

#[differentiable]
fn rosenbrock(x: &[f64]) -> f64 {
    100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)
}

#[test]
fn argmin_finds_a_minimum_and_has_the_hessian_there() {
    let solver = LBFGS::new(MoreThuenteLineSearch::new(), 5);
    let run =
        Executor::new(diff!(rosenbrock), solver).configure(|state| state.param(vec![-1.2, 1.0]));
    let mut result = run.configure(|state| state.max_iters(100)).run().unwrap();
    assert!(result.state.best_param.unwrap().iter().all(|x| (x - 1.0).abs() < 1e-6));
    let hessian = result.problem.take_problem().unwrap().hessian(&vec![1.0, 1.0]).unwrap();
    assert_eq!(hessian, [[802.0, -400.0], [-400.0, 200.0]]);
}

#[test]
fn argmin_has_the_jacobian_in_the_types_of_the_input() {
    let residuals = diff!(|x: &DVector<f64>| dvector![x[0] * x[1], x[1], 3.0 * x[0]]);
    let x = dvector![2.0, 5.0];
    assert_eq!(residuals.apply(&x).unwrap(), dvector![10.0, 5.0, 6.0]);
    assert_eq!(residuals.jacobian(&x).unwrap(), dmatrix![5.0, 2.0; 0.0, 1.0; 3.0, 0.0]);
}

#[test]
fn nuts_samples_a_normal_density() {
    let density = diff!(|x: &[f64]| -0.5 * ((x[0] - 3.0).powi(2) + (x[1] / 2.0).powi(2)));
    let (start, mut rng) = ([0.1; 2], ChaCha8Rng::seed_from_u64(1));
    let math = CpuMath::new(density.prepare(start).unwrap());
    let settings = DiagNutsSettings { num_tune: 200, ..Default::default() };
    let chain = sample_sequentially(math, settings, &start, 1200, 0, &mut rng).unwrap();
    let draws: Vec<_> = chain.skip(200).map(|draw| draw.unwrap().0).collect();
    let mean = draws.iter().map(|x| x[0]).sum::<f64>() / 1000.0;
    let variance = draws.iter().map(|x| x[1] * x[1]).sum::<f64>() / 1000.0;
    assert!((mean - 3.0).abs() < 0.2 && (variance - 4.0).abs() < 1.0, "{mean} {variance}");
}
