//! What a search for a rule ends in, and what a call can ask of that.

use super::{Arm, Dead, Key, NoRule, Reaches, Rule, Unborrowed, Unreceived};
use crate::compiled::Survey;
use crate::evaluation::fail;

/// The outcome of a lookup that found the rule `R`. `Way` says how it gets its receiver.
pub struct Found<R, Way>(Key<(R, Way)>);

impl<R, Way> Default for Found<R, Way> {
    #[inline(always)]
    fn default() -> Self {
        Self(Key::NEW)
    }
}

impl<R: Rule, Way> Found<R, Way> {
    /// `Ok` with the rule; a call with no rule takes the `Err` arm.
    #[inline(always)]
    pub fn route(&self) -> Result<R, R::Echo> {
        Ok(R::NEW)
    }
    /// The rule, for a call that cannot do without one.
    #[inline(always)]
    pub fn required(&self) -> R {
        R::NEW
    }
    /// Fails if a plain function hides the one whose rule came along with the name.
    #[inline(always)]
    pub fn verify<F>(&self, _function: &F) {
        if !R::belongs_to::<F>() {
            hidden(std::any::type_name::<F>());
        }
    }
    /// The same for a function that generated code cannot hold as a value. Its `path` names this
    /// trait, or none.
    #[inline(always)]
    pub fn verify_path(&self, named: Option<&str>, path: &str) {
        if !R::answers(named) {
            other_path(path);
        }
    }
    /// The rule, for [`TraitInScope`].
    pub fn rule(&self) -> R {
        R::NEW
    }
    /// Fails unless the method is std's, as was assumed from its name.
    #[inline(always)]
    pub fn verify_std(&self, name: &str) {
        if !R::STD {
            not_std(name);
        }
    }
}

#[cold]
fn other_path(path: &str) -> ! {
    fail(format!(
        "`{path}` may be another method than the one of that name that has a rule; write its path \
         as the rule does"
    ))
}

/// Fails because a generic method of a trait has a rule, but is called without that trait's name.
#[cold]
pub fn needs_trait_path(path: &str) -> ! {
    fail(format!("the rule of a trait's generic method needs a call by its path, `{path}(..)`"))
}

/// Has rustc check that a trait is in scope where its method's rule from outside is found. Such a
/// rule has a method of this name, whose result is known only to have that trait.
pub trait TraitInScope: Sized {
    /// For any other rule, a value that has the method anyway.
    fn __in_scope<N>(self, _nothing: N) -> Box<N> {
        super::never()
    }
}

impl<R> TraitInScope for R {}

#[cold]
fn not_std(name: &str) -> ! {
    fail(format!(
        "the closure given to `{name}` on a constant was taken to get only constants, but this \
         `{name}` is not std's; give the closure a name with `let`, and pass that"
    ))
}

/// Fails because an impl of a `#[differentiable]` trait has no attribute.
#[cold]
pub fn missing_attribute<T>(trait_name: &str) -> ! {
    fail(format!(
        "`impl {trait_name} for {}` has no derivative; add `#[differentiable]` to it",
        std::any::type_name::<T>()
    ))
}

/// Fails because `function` has no rule, but would be given its namesake's.
#[cold]
pub fn hidden(function: &str) -> ! {
    fail(format!(
        "`{function}` has no derivative rule, and hides a `#[differentiable]` function of the same \
         name; add `#[differentiable]` to it, or rename it"
    ))
}

impl<R, Form: Reaches<Source, T, D>, Source, T: ?Sized, D: ?Sized, Before>
    Found<R, (Form, Source, Key<T>, Key<D>, Before)>
{
    /// How to write the receiver.
    #[inline(always)]
    pub fn arm(&self) -> Form::Arms {
        Form::ARM
    }
    /// How to write a receiver that must be borrowed.
    #[inline(always)]
    pub fn borrowed_arm(&self) -> Form::BorrowedArms {
        Form::BORROWED_ARM
    }
    /// Takes a receiver that is borrowed, whatever the method's form.
    #[inline(always)]
    pub fn borrowing(&self) -> Form::Borrowing {
        Form::BORROWING
    }
}

/// Something that a call can use as its rule.
#[diagnostic::on_unimplemented(
    message = "this function is given an active value, but has no derivative rule",
    label = "no derivative rule",
    note = "add `#[differentiable]` to the function or to its impl block"
)]
pub trait IsRule {}

impl NoRule {
    /// See [`Found`].
    #[inline(always)]
    pub fn route(&self) -> Result<Dead, NoRule> {
        Err(NoRule)
    }
    /// See [`Found`]. Calling this is the compile error.
    pub fn required<Never>(&self) -> Dead
    where
        Key<Never>: IsRule,
    {
        super::never()
    }
    /// See [`Found`].
    #[inline(always)]
    pub fn verify<F>(&self, _function: &F) {}
    /// See [`Found`].
    #[inline(always)]
    pub fn verify_path(&self, _named: Option<&str>, _path: &str) {}
    /// See [`Found`].
    pub fn rule(&self) {}
    /// See [`Found`].
    pub fn verify_std(&self, _name: &str) {}
    /// See [`Found`].
    pub fn arm(&self) -> Arm<Unreceived, Dead, Dead> {
        Arm::Value(Unreceived)
    }
    /// See [`Found`].
    pub fn borrowed_arm(&self) -> Arm<Dead, Unreceived, Dead> {
        Arm::Shared(Unreceived)
    }
    /// See [`Found`].
    pub fn borrowing(&self) -> Unborrowed {
        Unborrowed
    }
}

/// The outcome of a lookup, as `explain` sees it.
pub trait Outcome {
    /// Reports the rule, if there is one.
    fn survey(survey: &mut Survey);
}

impl<R: Rule, Way> Outcome for Found<R, Way> {
    fn survey(survey: &mut Survey) {
        R::survey(survey);
    }
}

impl Outcome for NoRule {
    fn survey(_: &mut Survey) {}
}

/// What a function's name means in the type namespace if the function has no attribute.
pub struct NoCompanion;

impl NoCompanion {
    /// `#[differentiable] fn f` declares a type `f` whose function of this name finds the rule.
    #[inline(always)]
    pub fn __rule<M>() -> NoRule {
        NoRule
    }
}
