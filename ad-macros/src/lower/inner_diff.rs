//! A `diff!` inside differentiated code. If it captures only constants, it is one itself.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{ExprClosure, Ident, Macro};

use super::{Lowering, hygiene};
use crate::emit::code;
use crate::ir::{Call, Callee, Op, Opaque, Operand};
use crate::items::with_one_parameter;
use crate::names;

struct Bound(Vec<Ident>);

impl Visit<'_> for Bound {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.0.push(pattern.ident.clone());
        syn::visit::visit_pat_ident(self, pattern);
    }
}

struct Callees(Vec<Ident>);

impl Visit<'_> for Callees {
    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if let syn::Expr::Path(path) = &*call.func {
            self.0.extend(path.path.get_ident().cloned());
        }
        syn::visit::visit_expr_call(self, call);
    }
}

fn closure(tokens: TokenStream) -> Option<ExprClosure> {
    let with_comma = |input: syn::parse::ParseStream<'_>| {
        let closure = input.parse()?;
        input.parse::<Option<syn::Token![,]>>()?;
        Ok(closure)
    };
    syn::parse::Parser::parse2(with_comma, tokens).ok()
}

fn is_sign(token: Option<&TokenTree>, sign: char) -> bool {
    matches!(token, Some(TokenTree::Punct(own)) if own.as_char() == sign)
}

/// `bound` has the parameters of the `diff!`s that `tokens` are inside, if there are any.
fn without(tokens: TokenStream, bound: Option<&[Ident]>) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let kept = tokens.iter().enumerate().filter_map(|(i, token)| {
        let before = |distance| tokens.get(i.checked_sub(distance)?);
        match (token, bound) {
            (TokenTree::Ident(name), Some(bound)) => {
                let is_member = is_sign(before(1), '.') && !is_sign(before(2), '.');
                let is_bound = bound.iter().any(|own| own == name && hygiene(own) == hygiene(name));
                (!is_member && !is_bound).then(|| token.clone())
            }
            (TokenTree::Group(group), _) => {
                let is_diff = is_sign(before(1), '!')
                    && matches!(before(2), Some(TokenTree::Ident(name)) if name == "diff");
                let inner = is_diff.then(|| closure(group.stream())).flatten().map(|closure| {
                    let mut inner = Bound(bound.unwrap_or_default().to_vec());
                    closure.inputs.iter().for_each(|input| inner.visit_pat(input));
                    inner.0
                });
                let stream = without(group.stream(), inner.as_deref().or(bound));
                Some(Group::new(group.delimiter(), stream).into())
            }
            _ => Some(token.clone()),
        }
    });
    kept.collect()
}

impl Lowering<'_> {
    /// `tokens`, without the names inside each `diff!` that are its parameters, fields or methods.
    pub(super) fn without_own_names(&self, tokens: TokenStream) -> TokenStream {
        // In an expansion made here, a parameter looks the same as an argument of that name.
        if self.expansions > 0 { tokens } else { without(tokens, None) }
    }

    fn refuse_captured_callee(&mut self, closure: &ExprClosure) {
        let (mut bound, mut callees) = (Bound(Vec::new()), Callees(Vec::new()));
        bound.visit_expr_closure(closure);
        callees.visit_expr_closure(closure);
        let is_captured = |name: &&Ident| !bound.0.contains(name) && self.resolve(name).is_some();
        if let Some(name) = callees.0.iter().find(is_captured) {
            let message = "a `diff!` cannot call a closure that it captures, since plain code \
                could have made that; make the closure a `diff!` too, and call its `value`";
            self.refuse(name.span(), message);
        }
    }

    /// The function, if the call is a `diff!` of a closure.
    pub(super) fn inner_diff(&mut self, call: &Macro) -> Option<Operand> {
        if names::last(&call.path) != "diff" || self.local_macro(call).is_some() {
            return None;
        }
        // The macro itself reports a closure that it does not take.
        let closure = with_one_parameter(&closure(call.tokens.clone())?).ok()?;
        let (tokens, span) = (call.to_token_stream(), names::last(&call.path).span());
        self.refuse_captured_callee(&closure);
        // A name that seems to be an active value's may be that of a variable of the closure's own.
        let lowered = self.is_open(tokens.clone()).then(|| self.closure(&closure, true));
        let Some(Operand::Closure(lowered)) = lowered else {
            let opaque = Opaque { names: self.names_in(tokens.clone()), refusal: String::new() };
            return Some(self.emit(span, Op::Opaque(tokens, opaque)).into());
        };
        if !lowered.captures {
            let opaque = Opaque { names: Vec::new(), refusal: String::new() };
            return Some(self.emit(span, Op::Opaque(tokens, opaque)).into());
        }
        let is_lent = matches!(&closure.inputs[0], syn::Pat::Type(typed)
            if matches!(names::bare_type(&typed.ty), syn::Type::Reference(_)));
        let maker = if is_lent { code!(capture_lent) } else { code!(capture_cloned) };
        let call = Call {
            callee: Callee::Path(syn::parse2(code!(__ad::#maker)).ok()?),
            arguments: vec![Operand::Closure(lowered)],
            as_written: Some(tokens),
            discarded: false,
            assumes_std: false,
        };
        Some(self.emit(span, Op::Call(call)).into())
    }
}
