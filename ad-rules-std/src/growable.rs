//! The methods that `Vec` and `VecDeque` share and that are not simply mirrored.

/// Declares their rules for one of the two, and the functions `thin` and `append`.
macro_rules! growable {
    ($List:ident, $push:ident) => {
        /// Makes a change that removes entries, on the entries' pairs.
        fn thin<T, D>(
            (values, shadows): (&mut $List<T>, &mut $List<D>),
            change: impl FnOnce(&mut Vec<(T, D)>),
        ) -> Unit {
            let mut entries = values.drain(..).zip(shadows.drain(..)).collect();
            change(&mut entries);
            (append(values, shadows, entries.into_iter()), ())
        }

        #[inline]
        fn append<T, D>(
            values: &mut $List<T>,
            shadows: &mut $List<D>,
            entries: impl Iterator<Item = (T, D)>,
        ) {
            let count = entries.size_hint().0;
            values.reserve(count);
            shadows.reserve(count);
            entries.for_each(|(value, shadow)| {
                values.$push(value);
                shadows.$push(shadow);
            });
        }

        #[rules]
        impl<T, D> Table<$List<T>, $List<D>> {
            fn extend<C: IntoIterator, DC: IntoPairs<M, C>>(
                (values, shadows): (&mut $List<T>, &mut $List<D>),
                items: (C, DC),
            ) -> Unit
            where
                (C::Item, DC::Item): Stored<M, T, D>,
            {
                (append(values, shadows, pairs::<M, _, _>(items).map(Stored::stored)), ())
            }

            fn resize_with(
                (values, shadows): (&mut $List<T>, &mut $List<D>),
                (len, _): Plain<usize>,
                (_, mut f): (impl FnMut() -> T, impl FnMut(()) -> (T, D)),
            ) -> Unit {
                append(values, shadows, (values.len()..len).map(|_| f(())));
                (values.truncate(len), shadows.truncate(len))
            }

            fn try_reserve(
                (values, _): (&mut $List<T>, &mut $List<D>),
                (additional, _): Plain<usize>,
            ) -> Pair<Result<(), std::collections::TryReserveError>, M> {
                constant::<_, M>(values.try_reserve(additional))
            }

            fn try_reserve_exact(
                (values, _): (&mut $List<T>, &mut $List<D>),
                (additional, _): Plain<usize>,
            ) -> Pair<Result<(), std::collections::TryReserveError>, M> {
                constant::<_, M>(values.try_reserve_exact(additional))
            }

            fn retain(
                list: (&mut $List<T>, &mut $List<D>),
                (_, mut f): (impl FnMut(&T) -> bool, impl FnMut(((&T, &D),)) -> Plain<bool>),
            ) -> Unit {
                thin(list, |entries| entries.retain(|entry| f((borrowed(entry),)).0))
            }

            fn retain_mut(
                list: (&mut $List<T>, &mut $List<D>),
                (_, mut f): (
                    impl FnMut(&mut T) -> bool,
                    impl FnMut(((&mut T, &mut D),)) -> Plain<bool>,
                ),
            ) -> Unit {
                thin(list, |entries| entries.retain_mut(|entry| f((borrowed_mut(entry),)).0))
            }
        }

        #[rules]
        impl<T: Differentiable<Shadow<M> = D> + Clone, D> Table<$List<T>, $List<D>> {
            fn resize(
                (values, shadows): (&mut $List<T>, &mut $List<D>),
                (len, _): Plain<usize>,
                (value, shadow): (T, D),
            ) -> Unit {
                shadows.resize_with(len, || value.__clone_shadow::<M>(&shadow));
                let (original, start) = (Originals::new([&value]), values.len());
                values.resize(len, value);
                (original.check_each(values.iter().skip(start)), ())
            }
            #[forward]
            fn resize(
                values: &mut $List<T>,
                new: usize,
                value: T,
            ) -> ((), crate::pullbacks::Resized) {
                let (original, old) = (Originals::new([&value]), values.len());
                values.resize(new, value);
                original.check_each(values.iter().skip(old));
                ((), crate::pullbacks::Resized { old, new })
            }
        }
    };
}
pub(crate) use growable;
