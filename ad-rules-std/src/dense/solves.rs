//! Triangular solves, solves with a factorisation, and inverses.

use ad_core::__private::Mode;
use ad_core::__private::dense::*;

use super::factorisations::{Factors, traced_lu};
use super::squares::{Half, Triangular, grid, product, substitute};

/// The solution of a triangular system. Only that triangle of the matrix has a derivative.
#[derive(Clone, Copy, Default)]
pub struct TriangularSolve<K> {
    n: usize,
    part: Half,
    is_transposed: bool,
    _kernels: K,
}

impl<K: Solver> TriangularSolve<K> {
    pub(crate) fn new(shape: (usize, usize), is_lower: bool, is_transposed: bool) -> Self {
        let part = if is_lower { Half::Lower } else { Half::Upper };
        Self { n: super::square_side(shape), part, is_transposed, _kernels: K::default() }
    }

    fn system(self, entries: &[f64]) -> Triangular<'_> {
        let stored = Triangular(grid(entries, self.n), self.part == Half::Lower);
        if self.is_transposed { stored.t() } else { stored }
    }
}

impl<K: Solver> Operation for TriangularSolve<K> {
    const HAS_KERNELS: bool = true;

    fn reads([a, _]: [bool; 2]) -> [bool; 3] {
        [true, false, a]
    }

    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, db: Place<'_>) {
        let solved = self.system(at.a).t().solve::<K>(seed.to_vec());
        add_each(db, |k| solved[k]);
        if let Some(da) = da {
            let (solved, y) = (grid(&solved, self.n), grid(at.y, self.n));
            let (left, right) = if self.is_transposed { (y, solved) } else { (solved, y) };
            self.part.add(da, self.n, &product::<K>(-1.0, left, right.t()));
        }
    }

    fn push(self, at: Point<'_>, da: Option<&[f64]>, db: Option<&[f64]>, dy: &mut [f64]) {
        let mut change = db.unwrap_or(dy).to_vec();
        if let Some(da) = da {
            multiply::<K>(
                &mut change,
                -1.0,
                self.system(&self.part.of(self.n, da)).0,
                grid(at.y, self.n),
            );
        }
        dy.copy_from_slice(&self.system(at.a).solve::<K>(change));
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], b: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        let (n, mut solution) = (self.n, b.to_vec());
        let entry = |i, j| if self.is_transposed { a[i * n + j] } else { a[j * n + i] };
        for column in solution.chunks_mut(n) {
            substitute(column, (self.part == Half::Lower) != self.is_transposed, entry);
        }
        carry(shadows, solution);
    }
}

/// The solution of a system whose first operand is its factors: Cholesky's, or if `IS_LU` packed
/// ones and the order of the rows. With no second operand it is the inverse.
#[derive(Clone, Copy, Default)]
pub struct FactoredSolve<K, const IS_LU: bool>(pub usize, pub K);

impl<K: Solver, const IS_LU: bool> Operation for FactoredSolve<K, IS_LU> {
    const HAS_KERNELS: bool = true;

    fn reads([a, _]: [bool; 2]) -> [bool; 3] {
        [true, false, a]
    }

    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, db: Place<'_>) {
        let (n, factors) = (self.0, Factors::new(self.0, at.a, IS_LU));
        let halfway = factors.upper().t().solve::<K>(seed.to_vec());
        let solved = factors.lower().t().solve::<K>(halfway.clone());
        if let Some(db) = db {
            factors.add_unpivoted(db, &solved);
        }
        if let Some(da) = da {
            let (y, halfway) = (grid(at.y, n), grid(&halfway, n));
            let between = product::<K>(1.0, factors.upper().0, y);
            let mut in_lower = product::<K>(-1.0, grid(&solved, n), grid(&between, n).t());
            if IS_LU {
                Half::Below.add(da, n, &in_lower);
                Half::Upper.add(da, n, &product::<K>(-1.0, halfway, y.t()));
            } else {
                multiply::<K>(&mut in_lower, -1.0, y, halfway.t());
                Half::Lower.add(da, n, &in_lower);
            }
        }
    }

    fn push(self, at: Point<'_>, da: Option<&[f64]>, db: Option<&[f64]>, dy: &mut [f64]) {
        let (n, factors) = (self.0, Factors::new(self.0, at.a, IS_LU));
        let (y, changes) = (grid(at.y, n), da.map(|da| Factors::tangent(n, da, IS_LU)));
        let mut change = factors.pivoted(db.unwrap_or(dy));
        if let Some(changes) = &changes {
            let between = product::<K>(1.0, factors.upper().0, y);
            multiply::<K>(&mut change, -1.0, changes.lower().0, grid(&between, n));
        }
        change = factors.lower().solve::<K>(change);
        if let Some(changes) = &changes {
            multiply::<K>(&mut change, -1.0, changes.upper().0, y);
        }
        dy.copy_from_slice(&factors.upper().solve::<K>(change));
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], b: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        let n = self.0;
        let row = |i: usize| if IS_LU { a[n * n + i].value as usize } else { i };
        let lower = |i, j| if IS_LU && i == j { Dual::constant(1.0) } else { a[j * n + i] };
        let upper = |i, j| if IS_LU { a[j * n + i] } else { a[i * n + j] };
        for (j, shadows) in shadows.chunks_mut(n).enumerate() {
            let side = |i| b.get(j * n + i).copied().unwrap_or(Dual::constant(f64::from(i == j)));
            let mut column: Vec<_> = (0..n).map(row).map(side).collect();
            substitute(&mut column, true, lower);
            substitute(&mut column, false, upper);
            carry(shadows, column);
        }
    }
}

/// The inverse of a matrix with this side.
#[derive(Clone, Copy, Default)]
pub struct Inverse<K>(pub usize, pub K);

impl<K: Solver> Operation for Inverse<K> {
    const HAS_KERNELS: bool = true;

    fn reads(_: [bool; 2]) -> [bool; 3] {
        [false, false, true]
    }

    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, _: Place<'_>) {
        if let Some(da) = da {
            let inverse = grid(at.y, self.0).t();
            let half = product::<K>(-1.0, inverse, grid(seed, self.0));
            multiply::<K>(da, 1.0, grid(&half, self.0), inverse);
        }
    }

    fn push(self, at: Point<'_>, da: Option<&[f64]>, _: Option<&[f64]>, dy: &mut [f64]) {
        if let Some(da) = da {
            let inverse = grid(at.y, self.0);
            let half = product::<K>(-1.0, inverse, grid(da, self.0));
            multiply::<K>(dy, 1.0, grid(&half, self.0), inverse);
        }
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], _: &[Dual<M>], y: &[f64], shadows: &mut [M]) {
        let values: Vec<_> = a.iter().map(|entry| entry.value).collect();
        let factors = traced_lu(a, &K::factorise(grid(&values, self.0))[a.len()..]);
        FactoredSolve::<K, true>(self.0, self.1).trace(&factors, &[], y, shadows);
    }
}
