//! The rules of other crates' methods, each behind its feature.

#[cfg(feature = "num-complex")]
mod complex;
#[cfg(feature = "faer")]
mod faer;
#[cfg(feature = "mpi")]
mod mpi;
#[cfg(feature = "nalgebra")]
mod nalgebra;
#[cfg(feature = "ndarray")]
mod ndarray;
#[cfg(feature = "rayon")]
pub mod rayon;
