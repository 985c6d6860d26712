//! A function whose type can be named.

use super::program::{Lent, Request, sealed};
use super::{Function, Program};
use crate::{Differentiable, Pointee};

type Code<'a, X, Y> = dyn Fn(Request<'_, Lent, X, Y>) + Send + Sync + 'a;

/// The code of any function from `X` to `Y` whose captures last for `'a`.
pub struct Boxed<'a, X: Pointee + ?Sized, Y: Differentiable>(Box<Code<'a, X, Y>>);

impl<X: Pointee + ?Sized, Y: Differentiable> sealed::Sealed for Boxed<'_, X, Y> {}

impl<X: Pointee + ?Sized, Y: Differentiable> Program<X, Y> for Boxed<'_, X, Y> {
    type Passing = Lent;
    const IS_BOXED: bool = true;
    fn __run(&self, request: Request<'_, Lent, X, Y>) {
        (self.0)(request);
    }
}

impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>> Function<X, Y, P> {
    /// The same function with a type that can be written in a struct: `Function<X, Y>`, and once
    /// it is prepared, `Prepared<X, Y>`. If it borrows, the third parameter is `Boxed<'a, X, Y>`.
    pub fn boxed<'a>(self) -> Function<X, Y, Boxed<'a, X, Y>>
    where
        P: Send + Sync + 'a,
    {
        let Self { shared, tape_limit, .. } = self;
        let code = Box::new(move |request: Request<'_, Lent, X, Y>| {
            shared.program.__run(request.passed());
        });
        Function::new(Boxed(code)).with_tape_limit(tape_limit)
    }
}
