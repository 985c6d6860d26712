//! A macro whose expansion cannot be seen, and which names active values.
//!
//! It runs in an `Fn` closure, so rustc checks that it changes no variable and hides no jump, and
//! its value must hold no floats. What is left is a macro that prints, checks or panics.

use crate::Differentiable;
use crate::compiled::AnyMode;
use crate::evaluation::fail;
use crate::rules::FloatFree;

/// The value of a macro that ran to its end. A hidden `return` cannot have this type.
pub struct MacroValue<V>(pub V);

/// A macro's value that can stand where a `T` is expected, and carries no derivative.
#[diagnostic::on_unimplemented(
    message = "this macro turns active values into `{Self}`, and its expansion cannot be seen",
    label = "the derivative would be lost here",
    note = "write it as a `#[differentiable]` function, or define the macro inside this function"
)]
pub trait Yields<T> {
    /// Passes it on.
    fn yielded(self) -> T;
}

#[diagnostic::do_not_recommend]
impl<V: FloatFree> Yields<V> for V {
    fn yielded(self) -> V {
        self
    }
}

#[diagnostic::do_not_recommend]
impl Yields<()> for () {
    fn yielded(self) {}
}

/// Names `!`, which stable Rust allows only as a function's result.
pub trait Returns {
    /// That result.
    type Value;
}

impl<R> Returns for fn() -> R {
    type Value = R;
}

#[diagnostic::do_not_recommend]
impl<T> Yields<T> for <fn() -> ! as Returns>::Value {
    fn yielded(self) -> T {
        self
    }
}

/// Runs the macro.
#[inline(always)]
pub fn macro_only_reads<V: Yields<T>, T>(expansion: impl Fn() -> MacroValue<V>) -> T {
    expansion().0.yielded()
}

/// Tells a variable from another of its name.
#[inline(always)]
pub fn address<T>(variable: &T) -> *const () {
    std::ptr::from_ref(variable).cast()
}

/// Fails if a macro declared a variable in place of one that it was given.
#[inline(always)]
pub fn same_variables<const N: usize>(before: [*const (); N], after: [*const (); N]) {
    if before != after {
        fail(
            "a macro that names an active value declares a variable; define the macro inside the \
             function that uses it"
                .to_owned(),
        );
    }
}

/// The result of a function that a macro such as `bail!` may leave with a failure.
pub trait Fallible {
    /// The same kind of result, with another success.
    type With<V>;
    /// A success.
    fn success<V>(value: V) -> Self::With<V>;
    /// Runs the macro, and gives what `?` is then applied to.
    fn macro_only_reads<V: Yields<T>, T>(
        expansion: impl Fn() -> Self::With<MacroValue<V>>,
    ) -> Self::With<T>;
}

impl<S> Fallible for Option<S> {
    type With<V> = Option<V>;
    fn success<V>(value: V) -> Option<V> {
        Some(value)
    }
    fn macro_only_reads<V: Yields<T>, T>(
        expansion: impl Fn() -> Option<MacroValue<V>>,
    ) -> Option<T> {
        expansion().map(|value| value.0.yielded())
    }
}

impl<S, E: Differentiable> Fallible for Result<S, E> {
    type With<V> = Result<V, E>;
    fn success<V>(value: V) -> Result<V, E> {
        Ok(value)
    }
    fn macro_only_reads<V: Yields<T>, T>(
        expansion: impl Fn() -> Result<MacroValue<V>, E>,
    ) -> Result<T, E> {
        expansion().map(|value| value.0.yielded()).inspect_err(|error| {
            error.__shadow(&mut || -> AnyMode {
                fail(format!(
                    "a macro returned a `{}` that holds a float, whose derivative is unknown; \
                     write the `return` out",
                    std::any::type_name::<E>()
                ))
            });
        })
    }
}
