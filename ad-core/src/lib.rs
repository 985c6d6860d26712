//! Tangent types, rule traits, tapes and operators of `ad-host`. Depend on that crate instead.

pub mod arithmetic;
mod block;
mod compiled;
mod custom;
#[cfg(feature = "dense")]
mod dense;
mod derived;
mod erased;
mod error;
mod evaluation;
mod function;
mod general;
mod kernel;
mod libraries;
mod memory;
mod mixed;
mod registry;
mod rules;
mod sparse;
mod tangent;
mod tape;
pub mod testing;
mod types;

pub use block::Block;
pub use error::{Error, Mismatch};
pub use evaluation::refuse;
pub use function::{
    Boxed, Buffer, Explanation, Function, FunctionReport, Input, Matrix, NotScalar, PlanCounts,
    Prepared, Program, Pullback, Real, Scalar, Tier,
};
pub use registry::{Fault, FaultKind, Listing, Place, Rule, RuleKind, RuleSet, check, rules};
pub use sparse::{SparseHessian, SparseJacobian, SparseMatrix};
pub use tangent::{NoTangent, Tangent};
pub use types::{Differentiable, Pointee};

/// What generated code needs. Nothing here is stable.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "rayon")]
    pub use crate::__as_written as as_written;
    pub use crate::Place as SourceLine;
    pub use crate::compiled::*;
    pub use crate::custom::*;
    pub use crate::erased::{cast_entries, cast_whole, opaque, relive, same as same_type};
    pub use crate::evaluation::fail;
    pub use crate::function::nested::{capture_cloned, capture_lent};
    pub use crate::function::program::*;
    pub use crate::general::*;
    pub use crate::mixed::Callee;
    #[cfg(not(target_family = "wasm"))]
    pub use crate::registry::CALL_SITES;
    pub use crate::registry::{
        CallSites, Choice, Heading, Lifetimes, Linked, Own, Standing, Target, key_of,
    };
    pub use crate::rules::*;
    pub use crate::tangent::{Layout, take as take_tangent};
    pub use crate::tape::{Carry, Curve, Smooth};
    pub use crate::types::*;
    pub use crate::{
        __call_sites as call_sites, __constant_type as constant_type,
        __derived_shadow as derived_shadow, __trait_object as trait_object, __unboxed as unboxed,
        __unlocated as unlocated,
    };
    pub use crate::{Mismatch, NoTangent, Rule as Entry, RuleKind, Tangent};
    pub use inventory;
    #[cfg(not(target_family = "wasm"))]
    pub use linkme;

    /// What `block_type!` expands to.
    pub mod block {
        pub use crate::block::*;
    }

    /// What the rules of other crates' arrays are written with.
    #[cfg(feature = "dense")]
    pub mod dense {
        pub use crate::__formulas as formulas;
        pub use crate::dense::*;
    }

    /// What those of each crate need besides.
    pub mod libraries {
        #[allow(unused_imports, reason = "each has its feature")]
        pub use crate::libraries::*;
    }

    /// What `#[kernel]` expands to.
    pub mod kernel {
        pub use crate::kernel::*;
    }

    /// What `test_rule!` expands to.
    pub mod rule_test {
        pub use crate::testing::call::{Description, Names, Part, test_call};
        pub use crate::testing::peek::{Peek, PeekDebug as _, PeekEqual as _};
    }

    /// The traits whose methods generated code calls. Their names all start with two underscores.
    pub mod probes {
        pub use super::{
            BindingMode as _, Find as _, FindEager as _, FindEntries as _, FindInput as _,
            FindIterable as _, FindIterates as _, FindKind as _, FindLocator as _, FindRoot as _,
            FindTrips as _, Gather as _, KeepPower as _, LookupPath as _, MakeLean as _,
            Resolve as _, ResolveBinding as _, SetCallable as _, SetField as _, SetSkipped as _,
            TraitInScope as _, Unpeeled as _, UseKind as _,
        };
    }
}
