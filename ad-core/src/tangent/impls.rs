//! Std's types as tangents.
#![allow(unsafe_code)] // To uphold the trait's contract, and to fill an array.

use std::mem::MaybeUninit;

use super::{Layout, NoTangent, Tangent, take};
use crate::Mismatch;
use crate::compiled::{ERR, Miss, OK, Route, SOME};

/// The methods that visit two tangents, for a sequence.
macro_rules! entry_by_entry {
    () => {
        #[inline]
        fn __zip(&self, other: &Self, visit: &mut impl FnMut(f64, f64)) -> Result<(), Mismatch> {
            if self.len() != other.len() {
                return Err(Mismatch::new(self.len(), other.len()));
            }
            self.iter().zip(other).enumerate().try_for_each(|(i, (a, b))| {
                a.__zip(b, visit).map_err(|mismatch| mismatch.under(&format!("[{i}]")))
            })
        }
        #[inline]
        fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
            self.iter_mut().zip(other).for_each(|(a, b)| a.__zip_mut(b, visit));
        }
    };
}

macro_rules! constant {
    ($($type:ty = $zero:expr),*) => {$(
        // SAFETY: holds nothing.
        unsafe impl Tangent for $type {
            type Element = NoTangent;
            const LAYOUT: Layout = Layout::Constant;
            const NUMBERS: bool = false;

            crate::__unboxed!();
            #[inline(always)]
            fn __zero() -> Self {
                $zero
            }
            #[inline(always)]
            fn __add(&mut self, _: Self) {}
            #[inline(always)]
            fn __each(&mut self, _: &mut impl FnMut(&mut f64)) {}
            $crate::tangent::no_numbers!();
        }
    )*};
}
constant!(NoTangent = NoTangent);

macro_rules! scalar {
    ($($float:ty),*) => {$(
        // SAFETY: a plain number.
        unsafe impl Tangent for $float {
            type Element = NoTangent;
            const LAYOUT: Layout = Layout::Scalar;

            crate::__unboxed!();
            #[inline(always)]
            fn __zero() -> Self {
                // The optimiser may drop an addition to -0.0, but not one to 0.0.
                -0.0
            }
            #[inline(always)]
            fn __add(&mut self, other: Self) {
                *self += other;
            }
            #[inline(always)]
            fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
                let mut wide = f64::from(*self);
                visit(&mut wide);
                *self = wide as $float;
            }
            #[inline]
            fn __zip(
                &self,
                other: &Self,
                visit: &mut impl FnMut(f64, f64)
            ) -> Result<(), Mismatch> {
                visit(f64::from(*self), f64::from(*other));
                Ok(())
            }
            #[inline]
            fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
                self.__each(&mut |own| visit(own, f64::from(*other)));
            }
        }
    )*};
}
scalar!(f32, f64);

// SAFETY: owns entries that are tangents.
unsafe impl<T: Tangent> Tangent for Vec<T> {
    type Element = T;
    type Bare = Self;
    type Fixed = [T];
    const LAYOUT: Layout = Layout::Sequence;
    const NUMBERS: bool = T::NUMBERS;

    #[inline(always)]
    fn __bare(&mut self) -> &mut Self {
        self
    }

    #[inline(always)]
    fn __fixed(&mut self, len: usize) -> &mut [T] {
        self.__elements(len)
    }
    #[inline(always)]
    fn __zero() -> Self {
        Vec::new()
    }
    #[inline]
    fn __add(&mut self, mut other: Self) {
        if other.len() > self.len() {
            std::mem::swap(self, &mut other);
        }
        self.iter_mut().zip(other).for_each(|(a, b)| a.__add(b));
    }
    #[inline]
    fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
        self.iter_mut().for_each(|entry| entry.__each(visit));
    }
    entry_by_entry!();
    #[inline(always)]
    fn __elements(&mut self, len: usize) -> &mut [T] {
        #[cold]
        #[inline(never)]
        fn grown<T: Tangent>(mut entries: Vec<T>, len: usize) -> Vec<T> {
            entries.resize_with(len, T::__zero);
            entries
        }
        if self.len() < len {
            // By value, so that `self` does not escape and its fields can stay in registers.
            *self = grown(std::mem::take(self), len);
        }
        &mut self[..len]
    }
    #[inline(always)]
    fn __shorten(&mut self, len: usize) {
        self.truncate(len);
    }
    #[inline(always)]
    fn __len(&self) -> usize {
        self.len()
    }
}

