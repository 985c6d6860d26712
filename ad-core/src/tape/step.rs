//! A call that the tape takes as a whole: a hand-written rule or a compiled function answers it.

use std::ops::Range;

use super::{Detail, LinearTape, Slot, recording};
use crate::custom::TapeStep;
use crate::evaluation::{abort, fail};
use crate::general::{Mode, product_or_zero};
use crate::memory;
use crate::mixed::CallId;

pub(crate) enum Action {
    Pullback(TapeStep),
    /// The Jacobian, row by row.
    Matrix(Vec<f64>),
    /// The reverse half of a compiled function. Only [`Detail::Steps`] has these.
    Compiled(CallId),
}

pub(super) struct Step {
    pub(super) name: &'static str,
    /// Among the tape's `arguments`.
    pub(super) inputs: Range<usize>,
    /// Among its `nodes`. Their own weights are zero.
    pub(super) outputs: Range<usize>,
    pub(super) action: Action,
}

impl Slot {
    /// Records a call of the function `name`, and gives its `count` outputs.
    pub(crate) fn step(
        name: &'static str,
        mut inputs: impl Iterator<Item = Self>,
        count: usize,
        action: Action,
    ) -> impl Iterator<Item = Self> {
        Self::step_nodes(name, &mut inputs, count, action).map(Self::whole_node)
    }

    fn whole_node(node: usize) -> Self {
        Self { node: node as u32, factor: 1.0 }
    }

    /// This is not generic, since each rule would have a copy.
    fn step_nodes(
        name: &'static str,
        inputs: &mut dyn Iterator<Item = Self>,
        count: usize,
        action: Action,
    ) -> Range<usize> {
        recording(|tape| {
            let (first_input, mut hub) = (tape.arguments.len(), Self::ZERO);
            for input in inputs {
                tape.append(|tape| &mut tape.arguments, input);
                if (tape.detail >= Detail::Structure || !tape.inner.is_empty()) && !input.is_zero()
                {
                    hub = tape.join(hub, input.times(0.0)).times(0.0);
                }
            }
            let outputs = tape.nodes.len()..tape.nodes.len() + count;
            outputs.clone().for_each(|_| _ = tape.join(hub, Self::ZERO));
            if let Action::Matrix(entries) = &action {
                tape.dense += entries.len();
            }
            let inputs = first_input..tape.arguments.len();
            let step = Step { name, inputs, outputs: outputs.clone(), action };
            tape.append(|tape| &mut tape.steps, step);
            outputs
        })
    }
}

/// Ends the evaluation, because the rule of the function `name` has no derivative of its own.
#[cold]
pub(crate) fn refuse_second_order(name: &str) -> ! {
    fail(format!(
        "a second derivative passes through the rule of `{name}`, which gives only first ones; \
         call it through a function that has `#[differentiable(higher_order = ..)]`, or a \
         wrapper from `scalar_rule!`"
    ))
}

impl Step {
    /// Adds what its outputs' adjoints give to those of its inputs. `start` is zero outside tests:
    /// see [`TapeStep::pull`].
    pub(super) fn pull<const N: usize>(
        &self,
        tape: &LinearTape,
        adjoints: &mut [[f64; N]],
        (seeds, cotangents): &mut (Vec<f64>, Vec<f64>),
        start: f64,
    ) {
        for lane in 0..N {
            seeds.clear();
            seeds.extend(adjoints[self.outputs.clone()].iter().map(|adjoint| adjoint[lane]));
            cotangents.clear();
            match &self.action {
                Action::Pullback(step) => step.pull(seeds, cotangents, start),
                Action::Compiled(_) if seeds.iter().all(|&seed| seed == 0.0) => {}
                &Action::Compiled(call) => {
                    cotangents.resize(self.inputs.len(), 0.0);
                    tape.calls.pull(call, seeds, cotangents);
                }
                Action::Matrix(entries) => {
                    cotangents.resize(self.inputs.len(), 0.0);
                    for (row, &seed) in entries.chunks(self.inputs.len().max(1)).zip(&*seeds) {
                        let terms = cotangents.iter_mut().zip(row);
                        terms.for_each(|(sum, &entry)| *sum += product_or_zero(seed, entry));
                    }
                }
            }
            for (slot, &cotangent) in tape.arguments[self.inputs.clone()].iter().zip(&*cotangents) {
                slot.accumulate(&mut adjoints[slot.node as usize][lane], cotangent);
            }
        }
    }

    /// Sets its outputs' tangents from those of its inputs.
    pub(super) fn push<const N: usize>(&self, tape: &LinearTape, tangents: &mut [[f64; N]]) {
        let Action::Matrix(entries) = &self.action else { unreachable!("see `allow_forward`") };
        let inputs = &tape.arguments[self.inputs.clone()];
        tangents[self.outputs.clone()].fill([0.0; N]);
        for (output, row) in self.outputs.clone().zip(entries.chunks(inputs.len().max(1))) {
            for (slot, &entry) in inputs.iter().zip(row) {
                let term = slot.tangent(tangents).map(|tangent| product_or_zero(tangent, entry));
                tangents[output].iter_mut().zip(term).for_each(|(sum, term)| *sum += term);
            }
        }
    }
}

impl LinearTape {
    /// Turns each pullback into its matrix, so that the tape can be swept forwards.
    pub(crate) fn allow_forward(&mut self) {
        let (mut seeds, mut row) = (Vec::new(), Vec::new());
        for i in 0..self.steps.len() {
            let Step { inputs, outputs, action: Action::Pullback(step), .. } = &self.steps[i]
            else {
                continue;
            };
            let (rows, columns, mut entries) = (outputs.len(), inputs.len(), Vec::new());
            self.dense = self.dense.saturating_add(rows.saturating_mul(columns));
            let sized = self.room().and_then(|_| memory::dense(&mut entries, rows, columns));
            sized.unwrap_or_else(|error| abort(error));
            for (output, entries) in entries.chunks_mut(columns.max(1)).enumerate() {
                seeds.clear();
                seeds.extend((0..rows).map(|other| if other == output { 1.0 } else { 0.0 }));
                row.clear();
                step.pull(&seeds, &mut row, 0.0);
                entries[..row.len()].copy_from_slice(&row);
            }
            self.steps[i].action = Action::Matrix(entries);
        }
    }
}
