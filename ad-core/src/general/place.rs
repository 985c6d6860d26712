//! Indexing and dereferencing of shadows, in Rust's own place syntax.

use std::ops::{Index, IndexMut};
use std::rc::Rc;
use std::slice::SliceIndex;
use std::sync::Arc;

use super::{Flat, Inert, out_of_step};

/// An index for a shadow. It brings the indexed value, which a user's `Index` reads.
pub struct At<'a, B: ?Sized, I>(pub &'a B, pub I);

/// Gives a shadow the index that its value gets.
#[inline(always)]
pub fn at<'a, B: ?Sized, I: Clone>(base: &'a B, index: &I) -> At<'a, B, I> {
    At(base, index.clone())
}

macro_rules! sequences {
    ($($type:ty),*) => {$(
        impl<D, B: ?Sized, I: SliceIndex<[D]>> Index<At<'_, B, I>> for $type {
            type Output = I::Output;
            #[inline(always)]
            fn index(&self, at: At<'_, B, I>) -> &I::Output {
                &self[at.1]
            }
        }

        impl<D, B: ?Sized, I: SliceIndex<[D]>> IndexMut<At<'_, B, I>> for $type {
            #[inline(always)]
            fn index_mut(&mut self, at: At<'_, B, I>) -> &mut I::Output {
                &mut self[at.1]
            }
        }
    )*};
}
sequences!([D], Vec<D>);

impl<I> Index<I> for Flat {
    type Output = Flat;
    fn index(&self, _: I) -> &Flat {
        self
    }
}

impl<I> IndexMut<I> for Flat {
    fn index_mut(&mut self, _: I) -> &mut Flat {
        self
    }
}

impl<T: Index<I> + ?Sized, B: ?Sized, I> Index<At<'_, B, I>> for Inert<T> {
    type Output = T::Output;
    fn index(&self, _: At<'_, B, I>) -> &T::Output {
        out_of_step()
    }
}

impl<T: IndexMut<I> + ?Sized, B: ?Sized, I> IndexMut<At<'_, B, I>> for Inert<T> {
    fn index_mut(&mut self, _: At<'_, B, I>) -> &mut T::Output {
        out_of_step()
    }
}

/// `#[differentiable]` on `impl Index`: the same path, followed through the shadow `D`.
#[diagnostic::on_unimplemented(
    message = "indexing `{Self}` has no derivative rule",
    note = "add `#[differentiable]` to its `impl Index`"
)]
pub trait IndexRule<M, I, D> {
    /// The shadow of an entry.
    type Entry: ?Sized;
    /// The shadow of `self[index]`.
    fn shadow<'a>(&self, shadow: &'a D, index: I) -> &'a Self::Entry;
}

/// `#[differentiable]` on `impl IndexMut`.
#[diagnostic::on_unimplemented(
    message = "assigning to an index of `{Self}` has no derivative rule",
    note = "add `#[differentiable]` to its `impl IndexMut`"
)]
pub trait IndexMutRule<M, I, D>: IndexRule<M, I, D> {
    /// The shadow of `self[index]`.
    fn shadow_mut<'a>(&self, shadow: &'a mut D, index: I) -> &'a mut Self::Entry;
}

/// `#[differentiable]` on `impl Deref`, for the shadow `D`.
pub trait DerefRule<M, D> {
    /// The target.
    type Value: ?Sized;
    /// Its shadow.
    type Shadow: ?Sized;
    /// The shadow of `**self`.
    fn shadow(shadow: &D) -> &Self::Shadow;
}

/// `#[differentiable]` on `impl DerefMut`.
pub trait DerefMutRule<M, D>: DerefRule<M, D> {
    /// The shadow of `**self`.
    fn shadow_mut(shadow: &mut D) -> &mut Self::Shadow;
}

/// Finds a derived type behind the pointers that indexing looks through.
pub trait Reach {
    /// The derived type.
    type Target;
    /// Finds it.
    fn __reach(&self) -> &Self::Target;
}

macro_rules! reach {
    ($($pointer:ty),*) => {$(
        impl<T: Reach> Reach for $pointer {
            type Target = T::Target;
            #[inline(always)]
            fn __reach(&self) -> &T::Target {
                T::__reach(self)
            }
        }
    )*};
}
reach!(&T, &mut T, Box<T>, Rc<T>, Arc<T>);
