//! Macro calls. Those of std are lowered; any other must not touch an active value.

use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Macro, Token, Type, parse_quote_spanned};

use super::Lowering;
use crate::ir::*;
use crate::names::{self, bare};

fn refusal(call: &Macro) -> String {
    format!(
        "the macro `{}!` names an active value, and its expansion cannot be seen; write it as a \
         `#[differentiable]` function, or expand it by hand",
        names::last(&call.path)
    )
}

fn arguments(call: &Macro) -> Option<Punctuated<Expr, Token![,]>> {
    call.parse_body_with(Punctuated::parse_terminated).ok()
}

/// `matches!(value, pattern)` as the `match` that it is.
fn as_match(call: &Macro) -> Option<Expr> {
    let parts = |input: ParseStream<'_>| {
        let value: Expr = input.parse()?;
        input.parse::<Token![,]>()?;
        let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
        let guard =
            input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        let guard = guard.iter();
        Ok(parse_quote_spanned!(
            call.span()=> match (#value) { #pattern #(if #guard)* => true, _ => false }
        ))
    };
    parts.parse2(call.tokens.clone()).ok()
}

impl Lowering<'_> {
    /// The macro's name, if it is taken to be std's.
    fn std_macro(&self, call: &Macro) -> Option<syn::Ident> {
        let (name, first) = (names::last(&call.path), &call.path.segments[0].ident);
        let is_std = call.path.segments.len() == 1 || names::is_one_of("std core alloc", first);
        let is_known = names::is_observer_macro(name) || names::is_one_of("vec matches dbg", name);
        let is_local = self.local_macros.iter().any(|(local, _)| local == name);
        (is_std && is_known && !is_local).then(|| name.clone())
    }

    /// Gives whether the macro diverges.
    pub(super) fn macro_statement(&mut self, statement: &syn::StmtMacro) -> bool {
        let call = &statement.mac;
        if self.std_macro(call).is_some() {
            return self.effect(&parse_quote_spanned!(call.span()=> (#call)));
        }
        self.verbatim(call.path.span(), statement.to_token_stream(), refusal(call));
        false
    }

    pub(super) fn macro_call(&mut self, call: &Macro, expected: Option<&Type>) -> Operand {
        if names::is_literal_macro(names::last(&call.path)) {
            return self.plain(&parse_quote_spanned!(call.span()=> #call), expected);
        }
        let lowered = self.std_macro(call).and_then(|name| match &*name.to_string() {
            "vec" => self.vec_macro(call),
            "matches" => {
                let value = self.operand(&as_match(call)?);
                let result = self.spill(value, call.span());
                self.variables[result].constant = true;
                Some(result.into())
            }
            "dbg" => self.dbg_macro(call),
            _ => self.observer_macro(call, names::is_panic_macro(&name)),
        });
        lowered.unwrap_or_else(|| {
            let tokens = call.to_token_stream();
            let opaque = Opaque { names: self.names_in(tokens.clone()), refusal: refusal(call) };
            let result = self.emit(call.path.span(), Op::Opaque(tokens, opaque));
            self.variables[result].ty = expected.cloned();
            result.into()
        })
    }

    fn vec_macro(&mut self, call: &Macro) -> Option<Operand> {
        let tokens = &call.tokens;
        match syn::parse2(quote!([#tokens])).ok()? {
            Expr::Array(array) => Some(self.aggregate(Aggregate::Vec, &array.elems)),
            Expr::Repeat(repeat) => {
                let value = self.operand(&repeat.expr);
                let value = self.spill(value, repeat.expr.span()).into();
                let length = Length::Vec(self.simple(&repeat.len));
                Some(self.emit(call.path.span(), Op::Repeat(value, length)).into())
            }
            _ => None,
        }
    }

    fn dbg_macro(&mut self, call: &Macro) -> Option<Operand> {
        let arguments = arguments(call).filter(|arguments| arguments.len() == 1)?;
        let (span, value) = (call.span(), self.simple(&arguments[0]));
        let shown = self.block(|_| Operand::Borrow(false, value.into()));
        let arguments = vec![MacroArgument::Lowered(quote!(), shown)];
        let printed = self.emit(span, Op::Macro(call.path.clone(), arguments));
        self.variables[printed].constant = true;
        Some(self.emit(span, Op::Use(value.into())).into())
    }

    fn observer_macro(&mut self, call: &Macro, diverges: bool) -> Option<Operand> {
        let arguments = arguments(call)?;
        let lowered = arguments.iter().map(|argument| self.macro_argument(argument)).collect();
        let result = self.emit(call.path.span(), Op::Macro(call.path.clone(), lowered));
        self.variables[result].constant = true;
        Some(if diverges { Operand::Never } else { result.into() })
    }

    fn macro_argument(&mut self, argument: &Expr) -> MacroArgument {
        let (name, value) = match argument {
            Expr::Assign(named) => (Some(&named.left), &*named.right),
            value => (None, value),
        };
        // What cannot have an effect stays as written, and so does the text of a failed assertion.
        if matches!(bare(value), Expr::Macro(inner) if names::is_literal_macro(names::last(&inner.mac.path)))
            || super::call::is_pure(value)
        {
            return MacroArgument::Verbatim(argument.to_token_stream());
        }
        let name = name.iter();
        let block = self.block(|this| this.operand(value));
        MacroArgument::Lowered(quote!(#(#name =)*), block)
    }
}
