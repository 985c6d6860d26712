//! `Option`, and the methods of `bool` and `Ordering` that take a closure or give an option.

use std::cmp::Ordering;
use std::ops::{Deref, DerefMut};
use std::option::IntoIter;

use ad_core::__private::*;
use ad_macros::rules;

use crate::iterator::Items;
use crate::pair::*;
use crate::pullbacks::{Defaulted, Replaced, Rewrapped, Wrapped};

mirrored! { [T, D] Option<T>, Option<D>, []
    unwrap() -> T, D;
    unwrap_or(; default: (T, D)) -> T, D
        => Defaulted = |option| Defaulted(option.is_some());
    or(; other: Maybe<T, D>) -> Option<T>, Option<D>;
    xor(; other: Maybe<T, D>) -> Option<T>, Option<D>;
}
mirrored! { [T, D] Option<T>, Option<D>, [&]
    as_ref() -> Option<&'a T>, Option<&'b D>
        => Reborrowed = |_| Reborrowed;
    as_slice() -> &'a [T], &'b [D];
}
mirrored! { [T, D] Option<T>, Option<D>, [&mut]
    as_mut() -> Option<&'a mut T>, Option<&'b mut D>
        => Reborrowed = |_| Reborrowed;
    as_mut_slice() -> &'a mut [T], &'b mut [D];
    take() -> Option<T>, Option<D>
        => Replaced = |_| Replaced;
    replace(; new: (T, D)) -> Option<T>, Option<D>;
    insert(; new: (T, D)) -> &'a mut T, &'b mut D;
    get_or_insert(; new: (T, D)) -> &'a mut T, &'b mut D;
}
mirrored! { [T, D] Option<Option<T>>, Option<Option<D>>, []
    flatten() -> Option<T>, Option<D>;
}
mirrored! { [T, D, U, E] Option<(T, U)>, Option<(D, E)>, []
    unzip() -> (Option<T>, Option<U>), (Option<D>, Option<E>);
}
mirrored! { [T, D, E, F] Option<Result<T, E>>, Option<Result<D, F>>, []
    transpose() -> Result<Option<T>, E>, Result<Option<D>, F>;
}
// `Step` keeps to std's pointers, whose shadows deref as they do.
mirrored! { [T: Deref, D: Deref + Step<T>] Option<T>, Option<D>, [&]
    as_deref() -> Option<&'a T::Target>, Option<&'b D::Target>;
}
mirrored! { [T: DerefMut, D: DerefMut + Step<T>] Option<T>, Option<D>, [&mut]
    as_deref_mut() -> Option<&'a mut T::Target>, Option<&'b mut D::Target>;
}

#[rules]
impl<T, D> Table<Option<T>, Option<D>> {
    fn expect(option: Maybe<T, D>, (message, _): (&str, impl Sized)) -> (T, D) {
        joined(option).expect(message)
    }

    fn ok_or<E, F>(option: Maybe<T, D>, error: (E, F)) -> Either<T, D, E, F> {
        split_result(joined(option).ok_or(error))
    }

    #[forward]
    fn ok_or<E>(option: Option<T>, error: E) -> (Result<T, E>, Rewrapped) {
        let saved = Rewrapped(option.is_some());
        (option.ok_or(error), saved)
    }
    fn and<U, E>((value, shadow): Maybe<T, D>, (other, d): Maybe<U, E>) -> Maybe<U, E> {
        (value.and(other), shadow.and(d))
    }

    fn zip<U, E>((value, shadow): Maybe<T, D>, (other, d): Maybe<U, E>) -> Maybe<(T, U), (D, E)> {
        (value.zip(other), shadow.zip(d))
    }

    fn iter<'a, 'b>(
        (value, shadow): (&'a Option<T>, &'b Option<D>),
    ) -> Items<IntoIter<(&'a T, &'b D)>> {
        paired(value.as_ref().zip(shadow.as_ref()).into_iter())
    }

