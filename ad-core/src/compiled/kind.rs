//! What the compiled tier knows of a value's type, and the replay of arithmetic on numbers.

use super::Bare;
use crate::general::{Inert, Lanes, Mode};
use crate::rules::Key;
use crate::tangent::Layout;
use crate::types::Search;
use crate::{NoTangent, Pointee, Tangent};

/// The mode in which the compiled tier looks for rules. It never makes a shadow.
pub type AnyMode = Lanes<1>;

/// A type, as the compiled tier sees it.
pub trait Kind {
    /// Its cotangent.
    type Tangent: Tangent;
    /// The value if it is a number, and otherwise `()`.
    type Lite: Lite;
    /// Whether it is differentiable.
    const KNOWN: bool;
    /// Whether it is or holds a reference of some kind.
    fn holds(search: Search) -> bool;
    /// The type's name.
    fn name() -> &'static str;

    /// Whether it is `usize`.
    #[inline(always)]
    fn is_index() -> bool {
        false
    }
}

/// A differentiable `T`.
pub struct Known<T: ?Sized>(Key<T>);
/// Any other `T`.
pub struct Unknown<T: ?Sized>(Key<T>);

impl<T: Pointee + ?Sized> Kind for Known<T> {
    type Tangent = Bare<T::Tangent>;
    type Lite = T::Lite;
    const KNOWN: bool = true;

    fn name() -> &'static str {
        std::any::type_name::<T>()
    }
    fn holds(search: Search) -> bool {
        T::pointee_holds(search)
    }
    #[inline(always)]
    fn is_index() -> bool {
        crate::erased::same::<T, usize>()
    }
}

impl<T: ?Sized> Kind for Unknown<T> {
    type Tangent = NoTangent;
    type Lite = ();
    const KNOWN: bool = false;

    fn name() -> &'static str {
        std::any::type_name::<T>()
    }
    fn holds(_: Search) -> bool {
        false
    }
}

/// Finds the [`Kind`] of a type from its key.
pub trait FindKind {
    /// The kind.
    type Kind;
    /// Does so.
    fn __kind(&self) -> Self::Kind;
}

impl<T: Pointee + ?Sized> FindKind for Key<T> {
    type Kind = Known<T>;
    #[inline(always)]
    fn __kind(&self) -> Known<T> {
        Known(Key::NEW)
    }
}

impl<T: ?Sized> FindKind for &Key<T> {
    type Kind = Unknown<T>;
    #[inline(always)]
    fn __kind(&self) -> Unknown<T> {
        Unknown(Key::NEW)
    }
}

/// A value whose kind is wanted. One method call does what would take several, which matters since
/// `cargo check` spends most of its time on such calls.
pub struct Probed<'a, T: ?Sized>(pub &'a T);

/// Uses the [`Kind`] of a [`Probed`] value.
pub trait UseKind {
    /// The kind.
    type Kind: Kind;

    /// Makes `key` the kind's.
    fn __bind(&self, _key: Key<Self::Kind>) {}

    /// The value if it is a number.
    fn __number(&self) -> <Self::Kind as Kind>::Lite;

    /// The number of entries if it is a sequence.
    fn __entries(&self) -> usize;
}

impl<T: Pointee + ?Sized> UseKind for Probed<'_, T> {
    type Kind = Known<T>;

    #[inline(always)]
    fn __number(&self) -> T::Lite {
        self.0.pointee_lite()
    }

    #[inline(always)]
    fn __entries(&self) -> usize {
        self.0.pointee_len()
    }
}

impl<T: ?Sized> UseKind for &Probed<'_, T> {
    type Kind = Unknown<T>;

    #[inline(always)]
    fn __number(&self) {}

    #[inline(always)]
    fn __entries(&self) -> usize {
        0
    }
}

impl<T: Pointee + ?Sized> Known<T> {
    /// The key of the shadow with which the general tier looks for a rule.
    #[inline(always)]
    pub fn shadow<M: Mode>(self) -> Key<T::Shadow<M>> {
        Key::NEW
    }
}

impl<T: ?Sized> Unknown<T> {
    /// See [`Known`].
    #[inline(always)]
    pub fn shadow<M>(self) -> Key<Inert<T>> {
        Key::NEW
    }
}

/// A number, or `()` in place of anything else.
pub trait Lite: Copy + Default {
    /// `Y` if this is not a number, and otherwise `()`.
    type Unless<Y: Lite>: Lite;
    /// Whether this is a float.
    const FLOAT: bool = false;
    /// Whether this is a number.
    const NUMBER: bool = true;
    /// The value as a float.
    fn to_float(self) -> f64;
    /// An integer's bits, sign-extended.
    fn to_bits(self) -> u64;
    /// Rounds a float.
    fn from_float(value: f64) -> Self;
    /// Truncates an integer's bits.
    fn from_bits(bits: u64) -> Self;
}

