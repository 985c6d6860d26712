//! Std's free functions. The macro knows each by its module and name, and the rule checks that the
//! call is to that function.

use std::{array, iter, mem};

use ad_core::__private::*;
use ad_macros::rules;

use crate::iterator::{Items, Transpose, Zipped, zipped};
use crate::pair::{cloned, joined, unzip_array};
use crate::pullbacks::{Replaced, Swapped};
pub use crate::stop_gradient;

#[rules]
impl Functions {
    #[of("core::mem::swap")]
    fn mem_swap<T, D>((a, da): (&mut T, &mut D), (b, db): (&mut T, &mut D)) -> ((), ()) {
        (mem::swap(a, b), mem::swap(da, db))
    }
    #[forward]
    fn mem_swap<T>(a: &mut T, b: &mut T) -> ((), Swapped) {
        (mem::swap(a, b), Swapped)
    }

    #[of("core::mem::replace")]
    fn mem_replace<T, D>((place, d): (&mut T, &mut D), (value, shadow): (T, D)) -> (T, D) {
        (mem::replace(place, value), mem::replace(d, shadow))
    }
    #[forward]
    fn mem_replace<T>(place: &mut T, value: T) -> (T, Replaced) {
        (mem::replace(place, value), Replaced)
    }

    #[of("core::mem::take")]
    fn mem_take<T: Default + Differentiable>(
        (place, d): (&mut T, &mut Shadow<T, M>),
    ) -> Pair<T, M> {
        let (value, shadow) = constant::<T, M>(T::default());
        (mem::replace(place, value), mem::replace(d, shadow))
    }
    #[forward]
    fn mem_take<T: Default>(place: &mut T) -> (T, Replaced) {
        (mem::take(place), Replaced)
    }

    #[of("core::mem::drop")]
    fn mem_drop<T, D>(_: (T, D)) -> ((), ()) {
        ((), ())
    }
    #[forward]
    fn mem_drop<T>(_: T) -> ((), Nothing) {
        ((), Nothing)
    }

    #[of("core::array::from_fn")]
    fn array_from_fn<T: Differentiable, const N: usize, F: FnMut(usize) -> T>(
        (_, mut f): (F, impl FnMut(((usize, Flat),)) -> Pair<T, M>),
    ) -> Pair<[T; N], M> {
        unzip_array(array::from_fn(|i| f(((i, Flat),))))
    }

    #[of("core::iter::sources::once::once")]
    fn iter_once<T, D>(item: (T, D)) -> Items<iter::Once<(T, D)>> {
        paired(iter::once(item))
    }

    #[of("core::iter::sources::repeat::repeat")]
    fn iter_repeat<T: Clone + Differentiable>(
        (item, d): Pair<T, M>,
    ) -> Items<impl Iterator<Item = Pair<T, M>>> {
        paired(iter::repeat_with(move || cloned::<M, T>((&item, &d))))
    }

    #[of("core::iter::sources::repeat_n::repeat_n")]
    fn iter_repeat_n<T: Clone + Differentiable>(
        (item, d): Pair<T, M>,
        (count, _): (usize, Flat),
    ) -> Items<impl DoubleEndedIterator<Item = Pair<T, M>> + ExactSizeIterator> {
        paired((0..count).map(move |_| cloned::<M, T>((&item, &d))))
    }

    #[of("core::iter::adapters::zip::zip")]
    fn iter_zip<A: IntoIterator, DA: IntoPairs<M, A>, B: IntoIterator, DB: IntoPairs<M, B>>(
        a: (A, DA),
        b: (B, DB),
    ) -> Items<Zipped<DA::Pairs, DB::Pairs, impl Transpose<A::Item, DA::Item, B::Item, DB::Item>>>
    {
        paired(zipped(pairs::<M, _, _>(a), pairs::<M, _, _>(b)))
    }

    #[of("core::iter::sources::successors::successors")]
    fn iter_successors<T, D>(
        (first, d): (Option<T>, Option<D>),
        (_, mut f): (
            impl FnMut(&T) -> Option<T>,
            impl FnMut(((&T, &D),)) -> (Option<T>, Option<D>),
        ),
    ) -> Items<impl Iterator<Item = (T, D)>> {
        paired(iter::successors(first.zip(d), move |(item, d)| joined(f(((item, d),)))))
    }

    #[of("core::iter::sources::from_fn::from_fn")]
    fn iter_from_fn<T, D>(
        (_, mut f): (impl FnMut() -> Option<T>, impl FnMut(()) -> (Option<T>, Option<D>)),
    ) -> Items<impl Iterator<Item = (T, D)>> {
        paired(iter::from_fn(move || joined(f(()))))
    }
}
