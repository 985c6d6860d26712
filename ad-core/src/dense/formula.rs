//! Operations on a few floats, whose derivatives all come from one formula.

use super::{Dual, Floats, Operation, Place, Point};
use crate::general::{Lanes, Mode};

/// A function of a few floats, written with numbers that carry derivatives. Its values are not
/// used, so it need not round as the library does.
pub trait Formula: Copy + Default + 'static {
    /// The floats of the result.
    fn evaluate<M: Mode>(self, a: &[Dual<M>], b: &[Dual<M>]) -> impl IntoIterator<Item = Dual<M>>;
}

/// The operation that a [`Formula`] states.
#[derive(Clone, Copy, Default)]
pub struct Stated<F>(pub F);

impl<F: Formula> Operation for Stated<F> {
    #[inline(always)]
    fn reads(_: [bool; 2]) -> [bool; 3] {
        [true, true, false]
    }

    /// A forward pass for each active float.
    #[inline]
    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, db: Place<'_>) {
        let constants = |list: &[f64]| -> Floats<Dual<Lanes<1>>> {
            list.iter().copied().map(Dual::constant).collect()
        };
        let mut operands = [constants(at.a), constants(at.b)];
        for (side, place) in [da, db].into_iter().enumerate() {
            for (position, sum) in place.unwrap_or_default().iter_mut().enumerate() {
                operands[side][position].carried = Lanes([1.0]);
                for (y, &seed) in self.0.evaluate(&operands[0], &operands[1]).into_iter().zip(seed)
                {
                    *sum += at.times(seed, y.carried.0[0]);
                }
                operands[side][position].carried = Lanes::ZERO;
            }
        }
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], b: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        super::carry(shadows, self.0.evaluate(a, b));
    }
}

/// Declares [`Formula`]s, each with a pattern for the floats of each operand.
#[doc(hidden)]
#[macro_export]
macro_rules! __formulas {
    ($($(#[$doc:meta])* $Name:ident: |$a:pat_param, $b:pat_param| $result:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        pub struct $Name;

        impl $crate::__private::dense::Formula for $Name {
            #[inline]
            #[allow(irrefutable_let_patterns, reason = "one macro for all operands")]
            fn evaluate<M: $crate::__private::Mode>(
                self,
                a: &[$crate::__private::dense::Dual<M>],
                b: &[$crate::__private::dense::Dual<M>],
            ) -> impl IntoIterator<Item = $crate::__private::dense::Dual<M>> {
                let ($a, $b) = (a, b) else { $crate::__private::out_of_step() };
                $result
            }
        }
    )*};
}

/// The cross product.
#[inline]
pub fn cross<M: Mode>([a, b, c]: [Dual<M>; 3], [x, y, z]: [Dual<M>; 3]) -> [Dual<M>; 3] {
    [b * z - c * y, c * x - a * z, a * y - b * x]
}
