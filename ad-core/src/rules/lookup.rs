//! Finds a method's rule from the receiver's type, in the order in which rustc finds the method.

use std::ops::Deref;

use super::{Arm, Borrowed, ByValue, Dead, Direct, Key, NoRule, Reaches, Rule, Step, Unreceived};
use crate::compiled::Survey;
use crate::evaluation::fail;

/// The name of a method.
pub struct Name<const KEY: u64>;

/// Implemented for [`Name`]: that method of `T`, with the shadow `D`, has a rule in mode `M`.
///
/// `Owner` is a type of the crate that writes the rule. It satisfies the orphan rule, and a call
/// leaves it to inference, so nothing is imported.
pub trait Method<Owner, M, T: ?Sized, D: ?Sized> {
    /// How it takes its receiver: [`ByValue`] or one of its neighbours.
    type Form;
    /// The rule.
    type Rule: Rule;
}

/// The outcome of a lookup that found the rule `R`. `Way` says how it gets its receiver.
pub struct Found<R, Way>(Key<(R, Way)>);

impl<R, Way> Default for Found<R, Way> {
    #[inline(always)]
    fn default() -> Self {
        Self(Key::NEW)
    }
}

impl<R: Rule, Way> Found<R, Way> {
    /// `Ok` with the rule; a call with no rule takes the `Err` arm.
    #[inline(always)]
    pub fn route(&self) -> Result<R, R::Echo> {
        Ok(R::NEW)
    }
    /// The rule, for a call that cannot do without one.
    #[inline(always)]
    pub fn required(&self) -> R {
        R::NEW
    }
    /// Fails if a plain function hides the one whose rule came along with the name.
    #[inline(always)]
    pub fn verify<F>(&self, _function: &F) {
        if !R::belongs_to::<F>() {
            hidden(std::any::type_name::<F>());
        }
    }
    /// Fails unless the method is std's, as was assumed from its name.
    #[inline(always)]
    pub fn verify_std(&self, name: &str) {
        if !R::STD {
            not_std(name);
        }
    }
}

#[cold]
fn not_std(name: &str) -> ! {
    fail(format!(
        "the closure given to `{name}` on a constant was taken to get only constants, but this \
         `{name}` is not std's; give the closure a name with `let`, and pass that"
    ))
}

/// Fails because an impl of a `#[differentiable]` trait has no attribute.
#[cold]
pub fn missing_attribute<T>(trait_name: &str) -> ! {
    fail(format!(
        "`impl {trait_name} for {}` has no derivative; add `#[differentiable]` to it",
        std::any::type_name::<T>()
    ))
}

/// Fails because `function` has no rule, but would be given its namesake's.
#[cold]
pub fn hidden(function: &str) -> ! {
    fail(format!(
        "`{function}` has no derivative rule, and hides a `#[differentiable]` function of the same \
         name; add `#[differentiable]` to it, or rename it"
    ))
}

impl<R, Form: Reaches<Source, T, D>, Source, T: ?Sized, D: ?Sized>
    Found<R, (Form, Source, Key<T>, Key<D>)>
{
    /// How to write the receiver.
    #[inline(always)]
    pub fn arm(&self) -> Form::Arms {
        Form::ARM
    }
    /// How to write a receiver that must be borrowed.
    #[inline(always)]
    pub fn borrowed_arm(&self) -> Form::BorrowedArms {
        Form::BORROWED_ARM
    }
    /// Takes a receiver that is borrowed, whatever the method's form.
    #[inline(always)]
    pub fn borrowing(&self) -> Form::Borrowing {
        Form::BORROWING
    }
}

/// Something that a call can use as its rule.
#[diagnostic::on_unimplemented(
    message = "this function is given an active value, but has no derivative rule",
    label = "no derivative rule",
    note = "add `#[differentiable]` to the function or to its impl block"
)]
pub trait IsRule {}

impl NoRule {
    /// See [`Found`].
    #[inline(always)]
    pub fn route(&self) -> Result<Dead, NoRule> {
        Err(NoRule)
    }
    /// See [`Found`]. Calling this is the compile error.
    pub fn required<Never>(&self) -> Dead
    where
        Key<Never>: IsRule,
    {
        super::never()
    }
    /// See [`Found`].
    #[inline(always)]
    pub fn verify<F>(&self, _function: &F) {}
    /// See [`Found`].
    pub fn verify_std(&self, _name: &str) {}
    /// See [`Found`].
    pub fn arm(&self) -> Arm<Unreceived, Dead, Dead> {
        Arm::Value(Unreceived)
    }
    /// See [`Found`].
    pub fn borrowed_arm(&self) -> Arm<Dead, Unreceived, Dead> {
        Arm::Shared(Unreceived)
    }
    /// See [`Found`].
    pub fn borrowing(&self) -> Unreceived {
        Unreceived
    }
}

/// The outcome of a lookup, as `explain` sees it.
pub trait Outcome {
    /// Reports the rule, if there is one.
    fn survey(survey: &mut Survey);
}

impl<R: Rule, Way> Outcome for Found<R, Way> {
    fn survey(survey: &mut Survey) {
        R::survey(survey);
    }
}

impl Outcome for NoRule {
    fn survey(_: &mut Survey) {}
}

