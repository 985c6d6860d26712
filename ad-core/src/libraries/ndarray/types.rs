//! Arrays and views as values and as tangents.
#![allow(unsafe_code)] // Only to uphold the contract of `Tangent`.

use ndarray::{
    ArcArray, Array, ArrayBase, ArrayRef, ArrayView, ArrayViewMut, CowArray, Data, DataMut, Dim,
    Dimension, RawData,
};

use crate::dense::*;
use crate::general::{Carrier, Class, Flat, Float, Mode, Seeds, Tracked, out_of_step};
use crate::rules::{FloatFree, Owned, Step};
use crate::types::{Halt, Search, Sought, Writer, write};
use crate::{Differentiable, Mismatch, Pointee, Tangent, evaluation};

/// The entries in an array with one long axis.
fn list<T: Tangent, D: Dimension>(mut entries: Vec<T>) -> Array<T, D> {
    let mut shape = D::zeros(D::NDIM.unwrap_or(1));
    shape.slice_mut().fill(1);
    match shape.slice_mut().first_mut() {
        Some(first) => *first = entries.len(),
        None => entries.resize_with(1, T::__zero),
    }
    shaped(shape, entries)
}

/// An array of these entries, in the standard layout.
pub(super) fn shaped<T, D: Dimension>(shape: D, entries: Vec<T>) -> Array<T, D> {
    Array::from_shape_vec(shape, entries).unwrap_or_else(|_| out_of_step())
}

impl<T, D: Dimension> Growing for Array<T, D> {
    #[inline]
    fn is_list(&self) -> bool {
        self.ndim() == D::NDIM.unwrap_or(1) && self.shape().iter().skip(1).all(|&len| len == 1)
    }
}

// SAFETY: owns entries that are tangents.
unsafe impl<T: Tangent, D: Dimension> Tangent for Array<T, D> {
    listed_tangent!(T, |array| array.shape());

    #[inline]
    fn __zero() -> Self {
        list(Vec::new())
    }
    #[inline(always)]
    fn __elements(&mut self, len: usize) -> &mut [T] {
        #[cold]
        #[inline(never)]
        fn grow<T: Tangent, D: Dimension>(array: &mut Array<T, D>, len: usize) {
            if array.len() >= len {
                return *array = shaped(array.raw_dim(), array.iter().cloned().collect());
            }
            // Only a list is too short, and that owns just its entries.
            let mut entries = crate::tangent::take(array).into_raw_vec_and_offset().0;
            entries.resize_with(len, T::__zero);
            *array = list(entries);
        }
        if self.len() < len || !self.is_standard_layout() {
            grow(self, len);
        }
        &mut self.as_slice_mut().unwrap_or_default()[..len]
    }
    #[inline(always)]
    fn __len(&self) -> usize {
        self.len()
    }
}

/// `map`, in the order of the indices and into the standard layout.
fn in_order<T, U, D: Dimension>(array: &ArrayRef<T, D>, make: impl FnMut(&T) -> U) -> Array<U, D> {
    match array.as_slice() {
        Some(entries) => shaped(array.raw_dim(), entries.iter().map(make).collect()),
        None => shaped(array.raw_dim(), array.iter().map(make).collect()),
    }
}

