//! `VecDeque` and the maps. The shadow of a map has a copy of each key.
//!
//! The tangent of each is a `Vec`: that of a map lists its values' tangents in the order of their
//! keys. A tangent cannot hold the keys themselves, since they may borrow.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap, VecDeque, btree_map, hash_map};
use std::hash::{BuildHasher, Hash};
use std::iter::{Map, Zip, zip};
use std::ops::{Index, IndexMut};
use std::vec;

use super::Spelling;
use super::wrappers::holds;
use crate::compiled::NotCompiled;
use crate::general::*;
use crate::rules::{FloatFree, FromRule, NoRule, name_key};
use crate::types::{Halt, Pair, Search, Shadow, Writer, write};
use crate::{Differentiable, Mismatch};

/// The key of a map that can hold active values.
#[diagnostic::on_unimplemented(
    message = "a map with keys of type `{Self}` has no tangent type",
    note = "a key must be `Clone` and `Differentiable`, and hold no floats"
)]
pub trait MapKey: Differentiable + FloatFree + Eq + Clone {}
impl<K: Differentiable + FloatFree + Eq + Clone> MapKey for K {}

/// A map's entries, in an order that does not depend on a hasher.
trait Sorted<K> {
    fn sorted<'a, V>(entries: impl Iterator<Item = (&'a K, V)>) -> Vec<(&'a K, V)>;
}

impl<K, T> Sorted<K> for BTreeMap<K, T> {
    fn sorted<'a, V>(entries: impl Iterator<Item = (&'a K, V)>) -> Vec<(&'a K, V)> {
        entries.collect()
    }
}

impl<K: FloatFree + Hash, T, S> Sorted<K> for HashMap<K, T, S> {
    fn sorted<'a, V>(entries: impl Iterator<Item = (&'a K, V)>) -> Vec<(&'a K, V)> {
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_cached_key(|entry| Spelling::order(entry.0));
        entries
    }
}

/// The items that depend only on a collection's entries of type `T`, in their fixed order.
macro_rules! by_entries {
    (|$self:ident| $entries:expr $(, keys: $keys:expr)?) => {
        type Tangent = Vec<T::Tangent>;
        type Lite = ();
        fn zero_tangent(&$self) -> Self::Tangent {
            $entries.map(T::zero_tangent).collect()
        }
        fn __reset(&$self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
            if $self.len() != tangent.len() {
                return Err(Mismatch::new($self.len(), tangent.len()));
            }
            zip($entries, tangent).enumerate().try_for_each(|(i, (value, tangent))| {
                T::__reset(value, tangent).map_err(|mismatch| mismatch.under(&format!("[{i}]")))
            })
        }
        fn __digest(&$self, in_derived: bool, digest: &mut u64) {
            $entries.for_each(|value| T::__digest(value, in_derived, digest));
        }
        fn __shape(&$self, shape: &mut Vec<usize>) {
            shape.push($self.len());
            // A zero that is lent has the keys of the map that it was made for.
            $(if crate::evaluation::is_lending() {
                Spelling::identify($keys, shape);
            })?
            if !T::__fixed_shape() {
                $entries.for_each(|value| T::__shape(value, shape));
            }
        }
        fn __fixed_shape() -> bool {
            false
        }
        fn __holds(search: Search) -> bool {
            search.depth > 0 && T::__holds(search.deeper())
        }
        fn __len(&$self) -> usize {
            $self.len()
        }
    };
}
pub(super) use by_entries;

impl<T: Differentiable> Differentiable for VecDeque<T> {
    type Shadow<M: Mode> = VecDeque<T::Shadow<M>>;
    by_entries!(|self| self.iter());
    fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        write::entries(self, visit)
    }
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        self.iter().map(|value| value.__shadow(seeds)).collect()
    }
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        zip(self, shadow).map(|(value, d)| value.__clone_shadow(d)).collect()
    }
    fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
        zip(self, shadow).for_each(|(value, d)| value.__read(d, visit));
    }
}

