//! The variables that an expression uses and does not bind.

use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Pat};

use super::{hygiene, idents};
use crate::names::bare;

/// Visits each use of such a variable. It is given with its expression if it is only read, and
/// another expression could stand there.
pub(super) fn visit_free(expr: &mut Expr, visit: &mut dyn FnMut(&Ident, Option<&mut Expr>)) {
    Scopes { bound: Vec::new(), visit }.visit_expr_mut(expr);
}

struct Scopes<'a> {
    bound: Vec<Ident>,
    visit: &'a mut dyn FnMut(&Ident, Option<&mut Expr>),
}

impl Visit<'_> for Scopes<'_> {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.bound.push(pattern.ident.clone());
        syn::visit::visit_pat_ident(self, pattern);
    }
}

impl Scopes<'_> {
    fn free(&self, expr: &Expr) -> Option<Ident> {
        let Expr::Path(path) = bare(expr) else { return None };
        path.path.get_ident().filter(|name| path.qself.is_none() && !self.is_bound(name)).cloned()
    }

    fn is_bound(&self, name: &Ident) -> bool {
        self.bound.iter().any(|own| own == name && hygiene(own) == hygiene(name))
    }

    /// Visits a part, whose bindings end with it.
    fn scoped<'p>(
        &mut self,
        patterns: impl IntoIterator<Item = &'p Pat>,
        part: impl FnOnce(&mut Self),
    ) {
        let outer = self.bound.len();
        patterns.into_iter().for_each(|pattern| self.visit_pat(pattern));
        part(self);
        self.bound.truncate(outer);
    }
}

impl VisitMut for Scopes<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(name) = self.free(expr) {
            return (self.visit)(&name, Some(expr));
        }
        match expr {
            Expr::Call(call) if let Some(name) = self.free(&call.func) => {
                (self.visit)(&name, None);
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            }
            // A function that is given by its name, as in `map(f)`, is called too.
            Expr::MethodCall(call)
                if crate::names::callback_arity(&call.method).is_some()
                    && let Some(name) = call.args.last().and_then(|last| self.free(last)) =>
            {
                (self.visit)(&name, None);
                visit_mut::visit_expr_method_call_mut(self, call);
            }
            Expr::Closure(own) => {
                self.scoped(&own.inputs, |this| this.visit_expr_mut(&mut own.body))
            }
            Expr::ForLoop(own) => {
                self.visit_expr_mut(&mut own.expr);
                self.scoped([&*own.pat], |this| this.visit_block_mut(&mut own.body));
            }
            Expr::If(own) => {
                self.scoped([], |this| {
                    this.visit_expr_mut(&mut own.cond);
                    this.visit_block_mut(&mut own.then_branch);
                });
                own.else_branch.iter_mut().for_each(|branch| self.visit_expr_mut(&mut branch.1));
            }
            Expr::While(own) => self.scoped([], |this| visit_mut::visit_expr_while_mut(this, own)),
            Expr::Let(own) => {
                self.visit_expr_mut(&mut own.expr);
                self.visit_pat(&own.pat);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.scoped([], |this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.visit_pat(&local.pat);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped([&arm.pat.clone()], |this| visit_mut::visit_arm_mut(this, arm));
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        self.visit_expr_mut(&mut field.expr);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        match super::macros::arguments(call).filter(|_| is_transparent(call)) {
            Some(mut arguments) => {
                arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
                call.tokens = quote::ToTokens::to_token_stream(&arguments);
            }
            None => idents(call.tokens.clone(), &mut |name| {
                if !self.is_bound(&name) {
                    (self.visit)(&name, None);
                }
            }),
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

/// Whether the macro is one of std's whose arguments are plain expressions.
fn is_transparent(call: &syn::Macro) -> bool {
    let checks = "vec assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne";
    crate::names::is_one_of(checks, crate::names::last(&call.path))
}
