//! A parallel sum in differentiated code.
//!
//! The macro makes a function of the sum's active variables and of a range of its terms. Each
//! thread takes gradients of that, and a rule hands their total to the enclosing evaluation.

mod demand;
mod share;

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

pub use self::demand::is_wanted;
pub use self::share::Share;
use crate::arithmetic::count;
use crate::custom::Shelf;
use crate::evaluation::abort;
use crate::registry::{Answers, RuleKind, View, session};
use crate::rules::OwnedNumber;
use crate::{Differentiable, Error, Function, Program, Real, Tangent};

/// The most parts that a sum is split into, and the fewest if it has as many terms.
const MOST_PARTS: usize = 64;
const FEWEST_PARTS: usize = 8;
/// The terms of one gradient. Their tape should stay in the cache.
const BLOCK: usize = 512;

/// The first term of a range, and the count of its terms.
pub type Terms = (usize, usize);

/// The derivatives of a sum in the floats of its active variables, one variable after another.
pub struct Slopes(std::vec::IntoIter<f64>);

impl Slopes {
    /// Those of the next variable.
    pub fn next<T: Differentiable>(&mut self, share: Share<'_, T>) -> Slope {
        Slope(self.0.by_ref().take(count(&share.zero_tangent())).collect())
    }
}

/// Those of one variable.
pub struct Slope(pub Vec<f64>);

/// The count of a sum's terms.
pub fn terms(items: impl IndexedParallelIterator) -> usize {
    items.len()
}

/// The sum of `len` terms, and its slopes. The parts depend on sizes alone and are added in order,
/// so the threads have no say in the rounding.
pub fn sum<X, Y, P>(function: &Function<(Terms, X), Y, P>, shares: X, len: usize) -> (Y, Slopes)
where
    X: Differentiable + Copy + Sync,
    Y: Real + OwnedNumber + Send + std::iter::Sum,
    P: Program<(Terms, X), Y> + Send + Sync,
{
    super::PARALLEL_SUMS.set(super::PARALLEL_SUMS.get().wrapping_add(1));
    // Each part has a whole gradient, which should not cost more than its terms.
    let floats = count(&shares.zero_tangent());
    let parts = (FEWEST_PARTS * len / floats.max(1)).clamp(FEWEST_PARTS, MOST_PARTS).min(len);
    let (size, block, view) = (len.div_ceil(parts.max(1)), BLOCK.max(floats), View::current());
    let part = |start: usize| -> Result<(Y, Vec<f64>), Error> {
        let (mut prepared, mut slopes) = (function.prepare(((0, 0), shares))?, vec![0.0; floats]);
        let end = len.min(start + size);
        let values = (start..end).step_by(block).map(|first| {
            let (value, gradient) =
                prepared.value_and_gradient(((first, block.min(end - first)), shares))?;
            let mut sums = slopes.iter_mut();
            let added = gradient.__zip(gradient, &mut |term, _| {
                sums.next().into_iter().for_each(|sum| *sum += term)
            });
            added.map(|()| value).map_err(Error::TangentShape)
        });
        Ok((values.sum::<Result<Y, Error>>()?, slopes))
    };
    // A thread of the pool must see the rule set of this evaluation.
    let seen = |i: usize| {
        session::run((&view, RuleKind::Reverse, &Answers::default()), &Shelf::default(), || {
            part(i * size)
        })
    };
    let (results, mut slopes): (Vec<_>, _) =
        ((0..parts).into_par_iter().map(seen).collect(), vec![0.0; floats]);
    let values = results.into_iter().map(|result| {
        let (value, own) = result.unwrap_or_else(|error| abort(error));
        slopes.iter_mut().zip(own).for_each(|(sum, term)| *sum += term);
        value
    });
    (values.sum(), Slopes(slopes.into_iter()))
}

/// Generated code that the macro must not differentiate.
#[doc(hidden)]
#[macro_export]
macro_rules! __as_written {
    ($($code:tt)*) => { $($code)* };
}