impl<D: Tracked> Tracked for VecDeque<D> {}
impl<D: Carrier> Carrier for VecDeque<D> {
    type Class = <D::Class as crate::general::Class>::AtLeastShaped;
}
impl<T: FloatFree> FloatFree for VecDeque<T> {}

impl<D, B: ?Sized> Index<At<'_, B, usize>> for VecDeque<D> {
    type Output = D;
    #[inline]
    fn index(&self, at: At<'_, B, usize>) -> &D {
        &self[at.1]
    }
}

impl<D, B: ?Sized> IndexMut<At<'_, B, usize>> for VecDeque<D> {
    #[inline]
    fn index_mut(&mut self, at: At<'_, B, usize>) -> &mut D {
        &mut self[at.1]
    }
}

macro_rules! deque_items {
    ($($values:ty, $shadow:ty;)*) => {$(
        impl<'a, 'b, M, T, D> IntoPairs<M, $values> for $shadow {
            type Item = <Self as IntoIterator>::Item;
            type Pairs = Zip<<$values as IntoIterator>::IntoIter, <Self as IntoIterator>::IntoIter>;
            #[inline]
            fn pairs(self, values: $values) -> Self::Pairs {
                zip(values, self)
            }
        }
    )*};
}
deque_items! {
    &'a VecDeque<T>, &'b VecDeque<D>;
    &'a mut VecDeque<T>, &'b mut VecDeque<D>;
}

impl<M, T, D> IntoPairs<M, VecDeque<T>> for VecDeque<D> {
    type Item = D;
    type Pairs = <Vec<D> as IntoPairs<M, Vec<T>>>::Pairs;
    #[inline]
    fn pairs(self, values: VecDeque<T>) -> Self::Pairs {
        pairs::<M, _, _>((Vec::from(values), Vec::from(self)))
    }
}

macro_rules! entries {
    ($module:ident: $($Entry:ident)*) => {
        $(impl<K, D> Tracked for $module::$Entry<'_, K, D> {}
        impl<K, D> Carrier for $module::$Entry<'_, K, D> {
            type Class = Unique;
        })*
        const _: () = {
            use $module::{Entry, OccupiedEntry, VacantEntry};
            holds!(['e, K, D] Entry<'e, K, D>, Occupied, OccupiedEntry<'e, K, D>);
            holds!(['e, K, D] Entry<'e, K, D>, Vacant, VacantEntry<'e, K, D>);
        };
    };
}

macro_rules! maps {
    ($($module:ident::$Map:ident, [$($Bound:ident)*], [$($S:ident)?];)*) => {$(
        impl<K: MapKey $(+ $Bound)*, T: Differentiable, $($S)?> Differentiable
            for $Map<K, T, $($S)?>
        {
            type Shadow<M: Mode> = $Map<K, T::Shadow<M>>;
            by_entries!(
                |self| Self::sorted(self.iter()).into_iter().map(|entry| entry.1),
                keys: self.keys()
            );
            fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                let entries = Self::sorted(self.iter_mut()).into_iter();
                write::entries(entries.map(|entry| entry.1), visit)
            }
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
                crate::evaluation::spoil();
                let entries = Self::sorted(self.iter()).into_iter();
                entries.map(|(key, value)| (key.clone(), value.__shadow(seeds))).collect()
            }
            fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                let entries = self.iter().map(|(key, value)| (key, value, found(shadow.get(key))));
                entries.map(|(key, value, d)| (key.clone(), value.__clone_shadow(d))).collect()
            }
            fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
                for (key, value) in Self::sorted(self.iter()) {
                    value.__read(found(shadow.get(key)), visit);
                }
            }
        }

        impl<K, D: Tracked> Tracked for $Map<K, D> {}
        impl<K, D: Carrier> Carrier for $Map<K, D> {
            type Class = <D::Class as crate::general::Class>::AtLeastShaped;
        }
        impl<K: FloatFree, T: FloatFree, $($S)?> FloatFree for $Map<K, T, $($S)?> {}

        entries!($module: Entry OccupiedEntry VacantEntry);

        impl<K, Q, D, B: ?Sized> Index<At<'_, B, &Q>> for $Map<K, D>
        where
            K: Borrow<Q> + Eq $(+ $Bound)*,
            Q: Eq $(+ $Bound)* + ?Sized,
        {
            type Output = D;
            fn index(&self, at: At<'_, B, &Q>) -> &D {
                &self[at.1]
            }
        }

        #[diagnostic::do_not_recommend]
        impl<K: MapKey $(+ $Bound)*, T: Differentiable, M: Mode, const N: usize>
            FromRule<[(K, T); N], M> for $Map<K, T>
        {
            type Saved = NotCompiled<NoRule>;

            fn general(((entries, shadows),): (Pair<[(K, T); N], M>,)) -> Pair<Self, M> {
                let shadows = zip(&entries, shadows).map(|((key, _), (_, d))| (key.clone(), d));
                let shadows = shadows.collect();
                (entries.into(), shadows)
            }
        }
    )*};
}
maps! {
    btree_map::BTreeMap, [Ord], [];
    hash_map::HashMap, [Hash], [S];
}

