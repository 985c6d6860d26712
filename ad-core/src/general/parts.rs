//! Takes shadows apart for patterns.
//!
//! The macro cannot name a shadow's type, so fields travel in a list in which types find them by
//! key. A key is a field's position, or the hash of its name.

use std::marker::PhantomData;

use super::{Inert, Skipped, Void, out_of_step};
use crate::rules::{Dead, Key, name_key};
use crate::types::for_each_tuple;

/// One field's shadow, until it is taken, and the fields after it.
pub struct Part<const KEY: u64, D, Rest>(pub Option<D>, pub Rest);

/// A list of [`Part`]s.
pub trait Parts {
    /// The same list, of shared borrows.
    type Shared<'a>
    where
        Self: 'a;
    /// The same list, of mutable borrows.
    type Unique<'a>
    where
        Self: 'a;
    /// A list in which no field has been set.
    const BLANK: Self;
}

impl Parts for () {
    type Shared<'a> = ();
    type Unique<'a> = ();
    const BLANK: () = ();
}

impl Parts for Void {
    type Shared<'a> = Void;
    type Unique<'a> = Void;
    const BLANK: Void = Void;
}

impl Parts for Skipped {
    type Shared<'a> = Skipped;
    type Unique<'a> = Skipped;
    const BLANK: Skipped = Skipped;
}

impl<const KEY: u64, D, Rest: Parts> Parts for Part<KEY, D, Rest> {
    type Shared<'a>
        = Part<KEY, &'a D, Rest::Shared<'a>>
    where
        Self: 'a;
    type Unique<'a>
        = Part<KEY, &'a mut D, Rest::Unique<'a>>
    where
        Self: 'a;
    const BLANK: Self = Part(None, Rest::BLANK);
}

/// A shadow that has the variant `KEY`, whose fields are `P`. A struct has every key.
///
/// `P` is a parameter because an associated type could not name a private field's type.
pub trait Variant<const KEY: u64, P: Parts> {
    /// Moves the fields out.
    fn owned(self) -> P;
    /// Borrows the fields.
    fn shared(&self) -> P::Shared<'_>;
    /// Borrows the fields mutably.
    fn unique(&mut self) -> P::Unique<'_>;
}

/// A shadow, or a reference to one, that a pattern can take apart, with Rust's binding modes.
#[diagnostic::on_unimplemented(
    message = "this pattern cannot be matched against the derivative of the value",
    note = "a variant must be written under its own name, and its type must derive `Differentiable`"
)]
pub trait Open<const KEY: u64, P> {
    /// The fields, or borrows of them.
    type Fields;
    /// Does so.
    fn open(self) -> Self::Fields;
}

/// Marks the ways in which [`Open`] is implemented, so that they do not overlap.
pub struct Via<const WAY: u8, P>(PhantomData<P>);

