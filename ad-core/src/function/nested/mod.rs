//! The rules of a [`Function`]'s own operators, for a derivative inside differentiated code.
//!
//! They run on the outer evaluation's tape: see [`Segment`]. Forward mode has none, so it starts
//! again with one.

mod capturing;
mod types;

use self::capturing::Capturing;
pub(super) use self::capturing::captures_active;
pub use self::capturing::{capture_cloned, capture_lent};
use self::types::Inner;
use super::{Function, Input, Program, Scalar, input, output, sweeps};
use crate::arithmetic::fill;
use crate::compiled::{Flags, NotCompiled, Stack, Survey};
use crate::evaluation::fail;
use crate::general::{Flat, Mode};
use crate::rules::{ByRef, Dead, Found, Key, Method, Name, Rule, name_key, never};
use crate::tape::{Segment, Slot, Smooth, Traced};
use crate::types::{Pair, Search, Shadow};
use crate::{Differentiable, Error, Pointee, RuleKind};

const NEEDS_TAPE: &str = "forward mode met an inner derivative behind a `dyn` or a generic \
    function, and can start again on a tape only if panics unwind";

/// Whether a pass of forward mode ended because it met an inner derivative.
pub(super) fn needs_tape(error: &Error) -> bool {
    matches!(error, Error::NoDerivative(cause) if cause == NEEDS_TAPE)
}

/// Each float of a value, on the tape.
fn traced<T: Differentiable, M: Mode>(value: &T, shadow: &Shadow<T, M>) -> Vec<Traced> {
    let mut floats = Vec::new();
    value.__read::<M>(shadow, &mut |value, float| {
        floats.push(Smooth { value, carried: Slot::of(float).unwrap_or(Slot::ZERO) });
    });
    floats
}

fn shadow_of<T: Differentiable, M: Mode>(value: &T, floats: &[Traced]) -> Shadow<T, M> {
    let mut floats = floats.iter();
    value.__shadow(&mut || floats.next().map_or(M::ZERO, |float| float.carried.to()))
}

/// A tangent with these floats, and its shadow.
fn pair_of<T: Differentiable + crate::Tangent, M: Mode>(
    mut zero: T,
    floats: &[Traced],
) -> Pair<T, M> {
    fill(&mut zero, &floats.iter().map(|float| float.value).collect::<Vec<_>>());
    let shadow = shadow_of::<T, M>(&zero, floats);
    (zero, shadow)
}

type Receiver<'a, 'b, X, Y, P> = (&'a Function<X, Y, P>, &'b Inner);
type Outcome<T, M> = Pair<Result<T, Error>, M>;

/// A tangent that inner code can compute with.
pub trait InnerTangent: Differentiable + crate::Tangent {}
impl<T: Differentiable + crate::Tangent> InnerTangent for T {}

/// The slots of an inner function's input.
fn slots<I: Differentiable, Y: Differentiable, M: Mode>((input, shadow): &Pair<I, M>) -> Vec<Slot> {
    require_tape::<M>();
    // These shadows are made anew from their floats, which is not all that they hold.
    if [Search::CODE, Search::UNIQUE].into_iter().any(|own| I::__holds(own) || Y::__holds(own)) {
        fail(
            "the input or the result of an inner function holds a closure, a `dyn` value, a cell \
             or a `&mut`; let its `diff!` capture that instead"
                .to_owned(),
        );
    }
    traced::<I, M>(input, shadow).iter().map(|float| float.carried).collect()
}

fn require_tape<M: Mode>() {
    if Slot::of(M::ZERO).is_none() {
        fail(NEEDS_TAPE.to_owned());
    }
}

