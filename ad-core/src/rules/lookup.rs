//! Finds a method's rule from the receiver's type, in the order in which rustc finds the method.

use std::ops::Deref;

use super::{
    Borrowed, ByMut, ByRef, ByValue, Candidate, Direct, Found, Key, NoRule, NoTraits, Rule, Step,
};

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

/// The same for a method of the user's, which may share its name with others of its type.
///
/// `Kind` is [`Inherent`], [`Late`], [`Counterpart`], or a type that
/// [`Sees`](super::Sees) the trait.
pub trait OwnMethod<Owner, Kind, Form, M, T: ?Sized, D: ?Sized> {
    /// The rule.
    type Rule: Rule;
}

/// A method that comes before any other of its type.
pub struct Inherent;
/// One that comes after the type's others: a method of the trait object that the type points to, or
/// one that has a reverse rule from outside.
pub struct Late;
/// One that has a forward rule from outside, which comes after all others.
pub struct Last;

/// A method of one of std's traits whose rule is a trait too. It comes last, since that trait need
/// not be in scope.
pub struct Counterpart<Traits>(Traits);

/// A search for the method `KEY`, among the user's traits too as far as `Traits` says. It derefs
/// through its levels until [`Find`] holds.
pub struct Lookup<const KEY: u64, Traits, M, T: ?Sized, D: ?Sized, const LEVEL: u8>(
    Key<(Traits, M, Key<T>, Key<D>)>,
);

impl<const KEY: u64, Traits, M, T: ?Sized, D: ?Sized, const LEVEL: u8> Default
    for Lookup<KEY, Traits, M, T, D, LEVEL>
{
    #[inline(always)]
    fn default() -> Self {
        Self(Key::NEW)
    }
}

/// Starts the search for a method call.
#[inline(always)]
pub fn lookup<const KEY: u64, Traits, M, T: ?Sized, D: ?Sized>(
    _receiver: Key<T>,
    _shadow: Key<D>,
) -> Lookup<KEY, Traits, M, T, D, 0> {
    Lookup(Key::NEW)
}

/// Starts the search for the forward rule that a method of `T` has from outside.
#[inline(always)]
pub fn forward_rule<const KEY: u64, M, T: ?Sized>() -> Lookup<KEY, NoTraits, M, T, (), 45> {
    Lookup(Key::NEW)
}

/// Starts the search for a call by a path.
pub trait LookupPath {
    /// For `Type::name(..)`.
    #[inline(always)]
    fn __lookup<const KEY: u64, Traits, M>() -> Lookup<KEY, Traits, M, Self, (), 40> {
        Lookup(Key::NEW)
    }
    /// For `<Type as Trait>::name(..)`, where the trait has no attribute.
    #[inline(always)]
    fn __lookup_library<const KEY: u64, M>() -> Lookup<KEY, NoTraits, M, Self, (), 41> {
        Lookup(Key::NEW)
    }
}

impl<T: ?Sized> LookupPath for T {}

/// A level of a [`Lookup`] at which there is a rule. `Choice` holds what inference must find.
pub trait Find<Choice> {
    /// A [`Found`], or a [`Candidate`] for one.
    type Found: Default;
    /// Ends the search.
    #[inline(always)]
    fn __find(&self) -> Self::Found {
        Self::Found::default()
    }
}

impl<const KEY: u64, Traits, M, T: ?Sized, D: ?Sized> Lookup<KEY, Traits, M, T, D, 99> {
    /// Ends a search that found nothing.
    #[inline(always)]
    pub fn __find(&self) -> NoRule {
        NoRule
    }
}

/// The form of method whose `self` has just this type.
pub trait Suits {
    /// The form.
    type Form;
}

impl Suits for Direct {
    type Form = ByValue;
}

impl<T: ?Sized> Suits for &T {
    type Form = ByRef;
}

impl<T: ?Sized> Suits for &mut T {
    type Form = ByMut;
}

/// A step of autoderef from a `T`, as [`Found::earlier`] needs it.
type Hop<T, D> = (<D as Step<T>>::Source, Key<T>);
type NoHop = (Direct, Key<()>);

/// Each row is a level and the next, the kind of method, and how it is reached.
macro_rules! levels {
    ($($level:literal $next:literal $kind:ident $reach:tt;)*) => {$(
        impl<const KEY: u64, K, M, T: ?Sized, D: ?Sized> Deref for Lookup<KEY, K, M, T, D, $level> {
            type Target = Lookup<KEY, K, M, T, D, $next>;
            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &Lookup(Key::NEW)
            }
        }
        reach!($level $kind $reach);
    )*};
}

