//! The determinant, which has a derivative at a singular matrix too.

use ad_core::__private::Mode;
use ad_core::__private::dense::*;

use super::factorisations::{Factors, diagonal, sign_of};
use super::squares::grid;

/// That of a matrix with this side.
#[derive(Clone, Copy, Default)]
pub struct Determinant<K>(pub usize, pub K);

impl<K: Solver> Determinant<K> {
    /// The cofactors, unless a pivot is zero. The determinant and the inverse come from one
    /// factorisation, so a tiny pivot cancels in their product.
    fn regular_cofactors(self, a: &[f64]) -> Option<Vec<f64>> {
        let (n, floats) = (self.0, K::factorise(grid(a, self.0)));
        if diagonal(n, &floats).any(|pivot| pivot == 0.0) {
            return None;
        }
        let (factors, mut scaled) = (Factors::new(n, &floats, true), vec![0.0; n * n]);
        let determinant =
            diagonal(n, &floats).product::<f64>() * sign_of(floats[n * n..].iter().copied());
        scaled.iter_mut().step_by(n + 1).for_each(|entry| *entry = determinant);
        let (solved, mut cofactors) = (factors.upper().t().solve::<K>(scaled), vec![0.0; n * n]);
        factors.add_unpivoted(&mut cofactors, &factors.lower().t().solve::<K>(solved));
        Some(cofactors)
    }

    /// Cofactors are affine along a change of rank one, so those of a singular matrix are the mean
    /// of two regular neighbours'. If it has none, its rank is too low for any not to be zero.
    fn cofactors(self, a: &[f64]) -> Vec<f64> {
        self.regular_cofactors(a).unwrap_or_else(|| {
            let size = a.iter().fold(f64::MIN_POSITIVE.cbrt(), |size, entry| entry.abs().max(size));
            // The sines of integers' squares are related by no small integers.
            let weight = |i: usize| ((i * i + 1) as f64).sin();
            let change = |k: usize| size * weight(k % self.0) * weight(self.0 + k / self.0);
            let neighbour = |side: f64| {
                let moved: Vec<_> =
                    a.iter().enumerate().map(|(k, x)| x + side * change(k)).collect();
                self.regular_cofactors(&moved)
            };
            match neighbour(1.0).zip(neighbour(-1.0)) {
                Some((above, below)) => {
                    above.iter().zip(below).map(|(a, b)| a.midpoint(b)).collect()
                }
                None => vec![0.0; a.len()],
            }
        })
    }
}

impl<K: Solver> Operation for Determinant<K> {
    const HAS_KERNELS: bool = true;

    fn reads(_: [bool; 2]) -> [bool; 3] {
        [true, false, false]
    }

    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, _: Place<'_>) {
        if da.is_some() && self.0 > 0 {
            let cofactors = self.cofactors(at.a);
            add_each(da, |k| at.times(seed[0], cofactors[k]));
        }
    }

    fn push(self, at: Point<'_>, da: Option<&[f64]>, _: Option<&[f64]>, dy: &mut [f64]) {
        let terms = da.unwrap_or_default().iter().zip(self.cofactors(at.a));
        dy[0] = terms.map(|(&change, cofactor)| at.times(change, cofactor)).sum();
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], _: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        shadows[0] = traced(self.0, a.to_vec()).carried;
    }
}

/// The largest side that is expanded by minors, which needs no division.
const EXPANDED: usize = 4;

/// Eliminates with complete pivoting, which leaves any zero pivots for the last.
fn traced<M: Mode>(mut n: usize, mut a: Vec<Dual<M>>) -> Dual<M> {
    let mut product = Dual::constant(1.0);
    while n > EXPANDED {
        let largest = (0..n * n).max_by(|&k, &l| a[k].value.abs().total_cmp(&a[l].value.abs()));
        // What is left is then zero, and so are its derivatives up to the order of its side.
        let Some(at) = largest.filter(|&at| a[at].value != 0.0) else { return Dual::constant(0.0) };
        let (row, column) = (at % n, at / n);
        let factors: Vec<_> = (0..n).map(|i| a[column * n + i] / a[at]).collect();
        product = product * a[at] * checkered(row + column);
        a = others(n, (row, column))
            .map(|(i, j)| a[j * n + i] - factors[i] * a[j * n + row])
            .collect();
        n -= 1;
    }
    product * expanded(n, &a)
}

fn expanded<M: Mode>(n: usize, a: &[Dual<M>]) -> Dual<M> {
    let term = |row: usize| {
        let minor: Floats<_> = others(n, (row, 0)).map(|(i, j)| a[j * n + i]).collect();
        a[row] * expanded(n - 1, &minor) * checkered(row)
    };
    if n == 0 { Dual::constant(1.0) } else { (0..n).map(term).sum() }
}

/// The places that are left when a row and a column are struck out.
fn others(n: usize, (row, column): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    (0..n * n).map(move |k| (k % n, k / n)).filter(move |&(i, j)| i != row && j != column)
}

fn checkered(steps: usize) -> f64 {
    if steps.is_multiple_of(2) { 1.0 } else { -1.0 }
}
