//! Matrices, columns and rows as tangents.
#![allow(unsafe_code)] // Only to uphold the contract of `Tangent`.

use faer::{Col, Mat, Row};

use super::types::{entries, entries_mut};
use crate::dense::*;
use crate::tangent::Layout;
use crate::{Mismatch, Tangent};

macro_rules! vectors {
    ($($Vector:ident $len:ident $contiguous:ident;)*) => {$(
        impl<T> Growing for $Vector<T> {
            fn is_list(&self) -> bool {
                true
            }
        }

        // SAFETY: owns its floats.
        unsafe impl<T: Floating> Tangent for $Vector<T> {
            listed_tangent!(T, |vector| vector.$len());

            #[inline]
            fn __zero() -> Self {
                Self::from_fn(0, |_| T::__zero())
            }
            #[inline]
            fn __elements(&mut self, len: usize) -> &mut [T] {
                if self.$len() < len {
                    self.resize_with(len, |_| T::__zero());
                }
                let entries = self.$contiguous().map(|entries| entries.as_slice_mut());
                &mut entries.unwrap_or_default()[..len]
            }
            #[inline(always)]
            fn __len(&self) -> usize {
                self.$len()
            }
        }
    )*};
}
vectors! {
    Col nrows try_as_col_major_mut;
    Row ncols try_as_row_major_mut;
}

// Its columns are padded, so its entries cannot be had as a slice.
// SAFETY: owns its floats.
unsafe impl<T: Floating> Tangent for Mat<T> {
    type Element = T;
    const LAYOUT: Layout = Layout::Composite;
    const IS_DENSE: bool = true;

    crate::__unboxed!();

    #[inline]
    fn __zero() -> Self {
        Self::from_fn(0, 1, |_, _| T::__zero())
    }
    fn __add(&mut self, mut other: Self) {
        let (own, given) = (self.__len(), other.__len());
        if given > own || given == own && self.ncols() == 1 && other.ncols() != 1 {
            std::mem::swap(self, &mut other);
        }
        if own.min(given) == 0 {
            return;
        }
        let mut terms = entries(other.as_ref());
        entries_mut(self.as_mut(), |sum| sum.__add(terms.next().map_or(T::__zero(), |term| *term)));
    }
    #[inline]
    fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
        entries_mut(self.as_mut(), |entry| entry.__each(visit));
    }
    fn __zip(&self, other: &Self, visit: &mut impl FnMut(f64, f64)) -> Result<(), Mismatch> {
        same_shape(self.shape(), other.shape())?;
        entries(self.as_ref()).zip(entries(other.as_ref())).try_for_each(|(a, b)| a.__zip(b, visit))
    }
    fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
        let mut others = entries(other.as_ref());
        entries_mut(self.as_mut(), |own| {
            others.next().into_iter().for_each(|b| own.__zip_mut(b, visit))
        });
    }
    #[inline(always)]
    fn __len(&self) -> usize {
        self.nrows() * self.ncols()
    }
    #[inline]
    fn __run(&mut self, len: usize) -> Option<&mut [T]> {
        self.__entry(len, 0)?;
        (self.ncols() == 1).then(|| &mut self.col_as_slice_mut(0)[..len])
    }
    #[inline(always)]
    fn __entry(&mut self, len: usize, position: usize) -> Option<&mut T> {
        if self.__len() < len {
            std::hint::cold_path();
            *self = Self::from_fn(len, 1, |_, _| T::__zero());
        }
        match self.nrows() {
            _ if position >= len => None,
            rows if position < rows => Some(&mut self[(position, 0)]),
            rows => Some(&mut self[(position % rows, position / rows)]),
        }
    }
}
