//! A recorded evaluation, which can be swept for one seed after another.

use super::engine::numbered;
use super::plan::Pinned;
use super::{Buffer, Engine, Program, Recording, sweeps};
use crate::arithmetic::{fill, read, set_all};
use crate::block::Walk;
use crate::custom::Shelf;
use crate::{Differentiable, Error, Pointee, RuleKind, Tangent, evaluation};

/// The transpose of a function's derivative at one point.
///
/// It owns a tape of the general tier, and borrows neither the function nor the input. It keeps
/// the rules that were in force when it was made.
pub struct Pullback<X: Pointee + ?Sized, Y: Differentiable> {
    recording: Recording,
    /// What the tape's steps point to.
    shelf: Shelf,
    plan: Pinned,
    /// A tangent of the result.
    shape: Y::Tangent,
    is_failure: bool,
    seeds: Vec<f64>,
    gradient: X::Tangent,
}

impl<X: Pointee + ?Sized, Y: Differentiable> Pullback<X, Y> {
    pub(super) fn new(
        engine: &mut Engine<X, Y, impl Program<X, Y>>,
        input: &X,
        gradient: X::Tangent,
    ) -> Result<(Y, Self), Error> {
        let (plan, shelf) = (engine.plan(RuleKind::Reverse).clone(), Shelf::default());
        plan.verdict()?;
        let mut recording = Recording::new(engine.function.tape_limit);
        let (_walk, inputs) = (Walk::Handles.enter(), engine.positions(Walk::Handles));
        let (call, size) = ((engine.function.program(), input), (inputs, engine.first_order()));
        let value = plan.run_on(&shelf, || recording.record(call, size, || numbered(input)))?;
        let (shape, is_failure) = (value.zero_tangent(), value.__is_failure());
        let seeds = vec![0.0; recording.outputs.len()];
        Ok((value, Self { recording, shelf, plan, shape, is_failure, seeds, gradient }))
    }

    /// The gradient of the inner product of the result with `seed`, borrowed until the next call.
    ///
    /// # Errors
    /// If `seed` has another shape than the result, or a hand-written pullback refuses.
    pub fn pull(&mut self, seed: &Y::Tangent) -> Result<&X::Tangent, Error> {
        let Self { recording, shelf, plan, shape, is_failure, seeds, gradient } = self;
        let _walk = Walk::Handles.enter();
        match shape.__zip(seed, &mut |_, _| {}) {
            Ok(()) => read(seed, seeds),
            Err(mismatch) if !*is_failure => return Err(Error::SeedShape(mismatch)),
            Err(_) => {
                set_all(gradient, f64::NAN);
                return Ok(gradient);
            }
        }
        let Recording { tape, outputs, sweep, .. } = recording;
        sweeps::note(|sweeps| sweeps.reverse += 1);
        let sweep = || fill(gradient, sweep.gradient(tape, (outputs, seeds), 0.0));
        plan.run_on(shelf, || evaluation::catch(sweep))?;
        Ok(gradient)
    }

    /// The same, with the gradient written to a tangent or to a flat slice.
    ///
    /// # Errors
    /// As there, and if `gradient` has another shape than the input.
    pub fn pull_into(
        &mut self,
        seed: &Y::Tangent,
        gradient: &mut (impl Buffer<X::Tangent> + ?Sized),
    ) -> Result<(), Error> {
        gradient.__set(self.pull(seed)?)
    }
}
