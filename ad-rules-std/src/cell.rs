//! `Cell`, `RefCell` and their guards.

use std::cell::{BorrowError, BorrowMutError, Cell, Ref, RefCell, RefMut};

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{Either, Unit, split_result};

/// A borrow of a cell, with that of its shadow.
type Lent<'a, C, D> = (&'a C, &'a CellShadow<D>);

macro_rules! cells {
    ($($Cell:ident, $replace:ident;)*) => {$(
        fn $replace<M: Mode, T: Differentiable>(
            (cell, shadows): Lent<'_, $Cell<T>, Shadow<T, M>>,
            (value, shadow): Pair<T, M>,
        ) -> Pair<T, M> {
            let old = cell.replace(value);
            let shadow = cell.peek(|new| shadows.replace::<M, T>(&old, new, shadow));
            (old, shadow)
        }

        #[rules]
        impl<T: Differentiable> Table<$Cell<T>, ()> {
            #[associated]
            fn new((value, shadow): Pair<T, M>) -> Pair<$Cell<T>, M> {
                let shadow = CellShadow::new(&value, shadow);
                ($Cell::new(value), shadow)
            }
        }

        #[rules]
        impl<T: Differentiable<Shadow<M> = D>, D: Carrier> Table<$Cell<T>, CellShadow<D>> {
            fn replace(cell: (&$Cell<T>, &CellShadow<D>), new: (T, D)) -> (T, D) {
                $replace::<M, T>(cell, new)
            }

            fn take(cell: (&$Cell<T>, &CellShadow<D>)) -> (T, D)
            where
                T: Default,
            {
                $replace::<M, T>(cell, constant::<T, M>(T::default()))
            }

            fn swap(
                (a, da): (&$Cell<T>, &CellShadow<D>),
                (b, db): (&$Cell<T>, &CellShadow<D>),
            ) -> Unit {
                a.swap(b);
                if !std::ptr::eq(a, b) {
                    a.peek(|now_a| b.peek(|now_b| {
                        let held = now_a.__shadow::<M>(&mut Zeros);
                        let from_a = da.replace::<M, T>(now_b, now_a, held);
                        let from_b = db.replace::<M, T>(now_a, now_b, from_a);
                        da.replace::<M, T>(now_a, now_a, from_b);
                    }));
                }
                ((), ())
            }

            fn get_mut<'a, 'b>(
                (cell, shadow): (&'a mut $Cell<T>, &'b mut CellShadow<D>),
            ) -> (&'a mut T, &'b mut D) {
                let value = cell.get_mut();
                let shadow = shadow.get_mut::<M, T>(value);
                (value, shadow)
            }

            fn into_inner((cell, shadow): ($Cell<T>, CellShadow<D>)) -> (T, D) {
                let value = cell.into_inner();
                let shadow = shadow.into_inner::<M, T>(&value);
                (value, shadow)
            }
        }
    )*};
}
cells! {
    Cell, replace_in_cell;
    RefCell, replace_in_ref_cell;
}

fn get<M: Mode, T: Differentiable + Copy>(
    (cell, shadow): Lent<'_, Cell<T>, Shadow<T, M>>,
) -> Pair<T, M> {
    let value = cell.get();
    (value, value.__clone_shadow::<M>(&shadow.read::<M, T>(&value)))
}

#[rules]
impl<T: Differentiable<Shadow<M> = D>, D: Carrier> Table<Cell<T>, CellShadow<D>> {
    fn get(cell: (&Cell<T>, &CellShadow<D>)) -> (T, D)
    where
        T: Copy,
    {
        get::<M, T>(cell)
    }

    fn set(cell: (&Cell<T>, &CellShadow<D>), new: (T, D)) -> Unit {
        replace_in_cell::<M, T>(cell, new);
        ((), ())
    }

    fn update(
        cell: (&Cell<T>, &CellShadow<D>),
        (_, f): (impl FnOnce(T) -> T, impl FnOnce(((T, D),)) -> (T, D)),
    ) -> Unit
    where
        T: Copy,
    {
        replace_in_cell::<M, T>(cell, f((get::<M, T>(cell),)));
        ((), ())
    }
}

fn reading<'a, M: Mode, T: Differentiable>(
    guard: Ref<'a, T>,
    shadow: &'a CellShadow<Shadow<T, M>>,
) -> Pair<Ref<'a, T>, M> {
    let shadow = shadow.read::<M, T>(&guard);
    (guard, shadow)
}

fn writing<'a, M: Mode, T: Differentiable>(
    guard: RefMut<'a, T>,
    (cell, shadow): Lent<'a, RefCell<T>, Shadow<T, M>>,
) -> Pair<RefMut<'a, T>, M> {
    let shadow = shadow.write::<M, T>(cell, &guard);
    (guard, shadow)
}

#[rules]
impl<T: Differentiable<Shadow<M> = D>, D: Carrier> Table<RefCell<T>, CellShadow<D>> {
    fn borrow<'a>(
        (cell, shadow): (&'a RefCell<T>, &'a CellShadow<D>),
    ) -> (Ref<'a, T>, RefShadow<'a, D>) {
        reading::<M, T>(cell.borrow(), shadow)
    }

    fn borrow_mut<'a>(
        cell: (&'a RefCell<T>, &'a CellShadow<D>),
    ) -> (RefMut<'a, T>, RefMutShadow<'a, D>) {
        writing::<M, T>(cell.0.borrow_mut(), cell)
    }

    fn try_borrow<'a>(
        (cell, shadow): (&'a RefCell<T>, &'a CellShadow<D>),
    ) -> Either<Ref<'a, T>, RefShadow<'a, D>, BorrowError, Flat> {
        let attempt = cell.try_borrow().map_err(|error| (error, Flat));
        split_result(attempt.map(|guard| reading::<M, T>(guard, shadow)))
    }

    fn try_borrow_mut<'a>(
        cell: (&'a RefCell<T>, &'a CellShadow<D>),
    ) -> Either<RefMut<'a, T>, RefMutShadow<'a, D>, BorrowMutError, Flat> {
        let attempt = cell.0.try_borrow_mut().map_err(|error| (error, Flat));
        split_result(attempt.map(|guard| writing::<M, T>(guard, cell)))
    }

    fn replace_with(
        cell: (&RefCell<T>, &CellShadow<D>),
        (_, f): (impl FnOnce(&mut T) -> T, impl FnOnce(((&mut T, &mut D),)) -> (T, D)),
    ) -> (T, D) {
        let (mut value, mut shadow) = writing::<M, T>(cell.0.borrow_mut(), cell);
        let (new, d) = f(((&mut *value, &mut *shadow),));
        (std::mem::replace(&mut *value, new), std::mem::replace(&mut *shadow, d))
    }
}
