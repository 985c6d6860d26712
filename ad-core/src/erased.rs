//! Casts between tangent types that may or may not be the same.
//!
//! The compiled tier must type-check for any program, so it compares types instead of requiring
//! them to be equal. The comparison is a constant once the code is monomorphised.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use crate::general::Mode;
use crate::types::Pair;
use crate::{Differentiable, Tangent};

/// Whether `A` and `B` are the same type, lifetimes aside.
#[inline(always)]
pub fn same<A: ?Sized, B: ?Sized>() -> bool {
    typeid::of::<A>() == typeid::of::<B>()
}

/// `tangent` as a `B`, if that is its type.
#[inline(always)]
pub fn cast<A: Tangent, B: Tangent>(tangent: &mut A) -> Option<&mut B> {
    cast_slice(std::slice::from_mut(tangent)).map(|one| &mut one[0])
}

/// `tangents` as a slice of `B`, if that is its type.
#[inline(always)]
pub fn cast_slice<A: Tangent, B: Tangent>(tangents: &mut [A]) -> Option<&mut [B]> {
    // SAFETY: the types differ in lifetimes at most, and `Tangent` promises that none of those
    // belongs to a borrow.
    same::<A, B>().then(|| unsafe {
        std::slice::from_raw_parts_mut(tangents.as_mut_ptr().cast(), tangents.len())
    })
}

/// `position` as a `T`, which must be `usize`.
#[inline(always)]
pub fn index<T>(position: usize) -> T {
    assert!(same::<T, usize>());
    // SAFETY: `T` is `usize`, which has no lifetimes.
    unsafe { std::mem::transmute_copy(&position) }
}

/// `value` as a `B`, which must be its type.
///
/// # Safety
/// The result is used as the lifetimes in `A` allow.
#[inline(always)]
pub(crate) unsafe fn convert<A, B>(value: A) -> B {
    assert!(same::<A, B>());
    // SAFETY: the types differ in lifetimes at most, for which the caller answers. The original is
    // not dropped.
    unsafe { std::mem::transmute_copy(&ManuallyDrop::new(value)) }
}

/// What a rule saved, with lifetimes that have nothing to do with the call's. Keeping it then
/// prolongs no borrow.
///
/// # Safety
/// `saved` holds no borrow.
#[inline(always)]
pub unsafe fn relive<A: Copy, B: Copy>(saved: A) -> B {
    assert!(same::<A, B>());
    // SAFETY: the types differ in lifetimes at most, which by the caller's promise mean nothing.
    unsafe { std::mem::transmute_copy(&saved) }
}

/// A getter's place, with the type that its caller has for it.
///
/// # Safety
/// The place is borrowed, uniquely, for `'a`.
#[inline(always)]
pub unsafe fn cast_whole<'a, A: Tangent, B: Tangent>(place: NonNull<A>) -> Option<&'a mut B> {
    // SAFETY: the caller's promise, and as in `cast_slice`.
    same::<A, B>().then(|| unsafe { place.cast().as_mut() })
}

/// The same for a slice.
///
/// # Safety
/// As for [`cast_whole`].
#[inline(always)]
pub unsafe fn cast_entries<'a, A: Tangent, B: Tangent>(place: NonNull<[A]>) -> Option<&'a mut [B]> {
    // SAFETY: as for `cast_whole`.
    same::<A, B>()
        .then(|| unsafe { NonNull::slice_from_raw_parts(place.cast(), place.len()).as_mut() })
}

/// A function's result, with the type that its `impl Trait` has for the caller.
///
/// # Safety
/// `Opaque` is the result of the plain function, on the same arguments.
#[inline(always)]
pub unsafe fn opaque<M: Mode, T: Differentiable, Opaque: Differentiable>(
    pair: Pair<T, M>,
) -> Pair<Opaque, M> {
    if !same::<T, Opaque>() {
        crate::evaluation::fail(format!(
            "an `impl Trait` that stands for `{}` has no derivative; return a `Box<dyn Trait>`",
            std::any::type_name::<Opaque>()
        ));
    }
    // SAFETY: the types differ in lifetimes at most, and by the caller's promise those of `Opaque`
    // are the ones that the value has. The original is not dropped.
    unsafe { std::mem::transmute_copy(&ManuallyDrop::new(pair)) }
}
