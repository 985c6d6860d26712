//! Operations that treat each entry alike.

use super::{Dual, Operation, Place, Point, Strides, add_each, carry};
use crate::general::Mode;
use crate::rules::{Key, Slopes};

/// The floats of the first operand, in the same order, or if `NEGATED` their negatives.
#[derive(Clone, Copy, Default)]
pub struct Relisted<const NEGATED: bool>;

/// A copy, perhaps in another shape or type.
pub const SAME: Relisted<false> = Relisted;

impl<const NEGATED: bool> Operation for Relisted<NEGATED> {
    #[inline(always)]
    fn reads(_: [bool; 2]) -> [bool; 3] {
        [false; 3]
    }

    #[inline(always)]
    fn pull(self, _: Point<'_>, seed: &[f64], da: Place<'_>, _: Place<'_>) {
        for (sum, seed) in da.unwrap_or_default().iter_mut().zip(seed) {
            *sum += if NEGATED { -seed } else { *seed };
        }
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], _: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        carry(shadows, a.iter().map(|&x| if NEGATED { -x } else { x }));
    }
}

/// A linear map: each step of the walk adds a multiple of an entry of the operand to one of the
/// result. Transposes, diagonals, repetitions and sums along an axis are such maps.
#[derive(Clone, Copy, Default)]
pub struct Transfer<const N: usize>(pub Strides<N>, pub f64);

impl<const N: usize> Operation for Transfer<N> {
    #[inline(always)]
    fn reads(_: [bool; 2]) -> [bool; 3] {
        [false; 3]
    }

    #[inline]
    fn pull(self, _: Point<'_>, seed: &[f64], da: Place<'_>, _: Place<'_>) {
        if let Some(da) = da {
            self.0.each(|_, [from, to]| da[from] += self.1 * seed[to]);
        }
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], _: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        self.0.each(|_, [from, to]| shadows[to] = shadows[to].plus(a[from].carried.times(self.1)));
    }
}

/// Each entry of the result is the one float of the operand.
#[derive(Clone, Copy, Default)]
pub struct Repeated;

impl Operation for Repeated {
    #[inline(always)]
    fn reads(_: [bool; 2]) -> [bool; 3] {
        [false; 3]
    }

    #[inline(always)]
    fn pull(self, _: Point<'_>, seed: &[f64], da: Place<'_>, _: Place<'_>) {
        add_each(da, |_| seed.iter().sum());
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], _: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        shadows.fill(a[0].carried);
    }
}

/// The function of one float whose rule is `S`, applied to each entry.
pub struct Unary<S>(Key<S>);

crate::compiled::phantom_record!([S] Unary<S> = Self(Key::NEW));

impl<S: Slopes<1> + 'static> Operation for Unary<S> {
    #[inline(always)]
    fn reads(_: [bool; 2]) -> [bool; 3] {
        [true, false, true]
    }

    #[inline(always)]
    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, _: Place<'_>) {
        let terms = seed.iter().zip(at.a.iter().zip(at.y));
        for (sum, (&seed, (&x, &y))) in da.unwrap_or_default().iter_mut().zip(terms) {
            *sum += at.times(seed, S::slope(0, [x], y));
        }
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], _: &[Dual<M>], y: &[f64], shadows: &mut [M]) {
        carry(shadows, a.iter().zip(y).map(|(&x, &y)| Dual::of::<S, 1>([x], y)));
    }
}

/// The function of two floats whose rule is `S`, applied to each pair of entries. The walk pairs
/// them, unless each operand has one float or as many as the result.
pub struct Binary<S, const N: usize = 0>(Strides<N>, Key<S>);

crate::compiled::phantom_record!([S, const N: usize] Binary<S, N> = Self::new(Strides::default()));

impl<S, const N: usize> Binary<S, N> {
    /// Makes it.
    #[inline(always)]
    pub fn new(walk: Strides<N>) -> Self {
        Self(walk, Key::NEW)
    }

    #[inline(always)]
    fn each(&self, [a, b]: [usize; 2], len: usize, mut visit: impl FnMut(usize, [usize; 2])) {
        // A loop of its own for each case, so that it vectorises.
        if a == len && b == len {
            (0..len).for_each(|k| visit(k, [k, k]));
        } else if a == len && b == 1 {
            (0..len).for_each(|k| visit(k, [k, 0]));
        } else if a == 1 && b == len {
            (0..len).for_each(|k| visit(k, [0, k]));
        } else if N > 0 {
            self.0.each(visit);
        } else {
            crate::general::out_of_step()
        }
    }
}

impl<S: Slopes<2>, const N: usize> Binary<S, N> {
    #[inline(always)]
    fn pull_one<const SIDE: usize>(&self, at: Point<'_>, seed: &[f64], place: Place<'_>) {
        let Some(place) = place else { return };
        // The seed is long enough to stand for a list that the slope does not read.
        let or_seed = |list, len| &(if <[f64]>::is_empty(list) { seed } else { list })[..len];
        let (a, b) = (or_seed(at.a, at.counts[0]), or_seed(at.b, at.counts[1]));
        let (y, place) = (or_seed(at.y, seed.len()), &mut place[..at.counts[SIDE]]);
        self.each(at.counts, seed.len(), |k, positions| {
            let slope = S::slope(SIDE, [a[positions[0]], b[positions[1]]], y[k]);
            place[positions[SIDE]] += at.times(seed[k], slope);
        });
    }
}

impl<S: Slopes<2> + 'static, const N: usize> Operation for Binary<S, N> {
    #[inline(always)]
    fn reads([a, b]: [bool; 2]) -> [bool; 3] {
        // Of the cheap rules, only the product's has slopes that are not constant.
        match (S::UNIT, S::CHEAP) {
            (true, _) => [false; 3],
            (_, true) => [b, a, false],
            _ => [true; 3],
        }
    }

    #[inline(always)]
    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, db: Place<'_>) {
        self.pull_one::<0>(at, seed, da);
        self.pull_one::<1>(at, seed, db);
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], b: &[Dual<M>], y: &[f64], shadows: &mut [M]) {
        self.each([a.len(), b.len()], y.len(), |k, [i, j]| {
            shadows[k] = Dual::of::<S, 2>([a[i], b[j]], y[k]).carried;
        });
    }
}
