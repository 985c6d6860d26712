//! `#[cfg]` inside a body, which only rustc can evaluate.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Stmt, parse_quote};

use super::Lowering;
use super::macros::watched;
use crate::emit::code;
use crate::ir::*;

/// The `cfg!` that holds if these attributes keep what they are on, unless they always do.
pub(super) fn condition(attributes: &[Attribute]) -> Option<Expr> {
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let conditions: Vec<_> =
        conditions.filter_map(|cfg| Some(&cfg.meta.require_list().ok()?.tokens)).collect();
    (!conditions.is_empty()).then(|| parse_quote!(cfg!(all(#(#conditions),*))))
}

/// The attributes that some syntax starts with, and the rest of it.
fn split(syntax: &impl ToTokens) -> (Vec<Attribute>, TokenStream) {
    let parts = |input: ParseStream<'_>| Ok((input.call(Attribute::parse_outer)?, input.parse()?));
    parts.parse2(syntax.to_token_stream()).unwrap_or_default()
}

/// Whether an entry, an argument or a field of the expression may be configured away.
pub(super) fn has_conditional_part(expr: &Expr) -> bool {
    let parts = match expr {
        Expr::Array(syn::ExprArray { elems: parts, .. })
        | Expr::Tuple(syn::ExprTuple { elems: parts, .. })
        | Expr::Call(syn::ExprCall { args: parts, .. })
        | Expr::MethodCall(syn::ExprMethodCall { args: parts, .. }) => parts,
        Expr::Struct(literal) => {
            return literal.fields.iter().any(|field| condition(&field.attrs).is_some());
        }
        _ => return false,
    };
    parts.iter().any(|part| condition(&split(part).0).is_some())
}

impl Lowering<'_> {
    /// Lowers the statement if it has a `#[cfg]`, and gives whether it has.
    pub(super) fn conditional_statement(&mut self, statement: &Stmt) -> bool {
        let (attributes, rest) = split(statement);
        let Some(condition) = condition(&attributes) else { return false };
        let (span, tokens) = (statement.span(), statement.to_token_stream());
        match statement {
            Stmt::Item(_) => return false,
            Stmt::Macro(call)
                if self.local_macro(&call.mac).is_none() && self.is_open(tokens.clone()) =>
            {
                let (watched, names) =
                    (watched(span, &self.enclosed(&call.mac)), self.names_in(tokens));
                self.emit(span, Op::Plain(code!({ #(#attributes)* let () = #watched; }), names));
            }
            Stmt::Macro(_) | Stmt::Expr(..) if self.is_open(tokens.clone()) => {
                self.effect(&parse_quote!(if #condition { #rest }));
            }
            _ => {
                let refusal = "a `let` with `#[cfg]` cannot be differentiated; use `if cfg!(..)`";
                self.verbatim(span, tokens, refusal.to_owned());
            }
        }
        true
    }
}
