//! The impls that every derived shadow has, written once here instead of in the derive's output.

/// Forwards indexing, dereferencing and iteration of a derived shadow to the rules of its type.
///
/// Each impl is conditional on a rule that `#[differentiable]` on the std trait provides.
#[doc(hidden)]
#[macro_export]
macro_rules! __derived_shadow {
    ([$($generics:tt)*] $type:ty, $shadow:ty, [$($bounds:tt)*]) => {
        const _: () = {
            use ::core::ops::{Deref, DerefMut, Index, IndexMut};
            use ::core::option::Option;
            use $crate::__private as __ad;

            impl<$($generics)* __M: __ad::Mode> __ad::Tracked for $shadow where $($bounds)* {}

            impl<$($generics)* __M: __ad::Mode> __ad::Cursor for $shadow where $($bounds)* {}

            impl<$($generics)*> __ad::Reach for $type where $($bounds)* {
                type Target = Self;
                #[inline(always)]
                fn __reach(&self) -> &Self {
                    self
                }
            }

            impl<$($generics)* __M: __ad::Mode, __B, __I, __E: ?Sized>
                Index<__ad::At<'_, __B, __I>> for $shadow
            where
                $($bounds)*
                __B: __ad::Reach<Target = $type>,
                $type: __ad::IndexRule<__M, __I, Self, Entry = __E>,
            {
                // Through a parameter, since an associated type cannot name a private `$type`.
                type Output = __E;
                #[inline(always)]
                fn index(&self, at: __ad::At<'_, __B, __I>) -> &Self::Output {
                    __ad::IndexRule::shadow(at.0.__reach(), self, at.1)
                }
            }

            impl<$($generics)* __M: __ad::Mode, __B, __I> IndexMut<__ad::At<'_, __B, __I>>
                for $shadow
            where
                $($bounds)*
                __B: __ad::Reach<Target = $type>,
                $type: __ad::IndexMutRule<__M, __I, Self>,
            {
                #[inline(always)]
                fn index_mut(&mut self, at: __ad::At<'_, __B, __I>) -> &mut Self::Output {
                    __ad::IndexMutRule::shadow_mut(at.0.__reach(), self, at.1)
                }
            }

            impl<$($generics)* __M: __ad::Mode, __E: ?Sized> Deref for $shadow
            where
                $($bounds)*
                $type: __ad::DerefRule<__M, Self, Shadow = __E>,
            {
                type Target = __E;
                #[inline(always)]
                fn deref(&self) -> &Self::Target {
                    <$type as __ad::DerefRule<__M, Self>>::shadow(self)
                }
            }

            impl<$($generics)* __M: __ad::Mode> DerefMut for $shadow
            where
                $($bounds)*
                $type: __ad::DerefMutRule<__M, Self>,
            {
                #[inline(always)]
                fn deref_mut(&mut self) -> &mut Self::Target {
                    <$type as __ad::DerefMutRule<__M, Self>>::shadow_mut(self)
                }
            }

            impl<$($generics)* __M: __ad::Mode, __V: ?Sized, __E: ?Sized> __ad::Step<$type>
                for $shadow
            where
                $($bounds)*
                $type: __ad::DerefRule<__M, Self, Value = __V, Shadow = __E>,
            {
                type Source = __ad::Owned;
                type Value = __V;
                type Shadow = __E;
                type PassedValue = __V;
                type PassedShadow = __E;
            }

            impl<$($generics)* __M: __ad::Mode, __I> __ad::IntoPairs<__M, __I> for $shadow
            where
                $($bounds)*
                __I: __ad::IntoIteratorRule<__M, Self>,
            {
                type Item = __I::Shadow;
                type Pairs = __I::Pairs;
                #[inline(always)]
                fn pairs(self, values: __I) -> Self::Pairs {
                    values.into_pairs(self)
                }
            }

            impl<$($generics)* __M: __ad::Mode, __I> __ad::IntoPairs<__M, __I> for &$shadow
            where
                $($bounds)*
                __I: __ad::IntoIteratorRule<__M, Self>,
            {
                type Item = __I::Shadow;
                type Pairs = __I::Pairs;
                #[inline(always)]
                fn pairs(self, values: __I) -> Self::Pairs {
                    values.into_pairs(self)
                }
            }

            impl<$($generics)* __M: __ad::Mode, __I> __ad::IterShadow<__M, __I> for $shadow
            where
                $($bounds)*
                __I: __ad::IteratorRule<__M, Self>,
            {
                #[inline(always)]
                fn next_pair(&mut self, iter: &mut __I) -> Option<(__I::Item, __I::Shadow)> {
                    iter.next_pair(self)
                }
            }
        };
    };
}