impl<T: Differentiable, D: Dimension> Pointee for ArrayRef<T, D> {
    type Tangent = Array<T::Tangent, D>;
    type Shadow<M: Mode> = ArrayRef<T::Shadow<M>, D>;
    type Lite = ();
    fn pointee_zero_tangent(&self) -> Self::Tangent {
        in_order(self, T::zero_tangent)
    }
    #[inline]
    fn pointee_reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
        same_shape(self.shape(), tangent.shape())?;
        let tangents = tangent.__elements(self.len());
        match self.as_slice() {
            Some(entries) => entries.iter().zip(tangents).try_for_each(|(own, d)| own.__reset(d)),
            None => self.iter().zip(tangents).try_for_each(|(own, d)| own.__reset(d)),
        }
    }
    fn pointee_shadow<M: Mode>(&self, _: &mut impl Seeds<M>) -> Box<Self::Shadow<M>> {
        evaluation::fail(
            "an `ArrayRef` has no size, so it cannot be the input or be borrowed mutably as a \
             constant; use an array or a view there"
                .to_owned(),
        )
    }
    fn pointee_kept<'a, M: Mode>(&self, seeds: &mut impl Seeds<M>) -> &'a mut Self::Shadow<M>
    where
        Self: 'a,
    {
        let kept: &'a mut Array<_, D> =
            evaluation::keep(Box::new(in_order(self, |entry| entry.__shadow(seeds))));
        kept
    }
    fn pointee_clone_shadow<M: Mode>(&self, _: &Self::Shadow<M>) -> Box<Self::Shadow<M>> {
        out_of_step()
    }
    fn pointee_read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
        if self.shape() != shadow.shape() {
            out_of_step();
        }
        self.iter().zip(shadow).for_each(|(entry, d)| entry.__read(d, visit));
    }
    fn pointee_write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        write::entries(self, visit)
    }
    fn pointee_reseed<M: Mode>(&self, shadow: &mut Self::Shadow<M>, seeds: &mut impl Seeds<M>) {
        self.iter().zip(shadow).for_each(|(entry, d)| *d = entry.__shadow(seeds));
    }
    fn pointee_shape(&self, shape: &mut Vec<usize>) {
        shape.push(self.ndim());
        shape.extend(self.shape());
        if !T::__fixed_shape() {
            self.iter().for_each(|entry| entry.__shape(shape));
        }
    }
    #[inline]
    fn pointee_digest(&self, in_derived: bool, digest: &mut u64) {
        if in_derived || !<T::Lite as crate::compiled::Lite>::NUMBER {
            self.iter().for_each(|entry| entry.__digest(in_derived, digest));
        }
    }
    fn pointee_holds(search: Search) -> bool {
        <[T]>::pointee_holds(search)
    }
    #[inline(always)]
    fn pointee_len(&self) -> usize {
        self.len()
    }
    fn pointee_zero_ref<M: Mode>(&self) -> &Self::Shadow<M> {
        let kept: &ArrayView<'_, _, D> =
            evaluation::keep(Box::new(self.view().__shadow::<M>(&mut crate::general::Zeros)));
        kept
    }
}

/// The items that every kind of array takes from its `ArrayRef`.
macro_rules! like_its_entries {
    () => {
        type Tangent = Array<T::Tangent, D>;
        type Lite = ();
        fn zero_tangent(&self) -> Self::Tangent {
            ArrayRef::pointee_zero_tangent(self)
        }
        #[inline]
        fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
            ArrayRef::pointee_reset(self, tangent)
        }
        fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
            ArrayRef::<T, D>::pointee_read::<M>(self, shadow, visit);
        }
        fn __shape(&self, shape: &mut Vec<usize>) {
            ArrayRef::pointee_shape(self, shape);
        }
        #[inline]
        fn __digest(&self, in_derived: bool, digest: &mut u64) {
            ArrayRef::pointee_digest(self, in_derived, digest);
        }
        fn __fixed_shape() -> bool {
            false
        }
        #[inline(always)]
        fn __len(&self) -> usize {
            self.len()
        }
    };
}

/// Each line has an array that owns or copies on write, and how to get at its entries.
macro_rules! owners {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*, D: Dimension> Differentiable for $type {
            type Shadow<M: Mode> = Array<T::Shadow<M>, D>;
            like_its_entries!();
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
                in_order(self, |entry| entry.__shadow(seeds))
            }
            fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                let shadows = self.iter().zip(shadow).map(|(entry, d)| entry.__clone_shadow(d));
                shaped(self.raw_dim(), shadows.collect())
            }
            fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                ArrayRef::pointee_write(self, visit)
            }
            fn __holds(search: Search) -> bool {
                <[T]>::pointee_holds(search)
            }
        }
    )*};
}
owners! {
    [T: Differentiable] Array<T, D>;
    [T: Differentiable + Clone] ArcArray<T, D>;
    [T: Differentiable + Clone] CowArray<'_, T, D>;
}

impl<'a, T: Differentiable, D: Dimension> Differentiable for ArrayView<'a, T, D> {
    type Shadow<M: Mode> = ArrayView<'a, T::Shadow<M>, D>;
    like_its_entries!();
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        let shadows: &[_] = match self.first() {
            Some(first) if seeds.all_zero() && T::__fixed_shape() => {
                evaluation::zeros_like::<T, M>(first, self.len())
            }
            _ => evaluation::keep::<[_]>(self.iter().map(|entry| entry.__shadow(seeds)).collect()),
        };
        ArrayView::from_shape(self.raw_dim(), shadows).unwrap_or_else(|_| out_of_step())
    }
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        shadow.clone()
    }
    fn __holds(search: Search) -> bool {
        <&[T]>::__holds(search)
    }
}

