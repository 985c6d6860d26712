//! Kernels of scientific code, with swapped buffers, a vector type and vectors of vectors.

use std::mem;
use std::ops::Sub;

use ad::prelude::*;

use super::reductions::{dot, squared_norm};

/// The sum of squares after `steps` steps of reaction and diffusion, with the ends held.
#[differentiable]
pub fn heat(initial: &[f64], steps: usize) -> f64 {
    let mut u = initial.to_vec();
    let mut next = initial.to_vec();
    for _ in 0..steps {
        heat_step(&u, &mut next);
        mem::swap(&mut u, &mut next);
    }
    squared_norm(&u)
}

/// As [`heat`], but each step's result is copied back.
#[differentiable]
pub fn heat_copy(initial: &[f64], steps: usize) -> f64 {
    let mut u = initial.to_vec();
    let mut next = initial.to_vec();
    for _ in 0..steps {
        heat_step(&u, &mut next);
        u.copy_from_slice(&next);
    }
    squared_norm(&u)
}

#[differentiable]
fn heat_step(u: &[f64], next: &mut [f64]) {
    for (cell, w) in next[1..].iter_mut().zip(u.windows(3)) {
        *cell = w[1] + 0.25 * (w[0] - 2.0 * w[1] + w[2]) + 0.01 * w[1] * (1.0 - w[1].powi(2));
    }
}

/// A point or a displacement in space.
#[derive(Clone, Copy, Debug, Differentiable)]
pub struct Vec3 {
    /// The first coordinate.
    pub x: f64,
    /// The second.
    pub y: f64,
    /// The third.
    pub z: f64,
}

#[differentiable]
impl Vec3 {
    fn dot(self, other: Vec3) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }
}

#[differentiable]
impl Sub for Vec3 {
    type Output = Vec3;

    fn sub(self, other: Vec3) -> Vec3 {
        Vec3 { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

/// The softened gravitational energy of bodies.
#[differentiable]
pub fn nbody(positions: &[Vec3], masses: &[f64]) -> f64 {
    let mut energy = 0.0;
    for (i, (&p, &m)) in positions.iter().zip(masses).enumerate() {
        let earlier = positions[..i].iter().zip(masses);
        energy -= earlier.map(|(&q, &n)| m * n / softened_length(p - q)).sum::<f64>();
    }
    energy
}

#[differentiable]
fn softened_length(r: Vec3) -> f64 {
    (r.dot(r) + 0.01).sqrt()
}

/// The log-determinant of a matrix, from its Cholesky factor, built column by column.
#[differentiable]
pub fn cholesky(matrix: &[Vec<f64>]) -> f64 {
    let n = matrix.len();
    let mut factor = vec![vec![0.0; n]; n];
    for j in 0..n {
        let pivot = (matrix[j][j] - squared_norm(&factor[j][..j])).sqrt();
        factor[j][j] = pivot;
        for i in j + 1..n {
            factor[i][j] = (matrix[i][j] - dot(&factor[i][..j], &factor[j][..j])) / pivot;
        }
    }
    log_determinant(&factor)
}

/// As [`cholesky`], but the factor grows row by row.
#[differentiable]
pub fn cholesky_rows(matrix: &[Vec<f64>]) -> f64 {
    let mut factor: Vec<Vec<f64>> = Vec::with_capacity(matrix.len());
    for (i, entries) in matrix.iter().enumerate() {
        let mut row = vec![0.0; i + 1];
        for (j, above) in factor.iter().enumerate() {
            row[j] = (entries[j] - dot(&row[..j], &above[..j])) / above[j];
        }
        row[i] = (entries[i] - squared_norm(&row[..i])).sqrt();
        factor.push(row);
    }
    log_determinant(&factor)
}

#[differentiable]
fn log_determinant(factor: &[Vec<f64>]) -> f64 {
    2.0 * factor.iter().enumerate().map(|(i, row)| row[i].ln()).sum::<f64>()
}
