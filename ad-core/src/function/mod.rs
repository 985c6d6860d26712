//! A function that can be differentiated, and its entry points.

mod explain;
mod input;
mod plan;
mod prepared;
pub(crate) mod program;
mod run;

use std::marker::PhantomData;
use std::sync::Arc;

pub use explain::{Explanation, FunctionReport, Tier};
pub use input::{Input, Real};
pub use plan::PlanCounts;
pub use prepared::Prepared;
pub use program::Program;

use self::plan::{Cache, Pinned};
use self::program::{Request, WIDTH};
use self::run::Buffers;
use crate::custom::EmptyShelf;
use crate::{Differentiable, Error, Fault, Pointee, RuleKind};

/// A function from `X` to `Y` that can be differentiated. `diff!` makes one.
pub struct Function<X: ?Sized, Y, P> {
    shared: Arc<Shared<P>>,
    types: PhantomData<fn(&X) -> Y>,
}

struct Shared<P> {
    program: P,
    forward: Cache,
    reverse: Cache,
}

impl<X: ?Sized, Y, P> Clone for Function<X, Y, P> {
    fn clone(&self) -> Self {
        Self { shared: Arc::clone(&self.shared), types: PhantomData }
    }
}

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Function<X, Y, P> {
    fn new(program: P) -> Self {
        let (forward, reverse) = Default::default();
        Self { shared: Arc::new(Shared { program, forward, reverse }), types: PhantomData }
    }

    fn program(&self) -> &P {
        &self.shared.program
    }

    fn plan(&self, mode: RuleKind) -> Pinned {
        let Shared { program, forward, reverse } = &*self.shared;
        let cache = if mode == RuleKind::Forward { forward } else { reverse };
        cache.get(mode, |survey| run::survey(program, survey))
    }

    /// Checks the rules that this function reaches, in branches that are not taken too. Each
    /// evaluation does that for its own mode, and `prepare` calls this.
    ///
    /// # Errors
    /// [`Error::Rules`], with all of the faults. A missing rule is one only if both modes lack it.
    pub fn check(&self) -> Result<(), Error> {
        let [forward, reverse] = [RuleKind::Forward, RuleKind::Reverse].map(|mode| self.plan(mode));
        Fault::verdict(Fault::of_both_modes(&forward.plan.faults, &reverse.plan.faults))
    }

    /// How many times this function, with its clones and its prepared forms, has been surveyed.
    pub fn plan_counts(&self) -> PlanCounts {
        PlanCounts { forward: self.shared.forward.count(), reverse: self.shared.reverse.count() }
    }

    /// Lists the functions that this one reaches, with the tier in which reverse mode runs each
    /// and the line that kept it from the compiled tier.
    pub fn explain(&self) -> Explanation {
        self.plan(RuleKind::Reverse).plan.explanation.clone()
    }

    /// The value and the gradient at `input`, by reverse mode.
    ///
    /// # Errors
    /// If the evaluation reaches something that has no derivative, the rules that it reaches have
    /// a fault, or a function that has `#[differentiable(compiled)]` cannot be compiled.
    pub fn value_and_gradient(&self, input: impl Input<X>) -> Result<(Y, X::Tangent), Error>
    where
        Y: Real,
    {
        self.value_and_vjp(input, &Y::ONE)
    }

    /// The value at `input`, and the gradient of its inner product with `seed`, by reverse mode.
    ///
    /// # Errors
    /// As for [`value_and_gradient`](Self::value_and_gradient), and if `seed` has another shape
    /// than the value.
    pub fn value_and_vjp(
        &self,
        input: impl Input<X>,
        seed: &Y::Tangent,
    ) -> Result<(Y, X::Tangent), Error> {
        let plan = self.plan(RuleKind::Reverse);
        self.reverse((&plan, plan.tier()?), input.__input(), seed)
    }

    /// The same through the general tier's tape, so that tests can compare the tiers.
    #[doc(hidden)]
    pub fn value_and_gradient_taped(&self, input: impl Input<X>) -> Result<(Y, X::Tangent), Error>
    where
        Y: Real,
    {
        self.value_and_vjp_taped(input, &Y::ONE)
    }

    #[doc(hidden)]
    pub fn value_and_vjp_taped(
        &self,
        input: impl Input<X>,
        seed: &Y::Tangent,
    ) -> Result<(Y, X::Tangent), Error> {
        let plan = self.plan(RuleKind::Reverse);
        Fault::verdict(plan.plan.faults.clone())?;
        self.reverse((&plan, Tier::General), input.__input(), seed)
    }

    fn reverse(
        &self,
        plan: (&Pinned, Tier),
        input: &X,
        seed: &Y::Tangent,
    ) -> Result<(Y, X::Tangent), Error> {
        let (mut buffers, mut gradient) = (Buffers::default(), input.pointee_zero_tangent());
        let value = buffers.reverse(self.program(), plan, input, seed.clone(), &mut gradient)?;
        Ok((value, gradient))
    }

    /// Runs passes of forward mode, which all see one rule set.
    fn forward<R>(&self, passes: impl FnOnce() -> Result<R, Error>) -> Result<R, Error> {
        let plan = self.plan(RuleKind::Forward);
        plan.run(plan.tier()?, &mut EmptyShelf::default(), passes)
    }

    /// The value at `input` and its derivative along `direction`, by forward mode.
    ///
    /// # Errors
    /// If `direction` has another shape than `input`, or the evaluation reaches something that has
    /// no derivative.
    pub fn value_and_jvp(
        &self,
        input: impl Input<X>,
        direction: &X::Tangent,
    ) -> Result<(Y, Y::Tangent), Error> {
        let directions = std::slice::from_ref(direction);
        let (value, mut slopes) = self.forward(|| {
            run::forward(self.program(), input.__input(), directions, |job| Request::Narrow(job))
        })?;
        Ok((value, slopes.remove(0)))
    }

    /// The value at `input` and its derivative along each direction. The function runs once for
    /// every eight directions.
    ///
    /// # Errors
    /// As for [`value_and_jvp`](Self::value_and_jvp).
    pub fn value_and_jvps(
        &self,
        input: impl Input<X>,
        directions: &[X::Tangent],
    ) -> Result<(Y, Vec<Y::Tangent>), Error> {
        let input = input.__input();
        let pass = |chunk| run::forward(self.program(), input, chunk, |job| Request::Wide(job));
        self.forward(|| {
            let mut chunks = directions.chunks(WIDTH);
            let (value, mut slopes) = pass(chunks.next().unwrap_or_default())?;
            for chunk in chunks {
                slopes.extend(pass(chunk)?.1);
            }
            Ok((value, slopes))
        })
    }

    /// Checks the rules, picks the tier and makes the buffers for many calls on inputs with the
    /// shape of `input`. The function is not run.
    ///
    /// # Errors
    /// As for [`check`](Self::check), and if a function that has `#[differentiable(compiled)]`
    /// cannot be compiled.
    pub fn prepare(&self, input: impl Input<X>) -> Result<Prepared<X, Y, P>, Error> {
        Prepared::new(self.clone(), input.__input())
    }
}
