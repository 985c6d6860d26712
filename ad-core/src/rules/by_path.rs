//! An operator's method that is named by its type's path, as in `Money::add`.

use std::any::type_name;
use std::ops::Deref;

use super::identity::is_operator;
use super::{Counterpart, Find, Found, Key, Lookup, Name, NoRule, OwnMethod, Rule, hidden};

/// The way of a rule that was found here.
pub struct AsOperator;

/// A search for the operator `KEY` of a `T` that has no other rule of that name.
pub struct OperatorLookup<const KEY: u64, Traits, M, T: ?Sized>(Lookup<KEY, Traits, M, T, (), 99>);

impl<const KEY: u64, K, M, T: ?Sized> Deref for OperatorLookup<KEY, K, M, T> {
    type Target = Lookup<KEY, K, M, T, (), 99>;
    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<const KEY: u64, O, F, K, M, T: ?Sized, D> Find<(O, F, Key<D>)> for OperatorLookup<KEY, K, M, T>
where
    Name<KEY>: OwnMethod<O, Counterpart<K>, F, M, T, D>,
{
    type Found = Found<<Name<KEY> as OwnMethod<O, Counterpart<K>, F, M, T, D>>::Rule, AsOperator>;
}

impl NoRule {
    /// Goes on to the type's operator.
    #[inline(always)]
    pub fn or_operator<const KEY: u64, K, M, T: ?Sized, const LEVEL: u8>(
        self,
        _: &Lookup<KEY, K, M, T, (), LEVEL>,
    ) -> OperatorLookup<KEY, K, M, T> {
        OperatorLookup(Lookup::default())
    }
    /// See [`Found`].
    #[inline(always)]
    pub fn verify_operator<F>(&self, _function: &F) {}
}

impl<R: Rule, Way> Found<R, Way> {
    /// The rule of a method comes before that of an operator.
    #[inline(always)]
    pub fn or_operator<L>(self, _: &L) -> Self {
        self
    }
    /// Fails if an operator's rule was found for a plain function of the same name.
    #[inline(always)]
    pub fn verify_operator<F>(&self, _function: &F) {
        if typeid::of::<Way>() == typeid::of::<AsOperator>() && !is_operator::<F>() {
            hidden(type_name::<F>());
        }
    }
}
