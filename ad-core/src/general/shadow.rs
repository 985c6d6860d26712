//! The shadows of things that have no derivative, and what can be said of any shadow.

use std::cmp::Reverse;
use std::marker::PhantomData;
use std::num::{Saturating, Wrapping};
use std::ops::{ControlFlow, Deref, DerefMut, Index, IndexMut};
use std::rc::Rc;
use std::sync::Arc;

use super::{Carried, Float, ZeroItems};
use crate::evaluation::fail;
use crate::types::{Ends, FlatRange, Heap, for_each_tuple};

/// The shadow of a type that holds no floats.
#[derive(Debug, Clone, Copy, Default)]
pub struct Flat;

// Lets `*name` type-check on the shadow of a `String`. A probe then finds it to be a constant.
impl Deref for Flat {
    type Target = Void;
    fn deref(&self) -> &Void {
        &Void
    }
}

impl DerefMut for Flat {
    fn deref_mut(&mut self) -> &mut Void {
        Box::leak(Box::new(Void))
    }
}

/// No shadow: the value is a constant, and the code that receives it makes the zero that fits.
#[derive(Debug, Clone, Copy, Default)]
pub struct Void;

impl<I> Index<I> for Void {
    type Output = Void;
    fn index(&self, _: I) -> &Void {
        self
    }
}

impl<I> IndexMut<I> for Void {
    fn index_mut(&mut self, _: I) -> &mut Void {
        self
    }
}

/// No shadow, because of `#[ad(skip)]`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Skipped;

/// The shadow of a `T` that is not differentiable, or of a skipped field.
///
/// It derefs to `T` so that any path through the value also type-checks on the shadow. Such a
/// path is never evaluated: see [`Resolve`](super::Resolve).
pub struct Inert<T: ?Sized>(PhantomData<fn() -> PhantomData<T>>);

impl<T: ?Sized> Inert<T> {
    /// The only value.
    pub const NEW: Self = Self(PhantomData);
}

impl<T: ?Sized> Clone for Inert<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Inert<T> {}

impl<T: ?Sized> Deref for Inert<T> {
    type Target = T;
    fn deref(&self) -> &T {
        out_of_step()
    }
}

impl<T: ?Sized> DerefMut for Inert<T> {
    fn deref_mut(&mut self) -> &mut T {
        out_of_step()
    }
}

/// Ends the evaluation because a shadow does not have the shape of its value.
#[cold]
pub fn out_of_step() -> ! {
    fail(
        "a value changed in a way that its derivative did not follow; look for a destructor, a \
         hand-written `Clone` or `unsafe` code that changes active values"
            .to_owned(),
    )
}

/// A shadow with a place for the derivative of each float of its value.
pub trait Tracked {}

/// A shadow that says only that its value is constant.
pub trait Absent {
    /// Whether the user asked for that, so that a derivative written there may be dropped.
    const ON_REQUEST: bool = false;
}
impl Absent for Void {}
impl Absent for Skipped {
    const ON_REQUEST: bool = true;
}
impl<T: ?Sized> Absent for Inert<T> {}
impl<D: Absent> Absent for &D {}
impl<D: Absent> Absent for &mut D {
    const ON_REQUEST: bool = D::ON_REQUEST;
}

/// A shadow whose value a function with no rule may be able to take.
#[diagnostic::on_unimplemented(
    message = "a closure or an iterator over active values is given to a function that has no \
               derivative rule",
    note = "add `#[differentiable]` to the function, or to its impl block"
)]
pub trait Carrier {
    /// What such a function could do to the derivative.
    type Class: Class;
}

/// How much an argument exposes: in rising order, [`Constant`], [`Shaped`], [`Shared`] or
/// [`Unique`].
pub trait Class {
    /// Whether this is [`Constant`].
    const IS_CONSTANT: bool;
    /// The higher of two classes.
    type Join<Other: Class>: Class;
    /// The class behind a `&`.
    type Shared: Class;
    /// The class behind a `&mut`.
    type Unique: Class;
    /// The class of a receiver, which rustc is made to check is only read unless it is constant.
    type Receiver: Class;
    /// The higher of this and [`Shaped`].
    type AtLeastShaped: Class;
    /// The higher of this and [`Shared`].
    type AtLeastShared: Class;
}

/// Carries no derivative.
pub enum Constant {}
/// Carries none, but has a length or a variant that its shadow must keep in step with.
pub enum Shaped {}
/// Carries a derivative that the callee can only read.
pub enum Shared {}
/// The callee could change it in a way that its shadow would miss.
pub enum Unique {}

macro_rules! classes {
    ($(
        $class:ident => $join:ty, $shared:ty, $unique:ty, $receiver:ty, $shaped:ty, $least:ty;
    )*) => {$(
        impl Class for $class {
            const IS_CONSTANT: bool = matches!(stringify!($class).as_bytes(), b"Constant");
            type Join<Other: Class> = $join;
            type Shared = $shared;
            type Unique = $unique;
            type Receiver = $receiver;
            type AtLeastShaped = $shaped;
            type AtLeastShared = $least;
        }
    )*};
}
classes! {
    Constant => Other, Constant, Constant, Constant, Shaped, Shared;
    Shaped => Other::AtLeastShaped, Constant, Unique, Shaped, Shaped, Shared;
    Shared => Other::AtLeastShared, Shared, Unique, Shared, Shared, Shared;
    Unique => Unique, Shared, Unique, Shared, Unique, Unique;
}

impl Carrier for Void {
    type Class = Constant;
}

impl<T: ?Sized> Carrier for Inert<T> {
    type Class = Constant;
}

macro_rules! join {
    () => { Constant };
    ($first:ident $($rest:ident)*) => { <$first::Class as Class>::Join<join!($($rest)*)> };
}

macro_rules! shadows {
    ($([$($D:ident $(: ?$Sized:ident)?),* $(; $($extra:tt)*)?] $type:ty => $class:ty;)*) => {$(
        impl<$($D: Tracked $(+ ?$Sized)?,)* $($($extra)*)?> Tracked for $type {}
        impl<$($D: Carrier $(+ ?$Sized)?,)* $($($extra)*)?> Carrier for $type {
            type Class = $class;
        }
    )*};
}
shadows! {
    [] Flat => Constant;
    [] FlatRange => Constant;
    [] ZeroItems => Constant;
    [] Carried => Shared;
    [; M] Float<M> => Shared;
    [D: ?Sized] &D => <D::Class as Class>::Shared;
    [D: ?Sized] &mut D => <D::Class as Class>::Unique;
    [D: ?Sized] Box<D> => D::Class;
    [D: ?Sized] Rc<D> => D::Class;
    [D: ?Sized] Arc<D> => D::Class;
    [D] [D] => D::Class;
    [D] Vec<D> => <D::Class as Class>::AtLeastShaped;
    [D; const N: usize] [D; N] => D::Class;
    [D] Option<D> => <D::Class as Class>::AtLeastShaped;
    [D] Reverse<D> => D::Class;
    [D] Wrapping<D> => D::Class;
    [D] Saturating<D> => D::Class;
    [D] Ends<D> => D::Class;
    [D] Heap<D> => D::Class;
    [D, E] ControlFlow<D, E> => <join!(D E) as Class>::AtLeastShaped;
    [D, E] Result<D, E> => <join!(D E) as Class>::AtLeastShaped;
}

macro_rules! tuple {
    ($($_index:tt $_T:ident $D:ident)*) => {
        shadows! { [$($D),*] ($($D,)*) => join!($($D)*); }
    };
}
for_each_tuple!(tuple);
