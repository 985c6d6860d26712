//! What an operation on arrays must state.

use super::Dual;
use crate::general::{Mode, product_or_zero};

/// A call, as a pullback or a pushforward sees it. A list that is not read may be empty.
#[derive(Clone, Copy)]
pub struct Point<'a> {
    /// The first operand.
    pub a: &'a [f64],
    /// The second.
    pub b: &'a [f64],
    /// The result.
    pub y: &'a [f64],
    /// The counts of the operands' floats.
    pub counts: [usize; 2],
    /// Whether a zero must win over an infinity and a NaN.
    pub is_guarded: bool,
}

impl Point<'_> {
    /// A product of the chain rule.
    #[inline(always)]
    pub fn times(self, a: f64, b: f64) -> f64 {
        if self.is_guarded { product_or_zero(a, b) } else { a * b }
    }
}

/// The cotangent of an operand, which is `None` for a constant.
pub type Place<'a> = Option<&'a mut [f64]>;

/// The derivative of a function of at most two arrays. The library computes the value, and a call
/// whose result has no floats never gets here.
pub trait Operation: Copy + Default + 'static {
    /// Whether it has `push`, and a `pull` that is worth a step of the tape.
    const HAS_KERNELS: bool = false;

    /// Whether `pull` reads each operand and the result, given which operands are active.
    fn reads(active: [bool; 2]) -> [bool; 3];

    /// Adds to the operands' cotangents, given the result's.
    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, db: Place<'_>);

    /// Sets the result's shadows, which start as zero, one scalar operation at a time. This gives
    /// higher orders and sparsity patterns, and every order of a small call.
    fn trace<M: Mode>(self, a: &[Dual<M>], b: &[Dual<M>], y: &[f64], shadows: &mut [M]);

    /// Sets the result's tangent, which starts as zero.
    fn push(self, _at: Point<'_>, _da: Option<&[f64]>, _db: Option<&[f64]>, _dy: &mut [f64]) {
        unreachable!("only an operation with kernels is pushed")
    }
}

/// Sets shadows from numbers.
#[inline]
pub fn carry<M>(shadows: &mut [M], numbers: impl IntoIterator<Item = Dual<M>>) {
    shadows.iter_mut().zip(numbers).for_each(|(shadow, number)| *shadow = number.carried);
}

/// Adds a term to each entry of a place, given the entry's position.
#[inline(always)]
pub fn add_each(place: Place<'_>, mut term: impl FnMut(usize) -> f64) {
    for (position, sum) in place.unwrap_or_default().iter_mut().enumerate() {
        *sum += term(position);
    }
}
