//! The derive, the attributes and the source transformation of `ad-host`. Depend on that crate
//! instead.
//!
//! A body goes through `lower`, `analyse`, `transform` and `emit`, with the IR of `ir` between them.

mod analyse;
mod derive;
mod emit;
mod ir;
mod items;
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

use crate::options::Treatment;

/// Gives a function, the methods of an impl block or those of a trait their derivatives. It can
/// also go on single methods of an inherent impl block.
///
/// The item itself stays as it is. The options are:
///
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

/// Implements `Differentiable` for a struct or an enum `Name`, and declares its tangent type,
/// `NameTangent`, with the same fields.
///
/// `#[ad(skip)]` on a field makes it constant, so that its type needs no tangent.
/// `#[ad(crate = path)]` on the type gives the path of `ad-host`, if it is not `ad`.
#[proc_macro_derive(Differentiable, attributes(ad))]
pub fn derive_differentiable(item: TokenStream) -> TokenStream {
    let expanded = derive::derive(&parse_macro_input!(item));
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn diff(input: TokenStream) -> TokenStream {
    let expanded = items::diff(input.into());
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn rules(_: TokenStream, table: TokenStream) -> TokenStream {
    tables::rules(&parse_macro_input!(table)).into()
}