impl Lite for () {
    type Unless<Y: Lite> = Y;
    const NUMBER: bool = false;
    #[inline(always)]
    fn to_float(self) -> f64 {
        0.0
    }
    #[inline(always)]
    fn to_bits(self) -> u64 {
        0
    }
    #[inline(always)]
    fn from_float(_: f64) {}
    #[inline(always)]
    fn from_bits(_: u64) {}
}

macro_rules! lite {
    ($($type:ty $(: $flag:ident)?),*) => {$(
        impl Lite for $type {
            type Unless<Y: Lite> = ();
            $(const $flag: bool = true;)?
            #[inline(always)]
            fn to_float(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn to_bits(self) -> u64 {
                self as u64
            }
            #[inline(always)]
            fn from_float(value: f64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}
lite!(f32: FLOAT, f64: FLOAT, usize, u8, u16, u32, u64, i8, i16, i32, i64, isize);

#[inline(always)]
pub(super) fn convert<A: Lite, B: Lite>(value: A) -> B {
    if A::FLOAT || B::FLOAT {
        B::from_float(value.to_float())
    } else {
        B::from_bits(value.to_bits())
    }
}

/// An operator that is cheap enough to do again.
pub trait Replay {
    /// On floats. Rounding the result to `f32` gives what `f32` arithmetic does.
    fn float(a: f64, b: f64) -> f64;
    /// On the bits of integers.
    fn integer(a: u64, b: u64) -> u64;
}

/// `as f64`, whose second operand is unused.
pub struct ToFloat;

impl Replay for ToFloat {
    #[inline(always)]
    fn float(a: f64, _: f64) -> f64 {
        a
    }
    #[inline(always)]
    fn integer(a: u64, _: u64) -> u64 {
        a
    }
}

/// What must be stored of a result `Y`: nothing if both operands are numbers. Otherwise the
/// operator is the user's code, which must not run again.
pub type Leftover<A, B, Y> = (<A as Lite>::Unless<Y>, <B as Lite>::Unless<Y>);

/// Makes the [`Leftover`] of an operation.
#[inline(always)]
pub fn leftover<A: Kind, B: Kind, Y: Lite>(
    _: Key<A>,
    _: Key<B>,
    result: Y,
) -> Leftover<A::Lite, B::Lite, Y> {
    (convert(result), convert(result))
}

/// The result of an operation, from its operands and its [`Leftover`].
#[inline(always)]
pub fn replay<Op: Replay, Y: Kind, A: Lite, B: Lite>(
    _: Key<Y>,
    a: A,
    b: B,
    leftover: (impl Lite, impl Lite),
) -> Y::Lite {
    if !A::NUMBER {
        convert(leftover.0)
    } else if !B::NUMBER {
        convert(leftover.1)
    } else if Y::Lite::FLOAT {
        Y::Lite::from_float(Op::float(a.to_float(), b.to_float()))
    } else {
        Y::Lite::from_bits(Op::integer(a.to_bits(), b.to_bits()))
    }
}

/// A literal, with the type that it has in the forward half.
#[inline(always)]
pub fn literal<K: Kind>(_: Key<K>, value: impl Lite) -> K::Lite {
    convert(value)
}

/// The counter of a loop that starts `gap` inside `bound`, after `trips` steps of `step`.
#[inline(always)]
pub fn counter<const DOWN: bool, K: Kind>(
    _: Key<K>,
    (bound, gap): (impl Lite, u64),
    step: impl Lite,
    trips: usize,
) -> K::Lite {
    let distance = step.to_bits().wrapping_mul(trips as u64).wrapping_add(gap);
    let distance = if DOWN { distance.wrapping_neg() } else { distance };
    K::Lite::from_bits(bound.to_bits().wrapping_add(distance))
}

/// A `usize` index.
#[inline(always)]
pub fn position(index: impl Lite) -> usize {
    index.to_bits() as usize
}

/// See [`Kind::KNOWN`].
#[inline(always)]
pub fn is_known<K: Kind>(_: Key<K>) -> bool {
    K::KNOWN
}

/// Whether indexing a `Base` with an `Index` is std's, and so can be done again.
#[inline(always)]
pub fn is_plain_index<Base: Kind, Index: Kind>(_: Key<Base>, _: Key<Index>) -> bool {
    Base::Tangent::LAYOUT == Layout::Sequence && Index::is_index()
}

/// An index with its type in the forward half, which `is_plain_index` has shown to be `usize`.
pub trait Restore {
    /// That type.
    type Index;
    /// The index.
    fn restore(position: usize) -> Self::Index;
}

impl<T> Restore for Known<T> {
    type Index = T;
    #[inline(always)]
    fn restore(position: usize) -> T {
        crate::erased::index(position)
    }
}

impl<T> Restore for Unknown<T> {
    type Index = T;
    fn restore(_: usize) -> T {
        crate::rules::never()
    }
}

/// See [`Restore`].
#[inline(always)]
pub fn restore<K: Restore>(_: Key<K>, index: impl Lite) -> K::Index {
    K::restore(position(index))
}
