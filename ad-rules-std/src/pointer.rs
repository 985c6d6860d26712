//! `Box`, `Rc` and `Arc`.

use std::rc::Rc;
use std::sync::Arc;

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{Maybe, Plain, checked_clone, split_result};

macro_rules! pointers {
    ($($Pointer:ident),*) => {$(
        #[rules]
        impl<T: ?Sized, D: ?Sized> Table<$Pointer<T>, $Pointer<D>> {
            fn as_ref<'a>((value, shadow): (&'a $Pointer<T>, &'a $Pointer<D>)) -> (&'a T, &'a D) {
                (value, shadow)
            }
        }
    )*};
}
pointers!(Box, Rc, Arc);

#[rules]
impl<T: ?Sized, D: ?Sized> Table<Box<T>, Box<D>> {
    fn as_mut<'a>((value, shadow): (&'a mut Box<T>, &'a mut Box<D>)) -> (&'a mut T, &'a mut D) {
        (value, shadow)
    }
}

macro_rules! shared_pointers {
    ($($Pointer:ident),*) => {$(
        #[rules]
        impl<T> Table<$Pointer<T>, ()> {
            #[associated]
            fn new<D>((value, shadow): (T, D)) -> ($Pointer<T>, $Pointer<D>) {
                ($Pointer::new(value), $Pointer::new(shadow))
            }
        }

        // These only read. They have rules because nothing else settles the `T` of their paths.
        #[rules]
        impl<T: ?Sized> Table<$Pointer<T>, ()> {
            #[associated]
            fn strong_count((value, _): (&$Pointer<T>, impl Sized)) -> Plain<usize> {
                ($Pointer::strong_count(value), Flat)
            }
            #[forward]
            fn strong_count<V>(_: &$Pointer<T>) -> (V, NotCompiled<NoRule>) {
                never()
            }

            #[associated]
            fn weak_count((value, _): (&$Pointer<T>, impl Sized)) -> Plain<usize> {
                ($Pointer::weak_count(value), Flat)
            }
            #[forward]
            fn weak_count<V>(_: &$Pointer<T>) -> (V, NotCompiled<NoRule>) {
                never()
            }

            #[associated]
            fn ptr_eq(
                (a, _): (&$Pointer<T>, impl Sized),
                (b, _): (&$Pointer<T>, impl Sized),
            ) -> Plain<bool> {
                ($Pointer::ptr_eq(a, b), Flat)
            }
            #[forward]
            fn ptr_eq<V>(_: &$Pointer<T>, _: &$Pointer<T>) -> (V, NotCompiled<NoRule>) {
                never()
            }
        }

        // A shadow may have other owners than its value has, so the value's count decides.
        #[rules]
        impl<T: Differentiable> Table<$Pointer<T>, ()> {
            #[associated]
            fn make_mut<'a, 'b>(
                (value, shadow): (&'a mut $Pointer<T>, &'b mut $Pointer<Shadow<T, M>>),
            ) -> (&'a mut T, &'b mut Shadow<T, M>)
            where
                T: Clone,
            {
                let original =
                    ($Pointer::strong_count(value) > 1).then(|| Originals::new([&**value]));
                let value = $Pointer::make_mut(value);
                original.inspect(|original| original.check([&*value]));
                let shadow = shared_pointers!(@unshared $Pointer, value, shadow);
                (value, shadow)
            }

            #[associated]
            fn get_mut<'a, 'b>(
                (value, shadow): (&'a mut $Pointer<T>, &'b mut $Pointer<Shadow<T, M>>),
            ) -> Maybe<&'a mut T, &'b mut Shadow<T, M>> {
                let Some(value) = $Pointer::get_mut(value) else { return (None, None) };
                let shadow = shared_pointers!(@unshared $Pointer, value, shadow);
                (Some(value), Some(shadow))
            }

            #[associated]
            fn unwrap_or_clone((value, shadow): Pair<$Pointer<T>, M>) -> Pair<T, M>
            where
                T: Clone,
            {
                let value =
                    $Pointer::try_unwrap(value).unwrap_or_else(|value| checked_clone(&*value));
                shared_pointers!(@owned $Pointer, value, shadow)
            }

            #[associated]
            fn into_inner((value, shadow): Pair<$Pointer<T>, M>) -> Pair<Option<T>, M> {
                let value = $Pointer::into_inner(value);
                value.map(|value| shared_pointers!(@owned $Pointer, value, shadow)).unzip()
            }

            #[associated]
            fn try_unwrap(
                (value, shadow): Pair<$Pointer<T>, M>,
            ) -> Pair<Result<T, $Pointer<T>>, M> {
                split_result(match $Pointer::try_unwrap(value) {
                    Ok(value) => Ok(shared_pointers!(@owned $Pointer, value, shadow)),
                    Err(value) => Err((value, shadow)),
                })
            }

            // These are not compiled. Their signatures settle the `T` that a path leaves out.
            #[forward]
            fn make_mut<V>(_: &mut $Pointer<T>) -> (V, NotCompiled<NoRule>) {
                never()
            }
            #[forward]
            fn get_mut<V>(_: &mut $Pointer<T>) -> (V, NotCompiled<NoRule>) {
                never()
            }
            #[forward]
            fn unwrap_or_clone<V>(_: $Pointer<T>) -> (V, NotCompiled<NoRule>) {
                never()
            }
            #[forward]
            fn into_inner<V>(_: $Pointer<T>) -> (V, NotCompiled<NoRule>) {
                never()
            }
            #[forward]
            fn try_unwrap<V>(_: $Pointer<T>) -> (V, NotCompiled<NoRule>) {
                never()
            }
        }
    )*};
    (@unshared $Pointer:ident, $value:ident, $shadow:ident) => {{
        if $Pointer::get_mut($shadow).is_none() {
            *$shadow = $Pointer::new(T::__clone_shadow::<M>($value, $shadow));
        }
        $Pointer::get_mut($shadow).expect("it has one owner")
    }};
    (@owned $Pointer:ident, $value:expr, $shadow:ident) => {{
        let value = $value;
        let shadow = $Pointer::try_unwrap($shadow);
        let shadow = shadow.unwrap_or_else(|shared| T::__clone_shadow::<M>(&value, &shared));
        (value, shadow)
    }};
}
shared_pointers!(Rc, Arc);
