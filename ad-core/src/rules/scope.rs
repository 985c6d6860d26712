//! Picks among the user's traits as rustc does: by which of them is in scope at the call.
//!
//! For each method `m`, such a trait has a hidden `__owner_of_m(self: Box<Self>)`. A call makes one
//! on a box of the type that its search stopped at, beside a fallback that needs one more borrow.

use super::{Found, Key, Name, NoRule, OwnMethod, never};

/// A search for any of the user's traits.
pub struct AllTraits;
/// One that leaves out those with parameters, for code in which nothing would settle them.
pub struct SimpleTraits;
/// One that leaves them all out.
pub struct NoTraits;

/// A search that includes the traits that have parameters, or those that have none.
pub trait Sees<const GENERIC: bool> {}
impl<const GENERIC: bool> Sees<GENERIC> for AllTraits {}
impl Sees<false> for SimpleTraits {}

/// The trait in scope is the one that `Owner` stands for.
pub struct InScope<Owner>(Owner);
/// None is.
pub struct OutOfScope;

/// A `T` has the method from some trait, and `Found` is its rule once `Owner` is known. `Rest` is
/// the search without the traits.
pub struct Candidate<Owner, T: ?Sized, Found, Rest>(Key<(Owner, Key<T>, Found, Rest)>);

impl<Owner, T: ?Sized, Found, Rest> Default for Candidate<Owner, T, Found, Rest> {
    #[inline(always)]
    fn default() -> Self {
        Self(Key::NEW)
    }
}

/// What a [`Candidate`] becomes.
pub trait Choose<Owner, Found, Rest> {
    /// `Found` or `Rest`.
    type Chosen: Default;
}

impl<Owner, Found: Default, Rest> Choose<Owner, Found, Rest> for InScope<Owner> {
    type Chosen = Found;
}

impl<Owner, Found, Rest: Default> Choose<Owner, Found, Rest> for OutOfScope {
    type Chosen = Rest;
}

impl<Owner, T: ?Sized, Found, Rest> Candidate<Owner, T, Found, Rest> {
    /// What to ask for the trait, in code that is never run.
    pub fn subject(&self) -> Box<T> {
        never()
    }
    /// Takes the answer. `__find` ends the search.
    #[inline(always)]
    pub fn choose<S: Choose<Owner, Found, Rest>>(&self, _scope: Key<S>) -> S::Chosen {
        S::Chosen::default()
    }
}

macro_rules! settled {
    ($([$($generics:tt)*] $type:ty = $value:expr;)*) => {$(
        impl<$($generics)*> $type {
            /// See [`Candidate`].
            pub fn subject(&self) {}
            /// See [`Candidate`].
            #[inline(always)]
            pub fn choose(self, _scope: Key<OutOfScope>) -> Self {
                self
            }
            /// See [`Candidate`].
            #[inline(always)]
            pub fn __find(&self) -> Self {
                $value
            }
        }
    )*};
}
settled! {
    [R, Way] Found<R, Way> = Self::default();
    [] NoRule = NoRule;
}

/// The rule of `Trait::m`, from the function `Trait::__owner_of_m`.
#[inline(always)]
pub fn in_trait<const KEY: u64, M, Owner, Form, T: ?Sized, D: ?Sized, R>(
    _finder: fn(Box<T>) -> Key<InScope<Owner>>,
) -> Found<R, ()>
where
    Name<KEY>: OwnMethod<Owner, AllTraits, Form, M, T, D, Rule = R>,
{
    Found::default()
}

/// What the name of a `#[differentiable]` trait means as a macro: it answers a question about the
/// trait by giving one of two expressions.
#[doc(hidden)]
#[macro_export]
macro_rules! __is_trait {
    (annotated $yes:tt $no:tt) => {
        $yes
    };
    (objects $yes:tt $no:tt) => {
        $no
    };
}

/// The same for one that has a `dyn` type.
#[doc(hidden)]
#[macro_export]
macro_rules! __is_object_trait {
    ($question:ident $yes:tt $no:tt) => {
        $yes
    };
}

/// What any other name is taken to mean.
#[doc(hidden)]
#[macro_export]
macro_rules! __is_not_trait {
    ($question:ident $yes:tt $no:tt) => {
        $no
    };
}