fn found<D>(shadow: Option<D>) -> D {
    shadow.unwrap_or_else(|| out_of_step())
}

/// An entry of a map, with its shadow.
pub type MapEntry<K, T, D, M> = ((K, T), (Shadow<K, M>, D));

/// Gives an entry's key its zero shadow.
#[inline]
pub fn map_entry<M: Mode, K: Differentiable, T, D>(
    (key, value): (K, T),
    shadow: D,
) -> MapEntry<K, T, D, M> {
    let zero = key.__shadow(&mut Zeros);
    ((key, value), (zero, shadow))
}

/// Iteration over a map that is owned or borrowed. `$K`, `$T` and `$D` are what an item holds.
macro_rules! map_items {
    ($([$($a:tt)*] [$($b:tt)*] $K:ty, $T:ty, $D:ty;)*) => {$(
        impl<'a, 'b, M: Mode, K: MapKey, T, D> IntoPairs<M, $($a)* BTreeMap<K, T>>
            for $($b)* BTreeMap<K, D>
        {
            type Item = (Shadow<$K, M>, $D);
            type Pairs = Map<
                Zip<
                    <$($a)* BTreeMap<K, T> as IntoIterator>::IntoIter,
                    <Self as IntoIterator>::IntoIter,
                >,
                fn((($K, $T), <Self as IntoIterator>::Item)) -> MapEntry<$K, $T, $D, M>,
            >;
            fn pairs(self, values: $($a)* BTreeMap<K, T>) -> Self::Pairs {
                zip(values, self).map(|(entry, (_, shadow))| map_entry::<M, _, _, _>(entry, shadow))
            }
        }

        // The two tables have different orders, and the value's is the one that must be kept.
        impl<'a, 'b, M: Mode, K: MapKey + Hash, T, D, S: BuildHasher>
            IntoPairs<M, $($a)* HashMap<K, T, S>> for $($b)* HashMap<K, D>
        {
            type Item = (Shadow<$K, M>, $D);
            type Pairs = vec::IntoIter<MapEntry<$K, $T, $D, M>>;
            fn pairs(self, values: $($a)* HashMap<K, T, S>) -> Self::Pairs {
                let mut shadows: HashMap<_, _> = self.into_iter().collect();
                let entries = values.into_iter().map(|entry| {
                    let shadow = found(shadows.remove::<K>(entry.0.borrow()));
                    map_entry::<M, _, _, _>(entry, shadow)
                });
                entries.collect::<Vec<_>>().into_iter()
            }
        }
    )*};
}
map_items! {
    [] [] K, T, D;
    [&'a] [&'b] &'a K, &'a T, &'b D;
    [&'a mut] [&'b mut] &'a K, &'a mut T, &'b mut D;
}