// SAFETY: owns entries that are tangents.
unsafe impl<T: Tangent, const N: usize> Tangent for [T; N] {
    type Element = T;
    const LAYOUT: Layout = Layout::Sequence;
    const NUMBERS: bool = T::NUMBERS;

    crate::__unboxed!();
    #[inline(always)]
    fn __zero() -> Self {
        // `array::from_fn` is often not inlined, which keeps the array out of registers.
        let mut entries = [const { MaybeUninit::<T>::uninit() }; N];
        for entry in &mut entries {
            entry.write(T::__zero());
        }
        // SAFETY: each entry has been written, and none is dropped here.
        unsafe { entries.as_ptr().cast::<Self>().read() }
    }
    #[inline(always)]
    fn __add(&mut self, mut other: Self) {
        for (a, b) in self.iter_mut().zip(&mut other) {
            a.__add(take(b));
        }
    }
    #[inline]
    fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
        self.iter_mut().for_each(|entry| entry.__each(visit));
    }
    entry_by_entry!();
    #[inline(always)]
    fn __elements(&mut self, len: usize) -> &mut [T] {
        &mut self[..len]
    }
    #[inline(always)]
    fn __len(&self) -> usize {
        N
    }
}

// SAFETY: owns a tangent.
unsafe impl<T: Tangent> Tangent for Box<T> {
    type Element = NoTangent;
    type Bare = T::Bare;
    type Fixed = Self;
    const LAYOUT: Layout = Layout::Composite;
    const NUMBERS: bool = T::NUMBERS;

    #[inline(always)]
    fn __bare(&mut self) -> &mut T::Bare {
        T::__bare(self)
    }

    fn __fixed(&mut self, _: usize) -> &mut Self {
        self
    }
    fn __zero() -> Self {
        Box::new(T::__zero())
    }
    fn __add(&mut self, other: Self) {
        T::__add(self, *other);
    }
    fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
        T::__each(self, visit);
    }
    #[inline]
    fn __zip(&self, other: &Self, visit: &mut impl FnMut(f64, f64)) -> Result<(), Mismatch> {
        T::__zip(self, other, visit)
    }
    #[inline]
    fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
        T::__zip_mut(self, other, visit);
    }
}

// SAFETY: owns a tangent, or nothing.
unsafe impl<T: Tangent> Tangent for Option<T> {
    type Element = T;
    const LAYOUT: Layout = Layout::Sequence;
    const NUMBERS: bool = T::NUMBERS;

    crate::__unboxed!();

    #[inline(always)]
    fn __part<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>>(
        &'a mut self,
        route: R,
    ) -> Result<R::End, Miss> {
        if const { VARIANT == SOME } {
            route.follow(self.get_or_insert_with(T::__zero))
        } else {
            Err(Miss::Unknown)
        }
    }

    #[inline(always)]
    fn __elements(&mut self, len: usize) -> &mut [T] {
        if len > 0 {
            self.get_or_insert_with(T::__zero);
        }
        &mut self.as_mut_slice()[..len]
    }

    #[inline(always)]
    fn __len(&self) -> usize {
        usize::from(self.is_some())
    }
    fn __zero() -> Self {
        None
    }
    fn __add(&mut self, other: Self) {
        match (self, other) {
            (Some(a), Some(b)) => a.__add(b),
            (_, None) => {}
            (empty, other) => *empty = other,
        }
    }
    fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
        self.iter_mut().for_each(|inner| inner.__each(visit));
    }
    #[inline]
    fn __zip(&self, other: &Self, visit: &mut impl FnMut(f64, f64)) -> Result<(), Mismatch> {
        match (self, other) {
            (Some(a), Some(b)) => a.__zip(b, visit),
            (None, None) => Ok(()),
            (Some(_), None) => Err(Mismatch::new("Some", "None")),
            (None, Some(_)) => Err(Mismatch::new("None", "Some")),
        }
    }
    #[inline]
    fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
        self.iter_mut().zip(other).for_each(|(a, b)| a.__zip_mut(b, visit));
    }
}

