//! The `macro_rules!` of the body and of its file, which are expanded where they name an active
//! value.

use std::rc::Rc;

use proc_macro2::{Span, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::visit::Visit;
use syn::{Block, Expr, Ident, ItemMacro, Macro};

use super::{Lowering, hygiene, idents, rules};
use crate::ir::VarId;
use crate::names;

/// A macro that never ends is left for rustc to report.
const RECURSION_LIMIT: usize = 32;

#[derive(Clone)]
pub(super) struct LocalMacro {
    pub name: Ident,
    /// The variables that it can see by name.
    pub seen: Vec<VarId>,
    rules: Option<Rc<[rules::Rule]>>,
    /// The length of the scope at its definition.
    scope: usize,
    /// It is defined outside the body.
    is_outer: bool,
}

impl LocalMacro {
    /// Those of the modules around the body.
    pub(super) fn outside(body: &Block) -> Vec<Self> {
        let outer = |(name, tokens)| {
            let rules = rules::parse(tokens).map(Rc::from);
            Self { name, seen: Vec::new(), rules, scope: 0, is_outer: true }
        };
        let found = super::outer_macro::in_scope(body.to_token_stream());
        found.into_iter().flatten().map(outer).collect()
    }
}

/// Whether statements could do more than print, check or panic.
#[derive(Default)]
struct Acts(bool);

impl Visit<'_> for Acts {
    fn visit_expr(&mut self, expr: &Expr) {
        self.0 |= super::call::writes(expr)
            || matches!(expr, Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) | Expr::Try(_))
            || matches!(expr, Expr::MethodCall(call)
                if !names::is_reader(&call.method, call.args.len()));
        syn::visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &Macro) {
        let name = names::last(&call.path);
        self.0 |= !(names::is_observer_macro(name) || names::is_literal_macro(name));
    }
}

/// The names that patterns bind, and the labels.
#[derive(Default)]
struct Declared {
    names: Vec<Ident>,
    has_label: bool,
}

impl Visit<'_> for Declared {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.names.push(pattern.ident.clone());
        syn::visit::visit_pat_ident(self, pattern);
    }
    fn visit_label(&mut self, _: &syn::Label) {
        self.has_label = true;
    }
    /// The arguments of a `vec!`, a `diff!` or a `matches!` can bind names too.
    fn visit_macro(&mut self, call: &Macro) {
        let tokens = &call.tokens;
        let arguments = match names::last(&call.path) == "matches" {
            true => super::macros::as_match(call),
            false => syn::parse2(quote!([#tokens])).ok(),
        };
        arguments.iter().for_each(|arguments| self.visit_expr(arguments));
    }
}

fn block(tokens: proc_macro2::TokenStream) -> Option<Block> {
    let stmts = Block::parse_within.parse2(tokens).ok()?;
    Some(Block { brace_token: syn::token::Brace::default(), stmts })
}

impl Lowering<'_> {
    pub(super) fn define_macro(&mut self, name: &Ident, item: &ItemMacro) {
        let tokens = &item.mac.tokens;
        let is_certain = super::conditional::condition(&item.attrs).is_none();
        self.local_macros.push(LocalMacro {
            name: name.clone(),
            seen: self.names_in(tokens.clone()),
            rules: rules::parse(tokens.clone()).filter(|_| is_certain).map(Rc::from),
            scope: self.scope.len(),
            is_outer: false,
        });
    }

    pub(super) fn local_macro(&self, call: &Macro) -> Option<&LocalMacro> {
        self.local_macros.iter().rev().find(|local| call.path.is_ident(&local.name))
    }

    /// Lowers an expansion.
    pub(super) fn expanding<R>(&mut self, lower: impl FnOnce(&mut Self) -> R) -> R {
        self.expansions += 1;
        let lowered = lower(self);
        self.expansions -= 1;
        lowered
    }

    /// The same for a statement. An outer macro that only reports is left whole, since it may then
    /// give active values to plain functions.
    pub(super) fn statement_expansion(&self, call: &Macro) -> Option<Block> {
        let (block, mut acts) = (self.expansion(call)?, Acts::default());
        acts.visit_block(&block);
        let declares = block.stmts.iter().any(|statement| matches!(statement, syn::Stmt::Local(_)));
        (acts.0 || declares || !self.local_macro(call)?.is_outer).then_some(block)
    }

    /// The expansion of a call, if every name in it keeps the meaning that hygiene gives it.
    pub(super) fn expansion(&self, call: &Macro) -> Option<Block> {
        let local = self.local_macro(call).filter(|_| self.expansions < RECURSION_LIMIT)?;
        let rules = local.rules.as_ref()?;
        let (mut written, mut after_dot) = (Vec::new(), 0);
        let first = rules::expand(rules, &call.tokens, |token| {
            if let (TokenTree::Ident(name), false) = (token, after_dot == 1) {
                written.push(name.clone());
            }
            let is_dot = matches!(token, TokenTree::Punct(sign) if sign.as_char() == '.');
            after_dot = if is_dot { after_dot + 1 } else { 0 };
            token.clone()
        })?;
        let mut declared = Declared::default();
        declared.visit_block(&block(first)?);
        // Equal spans tell a name of the template's from an argument that is spelled the same.
        let place = |name: &Ident| format!("{name:?}");
        // Hygiene is no part of a constant's name, and does no harm to it.
        declared
            .names
            .retain(|name| name != "None" && written.iter().any(|own| place(own) == place(name)));

        let at_definition = &self.scope[..local.scope.min(self.scope.len())];
        let is_hidden = |name: &Ident| self.resolve(name) != super::resolve(at_definition, name);
        let mut clashes = declared.has_label && call.tokens.to_string().contains('\'')
            || written.iter().any(|name| !declared.names.contains(name) && is_hidden(name));
        // The locals of all expansions share one context, so one must not be passed to a namesake.
        let shared = hygiene(&Ident::new("_", Span::mixed_site()));
        idents(call.tokens.clone(), &mut |name| {
            clashes |= declared.names.contains(&name) && hygiene(&name) == shared;
        });
        let tokens = rules::expand(rules, &call.tokens, |token| {
            let mut token = token.clone();
            if matches!(&token, TokenTree::Ident(name) if declared.names.contains(name)) {
                token.set_span(token.span().resolved_at(Span::mixed_site()));
            }
            token
        });
        block(tokens.filter(|_| !clashes)?)
    }
}
