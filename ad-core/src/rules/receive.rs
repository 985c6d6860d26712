//! How a method gets its receiver from the expression before the dot.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::sync::Arc;

use super::{Dead, Key};
use crate::general::{NoScratch, Scratch};

/// The method takes `self`.
pub struct ByValue;
/// The method takes `&self`.
pub struct ByRef;
/// The method takes `&mut self`.
pub struct ByMut;
/// The function has no receiver.
pub struct Static;
/// The method takes `self`, which is copied from behind a pointer.
pub struct ByCopy;

/// The method belongs to a trait object behind this pointer, and has this form. Coercing the
/// pointer to the object would try to unsize it instead.
pub struct Through<Form>(Form);

/// The receiver expression is a reference.
pub struct Borrowed;
/// The receiver expression owns what it points to.
pub struct Owned;

/// One step of autoderef, for a shadow whose value is a `T`.
pub trait Step<T: ?Sized> {
    /// [`Borrowed`] or [`Owned`].
    type Source;
    /// The value behind the pointer.
    type Value: ?Sized;
    /// Its shadow.
    type Shadow: ?Sized;
    /// What the receiver is coerced to. An array is unsized by a second coercion, at the call.
    type PassedValue: ?Sized;
    /// Its shadow.
    type PassedShadow: ?Sized;
}

macro_rules! steps {
    ($([$($generics:tt)*] $source:ty: $T:ty, $D:ty => $U:ty, $E:ty, $PU:ty, $PE:ty;)*) => {$(
        impl<$($generics)*> Step<$T> for $D {
            type Source = $source;
            type Value = $U;
            type Shadow = $E;
            type PassedValue = $PU;
            type PassedShadow = $PE;
        }
    )*};
}
steps! {
    [T: ?Sized, D: ?Sized] Borrowed: &T, &D => T, D, T, D;
    [T: ?Sized, D: ?Sized] Borrowed: &mut T, &mut D => T, D, T, D;
    [T: ?Sized, D: ?Sized] Owned: Box<T>, Box<D> => T, D, T, D;
    [T: ?Sized, D: ?Sized] Owned: Rc<T>, Rc<D> => T, D, T, D;
    [T: ?Sized, D: ?Sized] Owned: Arc<T>, Arc<D> => T, D, T, D;
    [T, D] Owned: Vec<T>, Vec<D> => [T], [D], [T], [D];
    [T, D, const N: usize] Owned: [T; N], [D; N] => [T], [D], [T; N], [D; N];
}

/// The three ways to write a receiver: `r`, `&r` and `&mut r`. Two of them are [`Dead`].
pub enum Arm<V, R, U> {
    /// `r`
    Value(V),
    /// `&r`
    Shared(R),
    /// `&mut r`
    Unique(U),
}

/// Coerces a receiver and its shadow to a method's `Form` of `T` and `D`.
pub struct Receive<Form, T: ?Sized, D: ?Sized>(Key<(Form, Key<T>, Key<D>)>);

macro_rules! receive {
    ($($form:ty, [$($bound:tt)*], $T:ty, $D:ty => $U:ty, $E:ty, |$x:ident| $adjust:expr;)*) => {$(
        impl<T: $($bound)*, D: $($bound)*> Receive<$form, T, D> {
            /// For the general tier.
            #[inline(always)]
            #[allow(clippy::extra_unused_lifetimes, reason = "a value has none")]
            pub fn receive<'a, 'b>(self, value: $T, shadow: $D) -> ($U, $E) {
                ({ let $x = value; $adjust }, { let $x = shadow; $adjust })
            }
            /// For the compiled tier.
            #[inline(always)]
            #[allow(clippy::extra_unused_lifetimes, reason = "a value has none")]
            pub fn value<'a>(self, $x: $T) -> $U {
                $adjust
            }
        }
    )*};
}
receive! {
    ByValue, [], T, D => T, D, |x| x;
    ByCopy, [Copy], &'a T, &'b D => T, D, |x| *x;
    ByRef, [?Sized], &'a T, &'b D => &'a T, &'b D, |x| x;
    ByMut, [?Sized], &'a mut T, &'b mut D => &'a mut T, &'b mut D, |x| x;
    Through<ByRef>, [Deref], &'a T, &'b D => &'a T::Target, &'b D::Target, |x| &**x;
    Through<ByMut>, [DerefMut], &'a mut T, &'b mut D
        => &'a mut T::Target, &'b mut D::Target, |x| &mut **x;
}

