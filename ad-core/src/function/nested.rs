//! The rules of a [`Function`]'s own operators, for a derivative inside differentiated code.
//!
//! They run on the outer evaluation's tape: see [`Segment`]. Forward mode has none, so it starts
//! again with one.

use super::program::{Closure, Lent, Request, sealed};
use super::{Boxed, Function, Input, Program, Scalar, input, output, sweeps};
use crate::arithmetic::fill;
use crate::compiled::{Flags, NotCompiled, Stack, Survey};
use crate::evaluation::fail;
use crate::general::{Carrier, Flat, Mode, Seeds, Shared, Tracked};
use crate::rules::{ByRef, Dead, Found, Key, Method, Name, Rule, name_key, never};
use crate::tape::{Segment, Slot, Smooth, Traced};
use crate::types::{Pair, Search, Shadow};
use crate::{Differentiable, Error, Mismatch, NoTangent, Pointee};

const NEEDS_TAPE: &str = "forward mode met an inner derivative behind a `dyn` or a generic \
    function, and can start again on a tape only if panics unwind";

/// Whether a pass of forward mode ended because it met an inner derivative.
pub(super) fn needs_tape(error: &Error) -> bool {
    matches!(error, Error::NoDerivative(cause) if cause == NEEDS_TAPE)
}

/// The shadow of a [`Function`], whose program holds all that is needed.
#[derive(Clone, Copy)]
pub struct Inner;

impl Tracked for Inner {}
impl Carrier for Inner {
    type Class = Shared;
}

impl<X: ?Sized, Y, P> Differentiable for Function<X, Y, P> {
    type Tangent = NoTangent;
    type Shadow<M: Mode> = Inner;
    type Lite = ();
    fn zero_tangent(&self) -> NoTangent {
        NoTangent
    }
    fn __reset(&self, _: &mut NoTangent) -> Result<(), Mismatch> {
        Ok(())
    }
    fn __shadow<M: Mode>(&self, _: &mut impl Seeds<M>) -> Inner {
        Inner
    }
    fn __clone_shadow<M: Mode>(&self, _: &Inner) -> Inner {
        Inner
    }
    fn __read<M: Mode>(&self, _: &Inner, _: &mut impl FnMut(f64, M)) {}
    fn __fixed_shape() -> bool {
        true
    }
    fn __holds(search: Search) -> bool {
        search.is_for_code()
    }
    fn __zero_ref<M: Mode>(&self) -> &Inner {
        &Inner
    }
}

// Differentiated code asks a tangent of each of its type parameters, a function's `P` included.
macro_rules! programs {
    ($($generics:tt $type:ty;)*) => {$(
        crate::__constant_type!(@tangent $generics $type, Flat, (),);
    )*};
}
programs! {
    [C, F] Closure<C, F>;
    [X: Pointee + ?Sized, Y: Differentiable] Boxed<'_, X, Y>;
    [const LENT: bool, M, F] Capturing<LENT, M, F>;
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
#[diagnostic::on_unimplemented(
    message = "an inner derivative of the type `{Self}` cannot be differentiated",
    note = "add `#[ad(nested)]` beside the derive of its type, and of the types in that one"
)]
pub trait InnerTangent: Differentiable + crate::Tangent {}
#[diagnostic::do_not_recommend]
impl<T: Differentiable + crate::Tangent> InnerTangent for T {}

