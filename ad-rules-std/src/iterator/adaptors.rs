//! The methods of `Iterator` that return an iterator.
//!
//! Those that stop early keep the closure as the state of a `Scan`, which keeps them `Clone`.

use std::iter::{Chain, Cycle, Enumerate, Flatten, Fuse, Map, Rev, Scan, Skip, StepBy, Take};

use ad_core::__private::*;
use ad_macros::rules;

use super::mapped::{Call, Choose, Keep, Look, Mapped};
use super::{Items, Rearrange, Transpose, Zipped, zipped};
use crate::pair::{Maybe, Plain, Unit, borrowed, borrowed_mut, cloned, joined};

#[rules]
impl<T, E, I: Iterator<Item = T>, D: IterShadow<M, I, Item = E>> Table<I, D> {
    fn by_ref<'a, 'b>(items: (&'a mut I, &'b mut D)) -> (&'a mut I, &'b mut D) {
        items
    }

    fn skip(items: (I, D), (count, _): Plain<usize>) -> Items<Skip<D::Pairs>> {
        paired(pairs::<M, _, _>(items).skip(count))
    }

    fn take(items: (I, D), (count, _): Plain<usize>) -> Items<Take<D::Pairs>> {
        paired(pairs::<M, _, _>(items).take(count))
    }

    fn step_by(items: (I, D), (step, _): Plain<usize>) -> Items<StepBy<D::Pairs>> {
        paired(pairs::<M, _, _>(items).step_by(step))
    }

    fn fuse(items: (I, D)) -> Items<Fuse<D::Pairs>> {
        paired(pairs::<M, _, _>(items).fuse())
    }

    fn rev(items: (I, D)) -> Items<Rev<D::Pairs>>
    where
        D::Pairs: DoubleEndedIterator,
    {
        paired(pairs::<M, _, _>(items).rev())
    }

    fn cycle(items: (I, D)) -> Items<Cycle<D::Pairs>>
    where
        D::Pairs: Clone,
    {
        paired(pairs::<M, _, _>(items).cycle())
    }

    fn enumerate(
        items: (I, D),
    ) -> Items<Map<Enumerate<D::Pairs>, impl Rearrange<(usize, (T, E)), ((usize, T), (Flat, E))>>>
    {
        paired(pairs::<M, _, _>(items).enumerate().map(|(i, (item, d))| ((i, item), (Flat, d))))
    }

    fn chain<C: IntoIterator<Item = T>, DC: IntoPairs<M, C, Item = E>>(
        items: (I, D),
        other: (C, DC),
    ) -> Items<Chain<D::Pairs, DC::Pairs>> {
        paired(pairs::<M, _, _>(items).chain(pairs::<M, _, _>(other)))
    }

    fn zip<C: IntoIterator, DC: IntoPairs<M, C>>(
        items: (I, D),
        other: (C, DC),
    ) -> Items<Zipped<D::Pairs, DC::Pairs, impl Transpose<T, E, C::Item, DC::Item>>> {
        paired(zipped(pairs::<M, _, _>(items), pairs::<M, _, _>(other)))
    }

    fn map<U, DU, F: FnMut(((T, E),)) -> (U, DU)>(
        items: (I, D),
        (_, f): (impl FnMut(T) -> U, F),
    ) -> Items<Mapped<D::Pairs, Call<F>>> {
        paired(Mapped(pairs::<M, _, _>(items), Call(f)))
    }

    fn inspect<F: FnMut(((&T, &E),)) -> Unit>(
        items: (I, D),
        (_, f): (impl FnMut(&T), F),
    ) -> Items<Mapped<D::Pairs, Look<F>>> {
        paired(Mapped(pairs::<M, _, _>(items), Look(f)))
    }

    fn filter<F: FnMut(((&T, &E),)) -> Plain<bool>>(
        items: (I, D),
        (_, f): (impl FnMut(&T) -> bool, F),
    ) -> Items<Flatten<Mapped<D::Pairs, Keep<F>>>> {
        paired(Mapped(pairs::<M, _, _>(items), Keep(f)).flatten())
    }

    fn filter_map<U, DU, F: FnMut(((T, E),)) -> Maybe<U, DU>>(
        items: (I, D),
        (_, f): (impl FnMut(T) -> Option<U>, F),
    ) -> Items<Flatten<Mapped<D::Pairs, Choose<F>>>> {
        paired(Mapped(pairs::<M, _, _>(items), Choose(f)).flatten())
    }

