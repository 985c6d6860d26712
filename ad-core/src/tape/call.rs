//! The tape's side of a call of a compiled function.

use std::sync::{Mutex, PoisonError};

use super::step::{Action, Step};
use super::{Detail, Node, Slot, recording, too_many_nodes};
use crate::evaluation::abort;
use crate::mixed::{CallId, Calls};

const LOST: &str = "a panic in a compiled function ends the evaluation";

/// Holds a tape's [`Calls`], except while one is being made. A sweep shares the tape.
pub(super) struct Lodged(Mutex<Option<Box<Calls>>>);

impl Lodged {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(None))
    }

    #[inline]
    pub(super) fn get(&mut self) -> &mut Option<Box<Calls>> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn pull(&self, call: CallId, outputs: &[f64], inputs: &mut [f64]) {
        let mut calls = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        calls.as_mut().expect(LOST).pull(call, outputs, inputs);
    }
}

impl Slot {
    /// That of an output of the step that is being made.
    #[inline(always)]
    pub(crate) fn output(node: usize) -> Self {
        // `add_call` checks the last of them.
        Self { node: node as u32, factor: 1.0 }
    }
}

/// Visits the calls and the count of nodes, if what is being recorded can be a step.
#[inline]
pub(crate) fn with_calls<R>(visit: impl FnOnce(&mut Calls, usize) -> R) -> Option<R> {
    recording(|tape| {
        let is_first_order = tape.detail == Detail::Steps && tape.inner.is_empty();
        Some(visit(tape.calls.get().as_mut().filter(|_| is_first_order)?, tape.nodes.len()))
    })
}

/// Takes them out to make a step, and gives the node of its first output.
pub(crate) fn take_calls() -> (Box<Calls>, usize) {
    recording(|tape| (tape.calls.get().take().expect(LOST), tape.nodes.len()))
}

/// Puts them back.
pub(crate) fn return_calls(calls: Box<Calls>) {
    recording(|tape| {
        tape.compiled = calls.bytes();
        *tape.calls.get() = Some(calls);
        tape.room().unwrap_or_else(|error| abort(error));
    });
}

/// Adds that step.
pub(crate) fn add_call(inputs: &[Slot], outputs: usize, call: CallId) {
    recording(|tape| {
        let (first_input, nodes) = (tape.arguments.len(), tape.nodes.len());
        if u32::try_from(nodes + outputs).is_err() {
            too_many_nodes();
        }
        tape.reserve(|tape| &mut tape.arguments, inputs.len()).extend_from_slice(inputs);
        tape.reserve(|tape| &mut tape.nodes, outputs).resize(nodes + outputs, Node::LEAF);
        let (inputs, outputs) = (first_input..tape.arguments.len(), nodes..tape.nodes.len());
        let step = Step { name: "", inputs, outputs, action: Action::Compiled(call) };
        tape.append(|tape| &mut tape.steps, step);
    });
}

/// Whether what is being recorded will only be swept backwards, for first derivatives.
#[cfg(any(feature = "dense", feature = "mpi", feature = "rayon"))]
pub(crate) fn takes_steps() -> bool {
    with_calls(|_, _| ()).is_some()
}

/// Counts floats that a step has saved toward the tape's limit.
#[cfg(any(feature = "dense", feature = "mpi"))]
pub(crate) fn count_saved(floats: usize) {
    recording(|tape| tape.dense += floats);
}