impl<'a, T: Differentiable, D: Dimension> Differentiable for ArrayViewMut<'a, T, D> {
    type Shadow<M: Mode> = ArrayViewMut<'a, T::Shadow<M>, D>;
    like_its_entries!();
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        if T::Tangent::NUMBERS {
            require_read_only::<Self>();
        }
        let shadows = evaluation::keep::<[_]>(self.iter().map(|own| own.__shadow(seeds)).collect());
        ArrayViewMut::from_shape(self.raw_dim(), shadows).unwrap_or_else(|_| out_of_step())
    }
    fn __clone_shadow<M: Mode>(&self, _: &Self::Shadow<M>) -> Self::Shadow<M> {
        out_of_step()
    }
    fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        ArrayRef::pointee_write(self, visit)
    }
    fn __holds(search: Search) -> bool {
        search.sought == Sought::Unique || <[T]>::pointee_holds(search)
    }
}

shadow_types! {
    [E: Tracked + Carrier, D] Array<E, D> => <E::Class as Class>::AtLeastShaped;
    [E: Tracked + Carrier, D] ArrayRef<E, D> => <E::Class as Class>::AtLeastShaped;
    [E: Tracked + Carrier, D] ArrayView<'_, E, D> => <E::Class as Class>::AtLeastShaped;
    [E: Tracked + Carrier, D] ArrayViewMut<'_, E, D>
        => <<E::Class as Class>::Unique as Class>::AtLeastShaped;
}

impl<S: RawData, Z: RawData, D> Step<ArrayBase<S, D>> for ArrayBase<Z, D> {
    type Source = Owned;
    type Value = ArrayRef<S::Elem, D>;
    type Shadow = ArrayRef<Z::Elem, D>;
    type PassedValue = Self::Value;
    type PassedShadow = Self::Shadow;
}

dense! {
    [T: Floating, D: Dimension] ArrayRef<T, D>,
    |array| array.len(),
    |array, sink| match array.as_slice() {
        Some(entries) => sink.run(entries),
        None => array.iter().for_each(|entry| sink.one(entry.widen())),
    },
    |array| array.as_slice()
}
dense! {
    [S: Data<Elem: Floating>, D: Dimension] ArrayBase<S, D>,
    |array| array.len(),
    |array, sink| ArrayRef::list(array, sink),
    |array| array.as_slice()
}

impl<M, T: Floating, D: Dimension> Refill<M, ArrayRef<Float<M>, D>> for ArrayRef<T, D> {
    fn refill(shadow: &mut ArrayRef<Float<M>, D>, visit: impl FnMut(&mut Float<M>)) {
        shadow.iter_mut().for_each(visit);
    }
}

impl<M, S, Z, D: Dimension> Refill<M, ArrayBase<Z, D>> for ArrayBase<S, D>
where
    S: Data<Elem: Floating>,
    Z: DataMut<Elem = Float<M>>,
{
    fn refill(shadow: &mut ArrayBase<Z, D>, visit: impl FnMut(&mut Float<M>)) {
        shadow.iter_mut().for_each(visit);
    }
}

impl<S: RawData<Elem: FloatFree>, D> FloatFree for ArrayBase<S, D> {}

macro_rules! constants {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        crate::__constant_type!([$($generics)*] $type, Flat, (),);
    )*};
}
constants! {
    [I] Dim<I>;
    [D] ndarray::Shape<D>;
    [D] ndarray::StrideShape<D>;
    [] ndarray::NewAxis;
    [] ndarray::Order;
    [] ndarray::ShapeError;
    [] ndarray::Slice;
    [T, D: Dimension, E: Dimension] ndarray::SliceInfo<T, D, E>;
}
crate::__constant_type!([] ndarray::Axis, (Flat,), (),);

#[diagnostic::do_not_recommend]
impl<const KEY: u64, M: Mode> crate::general::Construct<KEY, M, crate::general::Skipped>
    for ndarray::Axis
{
    fn __construct(&self, _: crate::general::Skipped, _: Option<&(Flat,)>) -> (Flat,) {
        (Flat,)
    }
}
