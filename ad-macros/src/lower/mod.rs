//! Rust syntax to IR. Nothing is known of activity yet, so whatever cannot be lowered is kept
//! whole, with the error to give if it turns out to touch an active value.

mod call;
mod conditional;
mod control;
mod expr;
mod free;
mod fuse;
mod guard;
mod inner_diff;
mod library_macros;
mod local_macro;
mod macros;
mod outer_macro;
mod owners;
mod parallel;
mod pattern;
mod precedence;
mod rules;
mod statement;
mod statics;
mod trait_path;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, Ident, Lifetime, Pat, Type};

use self::local_macro::LocalMacro;
pub use self::macros::HOLE;
pub use self::pattern::{TUPLE, position_from_end};
pub use self::precedence::parenthesised;
use crate::ir::*;
use crate::names;
use crate::source::File;

/// A parameter of the function being lowered.
#[derive(Clone)]
pub struct Parameter {
    pub pattern: Pat,
    pub ty: Option<Type>,
    pub skip: bool,
}

/// What the body's surroundings tell.
#[derive(Default, Clone)]
pub struct Context {
    /// The body is a `diff!`'s, so a name that it does not bind is a captured variable.
    pub captures: bool,
    /// How each method of the same impl block takes its receiver.
    pub receivers: HashMap<String, Access>,
    /// See [`Body`].
    pub is_open: bool,
    /// See [`Body`].
    pub lacking: Option<String>,
}

pub fn lower(
    parameters: &[Parameter],
    output: Option<&Type>,
    body: &syn::Block,
    context: &Context,
) -> syn::Result<Body> {
    let body = &syn::parse2(parenthesised(body.to_token_stream()))?;
    statics::refuse_changing(parameters, body)?;
    // Some syntax is best left as written unless it names a varied value, which only the analysis
    // can tell. Opening one such piece may make another varied.
    let (mut open, macros) = (HashSet::new(), LocalMacro::outside(body));
    loop {
        let (mut lowered, closed) = attempt(parameters, output, body, context, &open, &macros)?;
        if !closed.is_empty() {
            crate::analyse::mark_varied(&mut lowered);
        }
        let is_varied = |id: &VarId| lowered.variables[*id].varied;
        let opened = closed.into_iter().filter(|(_, names)| names.iter().any(is_varied));
        let before = open.len();
        open.extend(opened.map(|(key, _)| key));
        if open.len() == before {
            return Ok(lowered);
        }
    }
}

/// The pieces of syntax that were left as written, each with the variables that it names.
type Closed = Vec<(String, Vec<VarId>)>;

fn attempt(
    parameters: &[Parameter],
    output: Option<&Type>,
    body: &syn::Block,
    context: &Context,
    open: &HashSet<String>,
    macros: &[LocalMacro],
) -> syn::Result<(Body, Closed)> {
    let mut lowering = Lowering {
        context,
        open,
        closed: Vec::new(),
        file: File::around(body.brace_token.span.open()),
        variables: Variables::default(),
        scope: Vec::new(),
        statements: Vec::new(),
        inputs: HashMap::new(),
        targets: Vec::new(),
        output: output.and_then(expectation),
        closures: Vec::new(),
        enclosing: TokenStream::new(),
        local_macros: macros.to_vec(),
        expansions: 0,
        has_items: false,
        latest: None,
        error: None,
    };
    let mut ids = Vec::new();
    let block = lowering.block(|this| {
        ids = parameters.iter().map(|parameter| this.parameter(parameter)).collect();
        let expected = this.output.clone();
        this.statements_of(body, expected.as_ref())
    });
    let Lowering { variables, has_items, closed, error, .. } = lowering;
    let result = output.to_token_stream().to_string();
    let may_return_code = ["impl ", "dyn ", "'"].iter().any(|sign| result.contains(sign));
    let (is_open, lacking) = (context.is_open, context.lacking.clone());
    let body =
        Body { variables, parameters: ids, block, has_items, may_return_code, is_open, lacking };
    error.map_or(Ok((body, closed)), Err)
}

/// A declared type that can be written on a `let`.
fn expectation(ty: &Type) -> Option<Type> {
    let unnameable = count(ty.to_token_stream(), "impl") > 0 || matches!(ty, Type::Never(_));
    (!unnameable).then(|| ty.clone())
}

pub fn idents(tokens: TokenStream, visit: &mut impl FnMut(Ident)) {
    for token in tokens {
        match token {
            TokenTree::Ident(ident) => visit(ident),
            TokenTree::Group(group) => idents(group.stream(), visit),
            _ => {}
        }
    }
}

/// How often `name` occurs in `tokens`.
pub fn count(tokens: TokenStream, name: &str) -> usize {
    let mut count = 0;
    idents(tokens, &mut |ident| count += usize::from(ident == name));
    count
}

/// The part of a span that tells apart equal names from different `macro_rules!` expansions.
/// Stable Rust shows it only in the debug output.
fn hygiene(name: &Ident) -> String {
    let text = format!("{:?}", name.span());
    text.split("bytes").next().unwrap_or_default().to_owned()
}

fn resolve(scope: &[(Ident, VarId)], name: &Ident) -> Option<VarId> {
    let candidates = || scope.iter().rev().filter(|(bound, _)| bound == name);
    let context = hygiene(name);
    if let Some((_, variable)) = candidates().find(|(bound, _)| hygiene(bound) == context) {
        return Some(*variable);
    }
    // A name from a template that is expanded here never means a variable of the body's.
    if context == hygiene(&Ident::new("_", Span::mixed_site())) {
        return None;
    }
    // Nor does one that a `macro_rules!` has kept apart. A name that a procedural macro has made
    // has a context of its own too, but is not in the source, and can mean any.
    let is_written = |own: &Ident| own.span().source_text().is_some_and(|text| *own == text);
    Some(candidates().find(|(bound, _)| !(is_written(bound) && is_written(name)))?.1)
}

