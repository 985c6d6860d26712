//! The Cholesky and LU factorisations, and what is read from their factors.

use std::borrow::Cow;

use ad_core::__private::Mode;
use ad_core::__private::dense::*;

pub use super::squares::Half;
use super::squares::{Triangular, each_below, grid, product, transposed};
use super::{Functions, stated};

/// The two triangular factors of a matrix whose rows have been put in some order.
pub(super) struct Factors<'a> {
    n: usize,
    lower: Cow<'a, [f64]>,
    /// `None` for the transpose of the lower one.
    upper: Option<Vec<f64>>,
    /// The row that stands at each position. It is empty if none has moved.
    order: &'a [f64],
}

impl<'a> Factors<'a> {
    /// From the floats of a factorisation.
    pub(super) fn new(n: usize, floats: &'a [f64], is_lu: bool) -> Self {
        if !is_lu {
            return Self { n, lower: floats.into(), upper: None, order: &[] };
        }
        let mut factors = Self { order: &floats[n * n..], ..Self::tangent(n, floats, true) };
        factors.lower.to_mut().iter_mut().step_by(n + 1).for_each(|entry| *entry = 1.0);
        factors
    }

    /// From a tangent or a cotangent of one, some of whose entries may mean nothing.
    pub(super) fn tangent(n: usize, numbers: &[f64], is_lu: bool) -> Self {
        let lower = if is_lu { Half::Below } else { Half::Lower }.of(n, numbers).into();
        Self { n, lower, upper: is_lu.then(|| Half::Upper.of(n, numbers)), order: &[] }
    }

    pub(super) fn lower(&self) -> Triangular<'_> {
        Triangular(grid(&self.lower, self.n), true)
    }

    pub(super) fn upper(&self) -> Triangular<'_> {
        self.upper.as_ref().map_or(self.lower().t(), |upper| Triangular(grid(upper, self.n), false))
    }

    /// Where the entry at a position of a pivoted matrix comes from.
    fn source(&self, position: usize) -> usize {
        let row = position % self.n;
        self.order.get(row).map_or(position, |&source| position - row + source as usize)
    }

    /// A matrix with its rows in that order.
    pub(super) fn pivoted(&self, entries: &[f64]) -> Vec<f64> {
        (0..entries.len()).map(|position| entries[self.source(position)]).collect()
    }

    /// Adds a matrix whose rows are in that order to one whose rows are not.
    pub(super) fn add_unpivoted(&self, sum: &mut [f64], terms: &[f64]) {
        terms.iter().enumerate().for_each(|(position, term)| sum[self.source(position)] += term);
    }
}

/// The lower factor of a symmetric matrix with this side, of which the given triangle is read.
#[derive(Clone, Copy, Default)]
pub struct CholeskyFactor<K>(pub usize, pub Half, pub K);

impl<K> CholeskyFactor<K> {
    /// Where the entry in row `i` and column `j`, at or below the diagonal, is read.
    fn position(&self, i: usize, j: usize) -> usize {
        if self.1 == Half::Upper { i * self.0 + j } else { j * self.0 + i }
    }

    /// The lower triangle, with half of the diagonal.
    fn halved(&self, mut entries: Vec<f64>) -> Vec<f64> {
        for (j, column) in entries.chunks_mut(self.0).enumerate() {
            column[..j].fill(0.0);
            column[j] *= 0.5;
        }
        entries
    }
}

impl<K: Solver> Operation for CholeskyFactor<K> {
    const HAS_KERNELS: bool = true;

    fn reads(_: [bool; 2]) -> [bool; 3] {
        [false, false, true]
    }

    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, _: Place<'_>) {
        let (Some(da), n) = (da, self.0) else { return };
        let lower = Triangular(grid(at.y, n), true);
        let inner = match at.is_guarded {
            true => product::<K>(1.0, lower.0.t(), grid(&Half::Lower.of(n, seed), n)),
            // What is above the seed's diagonal meets only zeros in the half that is kept.
            false => product::<K>(1.0, lower.0.t(), grid(seed, n)),
        };
        let whole = lower.t().around::<K>(self.halved(inner), lower);
        (0..n).for_each(|j| da[j * n + j] += whole[j * n + j]);
        each_below(n, |i, j| da[self.position(i, j)] += whole[j * n + i] + whole[i * n + j]);
    }

    fn push(self, at: Point<'_>, da: Option<&[f64]>, _: Option<&[f64]>, dy: &mut [f64]) {
        let (Some(da), n) = (da, self.0) else { return };
        let lower = Triangular(grid(at.y, n), true);
        let entry = |k: usize| da[self.position((k % n).max(k / n), (k % n).min(k / n))];
        let inner = lower.around::<K>((0..n * n).map(entry).collect(), lower.t());
        multiply::<K>(dy, 1.0, lower.0, grid(&self.halved(inner), n));
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], _: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        let (n, mut lower) = (self.0, vec![Dual::constant(0.0); a.len()]);
        for (i, j) in (0..n).flat_map(|j| (j..n).map(move |i| (i, j))) {
            let known = (0..j).map(|k| lower[k * n + i] * lower[k * n + j]).sum::<Dual<M>>();
            let rest = a[self.position(i, j)] - known;
            lower[j * n + i] = if i == j { rest.sqrt() } else { rest / lower[j * n + j] };
        }
        carry(shadows, lower);
    }
}

