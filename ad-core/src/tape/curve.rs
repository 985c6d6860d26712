//! What the tape keeps of an operation that is not linear, for derivatives past the first.

use std::array::from_fn;

use super::smooth::Sources;
use super::{LinearTape, RECORDING, Slot, Smooth, Traced};
use crate::general::{Lanes, Mode};
use crate::rules::Slopes;

/// The most operands of a scalar rule.
pub(super) const MOST: usize = 3;

type Row<T> = [T; MOST];

/// A scalar rule, behind pointers. In each, `active` has a bit for each operand that is no
/// constant.
pub struct Curve {
    arity: usize,
    /// Each slope, with a bit for each operand that it is computed from.
    first: fn(inputs: &[f64], output: f64, active: u8) -> Row<(f64, u8)>,
    /// The slopes of the slopes.
    second: fn(inputs: &[f64], output: f64, active: u8) -> Row<Row<f64>>,
    /// One slope, recorded on the tape.
    recorded: fn(index: usize, inputs: &[Traced], output: Traced) -> Traced,
}

/// A node that is the result of such an operation. Its weights hold at this point only.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    pub(super) node: u32,
    first_operand: u32,
    output: f64,
    curve: &'static Curve,
}

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub(super) node: u32,
    /// The operands that its slope is computed from.
    pub(super) sources: u8,
    pub(super) factor: f64,
    value: f64,
}

fn active_bits(is_active: impl Iterator<Item = bool>) -> u8 {
    is_active.enumerate().map(|(i, is_active)| u8::from(is_active) << i).sum()
}

fn first<R: Slopes<N>, const N: usize>(inputs: &[f64], output: f64, active: u8) -> Row<(f64, u8)> {
    let inputs: [f64; N] = from_fn(|i| inputs[i]);
    let operands = from_fn(|i| Smooth { value: inputs[i], carried: Sources(active & 1 << i) });
    let result = Smooth { value: output, carried: Sources(active) };
    from_fn(|i| match i < N && active >> i & 1 == 1 {
        true => (R::slope(i, inputs, output), R::smooth(i, operands, result).carried.0),
        false => (0.0, 0),
    })
}

fn second<R: Slopes<N>, const N: usize>(inputs: &[f64], output: f64, active: u8) -> Row<Row<f64>> {
    let axis = |i| Lanes::<N>(from_fn(|j| if j == i && active >> i & 1 == 1 { 1.0 } else { 0.0 }));
    let operands: [_; N] = from_fn(|i| Smooth { value: inputs[i], carried: axis(i) });
    let (result, mut rows) = (Smooth::result::<R, N>(output, operands), [[0.0; MOST]; MOST]);
    for i in (0..N).filter(|i| active >> i & 1 == 1) {
        rows[i][..N].copy_from_slice(&R::smooth(i, operands, result).carried.0);
    }
    rows
}

fn recorded<R: Slopes<N>, const N: usize>(index: usize, inputs: &[Traced], y: Traced) -> Traced {
    // The plain slope is the one that is written to keep its precision.
    let value = R::slope(index, from_fn(|i| inputs[i].value), y.value);
    Smooth { value, ..R::smooth(index, from_fn(|i| inputs[i]), y) }
}

impl Curve {
    /// That of the rule `R`.
    pub const fn of<R: Slopes<N>, const N: usize>() -> Self {
        assert!(N <= MOST);
        Self { arity: N, first: first::<R, N>, second: second::<R, N>, recorded: recorded::<R, N> }
    }

    /// Records one use of the rule, and gives the slot of its result.
    pub(super) fn record(&'static self, inputs: &[f64], output: f64, slots: &[Slot]) -> Slot {
        let active = active_bits(slots.iter().map(|slot| !slot.is_zero()));
        let slopes = (self.first)(inputs, output, active);
        let term = |i: usize| slots.get(i).map_or(Slot::ZERO, |slot| slot.times(slopes[i].0));
        if slopes.iter().all(|slope| slope.1 == 0) {
            return term(0).plus(term(1)).plus(term(2));
        }
        let rest = term(1).plus(term(2));
        RECORDING.with_borrow_mut(|tape| {
            let result = tape.join(term(0), rest);
            let Ok(first_operand) = u32::try_from(tape.operands.len()) else {
                crate::evaluation::fail("the tape has more than 2^32 operands".to_owned())
            };
            for ((&value, &Slot { node, factor }), slope) in inputs.iter().zip(slots).zip(slopes) {
                let operand = Operand { node, sources: slope.1, factor, value };
                tape.append(|tape| &mut tape.operands, operand);
            }
            let bend = Bend { node: result.node, first_operand, output, curve: self };
            tape.append(|tape| &mut tape.bends, bend);
            result
        })
    }
}

impl LinearTape {
    pub(super) fn operands_of(&self, bend: &Bend) -> &[Operand] {
        &self.operands[bend.first_operand as usize..][..bend.curve.arity]
    }
}

impl Bend {
    /// The second derivatives in its `operands`.
    pub(super) fn second(&self, operands: &[Operand]) -> Row<Row<f64>> {
        let inputs: Row<_> = from_fn(|i| operands.get(i).map_or(0.0, |operand| operand.value));
        let active = active_bits(operands.iter().map(|operand| operand.node != 0));
        (self.curve.second)(&inputs, self.output, active)
    }

    /// The slope in the node of one operand, as a number on the tape that is being recorded.
    pub(super) fn slope(&self, operands: &[Operand], index: usize) -> Traced {
        let traced = |value, node, factor| Smooth { value, carried: Slot { node, factor } };
        let inputs: Row<_> = from_fn(|i| match operands.get(i) {
            Some(operand) => traced(operand.value, operand.node, operand.factor),
            None => 0.0.into(),
        });
        let slope = (self.curve.recorded)(index, &inputs, traced(self.output, self.node, 1.0));
        slope.scaled(operands[index].factor.into())
    }
}
