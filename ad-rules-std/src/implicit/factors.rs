//! A dense LU factorisation with partial pivoting, which knows when it cannot be trusted.

use crate::nested::norm;
use crate::special::product;

/// The factors of a matrix whose rows and columns have been scaled to size 1.
pub(super) struct Factors {
    /// `L` below the diagonal, whose own diagonal is 1, and `U`.
    rows: Vec<Vec<f64>>,
    /// The row that each was swapped with, in order.
    swaps: Vec<usize>,
    row_scales: Vec<f64>,
    column_scales: Vec<f64>,
}

/// About the reciprocal of the largest size. It is a power of two, so scaling is exact.
fn scale(sizes: impl Iterator<Item = f64>) -> f64 {
    2.0_f64.powi(-norm(sizes).log2().round().clamp(-1000.0, 1000.0) as i32)
}

fn scaled(mut vector: Vec<f64>, scales: &[f64]) -> Vec<f64> {
    vector.iter_mut().zip(scales).for_each(|(entry, scale)| *entry *= scale);
    vector
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn subtract(from: &mut [f64], factor: f64, row: &[f64]) {
    if factor != 0.0 {
        from.iter_mut().zip(row).for_each(|(entry, other)| *entry -= factor * other);
    }
}

impl Factors {
    /// Factorises `matrix - shift I`, unless its condition number is beyond `limit`.
    pub(super) fn new(matrix: &[Vec<f64>], shift: f64, limit: f64) -> Option<Self> {
        let (n, shifted) = (matrix.len(), |i: usize, j: usize| if i == j { shift } else { 0.0 });
        // Sizes from before the subtraction, so that what cancels in it stays small.
        let size = |i: usize, j: usize| matrix[i][j].abs().max(shifted(i, j));
        let row_scales: Vec<_> = (0..n).map(|i| scale((0..n).map(|j| size(i, j)))).collect();
        let column_scale = |j| scale((0..n).map(|i| size(i, j) * row_scales[i]));
        let column_scales: Vec<_> = (0..n).map(column_scale).collect();
        let row = |i: usize| {
            let entries = (0..n).map(|j| (matrix[i][j] - shifted(i, j)) * row_scales[i]);
            scaled(entries.collect(), &column_scales)
        };
        let (mut rows, mut swaps): (Vec<_>, _) = ((0..n).map(row).collect(), Vec::new());
        for k in 0..n {
            let best =
                (k..n).rev().max_by(|&a, &b| rows[a][k].abs().total_cmp(&rows[b][k].abs()))?;
            rows.swap(k, best);
            swaps.push(best);
            let (pivot, below) = rows[k..].split_first_mut().filter(|rows| rows.0[k] != 0.0)?;
            for row in below {
                let factor = row[k] / pivot[k];
                row[k] = factor;
                subtract(&mut row[k + 1..], factor, &pivot[k + 1..]);
            }
        }
        let factors = Self { rows, swaps, row_scales, column_scales };
        (factors.inverse_size() <= limit).then_some(factors)
    }

    /// The relative change of the determinant, to first order, when `change` is added to the
    /// matrix. No choice of units affects it.
    pub(super) fn change_of_determinant(&self, change: &[Vec<f64>]) -> f64 {
        let columns =
            (0..change.len()).map(|j| change.iter().map(|row| row[j]).collect::<Vec<_>>());
        let changed = columns.enumerate().filter(|(_, column)| column.iter().any(|&x| x != 0.0));
        changed.map(|(j, column)| self.solve(column)[j]).sum()
    }

    /// Estimates the norm of the scaled inverse by power iteration, since no pivot need be small
    /// in a matrix that is nearly singular.
    fn inverse_size(&self) -> f64 {
        let mut vector: Vec<_> = (1..=self.rows.len()).map(|i| (i as f64).sin()).collect();
        for solve in [Self::substitute, Self::substitute_transposed].repeat(2) {
            let size = norm(vector.iter().copied());
            vector.iter_mut().for_each(|entry| *entry /= size);
            solve(self, &mut vector);
        }
        norm(vector)
    }

    fn substitute(&self, x: &mut [f64]) {
        self.swaps.iter().enumerate().for_each(|(i, &other)| x.swap(i, other));
        for (i, row) in self.rows.iter().enumerate() {
            x[i] -= dot(&row[..i], &x[..i]);
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            x[i] = (x[i] - dot(&row[i + 1..], &x[i + 1..])) / row[i];
        }
    }

    fn substitute_transposed(&self, x: &mut [f64]) {
        for (i, row) in self.rows.iter().enumerate() {
            let factor = x[i] / row[i];
            x[i] = factor;
            subtract(&mut x[i + 1..], factor, &row[i + 1..]);
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            let factor = x[i];
            subtract(&mut x[..i], factor, &row[..i]);
        }
        self.swaps.iter().enumerate().rev().for_each(|(i, &other)| x.swap(i, other));
    }

    pub(super) fn solve(&self, right: Vec<f64>) -> Vec<f64> {
        with_zero_winning(right, |right| {
            let mut x = scaled(right, &self.row_scales);
            self.substitute(&mut x);
            scaled(x, &self.column_scales)
        })
    }

    pub(super) fn solve_transposed(&self, right: Vec<f64>) -> Vec<f64> {
        with_zero_winning(right, |right| {
            let mut x = scaled(right, &self.column_scales);
            self.substitute_transposed(&mut x);
            scaled(x, &self.row_scales)
        })
    }
}

/// Solves for each entry that is not finite on its own, since elimination would spread it to
/// unknowns that do not depend on it.
fn with_zero_winning(right: Vec<f64>, solve: impl Fn(Vec<f64>) -> Vec<f64>) -> Vec<f64> {
    let mut x = solve(right.iter().map(|&own| if own.is_finite() { own } else { 0.0 }).collect());
    for (i, &entry) in right.iter().enumerate().filter(|entry| !entry.1.is_finite()) {
        let response = solve(axis(i, right.len()));
        x.iter_mut().zip(response).for_each(|(x, slope)| *x += product(slope, entry));
    }
    x
}

pub(super) fn axis(index: usize, count: usize) -> Vec<f64> {
    (0..count).map(|i| f64::from(i == index)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_solves_undo_the_product_whatever_the_units() {
        let (units, x) = ([1e-30, 1.0, 1e25], [1.0, -2.0, 3.0]);
        let plain = [[0.0, 2.0, 1.0], [1.0, 1.0, 0.5], [3.0, -1.0, 4.0]];
        let matrix: Vec<_> = (0..3).map(|i| plain[i].map(|a| a * units[i]).to_vec()).collect();
        let factors = Factors::new(&matrix, 0.0, 100.0).unwrap();
        let direct = factors.solve(matrix.iter().map(|row| dot(row, &x)).collect());
        let columns = (0..3).map(|j| dot(&plain.map(|row| row[j]), &x)).collect();
        for found in [direct, scaled(factors.solve_transposed(columns), &units)] {
            assert!(norm((0..3).map(|i| found[i] - x[i])) < 1e-14, "{found:?}");
        }
    }

    #[test]
    fn a_matrix_with_no_small_pivot_can_be_singular() {
        let triangle = |n: usize| -> Vec<Vec<f64>> {
            let entry = |i, j| f64::from(i == j) - f64::from(i < j);
            (0..n).map(|i| (0..n).map(|j| entry(i, j)).collect()).collect()
        };
        assert!(Factors::new(&triangle(20), 0.0, 1e12).is_some());
        assert!(Factors::new(&triangle(60), 0.0, 1e12).is_none());
    }
}
