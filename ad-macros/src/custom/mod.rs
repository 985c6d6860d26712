//! Hand-written rules for functions that are declared elsewhere, and the code that calls any rule.

mod adapter;
mod attribute;
mod entry;
mod inactive;
pub mod lifetimes;
mod run_time;
mod scalar;

pub use adapter::{Adapter, Kind};
pub use attribute::attribute;
pub use entry::listed;
pub use inactive::inactive;
pub use run_time::run_time;
pub use scalar::scalar_rule;
use syn::parse::ParseStream;
use syn::{Path, Token, parse_quote};

/// The `crate = path,` that may start a macro's input.
fn crate_path(input: ParseStream<'_>) -> syn::Result<Path> {
    if !(input.peek(Token![crate]) && input.peek2(Token![=])) {
        return Ok(parse_quote!(::ad));
    }
    input.parse::<Token![crate]>()?;
    input.parse::<Token![=]>()?;
    let path = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    Ok(path)
}
