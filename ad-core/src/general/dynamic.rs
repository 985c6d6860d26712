//! Trait objects. A vtable cannot be generic, so a call names its mode from a closed list, and the
//! object's shadow is erased.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Carrier, Inert, Shared, Tracked, Zeros, out_of_step};
use crate::Differentiable;
use crate::function::program::{Narrow, Taped, Wide};

/// The shadow of a `T` in some mode.
pub enum Erased<T: Differentiable> {
    /// In this one.
    Narrow(T::Shadow<Narrow>),
    /// In this one.
    Wide(T::Shadow<Wide>),
    /// In this one.
    Taped(T::Shadow<Taped>),
}

/// A value and that shadow. Naming `T` once gives both the lifetimes that it leaves out.
pub type ErasedPair<T> = (T, Erased<T>);

/// The shadow of a trait object.
pub trait AnyShadow: sealed::Sealed {}
impl<D: Tracked> AnyShadow for D {}
// An error with no tangent can become a `dyn Error`.
impl<T: ?Sized> AnyShadow for Inert<T> {}

mod sealed {
    pub trait Sealed {
        fn shadow_type(&self) -> super::TypeId;
    }
    impl<T: ?Sized> Sealed for super::Inert<T> {
        fn shadow_type(&self) -> super::TypeId {
            typeid::of::<Self>()
        }
    }

    impl<D: super::Tracked> Sealed for D {
        fn shadow_type(&self) -> super::TypeId {
            typeid::of::<D>()
        }
    }
}

impl Tracked for dyn AnyShadow + '_ {}
impl Carrier for dyn AnyShadow + '_ {
    type Class = Shared;
}

fn check<D>(shadow: &dyn AnyShadow) {
    if shadow.shadow_type() != typeid::of::<D>() {
        out_of_step();
    }
}

/// The shadow of the object's own type.
///
/// # Safety
/// The lifetimes in `D` are those of the value that `shadow` was made for.
pub unsafe fn downcast<'a, D>(shadow: &'a (dyn AnyShadow + '_)) -> &'a D {
    check::<D>(shadow);
    // SAFETY: the types are the same but for lifetimes, for which the caller answers.
    unsafe { &*std::ptr::from_ref(shadow).cast() }
}

/// The same, mutably.
///
/// # Safety
/// As for [`downcast`].
pub unsafe fn downcast_mut<'a, D>(shadow: &'a mut (dyn AnyShadow + '_)) -> &'a mut D {
    check::<D>(shadow);
    // SAFETY: the types are the same but for lifetimes, for which the caller answers.
    unsafe { &mut *std::ptr::from_mut(shadow).cast() }
}

/// What a constant trait object needs of its vtable.
pub trait Object {
    /// The zero shadow, in the mode of `mode`.
    fn __object_zero<'a>(&self, mode: Erased<()>) -> Box<dyn AnyShadow + 'a>
    where
        Self: 'a;
    /// The type, and then its shape.
    fn __object_shape(&self, shape: &mut Vec<usize>);
}

impl<T: Differentiable> Object for T {
    fn __object_zero<'a>(&self, mode: Erased<()>) -> Box<dyn AnyShadow + 'a>
    where
        T: 'a,
    {
        match mode {
            Erased::Narrow(()) => Box::new(self.__shadow::<Narrow>(&mut Zeros)),
            Erased::Wide(()) => Box::new(self.__shadow::<Wide>(&mut Zeros)),
            Erased::Taped(()) => Box::new(self.__shadow::<Taped>(&mut Zeros)),
        }
    }
    fn __object_shape(&self, shape: &mut Vec<usize>) {
        let mut hasher = DefaultHasher::new();
        typeid::of::<T>().hash(&mut hasher);
        shape.push(hasher.finish() as usize);
        self.__shape(shape);
    }
}

// These let a user's trait be implemented for a type with no size, which never becomes an object.
macro_rules! unsized_types {
    ($([$($T:ident)?] $type:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($T)?> Differentiable for $type {}

        impl<$($T)?> Object for $type {
            fn __object_zero<'a>(&self, _: Erased<()>) -> Box<dyn AnyShadow + 'a>
            where
                Self: 'a,
            {
                out_of_step()
            }
            fn __object_shape(&self, _: &mut Vec<usize>) {}
        }
    )*};
}
unsized_types! {
    [T] [T];
    [] str;
}

/// Implements `Pointee` for a trait object, whose lifetime is `'object`. As a part of an input or
/// an output it is a constant, since it has no tangent type.
#[doc(hidden)]
#[macro_export]
macro_rules! __trait_object {
    ($object:lifetime, $type:ty) => {
        const _: () = {
            use ::std::boxed::Box;
            use $crate::__private::{AnyShadow, Mode, NoTangent, Object, Seeds};

            impl<$object> $crate::Pointee for $type {
                type Tangent = NoTangent;
                type Shadow<__M: Mode> = dyn AnyShadow + $object;
                type Lite = ();
                fn pointee_zero_tangent(&self) -> NoTangent {
                    NoTangent
                }
                fn pointee_reset(
                    &self,
                    _: &mut NoTangent,
                ) -> ::core::result::Result<(), $crate::Mismatch> {
                    ::core::result::Result::Ok(())
                }
                fn pointee_shadow<__M: Mode>(
                    &self,
                    _: &mut impl Seeds<__M>,
                ) -> Box<Self::Shadow<__M>> {
                    Object::__object_zero(self, __M::erase(()))
                }
                fn pointee_clone_shadow<__M: Mode>(
                    &self,
                    _: &Self::Shadow<__M>,
                ) -> Box<Self::Shadow<__M>> {
                    $crate::__private::out_of_step()
                }
                fn pointee_read<__M: Mode>(
                    &self,
                    _: &Self::Shadow<__M>,
                    _: &mut impl ::core::ops::FnMut(f64, __M),
                ) {
                }
                fn pointee_shape(&self, shape: &mut ::std::vec::Vec<usize>) {
                    Object::__object_shape(self, shape);
                }
                fn pointee_erase<__M: Mode>(shadow: &Self::Shadow<__M>) -> &(dyn AnyShadow + '_) {
                    shadow
                }
                fn pointee_erase_mut<__M: Mode>(
                    shadow: &mut Self::Shadow<__M>,
                ) -> &mut (dyn AnyShadow + '_) {
                    shadow
                }
                fn pointee_holds(search: $crate::__private::Search) -> bool {
                    search.is_for_code()
                }
            }
        };
    };
}

/// The two methods of `Mode` that go through the closed list.
macro_rules! listed_as {
    ($variant:ident) => {
        fn erase<T: $crate::Differentiable>(shadow: T::Shadow<Self>) -> $crate::general::Erased<T> {
            $crate::general::Erased::$variant(shadow)
        }
        fn recover<T: $crate::Differentiable>(any: $crate::general::Erased<T>) -> T::Shadow<Self> {
            match any {
                $crate::general::Erased::$variant(shadow) => shadow,
                _ => $crate::general::out_of_step(),
            }
        }
    };
}
pub(crate) use listed_as;