/// A loop or labelled block that a jump can leave.
struct Target {
    label: Option<Lifetime>,
    result: VarId,
    is_loop: bool,
    broken: bool,
}

struct Lowering<'a> {
    context: &'a Context,
    open: &'a HashSet<String>,
    closed: Closed,
    file: Rc<File>,
    variables: Variables,
    scope: Vec<(Ident, VarId)>,
    /// Those of the block being built.
    statements: Vec<Statement>,
    /// The variables that each is made from.
    inputs: HashMap<VarId, Vec<VarId>>,
    targets: Vec<Target>,
    output: Option<Type>,
    /// For each enclosing closure, its tokens and those of the statement that it is in.
    closures: Vec<(TokenStream, TokenStream)>,
    /// The statement being lowered.
    enclosing: TokenStream,
    local_macros: Vec<LocalMacro>,
    /// How many of them are being expanded.
    expansions: usize,
    has_items: bool,
    /// That of the expression that was last lowered.
    latest: Option<Span>,
    error: Option<syn::Error>,
}

impl Lowering<'_> {
    fn refuse(&mut self, span: Span, message: &str) {
        self.error.get_or_insert_with(|| syn::Error::new(span, message));
    }

    fn variable(&mut self, origin: Origin, span: Span) -> VarId {
        self.variables.0.push(Variable {
            constant: matches!(origin, Origin::Global(_) | Origin::Capture(_)),
            origin,
            span,
            mutable: false,
            ty: None,
            form: Form::default(),
            literal: None,
            depth: self.closures.len(),
            varied: false,
            active: false,
            holds_mut: false,
        });
        VarId(self.variables.0.len() - 1)
    }

    fn temporary(&mut self, span: Span) -> VarId {
        self.variable(Origin::Temporary, span)
    }

    /// A variable that is not yet in scope.
    fn named(&mut self, name: &Ident, mutable: bool) -> VarId {
        let id = self.variable(Origin::Named(name.clone()), name.span());
        self.variables[id].mutable = mutable;
        id
    }

    fn enter(&mut self, id: VarId) {
        if let Origin::Named(name) = &self.variables[id].origin {
            self.scope.push((name.clone(), id));
        }
    }

    fn annotate(&mut self, id: VarId, ty: &Type) {
        let variable = &mut self.variables[id];
        variable.form = names::form_of_type(ty);
        variable.constant |= names::is_float_free(ty);
        variable.ty = Some(ty.clone());
    }

    fn resolve(&self, name: &Ident) -> Option<VarId> {
        resolve(&self.scope, name)
    }

    /// Whether an earlier attempt found that this syntax names a varied value.
    fn is_open(&mut self, tokens: TokenStream) -> bool {
        // The debug output has the spans, which tell equal pieces apart.
        let key = format!("{tokens:?}");
        let is_open = self.open.contains(&key);
        if !is_open {
            self.closed.push((key, self.names_in(tokens)));
        }
        is_open
    }

    /// The variables that `tokens` may name, directly or through one of the body's own macros.
    fn names_in(&self, tokens: TokenStream) -> Vec<VarId> {
        let mut names = Vec::new();
        idents(self.without_own_names(tokens), &mut |ident| {
            names.extend(self.resolve(&ident));
            let macros = self.local_macros.iter().filter(|local| local.name == ident);
            names.extend(macros.flat_map(|local| &local.seen));
        });
        names
    }

    fn push(&mut self, span: Span, kind: StatementKind) {
        let statement = Statement { kind, span, active: false, source: None };
        self.note_inputs(&statement);
        self.statements.push(statement);
    }

    /// Adds an operation, and gives its result.
    fn emit(&mut self, span: Span, op: Op) -> VarId {
        let result = self.temporary(span);
        self.push(span, StatementKind::Let(result, op));
        result
    }

    /// Builds a block, whose names go out of scope at its end.
    fn block(&mut self, build: impl FnOnce(&mut Self) -> Operand) -> Block {
        let (outer, names) = (std::mem::take(&mut self.statements), self.scope.len());
        let macros = self.local_macros.len();
        let result = build(self);
        self.local_macros.truncate(macros);
        self.scope.truncate(names);
        Block {
            statements: std::mem::replace(&mut self.statements, outer),
            result,
            span: self.latest.take(),
        }
    }

    fn parameter(&mut self, parameter: &Parameter) -> VarId {
        let simple = pattern::simple_binding(&parameter.pattern);
        let id = match simple {
            Some((name, mutable)) => self.named(name, mutable),
            None => self.temporary(parameter.pattern.span()),
        };
        if let Some(ty) = &parameter.ty {
            self.annotate(id, ty);
        }
        self.variables[id].constant |= parameter.skip;
        match simple {
            Some(_) => self.enter(id),
            None => self.bind(&parameter.pattern, id.into(), None),
        }
        id
    }

    fn mentions(&self, expr: &Expr, variable: VarId) -> bool {
        match &self.variables[variable].origin {
            Origin::Named(name) => {
                let is_named = |name: &Ident| count(expr.to_token_stream(), &name.to_string()) > 0;
                let sees =
                    |local: &LocalMacro| local.seen.contains(&variable) && is_named(&local.name);
                is_named(name) || self.local_macros.iter().any(sees)
            }
            _ => false,
        }
    }
}
