//! A function with its buffers.

use super::plan::Pinned;
use super::run::Buffers;
use super::{Function, Input, Program, Real};
use crate::{Differentiable, Error, Pointee, RuleKind};

/// A [`Function`] that keeps its tape and its gradient between calls.
pub struct Prepared<X: Pointee + ?Sized, Y, P> {
    function: Function<X, Y, P>,
    reverse: Pinned,
    buffers: Buffers,
    gradient: X::Tangent,
}

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Prepared<X, Y, P> {
    pub(super) fn new(function: Function<X, Y, P>, input: &X) -> Result<Self, Error> {
        function.check()?;
        let reverse = function.plan(RuleKind::Reverse);
        reverse.plan.explanation.tier()?;
        Ok(Self {
            reverse,
            function,
            buffers: Buffers::default(),
            gradient: input.pointee_zero_tangent(),
        })
    }

    /// The value and the gradient at `input`. The gradient is borrowed until the next call.
    ///
    /// # Errors
    /// If `input` has another shape than the one given to `prepare`, or the evaluation reaches
    /// something that has no derivative.
    #[inline]
    pub fn value_and_gradient(&mut self, input: impl Input<X>) -> Result<(Y, &X::Tangent), Error>
    where
        Y: Real,
    {
        let (input, gradient) = (input.__input(), &mut self.gradient);
        input.pointee_reset(gradient).map_err(Error::PreparedShape)?;
        if !self.reverse.is_current() {
            self.reverse = self.function.plan(RuleKind::Reverse);
        }
        let (program, plan) = (self.function.program(), (&self.reverse, self.reverse.tier()?));
        let value = self.buffers.reverse(program, plan, input, Y::ONE, gradient)?;
        Ok((value, gradient))
    }

    /// See [`Function::value_and_jvp`].
    ///
    /// # Errors
    /// As there, and if `input` has another shape than the one given to `prepare`.
    pub fn value_and_jvp(
        &mut self,
        input: impl Input<X>,
        direction: &X::Tangent,
    ) -> Result<(Y, Y::Tangent), Error> {
        let input = input.__input();
        let checked = input.pointee_reset(&mut self.gradient);
        checked.map_err(Error::PreparedShape)?;
        self.function.value_and_jvp(input, direction)
    }
}
