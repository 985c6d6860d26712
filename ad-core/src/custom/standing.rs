//! Whether a rule from outside can take effect, which is told from what a call would find.

use crate::compiled::Survey;
use crate::registry::Standing;
use crate::rules::{Found, NoRule, Rule};

impl NoRule {
    /// How calls find the rules of this function.
    pub fn standing<F>(&self, _function: &F) -> Standing {
        Standing::Open
    }
}

impl<R: Rule, Way> Found<R, Way> {
    /// How calls find the rules of this function.
    pub fn standing<F>(&self, _function: &F) -> Standing {
        if R::IS_OPEN || !R::belongs_to::<F>() {
            return Standing::Open;
        }
        Survey::site_of(R::survey).map_or(Standing::Static, Standing::Closed)
    }
}

/// The rule of a method to which other rules can be added.
#[diagnostic::on_unimplemented(
    message = "this method has a derivative already, so the rule could not take effect",
    note = "if the method is yours, give it `#[differentiable(open)]`, or name the rule in \
            `#[differentiable(frule = .., rrule = ..)]`"
)]
pub trait Extensible {}

/// What a lookup finds for an open method.
#[diagnostic::on_unimplemented(
    message = "this method is not open, so its rules are found at compile time",
    note = "write `#[frule]`, `#[rrule]` or `inactive!(impl Type {{ fn name(..) -> ..; }})`, or \
            give the method `#[differentiable(open)]`"
)]
pub trait OpenMethod {}

#[diagnostic::do_not_recommend]
impl<R: Extensible, Way> Extensible for Found<R, Way> {}
#[diagnostic::do_not_recommend]
impl<R: OpenMethod, Way> OpenMethod for Found<R, Way> {}

/// How calls find a rule that is added to the method for which they find this.
pub fn extended<R: Rule, Way>(_found: Found<R, Way>) -> Standing
where
    Found<R, Way>: Extensible,
{
    if R::IS_OPEN { Standing::Open } else { Standing::Static }
}

/// The same for a rule that only the registry can give.
pub fn opened(_found: impl OpenMethod) -> Standing {
    Standing::Open
}

/// What a lookup finds for a method that `inactive!` names.
#[diagnostic::on_unimplemented(
    message = "this method has a derivative already, so the mark could not take effect",
    note = "if the method is open, give its path: `inactive!(Type::name)`"
)]
pub trait InactiveMark {}

#[diagnostic::do_not_recommend]
impl<R: InactiveMark, Way> InactiveMark for Found<R, Way> {}

/// Has rustc check that calls find the mark.
pub fn marked(_found: impl InactiveMark) {}

/// A type whose impl of an operator or a conversion is open. `KEY` is the method's name.
#[diagnostic::on_unimplemented(
    message = "this operator or conversion is not open, so a rule from outside could not take \
               effect",
    note = "if its impl block is yours, give that `#[differentiable]`, and its method \
            `#[differentiable(open)]` or `#[differentiable(frule = .., rrule = ..)]`",
    note = "otherwise write a function that does the operation, give it \
            `#[differentiable(frule = .., rrule = ..)]`, and call that"
)]
pub trait OpenOperator<const KEY: u64, Argument: ?Sized> {}

/// How calls find the rules of such a method.
pub fn opened_operator<const KEY: u64, T: OpenOperator<KEY, A> + ?Sized, A: ?Sized>() -> Standing {
    Standing::Open
}

/// What a lookup finds for a function that says which of its parameters are skipped.
#[diagnostic::on_unimplemented(
    message = "this function has no attribute, so its rule cannot skip a parameter",
    note = "call it from a function of yours that has `#[ad(skip)]` on that parameter and \
            `#[differentiable(frule = .., rrule = ..)]`",
    note = "an integer, a string or another differentiable type needs no `#[ad(skip)]`"
)]
pub trait Declared {}

#[diagnostic::do_not_recommend]
impl<R, Way> Declared for Found<R, Way> {}

/// Has rustc check that a rule can skip a parameter of the function.
pub fn skipping(_found: impl Declared) {}
