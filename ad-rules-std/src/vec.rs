//! `Vec`.

use ad_core::__private::*;
use ad_macros::rules;

use crate::pullbacks::{CopiedInto, Pushed, Shortened};

#[rules]
impl<T, D> Table<Vec<T>, Vec<D>> {
    fn push((values, shadows): (&mut Vec<T>, &mut Vec<D>), (value, shadow): (T, D)) -> ((), ()) {
        (values.push(value), shadows.push(shadow))
    }
    #[forward]
    fn push(values: &mut Vec<T>, value: T) -> ((), Pushed) {
        let index = values.len();
        (values.push(value), Pushed(index))
    }

    fn clear((values, shadows): (&mut Vec<T>, &mut Vec<D>)) -> ((), ()) {
        (values.clear(), shadows.clear())
    }
    #[forward]
    fn clear(values: &mut Vec<T>) -> ((), Shortened) {
        (values.clear(), Nothing)
    }

    fn truncate(
        (values, shadows): (&mut Vec<T>, &mut Vec<D>),
        (len, _): (usize, Flat),
    ) -> ((), ()) {
        (values.truncate(len), shadows.truncate(len))
    }
    #[forward]
    fn truncate(values: &mut Vec<T>, len: usize) -> ((), Shortened) {
        (values.truncate(len), Nothing)
    }
}

#[rules]
impl<T: Differentiable<Shadow<M> = D> + Clone, D> Table<Vec<T>, Vec<D>> {
    fn extend_from_slice(
        (values, shadows): (&mut Vec<T>, &mut Vec<D>),
        (source, d): (&[T], &[D]),
    ) -> ((), ()) {
        shadows.extend(source.pointee_clone_shadow::<M>(d));
        (values.extend_from_slice(source), ())
    }
    #[forward]
    fn extend_from_slice(values: &mut Vec<T>, source: &[T]) -> ((), CopiedInto<true>) {
        let start = values.len();
        (values.extend_from_slice(source), CopiedInto { start, end: values.len() })
    }
}