    fn iter_mut<'a, 'b>(
        (value, shadow): (&'a mut Option<T>, &'b mut Option<D>),
    ) -> Items<IntoIter<(&'a mut T, &'b mut D)>> {
        paired(value.as_mut().zip(shadow.as_mut()).into_iter())
    }

    fn or_else(
        option: Maybe<T, D>,
        (_, f): (impl FnOnce() -> Option<T>, impl FnOnce(()) -> Maybe<T, D>),
    ) -> Maybe<T, D> {
        if option.0.is_some() { option } else { f(()) }
    }

    fn get_or_insert_with<'a, 'b>(
        (value, shadow): (&'a mut Option<T>, &'b mut Option<D>),
        (_, f): (impl FnOnce() -> T, impl FnOnce(()) -> (T, D)),
    ) -> (&'a mut T, &'b mut D) {
        let (new, d) = joined((value.take(), shadow.take())).unwrap_or_else(|| f(()));
        (value.insert(new), shadow.insert(d))
    }

    fn take_if(
        (value, shadow): (&mut Option<T>, &mut Option<D>),
        (_, f): (impl FnOnce(&mut T) -> bool, impl FnOnce(((&mut T, &mut D),)) -> Plain<bool>),
    ) -> Maybe<T, D> {
        let taken = value.as_mut().zip(shadow.as_mut()).is_some_and(|inner| f((inner,)).0);
        if taken { (value.take(), shadow.take()) } else { (None, None) }
    }
}

#[rules]
impl<T: Differentiable<Shadow<M> = D> + Default, D> Table<Option<T>, Option<D>> {
    fn unwrap_or_default(option: Maybe<T, D>) -> (T, D) {
        joined(option).unwrap_or_else(|| constant::<T, M>(T::default()))
    }

    fn get_or_insert_default<'a, 'b>(
        (value, shadow): (&'a mut Option<T>, &'b mut Option<D>),
    ) -> (&'a mut T, &'b mut D) {
        let value = value.get_or_insert_default();
        let shadow = shadow.get_or_insert_with(|| T::__shadow::<M>(value, &mut Zeros));
        (value, shadow)
    }
}

macro_rules! copies {
    ($($name:ident: $Bound:ident $($mut:ident)?),*) => {$(
        #[rules]
        impl<'a, 'b, T: Differentiable<Shadow<M> = D> + $Bound, D>
            Table<Option<&'a $($mut)? T>, Option<&'b $($mut)? D>>
        {
            fn $name(option: Maybe<&'a $($mut)? T, &'b $($mut)? D>) -> Maybe<T, D> {
                joined(option).map(|(value, shadow)| cloned::<M, T>((value, shadow))).unzip()
            }
            #[forward]
            fn $name(option: Option<&'a $($mut)? T>) -> (Option<T>, Copied) {
                (option.map(|value| checked_clone::<T>(value)), Copied)
            }
        }
    )*};
}
copies!(copied: Copy, cloned: Clone, copied: Copy mut, cloned: Clone mut);

/// The shadow of an `Option<T>`. A constant with no tangent type can still be given a closure.
pub trait OptionShadow<T> {
    type Inner;
    fn join(option: (Option<T>, Self)) -> Option<(T, Self::Inner)>;
}

impl<T, D> OptionShadow<T> for Option<D> {
    type Inner = D;
    #[inline]
    fn join(option: Maybe<T, D>) -> Option<(T, D)> {
        joined(option)
    }
}

impl<T> OptionShadow<T> for Inert<Option<T>> {
    type Inner = Inert<T>;
    #[inline]
    fn join((option, _): (Option<T>, Self)) -> Option<(T, Inert<T>)> {
        option.map(|value| (value, Inert::NEW))
    }
}

#[rules]
impl<T, D, S: OptionShadow<T, Inner = D>> Table<Option<T>, S> {
    fn map<U, E>(
        option: (Option<T>, S),
        (_, f): (impl FnOnce(T) -> U, impl FnOnce(((T, D),)) -> (U, E)),
    ) -> Maybe<U, E> {
        S::join(option).map(|inner| f((inner,))).unzip()
    }

