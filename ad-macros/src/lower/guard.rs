//! A `match` with a guard that cannot be left as written.

use proc_macro2::Span;
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Expr, ExprMatch, Pat, Type, parse_quote};

use super::conditional::condition;
use super::{Lowering, count, pattern};
use crate::ir::*;
use crate::names;

/// What a guard has in it, outside its closures.
#[derive(Default)]
struct Contents {
    /// A `let`, a jump or a macro.
    is_obscure: bool,
    has_writer: bool,
}

impl Visit<'_> for Contents {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Closure(_) => return,
            Expr::Macro(call) if names::is_one_of("matches cfg", names::last(&call.mac.path)) => {}
            Expr::Let(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Try(_)
            | Expr::Macro(_) => self.is_obscure = true,
            Expr::MethodCall(call) => {
                self.has_writer |= names::is_writer(&call.method)
                    || names::writes_cell(&call.method, call.args.len());
            }
            _ => {}
        }
        syn::visit::visit_expr(self, expr);
    }
    fn visit_stmt_macro(&mut self, _: &syn::StmtMacro) {
        self.is_obscure = true;
    }
}

impl Lowering<'_> {
    /// Whether the arm has a guard whose operations need statements of their own.
    pub(super) fn has_open_guard(&mut self, arm: &syn::Arm) -> bool {
        if condition(&arm.attrs).is_some() {
            return true;
        }
        let Pat::Guard(guarded) = &arm.pat else { return false };
        let (guard, mut contents) = (&guarded.guard, Contents::default());
        contents.visit_expr(guard);
        contents.is_obscure
            || (contents.has_writer || super::call::writes(guard))
                && self.is_open(guard.to_token_stream())
    }

    /// `'done: { match place { p => if guard { break 'done body }, _ => {} } .. }`, arm by arm.
    pub(super) fn guarded_match(
        &mut self,
        choice: &ExprMatch,
        place: &Place,
        expected: Option<&Type>,
    ) -> Operand {
        let span = choice.span();
        // A pattern uses up a temporary, but this one is matched many times.
        if self.variables[place.root].is_temporary() {
            let name = format_ident!("__matched{}", place.root.0, span = Span::mixed_site());
            let root = &mut self.variables[place.root];
            (root.origin, root.mutable) = (Origin::Named(name), true);
        }
        let done = self.temporary(span);
        self.variables[done].ty = expected.cloned();
        let mut ends = false;
        let body = self.block(|this| {
            for arm in &choice.arms {
                let mut finish = |this: &mut Self| {
                    let value = this.tail(&arm.body, expected);
                    if matches!(value, Operand::Never) {
                        return value;
                    }
                    ends = true;
                    this.jump(span, Jump::Break(done, value))
                };
                let (whole, guard) = match &arm.pat {
                    Pat::Guard(guarded) => (&*guarded.pat, Some(&*guarded.guard)),
                    whole => (whole, None),
                };
                let guard = match (condition(&arm.attrs), guard) {
                    (Some(kept), Some(guard)) => Some(Expr::Binary(syn::ExprBinary {
                        attrs: Vec::new(),
                        left: Box::new(kept),
                        op: parse_quote!(&&),
                        right: Box::new(guard.clone()),
                    })),
                    (kept, guard) => kept.or(guard.cloned()),
                };
                for case in pattern::alternatives(whole) {
                    this.try_arm(span, place, &case, guard.as_ref(), &mut finish);
                }
            }
            Operand::Never
        });
        self.push(span, StatementKind::Let(done, Op::Block(BlockKind::Labelled, body)));
        if ends { done.into() } else { Operand::Never }
    }

    fn try_arm(
        &mut self,
        span: Span,
        place: &Place,
        case: &Pat,
        guard: Option<&Expr>,
        finish: &mut dyn FnMut(&mut Self) -> Operand,
    ) {
        let mut arms = Vec::new();
        if let Some(guard) = guard {
            // What the guard does not name must not move until the guard has passed.
            let is_named =
                |name: &syn::Ident| count(guard.to_token_stream(), &name.to_string()) > 0;
            let early = pattern::keeping(case, &is_named);
            let late = pattern::keeping(case, &|name| !is_named(name));
            self.arms(&early, &mut arms, &mut |this| {
                let mut passed = |this: &mut Self| {
                    if !pattern::bound_names(&late).is_empty() {
                        let impossible = this.block(|_| Operand::Never);
                        this.bind(&late, place.clone(), Some(impossible));
                    }
                    finish(this)
                };
                this.conditional(guard, None, &mut passed, &mut |_| Operand::Unit);
                Operand::Unit
            });
        } else {
            self.arms(case, &mut arms, finish);
        }
        self.arms(&parse_quote!(_), &mut arms, &mut |_| Operand::Unit);
        self.emit(span, Op::Match(place.clone(), arms));
    }
}