/// Runs the function on the outer tape.
fn record<X, Y, I, M>(
    function: &Function<X, Y, impl Program<X, Y>>,
    (input, shadow): &Pair<I, M>,
) -> (Pair<Y, M>, Segment)
where
    X: Pointee + ?Sized,
    Y: Differentiable,
    I: Input<X> + Differentiable,
    M: Mode,
{
    if Slot::of(M::ZERO).is_none() {
        fail(NEEDS_TAPE.to_owned());
    }
    let inputs: Vec<_> = traced::<I, M>(input, shadow).iter().map(|float| float.carried).collect();
    let (mut value, mut floats) = (None, Vec::new());
    let segment = Segment::record(&inputs, |leaves| {
        value = Some(function.program().__inner(input.__input(), leaves, &mut floats));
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

/// Each is `name[bounds](function, input, the other arguments) -> result { body }`.
macro_rules! operators {
    ($(
        $name:ident[$($bounds:tt)*]($function:ident, $input:ident $(, $other:ident: $Other:ty)?)
        -> $Output:ty $body:block
    )*) => {$(
        const _: () = {
            pub struct Operator<X: ?Sized, Y, P, M>(Key<(Key<X>, Y, P, M)>);
            general_only!(Operator<X: ?Sized, Y, P, M>);

            impl<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>, M: Mode>
                Operator<X, Y, P, M>
            {
                pub fn general<I: Input<X> + Differentiable>(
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
    value[](function, input) -> Y {
        let (value, shadow) = record::<X, Y, I, M>(function, &input).0;
        (Ok(value), Ok(shadow))
    }

    value_and_gradient[X::Tangent: InnerTangent, Y: Scalar](function, input) -> (Y, X::Tangent) {
        let recorded = record::<X, Y, I, M>(function, &input);
        pull::<X, Y, M>(input.0.__input(), recorded, (&Y::one(), &[1.0.into()]))
    }

    value_and_vjp[X::Tangent: InnerTangent, Y::Tangent: InnerTangent](
        function, input, seed: Lend<'_, '_, Y::Tangent, M>
    ) -> (Y, X::Tangent) {
        let recorded = record::<X, Y, I, M>(function, &input);
        pull::<X, Y, M>(input.0.__input(), recorded, (seed.0, &traced::<_, M>(seed.0, seed.1)))
    }

    value_and_jvp[X::Tangent: InnerTangent, Y::Tangent: InnerTangent](
        function, input, direction: Lend<'_, '_, X::Tangent, M>
    ) -> (Y, Y::Tangent) {
        let (value, segment) = record::<X, Y, I, M>(function, &input);
        match push::<X, Y, M>(input.0.__input(), (&value.0, &segment), direction) {
            Ok(slope) => succeed::<Y, Y::Tangent, M>(value, slope),
            Err(error) => (Err(error), Err(Flat)),
        }
    }

    value_and_jvps[X::Tangent: InnerTangent, Y::Tangent: InnerTangent](
        function, input, directions: Lend<'_, '_, [X::Tangent], M>
    ) -> (Y, Vec<Y::Tangent>) {
        let (value, segment) = record::<X, Y, I, M>(function, &input);
        let along = |own| push::<X, Y, M>(input.0.__input(), (&value.0, &segment), own);
        match directions.0.iter().zip(directions.1).map(along).collect() {
            Ok(slopes) => succeed::<Y, Vec<Y::Tangent>, M>(value, slopes),
            Err(error) => (Err(error), Err(Flat)),
        }
    }
}

/// The program of a `diff!` that captures active values. `F` is its closure's shadow in mode `M`,
/// and `LENT` says whether that takes a reference.
pub struct Capturing<const LENT: bool, M, F>(F, Key<M>);

impl<const LENT: bool, M, F> sealed::Sealed for Capturing<LENT, M, F> {}

/// Ends the evaluation, because the derivative of what a `diff!` captures would be lost.
#[cold]
pub(super) fn captures_active() -> ! {
    fail(
        "a `diff!` that captures active values reached code with no derivative; call its \
         `value`, gradient, `vjp` or `jvp` in differentiated code, or pass those values as \
         parameters of its closure"
            .to_owned(),
    )
}

macro_rules! capturing {
    ($($name:ident, $lent:literal, [$($bounds:tt)*] $Argument:ty, $Shadow:ty,
       |$input:ident, $shadow:ident| $pair:expr;)*) => {$(
        impl<X, Y, M, F> Program<X, Y> for Capturing<$lent, M, F>
        where
            X: $($bounds)*,
            Y: Differentiable,
            M: Mode,
            F: Fn((($Argument, $Shadow),)) -> Pair<Y, M>,
        {
            type Passing = Lent;
            const CAPTURES_ACTIVE: bool = true;
            fn __run(&self, _: Request<'_, Lent, X, Y>) {
                captures_active()
            }
            fn __inner(&self, $input: &X, leaves: &[Slot], floats: &mut Vec<Traced>) -> Y {
                let mut leaves = leaves.iter();
                let $shadow =
                    $input.pointee_shadow(&mut || leaves.next().map_or(M::ZERO, |leaf| leaf.to()));
                let (value, shadow) = (self.0)(($pair,));
                *floats = traced::<Y, M>(&value, &shadow);
                value
            }
        }

        /// What such a `diff!` is lowered to a call of.
        #[allow(non_camel_case_types, reason = "it stands for a function")]
        pub struct $name {}

        const _: () = {
            pub struct Maker<M>(Key<M>);
            general_only!(Maker<M>);

            impl<M: Mode> Maker<M> {
                pub fn general<X, Y, V, F>(
                    self,
                    ((_, shadow),): ((V, F),),
                ) -> (Function<X, Y, Capturing<$lent, M, F>>, Inner)
                where
                    X: $($bounds)*,
                    Y: Differentiable,
                    V: Fn($Argument) -> Y,
                    F: Fn((($Argument, $Shadow),)) -> Pair<Y, M>,
                {
                    (Function::new(Capturing(shadow, Key::NEW)), Inner)
                }
            }

            impl $name {
                /// Finds the rule.
                pub fn __rule<M: Mode>() -> Found<Maker<M>, ()> {
                    Found::default()
                }
            }
        };
    )*};
}
capturing! {
    capture_lent, true, [Pointee + ?Sized] &X, &X::Shadow<M>, |input, shadow| (input, &*shadow);
    capture_cloned, false, [Differentiable + Clone] X, Shadow<X, M>,
        |input, shadow| (input.clone(), *shadow);
}
