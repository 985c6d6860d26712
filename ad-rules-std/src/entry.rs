//! The entries of `BTreeMap` and `HashMap`.

use std::collections::{btree_map, hash_map};

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{Unit, mirrored};

macro_rules! entries {
    ($($module:ident: $Key:ident),*) => {$(
        #[rules]
        impl<'a, 'b, K: MapKey + $Key, T, D>
            Table<$module::Entry<'a, K, T>, $module::Entry<'b, K, D>>
        {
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

            fn insert_entry(
                (entry, d): ($module::Entry<'a, K, T>, $module::Entry<'b, K, D>),
                (value, shadow): (T, D),
            ) -> ($module::OccupiedEntry<'a, K, T>, $module::OccupiedEntry<'b, K, D>) {
                (entry.insert_entry(value), d.insert_entry(shadow))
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

        mirrored! { ['e, 'f, K: MapKey + $Key, T, D]
            $module::OccupiedEntry<'e, K, T>, $module::OccupiedEntry<'f, K, D>, []
            into_mut() -> &'e mut T, &'f mut D;
            remove() -> T, D;
        }
        mirrored! { ['e, 'f, K: MapKey + $Key, T, D]
            $module::OccupiedEntry<'e, K, T>, $module::OccupiedEntry<'f, K, D>, [&]
            get() -> &'a T, &'b D;
        }
        mirrored! { ['e, 'f, K: MapKey + $Key, T, D]
            $module::OccupiedEntry<'e, K, T>, $module::OccupiedEntry<'f, K, D>, [&mut]
            get_mut() -> &'a mut T, &'b mut D;
            insert(; new: (T, D)) -> T, D;
        }
        mirrored! { ['e, 'f, K: MapKey + $Key, T, D]
            $module::VacantEntry<'e, K, T>, $module::VacantEntry<'f, K, D>, []
            insert(; new: (T, D)) -> &'e mut T, &'f mut D;
            insert_entry(; new: (T, D))
                -> $module::OccupiedEntry<'e, K, T>, $module::OccupiedEntry<'f, K, D>;
        }

        #[rules]
        impl<'a, 'b, K: MapKey + $Key, T, D>
            Table<$module::OccupiedEntry<'a, K, T>, $module::OccupiedEntry<'b, K, D>>
        {
            fn remove_entry(
                (entry, d): ($module::OccupiedEntry<'a, K, T>, $module::OccupiedEntry<'b, K, D>),
            ) -> ((K, T), (Shadow<K, M>, D)) {
                map_entry::<M, _, _, _>(entry.remove_entry(), d.remove())
            }
        }

        #[rules]
        impl<'a, 'b, K: MapKey + $Key, T, D>
            Table<$module::VacantEntry<'a, K, T>, $module::VacantEntry<'b, K, D>>
        {
            fn into_key(
                (entry, _): ($module::VacantEntry<'a, K, T>, $module::VacantEntry<'b, K, D>),
            ) -> Pair<K, M> {
                constant::<K, M>(entry.into_key())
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
entries!(btree_map: Ord, hash_map: Eq);
