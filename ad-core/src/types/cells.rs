//! `Cell`, `RefCell` and their guards.
//!
//! A cell can be written through any path to it, so its shadow is only good if it is the only one
//! and sees every write. Two checks make sure of that. A cell that is borrowed from a constant gets
//! a shadow with no contents, which refuses derivatives. Any other shadow keeps a digest of its
//! value's floats, which shows a write that plain code made.
#![allow(unsafe_code)]

use std::any::type_name;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::ops::{Deref, DerefMut};

use crate::evaluation::{self, fail};
use crate::general::{Carrier, Class, Constant, Mode, Reach, Seeds, Tracked, Zeros, out_of_step};
use crate::rules::{FloatFree, Owned, Step};
use crate::types::{Halt, Search, Shadow, Writer};
use crate::{Differentiable, Mismatch, Pointee, erased};

/// The shadow of a cell whose value has the shadow `D`.
pub struct CellShadow<D> {
    /// `None` if the cell is constant, or cannot hold floats.
    contents: Option<RefCell<D>>,
    /// That of the value when it was last written; `None` after a `&mut` to it was given out.
    digest: Cell<Option<u64>>,
}

fn may_hold_floats<D: Carrier + ?Sized>() -> bool {
    !erased::same::<<D::Class as Class>::Shared, Constant>()
}

fn digest<T: Differentiable>(value: &T) -> u64 {
    let mut digest = 0;
    value.__digest(true, &mut digest);
    digest
}

#[cold]
fn constant_cell<T: ?Sized>() -> ! {
    fail(format!(
        "an active `{}` is stored in a cell that is reached from a constant; make its owner a \
         `let mut` variable of the differentiated code, or wrap the value in `stop_gradient`",
        type_name::<T>()
    ))
}

fn require_constant<T: Differentiable, M: Mode>(value: &T, shadow: &Shadow<T, M>) {
    value.__read::<M>(shadow, &mut |_, float| {
        if !float.is_zero() {
            constant_cell::<T>()
        }
    });
}

impl<D: Carrier> CellShadow<D> {
    fn constant() -> Self {
        Self { contents: None, digest: Cell::new(None) }
    }

    /// The shadow of a new cell.
    pub fn new<T: Differentiable>(value: &T, shadow: D) -> Self {
        if !may_hold_floats::<D>() {
            return Self::constant();
        }
        Self { contents: Some(RefCell::new(shadow)), digest: Cell::new(Some(digest(value))) }
    }

    /// The contents, once `value` is known to be what they belong to.
    fn checked<T: Differentiable>(&self, value: &T) -> Option<&RefCell<D>> {
        let contents = self.contents.as_ref()?;
        let now = digest(value);
        if self.digest.replace(Some(now)).is_some_and(|before| before != now) {
            fail(format!(
                "a `{}` in a cell was changed by code with no derivative; mark that code \
                 `#[differentiable]`, or the cell `#[ad(skip)]`",
                type_name::<T>()
            ));
        }
        Some(contents)
    }

