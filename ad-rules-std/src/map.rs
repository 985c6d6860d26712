//! `BTreeMap` and `HashMap`. A key holds no floats, so its shadow is dropped.

use std::borrow::Borrow;
use std::collections::btree_map::OccupiedEntry;
use std::collections::{BTreeMap, HashMap, TryReserveError, btree_map, hash_map};
use std::hash::{BuildHasher, Hash};
use std::iter::Map;
use std::ops::RangeBounds;

use ad_core::__private::*;
use ad_macros::rules;

use crate::iterator::{Items, Rearrange};
use crate::pair::*;

/// The iterator over the pairs of a `C` whose shadow is a `D`.
type Pairs<M, C, D> = <D as IntoPairs<M, C>>::Pairs;

/// The function that takes the value's pair from an entry's.
pub trait ToValue<P: Iterator, T, D>: Rearrange<P::Item, (T, D)> {}
impl<P: Iterator, T, D, F: Rearrange<P::Item, (T, D)>> ToValue<P, T, D> for F {}

fn value<K, T, DK, D>(((_, value), (_, shadow)): ((K, T), (DK, D))) -> (T, D) {
    (value, shadow)
}

/// The rules that the two maps share. `$generics` declares `K`, `T`, `D` and any hasher.
macro_rules! map {
    ([$($generics:tt)*] $module:ident, $Map:ty, $Shadow:ty, [$($Bound:tt)*]) => {
        mirrored! { [$($generics)*] $Map, $Shadow, [&mut] clear(); }
        map!(@views [$($generics)*] $Map, $Shadow, [&'a] [&'b] iter values);
        map!(@views [$($generics)*] $Map, $Shadow, [&'a mut] [&'b mut] iter_mut values_mut);

        #[rules]
        impl<$($generics)*> Table<$Map, $Shadow> {
            fn get<'a, 'b, Q: $($Bound)* + ?Sized>(
                (map, shadows): (&'a $Map, &'b $Shadow),
                (key, _): (&Q, impl Sized),
            ) -> Maybe<&'a T, &'b D>
            where
                K: Borrow<Q>,
            {
                (map.get(key), shadows.get(key))
            }

            fn get_mut<'a, 'b, Q: $($Bound)* + ?Sized>(
                (map, shadows): (&'a mut $Map, &'b mut $Shadow),
                (key, _): (&Q, impl Sized),
            ) -> Maybe<&'a mut T, &'b mut D>
            where
                K: Borrow<Q>,
            {
                (map.get_mut(key), shadows.get_mut(key))
            }

            fn remove<Q: $($Bound)* + ?Sized>(
                (map, shadows): (&mut $Map, &mut $Shadow),
                (key, _): (&Q, impl Sized),
            ) -> Maybe<T, D>
            where
                K: Borrow<Q>,
            {
                (map.remove(key), shadows.remove(key))
            }

            fn get_key_value<'a, 'b, Q: $($Bound)* + ?Sized>(
                (map, shadows): (&'a $Map, &'b $Shadow),
                (key, _): (&Q, impl Sized),
            ) -> MaybeEntry<&'a K, &'a T, &'b D, M>
            where
                K: Borrow<Q>,
            {
                maybe_entry::<M, _, _, _>(map.get_key_value(key), shadows.get(key))
            }

            fn remove_entry<Q: $($Bound)* + ?Sized>(
                (map, shadows): (&mut $Map, &mut $Shadow),
                (key, _): (&Q, impl Sized),
            ) -> MaybeEntry<K, T, D, M>
            where
                K: Borrow<Q>,
            {
                maybe_entry::<M, _, _, _>(map.remove_entry(key), shadows.remove(key))
            }

            fn insert(
                (map, shadows): (&mut $Map, &mut $Shadow),
                (key, _): (K, impl Sized),
                (value, shadow): (T, D),
            ) -> Maybe<T, D> {
                (map.insert(key.clone(), value), shadows.insert(key, shadow))
            }

            fn entry<'a, 'b>(
                (map, shadows): (&'a mut $Map, &'b mut $Shadow),
                (key, _): (K, impl Sized),
            ) -> ($module::Entry<'a, K, T>, $module::Entry<'b, K, D>) {
                (map.entry(key.clone()), shadows.entry(key))
            }

            fn extend<C: IntoIterator<Item = (K, T)>, DK>(
                (map, shadows): (&mut $Map, &mut $Shadow),
                entries: (C, impl IntoPairs<M, C, Item = (DK, D)>),
            ) -> Unit {
                let entries = pairs::<M, _, _>(entries).map(|((key, value), (_, shadow))| {
                    shadows.insert(key.clone(), shadow);
                    (key, value)
                });
                (map.extend(entries), ())
            }

            fn retain(
                (map, shadows): (&mut $Map, &mut $Shadow),
                (_, mut f): (
                    impl FnMut(&K, &mut T) -> bool,
                    impl FnMut(((&K, &Shadow<K, M>), (&mut T, &mut D))) -> Plain<bool>,
                ),
            ) -> Unit {
                map.retain(|key, value| {
                    let shadow = shadows.get_mut(key).unwrap_or_else(|| out_of_step());
                    let keep = f(((key, &key.__shadow::<M>(&mut Zeros)), (value, shadow))).0;
                    if !keep {
                        shadows.remove(key);
                    }
                    keep
                });
                ((), ())
            }

            fn keys<'a>((map, _): (&'a $Map, &$Shadow)) -> ($module::Keys<'a, K, T>, ZeroItems) {
                (map.keys(), ZeroItems)
            }

            fn into_keys((map, _): ($Map, $Shadow)) -> ($module::IntoKeys<K, T>, ZeroItems) {
                (map.into_keys(), ZeroItems)
            }

            fn into_values(
                map: ($Map, $Shadow),
            ) -> Items<Map<Pairs<M, $Map, $Shadow>, impl ToValue<Pairs<M, $Map, $Shadow>, T, D>>> {
                paired(pairs::<M, _, _>(map).map(value))
            }
        }
    };
    (
        @views [$($generics:tt)*] $Map:ty, $Shadow:ty, [$($a:tt)*] [$($b:tt)*]
        $iter:ident $values:ident
    ) => {
        #[rules]
        impl<$($generics)*> Table<$Map, $Shadow> {
            fn $iter<'a, 'b>(
                map: ($($a)* $Map, $($b)* $Shadow),
            ) -> Items<Pairs<M, $($a)* $Map, $($b)* $Shadow>> {
                paired(pairs::<M, _, _>(map))
            }

            fn $values<'a, 'b>(
                map: ($($a)* $Map, $($b)* $Shadow),
            ) -> Items<Map<
                Pairs<M, $($a)* $Map, $($b)* $Shadow>,
                impl ToValue<Pairs<M, $($a)* $Map, $($b)* $Shadow>, $($a)* T, $($b)* D>,
            >> {
                paired(pairs::<M, _, _>(map).map(value))
            }
        }
    };
}
map!([K: MapKey + Ord, T, D] btree_map, BTreeMap<K, T>, BTreeMap<K, D>, [Ord]);
map! {
    [K: MapKey + Hash, T, D, S: BuildHasher] hash_map, HashMap<K, T, S>, HashMap<K, D>, [Hash + Eq]
}