impl<Form, T: ?Sized, D: ?Sized> Receive<Form, T, D> {
    /// The shadow of a constant receiver that is borrowed mutably.
    #[inline(always)]
    pub fn scratch<'a, U: ?Sized, R, E>(
        &self,
        lift: impl Scratch<'a, U, R, E>,
        value: &U,
        root: R,
    ) -> E {
        lift.scratch(value, root)
    }
}

/// Takes the receiver of a method that has no rule, in code that is never run.
pub struct Unreceived;

impl Unreceived {
    /// See [`Receive`].
    pub fn receive<T, D>(self, _value: T, _shadow: D) -> ((), ()) {
        ((), ())
    }
    /// See [`Receive`].
    pub fn value<T>(self, _value: T) {}
    /// See [`Receive`].
    pub fn scratch<A, R, D>(&self, _lift: impl NoScratch<D>, _value: A, _root: R) -> D {
        super::never()
    }
}

/// The same for a receiver that is borrowed. It moves no `&mut`.
pub struct Unborrowed;

impl Unborrowed {
    /// See [`Receive`].
    pub fn receive<T: ?Sized, D: ?Sized>(self, _value: &T, _shadow: &D) -> ((), ()) {
        ((), ())
    }
    /// See [`Receive`].
    pub fn value<T: ?Sized>(self, _value: &T) {}
}

/// The receiver expression itself has the method.
pub struct Direct;

/// How a method of this form gets its receiver from a `Source`.
pub trait Reaches<Source, T: ?Sized, D: ?Sized> {
    /// The [`Arm`].
    type Arms;
    /// The same for a place that cannot be moved out of, and may have no size.
    type BorrowedArms;
    /// What takes a receiver that is borrowed, whatever the method's form.
    type Borrowing;
    /// The arm.
    const ARM: Self::Arms;
    /// See `BorrowedArms`.
    const BORROWED_ARM: Self::BorrowedArms;
    /// See `Borrowing`.
    const BORROWING: Self::Borrowing;
}

macro_rules! reaches {
    ($($form:ty, $source:ty => $arm:ident $passed:ty, $borrowed_arm:ident $borrowing:ty;)*) => {$(
        impl<T: ?Sized, D: ?Sized> Reaches<$source, T, D> for $form {
            type Arms = reaches!(@$arm Receive<$passed, T, D>);
            type BorrowedArms = reaches!(@$borrowed_arm Receive<$borrowing, T, D>);
            const BORROWED_ARM: Self::BorrowedArms = Arm::$borrowed_arm(Receive(Key::NEW));
            type Borrowing = Receive<$borrowing, T, D>;
            const ARM: Self::Arms = Arm::$arm(Receive(Key::NEW));
            const BORROWING: Self::Borrowing = Receive(Key::NEW);
        }
    )*};
    (@Value $type:ty) => { Arm<$type, Dead, Dead> };
    (@Shared $type:ty) => { Arm<Dead, $type, Dead> };
    (@Unique $type:ty) => { Arm<Dead, Dead, $type> };
}
reaches! {
    ByValue, Direct => Value ByValue, Shared ByCopy;
    ByValue, Borrowed => Value ByCopy, Shared ByCopy;
    ByValue, Owned => Shared ByCopy, Shared ByCopy;
    ByRef, Direct => Shared ByRef, Shared ByRef;
    ByRef, Borrowed => Value ByRef, Shared ByRef;
    ByRef, Owned => Shared ByRef, Shared ByRef;
    ByMut, Direct => Unique ByMut, Unique ByMut;
    ByMut, Borrowed => Value ByMut, Unique ByMut;
    ByMut, Owned => Unique ByMut, Unique ByMut;
    Through<ByRef>, Direct => Shared Through<ByRef>, Shared Through<ByRef>;
    Through<ByRef>, Borrowed => Value Through<ByRef>, Shared Through<ByRef>;
    Through<ByRef>, Owned => Shared Through<ByRef>, Shared Through<ByRef>;
    Through<ByMut>, Direct => Unique Through<ByMut>, Unique Through<ByMut>;
    Through<ByMut>, Borrowed => Value Through<ByMut>, Unique Through<ByMut>;
    Through<ByMut>, Owned => Unique Through<ByMut>, Unique Through<ByMut>;
}
