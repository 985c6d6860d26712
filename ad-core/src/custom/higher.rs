//! What a hand-written rule uses for derivatives past the first.

use crate::compiled::Survey;
use crate::general::{Flat, Float, Mode};
use crate::rules::{Dead, Found, Key, Rule};
use crate::tape::{Slot, Smooth, Traced, is_past_first_order};

/// Whether a function's `higher_order` takes the place of its rules.
#[inline(always)]
pub fn needs_higher_order<M: Mode>() -> bool {
    Slot::of(M::ZERO).is_some() && is_past_first_order()
}

/// `value`, as the result of a function of `operands`. `slope` gets an operand's position, the
/// operands and the result. Only a `higher_order` may call this.
pub fn with_slopes<const N: usize>(
    value: f64,
    _operands: [f64; N],
    _slope: impl Fn(usize, [f64; N], f64) -> f64,
) -> f64 {
    value
}

/// Finds that function's rule.
#[allow(non_camel_case_types, reason = "it has the function's name")]
pub struct with_slopes {}

impl with_slopes {
    /// Does so.
    pub fn __rule<M: Mode>() -> Found<WithSlopes<M>, ()> {
        Found::default()
    }
}

/// The rule.
pub struct WithSlopes<M>(Key<M>);

impl<M> Rule for WithSlopes<M> {
    const NEW: Self = Self(Key::NEW);
    type Echo = Dead;
    fn survey(_: &mut Survey) {}
}

type One<M> = (f64, Float<M>);
type Several<M, const N: usize> = ([f64; N], [Float<M>; N]);

impl<M: Mode> WithSlopes<M> {
    /// See [`Rule`].
    pub fn general<const N: usize, V, F>(
        self,
        ((value, _), (values, shadows), (_, slope)): (One<M>, Several<M, N>, (V, F)),
    ) -> One<M>
    where
        V: Fn(usize, [f64; N], f64) -> f64,
        F: Fn(((usize, Flat), Several<M, N>, One<M>)) -> One<M>,
    {
        let traced = |(value, Float(float)): One<M>| Smooth {
            value,
            carried: Slot::of(float).unwrap_or(Slot::ZERO),
        };
        let pair = |own: Traced| (own.value, Float(own.carried.to::<M>()));
        let operands = std::array::from_fn(|i| traced((values[i], shadows[i])));
        pair(Traced::with_slopes(value, operands, |i, operands, result| {
            let operands = operands.map(pair);
            traced(slope(((i, Flat), (operands.map(|x| x.0), operands.map(|x| x.1)), pair(result))))
        }))
    }
}
