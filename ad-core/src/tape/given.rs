//! A function of numbers whose slopes are given as differentiable code.
//!
//! The slopes are recorded beside the result, to one order less. That ends the recursion when the
//! slopes of two functions call each other.

use super::curve::add_term;
use super::{CURVED, Detail, LinearTape, Slot, Smooth, Traced, recording};
use crate::general::Mode;

/// How the result of such a function changes with one operand, for an inner sweep.
#[derive(Clone, Copy)]
pub(super) struct Given {
    pub(super) node: u32,
    pub(super) operand: Slot,
    pub(super) slope: Traced,
}

/// How many slopes are being recorded, if a rule that gives only first derivatives may not be
/// enough here.
pub(crate) fn orders_spent() -> Option<usize> {
    Some(recording(|tape| tape.spent)).filter(|&spent| spent > 0 || CURVED.get())
}

impl LinearTape {
    /// The order to which what is being recorded may be differentiated.
    pub(super) fn order(&self) -> usize {
        1 + usize::from(self.detail == Detail::Curvature) + self.inner.len() - self.spent
    }
}

fn spend(orders: isize) {
    recording(|tape| {
        tape.spent = tape.spent.saturating_add_signed(orders);
        CURVED.set(tape.order() > 1);
    });
}

impl Traced {
    /// The result `value` of a function of `operands`. `slope` gets an operand's position, the
    /// operands and the result.
    pub(crate) fn with_slopes<const N: usize>(
        value: f64,
        operands: [Self; N],
        slope: impl Fn(usize, [Self; N], Self) -> Self,
    ) -> Self {
        struct Regain;
        impl Drop for Regain {
            fn drop(&mut self) {
                spend(-1);
            }
        }
        let active = || (0..N).filter(|&i| !operands[i].carried.is_zero());
        if !CURVED.get() || active().next().is_none() {
            let constants = operands.map(|operand| operand.value.into());
            let term =
                |i: usize| operands[i].carried.times(slope(i, constants, value.into()).value);
            return Smooth { value, carried: active().map(term).fold(Slot::ZERO, Slot::plus) };
        }
        // A slope may use the result, so its nodes come first, and get their weights afterwards.
        let (mut nodes, mut carried) = ([0; N], Slot::ZERO);
        for i in active() {
            carried = recording(|tape| tape.join(operands[i].carried, carried));
            nodes[i] = carried.node as usize;
        }
        let result = Smooth { value, carried };
        for i in active() {
            spend(1);
            let regain = Regain;
            let (operand, slope) = (operands[i].carried, slope(i, operands, result));
            drop(regain);
            let keeps_terms = recording(|tape| {
                tape.nodes[nodes[i]].weights[0] = operand.times(slope.value).factor;
                if !tape.inner.is_empty() {
                    tape.append(
                        |tape| &mut tape.given,
                        Given { node: carried.node, operand, slope },
                    );
                }
                tape.detail == Detail::Curvature
            });
            if keeps_terms && !slope.carried.is_zero() {
                // A term stands for its mirror image too, which the other operands' slopes give.
                add_term(carried.node, operand, slope.carried, 0.5);
            }
        }
        result
    }
}
