//! The derive, the attributes and the source transformation of `ad-host`. Depend on that crate
//! instead.
//!
//! A body goes through `lower`, `analyse`, `transform` and `emit`, with the IR of `ir` between
//! them.

mod analyse;
mod custom;
mod derive;
mod emit;
mod ir;
mod items;
mod kernel;
mod lower;
mod names;
mod options;
#[cfg(test)]
mod snapshots;
mod source;
mod std_functions;
mod tables;
mod transform;

use proc_macro::TokenStream;
use syn::parse_macro_input;

use crate::custom::Kind;
use crate::options::Treatment;

/// Gives a function, the methods of an impl block or those of a trait their derivatives. It can
/// also go on single methods of an inherent impl block.
///
/// The item itself stays as it is. The options are:
///
/// - `frule = path`, `rrule = path`: the function's forward or reverse rule. A mode with no rule
///   uses the body;
/// - `opaque`: never use the body, so that a mode with no rule is an error;
/// - `open`: let other crates and run-time changes replace the derivative, and let the free
///   functions that the body calls take their rules from the registry;
/// - `general`: never use the compiled tier;
/// - `compiled`: make it an error if the compiled tier does not apply;
/// - `dyn`, on a trait: it has a `dyn` type, though its supertraits do not show that;
/// - `module`, on a function that has its module's name: lets `use name::name` stand beside
///   `mod name`. The function is then found through the module, so both must go by that name;
/// - `crate = path`: the path of `ad-host`, if it is not `ad`.
///
/// `#[ad(skip)]` on a parameter makes it constant, so that its type needs no tangent.
#[proc_macro_attribute]
pub fn differentiable(arguments: TokenStream, item: TokenStream) -> TokenStream {
    items::attribute(Treatment::Automatic, arguments.into(), item.into()).into()
}

/// Marks a function, an impl block, or a method of a `#[differentiable]` block, as carrying no
/// derivative: its result is a constant, and so is each float that it changes through a `&mut`.
#[proc_macro_attribute]
pub fn inactive(arguments: TokenStream, item: TokenStream) -> TokenStream {
    items::attribute(Treatment::Inactive, arguments.into(), item.into()).into()
}

/// Makes a scalar function differentiable, and also describes it as constant data, so that an
/// extension can run it and its derivative on another target.
///
/// It may use `f32`, `i32`, `u32`, `usize` and `bool`; tuples, and arrays of up to 256 entries;
/// operators, casts, constants and the methods of floats; `if`, `match` and `for`; `stop_gradient`;
/// and other kernels, with no recursion. Anything else is a compile error.
///
/// The option `name = value` makes the `f32` parameter `name` a named one, with that default.
/// `crate = path` gives the path of `ad-host`, if it is not `ad`.
#[proc_macro_attribute]
pub fn kernel(arguments: TokenStream, item: TokenStream) -> TokenStream {
    kernel::attribute(arguments.into(), item.into()).into()
}

/// Implements `Differentiable` for a struct or an enum `Name`, and declares its tangent type,
/// `NameTangent`, with the same fields.
///
/// `#[ad(skip)]` on a field makes it constant, so that its type needs no tangent.
/// `#[ad(constant)]` on the type does that for every field.
/// `#[ad(crate = path)]` on the type gives the path of `ad-host`, if it is not `ad`.
#[proc_macro_derive(Differentiable, attributes(ad))]
pub fn derive_differentiable(item: TokenStream) -> TokenStream {
    let expanded = derive::derive(&parse_macro_input!(item));
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Makes a function the forward rule of the function or method at a path.
///
/// A rule has the parameters of its function. It returns the value and a *pushforward*: a closure
/// that maps the arguments' tangents to the result's. Each tangent is passed as its argument is: by
/// value, by `&`, or by `&mut` to be changed in step. A parameter with `#[ad(skip)]` has none.
///
/// rustc finds a method's rule. That of a free function goes in the registry, for open callers.
/// `, crate = path` after the path gives that of `ad-host`, if it is not `ad`.
#[proc_macro_attribute]
pub fn frule(arguments: TokenStream, item: TokenStream) -> TokenStream {
    custom::attribute(Kind::Forward, arguments.into(), item.into()).into()
}

/// Makes a function the reverse rule of the function or method at a path.
///
/// A rule has the parameters of its function. It returns the value and a *pullback*: a closure that
/// owns what it saves. That is given the result's cotangent, and for each argument an
/// `Option<&mut _>` to add to, which is `None` for a constant. For a `&mut` argument it gets a
/// `&mut _` with the cotangent of the new value, and must leave that of the old one there.
///
/// The rest is as for [`macro@frule`].
#[proc_macro_attribute]
pub fn rrule(arguments: TokenStream, item: TokenStream) -> TokenStream {
    custom::attribute(Kind::Reverse, arguments.into(), item.into()).into()
}

/// Gives both rules to functions of numbers that are declared elsewhere, one line for each.
///
/// A line is `path(x: f64, n: i32) -> y => slopes;`, with one slope for each float argument.
///
/// - `-> y` names the result, and may be left out. The result has the type of the first float
///   argument, unless it is given one: `-> y: f32`.
/// - In a slope, each float is an `f64`, and so is the slope. Integers and `bool` keep their types.
/// - The slope in a constant argument is not computed, and a zero wins over an infinity or a NaN.
/// - The rules of a free function go in the registry, for open callers. A line that starts with
///   `pub fn name =`, after any doc comments, also declares a wrapper, for closed ones.
/// - The wrapper has higher orders too, if what its slopes call is differentiable.
///
/// `crate = path,` at the start gives the path of `ad-host`, if it is not `ad`.
#[proc_macro]
pub fn scalar_rule(input: TokenStream) -> TokenStream {
    custom::scalar_rule(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Marks functions that are declared elsewhere as carrying no derivative.
///
/// Free functions and open methods are given by their paths: `inactive!(clock::jitter, noise)`.
/// Other methods are given by their signatures, as in
/// `inactive!(impl Mesh { fn quality(&self) -> f64; })`, or with `impl Trait for Mesh`.
/// `crate = path,` at the start gives the path of `ad-host`, if it is not `ad`.
#[proc_macro]
pub fn inactive_mark(input: TokenStream) -> TokenStream {
    custom::inactive(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Makes a forward `Rule` for a `RuleSet`, from a function's path and a closure with typed
/// parameters. The closure is written as a [`macro@frule`] is.
#[proc_macro]
pub fn forward_rule(input: TokenStream) -> TokenStream {
    run_time(Kind::Forward, input)
}

/// Makes a reverse `Rule` for a `RuleSet`, from a function's path and a closure with typed
/// parameters. The closure is written as a [`macro@rrule`] is.
#[proc_macro]
pub fn reverse_rule(input: TokenStream) -> TokenStream {
    run_time(Kind::Reverse, input)
}

/// Makes an inactive mark for a `RuleSet`, from a function's path.
#[proc_macro]
pub fn inactive_rule(input: TokenStream) -> TokenStream {
    run_time(Kind::Inactive, input)
}

fn run_time(kind: Kind, input: TokenStream) -> TokenStream {
    custom::run_time(kind, input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn diff(input: TokenStream) -> TokenStream {
    let expanded = items::diff(input.into());
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn test_rule(input: TokenStream) -> TokenStream {
    let expanded = items::test_rule(input.into());
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn slope(arguments: TokenStream, function: TokenStream) -> TokenStream {
    kernel::slope(&arguments.into(), &parse_macro_input!(function)).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn rules(_: TokenStream, table: TokenStream) -> TokenStream {
    tables::rules(&parse_macro_input!(table)).into()
}
