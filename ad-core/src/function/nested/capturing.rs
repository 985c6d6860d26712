//! A `diff!` in differentiated code that captures active values.

use super::{Inner, general_only, require_tape, traced};
use crate::compiled::{Flags, NotCompiled, Stack, Survey};
use crate::evaluation::fail;
use crate::function::program::{Lent, Request, sealed};
use crate::general::Mode;
use crate::rules::{Dead, Found, Key, Rule, never};
use crate::tape::{Slot, Traced, recording_identity};
use crate::types::{Pair, Shadow};
use crate::{Differentiable, Function, Pointee, Program};

/// The program of a `diff!` that captures active values. `F` is its closure's shadow in mode `M`,
/// and `LENT` says whether that takes a reference.
pub struct Capturing<const LENT: bool, M, F> {
    shadow: F,
    /// The recording that its captures' shadows belong to, and last for.
    recording: u64,
    _mode: Key<M>,
}

impl<const LENT: bool, M, F> sealed::Sealed for Capturing<LENT, M, F> {}

/// Ends the evaluation, because the derivative of what a `diff!` captures would be lost.
#[cold]
pub(crate) fn captures_active() -> ! {
    fail(
        "a `diff!` that captures active values reached code with no derivative; call its \
         `value`, gradient, `vjp` or `jvp` in differentiated code, or pass those values as \
         parameters of its closure. A parameter counts as active unless it has `#[ad(skip)]`"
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
                if self.recording != recording_identity() {
                    captures_active();
                }
                let mut leaves = leaves.iter();
                let $shadow =
                    $input.pointee_shadow(&mut || leaves.next().map_or(M::ZERO, |leaf| leaf.to()));
                let (value, shadow) = (self.shadow)(($pair,));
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
                    require_tape::<M>();
                    let recording = recording_identity();
                    (Function::new(Capturing { shadow, recording, _mode: Key::NEW }), Inner)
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
