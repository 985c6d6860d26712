//! Sweeps of a finished tape, along `N` directions or for `N` seeds at once.

use super::{LinearTape, Slot};
use crate::evaluation::abort;
use crate::general::product_or_zero;
use crate::memory;

/// A tangent or an adjoint for each node, with `N` lanes, in a buffer that can be used again.
#[derive(Default)]
pub(crate) struct Sweep {
    numbers: Vec<f64>,
    for_steps: (Vec<f64>, Vec<f64>),
}

/// [`product_or_zero`]. One lane waits for each product, so it branches where several select.
#[inline(always)]
fn times<const N: usize>(a: f64, b: f64) -> f64 {
    #[cold]
    #[inline(never)]
    fn rarely(a: f64, b: f64) -> f64 {
        product_or_zero(a, b)
    }
    match a * b {
        _ if N > 1 => product_or_zero(a, b),
        product if product.is_nan() => rarely(a, b),
        product => product,
    }
}

impl Slot {
    /// Its tangent, from those of the nodes.
    #[inline(always)]
    pub(crate) fn tangent<const N: usize>(self, tangents: &[[f64; N]]) -> [f64; N] {
        let mut lanes = tangents[self.node as usize];
        lanes.iter_mut().for_each(|lane| *lane = times::<N>(*lane, self.factor));
        lanes
    }

    /// Adds to one lane of its adjoint.
    #[inline(always)]
    pub(crate) fn seed<const N: usize>(self, adjoints: &mut [[f64; N]], lane: usize, seed: f64) {
        self.accumulate(&mut adjoints[self.node as usize][lane], seed);
    }
}

impl Sweep {
    fn zeroed<const N: usize>(numbers: &mut Vec<f64>, len: usize) -> &mut [[f64; N]] {
        numbers.clear();
        let sized = memory::resize(numbers, len * N, 0.0, "a sweep of the tape");
        sized.unwrap_or_else(|error| abort(error));
        numbers.as_chunks_mut().0
    }

    /// The tangent of each node, given what `seed` sets those of the inputs to. The tape must have
    /// no pullbacks: see [`LinearTape::allow_forward`].
    pub(crate) fn forward<const N: usize>(
        &mut self,
        tape: &LinearTape,
        seed: impl FnOnce(&mut [[f64; N]]),
    ) -> &[[f64; N]] {
        let (tangents, mut start) =
            (Self::zeroed(&mut self.numbers, tape.nodes.len()), tape.first());
        seed(&mut tangents[1..start]);
        for step in &tape.steps {
            tape.push(start..step.outputs.start, tangents);
            step.push(tape, tangents);
            start = step.outputs.end;
        }
        tape.push(start..tape.nodes.len(), tangents);
        tangents
    }

    /// The adjoint of each node, given what `seed` adds to some. `start` is zero outside tests:
    /// see [`TapeStep::pull`](crate::custom::TapeStep::pull).
    pub(crate) fn reverse<const N: usize>(
        &mut self,
        tape: &LinearTape,
        start: f64,
        seed: impl FnOnce(&mut [[f64; N]]),
    ) -> &[[f64; N]] {
        let mut end = tape.nodes.len();
        let adjoints = Self::zeroed(&mut self.numbers, end);
        seed(adjoints);
        for step in tape.steps.iter().rev() {
            tape.pull(step.outputs.end..end, adjoints);
            step.pull(tape, adjoints, &mut self.for_steps, start);
            end = step.outputs.start;
        }
        tape.pull(tape.first()..end, adjoints);
        adjoints
    }

    /// The gradient of the inner product of `outputs` with `seeds`.
    pub(crate) fn gradient(
        &mut self,
        tape: &LinearTape,
        (outputs, seeds): (&[Slot], &[f64]),
        start: f64,
    ) -> &[f64] {
        let adjoints = self.reverse::<1>(tape, start, |adjoints| {
            outputs.iter().zip(seeds).for_each(|(output, &seed)| output.seed(adjoints, 0, seed));
        });
        tape.of_inputs(adjoints).as_flattened()
    }
}

impl LinearTape {
    /// The inputs' part of a sweep.
    pub(crate) fn of_inputs<'a, T>(&self, sweep: &'a [T]) -> &'a [T] {
        &sweep[1..self.first()]
    }

    fn push<const N: usize>(&self, range: std::ops::Range<usize>, tangents: &mut [[f64; N]]) {
        for (i, node) in range.clone().zip(&self.nodes[range]) {
            let term = |side: usize| Slot { node: node.parents[side], factor: node.weights[side] };
            let (mut sum, other) = (term(0).tangent(tangents), term(1).tangent(tangents));
            sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
            tangents[i] = sum;
        }
    }

    fn pull<const N: usize>(&self, range: std::ops::Range<usize>, adjoints: &mut [[f64; N]]) {
        for (i, node) in range.clone().zip(&self.nodes[range]).rev() {
            let adjoint = adjoints[i];
            for (parent, weight) in node.parents.into_iter().zip(node.weights) {
                // Each addition to the constants' node would wait for the last.
                if parent != 0 {
                    let sums = adjoints[parent as usize].iter_mut().zip(adjoint);
                    sums.for_each(|(sum, adjoint)| *sum += times::<N>(adjoint, weight));
                }
            }
        }
    }
}