    /// The shadow of a shared borrow of the cell's value.
    pub fn read<'a, M: Mode, T>(&'a self, value: &T) -> RefShadow<'a, D>
    where
        T: Differentiable<Shadow<M> = D>,
    {
        match self.checked(value) {
            Some(contents) => {
                RefShadow::Borrowed(contents.try_borrow().unwrap_or_else(|_| out_of_step()))
            }
            None => RefShadow::Zero(evaluation::lasting_zero::<T, M>(value)),
        }
    }

    /// The shadow of `guard`, which borrows `cell`.
    pub fn write<'a, M: Mode, T>(&'a self, cell: &'a RefCell<T>, guard: &T) -> RefMutShadow<'a, D>
    where
        T: Differentiable<Shadow<M> = D>,
    {
        let target = match self.checked(guard) {
            Some(contents) => {
                Target::Borrowed(contents.try_borrow_mut().unwrap_or_else(|_| out_of_step()))
            }
            None => Target::Scratch(Box::new(guard.__shadow::<M>(&mut Zeros))),
        };
        let finish = move |shadow: &D| {
            // SAFETY: the value's guard ends in the same scope as its shadow, or has ended. Either
            // way no borrow from it is used again.
            let value = unsafe { &*cell.as_ptr() };
            match self.contents {
                Some(_) => self.digest.set(Some(digest(value))),
                None => require_constant::<T, M>(value, shadow),
            }
        };
        RefMutShadow { target, finish: may_hold_floats::<D>().then(|| Box::new(finish) as _) }
    }

    /// Takes the shadow of `new`, which replaces `old` in the cell, and gives that of `old`.
    pub fn replace<M: Mode, T>(&self, old: &T, new: &T, shadow: D) -> D
    where
        T: Differentiable<Shadow<M> = D>,
    {
        let Some(contents) = self.checked(old) else {
            require_constant::<T, M>(new, &shadow);
            return old.__shadow::<M>(&mut Zeros);
        };
        self.digest.set(Some(digest(new)));
        std::mem::replace(&mut contents.try_borrow_mut().unwrap_or_else(|_| out_of_step()), shadow)
    }

    /// The shadow of the value of a cell that has no other borrow.
    pub fn get_mut<M: Mode, T: Differentiable<Shadow<M> = D>>(&mut self, value: &T) -> &mut D {
        if self.checked(value).is_none() {
            let zero = value.__shadow::<M>(&mut Zeros);
            if !may_hold_floats::<D>() {
                return evaluation::keep(Box::new(zero));
            }
            self.contents = Some(RefCell::new(zero));
        }
        self.digest.set(None);
        self.contents.as_mut().expect("it has been filled").get_mut()
    }

    /// The shadow of the value of a cell that is taken apart.
    pub fn into_inner<M: Mode, T: Differentiable<Shadow<M> = D>>(self, value: &T) -> D {
        self.checked(value);
        self.contents.map_or_else(|| value.__shadow::<M>(&mut Zeros), RefCell::into_inner)
    }
}

/// `Cell` or `RefCell`.
pub trait Shareable<T> {
    /// Shows the value to `visit`, which must run none of the user's code.
    fn peek<R>(&self, visit: impl FnOnce(&T) -> R) -> R;
}

impl<T> Shareable<T> for Cell<T> {
    fn peek<R>(&self, visit: impl FnOnce(&T) -> R) -> R {
        // SAFETY: the cell is not `Sync`, and every `visit` only walks values and shadows, so
        // nothing sets it meanwhile.
        visit(unsafe { &*self.as_ptr() })
    }
}

impl<T> Shareable<T> for RefCell<T> {
    fn peek<R>(&self, visit: impl FnOnce(&T) -> R) -> R {
        visit(&self.try_borrow().unwrap_or_else(|_| {
            fail(format!(
                "a `RefCell<{}>` is needed as a whole while it is mutably borrowed; end the borrow \
                 first",
                type_name::<T>()
            ))
        }))
    }
}

macro_rules! cells {
    ($($Cell:ident),*) => {$(
        impl<T: FloatFree> FloatFree for $Cell<T> {}

        impl<T: Differentiable> Differentiable for $Cell<T> {
            type Tangent = Box<T::Tangent>;
            type Shadow<M: Mode> = CellShadow<T::Shadow<M>>;
            type Lite = ();
            fn zero_tangent(&self) -> Self::Tangent {
                Box::new(self.peek(T::zero_tangent))
            }
            fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
                self.peek(|value| value.__reset(tangent))
            }
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
                if seeds.all_zero() && evaluation::is_lending() {
                    return CellShadow::constant();
                }
                evaluation::spoil();
                self.peek(|value| CellShadow::new(value, value.__shadow(seeds)))
            }
            fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                self.peek(|value| {
                    CellShadow::new(value, value.__clone_shadow::<M>(&shadow.read::<M, T>(value)))
                })
            }
            fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
                self.peek(|value| value.__read::<M>(&shadow.read::<M, T>(value), visit));
            }
            fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                self.get_mut().__write(visit)
            }
            fn __shape(&self, shape: &mut Vec<usize>) {
                if !evaluation::is_lending() {
                    self.peek(|value| value.__shape(shape));
                }
            }
            fn __fixed_shape() -> bool {
                T::__fixed_shape()
            }
            // It is shared and can be written, so it counts as both kinds of reference.
            fn __holds(_: Search) -> bool {
                true
            }
        }
    )*};
}
cells!(Cell, RefCell);

impl<D: Tracked> Tracked for CellShadow<D> {}

impl<D: Carrier> Carrier for CellShadow<D> {
    type Class = <D::Class as Class>::Shared;
}