/// An entry that may be missing, with its shadow.
type MaybeEntry<K, T, D, M> = Maybe<(K, T), (Shadow<K, M>, D)>;

fn maybe_entry<M: Mode, K: Differentiable, T, D>(
    entry: Option<(K, T)>,
    shadow: Option<D>,
) -> MaybeEntry<K, T, D, M> {
    entry.zip(shadow).map(|(entry, shadow)| map_entry::<M, _, _, _>(entry, shadow)).unzip()
}

macro_rules! ends {
    ($($name:ident(&$($mut:ident)?) -> $K:ty, $T:ty, $D:ty;)*) => {$(
        #[rules]
        impl<K: MapKey + Ord, T, D> Table<BTreeMap<K, T>, BTreeMap<K, D>> {
            fn $name<'a, 'b>(
                (map, shadows): (&'a $($mut)? BTreeMap<K, T>, &'b $($mut)? BTreeMap<K, D>),
            ) -> MaybeEntry<$K, $T, $D, M> {
                maybe_entry::<M, _, _, _>(map.$name(), shadows.$name().map(|entry| entry.1))
            }
        }
    )*};
}
ends! {
    first_key_value(&) -> &'a K, &'a T, &'b D;
    last_key_value(&) -> &'a K, &'a T, &'b D;
    pop_first(&mut) -> K, T, D;
    pop_last(&mut) -> K, T, D;
}

