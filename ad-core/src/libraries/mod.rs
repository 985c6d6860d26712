//! Other crates' types, each behind its feature. The orphan rule puts their tangents and their
//! operators here. The rules of their methods are in `ad-host-rules-std`.

#[cfg(feature = "argmin")]
mod argmin;
#[cfg(feature = "num-complex")]
pub mod complex;
#[cfg(feature = "faer")]
pub mod faer;
#[cfg(feature = "mpi")]
pub mod mpi;
#[cfg(feature = "nalgebra")]
pub mod nalgebra;
#[cfg(feature = "ndarray")]
pub mod ndarray;
#[cfg(feature = "nuts-rs")]
mod nuts;
#[cfg(feature = "rayon")]
pub mod rayon;

thread_local! {
    /// Counts this thread's parallel sums, whose rounding is not that of a plain call.
    pub(crate) static PARALLEL_SUMS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}
