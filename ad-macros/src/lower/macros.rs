//! Macro calls. Those of std are lowered; those of the body and of its file are expanded, and any
//! other may only read active values.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Macro, Token, Type, parse_quote, parse_quote_spanned};

use super::Lowering;
use super::control::unit;
use crate::emit::code;
use crate::ir::*;
use crate::names::{self, bare};

fn refusal(call: &Macro) -> String {
    format!(
        "the macro `{}!` names an active value, and its expansion cannot be seen; write it as a \
         `#[differentiable]` function, or expand it by hand",
        names::last(&call.path)
    )
}

/// An expression, in a form in which rustc checks that it loses no derivative.
pub(super) fn watched(span: Span, value: &TokenStream) -> TokenStream {
    code!(span=> __ad::macro_only_reads(|| __ad::MacroValue(#value)))
}

/// The names in `tokens` that do not follow a `.`.
fn free_names(tokens: TokenStream, names: &mut Vec<syn::Ident>) {
    let mut follows_dot = false;
    for token in tokens {
        match &token {
            TokenTree::Ident(name) if !follows_dot => names.push(name.clone()),
            TokenTree::Group(group) => free_names(group.stream(), names),
            _ => {}
        }
        follows_dot = matches!(token, TokenTree::Punct(sign) if sign.as_char() == '.');
    }
}

/// Stands for the lowered part in the text of a macro's argument.
pub const HOLE: &str = "__lowered";

/// What a place starts from. Any other expression is its own root.
fn root_of(expr: &mut Expr) -> &mut Expr {
    if !super::expr::is_place(expr) {
        return expr;
    }
    match expr {
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. })
        | Expr::Paren(syn::ExprParen { expr: inner, .. })
        | Expr::Group(syn::ExprGroup { expr: inner, .. }) => root_of(inner),
        root => root,
    }
}

fn has_message(call: &Macro) -> bool {
    let is_string =
        |token| matches!(token, TokenTree::Literal(text) if text.to_string().ends_with('"'));
    call.tokens.clone().into_iter().any(is_string)
}

pub(super) fn arguments(call: &Macro) -> Option<Punctuated<Expr, Token![,]>> {
    call.parse_body_with(Punctuated::parse_terminated).ok()
}

/// `matches!(value, pattern)` as the `match` that it is.
pub(super) fn as_match(call: &Macro) -> Option<Expr> {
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
        (is_std && is_known && self.local_macro(call).is_none()).then(|| name.clone())
    }

    /// The enclosing function's result, if `?` can leave it.
    fn fallible_output(&self) -> Option<Type> {
        self.output.clone().filter(|output| match names::bare_type(output) {
            Type::Path(ty) => {
                let name = names::last(&ty.path).to_string();
                name.ends_with("Result") || name == "Option"
            }
            _ => false,
        })
    }

    /// Whether a macro that is not std's must be expanded or watched: it names a varied value, or
    /// looks as if it returns a failure.
    fn is_open_macro(&mut self, call: &Macro, is_statement: bool) -> bool {
        let names = self.names_in(call.to_token_stream());
        let may_return = names::is_one_of("bail ensure", names::last(&call.path))
            || is_statement
                && has_message(call)
                && self.targets.is_empty()
                && names.iter().all(|&name| !self.variables[name].mutable);
        let returns = |local: syn::Block| super::count(local.to_token_stream(), "return") > 0;
        may_return && self.fallible_output().is_some()
            || self.expansion(call).is_some_and(returns)
            || self.is_open(call.to_token_stream())
    }

    pub(super) fn is_watched(&mut self, call: &Macro) -> bool {
        self.std_macro(call).is_none()
            && self.is_open_macro(call, true)
            && self.statement_expansion(call).is_none()
    }

    /// The call as a block. What it declares ends there, so it must not hide a variable.
    pub(super) fn enclosed(&self, call: &Macro) -> TokenStream {
        let mut names = Vec::new();
        free_names(call.tokens.clone(), &mut names);
        names.retain(|name| self.resolve(name).is_some());
        code! {call.path.span()=>
            {
                let __places = [#(__ad::address(&#names)),*];
                #call;
                __ad::same_variables(__places, [#(__ad::address(&#names)),*]);
            }
        }
    }

    /// `value` is the call, as an expression.
    pub(super) fn watch(
        &mut self,
        call: &Macro,
        value: &TokenStream,
        expected: Option<&Type>,
    ) -> Operand {
        let (span, names) = (call.path.span(), self.names_in(call.to_token_stream()));
        let result = match self.fallible_output() {
            Some(output) => {
                let result = code!(<#output as __ad::Fallible>);
                let success = expected.map_or(code!(_), ToTokens::to_token_stream);
                let attempt = code! {span=>
                    #result::macro_only_reads::<_, #success>(
                        || #result::success(__ad::MacroValue(#value))
                    )
                };
                let attempt = self.emit(span, Op::Plain(attempt, names));
                self.emit(span, Op::Try(attempt.into()))
            }
            None => self.emit(span, Op::Plain(watched(span, value), names)),
        };
        self.variables[result].ty = expected.cloned();
        result.into()
    }

    /// Gives whether the macro diverges.
    pub(super) fn macro_statement(&mut self, statement: &syn::StmtMacro) -> bool {
        let call = &statement.mac;
        if self.std_macro(call).is_some() {
            return self.effect(&parse_quote_spanned!(call.span()=> (#call)));
        }
        if self.is_open_macro(call, true) {
            let Some(expansion) = self.statement_expansion(call) else {
                self.watch(call, &self.enclosed(call), Some(&unit()));
                return false;
            };
            let end = self.expanding(|this| this.statements_of(&expansion, Some(&unit())));
            return matches!(end, Operand::Never);
        }
        self.verbatim(call.path.span(), statement.to_token_stream(), refusal(call));
        false
    }

    pub(super) fn macro_call(&mut self, call: &Macro, expected: Option<&Type>) -> Operand {
        if names::is_literal_macro(names::last(&call.path)) {
            return self.plain(&parse_quote_spanned!(call.span()=> #call), expected);
        }
        if let Some(value) = self.inner_diff(call).or_else(|| self.library_macro(call, expected)) {
            return value;
        }
        if self.std_macro(call).is_none() && self.is_open_macro(call, false) {
            return match self.expansion(call) {
                Some(block) => self.expanding(|this| match &block.stmts[..] {
                    [syn::Stmt::Expr(value, None)] => this.expect(value, expected),
                    _ => this.expect(&parse_quote_spanned!(call.span()=> #block), expected),
                }),
                None => self.watch(call, &call.to_token_stream(), expected),
            };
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

    /// The place that one of the body's own macros stands for, as in `at!(i, j) += x`.
    pub(super) fn macro_place(&self, expr: &Expr) -> Option<Expr> {
        let Expr::Macro(call) = bare(expr) else { return None };
        match &self.expansion(&call.mac)?.stmts[..] {
            [syn::Stmt::Expr(place, None)] if super::expr::is_place(place) => Some(place.clone()),
            _ => None,
        }
    }

    fn vec_macro(&mut self, call: &Macro) -> Option<Operand> {
        let tokens = &call.tokens;
        match syn::parse2(quote!([#tokens])).ok()? {
            array if super::conditional::has_conditional_part(&array) => None,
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
        let arguments = arguments(call).filter(|arguments| !arguments.is_empty())?;
        if arguments.len() > 1 {
            let (path, values) = (&call.path, arguments.iter());
            let each = parse_quote_spanned!(call.span()=> (#(#path!(#values),)*));
            return Some(self.operand(&each));
        }
        let (span, value) = (call.span(), self.simple(&arguments[0]));
        let shown = self.block(|_| Operand::Borrow(false, value.into()));
        let arguments =
            vec![MacroArgument::Lowered(format_ident!("{HOLE}").to_token_stream(), shown)];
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
        if matches!(
            bare(value),
            Expr::Macro(inner) if names::is_literal_macro(names::last(&inner.mac.path))
        ) || super::call::is_pure(value)
        {
            return MacroArgument::Verbatim(argument.to_token_stream());
        }
        // The macro only borrows a place, so the block must not move out of one.
        let (name, hole) = (name.iter(), format_ident!("{HOLE}"));
        let mut outline = value.clone();
        let root = std::mem::replace(root_of(&mut outline), parse_quote!(#hole));
        let (outline, lowered) = if super::call::is_pure(&outline) {
            (outline, root)
        } else if super::call::is_pure(&root) {
            (parse_quote!(*#hole), parse_quote!(&#value))
        } else {
            (parse_quote!(#hole), value.clone())
        };
        let block = self.block(|this| this.operand(&lowered));
        MacroArgument::Lowered(quote!(#(#name =)* #outline), block)
    }
}
