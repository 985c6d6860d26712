//! The rules of `From` among std's containers and pointers.

use std::borrow::Cow;
use std::collections::{BinaryHeap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use super::{CowShadow, Heap, Originals, Pair};
use crate::compiled::{Copied, Flags, NotCompiled, Stack};
use crate::general::Mode;
use crate::rules::{FromRule, NoRule};
use crate::{Differentiable, Pointee};

macro_rules! conversions {
    ($($generics:tt $source:ty => $($target:ty),* $(: $way:ident)?;)*) => {$(
        conversions!(@each $generics $source, [$($way)?] $($target),*);
    )*};
    (@each $generics:tt $source:ty, $way:tt $($target:ty),*) => {$(
        conversions!(@one $generics $source, $way $target);
    )*};
    (@one [$($generics:tt)*] $source:ty, $way:tt $target:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, M: Mode> FromRule<$source, M> for $target {
            type Saved = conversions!(@saved $way);

            conversions!(@forward $way $source);

            #[inline]
            fn general(((value, shadow),): (Pair<$source, M>,)) -> Pair<Self, M> {
                conversions!(@convert $way value shadow)
            }
        }
    };
    // A survey refuses the conversions that `Copied` does not fit.
    (@saved [$(cloned)?]) => { Copied };
    (@saved $way:tt) => { NotCompiled<NoRule> };
    (@forward [cloned] $source:ty) => {
        #[inline]
        fn forward(_: &mut Stack, _: Flags, (source,): ($source,)) -> (Self, Copied) {
            let values: Self = source[..].into();
            Originals::new(&source[..]).check(&values[..]);
            (values, Copied)
        }
    };
    (@forward $way:tt $source:ty) => {};
    (@convert [$(wrapped)?] $value:ident $shadow:ident) => { ($value.into(), $shadow.into()) };
    (@convert [cloned] $value:ident $shadow:ident) => {{
        let (source, values): (&[T], Self) = (&$value[..], $value[..].into());
        Originals::new(source).check(&values[..]);
        (values, source.pointee_clone_shadow::<M>(&$shadow[..]).into())
    }};
    (@convert [borrowed] $value:ident $shadow:ident) => {
        (Cow::Borrowed($value), CowShadow::Borrowed($shadow))
    };
    (@convert [owned] $value:ident $shadow:ident) => {
        (Cow::Owned($value), CowShadow::Owned($shadow))
    };
    (@convert [unlent] $value:ident $shadow:ident) => {{
        let (values, shadows) = match ($value, $shadow) {
            (Cow::Owned(values), CowShadow::Owned(shadows)) => (values, shadows),
            (values, shadows) => FromRule::<&[T], M>::general(((&values, &shadows),)),
        };
        (Vec::into(values), Vec::into(shadows))
    }};
    (@convert [heaped] $value:ident $shadow:ident) => {
        Heap::build($value.into_iter().zip($shadow).collect())
    };
    (@convert [unheaped] $value:ident $shadow:ident) => { $shadow.into_vec::<M, T>($value) };
}
conversions! {
    [T: Differentiable] T => Option<T>: wrapped;
    [T: Differentiable] T => Box<T>, Rc<T>, Arc<T>;
    [T: Pointee + ?Sized] Box<T> => Rc<T>, Arc<T>;
    [T: Differentiable] Vec<T> => VecDeque<T>, Box<[T]>, Rc<[T]>, Arc<[T]>;
    [T: Differentiable] VecDeque<T> => Vec<T>;
    [T: Differentiable] Box<[T]> => Vec<T>;
    [T: Differentiable, const N: usize] [T; N] => Vec<T>, VecDeque<T>, Box<[T]>, Rc<[T]>, Arc<[T]>;
    ['a, T: Differentiable] &'a Option<T> => Option<&'a T>;
    ['a, T: Differentiable] &'a mut Option<T> => Option<&'a mut T>;
    ['a, T: Differentiable + Clone] &'a [T] => Vec<T>, Box<[T]>, Rc<[T]>, Arc<[T]>: cloned;
    ['a, T: Differentiable + Clone] &'a mut [T] => Vec<T>, Box<[T]>, Rc<[T]>, Arc<[T]>: cloned;
    ['a, T: Differentiable + Clone, const N: usize] &'a [T; N] => Vec<T>: cloned;
    ['a, T: Differentiable + Clone, const N: usize] &'a mut [T; N] => Vec<T>: cloned;
    ['a, T: Differentiable + Clone] &'a [T] => Cow<'a, [T]>: borrowed;
    ['a, T: Differentiable + Clone] &'a Vec<T> => Cow<'a, [T]>: borrowed;
    ['a, T: Differentiable + Clone, const N: usize] &'a [T; N] => Cow<'a, [T]>: borrowed;
    ['a, T: Differentiable + Clone] Vec<T> => Cow<'a, [T]>: owned;
    ['a, T: Differentiable + Clone] Cow<'a, [T]> => Vec<T>, Box<[T]>: unlent;
    [T: Differentiable + Ord] Vec<T> => BinaryHeap<T>: heaped;
    [T: Differentiable + Ord, const N: usize] [T; N] => BinaryHeap<T>: heaped;
    [T: Differentiable] BinaryHeap<T> => Vec<T>: unheaped;
}

macro_rules! tuples {
    ($($N:literal $tuple:ty;)*) => {$(
        conversions! {
            [T: Differentiable] [T; $N] => $tuple;
            [T: Differentiable] $tuple => [T; $N];
        }
    )*};
}
tuples! {
    1 (T,);
    2 (T, T);
    3 (T, T, T);
    4 (T, T, T, T);
    5 (T, T, T, T, T);
    6 (T, T, T, T, T, T);
}
