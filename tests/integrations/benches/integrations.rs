//! Prints what gradients cost through other crates' matrix kernels, and on two threads. Each
//! gradient is first checked against its closed form.

use std::hint::black_box;

use ad::prelude::*;
use ad::tangent::to_flat;
use ad_host_tests::timing::least_microseconds;
use ad_host_tests::workloads::inputs::signed;
use faer::linalg::solvers::{DenseSolveCore, Solve};
use faer::{Col, Mat, Side};
use ndarray::Array2;
use rayon::prelude::*;

#[derive(Differentiable)]
struct Network {
    w2: Array2<f64>,
    w1: Array2<f64>,
    y: Array2<f64>,
    x: Array2<f64>,
}

/// Mooncake.jl's benchmark of this name.
#[differentiable]
fn simple_mlp(network: &Network) -> f64 {
    let hidden = network.w1.dot(&network.x).mapv(|a| a * f64::from(a >= 0.0));
    (&network.y - &network.w2.dot(&hidden)).pow2().sum()
}

fn mlp_closed_form(Network { w2, w1, y, x }: &Network) -> NetworkTangent {
    let hidden = w1.dot(x).mapv_into(|a| a.max(0.0));
    let r = (w2.dot(&hidden) - y) * 2.0;
    let mut g = w2.t().dot(&r);
    g.zip_mut_with(&hidden, |g, &h| *g *= f64::from(h > 0.0));
    NetworkTangent { w2: r.dot(&hidden.t()), w1: g.dot(&x.t()), y: -r, x: w1.t().dot(&g) }
}

type Process = (Vec<f64>, Col<f64>, f64);

#[differentiable]
fn covariance(x: &[f64], noise: f64) -> Mat<f64> {
    let mut matrix = Mat::from_fn(x.len(), x.len(), |i, j| (-0.5 * (x[i] - x[j]).powi(2)).exp());
    for i in 0..x.len() {
        matrix[(i, i)] += noise;
    }
    matrix
}

/// The same.
#[differentiable]
fn gp_lml(process: &Process) -> f64 {
    let (x, y, noise) = process;
    let factor = covariance(x, *noise).llt(Side::Lower).unwrap();
    let (lower, mut whitened) = (factor.L(), y.clone());
    lower.solve_lower_triangular_in_place(&mut whitened);
    let mut total = x.len() as f64 * std::f64::consts::TAU.ln() + whitened.squared_norm_l2();
    for i in 0..x.len() {
        total += 2.0 * lower[(i, i)].ln();
    }
    -0.5 * total
}

fn gp_closed_form((x, y, noise): &Process) -> Process {
    // The noise is on the diagonal, where the distance is zero.
    let kernel = covariance(x, *noise);
    let factor = kernel.llt(Side::Lower).unwrap();
    let alpha = factor.solve(y);
    let b = (&alpha * alpha.transpose() - factor.inverse()) * 0.5;
    let slope =
        |i: usize| (0..x.len()).map(|j| -2.0 * b[(j, i)] * kernel[(j, i)] * (x[i] - x[j])).sum();
    ((0..x.len()).map(slope).collect(), -alpha, b.diagonal().column_vector().sum())
}

const FEATURES: usize = 16;

/// The loss of a logistic regression in which every label is true.
#[differentiable]
fn logistic(weights: &[f64], rows: &[f64]) -> f64 {
    rows.par_chunks(FEATURES)
        .map(|row| (-row.iter().zip(weights).map(|(x, w)| x * w).sum::<f64>()).exp().ln_1p())
        .sum::<f64>()
}

fn logistic_closed_form(weights: &[f64], rows: &[f64]) -> Vec<f64> {
    let mut gradient = vec![0.0; FEATURES];
    for row in rows.chunks(FEATURES) {
        let score: f64 = row.iter().zip(weights).map(|(x, w)| x * w).sum();
        gradient.iter_mut().zip(row).for_each(|(sum, x)| *sum -= x / (1.0 + score.exp()));
    }
    gradient
}

fn assert_agrees<T: ad::Tangent>(gradient: &T, expected: &T) {
    let (gradient, expected) = (to_flat(gradient), to_flat(expected));
    let largest = expected.iter().fold(0.0, |most, entry| entry.abs().max(most));
    assert_eq!(gradient.len(), expected.len());
    assert!(gradient.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-10 * largest));
}

fn row<X: Differentiable>(
    (name, limit): (&str, f64),
    x: &X,
    (plain, closed_form): (fn(&X) -> f64, impl Fn(&X) -> X::Tangent),
    f: &ad::Function<X, f64, impl ad::Program<X, f64>>,
) {
    let mut prepared = f.prepare(x).unwrap();
    assert_agrees(prepared.value_and_gradient(x).unwrap().1, &closed_form(x));
    assert!(f.explain().is_compiled());
    let [plain, gradient, by_hand] = least_microseconds([
        &mut || _ = black_box(plain(black_box(x))),
        &mut || _ = black_box(prepared.value_and_gradient(black_box(x)).unwrap()),
        &mut || _ = black_box(closed_form(black_box(x))),
    ]);
    let (ratio, by_hand) = (gradient / plain, by_hand / plain);
    print!("{name}: plain {plain:.0} µs, gradient / plain {ratio:.2} (at most {limit}), ");
    println!("closed form / plain {by_hand:.2}");
}

fn main() {
    let matrix = |(stream, shape): (u64, (usize, usize))| {
        Array2::from_shape_vec(shape, signed(stream, shape.0 * shape.1, 1.7)).unwrap()
    };
    let [w2, w1, y, x] =
        [(1, (128, 256)), (2, (256, 128)), (3, (128, 70)), (4, (128, 70))].map(matrix);
    let network = Network { w2, w1, y, x };
    row(("simple_mlp", 3.2), &network, (simple_mlp, mlp_closed_form), &diff!(simple_mlp));

    let x = (0..128).map(|i| 0.2 * f64::from(i)).collect();
    let process = (x, signed(5, 128, 2.4).into_iter().collect(), 1.0);
    row(("gp_lml", 3.5), &process, (gp_lml, gp_closed_form), &diff!(gp_lml));

    let (weights, rows) = (signed(6, FEATURES, 1.0), signed(7, 100_000 * FEATURES, 1.0));
    let f = diff!(|weights: &[f64]| logistic(weights, &rows));
    let gradient = || f.value_and_gradient(black_box(&weights)).unwrap().1;
    assert_agrees(&gradient(), &logistic_closed_form(&weights, &rows));
    let [one, two] =
        [1, 2].map(|n| rayon::ThreadPoolBuilder::new().num_threads(n).build().unwrap());
    let [plain, on_one, on_two] = least_microseconds([
        &mut || _ = black_box(one.install(|| logistic(black_box(&weights), &rows))),
        &mut || _ = black_box(one.install(gradient)),
        &mut || _ = black_box(two.install(gradient)),
    ]);
    let (ratio, gain) = (on_one / plain, on_one / on_two);
    print!("rayon: plain {plain:.0} µs, gradient / plain {ratio:.2}, ");
    println!("one thread / two {gain:.2} (at least 1.6)");
}
