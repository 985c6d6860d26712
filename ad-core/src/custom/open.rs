//! A call from an open function to a free function that has no rule at compile time.

use std::any::type_name;
use std::ops::Deref;

use super::{Call, List, Ruled, Subject, Switched, with_registered};
use crate::compiled::{Flags, Nothing, Site, Stack, Survey};
use crate::general::Mode;
use crate::registry::{Choice, Inferred, Own, Target};
use crate::rules::{Dead, FloatFree, Found, Key, NoRule, Outcome, Rule};
use crate::types::{Pair, Search};
use crate::{Differentiable, Tangent};

/// A function item with the list of its parameters' types `A`, and its result's `Y`. It derefs
/// through its levels until one of them has `__open`.
pub struct Callee<F, A, Y, M, const LEVEL: u8>(Key<(F, A, Y, M)>);

/// Takes the place of a rule. `QUERY` says that the result holds no floats.
pub struct OpenCall<F, A, Y, M, const QUERY: bool>(F, Key<(A, Y, M)>);

impl<F, A: List, Y: Differentiable + FloatFree, M> Callee<F, A, Y, M, 0> {
    /// What answers the call.
    #[inline(always)]
    pub fn __open(&self, function: F) -> OpenCall<F, A, Y, M, true> {
        OpenCall(function, Key::NEW)
    }
}

impl<F, A: List, Y: Differentiable, M> Callee<F, A, Y, M, 1> {
    /// What answers the call.
    #[inline(always)]
    pub fn __open(&self, function: F) -> OpenCall<F, A, Y, M, false> {
        OpenCall(function, Key::NEW)
    }
}

impl<F, A, Y, M> Callee<F, A, Y, M, 2> {
    /// No rule could be given these types.
    #[inline(always)]
    pub fn __open(&self, _: F) -> NoRule {
        NoRule
    }
}

macro_rules! levels {
    ($($level:literal $next:literal),*) => {$(
        impl<F, A, Y, M> Deref for Callee<F, A, Y, M, $level> {
            type Target = Callee<F, A, Y, M, $next>;
            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &Callee(Key::NEW)
            }
        }
    )*};
}
levels!(0 1, 1 2);

impl NoRule {
    /// Turns to the registry.
    #[inline(always)]
    pub fn or_registry<C>(self, callee: C) -> C {
        callee
    }
}

impl<R: Rule, Way> Found<R, Way> {
    /// Keeps the rule that rustc found.
    #[inline(always)]
    pub fn or_registry<C>(self, _: C) -> Self {
        self
    }
    /// The same.
    #[inline(always)]
    pub fn __open<F>(self, _: F) -> Self {
        self
    }
}

impl<F, A: List, Y: Differentiable, M, const QUERY: bool> OpenCall<F, A, Y, M, QUERY> {
    /// `Ok` with itself, as for [`Found`].
    #[inline(always)]
    pub fn route(self) -> Result<Self, Dead> {
        Ok(self)
    }

    /// Itself, as for [`Found`].
    #[inline(always)]
    pub fn required(self) -> Self {
        self
    }

    fn needs_rule() -> bool {
        A::Tangent::NUMBERS && (!QUERY || A::changes_floats()) || A::__holds(Search::CODE)
    }
}

impl<F, A: List, Y: Differentiable, M, const QUERY: bool> Ruled for OpenCall<F, A, Y, M, QUERY> {
    fn choose(survey: &mut Survey, is_active: bool) -> Choice {
        let (name, place) = (type_name::<F>(), survey.place());
        let site = Site { name, file: place.file, line: place.line, rule: "", must_compile: false };
        let body = !(is_active && Self::needs_rule());
        let own = Own { forward: false, reverse: false, body, open: true };
        survey.ruled(site, own, Some(Target::of::<Inferred, F, A, Y>()))
    }
}

impl<F, A: List, Y: Differentiable, M, const QUERY: bool> Outcome for OpenCall<F, A, Y, M, QUERY> {
    fn survey(survey: &mut Survey) {
        Self::choose(survey, true);
    }
}

