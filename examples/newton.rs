//! Solves Bratu's equation, −Δu = 6 exp(u) on the unit square, by Newton's method with a sparse
//! Jacobian.
//!
//! `cargo run --release --example newton [PATH [SIDE]]`

mod common;

use ad::SparseMatrix;
use ad::prelude::*;
use common::Error;
use common::chart::{self, BLUE, Series};

/// The unknowns are the `n` by `n` inner points of a grid, and the edges are at zero.
#[differentiable]
fn residuals(u: &[f64], n: usize) -> Vec<f64> {
    let cell = ((n + 1) as f64).powi(-2);
    let mut residuals = Vec::with_capacity(u.len());
    for k in 0..u.len() {
        let mut sum = 4.0 * u[k] - 6.0 * cell * u[k].exp();
        for (is_inside, other) in [
            (k >= n, k.wrapping_sub(n)),
            (k + n < u.len(), k + n),
            (k % n > 0, k.wrapping_sub(1)),
            (k % n + 1 < n, k + 1),
        ] {
            if is_inside {
                sum -= u[other];
            }
        }
        residuals.push(sum);
    }
    residuals
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Conjugate gradients, since the Jacobian is symmetric and positive definite.
fn solve(matrix: &SparseMatrix, side: &[f64]) -> Vec<f64> {
    let (mut x, mut rest, mut direction) = (vec![0.0; side.len()], side.to_vec(), side.to_vec());
    let mut square = dot(side, side);
    while square > 1e-16 * dot(side, side) {
        let mut image = vec![0.0; side.len()];
        matrix.entries().for_each(|(i, j, entry)| image[i] += entry * direction[j]);
        let length = square / dot(&direction, &image);
        x.iter_mut().zip(&direction).for_each(|(x, d)| *x += length * d);
        rest.iter_mut().zip(&image).for_each(|(r, image)| *r -= length * image);
        let before = std::mem::replace(&mut square, dot(&rest, &rest));
        direction.iter_mut().zip(&rest).for_each(|(d, r)| *d = r + square / before * *d);
    }
    x
}

fn run() -> Result<(), Error> {
    // An odd side puts a point at the centre.
    let n = common::size(255, 3)? | 1;
    let mut u = vec![0.0; n * n];
    let f = diff!(|u: &[f64]| residuals(u, n));
    let mut sparse = f.prepare_sparse_jacobian(&u)?;
    println!("{} unknowns, and {} sweeps for each Jacobian", u.len(), sparse.colours());

    for iteration in 0..20 {
        let (residuals, jacobian) = sparse.value_and_jacobian(&u)?;
        let norm = dot(&residuals, &residuals).sqrt();
        eprintln!("iteration {iteration}: residual {norm:.2e}");
        if norm < 1e-12 {
            println!("u at the centre: {:.6}", u[n * n / 2]);
            let middle = u[n / 2 * n..][..n]
                .iter()
                .enumerate()
                .map(|(i, &u)| ((i + 1) as f64 / (n + 1) as f64, u));
            let series = [Series::line("along y = ½", BLUE, middle)];
            return common::write(
                "newton.svg",
                chart::svg("Bratu's equation", ["x", "u"], &series),
            );
        }
        let change = solve(jacobian, &residuals);
        u.iter_mut().zip(change).for_each(|(u, change)| *u -= change);
    }
    Err(Error::msg("Newton's method did not converge"))
}

fn main() -> std::process::ExitCode {
    common::exit_with(run())
}
