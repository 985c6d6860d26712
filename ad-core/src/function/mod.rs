//! A function that can be differentiated, and its entry points.

mod explain;
mod input;
mod prepared;
pub(crate) mod program;
mod run;

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

pub use explain::{Explanation, FunctionReport, Tier};
pub use input::{Input, Real};
pub use prepared::Prepared;
pub use program::Program;

use self::program::{Request, WIDTH};
use self::run::Buffers;
use crate::{Differentiable, Error, Pointee};

/// A function from `X` to `Y` that can be differentiated. `diff!` makes one.
pub struct Function<X: ?Sized, Y, P> {
    shared: Arc<(P, OnceLock<Explanation>)>,
    types: PhantomData<fn(&X) -> Y>,
}

impl<X: ?Sized, Y, P> Clone for Function<X, Y, P> {
    fn clone(&self) -> Self {
        Self { shared: Arc::clone(&self.shared), types: PhantomData }
    }
}

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Function<X, Y, P> {
    fn new(program: P) -> Self {
        Self { shared: Arc::new((program, OnceLock::new())), types: PhantomData }
    }

    fn program(&self) -> &P {
        &self.shared.0
    }

    fn plan(&self) -> &Explanation {
        self.shared.1.get_or_init(|| run::survey(self.program()))
    }

    /// Lists the functions that this one reaches, with the tier in which reverse mode runs each
    /// and the line that kept it from the compiled tier.
    pub fn explain(&self) -> Explanation {
        self.plan().clone()
    }

    /// The value and the gradient at `input`, by reverse mode.
    ///
    /// # Errors
    /// If the evaluation reaches something that has no derivative, or a function that has
    /// `#[differentiable(compiled)]` cannot be compiled.
    pub fn value_and_gradient(&self, input: impl Input<X>) -> Result<(Y, X::Tangent), Error>
    where
        Y: Real,
    {
        self.gradient_in(self.plan().tier()?, input.__input())
    }

    /// The same through the general tier's tape, so that tests can compare the tiers.
    #[doc(hidden)]
    pub fn value_and_gradient_taped(&self, input: impl Input<X>) -> Result<(Y, X::Tangent), Error>
    where
        Y: Real,
    {
        self.gradient_in(Tier::General, input.__input())
    }

    fn gradient_in(&self, tier: Tier, input: &X) -> Result<(Y, X::Tangent), Error>
    where
        Y: Real,
    {
        let mut gradient = input.pointee_zero_tangent();
        let value = Buffers::default().gradient(self.program(), tier, input, &mut gradient)?;
        Ok((value, gradient))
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
        let (value, mut slopes) =
            run::forward(self.program(), input.__input(), directions, |job| Request::Narrow(job))?;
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
        let mut chunks = directions.chunks(WIDTH);
        let (value, mut slopes) = pass(chunks.next().unwrap_or_default())?;
        for chunk in chunks {
            slopes.extend(pass(chunk)?.1);
        }
        Ok((value, slopes))
    }

    /// Picks the tier and makes the buffers for many calls on inputs with the shape of `input`.
    /// The function is not run.
    ///
    /// # Errors
    /// If a function that has `#[differentiable(compiled)]` cannot be compiled.
    pub fn prepare(&self, input: impl Input<X>) -> Result<Prepared<X, Y, P>, Error> {
        Prepared::new(self.clone(), input.__input())
    }
}