/// Runs the function on the outer tape, for a derivative in this mode.
fn record<X, Y, I, M>(
    function: &Function<X, Y, impl Program<X, Y>>,
    input: &Pair<I, M>,
    mode: RuleKind,
) -> (Pair<Y, M>, Segment)
where
    X: Pointee + ?Sized,
    Y: Differentiable,
    I: Input<X> + Differentiable,
    M: Mode,
{
    let (mut value, mut floats) = (None, Vec::new());
    let segment = Segment::record(mode, &slots::<I, Y, M>(input), |leaves| {
        value = Some(function.program().__inner(input.0.__input(), leaves, &mut floats));
        floats.iter().map(|float| float.carried).collect()
    });
    let value = value.expect("the segment has been recorded");
    let shadow = shadow_of::<Y, M>(&value, &floats);
    ((value, shadow), segment)
}

fn succeed<A: Differentiable, B: Differentiable, M: Mode>(
    (a, da): Pair<A, M>,
    (b, db): Pair<B, M>,
) -> Outcome<(A, B), M> {
    (Ok((a, b)), Ok((da, db)))
}

/// The gradient for `seed`, whose floats are `seeds`.
fn pull<X: Pointee<Tangent: InnerTangent> + ?Sized, Y: Differentiable, M: Mode>(
    input: &X,
    (value, segment): (Pair<Y, M>, Segment),
    (seed, seeds): (&Y::Tangent, &[Traced]),
) -> Outcome<(Y, X::Tangent), M> {
    let zero = input.pointee_zero_tangent();
    let floats = match output::fits_seed(&value.0, seed) {
        Ok(true) => segment.reverse(seeds),
        Ok(false) => vec![f64::NAN.into(); crate::arithmetic::count(&zero)],
        Err(error) => return (Err(error), Err(Flat)),
    };
    sweeps::note(|sweeps| sweeps.inner_reverse += 1);
    succeed::<Y, X::Tangent, M>(value, pair_of::<_, M>(zero, &floats))
}

/// The slope along `direction`.
fn push<X, Y, M>(
    input: &X,
    (value, segment): (&Y, &Segment),
    (direction, shadow): (&X::Tangent, &Shadow<X::Tangent, M>),
) -> Result<Pair<Y::Tangent, M>, Error>
where
    X: Pointee<Tangent: InnerTangent> + ?Sized,
    Y: Differentiable<Tangent: InnerTangent>,
    M: Mode,
{
    input::check_direction(input, &input.pointee_zero_tangent(), direction)?;
    sweeps::note(|sweeps| sweeps.inner_forward += 1);
    let slopes = segment.forward(&traced::<_, M>(direction, shadow));
    Ok(pair_of::<_, M>(value.zero_tangent(), &slopes))
}

/// What every rule here has: it keeps its caller in the general tier, and on a tape.
macro_rules! general_only {
    ($Rule:ident<$($T:ident $(: ?$Sized:ident)?),*>) => {
        impl<$($T $(: ?$Sized)?),*> Rule for $Rule<$($T),*> {
            const NEW: Self = Self(Key::NEW);
            type Echo = Dead;
            fn survey(survey: &mut Survey) {
                survey.nests();
            }
        }

        impl<$($T $(: ?$Sized)?),*> $Rule<$($T),*> {
            pub fn forward<A, V>(
                self,
                _: &mut Stack,
                _: Flags,
                _: A,
            ) -> (V, NotCompiled<Found<Self, ()>>) {
                never()
            }
        }
    };
}

use general_only;

/// Each is `name<parameters>[bounds](function, input, the other arguments) -> result { body }`. The
/// tangents are parameters, so that one that does not suit gets an error of its own.
macro_rules! operators {
    ($(
        $name:ident<$($T:ident),*>[$($bounds:tt)*]
        ($function:ident, $input:ident $(, $other:ident: $Other:ty)?)
        -> $Output:ty $body:block
    )*) => {$(
        const _: () = {
            pub struct Operator<X: ?Sized, Y, P, M>(Key<(Key<X>, Y, P, M)>);
            general_only!(Operator<X: ?Sized, Y, P, M>);

            impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>, M: Mode>
                Operator<X, Y, P, M>
            {
                pub fn general<I: Input<X> + Differentiable, $($T: InnerTangent),*>(
                    self,
                    (($function, _), $input, $($other,)?): (
                        Receiver<'_, '_, X, Y, P>, Pair<I, M>, $($Other,)?
                    ),
                ) -> Outcome<$Output, M>
                where
                    $($bounds)*
                $body
            }

            impl<X: ?Sized, Y, P, M> Method<Inner, M, Function<X, Y, P>, Inner>
                for Name<{ name_key(stringify!($name)) }>
            {
                type Form = ByRef;
                type Rule = Operator<X, Y, P, M>;
            }
        };
    )*};
}