/// The shadow of a `Ref`.
pub enum RefShadow<'a, D: ?Sized> {
    /// From the shadow of the cell.
    Borrowed(Ref<'a, D>),
    /// That of a constant.
    Zero(&'a D),
}

impl<D: ?Sized> RefShadow<'_, D> {
    fn duplicate(&self) -> Self {
        match self {
            Self::Borrowed(guard) => Self::Borrowed(Ref::clone(guard)),
            Self::Zero(zero) => Self::Zero(zero),
        }
    }
}

impl<D: ?Sized> Deref for RefShadow<'_, D> {
    type Target = D;
    fn deref(&self) -> &D {
        match self {
            Self::Borrowed(guard) => guard,
            Self::Zero(zero) => zero,
        }
    }
}

enum Target<'a, D: ?Sized> {
    Borrowed(RefMut<'a, D>),
    Scratch(Box<D>),
}

type Finish<'a, D> = Box<dyn FnOnce(&D) + 'a>;

/// The shadow of a `RefMut`.
pub struct RefMutShadow<'a, D: ?Sized> {
    target: Target<'a, D>,
    /// Takes stock of what was written.
    finish: Option<Finish<'a, D>>,
}

impl<D: ?Sized> Deref for RefMutShadow<'_, D> {
    type Target = D;
    fn deref(&self) -> &D {
        match &self.target {
            Target::Borrowed(guard) => guard,
            Target::Scratch(scratch) => scratch,
        }
    }
}

impl<D: ?Sized> DerefMut for RefMutShadow<'_, D> {
    fn deref_mut(&mut self) -> &mut D {
        match &mut self.target {
            Target::Borrowed(guard) => guard,
            Target::Scratch(scratch) => scratch,
        }
    }
}

impl<D: ?Sized> Drop for RefMutShadow<'_, D> {
    fn drop(&mut self) {
        if let Some(finish) = self.finish.take().filter(|_| !std::thread::panicking()) {
            finish(self);
        }
    }
}

macro_rules! guards {
    ($($Guard:ident, $Shadow:ident, $class:ident, |$value:ident, $seeds:ident| $new:expr,
       |$shadow:pat_param| $clone:expr;)*) => {$(
        impl<T: FloatFree + ?Sized> FloatFree for $Guard<'_, T> {}

        impl<'a, T: Pointee + ?Sized> Differentiable for $Guard<'a, T> {
            type Tangent = Box<T::Tangent>;
            type Shadow<M: Mode> = $Shadow<'a, T::Shadow<M>>;
            type Lite = ();
            fn zero_tangent(&self) -> Self::Tangent {
                Box::new(T::pointee_zero_tangent(self))
            }
            fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
                T::pointee_reset(self, tangent)
            }
            fn __shadow<M: Mode>(&self, $seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
                let $value: &T = self;
                $new
            }
            fn __clone_shadow<M: Mode>(&self, $shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                $clone
            }
            fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
                T::pointee_read::<M>(self, shadow, visit);
            }
            fn __shape(&self, shape: &mut Vec<usize>) {
                T::pointee_shape(self, shape);
            }
            fn __len(&self) -> usize {
                T::pointee_len(self)
            }
            fn __fixed_shape() -> bool {
                false
            }
            fn __holds(_: Search) -> bool {
                true
            }
        }

        impl<D: Tracked + ?Sized> Tracked for $Shadow<'_, D> {}

        impl<D: Carrier + ?Sized> Carrier for $Shadow<'_, D> {
            type Class = <D::Class as Class>::$class;
        }

        impl<T: ?Sized, D: ?Sized> Step<$Guard<'_, T>> for $Shadow<'_, D> {
            type Source = Owned;
            type Value = T;
            type Shadow = D;
            type PassedValue = T;
            type PassedShadow = D;
        }

        impl<T: Reach> Reach for $Guard<'_, T> {
            type Target = T::Target;
            fn __reach(&self) -> &T::Target {
                T::__reach(self)
            }
        }
    )*};
}
guards! {
    Ref, RefShadow, Shared,
        |value, seeds| RefShadow::Zero(match seeds.all_zero() {
            true => evaluation::lasting_zero::<T, M>(value),
            false => evaluation::keep(value.pointee_shadow(seeds)),
        }),
        |shadow| shadow.duplicate();
    RefMut, RefMutShadow, Unique,
        |value, seeds| {
            // Nothing could check what is written through a guard that plain code made.
            if seeds.all_zero() && !evaluation::is_lending() && may_hold_floats::<T::Shadow<M>>() {
                constant_cell::<T>()
            }
            RefMutShadow { target: Target::Scratch(value.pointee_shadow(seeds)), finish: None }
        },
        |_| out_of_step();
}
