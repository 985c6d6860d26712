#![doc = include_str!("../README.md")]

pub use ad_core::arithmetic as tangent;
pub use ad_core::{
    Block, Boxed, Buffer, Differentiable, Error, Explanation, Function, FunctionReport, Input,
    Matrix, Mismatch, NoTangent, NotScalar, PlanCounts, Pointee, Prepared, Program, Pullback, Real,
    Scalar, SparseHessian, SparseJacobian, SparseMatrix, Tangent, Tier, block_type, rules,
};
pub use ad_macros::{Differentiable, differentiable, frule, inactive, kernel, rrule};
pub use ad_rules_std::{
    checkpointed_loop, implicit_fixed_point, implicit_root, special, stop_gradient,
};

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
    pub use ad_macros::scalar_rule;
    pub use ad_macros::{forward_rule, inactive_mark as inactive, inactive_rule, reverse_rule};
}

/// Scalar functions as constant data, from which an extension prints code for another target.
///
/// The attribute [`macro@kernel`] makes the data. It has Rust's meaning, and only the types that
/// the source spells out. rustc has checked the function, so the rest can be inferred.
pub mod kernel {
    pub use ad_core::__private::kernel::{
        Expression, Function, Kernel, Parameter, Statement, Type,
    };
    pub use ad_rules_std::slopes_of;
}

/// Tools for tests: of a rule, of a tangent type and of a gradient.
pub mod testing {
    #[doc(inline)]
    pub use crate::__test_rule as test_rule;
    pub use ad_core::testing::{
        Failure, FailureKind, Point, Sweeps, Tested, check_gradient, check_gradient_within,
        conformance, count_sweeps, test_tangent,
    };
}

/// Tests the rules of a function or a method on one call, against the plain function and its finite
/// differences. It gives a `Result` of a [`Tested`](testing::Tested) or a
/// [`Failure`](testing::Failure).
///
/// For each mode that has a rule, with reverse mode in both tiers, it checks that:
///
/// - the value and the `&mut` arguments are exactly those of the plain call;
/// - the derivative is right, argument by argument, and with some arguments held constant;
/// - a second call gives the same answer, and so does a pullback that runs after other calls;
/// - a pullback adds to its cotangents, and does not overwrite them;
/// - a `higher_order` has the same value and the same first derivative.
///
/// It fails if no mode has a rule, if the function is not smooth at these arguments, or if the call
/// takes or gives no floats. Only with an array of ndarray, nalgebra or faer may it have none.
///
/// Each argument is cloned, so the originals stay as they are. Write a borrow at the call, as `&x`,
/// `&mut x` or `(&mut x).method()`. An argument with `#[ad(skip)]` before it is a constant of any
/// type, whose expression is evaluated for each call.
///
/// The relative tolerance is 1e-8, or 1e-4 if any float is an `f32`. `, tolerance = 1e-6` after the
/// call sets another. The error of the finite differences is allowed on top of it.
///
/// ```
/// use ad::prelude::*;
/// use ad::testing::test_rule;
///
/// #[differentiable(rrule = scale_reverse)]
/// fn scale(values: &mut [f64], factor: f64) {
///     values.iter_mut().for_each(|value| *value *= factor);
/// }
///
/// fn scale_reverse(
///     values: &mut [f64],
///     factor: f64,
/// ) -> ((), impl Fn((), &mut [f64], Option<&mut f64>) + use<>) {
///     let old = values.to_vec();
///     (scale(values, factor), move |(), d, dfactor| {
///         if let Some(dfactor) = dfactor {
///             *dfactor += d.iter().zip(&old).map(|(d, old)| d * old).sum::<f64>();
///         }
///         scale(d, factor);
///     })
/// }
///
/// let mut values = vec![1.0, -2.0];
/// let tested = test_rule!(scale(&mut values, 3.0)).unwrap();
/// assert!(tested.reverse && !tested.forward);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __test_rule {
    ($($call:tt)*) => {
        $crate::__private::test_rule!($crate; $($call)*)
    };
}

/// The names that most programs need.
pub mod prelude {
    pub use crate::{Differentiable, diff, differentiable, frule, inactive, rrule, stop_gradient};
}

/// What generated code needs. Nothing here is stable.
#[doc(hidden)]
pub mod __private {
    pub use ad_core::__private::*;
    pub use ad_macros::{diff, test_rule};
    pub use ad_rules_std::functions;
    #[cfg(feature = "rayon")]
    pub use ad_rules_std::libraries::rayon as parallel;

    /// Stands for this crate in an attribute that a macro adds.
    pub mod facade {
        pub use crate::{__private, differentiable};
    }
}

#[cfg(doctest)]
#[doc = include_str!("../docs/usage.md")]
mod usage {}

#[cfg(doctest)]
#[doc = include_str!("../docs/conventions.md")]
mod conventions {}

#[cfg(doctest)]
#[doc = include_str!("../docs/operators.md")]
mod operators_page {}

#[cfg(doctest)]
#[doc = include_str!("../docs/rules.md")]
mod rules_page {}

#[cfg(doctest)]
#[doc = include_str!("../docs/special.md")]
mod special_page {}
