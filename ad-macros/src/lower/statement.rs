//! Statements, and where their temporaries end.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::{Expr, Item, Pat, Stmt, Type, parse_quote};

use super::control::unit;
use super::expr::is_place;
use super::{Lowering, pattern};
use crate::ir::*;
use crate::names::{self, bare};

/// Whether a `let` with this value keeps a temporary alive to the end of the block.
fn extends(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Reference(_) => true,
        Expr::Cast(cast) => extends(&cast.expr),
        Expr::Array(array) => array.elems.iter().any(extends),
        Expr::Tuple(tuple) => tuple.elems.iter().any(extends),
        Expr::Struct(literal) => literal.fields.iter().any(|field| extends(&field.expr)),
        Expr::Call(call) => {
            matches!(
                bare(&call.func),
                Expr::Path(path) if names::is_capitalised(names::last(&path.path))
            ) && call.args.iter().any(extends)
        }
        _ => false,
    }
}

impl Lowering<'_> {
    /// Lowers the statements of `block` into the current block.
    pub(super) fn statements_of(&mut self, block: &syn::Block, expected: Option<&Type>) -> Operand {
        let (mut diverges, mut fused) = (false, None);
        for (i, statement) in block.stmts.iter().enumerate() {
            let (is_last, joined) = (i + 1 == block.stmts.len(), fused.take());
            let statement = joined.as_ref().unwrap_or(statement);
            fused = block.stmts.get(i + 1).and_then(|next| self.fused_statement(statement, next));
            if fused.is_some() || self.conditional_statement(statement) {
                continue;
            }
            let outer = std::mem::replace(&mut self.enclosing, statement.to_token_stream());
            let is_last =
                is_last && !matches!(expected, Some(Type::Tuple(unit)) if unit.elems.is_empty());
            let result = match statement {
                Stmt::Expr(expr, None) if is_last => Some(self.expect(expr, expected)),
                Stmt::Macro(call) if is_last && call.semi_token.is_none() => {
                    Some(self.macro_call(&call.mac, expected))
                }
                // With or without its `;`, a macro such as `bail!` may stand for the block's value.
                Stmt::Macro(call) if is_last && self.is_watched(&call.mac) => {
                    Some(self.watch(&call.mac, &self.enclosed(&call.mac), expected))
                }
                _ => {
                    diverges |= self.statement(statement);
                    None
                }
            };
            self.enclosing = outer;
            if let Some(result) = result {
                return result;
            }
        }
        if diverges { Operand::Never } else { Operand::Unit }
    }

    /// Lowers the value of an arm or a closure into the current block.
    pub(super) fn tail(&mut self, expr: &Expr, expected: Option<&Type>) -> Operand {
        match bare(expr) {
            Expr::Block(block) if block.label.is_none() => {
                self.statements_of(&block.block, expected)
            }
            _ => self.expect(expr, expected),
        }
    }

    pub(super) fn verbatim(&mut self, span: Span, tokens: TokenStream, refusal: String) {
        let names = self.names_in(tokens.clone());
        self.has_items = true;
        self.push(span, StatementKind::Verbatim(tokens, Some(Opaque { names, refusal })));
    }

    /// Gives whether control never passes the statement.
    fn statement(&mut self, statement: &Stmt) -> bool {
        match statement {
            Stmt::Local(local) => self.local_statement(local),
            Stmt::Expr(Expr::Macro(call), None) if self.is_watched(&call.mac) => {
                self.watch(&call.mac, &call.to_token_stream(), Some(&unit()));
            }
            Stmt::Expr(expr, _) => return self.effect(expr),
            Stmt::Macro(call) => return self.macro_statement(call),
            Stmt::Item(item) => {
                if let Item::Macro(definition @ syn::ItemMacro { ident: Some(name), .. }) = item {
                    self.define_macro(name, definition);
                }
                self.has_items = true;
                let mut tokens = item.to_token_stream();
                if let Item::Static(item) = item {
                    tokens.extend(super::statics::frozen(item));
                }
                self.push(item.span(), StatementKind::Verbatim(tokens, None));
            }
        }
        false
    }

    /// Lowers an expression whose value is dropped, and gives whether it diverges.
    pub(super) fn effect(&mut self, expr: &Expr) -> bool {
        let block = self.block(|this| match this.operand(expr) {
            Operand::Never => Operand::Never,
            value => {
                let result = value.variable();
                match this.statements.last_mut().map(|last| &mut last.kind) {
                    Some(StatementKind::Let(target, op)) if Some(*target) == result => {
                        if let Op::Call(call) = op {
                            call.discarded = true;
                        }
                    }
                    _ if matches!(value, Operand::Unit) => {}
                    _ => drop(this.emit(expr.span(), Op::Use(value))),
                }
                Operand::Unit
            }
        });
        let diverges = block.diverges();
        self.emit(expr.span(), Op::Block(BlockKind::Scope, block));
        diverges
    }

    /// Gives `target` the value of `expr`, whose temporaries end there unless Rust extends them.
    pub(super) fn initialise(&mut self, target: VarId, expr: &Expr) {
        let (span, ty) = (expr.span(), self.variables[target].ty.clone());
        if let Expr::Closure(closure) = bare(expr) {
            let closure = self.closure(closure, !self.variables[target].mutable);
            return self.push(span, StatementKind::Let(target, Op::Use(closure)));
        }
        if extends(expr) {
            let value = self.expect(expr, ty.as_ref());
            return self.push(span, StatementKind::Let(target, Op::Use(value)));
        }
        let mut block = self.block(|this| this.expect(expr, ty.as_ref()));
        let result = block.result.variable();
        let source = block.statements.last().and_then(|last| match (&last.kind, &last.source) {
            (StatementKind::Let(defined, _), Some(source)) if Some(*defined) == result => {
                Some(source.tokens.clone())
            }
            _ => None,
        });
        let op = match &mut block.statements[..] {
            [] => Op::Use(block.result),
            [
                Statement {
                    kind:
                        StatementKind::Let(
                            defined,
                            op @ (Op::Literal(_) | Op::Binary(..) | Op::Observe(_)),
                        ),
                    ..
                },
            ] if Some(*defined) == result && ty.is_none() => {
                std::mem::replace(op, Op::Use(Operand::Unit))
            }
            _ => Op::Block(BlockKind::Scope, block),
        };
        self.push(span, StatementKind::Let(target, op));
        let statement = self.statements.last_mut().expect("it was just added");
        statement.source = source.map(|tokens| Original { tokens, statements: 1 });
    }

    /// The place that a pattern is matched against.
    pub(super) fn scrutinee(&mut self, expr: &Expr, ty: Option<&Type>) -> Place {
        if is_place(expr) && ty.is_none() {
            return self.place(expr);
        }
        let value = self.temporary(expr.span());
        self.variables[value].ty = ty.cloned();
        self.initialise(value, expr);
        value.into()
    }

    fn local_statement(&mut self, local: &syn::Local) {
        let (pattern, ty) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some(self.file.unaliased(&typed.ty))),
            pattern => (pattern, None),
        };
        let ty = ty.as_ref();
        let otherwise = local.init.as_ref().and_then(|init| init.diverge.as_ref());
        let simple = pattern::simple_binding(pattern).filter(|_| otherwise.is_none());
        match (simple, &local.init) {
            (Some((name, mutable)), init) => {
                let id = self.named(name, mutable || init.is_none());
                if let Some(init) = init {
                    self.variables[id].form = names::form_of_value(&init.expr);
                }
                if let Some(ty) = ty {
                    self.annotate(id, ty);
                }
                match init {
                    Some(init) => self.initialise(id, &init.expr),
                    None => self.push(name.span(), StatementKind::Declare(id)),
                }
                self.enter(id);
            }
            (None, Some(init))
                if matches!(pattern, Pat::Wild(_)) && ty.is_none() && !is_place(&init.expr) =>
            {
                self.effect(&init.expr);
            }
            (None, Some(init)) => {
                let place = self.scrutinee(&init.expr, ty);
                let otherwise = otherwise.map(|(_, diverge)| {
                    self.block(|this| {
                        this.tail(diverge, Some(&unit()));
                        Operand::Never
                    })
                });
                self.bind(pattern, place, otherwise);
            }
            (None, None) => {
                let types: Vec<_> = match ty.map(names::bare_type) {
                    Some(Type::Tuple(tuple)) => tuple.elems.iter().collect(),
                    _ => Vec::new(),
                };
                for (i, id) in self.pattern(pattern).shape.bindings().into_iter().enumerate() {
                    self.variables[id].mutable = true;
                    self.variables[id].ty = types.get(i).copied().cloned();
                    self.push(local.span(), StatementKind::Declare(id));
                }
            }
        }
    }

    pub(super) fn assign(&mut self, left: &Expr, right: &Expr) -> Operand {
        if let Some(place) = self.macro_place(left) {
            return self.expanding(|this| this.assign(&place, right));
        }
        if is_place(left) {
            let declared = match bare(left) {
                Expr::Path(path) => self.local(path).and_then(|id| self.variables[id].ty.clone()),
                _ => None,
            };
            let mut value =
                self.expect(right, declared.as_ref().and_then(super::expectation).as_ref());
            self.protect(&mut value, right.span(), &|this, root| {
                super::call::has_effects(left) && this.mentions(left, root)
            });
            let place = self.place(left);
            self.push(left.span(), StatementKind::Assign(place, value));
        } else {
            let mut assignments = Vec::new();
            let pattern = destructure(left, &mut assignments);
            let block = parse_quote!({ let #pattern = #right; #(#assignments)* });
            self.statements_of(&block, None);
        }
        Operand::Unit
    }
}

/// The pattern of a destructuring assignment, and the assignments from its bindings.
fn destructure(left: &Expr, assignments: &mut Vec<Stmt>) -> TokenStream {
    let mut all = |parts: &mut dyn Iterator<Item = &Expr>| -> Vec<_> {
        parts.map(|part| destructure(part, assignments)).collect()
    };
    match bare(left) {
        Expr::Tuple(tuple) => {
            let parts = all(&mut tuple.elems.iter());
            quote::quote!((#(#parts,)*))
        }
        Expr::Array(array) => {
            let parts = all(&mut array.elems.iter());
            quote::quote!([#(#parts),*])
        }
        Expr::Call(call) => {
            let (path, parts) = (&call.func, all(&mut call.args.iter()));
            quote::quote!(#path(#(#parts),*))
        }
        Expr::Struct(literal) => {
            let parts = all(&mut literal.fields.iter().map(|field| &field.expr));
            let (path, members) = (&literal.path, literal.fields.iter().map(|field| &field.member));
            quote::quote!(#path { #(#members: #parts,)* .. })
        }
        ignored @ (Expr::Infer(_) | Expr::Range(_)) => ignored.to_token_stream(),
        place => {
            let name = format_ident!("__part{}", assignments.len(), span = Span::mixed_site());
            assignments.push(parse_quote!(#place = #name;));
            name.to_token_stream()
        }
    }
}
