//! Joins `map` with the closure that follows it, so that a chain has one body. The compiled tier
//! can then undo it as a simple loop.
//!
//! That is the same program only for std's lazy `map`, so the syntax must show that the chain
//! starts at a sequence or a range.

use std::collections::HashSet;

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Expr, ExprClosure, ExprMethodCall, Pat, ReturnType, Stmt, parse_quote_spanned};

use super::{Lowering, hygiene, idents};
use crate::names::{bare, is_one_of};

fn words(code: &impl ToTokens) -> HashSet<String> {
    let mut words = HashSet::new();
    idents(code.to_token_stream(), &mut |word| words.extend([word.unraw().to_string()]));
    words
}

fn bound_names(pattern: &Pat) -> HashSet<String> {
    struct Search(HashSet<String>);
    impl Visit<'_> for Search {
        fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
            self.0.insert(pattern.ident.unraw().to_string());
            syn::visit::visit_pat_ident(self, pattern);
        }
    }
    let mut search = Search(HashSet::new());
    search.visit_pat(pattern);
    search.0
}

/// The call's last argument, if it is a closure whose body can stand in another.
fn plain_closure(call: &ExprMethodCall) -> Option<&ExprClosure> {
    let Expr::Closure(closure) = bare(call.args.last()?) else { return None };
    let is_plain = closure.capture.is_none()
        && closure.asyncness.is_none()
        && closure.lifetimes.is_none()
        && matches!(closure.output, ReturnType::Default);
    (is_plain && call.turbofish.is_none() && !may_jump(closure)).then_some(closure)
}

/// Whether the closure may return early, or has a macro, which may do anything.
fn may_jump(closure: &ExprClosure) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_expr(&mut self, expr: &Expr) {
            self.0 |= matches!(expr, Expr::Return(_) | Expr::Try(_));
            syn::visit::visit_expr(self, expr);
        }
        fn visit_macro(&mut self, _: &syn::Macro) {
            self.0 = true;
        }
    }
    let mut search = Search(false);
    search.visit_expr_closure(closure);
    search.0
}

/// One closure that does what `second` does with the result of `first`.
fn compose(first: &ExprClosure, second: &ExprClosure) -> Option<ExprClosure> {
    let ([item], [others @ .., mapped]) = (
        &first.inputs.iter().collect::<Vec<_>>()[..],
        &second.inputs.iter().collect::<Vec<_>>()[..],
    ) else {
        return None;
    };
    let (before, after) = (&first.body, &second.body);
    let exposed = &bound_names(item) - &bound_names(mapped);
    let clashes = |other: &&Pat| !bound_names(other).is_disjoint(&words(first));
    if !exposed.is_disjoint(&words(second)) || others.iter().any(clashes) {
        return None;
    }
    // It would borrow a place of which the first closure gives a copy.
    if words(mapped).contains("ref") {
        return None;
    }
    let mut body: syn::ExprBlock = parse_quote_spanned!(second.span()=> { let #mapped = #before; });
    // Parsed again as a statement, `if a { b } else { c } + d` would end early.
    body.block.stmts.push(Stmt::Expr((**after).clone(), None));
    let mut joined: ExprClosure = parse_quote_spanned!(second.span()=> |#(#others,)* #item| ());
    *joined.body = Expr::Block(body);
    Some(joined)
}

impl Lowering<'_> {
    fn is_sequence(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Path(path) => self.local(path).is_some_and(|id| self.variables[id].form.sequence),
            Expr::Index(part) => {
                matches!(bare(&part.index), Expr::Range(_)) && self.is_sequence(&part.expr)
            }
            _ => false,
        }
    }

    fn is_std_iterator(&self, expr: &Expr) -> bool {
        const SOURCES: &str =
            "iter iter_mut windows chunks chunks_mut chunks_exact chunks_exact_mut";
        const ADAPTORS: &str = "zip enumerate skip take rev copied cloned step_by filter";
        match bare(expr) {
            Expr::Range(_) => true,
            Expr::MethodCall(call) if is_one_of(SOURCES, &call.method) => {
                self.is_sequence(&call.receiver)
            }
            Expr::MethodCall(call) => {
                is_one_of(ADAPTORS, &call.method) && self.is_std_iterator(&call.receiver)
            }
            _ => false,
        }
    }

    /// The call, joined with the calls of `map` before it.
    pub(super) fn fused(&self, call: &ExprMethodCall) -> Option<ExprMethodCall> {
        let second =
            plain_closure(call).filter(|_| is_one_of("map for_each fold", &call.method))?;
        let Expr::MethodCall(map) = bare(&call.receiver) else { return None };
        let inner = self.fused(map);
        let map = inner.as_ref().unwrap_or(map);
        let first = plain_closure(map).filter(|_| map.method == "map")?;
        let closure = compose(first, second).filter(|_| self.is_std_iterator(&map.receiver))?;
        let mut fused = ExprMethodCall { receiver: map.receiver.clone(), ..call.clone() };
        *fused.args.last_mut()? = Expr::Closure(closure);
        Some(fused)
    }

    /// Two statements as one, if the first only names a `map` that the second starts by using up.
    pub(super) fn fused_statement(&self, first: &Stmt, second: &Stmt) -> Option<Stmt> {
        let Stmt::Local(syn::Local { attrs, pat: Pat::Ident(name), init: Some(init), .. }) = first
        else {
            return None;
        };
        let is_map = matches!(&*init.expr, Expr::MethodCall(call) if call.method == "map");
        if !is_map || !attrs.is_empty() || name.mutability.is_some() || name.by_ref.is_some() {
            return None;
        }
        let mut joined = second.clone();
        let mut chain = match &mut joined {
            Stmt::Expr(chain, _) => chain,
            Stmt::Local(syn::Local { init: Some(init), .. }) => &mut *init.expr,
            _ => return None,
        };
        let is_name = |expr: &Expr| {
            matches!(expr, Expr::Path(path) if path.path.get_ident().is_some_and(|own| {
                *own == name.ident && hygiene(own) == hygiene(&name.ident)
            }))
        };
        while let Expr::MethodCall(call) = chain {
            if is_name(&call.receiver) {
                call.receiver = init.expr.clone();
                *call = self.fused(call)?;
                return Some(joined).filter(|_| !words(second).contains("cfg"));
            }
            chain = &mut call.receiver;
        }
        None
    }
}
