//! Slices, vectors and arrays.

use crate::general::{Mode, Seeds, out_of_step};
use crate::types::{Halt, Search, Writer, write};
use crate::{Differentiable, Mismatch, Pointee, evaluation};

#[inline]
fn reset<T: Differentiable>(values: &[T], tangents: &mut [T::Tangent]) -> Result<(), Mismatch> {
    if values.len() != tangents.len() {
        return Err(Mismatch::new(values.len(), tangents.len()));
    }
    for (i, (value, tangent)) in values.iter().zip(tangents).enumerate() {
        value.__reset(tangent).map_err(|mismatch| mismatch.under(&format!("[{i}]")))?;
    }
    Ok(())
}

impl<T: Differentiable> Pointee for [T] {
    type Tangent = Vec<T::Tangent>;
    type Shadow<M: Mode> = [T::Shadow<M>];
    type Lite = ();
    fn pointee_zero_tangent(&self) -> Self::Tangent {
        self.iter().map(T::zero_tangent).collect()
    }
    #[inline]
    fn pointee_reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
        reset(self, tangent)
    }
    fn pointee_shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Box<Self::Shadow<M>> {
        self.iter().map(|value| value.__shadow(seeds)).collect()
    }
    fn pointee_clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Box<Self::Shadow<M>> {
        let pairs = self.iter().zip(shadow);
        pairs.map(|(value, d)| value.__clone_shadow(d)).collect()
    }
    fn pointee_read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
        for (value, d) in self.iter().zip(shadow) {
            value.__read(d, visit);
        }
    }
    fn pointee_write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        write::entries(self, visit)
    }
    fn pointee_reseed<M: Mode>(&self, shadow: &mut Self::Shadow<M>, seeds: &mut impl Seeds<M>) {
        self.iter().zip(shadow).for_each(|(value, d)| *d = value.__shadow(seeds));
    }
    #[inline]
    fn pointee_digest(&self, in_derived: bool, digest: &mut u64) {
        self.iter().for_each(|value| value.__digest(in_derived, digest));
    }
    fn pointee_shape(&self, shape: &mut Vec<usize>) {
        shape.push(self.len());
        if !T::__fixed_shape() {
            self.iter().for_each(|value| value.__shape(shape));
        }
    }
    fn pointee_holds(search: Search) -> bool {
        search.depth > 0 && T::__holds(search.deeper())
    }
    #[inline(always)]
    fn pointee_len(&self) -> usize {
        self.len()
    }
    #[inline]
    fn pointee_zero_ref<M: Mode>(&self) -> &Self::Shadow<M> {
        match T::__fixed_shape() {
            true => evaluation::zero_run::<T, M>(self),
            false => evaluation::shared_zero::<Self, M>(self),
        }
    }
}

/// The methods that a vector and an array take from their slice.
macro_rules! like_a_slice {
    () => {
        type Lite = ();
        #[inline]
        fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
            reset(self, tangent)
        }
        fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
            self[..].pointee_read(shadow, visit);
        }
        fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
            write::entries(self, visit)
        }
        #[inline]
        fn __digest(&self, in_derived: bool, digest: &mut u64) {
            self[..].pointee_digest(in_derived, digest);
        }
        fn __shape(&self, shape: &mut Vec<usize>) {
            self[..].pointee_shape(shape);
        }
        fn __holds(search: Search) -> bool {
            <[T]>::pointee_holds(search)
        }
        #[inline(always)]
        fn __len(&self) -> usize {
            self.len()
        }
    };
}

impl<T: Differentiable> Differentiable for Vec<T> {
    type Tangent = Vec<T::Tangent>;
    type Shadow<M: Mode> = Vec<T::Shadow<M>>;
    like_a_slice!();
    fn zero_tangent(&self) -> Self::Tangent {
        self[..].pointee_zero_tangent()
    }
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        let shadow = self[..].pointee_shadow(seeds).into_vec();
        if M::IS_TAPED && seeds.all_zero() {
            evaluation::note_entries(&shadow);
        }
        shadow
    }
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        self[..].pointee_clone_shadow(shadow).into_vec()
    }
    fn __fixed_shape() -> bool {
        false
    }
}

impl<T: Differentiable, const N: usize> Differentiable for [T; N] {
    type Tangent = [T::Tangent; N];
    type Shadow<M: Mode> = [T::Shadow<M>; N];
    like_a_slice!();
    fn zero_tangent(&self) -> Self::Tangent {
        self.each_ref().map(T::zero_tangent)
    }
    #[inline]
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        std::array::from_fn(|i| self[i].__shadow(seeds))
    }
    #[inline]
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        std::array::from_fn(|i| self[i].__clone_shadow(&shadow[i]))
    }
    fn __fixed_shape() -> bool {
        T::__fixed_shape()
    }
    #[inline]
    fn __zero_ref<M: Mode>(&self) -> &Self::Shadow<M> {
        let zeros = self[..].pointee_zero_ref::<M>();
        zeros.first_chunk().unwrap_or_else(|| out_of_step())
    }
}
