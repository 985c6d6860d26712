//! Kernels of scientific code: a stencil, a sum over pairs and a factorisation.

use ad::prelude::*;

/// The sum of squares after 2·`step_pairs` steps of reaction and diffusion, with the ends held.
#[differentiable]
pub fn heat(initial: &[f64], step_pairs: usize) -> f64 {
    let mut u = initial.to_vec();
    let mut v = initial.to_vec();
    for _ in 0..step_pairs {
        heat_step(&u, &mut v);
        heat_step(&v, &mut u);
    }
    let mut total = 0.0;
    for i in 0..u.len() {
        total += u[i] * u[i];
    }
    total
}

/// As [`heat`], but each of the `steps` computes a second buffer and copies it back.
#[differentiable]
pub fn heat_copy(initial: &[f64], steps: usize) -> f64 {
    let mut u = initial.to_vec();
    let mut v = initial.to_vec();
    for _ in 0..steps {
        heat_step(&u, &mut v);
        for i in 1..u.len() - 1 {
            u[i] = v[i];
        }
    }
    let mut total = 0.0;
    for i in 0..u.len() {
        total += u[i] * u[i];
    }
    total
}

#[differentiable]
fn heat_step(u: &[f64], next: &mut [f64]) {
    for i in 1..u.len() - 1 {
        let diffusion = 0.25 * (u[i - 1] - 2.0 * u[i] + u[i + 1]);
        let reaction = 0.01 * u[i] * (1.0 - u[i] * u[i]);
        next[i] = u[i] + diffusion + reaction;
    }
}

/// The softened gravitational energy of bodies, each with three entries in `positions`.
#[differentiable]
pub fn nbody(positions: &[f64], masses: &[f64]) -> f64 {
    let mut energy = 0.0;
    for i in 0..masses.len() {
        for j in 0..i {
            let dx = positions[3 * i] - positions[3 * j];
            let dy = positions[3 * i + 1] - positions[3 * j + 1];
            let dz = positions[3 * i + 2] - positions[3 * j + 2];
            energy -= masses[i] * masses[j] / (dx * dx + dy * dy + dz * dz + 0.01).sqrt();
        }
    }
    energy
}

/// The log-determinant of an `n` × `n` matrix, from its Cholesky factor, built column by column.
///
/// Only the lower triangle is read, so the gradient is zero above the diagonal.
#[differentiable]
pub fn cholesky(matrix: &[f64], n: usize) -> f64 {
    let mut factor = vec![0.0; n * n];
    let mut log_det = 0.0;
    for j in 0..n {
        let mut square = matrix[j * n + j];
        for k in 0..j {
            square -= factor[j * n + k] * factor[j * n + k];
        }
        let pivot = square.sqrt();
        factor[j * n + j] = pivot;
        log_det += 2.0 * pivot.ln();
        for i in j + 1..n {
            let row_i = &factor[i * n..i * n + j];
            let row_j = &factor[j * n..j * n + j];
            let mut entry = matrix[i * n + j];
            for k in 0..j {
                entry -= row_i[k] * row_j[k];
            }
            factor[i * n + j] = entry / pivot;
        }
    }
    log_det
}

/// As [`cholesky`], but the factor is built row by row.
#[differentiable]
pub fn cholesky_rows(matrix: &[f64], n: usize) -> f64 {
    let mut factor = vec![0.0; n * n];
    let mut log_det = 0.0;
    for i in 0..n {
        for j in 0..i {
            let row_i = &factor[i * n..i * n + j];
            let row_j = &factor[j * n..j * n + j];
            let mut entry = matrix[i * n + j];
            for k in 0..j {
                entry -= row_i[k] * row_j[k];
            }
            factor[i * n + j] = entry / factor[j * n + j];
        }
        let mut square = matrix[i * n + i];
        for k in 0..i {
            square -= factor[i * n + k] * factor[i * n + k];
        }
        factor[i * n + i] = square.sqrt();
        log_det += 2.0 * factor[i * n + i].ln();
    }
    log_det
}