/// A search for the method `KEY`. It derefs through its levels until [`Find`] holds.
pub struct Lookup<const KEY: u64, M, T: ?Sized, D: ?Sized, const LEVEL: u8>(
    Key<(M, Key<T>, Key<D>)>,
);

/// Starts the search for a method call.
#[inline(always)]
pub fn lookup<const KEY: u64, M, T: ?Sized, D: ?Sized>(
    _receiver: Key<T>,
    _shadow: Key<D>,
) -> Lookup<KEY, M, T, D, 0> {
    Lookup(Key::NEW)
}

/// Starts the search for a call such as `Type::name(..)`.
pub trait LookupPath {
    /// Does so.
    #[inline(always)]
    fn __lookup<const KEY: u64, M>() -> Lookup<KEY, M, Self, (), 10> {
        Lookup(Key::NEW)
    }
}

impl<T: ?Sized> LookupPath for T {}

macro_rules! levels {
    ($($from:literal => $to:literal),*) => {$(
        impl<const KEY: u64, M, T: ?Sized, D: ?Sized> Deref for Lookup<KEY, M, T, D, $from> {
            type Target = Lookup<KEY, M, T, D, $to>;
            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &Lookup(Key::NEW)
            }
        }
    )*};
}
levels!(0 => 1, 1 => 2, 2 => 3, 3 => 4, 4 => 5, 5 => 6, 6 => 7, 10 => 7);

/// A level of a [`Lookup`] at which there is a rule. `Choice` holds what inference must find.
pub trait Find<Choice> {
    /// A [`Found`].
    type Found: Default;
    /// Ends the search.
    #[inline(always)]
    fn __find(&self) -> Self::Found {
        Self::Found::default()
    }
}

impl<const KEY: u64, M, T: ?Sized, D: ?Sized> Lookup<KEY, M, T, D, 7> {
    /// Ends a search that found nothing.
    #[inline(always)]
    pub fn __find(&self) -> NoRule {
        NoRule
    }
}

type Via<const KEY: u64, O, M, T, D, Source, PassedT, PassedD> = Found<
    <Name<KEY> as Method<O, M, T, D>>::Rule,
    (<Name<KEY> as Method<O, M, T, D>>::Form, Source, Key<PassedT>, Key<PassedD>),
>;

/// A level at which the method belongs to the receiver expression's own type.
macro_rules! direct {
    ($level:literal $($form:ty)?) => {
        impl<const KEY: u64, O, M, T: ?Sized, D: ?Sized> Find<O> for Lookup<KEY, M, T, D, $level>
        where
            Name<KEY>: Method<O, M, T, D $(, Form = $form)?>,
        {
            type Found = Via<KEY, O, M, T, D, Direct, T, D>;
        }
    };
}

/// A level some steps of autoderef away. Each step names the pair before it and the pair after.
macro_rules! indirect {
    ($level:literal $($source:ty)?; $($T:ident $D:ident => $U:ident $E:ident),*;
     $LastT:ident $LastD:ident => $FinalT:ident $FinalD:ident) => {
        impl<const KEY: u64, O, M, T0: ?Sized, D0: ?Sized, $($U: ?Sized, $E: ?Sized,)*> Find<O>
            for Lookup<KEY, M, T0, D0, $level>
        where
            $(D0: Step<T0, Source = $source>,)?
            $($D: Step<$T, Value = $U, Shadow = $E>,)*
            Name<KEY>: Method<O, M, $FinalT, $FinalD>,
        {
            type Found = Via<
                KEY, O, M, $FinalT, $FinalD,
                <D0 as Step<T0>>::Source,
                <$LastD as Step<$LastT>>::PassedValue,
                <$LastD as Step<$LastT>>::PassedShadow,
            >;
        }
    };
}

// `r.clone()` on a `&Vec` is the vector's method, so a reference is looked through (level 1)
// before it is borrowed again (level 2).
direct!(0 ByValue);
indirect!(1 Borrowed; T0 D0 => T1 D1; T0 D0 => T1 D1);
direct!(2);
indirect!(3; T0 D0 => T1 D1; T0 D0 => T1 D1);
indirect!(4; T0 D0 => T1 D1, T1 D1 => T2 D2; T1 D1 => T2 D2);
indirect!(5; T0 D0 => T1 D1, T1 D1 => T2 D2, T2 D2 => T3 D3; T2 D2 => T3 D3);
indirect!(6; T0 D0 => T1 D1, T1 D1 => T2 D2, T2 D2 => T3 D3, T3 D3 => T4 D4; T3 D3 => T4 D4);

impl<const KEY: u64, O, M, T: ?Sized, D: ?Sized> Find<(O, Key<D>)> for Lookup<KEY, M, T, (), 10>
where
    Name<KEY>: Method<O, M, T, D>,
{
    type Found = Found<<Name<KEY> as Method<O, M, T, D>>::Rule, ()>;
}

/// What a function's name means in the type namespace if the function has no attribute.
pub struct NoCompanion;

impl NoCompanion {
    /// `#[differentiable] fn f` declares a type `f` whose function of this name finds the rule.
    #[inline(always)]
    pub fn __rule<M>() -> NoRule {
        NoRule
    }
}
