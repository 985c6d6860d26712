//! `RangeInclusive` of floats. The ends of a `Range` are its fields.

use std::ops::RangeInclusive;

use ad_core::__private::*;
use ad_macros::rules;

#[rules]
impl<T, D> Table<RangeInclusive<T>, Ends<D>> {
    fn start<'a, 'b>((range, ends): (&'a RangeInclusive<T>, &'b Ends<D>)) -> (&'a T, &'b D) {
        (range.start(), &ends.start)
    }

    fn end<'a, 'b>((range, ends): (&'a RangeInclusive<T>, &'b Ends<D>)) -> (&'a T, &'b D) {
        (range.end(), &ends.end)
    }

    fn into_inner((range, ends): (RangeInclusive<T>, Ends<D>)) -> ((T, T), (D, D)) {
        (range.into_inner(), (ends.start, ends.end))
    }
}