/// Each step of autoderef names the pair before it and the pair after. `F` is the method's form.
macro_rules! reach {
    ($level:literal $kind:ident value) => {
        reach!($level $kind [Direct: Suits<Form = F>,]);
    };
    ($level:literal $kind:ident reference) => {
        reach!($level $kind [T0: Suits<Form = F>,] T0 D0 => T1 D1; T0 D0 => T1 D1, NoHop);
    };
    ($level:literal $kind:ident referent) => {
        reach!($level $kind [D0: Step<T0, Source = Borrowed>,]
            T0 D0 => T1 D1; T0 D0 => T1 D1, NoHop);
    };
    ($level:literal $kind:ident 0) => {
        reach!($level $kind []);
    };
    ($level:literal $kind:ident 1) => {
        reach!($level $kind [] T0 D0 => T1 D1; T0 D0 => T1 D1, NoHop);
    };
    ($level:literal $kind:ident 2) => {
        reach!($level $kind [] T0 D0 => T1 D1, T1 D1 => T2 D2; T1 D1 => T2 D2, Hop<T0, D0>);
    };
    ($level:literal $kind:ident 3) => {
        reach!($level $kind [] T0 D0 => T1 D1, T1 D1 => T2 D2, T2 D2 => T3 D3;
            T2 D2 => T3 D3, Hop<T1, D1>);
    };
    ($level:literal $kind:ident 4) => {
        reach!($level $kind [] T0 D0 => T1 D1, T1 D1 => T2 D2, T2 D2 => T3 D3, T3 D3 => T4 D4;
            T3 D3 => T4 D4, Hop<T2, D2>);
    };
    ($level:literal $kind:ident path) => {
        level!($level $kind, 40, T0 D1, [D1] Key<D1>, [] ());
    };
    ($level:literal $kind:ident [$($bounds:tt)*]) => {
        level!($level $kind, 0, T0 D0, [] (), [$($bounds)*]
            (F, Direct, Key<T0>, Key<D0>, (Key<T0>, NoHop, NoHop)));
    };
    ($level:literal $kind:ident [$($bounds:tt)*] $($T:ident $D:ident => $U:ident $E:ident),*;
     $Last:ident $LastD:ident => $Final:ident $FinalD:ident, $Previous:ty) => {
        level!($level $kind, 0, $Final $FinalD, [$($U $E)*] (),
            [$($bounds)* $($D: Step<$T, Value = $U, Shadow = $E>,)*] (
                F,
                <D0 as Step<T0>>::Source,
                Key<<$LastD as Step<$Last>>::PassedValue>,
                Key<<$LastD as Step<$Last>>::PassedShadow>,
                (Key<$Final>, Hop<$Last, $LastD>, $Previous),
            ));
    };
}

/// The impl of [`Find`] for one level, whose search began at the level `$start`.
macro_rules! level {
    (@ $level:literal $T:ident, [$($new:ident)*] $choice:ty, [$($bounds:tt)*] $found:ty) => {
        impl<const KEY: u64, O, F, K, M, T0: ?Sized, D0: ?Sized, $($new: ?Sized,)*> Find<$choice>
            for Lookup<KEY, K, M, T0, D0, $level>
        where
            $($bounds)*
        {
            type Found = $found;
        }
    };
    ($level:literal library, $start:literal, $T:ident $D:ident, $new:tt $free:ty,
     [$($bounds:tt)*] $way:ty) => {
        level!(@ $level $T, $new (O, $free),
            [$($bounds)* Name<KEY>: Method<O, M, $T, $D, Form = F>]
            Found<<Name<KEY> as Method<O, M, $T, $D>>::Rule, $way>);
    };
    ($level:literal traits, $start:literal, $T:ident $D:ident, $new:tt $free:ty,
     [$($bounds:tt)*] $way:ty) => {
        level!(@ $level $T, $new (O, F, $free),
            [$($bounds)* Name<KEY>: OwnMethod<O, K, F, M, $T, $D>]
            Candidate<
                O, $T,
                Found<<Name<KEY> as OwnMethod<O, K, F, M, $T, $D>>::Rule, $way>,
                Lookup<KEY, NoTraits, M, T0, D0, $start>,
            >);
    };
    ($level:literal counterpart, $start:literal, $T:ident $D:ident, $new:tt $free:ty,
     [$($bounds:tt)*] $way:ty) => {
        level!(@ $level $T, $new (O, F, $free),
            [$($bounds)* Name<KEY>: OwnMethod<O, Counterpart<K>, F, M, $T, $D>]
            Found<<Name<KEY> as OwnMethod<O, Counterpart<K>, F, M, $T, $D>>::Rule, $way>);
    };
    ($level:literal $kind:ident, $start:literal, $T:ident $D:ident, $new:tt $free:ty,
     [$($bounds:tt)*] $way:ty) => {
        level!(@ $level $T, $new (O, F, $free),
            [$($bounds)* Name<KEY>: OwnMethod<O, $kind, F, M, $T, $D>]
            Found<<Name<KEY> as OwnMethod<O, $kind, F, M, $T, $D>>::Rule, $way>);
    };
}

// First come the methods that take the receiver as it is. `r.clone()` on a `&Vec` is the vector's
// method, so a reference is looked through (to its `referent`) before it is borrowed again (`0`).
levels! {
    0 1 Inherent value;
    1 2 Inherent reference;
    2 3 library value;
    3 4 traits value;
    4 5 library reference;
    5 6 traits reference;
    6 7 Inherent referent;
    7 8 library referent;
    8 9 traits referent;
    9 10 Inherent 0;
    10 11 library 0;
    11 12 traits 0;
    12 13 Late 0;
    13 14 Inherent 1;
    14 15 library 1;
    15 16 traits 1;
    16 17 Late 1;
    17 18 Inherent 2;
    18 19 library 2;
    19 20 traits 2;
    20 21 Late 2;
    21 22 Inherent 3;
    22 23 library 3;
    23 24 traits 3;
    24 25 Inherent 4;
    25 26 library 4;
    26 27 counterpart value;
    27 28 counterpart referent;
    28 29 counterpart 0;
    29 30 Last 0;
    30 31 Last 1;
    31 99 Last 2;

    40 42 Inherent path;
    42 43 library path;
    43 44 traits path;
    44 45 Late path;
    45 99 Last path;

    41 44 library path;
}
