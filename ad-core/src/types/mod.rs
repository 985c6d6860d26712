//! The types that can be differentiated, one file a family.

mod callables;
mod cells;
mod clones;
mod collect;
mod collections;
mod constants;
mod conversions;
mod cow;
mod errors;
mod floats;
mod gate;
mod heap;
mod keys;
mod lazy;
mod operators;
mod pointers;
mod sequences;
mod sums;
mod tuples;
mod wrappers;
pub(crate) mod write;

pub use callables::{Invoke, InvokeMut, no_derivative_of_function};
pub use cells::{CellShadow, RefMutShadow, RefShadow, Shareable};
pub use clones::{Held, Moved, Originals, Single, checked_repeats, single};
pub use collect::Grown;
pub use collections::{MapKey, map_entry};
pub use constants::FlatRange;
pub use cow::CowShadow;
pub use gate::*;
pub use heap::{ByValueOnly, Heap};
pub use keys::{ByHash, Spelling, Unhashed};
pub(crate) use tuples::for_each_tuple;
pub use wrappers::Ends;
#[cfg(feature = "faer")]
pub(crate) use wrappers::{holds, newtypes};
pub use write::{Halt, Writer};

use crate::compiled::Lite;
use crate::custom::Again;
use crate::general::{AnyShadow, Carrier, Mode, Seeds, Tracked, Zeros};
use crate::{Mismatch, Tangent, evaluation};

/// A type that has a tangent. Derive it for your own structs and enums.
// Every item asks for `Self: Sized`, so that a trait that extends this one can be a `dyn` type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no tangent type",
    label = "a derivative is needed for this",
    note = "add `#[derive(Differentiable)]` to the type, or make the field or parameter constant \
            with `#[ad(skip)]`",
    note = "if it is a derived `NameTangent`, add `#[ad(nested)]` to `Name`"
)]
pub trait Differentiable {
    /// The type of a gradient with respect to `Self`, and of a direction.
    type Tangent: Tangent
    where
        Self: Sized;

    /// The zero tangent, in this value's shape.
    fn zero_tangent(&self) -> Self::Tangent
    where
        Self: Sized;

    /// What goes beside a value in the general tier: its shape, with an `M` for each float.
    #[doc(hidden)]
    type Shadow<M: Mode>: Tracked + Carrier
    where
        Self: Sized;
    /// The value itself if it is a number, for the compiled tier to store or replay.
    #[doc(hidden)]
    type Lite: Lite
    where
        Self: Sized;

    /// Sets to zero a tangent that must already have this value's shape.
    #[doc(hidden)]
    fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch>
    where
        Self: Sized;
    #[doc(hidden)]
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M>
    where
        Self: Sized;
    /// The shadow of a clone of this value.
    #[doc(hidden)]
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M>
    where
        Self: Sized;
    /// Visits each float, with its shadow.
    #[doc(hidden)]
    fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M))
    where
        Self: Sized;

    /// Lets `visit` change each float, in the same order. A type that cannot do that says so.
    #[doc(hidden)]
    fn __write(&mut self, _visit: &mut Writer<'_>) -> Result<(), Halt>
    where
        Self: Sized,
    {
        write::refuse(self, "gives no way to change its floats")
    }
    /// Lists the lengths and variants that the type does not fix.
    #[doc(hidden)]
    #[inline]
    fn __shape(&self, _shape: &mut Vec<usize>)
    where
        Self: Sized,
    {
    }
    /// Mixes the floats that lie inside derived types into a digest.
    #[doc(hidden)]
    #[inline(always)]
    fn __digest(&self, _in_derived: bool, _digest: &mut u64)
    where
        Self: Sized,
    {
    }
    /// Whether all values have one shape. Pointers and sequences say no, which ends recursion.
    #[doc(hidden)]
    fn __fixed_shape() -> bool
    where
        Self: Sized;
    /// Whether a value may hold the kind of reference that is searched for.
    #[doc(hidden)]
    fn __holds(_search: Search) -> bool
    where
        Self: Sized,
    {
        false
    }
    #[doc(hidden)]
    #[inline(always)]
    fn __lite(&self) -> Self::Lite
    where
        Self: Sized,
    {
        Self::Lite::default()
    }
    /// The number of entries, if this is a sequence or points to one.
    #[doc(hidden)]
    #[inline(always)]
    fn __len(&self) -> usize
    where
        Self: Sized,
    {
        0
    }
    /// Whether this is an `Err`.
    #[doc(hidden)]
    #[inline(always)]
    fn __is_failure(&self) -> bool
    where
        Self: Sized,
    {
        false
    }
    /// A second borrow of the target, if this is a `&mut`.
    #[doc(hidden)]
    #[inline(always)]
    fn __again(&mut self) -> Option<Again<Self>>
    where
        Self: Sized,
    {
        None
    }
    /// Whether `__again` gives one.
    #[doc(hidden)]
    fn __is_unique() -> bool
    where
        Self: Sized,
    {
        false
    }
    /// The address of the target's shadow, if this is a `&`.
    #[doc(hidden)]
    #[inline(always)]
    fn __lent_at<M: Mode>(_shadow: &Self::Shadow<M>) -> Option<usize>
    where
        Self: Sized,
    {
        None
    }
    /// If this is a `&mut`, makes the shadow of its target anew, in place.
    #[doc(hidden)]
    fn __reseed<M: Mode>(&self, _shadow: &mut Self::Shadow<M>, _seeds: &mut impl Seeds<M>)
    where
        Self: Sized,
    {
    }
    /// A zero shadow that lasts as long as this borrow.
    #[doc(hidden)]
    #[inline]
    fn __zero_ref<M: Mode>(&self) -> &Self::Shadow<M>
    where
        Self: Sized,
    {
        evaluation::shared_zero::<Self, M>(self)
    }
}

