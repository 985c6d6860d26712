//! What the tape keeps of an operation that is not linear, for derivatives past the first.

use std::array::from_fn;

use super::smooth::Sources;
use super::{Detail, Slot, Smooth, Traced, recording};
use crate::general::{Lanes, Mode, product_or_zero};
use crate::rules::Slopes;

/// The most operands of a scalar rule.
pub(super) const MOST: usize = 3;

/// A scalar rule, behind pointers.
pub struct Curve {
    /// Records one use, and gives the slot of its result.
    pub(super) record: fn(inputs: &[f64], output: f64, slots: &[Slot]) -> Slot,
    /// One slope, as a number on the tape.
    slope: fn(index: usize, inputs: &[Traced], output: Traced) -> Traced,
}

impl Curve {
    /// That of the rule `R`.
    pub const fn of<R: Slopes<N>, const N: usize>() -> Self {
        assert!(N <= MOST);
        Self { record: record::<R, N>, slope: slope::<R, N> }
    }
}

/// A second derivative of `node` in two others. It stands for its mirror image too, so one on the
/// diagonal has half of its weight.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub(super) node: u32,
    pub(super) pair: [u32; 2],
    pub(super) weight: f64,
}

/// A node of an inner function whose weights hold at this point only, with what gives them anew.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    pub(super) node: u32,
    pub(super) operands: [Traced; MOST],
    output: f64,
    curve: &'static Curve,
}

impl Bend {
    /// The slope in the node of one operand, as a number on the tape that is being recorded.
    pub(super) fn slope(&self, index: usize) -> Traced {
        let output = Smooth { value: self.output, carried: Slot { node: self.node, factor: 1.0 } };
        let slope = (self.curve.slope)(index, &self.operands, output);
        slope.scaled(self.operands[index].carried.factor.into())
    }
}

fn slope<R: Slopes<N>, const N: usize>(index: usize, inputs: &[Traced], y: Traced) -> Traced {
    // The plain slope is the one that is written to keep its precision.
    let value = R::slope(index, from_fn(|i| inputs[i].value), y.value);
    Smooth { value, ..R::smooth(index, from_fn(|i| inputs[i]), y) }
}

fn record<R: Slopes<N>, const N: usize>(inputs: &[f64], output: f64, slots: &[Slot]) -> Slot {
    let (inputs, slots): ([_; N], [_; N]) = (from_fn(|i| inputs[i]), from_fn(|i| slots[i]));
    let is_active = |i: usize| !slots[i].is_zero();
    let slopes: [_; N] = from_fn(|i| if is_active(i) { R::slope(i, inputs, output) } else { 0.0 });
    let term = |i: usize| if i < N { slots[i].times(slopes[i]) } else { Slot::ZERO };

    // For each slope, the active operands that it is computed from.
    let bits: [u8; N] = from_fn(|i| u8::from(is_active(i)) << i);
    let operands = from_fn(|i| Smooth { value: inputs[i], carried: Sources(bits[i]) });
    let result = Smooth { value: output, carried: Sources(bits.iter().sum()) };
    let sources: [u8; N] =
        from_fn(|i| if is_active(i) { R::smooth(i, operands, result).carried.0 } else { 0 });
    let rest = term(1).plus(term(2));
    if sources == [0; N] {
        return term(0).plus(rest);
    }

    let axis = |i| Lanes::<N>(from_fn(|j| if j == i && is_active(i) { 1.0 } else { 0.0 }));
    let operands = from_fn(|i| Smooth { value: inputs[i], carried: axis(i) });
    let result = Smooth { value: output, carried: Lanes(slopes) };
    let (node, keeps_terms, keeps_bends) = join(term(0), rest);
    for i in (0..N).filter(|&i| keeps_terms && sources[i] >> i != 0) {
        let row = R::smooth(i, operands, result).carried.0;
        for j in (i..N).filter(|j| sources[i] >> j & 1 == 1) {
            add_term(node, slots[i], slots[j], if i == j { 0.5 * row[j] } else { row[j] });
        }
    }
    if keeps_bends {
        let operand = |i: usize| match i < N {
            true => Smooth { value: inputs[i], carried: slots[i] },
            false => 0.0.into(),
        };
        let bend = Bend { node, operands: from_fn(operand), output, curve: R::curve() };
        recording(|tape| tape.append(|tape| &mut tape.bends, bend));
    }
    Slot { node, factor: 1.0 }
}

/// A new node, and whether the tape keeps terms and bends.
#[inline]
fn join(a: Slot, b: Slot) -> (u32, bool, bool) {
    recording(|tape| {
        (tape.join(a, b).node, tape.detail == Detail::Curvature, !tape.inner.is_empty())
    })
}

#[inline]
pub(super) fn add_term(node: u32, a: Slot, b: Slot, entry: f64) {
    let weight = product_or_zero(product_or_zero(a.factor, entry), b.factor);
    let term = Term { node, pair: [a.node, b.node], weight };
    recording(|tape| tape.append(|tape| &mut tape.terms, term));
}