// SAFETY: owns one of two tangents.
unsafe impl<T: Tangent, E: Tangent> Tangent for Result<T, E> {
    type Element = NoTangent;
    const LAYOUT: Layout = Layout::Composite;
    const NUMBERS: bool = T::NUMBERS || E::NUMBERS;
    const IS_FALLIBLE_SCALAR: bool = matches!(T::LAYOUT, Layout::Scalar) || T::IS_FALLIBLE_SCALAR;

    crate::__unboxed!();

    // `Some` stands for `Ok` too, since `?` and `unwrap` do not show which type they are given.
    #[inline(always)]
    fn __part<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>>(
        &'a mut self,
        route: R,
    ) -> Result<R::End, Miss> {
        if const { VARIANT == OK || VARIANT == SOME } {
            if self.is_err() {
                *self = Ok(T::__zero());
            }
            self.as_mut().map_or(Err(Miss::Unknown), |inner| route.follow(inner))
        } else if const { VARIANT == ERR } {
            if self.is_ok() {
                *self = Err(E::__zero());
            }
            self.as_mut().err().map_or(Err(Miss::Unknown), |inner| route.follow(inner))
        } else {
            Err(Miss::Unknown)
        }
    }
    fn __zero() -> Self {
        Ok(T::__zero())
    }
    fn __add(&mut self, other: Self) {
        match (self, other) {
            (Ok(a), Ok(b)) => a.__add(b),
            (Err(a), Err(b)) => a.__add(b),
            // Both belong to one value, so an `Ok` beside an `Err` is the shapeless zero.
            (Err(_), Ok(_)) => {}
            (zero, other) => *zero = other,
        }
    }
    fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
        match self {
            Ok(inner) => inner.__each(visit),
            Err(inner) => inner.__each(visit),
        }
    }
    #[inline]
    fn __zip(&self, other: &Self, visit: &mut impl FnMut(f64, f64)) -> Result<(), Mismatch> {
        match (self, other) {
            (Ok(a), Ok(b)) => a.__zip(b, visit),
            (Err(a), Err(b)) => a.__zip(b, visit),
            (Ok(_), Err(_)) => Err(Mismatch::new("Ok", "Err")),
            (Err(_), Ok(_)) => Err(Mismatch::new("Err", "Ok")),
        }
    }
    #[inline]
    fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
        match (self, other) {
            (Ok(a), Ok(b)) => a.__zip_mut(b, visit),
            (Err(a), Err(b)) => a.__zip_mut(b, visit),
            _ => {}
        }
    }
}

macro_rules! tuple {
    ($($index:tt $T:ident $_D:ident)*) => {
        // SAFETY: owns fields that are tangents.
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($T: Tangent),*> Tangent for ($($T,)*) {
            type Element = NoTangent;
            const LAYOUT: Layout =
                if size_of::<Self>() == 0 { Layout::Constant } else { Layout::Composite };
            const NUMBERS: bool = false $(|| $T::NUMBERS)*;

            crate::__unboxed!();
            #[inline(always)]
            fn __zero() -> Self {
                ($($T::__zero(),)*)
            }
            #[inline(always)]
            fn __add(&mut self, other: Self) {
                $(self.$index.__add(other.$index);)*
            }
            #[inline]
            fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
                $(self.$index.__each(visit);)*
            }
            #[inline]
            fn __zip(
                &self,
                other: &Self,
                visit: &mut impl FnMut(f64, f64),
            ) -> Result<(), Mismatch> {
                $(self.$index
                    .__zip(&other.$index, visit)
                    .map_err(|mismatch| mismatch.under(concat!(".", $index)))?;)*
                Ok(())
            }
            #[inline]
            fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
                $(self.$index.__zip_mut(&other.$index, visit);)*
            }
            #[inline(always)]
            fn __part<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>>(
                &'a mut self,
                route: R,
            ) -> Result<R::End, Miss> {
                $(if const { KEY == $index } {
                    return route.follow(&mut self.$index);
                })*
                Err(Miss::Unknown)
            }
        }
    };
}
crate::types::for_each_tuple!(tuple);
