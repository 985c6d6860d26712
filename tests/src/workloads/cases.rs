//! Each workload's input and reference figures, with one function that shows both spellings.
//!
//! `scale` multiplies the number of active inputs; for gmm and lstm, the amount of data.

use ad::prelude::*;

use super::inputs::{bits, positive_definite, repack_by_rows, signed, unit};
use super::iterators::numerics::Vec3;
use super::learning::{Gmm, GmmTangent, Lstm, LstmTangent, Mlp, MlpTangent};
use super::{Case, Spelling, Visitor, iterators, learning, numerics, reductions};

/// Shows one spelling to a visitor. The closure is both the plain function and the differentiated.
macro_rules! show {
    ($visitor:ident, $case:expr, $input:expr, $flatten:expr, $($closure:tt)*) => {
        $visitor.visit($case, $input, &diff!($($closure)*), $($closure)*, $flatten)
    };
}

fn spellings(name: &'static str, value: f64, gradient_norm: f64) -> [Case; 2] {
    [Spelling::Indices, Spelling::Iterators].map(|spelling| Case {
        name,
        spelling,
        value,
        gradient_norm,
    })
}

/// The sum of 1000 numbers.
pub fn sum(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("sum", -1.711512465462603e1, 3.162277660168379e1);
    let x = signed(1, 1000 * scale, 1.0);
    show!(visitor, indexed, &x[..], Vec::clone, reductions::sum);
    show!(visitor, iterated, &x[..], Vec::clone, iterators::reductions::sum);
}

/// The sum of 1000 sines.
pub fn sum_sin(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("sum_sin", -1.561465688770106e1, 2.705297452322179e1);
    let x = signed(1, 1000 * scale, 1.0);
    show!(visitor, indexed, &x[..], Vec::clone, reductions::sum_sin);
    show!(visitor, iterated, &x[..], Vec::clone, iterators::reductions::sum_sin);
}

/// Three nested functions of 100 numbers.
pub fn sin_cos_exp(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("sin_cos_exp", 2.787318989968181e1, 1.017926857686795e1);
    let x = signed(1, 100 * scale, 1.0);
    show!(visitor, indexed, &x[..], Vec::clone, reductions::sin_cos_exp);
    show!(visitor, iterated, &x[..], Vec::clone, iterators::reductions::sin_cos_exp);
}

/// The product of two active vectors of 1000 numbers.
pub fn dot(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("dot", -7.007566507925885, 2.591253108321814e1);
    type Pair = (Vec<f64>, Vec<f64>);
    let pair = (signed(1, 1000 * scale, 1.0), signed(2, 1000 * scale, 1.0));
    let flatten = |g: &Pair| [&g.0[..], &g.1].concat();
    show!(visitor, indexed, &pair, flatten, |p: &Pair| reductions::dot(&p.0, &p.1));
    show!(visitor, iterated, &pair, flatten, |p: &Pair| iterators::reductions::dot(&p.0, &p.1));
}

/// Rosenbrock's function of 1000 numbers.
pub fn rosenbrock(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("rosenbrock", 5.512306125836037e4, 9.96667107427373e3);
    let x = signed(1, 1000 * scale, 1.0);
    show!(visitor, indexed, &x[..], Vec::clone, reductions::rosenbrock);
    show!(visitor, iterated, &x[..], Vec::clone, iterators::reductions::rosenbrock);
}

/// 100 steps on 1000 cells, with two buffers that take turns.
pub fn heat(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("heat", 6.896121548099657e2, 3.732560341768289e1);
    let (initial, steps) = (&unit(3, 1000 * scale)[..], 100_usize);
    show!(visitor, indexed, initial, Vec::clone, |u: &[f64]| numerics::heat(u, steps / 2));
    show!(visitor, iterated, initial, Vec::clone, |u: &[f64]| iterators::numerics::heat(u, steps));
}

/// The energy of 100 bodies.
pub fn nbody(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("nbody", -3.831925270193193e3, 4.845364537794794e2);
    let masses: Vec<f64> = unit(5, 100 * scale).iter().map(|r| 0.5 + r).collect();
    let flat = signed(4, 3 * masses.len(), 1.0);
    let points: Vec<_> = flat.chunks(3).map(|p| Vec3 { x: p[0], y: p[1], z: p[2] }).collect();
    show!(visitor, indexed, &flat[..], Vec::clone, |p: &[f64]| numerics::nbody(p, &masses));
    show!(
        visitor,
        iterated,
        &points[..],
        |g| g.iter().flat_map(|p| [p.x, p.y, p.z]).collect(),
        |p: &[Vec3]| iterators::numerics::nbody(p, &masses)
    );
}