mirrored! { [K: MapKey + Ord, T, D] BTreeMap<K, T>, BTreeMap<K, D>, [&mut]
    append(; other: (&mut BTreeMap<K, T>, &mut BTreeMap<K, D>));
    first_entry() -> Option<OccupiedEntry<'a, K, T>>, Option<OccupiedEntry<'b, K, D>>;
    last_entry() -> Option<OccupiedEntry<'a, K, T>>, Option<OccupiedEntry<'b, K, D>>;
}
mirrored! { [K: MapKey + Hash, T, D, S: BuildHasher] HashMap<K, T, S>, HashMap<K, D>, [&mut]
    reserve(additional: usize);
    shrink_to(capacity: usize);
    shrink_to_fit();
}

#[rules]
impl<K: MapKey + Ord, T, D> Table<BTreeMap<K, T>, BTreeMap<K, D>> {
    fn range<'a, 'b, Q: Ord + ?Sized, R: RangeBounds<Q>>(
        (map, shadows): (&'a BTreeMap<K, T>, &'b BTreeMap<K, D>),
        (range, _): (R, impl Sized),
    ) -> Items<impl DoubleEndedIterator<Item = ((&'a K, &'a T), (&'a Shadow<K, M>, &'b D))> + Clone>
    where
        K: Borrow<Q>,
    {
        // A range has no exact size, so a `Zip` of two could not run backwards.
        paired(map.range(range).map(|entry| {
            map_entry::<M, _, _, _>(
                entry,
                shadows.get::<K>(entry.0).unwrap_or_else(|| out_of_step()),
            )
        }))
    }

    fn range_mut<'a, 'b, Q: Ord + ?Sized, R: RangeBounds<Q>>(
        (map, shadows): (&'a mut BTreeMap<K, T>, &'b mut BTreeMap<K, D>),
        (range, _): (R, impl Sized),
    ) -> Items<impl DoubleEndedIterator<Item = ((&'a K, &'a mut T), (&'a Shadow<K, M>, &'b mut D))>>
    where
        K: Borrow<Q>,
    {
        let ends = (range.start_bound(), range.end_bound());
        let entries = Lockstep(map.range_mut::<Q, _>(ends), shadows.range_mut::<Q, _>(ends));
        paired(entries.map(|(entry, (_, shadow))| map_entry::<M, _, _, _>(entry, shadow)))
    }

    fn split_off<Q: Ord + ?Sized>(
        (map, shadows): (&mut BTreeMap<K, T>, &mut BTreeMap<K, D>),
        (key, _): (&Q, impl Sized),
    ) -> (BTreeMap<K, T>, BTreeMap<K, D>)
    where
        K: Borrow<Q>,
    {
        (map.split_off(key), shadows.split_off(key))
    }
}

#[rules]
impl<K: MapKey + Hash, T, D, S: BuildHasher> Table<HashMap<K, T, S>, HashMap<K, D>> {
    fn drain(
        (map, shadows): (&mut HashMap<K, T, S>, &mut HashMap<K, D>),
    ) -> Items<impl ExactSizeIterator<Item = ((K, T), (Shadow<K, M>, D))>> {
        let mut shadows = std::mem::take(shadows);
        paired(map.drain().map(move |entry| {
            let shadow = shadows.remove(&entry.0).unwrap_or_else(|| out_of_step());
            map_entry::<M, _, _, _>(entry, shadow)
        }))
    }

    fn get_disjoint_mut<'a, 'b, Q: Hash + Eq + ?Sized, const N: usize>(
        (map, shadows): (&'a mut HashMap<K, T, S>, &'b mut HashMap<K, D>),
        (keys, _): ([&Q; N], impl Sized),
    ) -> ([Option<&'a mut T>; N], [Option<&'b mut D>; N])
    where
        K: Borrow<Q>,
    {
        (map.get_disjoint_mut(keys), shadows.get_disjoint_mut(keys))
    }

    fn try_reserve(
        (map, _): (&mut HashMap<K, T, S>, &mut HashMap<K, D>),
        (additional, _): Plain<usize>,
    ) -> Pair<Result<(), TryReserveError>, M> {
        constant::<_, M>(map.try_reserve(additional))
    }
}