/// The outcome of the lookup for a call on this line.
pub struct AtLine<const LINE: u32, O>(pub O);

impl<const LINE: u32, O: Outcome> Outcome for AtLine<LINE, O> {
    fn survey(survey: &mut Survey) {
        O::survey(survey.at(LINE));
    }
}

/// A function with the list of parameters `A` and the result `Y`.
#[diagnostic::on_unimplemented(
    message = "an open function can give active values only to safe Rust functions of at most 12 \
               parameters",
    note = "call this one from a function that has `#[differentiable(frule = .., rrule = ..)]`"
)]
pub trait HasSignature<A, Y> {}

/// Starts the search for what answers a call of `function`.
#[inline(always)]
pub fn callee<M, F: HasSignature<A, Y>, A, Y>(_function: &F) -> Callee<F, A, Y, M, 0> {
    Callee(Key::NEW)
}

/// The pairs whose values an `F` takes.
pub trait PairsFor<F> {}

/// Settles the types of a generic function from those of its arguments.
#[inline(always)]
pub fn given_to<F>(_function: &F, _pairs: &impl PairsFor<F>) {}

macro_rules! list {
    () => { () };
    ($first:tt $($rest:tt)*) => { ($first, list!($($rest)*)) };
}

macro_rules! arities {
    ($($($A:ident $a:ident $d:ident)*;)*) => {$(
        impl<F: FnOnce($($A),*) -> Y, $($A,)* Y> HasSignature<list!($($A)*), Y> for F {}

        #[allow(non_camel_case_types, reason = "the names are those of the shadows")]
        impl<F: FnOnce($($A),*) -> Y, $($A, $d,)* Y> PairsFor<F> for ($(($A, $d),)*) {}

        impl<F, $($A: Differentiable,)* Y: Differentiable, M: Mode, const QUERY: bool>
            OpenCall<F, list!($($A)*), Y, M, QUERY>
        where
            F: FnOnce($($A),*) -> Y + Copy,
        {
            /// See [`Rule`].
            #[inline]
            pub fn general(self, ($(($a, $d),)*): ($(Pair<$A, M>,)*)) -> Pair<Y, M> {
                let subject = Subject::new(type_name::<F>(), list!($($a)*));
                let call = Call::<_, Y, M>(subject, list!($($d)*));
                let plain = |list!($($a)*)| self.0($($a),*);
                with_registered::<Inferred, _, _, _, _>(&self.0, |rule| match rule {
                    Some(rule) => rule.general(call, plain),
                    None if Self::needs_rule() => call.without_rule(plain),
                    None => call.inactive(plain),
                })
            }

            /// See [`Rule`].
            #[inline(always)]
            #[allow(clippy::type_complexity, reason = "only generated code sees it")]
            pub fn forward(
                self,
                _: &mut Stack,
                flags: Flags,
                ($($a,)*): ($($A,)*),
            ) -> (
                Y,
                Switched<Self, Nothing, <list!($($A)*) as Differentiable>::Tangent, Y::Tangent>
            ) {
                let (values, plain) = (list!($($a)*), |list!($($a)*)| self.0($($a),*));
                with_registered::<Inferred, _, _, _, _>(&self.0, |rule| match rule {
                    Some(rule) => rule.compiled((type_name::<F>(), values), flags, plain),
                    // The survey has found that none is needed.
                    None => Switched::constant(plain(values)),
                })
            }
        }
    )*};
}

/// Applies `arities` to each start of the list.
macro_rules! up_to {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $A:ident $a:ident $d:ident $($rest:tt)*) => {
        arities!($($done)* $A $a $d;);
        up_to!([$($done)* $A $a $d] $($rest)*);
    };
}
up_to! {
    [] A0 a0 d0 A1 a1 d1 A2 a2 d2 A3 a3 d3 A4 a4 d4 A5 a5 d5 A6 a6 d6 A7 a7 d7 A8 a8 d8 A9 a9 d9
    A10 a10 d10 A11 a11 d11
}