/// What a differentiable reference can point to: any [`Differentiable`] type, a slice of one, or
/// `str`. The input of a function has such a type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no tangent type",
    label = "a derivative is needed for this",
    note = "add `#[derive(Differentiable)]` to the type, or make the field or parameter constant \
            with `#[ad(skip)]`"
)]
pub trait Pointee {
    /// The type of a gradient with respect to `Self`: a `Vec` for a slice.
    type Tangent: Tangent;

    // Each item below is its namesake in `Differentiable`, for a value that may have no size.
    #[doc(hidden)]
    type Shadow<M: Mode>: Tracked + Carrier + ?Sized;
    #[doc(hidden)]
    type Lite: Lite;
    #[doc(hidden)]
    fn pointee_zero_tangent(&self) -> Self::Tangent;
    #[doc(hidden)]
    fn pointee_reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch>;
    #[doc(hidden)]
    fn pointee_shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Box<Self::Shadow<M>>;
    /// The same, kept until the evaluation ends. A type may have this though it cannot be boxed.
    #[doc(hidden)]
    fn pointee_kept<'a, M: Mode>(&self, seeds: &mut impl Seeds<M>) -> &'a mut Self::Shadow<M>
    where
        Self: 'a,
    {
        evaluation::keep(self.pointee_shadow(seeds))
    }
    #[doc(hidden)]
    fn pointee_clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Box<Self::Shadow<M>>;
    #[doc(hidden)]
    fn pointee_read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M));
    #[doc(hidden)]
    fn pointee_write(&mut self, _visit: &mut Writer<'_>) -> Result<(), Halt> {
        write::refuse(self, "gives no way to change its floats")
    }
    /// Makes the shadow anew, in place. A type with no size and no floats has nothing to do.
    #[doc(hidden)]
    fn pointee_reseed<M: Mode>(&self, _shadow: &mut Self::Shadow<M>, _seeds: &mut impl Seeds<M>) {}
    #[doc(hidden)]
    fn pointee_shape(&self, _shape: &mut Vec<usize>) {}
    #[doc(hidden)]
    fn pointee_digest(&self, _in_derived: bool, _digest: &mut u64) {}
    #[doc(hidden)]
    fn pointee_holds(_search: Search) -> bool {
        false
    }
    #[doc(hidden)]
    #[inline(always)]
    fn pointee_lite(&self) -> Self::Lite {
        Self::Lite::default()
    }
    #[doc(hidden)]
    #[inline(always)]
    fn pointee_len(&self) -> usize {
        0
    }
    #[doc(hidden)]
    #[inline]
    fn pointee_zero_ref<M: Mode>(&self) -> &Self::Shadow<M> {
        evaluation::shared_zero::<Self, M>(self)
    }

    /// The shadow, as that of a trait object.
    #[doc(hidden)]
    fn pointee_erase<M: Mode>(_shadow: &Self::Shadow<M>) -> &(dyn AnyShadow + '_) {
        no_object::<Self>()
    }
    #[doc(hidden)]
    fn pointee_erase_mut<M: Mode>(_shadow: &mut Self::Shadow<M>) -> &mut (dyn AnyShadow + '_) {
        no_object::<Self>()
    }
}