/// The log-determinant of a 64 × 64 matrix, by columns.
pub fn cholesky(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("cholesky", 2.660377528870216e2, 1.257405443165885e-1);
    let (n, flat, rows) = matrix(scale);
    show!(visitor, indexed, &flat[..], Vec::clone, |a: &[f64]| numerics::cholesky(a, n));
    show!(visitor, iterated, &rows[..], |g| g.concat(), iterators::numerics::cholesky);
}

/// A perceptron with 784 inputs, 64 hidden units and 10 classes.
pub fn mlp(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("mlp", 2.065272484789771, 1.204110464639071e1);
    let (sample, label) = (unit(14, 784 * scale), 3_usize);
    let net = Mlp {
        w1: signed(10, 64 * sample.len(), 0.05),
        b1: signed(11, 64, 0.1),
        w2: signed(12, 10 * 64, 0.2),
        b2: signed(13, 10, 0.1),
    };
    let flatten = |g: &MlpTangent| [&g.w1[..], &g.b1, &g.w2, &g.b2].concat();
    show!(visitor, indexed, &net, flatten, |net: &Mlp| learning::mlp(net, &sample, label));
    show!(visitor, iterated, &net, flatten, |net: &Mlp| iterators::learning::mlp(
        net, &sample, label
    ));
}

/// 10 Gaussians in 20 dimensions, given 1000 points.
pub fn gmm(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("gmm", -7.197492547358836e3, 2.218715598787355e3);
    let (mixture, points) = mixture_and_points(scale);
    show!(visitor, indexed, &mixture, flatten_gmm, |m: &Gmm| learning::gmm(m, &points));
    show!(visitor, iterated, &mixture, flatten_gmm, |m: &Gmm| iterators::learning::gmm(m, &points));
}

/// 2 layers of width 14, on a sequence of 1024.
pub fn lstm(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("lstm", 1.475192490940688, 7.037871927393692e-2);
    let bits = bits(23, 1024 * scale * 14);
    let net = Lstm {
        weights: signed(20, 2 * 4 * 14, 1.0),
        biases: signed(21, 2 * 4 * 14, 1.0),
        ends: signed(22, 3 * 14, 1.0),
    };
    let flatten = |g: &LstmTangent| [&g.weights[..], &g.biases, &g.ends].concat();
    show!(visitor, indexed, &net, flatten, |net: &Lstm| learning::lstm(net, &bits));
    show!(visitor, iterated, &net, flatten, |net: &Lstm| iterators::learning::lstm(net, &bits));
}

/// [`heat`], copied back at every step.
pub fn heat_copy(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("heat_copy", 6.896121548099657e2, 3.732560341768289e1);
    let (initial, steps) = (&unit(3, 1000 * scale)[..], 100_usize);
    show!(visitor, indexed, initial, Vec::clone, |u: &[f64]| numerics::heat_copy(u, steps));
    show!(visitor, iterated, initial, Vec::clone, |u: &[f64]| iterators::numerics::heat_copy(
        u, steps
    ));
}

/// [`cholesky`], by rows.
pub fn cholesky_rows(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("cholesky_rows", 2.660377528870216e2, 1.257405443165885e-1);
    let (n, flat, rows) = matrix(scale);
    show!(visitor, indexed, &flat[..], Vec::clone, |a: &[f64]| numerics::cholesky_rows(a, n));
    show!(visitor, iterated, &rows[..], |g| g.concat(), iterators::numerics::cholesky_rows);
}

/// [`gmm`], by rows.
pub fn gmm_rows(visitor: &mut impl Visitor, scale: usize) {
    let [indexed, iterated] = spellings("gmm_rows", -7.197492547358836e3, 2.218715598787355e3);
    let (mut mixture, points) = mixture_and_points(scale);
    mixture.lower = repack_by_rows(&mixture.lower, 20);
    show!(visitor, indexed, &mixture, flatten_gmm, |m: &Gmm| learning::gmm_rows(m, &points));
    show!(visitor, iterated, &mixture, flatten_gmm, |m: &Gmm| iterators::learning::gmm_rows(
        m, &points
    ));
}

/// Its order, its entries, and the same in rows.
fn matrix(scale: usize) -> (usize, Vec<f64>, Vec<Vec<f64>>) {
    let n = (64 * 64 * scale).isqrt();
    let flat = positive_definite(9, n);
    let rows = flat.chunks(n).map(<[f64]>::to_vec).collect();
    (n, flat, rows)
}

fn mixture_and_points(scale: usize) -> (Gmm, Vec<f64>) {
    let mixture = Gmm {
        log_weights: signed(15, 10, 1.0),
        means: unit(16, 10 * 20),
        log_diagonals: signed(17, 10 * 20, 0.5),
        lower: signed(18, 10 * 190, 0.2),
    };
    (mixture, signed(19, 1000 * scale * 20, 1.0))
}

fn flatten_gmm(g: &GmmTangent) -> Vec<f64> {
    [&g.log_weights[..], &g.means, &g.log_diagonals, &g.lower].concat()
}
