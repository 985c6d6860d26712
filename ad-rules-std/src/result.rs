//! `Result`.

use std::fmt::Debug;
use std::ops::{Deref, DerefMut};
use std::option::IntoIter;

use ad_core::__private::*;
use ad_macros::rules;

use crate::iterator::Items;
use crate::pair::*;
use crate::pullbacks::{Defaulted, Rewrapped};

mirrored! { [T, D, E, F] Result<T, E>, Result<D, F>, []
    ok() -> Option<T>, Option<D>
        => Rewrapped = |result| Rewrapped(result.is_ok());
    err() -> Option<E>, Option<F>;
    unwrap_or(; default: (T, D)) -> T, D
        => Defaulted = |result| Defaulted(result.is_ok());
}
mirrored! { [T, D, E, F] Result<T, E>, Result<D, F>, [&]
    as_ref() -> Result<&'a T, &'a E>, Result<&'b D, &'b F>;
}
mirrored! { [T, D, E, F] Result<T, E>, Result<D, F>, [&mut]
    as_mut() -> Result<&'a mut T, &'a mut E>, Result<&'b mut D, &'b mut F>;
}
mirrored! { [T, D, E, F] Result<Option<T>, E>, Result<Option<D>, F>, []
    transpose() -> Option<Result<T, E>>, Option<Result<D, F>>;
}
mirrored! { [T, D, E, F] Result<Result<T, E>, E>, Result<Result<D, F>, F>, []
    flatten() -> Result<T, E>, Result<D, F>;
}
// `Step` keeps to std's pointers, whose shadows deref as they do.
mirrored! { [T: Deref, D: Deref + Step<T>, E, F] Result<T, E>, Result<D, F>, [&]
    as_deref() -> Result<&'a T::Target, &'a E>, Result<&'b D::Target, &'b F>;
}
mirrored! { [T: DerefMut, D: DerefMut + Step<T>, E, F] Result<T, E>, Result<D, F>, [&mut]
    as_deref_mut() -> Result<&'a mut T::Target, &'a mut E>, Result<&'b mut D::Target, &'b mut F>;
}

#[rules]
impl<T, D, E, F> Table<Result<T, E>, Result<D, F>> {
    fn unwrap((value, shadow): Either<T, D, E, F>) -> (T, D)
    where
        E: Debug,
    {
        (value.unwrap(), shadow.unwrap_or_else(|_| out_of_step()))
    }

    fn expect((value, shadow): Either<T, D, E, F>, (message, _): (&str, impl Sized)) -> (T, D)
    where
        E: Debug,
    {
        (value.expect(message), shadow.unwrap_or_else(|_| out_of_step()))
    }

    fn unwrap_err((value, shadow): Either<T, D, E, F>) -> (E, F)
    where
        T: Debug,
    {
        (value.unwrap_err(), shadow.err().unwrap_or_else(|| out_of_step()))
    }

    fn expect_err((value, shadow): Either<T, D, E, F>, (message, _): (&str, impl Sized)) -> (E, F)
    where
        T: Debug,
    {
        (value.expect_err(message), shadow.err().unwrap_or_else(|| out_of_step()))
    }

    fn and<U, DU>(result: Either<T, D, E, F>, other: Either<U, DU, E, F>) -> Either<U, DU, E, F> {
        (result.0.and(other.0), result.1.and(other.1))
    }

    fn or<U, DU>(result: Either<T, D, E, F>, other: Either<T, D, U, DU>) -> Either<T, D, U, DU> {
        (result.0.or(other.0), result.1.or(other.1))
    }

    fn iter<'a, 'b>(
        (value, shadow): (&'a Result<T, E>, &'b Result<D, F>),
    ) -> Items<IntoIter<(&'a T, &'b D)>> {
        paired(value.as_ref().ok().zip(shadow.as_ref().ok()).into_iter())
    }

    fn iter_mut<'a, 'b>(
        (value, shadow): (&'a mut Result<T, E>, &'b mut Result<D, F>),
    ) -> Items<IntoIter<(&'a mut T, &'b mut D)>> {
        paired(value.as_mut().ok().zip(shadow.as_mut().ok()).into_iter())
    }

    fn map<U, DU>(
        result: Either<T, D, E, F>,
        (_, f): (impl FnOnce(T) -> U, impl FnOnce(((T, D),)) -> (U, DU)),
    ) -> Either<U, DU, E, F> {
        split_result(joined_result(result).map(|inner| f((inner,))))
    }