type Lend<'a, 'b, T, M> = (&'a T, &'b <T as Pointee>::Shadow<M>);

operators! {
    value<>[](function, input) -> Y {
        let (slots, mut floats) = (slots::<I, Y, M>(&input), Vec::new());
        let value = function.program().__inner(input.0.__input(), &slots, &mut floats);
        let shadow = shadow_of::<Y, M>(&value, &floats);
        (Ok(value), Ok(shadow))
    }

    value_and_gradient<T>[X: Pointee<Tangent = T>, Y: Scalar](function, input) -> (Y, T) {
        let recorded = record::<X, Y, I, M>(function, &input, RuleKind::Reverse);
        pull::<X, Y, M>(input.0.__input(), recorded, (&Y::one(), &[1.0.into()]))
    }

    value_and_vjp<T, U>[X: Pointee<Tangent = T>, Y: Differentiable<Tangent = U>](
        function, input, seed: Lend<'_, '_, U, M>
    ) -> (Y, T) {
        let recorded = record::<X, Y, I, M>(function, &input, RuleKind::Reverse);
        pull::<X, Y, M>(input.0.__input(), recorded, (seed.0, &traced::<_, M>(seed.0, seed.1)))
    }

    value_and_jvp<T, U>[X: Pointee<Tangent = T>, Y: Differentiable<Tangent = U>](
        function, input, direction: Lend<'_, '_, T, M>
    ) -> (Y, U) {
        let (value, segment) = record::<X, Y, I, M>(function, &input, RuleKind::Forward);
        match push::<X, Y, M>(input.0.__input(), (&value.0, &segment), direction) {
            Ok(slope) => succeed::<Y, U, M>(value, slope),
            Err(error) => (Err(error), Err(Flat)),
        }
    }

    value_and_jvps<T, U>[X: Pointee<Tangent = T>, Y: Differentiable<Tangent = U>](
        function, input, directions: Lend<'_, '_, [T], M>
    ) -> (Y, Vec<U>) {
        let (value, segment) = record::<X, Y, I, M>(function, &input, RuleKind::Forward);
        let along = |own| push::<X, Y, M>(input.0.__input(), (&value.0, &segment), own);
        match directions.0.iter().zip(directions.1).map(along).collect() {
            Ok(slopes) => succeed::<Y, Vec<U>, M>(value, slopes),
            Err(error) => (Err(error), Err(Flat)),
        }
    }
}

/// No operator has this, so that one with no rule names those that have.
#[diagnostic::on_unimplemented(
    message = "this operator cannot be differentiated",
    note = "differentiated code can call `value`, `value_and_gradient`, `value_and_vjp`, \
            `value_and_jvp` and `value_and_jvps`; a Jacobian or a Hessian can be built from those"
)]
pub trait InnerOperator {}

pub struct Refused<M>(Key<M>);
general_only!(Refused<M>);

impl<M> Refused<M> {
    pub fn general<A: InnerOperator, V, D>(self, _: A) -> (V, D) {
        never()
    }
}

macro_rules! refused {
    ($($name:ident)*) => {$(
        impl<X: ?Sized, Y, P, M> Method<Inner, M, Function<X, Y, P>, Inner>
            for Name<{ name_key(stringify!($name)) }>
        {
            type Form = ByRef;
            type Rule = Refused<M>;
        }
    )*};
}
refused! {
    value_and_pullback value_and_jacobian value_and_sparse_jacobian value_gradient_and_hvp
    value_gradient_and_hessian value_gradient_and_sparse_hessian
}
