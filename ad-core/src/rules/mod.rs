//! What a rule is, and how a call finds it.

mod abilities;
mod absent;
mod adaptor;
mod by_path;
mod counterparts;
mod earlier;
mod found;
mod identity;
mod inactive;
mod inherited;
mod key;
mod lookup;
mod operators;
mod peel;
mod receive;
mod scalar;
mod scope;
mod syntax;
mod views;

pub use abilities::*;
pub use absent::*;
pub use by_path::*;
pub use counterparts::*;
pub use earlier::*;
pub use found::*;
pub use identity::{is_function, is_item, is_method_of, trait_name};
pub use inactive::*;
pub use inherited::*;
pub use key::*;
pub use lookup::*;
pub use operators::*;
pub use peel::*;
pub use receive::*;
pub use scalar::*;
pub use scope::*;
pub use syntax::*;
pub use views::*;

pub use crate::{
    __is_not_trait as is_not_trait, __is_object_trait as is_object_trait, __is_trait as is_trait,
};

use crate::compiled::Survey;

/// The derivative of one function, as a zero-sized value.
///
/// Its entry points are inherent methods, which keep the function's own signature:
///
/// - `general(pairs) -> pair` takes each argument with its shadow;
/// - `forward(stack, flags, arguments) -> (value, saved)` is the first half of the compiled tier,
///   and the type of `saved` implements [`Reverse`](crate::compiled::Reverse). A rule that has
///   no compiled form saves [`NotCompiled`](crate::compiled::NotCompiled).
pub trait Rule: Sized {
    /// The rule.
    const NEW: Self;
    /// [`Dead`] if `general` returns the function's own result type, and otherwise [`Loose`].
    type Echo;
    /// Whether the function is std's.
    const STD: bool = false;
    /// Whether the function takes rules from the registry.
    const IS_OPEN: bool = false;

    /// Reports the function, and what it reaches in the general tier.
    fn survey(survey: &mut Survey);

    /// Whether `F` is the function that this rule was made for.
    #[inline(always)]
    fn belongs_to<F>() -> bool {
        !identity::is_method_of_user_trait::<F>()
    }

    /// The same from a path alone, which names this trait or none.
    #[inline(always)]
    fn answers(_named: Option<&str>) -> bool {
        true
    }
}
