//! `BTreeMap`, `HashMap` and their entries. A key holds no floats, so its shadow is dropped.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap, btree_map, hash_map};
use std::hash::{BuildHasher, Hash};
use std::iter::Map;
use std::ops::RangeBounds;

use ad_core::__private::*;
use ad_macros::rules;

use crate::iterator::{Collect, Items, Rearrange};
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

        impl<$($generics)*, DK> Collect<(K, T), (DK, D)> for $Map
        where
            Self: FromIterator<(K, T)>,
        {
            type Shadow = $Shadow;
            fn collect(pairs: impl Iterator<Item = ((K, T), (DK, D))>) -> (Self, $Shadow) {
                let mut shadows = <$Shadow>::new();
                let entries = pairs.map(|((key, value), (_, shadow))| {
                    shadows.insert(key.clone(), shadow);
                    (key, value)
                });
                (entries.collect(), shadows)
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
map!([K: MapKey, T, D] btree_map, BTreeMap<K, T>, BTreeMap<K, D>, [Ord]);
map! {
    [K: MapKey + Hash, T, D, S: BuildHasher] hash_map, HashMap<K, T, S>, HashMap<K, D>, [Hash + Eq]
}

macro_rules! entries {
    ($($module:ident),*) => {$(
        #[rules]
        impl<'a, 'b, K: MapKey, T, D> Table<$module::Entry<'a, K, T>, $module::Entry<'b, K, D>> {
            fn or_insert(
                (entry, d): ($module::Entry<'a, K, T>, $module::Entry<'b, K, D>),
                (value, shadow): (T, D),
            ) -> (&'a mut T, &'b mut D) {
                (entry.or_insert(value), d.or_insert(shadow))
            }

            fn or_default(
                (entry, d): ($module::Entry<'a, K, T>, $module::Entry<'b, K, D>),
            ) -> (&'a mut T, &'b mut D)
            where
                T: Differentiable<Shadow<M> = D> + Default,
            {
                let value = entry.or_default();
                let shadow = d.or_insert_with(|| T::__shadow::<M>(value, &mut Zeros));
                (value, shadow)
            }

            fn or_insert_with(
                entry: ($module::Entry<'a, K, T>, $module::Entry<'b, K, D>),
                (_, f): (impl FnOnce() -> T, impl FnOnce(()) -> (T, D)),
            ) -> (&'a mut T, &'b mut D) {
                entries!(@fill entry, |_| f(()))
            }

            fn or_insert_with_key(
                entry: ($module::Entry<'a, K, T>, $module::Entry<'b, K, D>),
                (_, f): (impl FnOnce(&K) -> T, impl FnOnce(((&K, &Shadow<K, M>),)) -> (T, D)),
            ) -> (&'a mut T, &'b mut D) {
                entries!(@fill entry, |key| f(((key, &key.__shadow::<M>(&mut Zeros)),)))
            }

            fn and_modify(
                (mut entry, mut d): ($module::Entry<'a, K, T>, $module::Entry<'b, K, D>),
                (_, f): (impl FnOnce(&mut T), impl FnOnce(((&mut T, &mut D),)) -> Unit),
            ) -> ($module::Entry<'a, K, T>, $module::Entry<'b, K, D>) {
                use $module::Entry::Occupied;
                if let (Occupied(value), Occupied(shadow)) = (&mut entry, &mut d) {
                    f(((value.get_mut(), shadow.get_mut()),));
                }
                (entry, d)
            }
        }
    )*};
    (@fill $entry:ident, |$key:pat_param| $make:expr) => {{
        let mut made = None;
        let value = $entry.0.or_insert_with_key(|$key| {
            let (value, shadow) = $make;
            made = Some(shadow);
            value
        });
        (value, $entry.1.or_insert_with(|| made.unwrap_or_else(|| out_of_step())))
    }};
}
entries!(btree_map, hash_map);

/// An entry that may be missing, with its shadow.
type MaybeEntry<K, T, D, M> = Maybe<(K, T), (Shadow<K, M>, D)>;

macro_rules! ends {
    ($($name:ident(&$($mut:ident)?) -> $K:ty, $T:ty, $D:ty;)*) => {$(
        #[rules]
        impl<K: MapKey, T, D> Table<BTreeMap<K, T>, BTreeMap<K, D>> {
            fn $name<'a, 'b>(
                (map, shadows): (&'a $($mut)? BTreeMap<K, T>, &'b $($mut)? BTreeMap<K, D>),
            ) -> MaybeEntry<$K, $T, $D, M> {
                let entry = map.$name().zip(shadows.$name());
                entry.map(|(entry, (_, shadow))| map_entry::<M, _, _, _>(entry, shadow)).unzip()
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

mirrored! { [K: MapKey, T, D] BTreeMap<K, T>, BTreeMap<K, D>, [&mut]
    append(; other: (&mut BTreeMap<K, T>, &mut BTreeMap<K, D>));
}
mirrored! { [K: MapKey + Hash, T, D, S: BuildHasher] HashMap<K, T, S>, HashMap<K, D>, [&mut]
    reserve(additional: usize);
}

#[rules]
impl<K: MapKey, T, D> Table<BTreeMap<K, T>, BTreeMap<K, D>> {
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
}
