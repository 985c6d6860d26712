//! The macros of other crates that a feature makes known.

use proc_macro2::{Spacing, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, Macro, Type, parse_quote_spanned};

use super::Lowering;
use super::macros::arguments;
use crate::ir::{Op, Operand};
use crate::names;

/// Whether it is ndarray's `s![..]`, as far as the syntax shows.
fn is_slicing(call: &Macro) -> bool {
    let is_range = |token| matches!(token, TokenTree::Punct(own) if own.as_char() == '.' && own.spacing() == Spacing::Joint);
    cfg!(feature = "ndarray")
        && names::last(&call.path) == "s"
        && call.tokens.clone().into_iter().any(is_range)
}

/// The constructor that a literal of an array stands for.
fn literal(call: &Macro) -> Option<Expr> {
    let (entries, span) = (arguments(call)?, call.span());
    let (count, rows) = (entries.len(), matches!(entries.first()?, Expr::Array(_)));
    Some(match &*names::last(&call.path).to_string() {
        "array" if cfg!(feature = "ndarray") && rows => {
            parse_quote_spanned!(span=> ::ndarray::Array2::from(vec![#entries]))
        }
        "array" if cfg!(feature = "ndarray") => {
            parse_quote_spanned!(span=> ::ndarray::Array1::from_vec(vec![#entries]))
        }
        "vector" if cfg!(feature = "nalgebra") => {
            parse_quote_spanned!(span=> ::nalgebra::SVector::<_, #count>::from_column_slice(&[#entries]))
        }
        "dvector" if cfg!(feature = "nalgebra") => {
            parse_quote_spanned!(span=> ::nalgebra::DVector::from_vec(vec![#entries]))
        }
        _ => return None,
    })
}

impl Lowering<'_> {
    /// The value of the call, if it is to one of them, or to the one that keeps generated code as
    /// it is.
    pub(super) fn library_macro(
        &mut self,
        call: &Macro,
        expected: Option<&Type>,
    ) -> Option<Operand> {
        if call.path.segments[0].ident == "__ad" && names::last(&call.path) == "as_written" {
            let (tokens, names) = (call.tokens.clone(), self.names_in(call.tokens.clone()));
            return Some(self.emit(call.path.span(), Op::Plain(tokens, names)).into());
        }
        if self.local_macro(call).is_some() {
            return None;
        }
        // Watched, it is known to hide no jump, and so can be in a compiled loop.
        if is_slicing(call) {
            return Some(self.watch(call, &call.to_token_stream(), expected));
        }
        let literal = literal(call).filter(|_| self.is_open(call.to_token_stream()))?;
        Some(self.expect(&literal, expected))
    }
}