/// The packed LU factors of a matrix with this side. The order of the rows is a constant.
#[derive(Clone, Copy, Default)]
pub struct LuFactors<K>(pub usize, pub K);

impl<K: Solver> Operation for LuFactors<K> {
    const HAS_KERNELS: bool = true;

    fn reads(_: [bool; 2]) -> [bool; 3] {
        [false, false, true]
    }

    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, _: Place<'_>) {
        let (Some(da), n) = (da, self.0) else { return };
        let (factors, seeds) = (Factors::new(n, at.y, true), Factors::tangent(n, seed, true));
        let mut inner =
            Half::Below.of(n, &product::<K>(1.0, factors.lower().0.t(), seeds.lower().0));
        Half::Upper.add(&mut inner, n, &product::<K>(1.0, seeds.upper().0, factors.upper().0.t()));
        let turned = factors.lower().t().around::<K>(inner, factors.upper().t());
        factors.add_unpivoted(da, &transposed(n, turned));
    }

    fn push(self, at: Point<'_>, da: Option<&[f64]>, _: Option<&[f64]>, dy: &mut [f64]) {
        let (Some(da), n) = (da, self.0) else { return };
        let factors = Factors::new(n, at.y, true);
        let turned = factors.lower().around::<K>(factors.pivoted(da), factors.upper());
        let inner = Factors::tangent(n, &transposed(n, turned), true);
        multiply::<K>(dy, 1.0, factors.lower().0, inner.lower().0);
        multiply::<K>(dy, 1.0, inner.upper().0, factors.upper().0);
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], _: &[Dual<M>], y: &[f64], shadows: &mut [M]) {
        carry(shadows, traced_lu(a, &y[a.len()..]));
    }
}

/// The floats of the factorisation whose rows have this order, one scalar operation at a time.
pub(super) fn traced_lu<M: Mode>(a: &[Dual<M>], order: &[f64]) -> Vec<Dual<M>> {
    let n = order.len();
    let mut packed: Vec<_> = (0..n * n).map(|k| a[k - k % n + order[k % n] as usize]).collect();
    for (k, i) in (0..n).flat_map(|k| (k + 1..n).map(move |i| (k, i))) {
        let factor = packed[k * n + i] / packed[k * n + k];
        packed[k * n + i] = factor;
        (k + 1..n).for_each(|j| packed[j * n + i] = packed[j * n + i] - factor * packed[j * n + k]);
    }
    packed.extend(order.iter().copied().map(Dual::constant));
    packed
}

/// The sign of the permutation that puts rows in this order.
pub(super) fn sign_of(order: impl Iterator<Item = f64>) -> f64 {
    let (mut order, mut sign) = (order.map(|row| row as usize).collect::<Vec<_>>(), 1.0);
    for position in 0..order.len() {
        while order[position] != position {
            let row = order[position];
            order.swap(position, row);
            sign = -sign;
        }
    }
    sign
}

/// The diagonal of a square matrix with this side, which constants may follow.
pub(super) fn diagonal<T: Copy>(
    n: usize,
    floats: &[T],
) -> impl DoubleEndedIterator<Item = T> + Clone {
    floats[..n * n].iter().step_by(n + 1).copied()
}

fn add_diagonal(n: usize, place: Place<'_>, terms: impl Iterator<Item = f64>) {
    let sums = place.unwrap_or_default().iter_mut().step_by(n + 1);
    sums.zip(terms).for_each(|(sum, term)| *sum += term);
}

stated! {
    /// A triangle of a matrix with this many rows. The other entries are constants.
    Triangle((usize, Half)) reads |_| [false; 3];
    pull |Triangle((rows, part)), _, seed, da, _| part.add(da.unwrap_or_default(), rows, seed);
    trace |a, _, y| (0..y.len()).map(|k| match part.rows(rows, k / rows).contains(&(k % rows)) {
        true => a[k],
        false => Dual::constant(0.0),
    });

    /// The logarithm of a determinant, from the Cholesky factor with this side.
    LogDeterminant(usize) reads |_| [true, false, false];
    pull |LogDeterminant(n), at, seed, da, _| {
        add_diagonal(n, da, diagonal(n, at.a).map(|d| 2.0 * seed[0] / d));
    };
    trace |a, _, _| [diagonal(n, a).map(Functions::ln).sum::<Dual<M>>() * 2.0];

    /// The determinant, from the same.
    CholeskyDeterminant(usize) reads |_| [true, false, true];
    pull |CholeskyDeterminant(n), at, seed, da, _| {
        add_diagonal(n, da, diagonal(n, at.a).map(|d| 2.0 * seed[0] * at.y[0] / d));
    };
    trace |a, _, _| diagonal(n, a).map(|d| d * d).reduce(|product, d| product * d);

    /// The determinant, from packed LU factors.
    LuDeterminant(usize) reads |_| [true, false, false];
    pull |LuDeterminant(n), at, seed, da, _| {
        let seed = seed[0] * sign_of(at.a[n * n..].iter().copied());
        let others = super::products_of_others(diagonal(n, at.a));
        add_diagonal(n, da, others.into_iter().map(|rest| at.times(seed, rest)));
    };
    trace |a, _, _| {
        let sign = Dual::constant(sign_of(a[n * n..].iter().map(|row| row.value)));
        [diagonal(n, a).fold(sign, |product, d| product * d)]
    };
}
