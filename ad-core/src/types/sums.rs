//! `Option` and `Result`.

use crate::general::{Mode, Seeds, out_of_step};
use crate::types::{Halt, Search, Writer};
use crate::{Differentiable, Mismatch};

impl<T: Differentiable> Differentiable for Option<T> {
    type Tangent = Option<T::Tangent>;
    type Shadow<M: Mode> = Option<T::Shadow<M>>;
    type Lite = ();
    fn zero_tangent(&self) -> Self::Tangent {
        self.as_ref().map(T::zero_tangent)
    }
    fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
        match (self, tangent) {
            (Some(value), Some(tangent)) => value.__reset(tangent),
            (None, None) => Ok(()),
            (Some(_), None) => Err(Mismatch::new("Some", "None")),
            (None, Some(_)) => Err(Mismatch::new("None", "Some")),
        }
    }
    #[inline]
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        self.as_ref().map(|value| value.__shadow(seeds))
    }
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        let pair = self.as_ref().zip(shadow.as_ref());
        pair.map(|(value, d)| value.__clone_shadow(d))
    }
    fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
        if let (Some(value), Some(d)) = (self, shadow) {
            value.__read(d, visit);
        }
    }
    fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        self.iter_mut().try_for_each(|value| value.__write(visit))
    }
    fn __digest(&self, in_derived: bool, digest: &mut u64) {
        self.iter().for_each(|value| value.__digest(in_derived, digest));
    }
    fn __shape(&self, shape: &mut Vec<usize>) {
        shape.push(usize::from(self.is_some()));
        self.iter().for_each(|value| value.__shape(shape));
    }
    fn __fixed_shape() -> bool {
        false
    }
    fn __holds(search: Search) -> bool {
        T::__holds(search)
    }

    #[inline(always)]
    fn __len(&self) -> usize {
        usize::from(self.is_some())
    }
}

impl<T: Differentiable, E: Differentiable> Differentiable for Result<T, E> {
    type Tangent = Result<T::Tangent, E::Tangent>;
    type Shadow<M: Mode> = Result<T::Shadow<M>, E::Shadow<M>>;
    type Lite = ();
    fn zero_tangent(&self) -> Self::Tangent {
        self.as_ref().map(T::zero_tangent).map_err(E::zero_tangent)
    }
    fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
        match (self, tangent) {
            (Ok(value), Ok(tangent)) => value.__reset(tangent),
            (Err(value), Err(tangent)) => value.__reset(tangent),
            (Ok(_), Err(_)) => Err(Mismatch::new("Ok", "Err")),
            (Err(_), Ok(_)) => Err(Mismatch::new("Err", "Ok")),
        }
    }
    #[inline]
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        match self {
            Ok(value) => Ok(value.__shadow(seeds)),
            Err(value) => Err(value.__shadow(seeds)),
        }
    }
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        match (self, shadow) {
            (Ok(value), Ok(d)) => Ok(value.__clone_shadow(d)),
            (Err(value), Err(d)) => Err(value.__clone_shadow(d)),
            _ => out_of_step(),
        }
    }
    fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
        match (self, shadow) {
            (Ok(value), Ok(d)) => value.__read(d, visit),
            (Err(value), Err(d)) => value.__read(d, visit),
            _ => out_of_step(),
        }
    }
    fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        match self {
            Ok(value) => value.__write(visit),
            Err(value) => value.__write(visit),
        }
    }
    fn __digest(&self, in_derived: bool, digest: &mut u64) {
        match self {
            Ok(value) => value.__digest(in_derived, digest),
            Err(value) => value.__digest(in_derived, digest),
        }
    }
    fn __shape(&self, shape: &mut Vec<usize>) {
        shape.push(usize::from(self.is_ok()));
        match self {
            Ok(value) => value.__shape(shape),
            Err(value) => value.__shape(shape),
        }
    }
    fn __fixed_shape() -> bool {
        false
    }
    fn __holds(search: Search) -> bool {
        T::__holds(search) || E::__holds(search)
    }
    fn __is_failure(&self) -> bool {
        self.as_ref().map_or(true, T::__is_failure)
    }
}
