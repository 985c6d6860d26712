#![doc = include_str!("../README.md")]

pub use ad_core::arithmetic as tangent;
pub use ad_core::{
    Differentiable, Error, Explanation, Function, FunctionReport, Input, Mismatch, NoTangent,
    PlanCounts, Pointee, Prepared, Program, Real, Tangent, Tier, rules,
};
pub use ad_macros::{Differentiable, differentiable, frule, inactive, rrule};
pub use ad_rules_std::stop_gradient;

/// Makes a [`Function`] from a closure, or from the path of a `#[differentiable]` function of one
/// parameter.
///
/// The parameter is the input, and what the closure captures is constant. A closure with several
/// parameters takes them as a tuple.
///
/// ```
/// use ad::prelude::*;
///
/// let scale = 3.0;
/// let f = diff!(|x: f64, y: f64| scale * x * y);
/// assert_eq!(f.value_and_gradient((2.0, 5.0))?, (30.0, (15.0, 6.0)));
/// # Ok::<(), ad::Error>(())
/// ```
#[macro_export]
macro_rules! diff {
    ($($function:tt)*) => {
        $crate::__private::diff!($crate; $($function)*)
    };
}

/// The rule set: its check, and changes to it at run time.
pub mod rules {
    pub use ad_core::{Fault, FaultKind, Listing, Place, Rule, RuleKind, RuleSet, check, refuse};
    pub use ad_macros::{forward_rule, inactive_mark as inactive, inactive_rule, reverse_rule};
}

/// The names that most programs need.
pub mod prelude {
    pub use crate::{Differentiable, diff, differentiable, frule, inactive, rrule, stop_gradient};
}

/// What generated code needs. Nothing here is stable.
#[doc(hidden)]
pub mod __private {
    pub use ad_core::__private::*;
    pub use ad_macros::diff;
    pub use ad_rules_std::functions;

    /// Stands for this crate in an attribute that a macro adds.
    pub mod facade {
        pub use crate::{__private, differentiable};
    }
}

#[cfg(doctest)]
#[doc = include_str!("../docs/usage.md")]
mod usage {}

#[cfg(doctest)]
#[doc = include_str!("../docs/rules.md")]
mod rules_page {}