impl<T: Differentiable> Pointee for T {
    type Tangent = T::Tangent;
    type Shadow<M: Mode> = T::Shadow<M>;
    type Lite = T::Lite;
    fn pointee_zero_tangent(&self) -> T::Tangent {
        self.zero_tangent()
    }
    #[inline]
    fn pointee_reset(&self, tangent: &mut T::Tangent) -> Result<(), Mismatch> {
        self.__reset(tangent)
    }
    fn pointee_shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Box<T::Shadow<M>> {
        Box::new(self.__shadow(seeds))
    }
    fn pointee_clone_shadow<M: Mode>(&self, shadow: &T::Shadow<M>) -> Box<T::Shadow<M>> {
        Box::new(self.__clone_shadow(shadow))
    }
    fn pointee_read<M: Mode>(&self, shadow: &T::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
        self.__read(shadow, visit);
    }
    fn pointee_write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        self.__write(visit)
    }
    fn pointee_reseed<M: Mode>(&self, shadow: &mut T::Shadow<M>, seeds: &mut impl Seeds<M>) {
        *shadow = self.__shadow(seeds);
    }
    fn pointee_shape(&self, shape: &mut Vec<usize>) {
        self.__shape(shape);
    }
    fn pointee_digest(&self, in_derived: bool, digest: &mut u64) {
        self.__digest(in_derived, digest);
    }
    fn pointee_holds(search: Search) -> bool {
        T::__holds(search)
    }
    #[inline(always)]
    fn pointee_lite(&self) -> T::Lite {
        self.__lite()
    }
    #[inline(always)]
    fn pointee_len(&self) -> usize {
        self.__len()
    }
    #[inline]
    fn pointee_zero_ref<M: Mode>(&self) -> &T::Shadow<M> {
        self.__zero_ref()
    }
    fn pointee_erase<M: Mode>(shadow: &T::Shadow<M>) -> &(dyn AnyShadow + '_) {
        shadow
    }
    fn pointee_erase_mut<M: Mode>(shadow: &mut T::Shadow<M>) -> &mut (dyn AnyShadow + '_) {
        shadow
    }
}

/// The items of [`Pointee`] for a `dyn` type, which has no tangent and cannot be cloned.
macro_rules! without_tangent {
    () => {
        type Tangent = $crate::NoTangent;
        type Lite = ();
        fn pointee_zero_tangent(&self) -> Self::Tangent {
            $crate::NoTangent
        }
        fn pointee_reset(&self, _: &mut Self::Tangent) -> Result<(), $crate::Mismatch> {
            Ok(())
        }
        fn pointee_clone_shadow<M: Mode>(&self, _: &Self::Shadow<M>) -> Box<Self::Shadow<M>> {
            $crate::general::out_of_step()
        }
        fn pointee_read<M: Mode>(&self, _: &Self::Shadow<M>, _: &mut impl FnMut(f64, M)) {}
    };
}
pub(crate) use without_tangent;

#[cold]
fn no_object<T: ?Sized>() -> ! {
    evaluation::fail(format!(
        "a trait's method is called on a `?Sized` parameter that is a `{}`; \
         pass a type with a size",
        std::any::type_name::<T>()
    ))
}

/// What a [`Search`] is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sought {
    /// A `&`.
    Shared,
    /// A `&mut`.
    Unique,
    /// A closure or a trait object, whose derivative its tangent does not show.
    Code,
    /// Numbers that cannot be cheaply listed as the value's own, as those behind an `Rc` cannot.
    Unlisted,
}

/// A search of a type's parts.
#[derive(Clone, Copy)]
pub struct Search {
    pub(crate) sought: Sought,
    /// How many more pointers to follow. The limit ends recursion.
    pub(crate) depth: u8,
}

impl Search {
    pub(crate) const UNIQUE: Self = Self { sought: Sought::Unique, depth: 6 };
    pub(crate) const SHARED: Self = Self { sought: Sought::Shared, ..Self::UNIQUE };
    pub(crate) const CODE: Self = Self { sought: Sought::Code, ..Self::UNIQUE };
    pub(crate) const UNLISTED: Self = Self { sought: Sought::Unlisted, ..Self::UNIQUE };

    /// The answer for a type whose numbers a step of the tape must not list.
    pub fn is_for_unlisted(self) -> bool {
        self.sought == Sought::Unlisted
    }

    /// The answer for a closure or a trait object.
    pub fn is_for_code(self) -> bool {
        self.sought == Sought::Code
    }

    pub(crate) fn deeper(self) -> Self {
        Self { depth: self.depth - 1, ..self }
    }
}

/// The shadow of a `T` in mode `M`.
pub type Shadow<T, M> = <T as Differentiable>::Shadow<M>;
/// The shadow behind a reference to a `T`.
pub type PointeeShadow<T, M> = <T as Pointee>::Shadow<M>;
/// A value with its shadow.
pub type Pair<T, M> = (T, Shadow<T, M>);

/// A constant, with its zero shadow.
#[inline(always)]
pub fn constant<T: Differentiable, M: Mode>(value: T) -> Pair<T, M> {
    let shadow = value.__shadow(&mut Zeros);
    (value, shadow)
}