    fn map_err<U, DU>(
        result: Either<T, D, E, F>,
        (_, f): (impl FnOnce(E) -> U, impl FnOnce(((E, F),)) -> (U, DU)),
    ) -> Either<T, D, U, DU> {
        split_result(joined_result(result).map_err(|error| f((error,))))
    }

    fn map_or<U, DU>(
        result: Either<T, D, E, F>,
        default: (U, DU),
        (_, f): (impl FnOnce(T) -> U, impl FnOnce(((T, D),)) -> (U, DU)),
    ) -> (U, DU) {
        joined_result(result).map_or(default, |inner| f((inner,)))
    }

    fn map_or_else<U, DU>(
        result: Either<T, D, E, F>,
        (_, default): (impl FnOnce(E) -> U, impl FnOnce(((E, F),)) -> (U, DU)),
        (_, f): (impl FnOnce(T) -> U, impl FnOnce(((T, D),)) -> (U, DU)),
    ) -> (U, DU) {
        joined_result(result).map_or_else(|error| default((error,)), |inner| f((inner,)))
    }

    fn and_then<U, DU>(
        result: Either<T, D, E, F>,
        (_, f): (impl FnOnce(T) -> Result<U, E>, impl FnOnce(((T, D),)) -> Either<U, DU, E, F>),
    ) -> Either<U, DU, E, F> {
        split_result(joined_result(result).and_then(|inner| joined_result(f((inner,)))))
    }

    fn or_else<U, DU>(
        result: Either<T, D, E, F>,
        (_, f): (impl FnOnce(E) -> Result<T, U>, impl FnOnce(((E, F),)) -> Either<T, D, U, DU>),
    ) -> Either<T, D, U, DU> {
        split_result(joined_result(result).or_else(|error| joined_result(f((error,)))))
    }

    fn unwrap_or_else(
        result: Either<T, D, E, F>,
        (_, f): (impl FnOnce(E) -> T, impl FnOnce(((E, F),)) -> (T, D)),
    ) -> (T, D) {
        joined_result(result).unwrap_or_else(|error| f((error,)))
    }

    fn inspect(
        result: Either<T, D, E, F>,
        (_, f): (impl FnOnce(&T), impl FnOnce(((&T, &D),)) -> Unit),
    ) -> Either<T, D, E, F> {
        split_result(joined_result(result).inspect(|inner| f((borrowed(inner),)).0))
    }

    fn inspect_err(
        result: Either<T, D, E, F>,
        (_, f): (impl FnOnce(&E), impl FnOnce(((&E, &F),)) -> Unit),
    ) -> Either<T, D, E, F> {
        split_result(joined_result(result).inspect_err(|error| f((borrowed(error),)).0))
    }

    fn is_ok_and(
        result: Either<T, D, E, F>,
        (_, f): (impl FnOnce(T) -> bool, impl FnOnce(((T, D),)) -> Plain<bool>),
    ) -> Plain<bool> {
        (joined_result(result).is_ok_and(|inner| f((inner,)).0), Flat)
    }

    fn is_err_and(
        result: Either<T, D, E, F>,
        (_, f): (impl FnOnce(E) -> bool, impl FnOnce(((E, F),)) -> Plain<bool>),
    ) -> Plain<bool> {
        (joined_result(result).is_err_and(|error| f((error,)).0), Flat)
    }
}

#[rules]
impl<T: Differentiable<Shadow<M> = D> + Default, D, E, F> Table<Result<T, E>, Result<D, F>> {
    fn unwrap_or_default(result: Either<T, D, E, F>) -> (T, D) {
        joined_result(result).unwrap_or_else(|_| constant::<T, M>(T::default()))
    }
}

macro_rules! copies {
    ($($name:ident: $Bound:ident $($mut:ident)?),*) => {$(
        #[rules]
        impl<'a, 'b, T: Differentiable<Shadow<M> = D> + $Bound, D, E, F>
            Table<Result<&'a $($mut)? T, E>, Result<&'b $($mut)? D, F>>
        {
            fn $name(result: Either<&'a $($mut)? T, &'b $($mut)? D, E, F>) -> Either<T, D, E, F> {
                split_result(joined_result(result).map(|(value, d)| cloned::<M, T>((value, d))))
            }
        }
    )*};
}
copies!(copied: Copy, cloned: Clone, copied: Copy mut, cloned: Clone mut);
