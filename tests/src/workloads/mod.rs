//! Eleven workloads with known values and gradients, in one table for the tests and the benchmark.
//!
//! Sizes are run-time values, so neither a plain function nor its derivative is specialised to
//! them.

#![allow(
    clippy::needless_range_loop,
    reason = "the workloads measure index loops, in a fixed order"
)]

pub mod inputs;
pub mod learning;
pub mod numerics;
pub mod reductions;

use ad::prelude::*;

use inputs::{signed, unit};
use learning::{Gmm, Lstm, Mlp, gmm, lstm, mlp};
use numerics::{cholesky, heat, nbody};
use reductions::{dot, rosenbrock, sin_cos_exp, sum, sum_sin};

/// A workload's name and its reference figures, which hold to [`Case::TOLERANCE`].
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The name in test output and in the benchmark's table.
    pub name: &'static str,
    /// The function's value at the workload's input.
    pub value: f64,
    /// The Euclidean norm of the gradient there, over all active inputs.
    pub gradient_norm: f64,
}

impl Case {
    /// The relative error that a different order of summation may cause.
    pub const TOLERANCE: f64 = 1e-12;

    fn new(name: &'static str, value: f64, gradient_norm: f64) -> Self {
        Self { name, value, gradient_norm }
    }
}

/// Something done to each workload. A closure would not do, as the input types differ.
pub trait Visitor {
    /// Receives one workload: `function` is `plain` differentiated, and `norm` measures a gradient.
    fn visit<X: ad::Pointee + ?Sized>(
        &mut self,
        case: Case,
        input: &X,
        function: &ad::Function<X, f64, impl ad::Program<X, f64>>,
        plain: impl Fn(&X) -> f64,
        norm: impl Fn(&X::Tangent) -> f64,
    );
}

/// Shows every workload to `visitor`.
pub fn visit_all(visitor: &mut impl Visitor) {
    let x = signed(1, 1000, 1.0);
    visitor.visit(
        Case::new("sum", -1.711512465462603e1, 3.162277660168379e1),
        &x[..],
        &diff!(sum),
        sum,
        |g| norm(&[g]),
    );
    visitor.visit(
        Case::new("sum_sin", -1.561465688770106e1, 2.705297452322179e1),
        &x[..],
        &diff!(sum_sin),
        sum_sin,
        |g| norm(&[g]),
    );
    visitor.visit(
        Case::new("sin_cos_exp", 2.787318989968181e1, 1.017926857686795e1),
        &x[..100],
        &diff!(sin_cos_exp),
        sin_cos_exp,
        |g| norm(&[g]),
    );
    visitor.visit(
        Case::new("dot", -7.007566507925885, 2.591253108321814e1),
        &(x.clone(), signed(2, 1000, 1.0)),
        &diff!(|pair: &(Vec<f64>, Vec<f64>)| dot(&pair.0, &pair.1)),
        |pair| dot(&pair.0, &pair.1),
        |g| norm(&[&g.0, &g.1]),
    );
    visitor.visit(
        Case::new("rosenbrock", 5.512306125836037e4, 9.96667107427373e3),
        &x[..],
        &diff!(rosenbrock),
        rosenbrock,
        |g| norm(&[g]),
    );

    let step_pairs: usize = 50;
    visitor.visit(
        Case::new("heat", 6.896121548099657e2, 3.732560341768289e1),
        &unit(3, 1000)[..],
        &diff!(|initial: &[f64]| heat(initial, step_pairs)),
        |initial| heat(initial, step_pairs),
        |g| norm(&[g]),
    );

    let masses: Vec<f64> = unit(5, 100).iter().map(|r| 0.5 + r).collect();
    visitor.visit(
        Case::new("nbody", -3.831925270193193e3, 4.845364537794794e2),
        &signed(4, 3 * masses.len(), 1.0)[..],
        &diff!(|positions: &[f64]| nbody(positions, &masses)),
        |positions| nbody(positions, &masses),
        |g| norm(&[g]),
    );

    let order: usize = 64;
    visitor.visit(
        Case::new("cholesky", 2.660377528870216e2, 1.257405443165885e-1),
        &inputs::positive_definite(9, order)[..],
        &diff!(|matrix: &[f64]| cholesky(matrix, order)),
        |matrix| cholesky(matrix, order),
        |g| norm(&[g]),
    );

    let sample = unit(14, 784);
    let label: usize = 3;
    visitor.visit(
        Case::new("mlp", 2.065272484789771, 1.204110464639071e1),
        &Mlp {
            w1: signed(10, 64 * 784, 0.05),
            b1: signed(11, 64, 0.1),
            w2: signed(12, 10 * 64, 0.2),
            b2: signed(13, 10, 0.1),
        },
        &diff!(|net: &Mlp| mlp(net, &sample, label)),
        |net| mlp(net, &sample, label),
        |g| norm(&[&g.w1, &g.b1, &g.w2, &g.b2]),
    );

    let points = signed(19, 1000 * 20, 1.0);
    visitor.visit(
        Case::new("gmm", -7.197492547358836e3, 2.218715598787355e3),
        &Gmm {
            log_weights: signed(15, 10, 1.0),
            means: unit(16, 10 * 20),
            log_diagonals: signed(17, 10 * 20, 0.5),
            lower: signed(18, 10 * 190, 0.2),
        },
        &diff!(|mixture: &Gmm| gmm(mixture, &points)),
        |mixture| gmm(mixture, &points),
        |g| norm(&[&g.log_weights, &g.means, &g.log_diagonals, &g.lower]),
    );

    let bits = inputs::bits(23, 1024 * 14);
    visitor.visit(
        Case::new("lstm", 1.475192490940688, 7.037871927393692e-2),
        &Lstm {
            weights: signed(20, 2 * 4 * 14, 1.0),
            biases: signed(21, 2 * 4 * 14, 1.0),
            ends: signed(22, 3 * 14, 1.0),
        },
        &diff!(|net: &Lstm| lstm(net, &bits)),
        |net| lstm(net, &bits),
        |g| norm(&[&g.weights, &g.biases, &g.ends]),
    );
}

fn norm(parts: &[&Vec<f64>]) -> f64 {
    let entries = parts.iter().copied().flatten();
    entries.map(|g| g * g).sum::<f64>().sqrt()
}