    fn map_or<U, E>(
        option: (Option<T>, S),
        default: (U, E),
        (_, f): (impl FnOnce(T) -> U, impl FnOnce(((T, D),)) -> (U, E)),
    ) -> (U, E) {
        S::join(option).map_or(default, |inner| f((inner,)))
    }

    fn map_or_else<U, E>(
        option: (Option<T>, S),
        (_, default): (impl FnOnce() -> U, impl FnOnce(()) -> (U, E)),
        (_, f): (impl FnOnce(T) -> U, impl FnOnce(((T, D),)) -> (U, E)),
    ) -> (U, E) {
        S::join(option).map_or_else(|| default(()), |inner| f((inner,)))
    }

    fn and_then<U, E>(
        option: (Option<T>, S),
        (_, f): (impl FnOnce(T) -> Option<U>, impl FnOnce(((T, D),)) -> Maybe<U, E>),
    ) -> Maybe<U, E> {
        S::join(option).map_or((None, None), |inner| f((inner,)))
    }

    fn unwrap_or_else(
        option: (Option<T>, S),
        (_, f): (impl FnOnce() -> T, impl FnOnce(()) -> (T, D)),
    ) -> (T, D) {
        S::join(option).unwrap_or_else(|| f(()))
    }

    fn ok_or_else<E, F>(
        option: (Option<T>, S),
        (_, f): (impl FnOnce() -> E, impl FnOnce(()) -> (E, F)),
    ) -> Either<T, D, E, F> {
        split_result(S::join(option).ok_or_else(|| f(())))
    }

    fn filter(
        option: (Option<T>, S),
        (_, f): (impl FnOnce(&T) -> bool, impl FnOnce(((&T, &D),)) -> Plain<bool>),
    ) -> Maybe<T, D> {
        S::join(option).filter(|inner| f((borrowed(inner),)).0).unzip()
    }

    fn inspect(
        option: (Option<T>, S),
        (_, f): (impl FnOnce(&T), impl FnOnce(((&T, &D),)) -> Unit),
    ) -> Maybe<T, D> {
        S::join(option).inspect(|inner| f((borrowed(inner),)).0).unzip()
    }

    fn is_some_and(
        option: (Option<T>, S),
        (_, f): (impl FnOnce(T) -> bool, impl FnOnce(((T, D),)) -> Plain<bool>),
    ) -> Plain<bool> {
        (S::join(option).is_some_and(|inner| f((inner,)).0), Flat)
    }

    fn is_none_or(
        option: (Option<T>, S),
        (_, f): (impl FnOnce(T) -> bool, impl FnOnce(((T, D),)) -> Plain<bool>),
    ) -> Plain<bool> {
        (S::join(option).is_none_or(|inner| f((inner,)).0), Flat)
    }
}

#[rules]
impl Table<bool, Flat> {
    fn then_some<T, D>((condition, _): Plain<bool>, value: (T, D)) -> Maybe<T, D> {
        condition.then_some(value).unzip()
    }

    #[forward]
    fn then_some<T>(condition: bool, value: T) -> (Option<T>, Wrapped) {
        (condition.then_some(value), Wrapped)
    }
    fn then<T, D>(
        (condition, _): Plain<bool>,
        (_, f): (impl FnOnce() -> T, impl FnOnce(()) -> (T, D)),
    ) -> Maybe<T, D> {
        condition.then(|| f(())).unzip()
    }
}

#[rules]
impl Table<Ordering, Flat> {
    fn then_with(
        (order, _): Plain<Ordering>,
        (_, f): (impl FnOnce() -> Ordering, impl FnOnce(()) -> Plain<Ordering>),
    ) -> Plain<Ordering> {
        (order.then_with(|| f(()).0), Flat)
    }
}
