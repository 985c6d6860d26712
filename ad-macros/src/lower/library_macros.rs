//! The macros of other crates that a feature makes known.

use proc_macro2::{Spacing, Span, TokenTree};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Ident, Macro, Token, Type, parse_quote_spanned};

use super::Lowering;
use super::macros::arguments;
use crate::ir::{Op, Operand};
use crate::names;

/// Whether it is ndarray's `s![..]`, as far as the syntax shows.
fn is_slicing(call: &Macro) -> bool {
    let is_range = |token| match token {
        TokenTree::Punct(own) => own.as_char() == '.' && own.spacing() == Spacing::Joint,
        _ => false,
    };
    cfg!(feature = "ndarray")
        && names::last(&call.path) == "s"
        && call.tokens.clone().into_iter().any(is_range)
}

/// The constructor that a literal of an array stands for.
fn literal(call: &Macro) -> Option<Expr> {
    if cfg!(feature = "nalgebra") && names::is_one_of("matrix dmatrix", names::last(&call.path)) {
        return by_rows(call);
    }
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
            parse_quote_spanned!(span=> ::nalgebra::SVector::<_,
                #count>::from_column_slice(&[#entries]))
        }
        "dvector" if cfg!(feature = "nalgebra") => {
            parse_quote_spanned!(span=> ::nalgebra::DVector::from_vec(vec![#entries]))
        }
        "mat" if cfg!(feature = "faer") => {
            let Some(Expr::Array(first)) = entries.first() else { return None };
            let (columns, rows) = (first.elems.len(), Ident::new("rows", Span::mixed_site()));
            let [i, j] = ["i", "j"].map(|name| Ident::new(name, Span::mixed_site()));
            parse_quote_spanned!(span=> {
                let #rows = [#entries];
                ::faer::Mat::from_fn(#count, #columns, |#i, #j| #rows[#i][#j])
            })
        }
        _ => return None,
    })
}

/// The same for nalgebra's literals, which have a `;` after each row.
fn by_rows(call: &Macro) -> Option<Expr> {
    let row =
        |input: ParseStream<'_>| Punctuated::<Expr, Token![,]>::parse_separated_nonempty(input);
    let all =
        |input: ParseStream<'_>| Punctuated::<_, Token![;]>::parse_terminated_with(input, row);
    let (lines, span) = (call.parse_body_with(all).ok()?, call.span());
    let (rows, columns, entries) = (lines.len(), lines.first()?.len(), lines.iter().flatten());
    lines.iter().all(|line| line.len() == columns).then(|| {
        match names::last(&call.path) == "matrix" {
            true => parse_quote_spanned!(span=>
                ::nalgebra::SMatrix::<_, #rows, #columns>::from_row_slice(&[#(#entries),*])
            ),
            false => parse_quote_spanned!(span=>
                ::nalgebra::DMatrix::from_row_slice(#rows, #columns, &[#(#entries),*])
            ),
        }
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
