//! `Option`.

use ad_macros::rules;

/// An option and its shadow, as an option of a pair.
#[inline]
pub(crate) fn joined<T, D>((value, shadow): (Option<T>, Option<D>)) -> Option<(T, D)> {
    value.zip(shadow)
}

#[rules]
impl<T, D> Table<Option<T>, Option<D>> {
    fn unwrap(option: (Option<T>, Option<D>)) -> (T, D) {
        joined(option).unwrap()
    }
}
