//! The derivative of a solution, from its equation and not from the solver's iterations.
//!
//! If `F(x, p) = 0`, then `dx = -(∂F/∂x)⁻¹ (∂F/∂p) dp`.

mod equation;
mod factors;

use ad_core::{Differentiable, Function, Program};
use ad_macros::differentiable;

use self::equation::Equation;

/// Returns `solution`, with the derivative that it has as a root of `residual(x, parameters)`.
///
/// Find the solution with any solver, on constants or in an `#[inactive]` function. The residual
/// may have any type with as many floats as `X`. For `n` of them, a derivative takes up to `2n`
/// passes through the residual and a dense `n × n` factorisation.
///
/// An evaluation ends with [`Error::NoDerivative`](ad_core::Error::NoDerivative) if:
///
/// - the counts of floats differ;
/// - `solution` is not a root: a Newton step would move one of its floats by more than 10⁻⁶ of
///   that float, plus 10⁻¹², plus 10⁻⁸ of the terms that the equations compute it from. With
///   `f32` those are 10⁻³, 10⁻⁶ and 10⁻⁵;
/// - the Jacobian in `x` is not finite, is singular to working precision, or changes markedly over
///   that step, as it does at a multiple root.
///
/// A plain call checks nothing.
#[differentiable(frule = root_forward, rrule = root_reverse, crate = ::ad_core)]
pub fn implicit_root<X, P, Y, R>(
    #[ad(skip)] residual: &Function<(X, P), Y, R>,
    parameters: &P,
    #[ad(skip)] solution: X,
) -> X
where
    X: Differentiable + Clone,
    P: Differentiable + Clone,
    Y: Differentiable,
    R: Program<(X, P), Y>,
{
    let _ = (residual.__require_constant(), parameters);
    solution
}

/// Returns `solution`, with the derivative that it has as a fixed point of `map(x, parameters)`.
///
/// This is [`implicit_root()`] for `map(x, parameters) - x`, so the map need not be a contraction.
/// It must keep the shape of `solution`.
#[differentiable(frule = fixed_point_forward, rrule = fixed_point_reverse, crate = ::ad_core)]
pub fn implicit_fixed_point<X, P, R>(
    #[ad(skip)] map: &Function<(X, P), X, R>,
    parameters: &P,
    #[ad(skip)] solution: X,
) -> X
where
    X: Differentiable + Clone,
    P: Differentiable + Clone,
    R: Program<(X, P), X>,
{
    let _ = (map.__require_constant(), parameters);
    solution
}

macro_rules! rules {
    ($forward:ident, $reverse:ident, $equation:path, $Y:ident $(, $Own:ident)?) => {
        fn $forward<X, P, $($Own: Differentiable,)? R: Program<(X, P), $Y>>(
            function: &Function<(X, P), $Y, R>,
            parameters: &P,
            solution: X,
        ) -> (X, impl Fn(&P::Tangent) -> X::Tangent)
        where
            X: Differentiable + Clone,
            P: Differentiable + Clone,
        {
            (solution.clone(), $equation(function, (solution, parameters.clone())).pushforward())
        }

        fn $reverse<X, P, $($Own: Differentiable,)? R: Program<(X, P), $Y>>(
            function: &Function<(X, P), $Y, R>,
            parameters: &P,
            solution: X,
        ) -> (X, impl Fn(X::Tangent, Option<&mut P::Tangent>) + 'static)
        where
            X: Differentiable + Clone,
            P: Differentiable + Clone,
        {
            let saved = $equation(function, (solution.clone(), parameters.clone())).transposed();
            (solution, move |seed: X::Tangent, place: Option<&mut P::Tangent>| {
                place.into_iter().for_each(|place| saved.pull(&seed, place));
            })
        }
    };
}
rules!(root_forward, root_reverse, Equation::root, Y, Y);
rules!(fixed_point_forward, fixed_point_reverse, Equation::fixed_point, X);
