//! What the rules of solves and factorisations do with square matrices, all listed by columns.

use ad_core::__private::Mode;
use ad_core::__private::dense::*;

/// The side of a matrix that must be square.
pub(crate) fn square_side((rows, columns): (usize, usize)) -> usize {
    if rows != columns {
        ad_core::refuse(format!(
            "a solve or a factorisation needs a square matrix, not {rows} by {columns}"
        ));
    }
    rows
}

/// One side of a matrix's diagonal.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Half {
    /// The diagonal, and what is below it.
    #[default]
    Lower,
    /// What is below it.
    Below,
    /// The diagonal, and what is above it.
    Upper,
}

impl Half {
    /// Its rows in a column.
    #[inline]
    pub(super) fn rows(self, rows: usize, column: usize) -> std::ops::Range<usize> {
        match self {
            Half::Lower => column.min(rows)..rows,
            Half::Below => (column + 1).min(rows)..rows,
            Half::Upper => 0..(column + 1).min(rows),
        }
    }

    /// Adds this part of a matrix to another.
    pub(super) fn add(self, sum: &mut [f64], rows: usize, terms: &[f64]) {
        let columns = sum.chunks_mut(rows.max(1)).zip(terms.chunks(rows.max(1)));
        for (j, (sum, terms)) in columns.enumerate() {
            let pairs = sum[self.rows(rows, j)].iter_mut().zip(&terms[self.rows(rows, j)]);
            pairs.for_each(|(sum, term)| *sum += term);
        }
    }

    /// This part of a square matrix, with zeros elsewhere.
    pub(super) fn of(self, n: usize, entries: &[f64]) -> Vec<f64> {
        let mut part = vec![0.0; n * n];
        self.add(&mut part, n, entries);
        part
    }
}

/// A matrix with `n` rows.
pub(super) fn grid(entries: &[f64], n: usize) -> Grid<'_> {
    Grid::new(entries, n, entries.len() / n.max(1))
}

/// Visits the places below the diagonal. It goes by tiles, so that their mirror images stay cached.
#[inline(always)]
pub(super) fn each_below(n: usize, mut visit: impl FnMut(usize, usize)) {
    const TILE: usize = 8;
    for left in (0..n).step_by(TILE) {
        for top in (left..n).step_by(TILE) {
            for j in left..n.min(left + TILE) {
                (top.max(j + 1)..n.min(top + TILE)).for_each(|i| visit(i, j));
            }
        }
    }
}

pub(super) fn transposed(n: usize, mut entries: Vec<f64>) -> Vec<f64> {
    each_below(n, |i, j| entries.swap(j * n + i, i * n + j));
    entries
}

/// `factor * a * b`.
pub(super) fn product<K: Kernels>(factor: f64, a: Grid<'_>, b: Grid<'_>) -> Vec<f64> {
    let mut product = vec![0.0; a.rows * b.columns];
    multiply::<K>(&mut product, factor, a, b);
    product
}

/// A triangular matrix, and whether it is a lower one.
#[derive(Clone, Copy)]
pub(super) struct Triangular<'a>(pub(super) Grid<'a>, pub(super) bool);

impl Triangular<'_> {
    pub(super) fn t(self) -> Self {
        Self(self.0.t(), !self.1)
    }

    /// Its inverse times `b`.
    pub(super) fn solve<K: Solver>(self, mut b: Vec<f64>) -> Vec<f64> {
        K::solve(self.0, self.1, &mut b);
        b
    }

    /// Its inverse, times the square matrix `b`, times the inverse of `right`, all transposed.
    pub(super) fn around<K: Solver>(self, b: Vec<f64>, right: Self) -> Vec<f64> {
        right.t().solve::<K>(transposed(self.0.rows, self.solve::<K>(b)))
    }
}

/// Solves a triangular system in place, one scalar operation at a time.
pub(super) fn substitute<M: Mode>(
    column: &mut [Dual<M>],
    is_lower: bool,
    entry: impl Fn(usize, usize) -> Dual<M>,
) {
    let n = column.len();
    for step in 0..n {
        let (i, known) = if is_lower { (step, 0..step) } else { (n - 1 - step, n - step..n) };
        column[i] =
            (column[i] - known.map(|j| entry(i, j) * column[j]).sum::<Dual<M>>()) / entry(i, i);
    }
}
