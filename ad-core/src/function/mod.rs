//! A function that can be differentiated, and its entry points.

mod boxed;
mod dense;
mod engine;
mod explain;
mod input;
pub(crate) mod nested;
mod one_shot;
mod output;
mod plan;
mod prepared;
mod probe;
pub(crate) mod program;
mod pullback;
pub(crate) mod sweeps;

use std::marker::PhantomData;
use std::sync::Arc;

pub use boxed::Boxed;
pub use dense::Matrix;
pub(crate) use engine::{Engine, Recording, seeded_floats};
pub use explain::{Explanation, FunctionReport, Tier};
pub use input::Input;
pub(crate) use input::check_prepared;
pub(crate) use output::require_several;
pub use output::{Buffer, NotScalar, Real, Scalar};
pub use plan::PlanCounts;
pub use prepared::Prepared;
pub(crate) use probe::Probe;
pub use program::Program;
pub use pullback::Pullback;

use self::plan::{Cache, Pinned};
use self::program::{AsWritten, Compiled, Request, Task};
use crate::{Differentiable, Error, Fault, Pointee, RuleKind, evaluation};

/// A function from `X` to `Y` that can be differentiated. `diff!` makes one.
///
/// # Errors
/// Each operator fails if the evaluation reaches something that has no derivative, the rules that
/// it reaches have a fault, or its tape passes the limit. A direction must have the shape of the
/// input, a seed that of the result, and a buffer that of what is written to it.
///
/// If the function returns an `Err`, that is the value, and its gradient and its Hessian are NaN.
pub struct Function<X: ?Sized, Y, P = Boxed<'static, X, Y>> {
    shared: Arc<Shared<P>>,
    tape_limit: usize,
    types: PhantomData<fn(&X) -> Y>,
}

struct Shared<P> {
    program: P,
    forward: Cache,
    reverse: Cache,
}

impl<X: ?Sized, Y, P> Clone for Function<X, Y, P> {
    fn clone(&self) -> Self {
        Self { shared: Arc::clone(&self.shared), ..*self }
    }
}

/// Prints only a type's name, so that a struct that holds one can derive `Debug`.
macro_rules! opaque_debug {
    ($Type:ident<X, Y $(, $P:ident)?>) => {
        impl<X: $crate::Pointee + ?Sized, Y: $crate::Differentiable $(, $P)?> std::fmt::Debug
            for $Type<X, Y $(, $P)?>
        {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($Type)).finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use opaque_debug;

opaque_debug!(Function<X, Y, P>);
opaque_debug!(Prepared<X, Y, P>);
opaque_debug!(Pullback<X, Y>);

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Function<X, Y, P> {
    fn new(program: P) -> Self {
        let (forward, reverse) = Default::default();
        let shared = Arc::new(Shared { program, forward, reverse });
        Self { shared, tape_limit: usize::MAX, types: PhantomData }
    }

    fn program(&self) -> &P {
        &self.shared.program
    }

    fn plan(&self, mode: RuleKind) -> Pinned {
        let Shared { program, forward, reverse } = &*self.shared;
        let cache = if mode == RuleKind::Forward { forward } else { reverse };
        cache.get(mode, |survey| {
            program.__run(Request::Compiled(Compiled(Task::Survey(survey), PhantomData)));
        })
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

    /// The same function, whose evaluations end with [`Error::TapeLimit`] if their tape would take
    /// more than `bytes`. What a hand-written rule saves is not counted.
    #[must_use]
    pub fn with_tape_limit(self, bytes: usize) -> Self {
        Self { tape_limit: bytes, ..self }
    }

    /// The value at `input`, from the code as it was written. No rule is looked up or run.
    pub fn value(&self, input: impl Input<X>) -> Result<Y, Error> {
        // That failure is the enclosing evaluation's, so it must not become this call's error.
        self.__require_constant();
        evaluation::catch(|| self.plain(input.__input()))
    }

    /// Ends the evaluation if this captures active values, for a rule that may never call it.
    #[doc(hidden)]
    pub fn __require_constant(&self) -> &Self {
        if P::CAPTURES_ACTIVE { nested::captures_active() } else { self }
    }

    pub(crate) fn plain(&self, input: &X) -> Y {
        let (mut output, passing) = (None, PhantomData);
        self.program().__run(Request::Plain(AsWritten { input, output: &mut output, passing }));
        output.expect(engine::ANSWERED)
    }

    /// Checks the rules, picks the tier and makes the buffers for many calls on inputs with the
    /// shape of `input`. The function is not run.
    ///
    /// # Errors
    /// As for [`check`](Self::check), and if a function that has `#[differentiable(compiled)]`
    /// cannot be compiled.
    pub fn prepare(&self, input: impl Input<X>) -> Result<Prepared<X, Y, P>, Error> {
        self.check()?;
        let mut prepared = self.unchecked(input.__input());
        prepared.engine.plan(RuleKind::Reverse).plan.explanation.tier()?;
        Ok(prepared)
    }
}
