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

#[rules]
impl<T> Table<RangeInclusive<T>, ()> {
    #[associated]
    fn new<D: End>(start: (T, D), end: (T, D)) -> (RangeInclusive<T>, D::Range) {
        (start.0..=end.0, start.1.through(end.1))
    }
}

/// The shadow of a range's end.
pub trait End {
    type Range;
    fn through(self, end: Self) -> Self::Range;
}

impl End for Flat {
    type Range = Flat;
    fn through(self, _: Self) -> Flat {
        Flat
    }
}

impl<M> End for Float<M> {
    type Range = Ends<Self>;
    fn through(self, end: Self) -> Ends<Self> {
        Ends { start: self, end }
    }
}
