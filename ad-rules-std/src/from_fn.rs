//! An imported `from_fn`, which is that of `array` if its closure takes an index, and otherwise
//! that of `iter`.

use ad_core::__private::*;

use crate::pair::{Maybe, Plain, joined, unzip_array};

/// The function is that of `array`.
pub struct OfArray;
/// The function is that of `iter`.
pub struct OfIter;

/// A closure that returns a `T`. Its parameters settle the `Way`.
pub trait Generator<Way, T> {
    /// What its shadow takes.
    type Pairs;
}

impl<T, F: FnMut(usize) -> T> Generator<OfArray, T> for F {
    type Pairs = (Plain<usize>,);
}

impl<T, F: FnMut() -> T> Generator<OfIter, T> for F {
    type Pairs = ();
}

/// A way to make an `R` from `G`, the shadow of a closure that returns `(T, D)`.
pub trait Generated<G, T, D, R> {
    type Shadow;
    fn generate(f: G) -> (R, Self::Shadow);
}

impl<G: FnMut((Plain<usize>,)) -> (T, D), T, D, const N: usize> Generated<G, T, D, [T; N]>
    for OfArray
{
    type Shadow = [D; N];
    #[inline]
    fn generate(mut f: G) -> ([T; N], [D; N]) {
        unzip_array(std::array::from_fn(|i| f(((i, Flat),))))
    }
}

impl<G: FnMut(()) -> Maybe<T, D>, T, D> Generated<G, Option<T>, Option<D>, Paired<Calls<G>>>
    for OfIter
{
    type Shadow = Carried;
    fn generate(f: G) -> (Paired<Calls<G>>, Carried) {
        paired(Calls(f))
    }
}

/// The pairs that calls of `G` give.
pub struct Calls<G>(G);

impl<G: FnMut(()) -> Maybe<T, D>, T, D> Iterator for Calls<G> {
    type Item = (T, D);
    fn next(&mut self) -> Option<(T, D)> {
        joined(self.0(()))
    }
}
