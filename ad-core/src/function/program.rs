//! What `diff!` expands to: one closure that can run its body in every mode.
//!
//! A closure cannot be generic, so the modes form a closed list.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::Function;
use crate::compiled::{Flags, Stack, Survey, alone, has_nan, has_wide_vectors, phase, sweep};
use crate::general::{Lanes, Mode};
use crate::rules::Key;
use crate::tape::{Slot, Smooth, Traced};
use crate::types::{Pair, PointeeShadow};
use crate::{Differentiable, Pointee, evaluation};

/// The number of directions that forward mode takes in one pass, if it has more than one.
pub(crate) const WIDTH: usize = 8;

/// Forward mode in one direction.
pub type Narrow = Lanes<1>;
/// Forward mode in several.
pub type Wide = Lanes<WIDTH>;
/// Reverse mode through the linear tape.
pub type Taped = Slot;

/// The code of a [`Function`] from `X` to `Y`. Only `diff!` makes one.
pub trait Program<X: Pointee + ?Sized, Y: Differentiable>: sealed::Sealed {
    #[doc(hidden)]
    type Passing: Passing<X>;
    /// Whether two programs of this type can have different code.
    #[doc(hidden)]
    const IS_BOXED: bool = false;
    #[doc(hidden)]
    const CAPTURES_ACTIVE: bool = false;
    #[doc(hidden)]
    fn __run(&self, request: Request<'_, Self::Passing, X, Y>);

    /// Runs on the tape of the evaluation that is running, and lists the result's floats.
    #[doc(hidden)]
    fn __inner(&self, input: &X, leaves: &[Slot], floats: &mut Vec<Traced>) -> Y
    where
        Self: Sized,
    {
        let mut leaves = leaves.iter().copied();
        let shadow =
            Seeded::Made(input.pointee_shadow(&mut || leaves.next().unwrap_or(Slot::ZERO)));
        let keep = |value, carried| floats.push(Smooth { value, carried });
        super::engine::general(self, (input, shadow), |job| Request::Taped(job), keep)
    }
}

pub(super) mod sealed {
    pub trait Sealed {}
    impl<C, F> Sealed for super::Closure<C, F> {}
}

/// The program of a function that takes its input as `C` says.
pub struct Closure<C, F>(pub(super) F, pub(super) Key<C>);

impl<X, Y, C, F> Program<X, Y> for Closure<C, F>
where
    X: Pointee + ?Sized,
    Y: Differentiable,
    C: Passing<X>,
    F: Fn(Request<'_, C, X, Y>),
{
    type Passing = C;
    #[inline(always)]
    fn __run(&self, request: Request<'_, C, X, Y>) {
        (self.0)(request);
    }
}

/// How a function takes its input.
pub trait Passing<X: Pointee + ?Sized> {
    /// The parameter's type.
    type Argument<'a>: Differentiable
    where
        X: 'a;
    /// The argument.
    fn value(input: &X) -> Self::Argument<'_>;
    /// The argument and its shadow.
    fn pair<'a, M: Mode>(input: &'a X, shadow: Seeded<'a, X, M>) -> Pair<Self::Argument<'a>, M>;
}

/// The shadow of an input.
pub enum Seeded<'a, X: Pointee + ?Sized, M: Mode> {
    /// One that is made for this run.
    Made(Box<PointeeShadow<X, M>>),
    /// One that serves many.
    Kept(&'a PointeeShadow<X, M>),
}

/// The parameter is a `&X`.
pub struct Lent;
/// The parameter is an `X`.
pub struct Cloned;

impl<X: Pointee + ?Sized> Passing<X> for Lent {
    type Argument<'a>
        = &'a X
    where
        X: 'a;
    #[inline(always)]
    fn value(input: &X) -> &X {
        input
    }
    fn pair<'a, M: Mode>(input: &'a X, shadow: Seeded<'a, X, M>) -> Pair<&'a X, M> {
        match shadow {
            Seeded::Made(shadow) => (input, evaluation::keep(shadow)),
            Seeded::Kept(shadow) => (input, shadow),
        }
    }
}

impl<X: Differentiable + Clone> Passing<X> for Cloned {
    type Argument<'a>
        = X
    where
        X: 'a;
    #[inline(always)]
    fn value(input: &X) -> X {
        input.clone()
    }
    fn pair<'a, M: Mode>(input: &'a X, shadow: Seeded<'a, X, M>) -> Pair<X, M> {
        match shadow {
            Seeded::Made(shadow) => (input.clone(), *shadow),
            Seeded::Kept(shadow) => (input.clone(), input.__clone_shadow::<M>(shadow)),
        }
    }
}

/// What a program is asked to do.
pub enum Request<'a, C, X: Pointee + ?Sized, Y: Differentiable> {
    /// Run the user's code as it was written.
    Plain(AsWritten<'a, C, X, Y>),
    /// Run in this mode.
    Narrow(General<'a, C, X, Y, Narrow>),
    /// Run in this mode.
    Wide(General<'a, C, X, Y, Wide>),
    /// Run in this mode.
    Taped(General<'a, C, X, Y, Taped>),
    /// Run or survey the compiled tier.
    Compiled(Compiled<'a, C, X, Y>),
}

impl<'a, C, X: Pointee + ?Sized, Y: Differentiable> Request<'a, C, X, Y> {
    /// The same request, for a program that takes its input as `D` says.
    pub(super) fn passed<D>(self) -> Request<'a, D, X, Y> {
        let passing = PhantomData;
        match self {
            Self::Plain(AsWritten { input, output, .. }) => {
                Request::Plain(AsWritten { input, output, passing })
            }
            Self::Narrow(General { input, shadow, output, .. }) => {
                Request::Narrow(General { input, shadow, output, passing })
            }
            Self::Wide(General { input, shadow, output, .. }) => {
                Request::Wide(General { input, shadow, output, passing })
            }
            Self::Taped(General { input, shadow, output, .. }) => {
                Request::Taped(General { input, shadow, output, passing })
            }
            Self::Compiled(Compiled(task, _)) => Request::Compiled(Compiled(task, passing)),
        }
    }
}

/// A request for the value alone.
pub struct AsWritten<'a, C, X: ?Sized, Y> {
    pub(crate) input: &'a X,
    pub(crate) output: &'a mut Option<Y>,
    pub(crate) passing: PhantomData<C>,
}

impl<'a, C: Passing<X>, X: Pointee + ?Sized, Y> AsWritten<'a, C, X, Y> {
    /// Runs the body.
    #[inline]
    pub fn run(self, body: impl FnOnce(C::Argument<'a>) -> Y) {
        *self.output = Some(body(C::value(self.input)));
    }
}

/// A request to run the general tier.
pub struct General<'a, C, X: Pointee + ?Sized, Y: Differentiable, M: Mode> {
    pub(crate) input: &'a X,
    pub(crate) shadow: Seeded<'a, X, M>,
    pub(crate) output: &'a mut Option<Pair<Y, M>>,
    pub(crate) passing: PhantomData<C>,
}

impl<'a, C: Passing<X>, X: Pointee + ?Sized, Y: Differentiable, M: Mode> General<'a, C, X, Y, M> {
    /// Runs the body.
    #[inline]
    pub fn run(self, body: impl FnOnce((Pair<C::Argument<'a>, M>,)) -> Pair<Y, M>) {
        *self.output = Some(body((C::pair::<M>(self.input, self.shadow),)));
    }
}

/// A request to the compiled tier.
pub struct Compiled<'a, C, X: Pointee + ?Sized, Y: Differentiable>(
    pub(crate) Task<'a, X, Y>,
    pub(crate) PhantomData<C>,
);

/// Gives the next seed, which has the value's shape, and leaves the gradient zero for it. After a
/// sweep it finds that one's gradient there.
pub(crate) type Seeder<'a, X, Y> =
    &'a mut dyn FnMut(&Y, &mut <X as Pointee>::Tangent) -> Option<<Y as Differentiable>::Tangent>;

pub(crate) enum Task<'a, X: Pointee + ?Sized, Y: Differentiable> {
    Survey(&'a mut Survey),
    Gradient {
        input: &'a X,
        stack: &'a mut Stack,
        seeder: Seeder<'a, X, Y>,
        gradient: &'a mut X::Tangent,
        output: &'a mut Option<Y>,
    },
}

impl<'a, C: Passing<X>, X: Pointee + ?Sized, Y: Differentiable> Compiled<'a, C, X, Y> {
    /// Runs the parts of the body that the request needs. A reverse half is called only with the
    /// stack as the forward half left it, while the input and the captures are still borrowed.
    #[inline(always)]
    pub fn run(
        self,
        forward: impl FnOnce(&mut Stack, (C::Argument<'a>,)) -> Y,
        mut reverse: impl FnMut(&mut Stack, Y::Tangent, (Option<&mut X::Tangent>,)),
        mut guarded: impl FnMut(&mut Stack, Y::Tangent, (Option<&mut X::Tangent>,)),
        survey: impl FnOnce(&mut Survey, Key<Y::Tangent>, (Key<X::Tangent>,)),
    ) {
        use crate::Tangent;
        match self.0 {
            Task::Survey(walk) => survey(walk, Key::NEW, (Key::NEW,)),
            Task::Gradient { input, stack, seeder, gradient, output } => {
                let value = output.insert(alone(stack, |stack| forward(stack, (C::value(input),))));
                let height = stack.height();
                while let Some(seed) = seeder(value, gradient) {
                    super::sweeps::note(|sweeps| sweeps.reverse += 1);
                    stack.set_height(height);
                    // A product in which zero should have won leaves a NaN, which reaches the
                    // gradient if it matters. So the guards are paid for only then.
                    let is_done = has_wide_vectors()
                        && !crate::block::hides_numbers()
                        && sweep::<{ phase::REVERSE }, _>(
                            stack,
                            Flags::NONE,
                            #[inline(always)]
                            |stack, _| {
                                reverse(stack, seed.clone(), (Some(gradient),));
                                debug_assert_eq!(stack.height(), 0);
                                !has_nan(gradient)
                            },
                        );
                    if !is_done {
                        gradient.__each(&mut |number| *number = 0.0);
                        stack.set_height(height);
                        guarded(stack, seed, (Some(gradient),));
                    }
                }
            }
        }
    }
}

/// The parameter and result types of what `diff!` was given.
pub fn signature<A, Y>(_function: impl FnOnce(A) -> Y) -> Key<(A, Y)> {
    Key::NEW
}

/// The same for a closure whose parameter has the type of `input`.
pub fn signature_at<A, Y>(_input: &A, _function: impl FnOnce(A) -> Y) -> Key<(A, Y)> {
    Key::NEW
}

/// The path that `diff!` was given.
pub struct Named<F, A, Y>(pub F, pub Key<(A, Y)>);

impl<A, Y, F: FnOnce(A) -> Y> Named<F, A, Y> {
    /// See [`signature`]. The name is the headline of the error if the bound fails.
    pub fn diff_takes_a_closure_or_a_function_of_one_parameter(self) -> Key<(A, Y)> {
        self.1
    }
}

/// Finds the input type and the [`Passing`], from a [`signature`].
pub trait FindInput {
    /// A [`Maker`].
    type Maker: Default;
    /// Does so.
    fn __input(&self) -> Self::Maker {
        Self::Maker::default()
    }
}

impl<X: ?Sized, Y> FindInput for Key<(&X, Y)> {
    type Maker = Maker<Lent, X, Y>;
}

impl<X, Y> FindInput for &Key<(X, Y)> {
    type Maker = Maker<Cloned, X, Y>;
}

/// Makes a [`Function`].
pub struct Maker<C, X: ?Sized, Y>(Key<(C, Key<X>, Y)>);

impl<C, X: ?Sized, Y> Default for Maker<C, X, Y> {
    fn default() -> Self {
        Self(Key::NEW)
    }
}

// With the bounds here, a type that has no tangent gives one error, and silences what follows.
impl<C, X: Pointee + ?Sized, Y: Differentiable> Maker<C, X, Y> {
    /// Does so. The name is the headline of that error.
    pub fn the_input_and_the_result_must_derive_differentiable<F>(
        self,
        _generated: Generated,
        program: F,
    ) -> Function<X, Y, Closure<C, F>>
    where
        C: Passing<X>,
        F: Fn(Request<'_, C, X, Y>),
    {
        Function::new(Closure(program, Key::NEW))
    }
}

/// Proof that a program is the macro's output.
pub struct Generated(());

impl Generated {
    /// Makes the proof.
    ///
    /// # Safety
    /// The program that this is given with keeps no shadow beyond the request that made it.
    pub unsafe fn new() -> Self {
        Self(())
    }
}
