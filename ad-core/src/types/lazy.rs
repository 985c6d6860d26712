//! `LazyLock`, whose value is a constant. Its shadow is a box, so that both deref alike.

use std::sync::LazyLock;

use crate::general::{Mode, Reach, Seeds, Zeros};
use crate::rules::{Owned, Step};
use crate::{Differentiable, Mismatch, NoTangent};

impl<T: Differentiable> Differentiable for LazyLock<T> {
    type Tangent = NoTangent;
    type Shadow<M: Mode> = Box<T::Shadow<M>>;
    type Lite = ();
    fn zero_tangent(&self) -> NoTangent {
        NoTangent
    }
    fn __reset(&self, _: &mut NoTangent) -> Result<(), Mismatch> {
        Ok(())
    }
    fn __shadow<M: Mode>(&self, _: &mut impl Seeds<M>) -> Self::Shadow<M> {
        Box::new(T::__shadow(self, &mut Zeros))
    }
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        Box::new(T::__clone_shadow(self, shadow))
    }
    fn __read<M: Mode>(&self, _: &Self::Shadow<M>, _: &mut impl FnMut(f64, M)) {}
    fn __shape(&self, shape: &mut Vec<usize>) {
        T::__shape(self, shape);
    }
    fn __fixed_shape() -> bool {
        false
    }
}

impl<T, D> Step<LazyLock<T>> for Box<D> {
    type Source = Owned;
    type Value = T;
    type Shadow = D;
    type PassedValue = T;
    type PassedShadow = D;
}

impl<T: Reach> Reach for LazyLock<T> {
    type Target = T::Target;
    fn __reach(&self) -> &T::Target {
        T::__reach(self)
    }
}