    fn flatten(items: (I, D)) -> Items<Flatten<Map<D::Pairs, impl Rearrange<(T, E), E::Pairs>>>>
    where
        T: IntoIterator,
        E: IntoPairs<M, T>,
    {
        paired(flattened::<M, _, _, _>(pairs::<M, _, _>(items)))
    }

    fn flat_map<C: IntoIterator, DC: IntoPairs<M, C>, F: FnMut(((T, E),)) -> (C, DC)>(
        items: (I, D),
        (_, f): (impl FnMut(T) -> C, F),
    ) -> Items<Flatten<Map<Mapped<D::Pairs, Call<F>>, impl Rearrange<(C, DC), DC::Pairs>>>> {
        paired(flattened::<M, _, _, _>(Mapped(pairs::<M, _, _>(items), Call(f))))
    }

    fn scan<S, DS, U, DU, F: FnMut(((&mut S, &mut DS), (T, E))) -> Maybe<U, DU>>(
        items: (I, D),
        state: (S, DS),
        (_, f): (impl FnMut(&mut S, T) -> Option<U>, F),
    ) -> Items<Scan<D::Pairs, State<S, DS, F>, impl Advance<State<S, DS, F>, (T, E), (U, DU)>>>
    {
        let step =
            |(state, f): &mut State<S, DS, F>, item| joined(f((borrowed_mut(&mut state.0), item)));
        paired(pairs::<M, _, _>(items).scan((Held(state), f), step))
    }

    fn map_while<U, DU, F: FnMut(((T, E),)) -> Maybe<U, DU>>(
        items: (I, D),
        (_, f): (impl FnMut(T) -> Option<U>, F),
    ) -> Items<Scan<D::Pairs, F, impl Advance<F, (T, E), (U, DU)>>> {
        paired(pairs::<M, _, _>(items).scan(f, |f: &mut F, item| joined(f((item,)))))
    }

    fn take_while<F: FnMut(((&T, &E),)) -> Plain<bool>>(
        items: (I, D),
        (_, f): (impl FnMut(&T) -> bool, F),
    ) -> Items<Fuse<Scan<D::Pairs, F, impl Advance<F, (T, E), (T, E)>>>> {
        let step = |f: &mut F, item| f((borrowed(&item),)).0.then_some(item);
        paired(pairs::<M, _, _>(items).scan(f, step).fuse())
    }

    fn skip_while<F: FnMut(((&T, &E),)) -> Plain<bool>>(
        items: (I, D),
        (_, f): (impl FnMut(&T) -> bool, F),
    ) -> Items<Flatten<Scan<D::Pairs, (bool, F), impl Advance<(bool, F), (T, E), Option<(T, E)>>>>>
    {
        let step = |(skipping, f): &mut (bool, F), item| {
            *skipping = *skipping && f((borrowed(&item),)).0;
            Some((!*skipping).then_some(item))
        };
        paired(pairs::<M, _, _>(items).scan((true, f), step).flatten())
    }
}

/// The state of `scan`, and its closure.
type State<S, D, F> = (Held<(S, D)>, F);

/// The function of a `Scan` with the state `S`. It holds nothing.
pub trait Advance<S, X, Y>: FnMut(&mut S, X) -> Option<Y> + Copy {}
impl<S, X, Y, F: FnMut(&mut S, X) -> Option<Y> + Copy> Advance<S, X, Y> for F {}

#[inline]
#[allow(clippy::map_flatten, reason = "`flatten` and `flat_map` share this")]
fn flattened<M, C: IntoIterator, D: IntoPairs<M, C>, P: Iterator<Item = (C, D)>>(
    rows: P,
) -> Flatten<Map<P, impl Rearrange<(C, D), D::Pairs>>> {
    rows.map(pairs::<M, C, D>).flatten()
}

macro_rules! copies {
    ($($name:ident: $Bound:ident),*) => {$(
        #[rules]
        impl<'a, 'b, T, E: 'b, I, D> Table<I, D>
        where
            T: Differentiable<Shadow<M> = E> + $Bound + 'a,
            I: Iterator<Item = &'a T>,
            D: IterShadow<M, I, Item = &'b E>,
        {
            fn $name(
                items: (I, D),
            ) -> Items<Map<D::Pairs, impl Rearrange<(&'a T, &'b E), (T, E)>>> {
                paired(pairs::<M, _, _>(items).map(cloned::<M, T>))
            }
        }
    )*};
}
copies!(copied: Copy, cloned: Clone);
