//! Std's free functions. The macro knows each by its module and name, and the rule checks that the
//! call is to that function.

use std::cmp::{self, Ordering};
use std::rc::Rc;
use std::{array, hint, iter, mem, slice};

use ad_core::__private::*;
use ad_macros::rules;

use crate::from_fn::{Generated, Generator};
use crate::iterator::{Items, Transpose, Zipped, zipped};
use crate::pair::{Plain, borrowed, cloned, joined, unzip_array};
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

    #[of("core::array::from_fn", "core::iter::sources::from_fn::from_fn")]
    fn either_from_fn<Way, F: Generator<Way, T>, G: FnMut(F::Pairs) -> (T, D), T, D, R>(
        (_, f): (F, G),
    ) -> (R, Way::Shadow)
    where
        Way: Generated<G, T, D, R>,
    {
        Way::generate(f)
    }

    #[of("core::iter::sources::once::once")]
    fn iter_once<T, D>(item: (T, D)) -> Items<Single<(T, D)>> {
        paired(single(Some(item)))
    }

    #[of("core::iter::sources::repeat::repeat")]
    fn iter_repeat<T: Clone + Differentiable>(
        item: Pair<T, M>,
    ) -> Items<impl Iterator<Item = Pair<T, M>> + Clone> {
        let item = Rc::new(item);
        paired(iter::repeat_with(move || cloned::<M, T>(borrowed(&item))))
    }

    #[of("core::iter::sources::repeat_n::repeat_n")]
    fn iter_repeat_n<T: Clone + Differentiable>(
        item: Pair<T, M>,
        (count, _): (usize, Flat),
    ) -> Items<impl DoubleEndedIterator<Item = Pair<T, M>> + ExactSizeIterator + Clone> {
        let item = Rc::new(item);
        paired((0..count).map(move |_| cloned::<M, T>(borrowed(&item))))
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

    #[of("core::iter::sources::once_with::once_with")]
    fn iter_once_with<T, D>(
        (_, f): (impl FnOnce() -> T, impl FnOnce(()) -> (T, D)),
    ) -> Items<impl DoubleEndedIterator<Item = (T, D)> + ExactSizeIterator> {
        paired(iter::once_with(move || f(())))
    }

    #[of("core::iter::sources::repeat_with::repeat_with")]
    fn iter_repeat_with<T, D>(
        (_, mut f): (impl FnMut() -> T, impl FnMut(()) -> (T, D)),
    ) -> Items<impl Iterator<Item = (T, D)>> {
        paired(iter::repeat_with(move || f(())))
    }

    #[of("core::iter::adapters::chain::chain")]
    fn iter_chain<A: IntoIterator, B: IntoIterator<Item = A::Item>, DA, DB>(
        a: (A, DA),
        b: (B, DB),
    ) -> Items<iter::Chain<DA::Pairs, DB::Pairs>>
    where
        DA: IntoPairs<M, A>,
        DB: IntoPairs<M, B, Item = DA::Item>,
    {
        paired(pairs::<M, _, _>(a).chain(pairs::<M, _, _>(b)))
    }

    #[of("core::array::repeat")]
    fn array_repeat<T: Clone + Differentiable, const N: usize>(
        (value, shadow): Pair<T, M>,
    ) -> Pair<[T; N], M> {
        let original = Originals::new([&value]);
        let values = array::repeat(value);
        original.check_each(&values);
        let shadows = repeat_array_shadow::<M, T, N>(&values, shadow);
        (values, shadows)
    }

    #[of("core::mem::forget")]
    fn mem_forget<T, D>((value, shadow): (T, D)) -> ((), ()) {
        (mem::forget(value), mem::forget(shadow))
    }

    #[of("core::convert::identity")]
    fn convert_identity<T, D>(pair: (T, D)) -> (T, D) {
        pair
    }

    #[of("core::hint::black_box")]
    fn hint_black_box<T, D>((value, shadow): (T, D)) -> (T, D) {
        (hint::black_box(value), shadow)
    }

    #[of("core::hint::select_unpredictable")]
    fn hint_select_unpredictable<T, D>(
        (condition, _): Plain<bool>,
        a: (T, D),
        b: (T, D),
    ) -> (T, D) {
        hint::select_unpredictable(condition, a, b)
    }
}

macro_rules! singletons {
    ($(
        $name:ident $path:literal: $module:ident::$function:ident, [$($mut:ident)?] $T:ty, $D:ty;
    )*) => {$(
        #[rules]
        impl Functions {
            #[of($path)]
            fn $name<'a, 'b, T, D>(
                (value, shadow): (&'a $($mut)? T, &'b $($mut)? D),
            ) -> (&'a $($mut)? $T, &'b $($mut)? $D) {
                ($module::$function(value), $module::$function(shadow))
            }
        }
    )*};
}
singletons! {
    array_from_ref "core::array::from_ref": array::from_ref, [] [T; 1], [D; 1];
    array_from_mut "core::array::from_mut": array::from_mut, [mut] [T; 1], [D; 1];
    slice_from_ref "core::slice::raw::from_ref": slice::from_ref, [] [T], [D];
    slice_from_mut "core::slice::raw::from_mut": slice::from_mut, [mut] [T], [D];
}

macro_rules! extremes {
    ($(
        $name:ident $path:literal $function:ident,
        $name_by:ident $path_by:literal $by:ident,
        $name_by_key:ident $path_by_key:literal $by_key:ident;
    )*) => {$(
        #[rules]
        impl Functions {
            #[of($path)]
            fn $name<T: Ord, D>((a, d): (T, D), (b, e): (T, D)) -> (T, D) {
                let chosen = cmp::$function(ByValueOnly(a, d), ByValueOnly(b, e));
                (chosen.0, chosen.1)
            }

            #[of($path_by)]
            fn $name_by<T, D>(
                a: (T, D),
                b: (T, D),
                (_, f): (
                    impl FnOnce(&T, &T) -> Ordering,
                    impl FnOnce(((&T, &D), (&T, &D))) -> Plain<Ordering>,
                ),
            ) -> (T, D) {
                cmp::$by(a, b, |a, b| f((borrowed(a), borrowed(b))).0)
            }

            #[of($path_by_key)]
            fn $name_by_key<T, D, K: Ord, DK>(
                a: (T, D),
                b: (T, D),
                (_, mut f): (impl FnMut(&T) -> K, impl FnMut(((&T, &D),)) -> (K, DK)),
            ) -> (T, D) {
                cmp::$by_key(a, b, |item| f((borrowed(item),)).0)
            }
        }
    )*};
}
extremes! {
    cmp_max "core::cmp::max" max,
    cmp_max_by "core::cmp::max_by" max_by,
    cmp_max_by_key "core::cmp::max_by_key" max_by_key;
    cmp_min "core::cmp::min" min,
    cmp_min_by "core::cmp::min_by" min_by,
    cmp_min_by_key "core::cmp::min_by_key" min_by_key;
}
