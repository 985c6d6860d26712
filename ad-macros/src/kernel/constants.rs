//! Literals, and the constant expressions that lowering leaves as they are written.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, ExprPath, Ident, Lit, Type, UnOp, parse_quote};

use super::body::binary;
use super::{Describer, refusal};
use crate::emit::code;
use crate::names::{self, bare};

impl Describer {
    pub(super) fn global(&self, path: &ExprPath) -> TokenStream {
        let (k, narrow) = (&self.k, self.is_slope.then(|| code!(as f32)));
        code!(path.span()=> __E::Constant(|| #k::constant(#path #narrow)))
    }

    pub(super) fn repeated(&self, value: &TokenStream, len: &impl ToTokens) -> TokenStream {
        let k = &self.k;
        code!(__E::Repeat(&#value, #k::small_length(#len)))
    }

    pub(super) fn literal(&self, literal: &Lit, is_negated: bool) -> syn::Result<TokenStream> {
        let (suffix, sign) = (literal.suffix(), if is_negated { "-" } else { "" });
        let digits = match literal {
            Lit::Bool(value) => return Ok(code!(__E::Bool(#value))),
            Lit::Int(integer) => format!("{sign}{}", integer.base10_digits()),
            Lit::Float(float) => format!("{sign}{}", float.base10_digits()),
            _ => return refusal(literal, "a kernel has only numbers and `bool`"),
        };
        if matches!(literal, Lit::Float(_)) || suffix.starts_with('f') {
            let is_single = matches!(suffix, "" | "f32") || self.is_slope;
            let Some(bits) = digits.parse().ok().filter(|_| is_single).map(f32::to_bits) else {
                return refusal(literal, "a kernel's floats are `f32`");
            };
            return Ok(code!(__E::Float(::core::primitive::f32::from_bits(#bits))));
        }
        let fits = |value: &i64| (i32::MIN.into()..=u32::MAX.into()).contains(value);
        let Some(value) = digits.parse().ok().filter(fits) else {
            return refusal(literal, "a kernel's integers have 32 bits");
        };
        if suffix.is_empty() {
            return Ok(code!(__E::Integer(#value, None)));
        }
        let suffix = Ident::new(suffix, literal.span());
        self.ty(&parse_quote!(#suffix)).map(|ty| code!(__E::Integer(#value, Some(#ty))))
    }

    pub(super) fn constant(&self, expr: &Expr) -> syn::Result<TokenStream> {
        let all = |parts: syn::punctuated::Iter<'_, Expr>| {
            parts.map(|part| self.constant(part)).collect::<syn::Result<Vec<_>>>()
        };
        Ok(match bare(expr) {
            Expr::Lit(literal) => self.literal(&literal.lit, false)?,
            Expr::Path(path) => self.global(path),
            Expr::Unary(unary) => match (unary.op, bare(&unary.expr)) {
                (UnOp::Neg(_), Expr::Lit(literal)) => self.literal(&literal.lit, true)?,
                (operator, value) => {
                    let (operator, value) = (operator.to_token_stream(), self.constant(value)?);
                    let operator = operator.to_string();
                    code!(__E::Unary(#operator, &#value))
                }
            },
            Expr::Binary(both) => {
                let operator = both.op.to_token_stream().to_string().replace(' ', "");
                let operator = operator.replace("&&", "&").replace("||", "|");
                binary(&operator, &self.constant(&both.left)?, &self.constant(&both.right)?)
            }
            Expr::Cast(cast) => {
                let (value, ty) = (self.constant(&cast.expr)?, self.ty(&cast.ty)?);
                match (bare(&cast.expr), names::bare_type(&cast.ty)) {
                    // Such a literal takes its type from the cast.
                    (Expr::Lit(ExprLit { lit: Lit::Int(integer), .. }), Type::Path(to))
                        if integer.suffix().is_empty() && !to.path.is_ident("f32") =>
                    {
                        let value: i64 = integer.base10_parse()?;
                        code!(__E::Integer(#value, Some(#ty)))
                    }
                    _ => code!(__E::Cast(&#value, #ty)),
                }
            }
            Expr::Tuple(tuple) => {
                let parts = all(tuple.elems.iter())?;
                code!(__E::Tuple(&[#(#parts),*]))
            }
            Expr::Array(array) if !array.elems.is_empty() => {
                let parts = all(array.elems.iter())?;
                code!(__E::Array(&[#(#parts),*]))
            }
            Expr::Repeat(repeat) => self.repeated(&self.constant(&repeat.expr)?, &repeat.len),
            _ => return refusal(expr, "a kernel cannot hold this; name it in a `const` outside"),
        })
    }
}