macro_rules! open {
    ($(
        $way:literal [$($lifetime:lifetime)*] $type:ty => $fields:ty, |$d:ident| $body:expr;
    )*) => {$(
        impl<$($lifetime,)* const KEY: u64, P: Parts $(+ $lifetime)*, D: Variant<KEY, P>>
            Open<KEY, Via<$way, P>> for $type
        {
            type Fields = $fields;
            #[inline(always)]
            fn open(self) -> $fields {
                let $d = self;
                $body
            }
        }
    )*};
}
open! {
    0 [] D => P, |d| d.owned();
    1 ['a] &'a D => P::Shared<'a>, |d| D::shared(d);
    2 ['a] &'a mut D => P::Unique<'a>, |d| D::unique(d);
    3 ['a] &&'a D => P::Shared<'a>, |d| D::shared(d);
    4 ['a] &&&'a D => P::Shared<'a>, |d| D::shared(d);
    5 ['a] &mut &'a D => P::Shared<'a>, |d| D::shared(d);
    6 ['a] &'a &mut D => P::Shared<'a>, |d| D::shared(d);
    7 ['a] &'a mut &mut D => P::Unique<'a>, |d| D::unique(d);
}

/// The fields of a shadow's variant `KEY`.
#[inline(always)]
pub fn open<const KEY: u64, P, D: Open<KEY, P>>(shadow: D) -> D::Fields {
    shadow.open()
}

/// A list with a field `KEY`. Inference finds its `Position`.
pub trait Has<const KEY: u64, Position> {
    /// The field's shadow.
    type Field;
    /// Takes it.
    fn take(&mut self) -> Self::Field;
    /// Sets it.
    fn set(&mut self, field: Self::Field);
}

impl<const KEY: u64, D, Rest> Has<KEY, ()> for Part<KEY, D, Rest> {
    type Field = D;
    #[inline(always)]
    fn take(&mut self) -> D {
        self.0.take().unwrap_or_else(|| out_of_step())
    }
    #[inline(always)]
    fn set(&mut self, field: D) {
        self.0 = Some(field);
    }
}

impl<const KEY: u64, const OTHER: u64, D, Rest: Has<KEY, Position>, Position> Has<KEY, (Position,)>
    for Part<OTHER, D, Rest>
{
    type Field = Rest::Field;
    #[inline(always)]
    fn take(&mut self) -> Rest::Field {
        self.1.take()
    }
    #[inline(always)]
    fn set(&mut self, field: Rest::Field) {
        self.1.set(field);
    }
}

/// Takes the field `KEY` from a list.
#[inline(always)]
pub fn part<const KEY: u64, Position, P: Has<KEY, Position>>(parts: &mut P) -> P::Field {
    parts.take()
}

/// A list whose length is `N`, which counts in nested tuples: `()`, `((),)` and so on.
pub trait Length<N> {}
impl Length<()> for () {}
impl<const KEY: u64, D, Rest: Length<N>, N> Length<(N,)> for Part<KEY, D, Rest> {}

/// A list with a field that has `N` more after it. Inference finds its `Position`.
pub trait HasBefore<N, Position> {
    /// The field's shadow.
    type Field;
    /// Takes it.
    fn take_before(&mut self) -> Self::Field;
}

impl<const KEY: u64, D, Rest: Length<N>, N> HasBefore<N, ()> for Part<KEY, D, Rest> {
    type Field = D;
    #[inline(always)]
    fn take_before(&mut self) -> D {
        self.0.take().unwrap_or_else(|| out_of_step())
    }
}

impl<const KEY: u64, D, Rest: HasBefore<N, Position>, N, Position> HasBefore<N, (Position,)>
    for Part<KEY, D, Rest>
{
    type Field = Rest::Field;
    #[inline(always)]
    fn take_before(&mut self) -> Rest::Field {
        self.1.take_before()
    }
}

/// Takes a field that follows a `..`, whose position the macro knows only from the end.
#[inline(always)]
pub fn part_from_end<N, Position, P: HasBefore<N, Position>>(parts: &mut P) -> P::Field {
    parts.take_before()
}

macro_rules! absent {
    ($([$($generics:tt)*] $type:ty => $parts:ident;)*) => {$(
        impl<const KEY: u64, $($generics)*> Variant<KEY, $parts> for $type {
            #[inline(always)]
            fn owned(self) -> $parts {
                $parts
            }
            #[inline(always)]
            fn shared(&self) -> $parts {
                $parts
            }
            #[inline(always)]
            fn unique(&mut self) -> $parts {
                $parts
            }
        }
    )*};
}
absent! {
    [] Void => Void;
    [] Skipped => Skipped;
    [] super::Flat => Void;
    [] crate::types::FlatRange => Void;
    [T: ?Sized] Inert<T> => Void;
}

macro_rules! every_field {
    ($($parts:ident),*) => {$(
        impl<const KEY: u64> Has<KEY, ()> for $parts {
            type Field = $parts;
            #[inline(always)]
            fn take(&mut self) -> $parts {
                $parts
            }
            fn set(&mut self, _: $parts) {}
        }

        impl<N> HasBefore<N, ()> for $parts {
            type Field = $parts;
            #[inline(always)]
            fn take_before(&mut self) -> $parts {
                $parts
            }
        }
    )*};
}
every_field!(Void, Skipped);

macro_rules! variant {
    ([$($generics:tt)*] $type:ty, $key:tt, $pattern:pat, $($index:tt $field:ident $D:ident)*) => {
        #[allow(non_snake_case, irrefutable_let_patterns, reason = "one macro for all shapes")]
        impl<$($generics)*> Variant<$key, variant!(@type $($index $D)*)> for $type {
            #[inline(always)]
            fn owned(self) -> variant!(@type $($index $D)*) {
                let $pattern = self else { out_of_step() };
                variant!(@list $($field)*)
            }
            #[inline(always)]
            fn shared(&self) -> <variant!(@type $($index $D)*) as Parts>::Shared<'_> {
                let $pattern = self else { out_of_step() };
                variant!(@list $($field)*)
            }
            #[inline(always)]
            fn unique(&mut self) -> <variant!(@type $($index $D)*) as Parts>::Unique<'_> {
                let $pattern = self else { out_of_step() };
                variant!(@list $($field)*)
            }
        }
    };
    (@type) => { () };
    (@type $index:tt $D:ident $($rest:tt)*) => { Part<$index, $D, variant!(@type $($rest)*)> };
    (@list) => { () };
    (@list $field:ident $($rest:ident)*) => { Part(Some($field), variant!(@list $($rest)*)) };
}
pub(crate) use variant;

variant!([D] Option<D>, { name_key("Some") }, Some(d), 0 d D);
variant!([D, E] Result<D, E>, { name_key("Ok") }, Ok(d), 0 d D);
variant!([D, E] Result<D, E>, { name_key("Err") }, Err(e), 0 e E);

macro_rules! tuple {
    ($($index:tt $T:ident $D:ident)*) => {
        variant!([$($D),*] ($($D,)*), 0, ($($T,)*), $($index $T $D)*);
    };
}
for_each_tuple!(tuple);

/// Chooses how a pattern gets at the shadow of a place, from the types of its bindings: by a
/// borrow (`Ok`) if they are all copies, and otherwise by value (`Err`).
pub trait BindingMode {
    /// The choice.
    type Mode;
    /// Makes it.
    fn __binding_mode(&self) -> Self::Mode;
}

/// The chosen arm of a [`BindingMode`].
pub struct Chosen;

impl Chosen {
    /// Passes the shadow on.
    #[inline(always)]
    pub fn pass<D>(&self, shadow: D) -> D {
        shadow
    }
}

impl<Bindings: Copy> BindingMode for Key<Bindings> {
    type Mode = Result<Chosen, Dead>;
    #[inline(always)]
    fn __binding_mode(&self) -> Self::Mode {
        Ok(Chosen)
    }
}

impl<Bindings> BindingMode for &Key<Bindings> {
    type Mode = Result<Dead, Chosen>;
    #[inline(always)]
    fn __binding_mode(&self) -> Self::Mode {
        Err(Chosen)
    }
}

/// A mutable borrow of a skipped field's shadow.
#[inline(always)]
pub fn skipped_mut<'a>() -> &'a mut Skipped {
    Box::leak(Box::new(Skipped))
}
