//! Calls and closures.

use proc_macro2::Span;
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Expr, ExprPath, Pat, ReturnType, parse_quote_spanned};

use super::expr::arithmetic;
use super::trait_path::{arity, constructor, without_path};
use super::{Lowering, Parameter, count, expectation};
use crate::ir::*;
use crate::names::{self, bare};

/// What an expression visibly does, outside its closures.
#[derive(Default)]
struct Effects {
    writes: bool,
    calls: bool,
}

impl Visit<'_> for Effects {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Closure(_) => return,
            Expr::Assign(_) => self.writes = true,
            Expr::Reference(reference) => self.writes |= reference.mutability.is_some(),
            Expr::Binary(binary) => {
                self.writes |= matches!(arithmetic(&binary.op), Some((_, true)))
            }
            Expr::MethodCall(call) => {
                self.calls |= !names::is_reader(&call.method, call.args.len())
            }
            Expr::Call(_) | Expr::Macro(_) => self.calls = true,
            _ => {}
        }
        syn::visit::visit_expr(self, expr);
    }
}

fn effects(expr: &Expr) -> Effects {
    let mut effects = Effects::default();
    effects.visit_expr(expr);
    effects
}

pub(super) fn has_effects(expr: &Expr) -> bool {
    let effects = effects(expr);
    effects.writes || effects.calls
}

pub(super) fn writes(expr: &Expr) -> bool {
    effects(expr).writes
}

/// Whether evaluating it changes nothing, so that it needs no derivative code.
pub(super) fn is_pure(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Field(field) => is_pure(&field.base),
        Expr::Index(index) => is_pure(&index.expr) && is_pure(&index.index),
        Expr::Unary(unary) => is_pure(&unary.expr),
        Expr::Cast(cast) => is_pure(&cast.expr),
        Expr::Reference(reference) => reference.mutability.is_none() && is_pure(&reference.expr),
        Expr::Range(range) => {
            [&range.start, &range.end].into_iter().flatten().all(|bound| is_pure(bound))
        }
        Expr::Binary(binary) => !writes(expr) && is_pure(&binary.left) && is_pure(&binary.right),
        Expr::MethodCall(call) => {
            names::is_one_of("len is_empty is_nan is_finite", &call.method)
                && is_pure(&call.receiver)
        }
        Expr::Macro(call) if names::last(&call.mac.path) == "format_args" => {
            super::macros::arguments(&call.mac).is_some_and(|parts| parts.iter().all(is_pure))
        }
        _ => false,
    }
}

/// Whether it is a closure whose parameters have no types, or an array of pointers that may each
/// become a trait object.
fn needs_context(expr: &Expr) -> bool {
    let is_pointer = |entry: &Expr| match bare(entry) {
        Expr::Tuple(tuple) => tuple.elems.iter().any(|part| matches!(part, Expr::Reference(_))),
        entry => matches!(entry, Expr::Reference(_)) || super::expr::is_pointer(entry),
    };
    match bare(expr) {
        Expr::Closure(closure) => closure.inputs.iter().any(|input| !matches!(input, Pat::Type(_))),
        Expr::Array(array) => {
            array.elems.iter().any(is_pointer)
                && crate::source::text(expr.span()).is_some_and(|text| text.contains("dyn "))
        }
        _ => false,
    }
}

/// A closure that calls the path.
fn calling(path: &ExprPath, arity: usize) -> syn::ExprClosure {
    let parameter = |i| format_ident!("__a{i}", span = Span::mixed_site());
    let parameters: Vec<_> = (0..arity).map(parameter).collect();
    parse_quote_spanned!(path.span()=> |#(#parameters),*| #path(#(#parameters),*))
}

/// `map(|..| ..).collect()` into a `Vec` of trait objects, with the closure's result declared. A
/// cast to `_` would otherwise have no type to go by.
pub(super) fn with_entry_type(
    call: &syn::ExprMethodCall,
    expected: Option<&syn::Type>,
) -> Option<syn::ExprMethodCall> {
    let syn::Type::Path(list) = names::bare_type(expected?) else { return None };
    let [entry] = names::type_arguments(&list.path)[..] else { return None };
    if call.method != "collect" || names::last(&list.path) != "Vec" {
        return None;
    }
    let mut call = call.clone();
    let Expr::MethodCall(map) = &mut *call.receiver else { return None };
    let Expr::Closure(closure) = map.args.first_mut()? else { return None };
    let has_cast = count(closure.body.to_token_stream(), "as") > 0;
    if map.method != "map" || count(entry.to_token_stream(), "dyn") == 0 || !has_cast {
        return None;
    }
    let body = &closure.body;
    (*closure.body, closure.output) = (syn::parse_quote!({ #body }), syn::parse_quote!(-> #entry));
    Some(call)
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, call: &syn::ExprCall) -> Operand {
        let arguments: Vec<_> = call.args.iter().collect();
        let callee = match bare(&call.func) {
            Expr::Path(path) if self.local(path).is_none() => {
                if let Some(operator) = without_path(path, &arguments) {
                    return self.operand(&operator);
                }
                let name = names::last(&path.path);
                // A closure takes its signature from the pointer that it is coerced to.
                let pointers = match arguments[..] {
                    [Expr::Closure(_)] => "Box Rc Arc",
                    _ => "Box",
                };
                let owner = path.path.segments.iter().rev().nth(1);
                let is_box =
                    name == "new" && owner.is_some_and(|s| names::is_one_of(pointers, &s.ident));
                if is_box || names::is_one_of("Some Ok Err", name) && path.path.segments.len() == 1
                {
                    return self.aggregate(Aggregate::Wrapper(path.clone()), arguments);
                }
                if names::is_capitalised(name) && self.names_value(path) {
                    let members = (0..).map(|index: usize| syn::Member::from(index));
                    let construct = Construct {
                        path: path.clone(),
                        fields: members.zip(self.operands(&arguments)).collect(),
                        positional: true,
                        base: None,
                    };
                    return self.emit(path.span(), Op::Construct(construct)).into();
                }
                if let ([source], true) = (&arguments[..], names::is_associated(path))
                    && names::is_one_of("from try_from", name)
                {
                    return self.conversion(path, source);
                }
                if let ([value], true) =
                    (&arguments[..], name == "stop_gradient" && !names::is_associated(path))
                {
                    let value = self.simple(value);
                    return self
                        .observe(name.span(), Observed::Stop(path.clone()), vec![value.into()])
                        .into();
                }
                if names::is_one_of("exit abort", name)
                    && count(path.to_token_stream(), "process") > 0
                {
                    let arguments = self.operands(&arguments);
                    self.finish_call(name.span(), Callee::Path(path.clone()), arguments);
                    return Operand::Never;
                }
                Callee::Path(path.clone())
            }
            function => Callee::Value(self.place(function)),
        };
        let span = match &callee {
            Callee::Path(path) => names::last(&path.path).span(),
            _ => call.func.span(),
        };
        let arguments = self.arguments(&arguments);
        self.finish_call(span, callee, arguments)
    }

    /// A borrowed value that takes its type from the parameter goes back into its call.
    fn arguments(&mut self, exprs: &[&Expr]) -> Vec<Operand> {
        let mut operands = self.operands(exprs);
        for (operand, expr) in operands.iter_mut().zip(exprs) {
            if let Expr::Reference(reference) = bare(expr)
                && needs_context(&reference.expr)
                && let Operand::Borrow(mutable, Place { root, .. }) = *operand
                && let Some(at) = self.statements.iter().rposition(|s| s.definitions() == [root])
                && let StatementKind::Let(_, Op::Use(held)) = self.statements.remove(at).kind
            {
                *operand = Operand::Aggregate(Aggregate::Borrowed(mutable), vec![held]);
            }
        }
        operands
    }

    /// `T::from(x)` takes its rule from `x.into()`, since `T` may convert from many types.
    fn conversion(&mut self, path: &ExprPath, source: &Expr) -> Operand {
        let name = names::last(&path.path);
        let method =
            format_ident!("{}", name.to_string().replace("from", "into"), span = name.span());
        let source = self.operand(source);
        let receiver = Receiver {
            place: self.emit(name.span(), Op::Use(source)).into(),
            known: None,
            contended: false,
            path: Some(path.clone()),
        };
        self.finish_call(name.span(), Callee::Method(receiver, method, None), Vec::new())
    }

    /// A bitwise operator as a call of its trait `name`, if a type of this file may have that. It
    /// is otherwise taken to give no floats, which costs less to compile.
    pub(super) fn overloaded(
        &mut self,
        name: &str,
        span: Span,
        operands: &[&Expr],
    ) -> Option<Operand> {
        let (first, rest) = operands.split_first()?;
        if matches!(bare(first), Expr::Lit(_))
            || !crate::source::implements(span, name)
            || !self.is_open(quote::quote!(#(#operands)*))
        {
            return None;
        }
        let [owner, method] = [name, &name.to_lowercase()].map(|word| syn::Ident::new(word, span));
        let first = self.operand(first);
        let receiver = Receiver {
            place: self.emit(span, Op::Use(first)).into(),
            known: None,
            contended: false,
            path: Some(parse_quote_spanned!(span=> ::core::ops::#owner::#method)),
        };
        let arguments = self.operands(rest);
        Some(self.finish_call(span, Callee::Method(receiver, method, None), arguments))
    }

    /// A closure or a function that is given to a skipped parameter is called as it is. If the
    /// parameter is not skipped after all, its shadow's type does not fit.
    fn skip_code(&mut self, callee: &Callee, arguments: &[Operand]) {
        let name = match callee {
            Callee::Path(path) => names::last(&path.path),
            Callee::Method(_, name, _) => name,
            Callee::Value(_) => return,
        };
        let cannot_write = |id: VarId| {
            let variable = &self.variables[id];
            variable.depth > self.closures.len()
                || matches!(variable.origin, Origin::Global(_) | Origin::Capture(_))
                || !variable.mutable
                    && variable.form.reference != Some(true)
                    && variable.ty.is_some()
                || variable.form.reference == Some(false)
        };
        let code = arguments.iter().enumerate().filter_map(|(i, argument)| match argument {
            _ if !self.file.skips(name, i) => None,
            Operand::Function(id, _) => Some(*id),
            Operand::Closure(closure) => {
                closure.body.mentions().into_iter().all(cannot_write).then_some(closure.id)
            }
            _ => None,
        });
        for id in code.collect::<Vec<_>>() {
            self.variables[id].constant = true;
        }
    }

    fn finish_call(&mut self, span: Span, callee: Callee, arguments: Vec<Operand>) -> Operand {
        self.skip_code(&callee, &arguments);
        let call =
            Call { callee, arguments, as_written: None, discarded: false, assumes_std: false };
        self.emit(span, Op::Call(call)).into()
    }

    /// A place that is used by value is read after the `later` expressions, not before. This has
    /// rustc refuse the rare program in which that would matter.
    pub(super) fn hold(&mut self, place: &Place, later: &[&Expr]) -> Option<VarId> {
        let root = &self.variables[place.root];
        let risky = root.form.reference != Some(false)
            && later.iter().any(|expr| has_effects(expr) && self.mentions(expr, place.root));
        let span = root.span;
        risky.then(|| self.observe(span, Observed::Hold, vec![place.clone()]))
    }

    pub(super) fn release(&mut self, hold: Option<VarId>) {
        if let Some(hold) = hold {
            self.observe(
                self.variables[hold].span,
                Observed::Hold,
                vec![Place { root: hold, steps: vec![Step::Deref] }],
            );
        }
    }

    pub(super) fn method_call(&mut self, call: &syn::ExprMethodCall) -> Operand {
        let (name, span) = (&call.method, call.method.span());
        let expanded = call.args.last().and_then(|last| self.as_closure(last, name));
        let mut arguments: Vec<_> = call.args.iter().collect();
        if let (Some(last), Some(closure)) = (arguments.last_mut(), &expanded) {
            *last = closure;
        }

        let mut place = match bare(&call.receiver) {
            Expr::Range(range) if name == "contains" => self.range(range, false).into(),
            receiver => self.place(receiver),
        };
        if name == "len" && place.steps.is_empty() && self.variables[place.root].form.sequence {
            return self.observe(span, Observed::Len, vec![place]).into();
        }
        let hold = if names::is_writer(name) { None } else { self.hold(&place, &arguments) };
        let (exprs, mut arguments) = (&arguments, self.arguments(&arguments));
        // The generated call has no two-phase borrow, so `v.push(v[0])` reads its argument first.
        for (argument, expr) in arguments.iter_mut().zip(exprs) {
            self.protect(argument, span, &|_, root| root == place.root);
            let receiver = &self.variables[place.root];
            if (receiver.mutable || receiver.form.reference == Some(true))
                && !names::is_reader(name, exprs.len())
            {
                let stores = names::is_one_of("push push_back push_front insert resize fill", name);
                self.read_through(argument, self.mentions(expr, place.root), stores, span);
            }
        }
        let is_float = names::is_float_method(name, exprs.len());
        match hold.filter(|&hold| self.copy_receiver(hold, &place, is_float)) {
            Some(copy) => place = copy.into(),
            None => self.release(hold),
        }

        let is_self =
            place.steps.is_empty() && self.mentions(&syn::parse_quote!(__self), place.root);
        let receiver = Receiver {
            known: self.context.receivers.get(&name.to_string()).copied().filter(|_| is_self),
            contended: self.is_contended(place.root),
            path: None,
            place,
        };
        let callee = Callee::Method(receiver, name.clone(), call.turbofish.clone());
        self.finish_call(span, callee, arguments)
    }

    /// Reads now through a variable that may borrow the receiver: a temporary made `from` it,
    /// or for a method that `stores` its argument, any reference.
    fn read_through(&mut self, operand: &mut Operand, from: bool, stores: bool, span: Span) {
        match operand {
            Operand::Aggregate(_, parts) => {
                parts.iter_mut().for_each(|part| self.read_through(part, from, stores, span));
            }
            Operand::Place(place) if !place.steps.is_empty() => {
                let root = &self.variables[place.root];
                let may_borrow = match root.origin {
                    Origin::Temporary => from,
                    Origin::Named(_) => stores && root.ty.is_none() && !root.form.numeric,
                    _ => false,
                };
                if may_borrow {
                    *operand = self.emit(span, Op::Use(std::mem::take(operand))).into();
                }
            }
            _ => {}
        }
    }

    fn is_contended(&self, root: VarId) -> bool {
        let variable = &self.variables[root];
        let (Origin::Named(name), Some((closure, statement))) =
            (&variable.origin, self.closures.get(variable.depth))
        else {
            return false;
        };
        let name = name.to_string();
        count(statement.clone(), &name) > count(closure.clone(), &name)
    }

    /// `map(f)` as `map(|a| f(a))`, so that the path is lowered as any other call is.
    fn as_closure(&self, argument: &Expr, method: &syn::Ident) -> Option<Expr> {
        let Expr::Path(path) = bare(argument) else {
            return None;
        };
        let name = names::last(&path.path).to_string();
        if self.local(path).is_some() || !name.contains(char::is_lowercase) {
            return None;
        }
        let arity = names::callback_arity(method)?;
        // A method of the user's may call it with any number of arguments.
        let is_std = names::item_parameter(method).is_some()
            || crate::source::declared_access(method).is_none();
        is_std.then(|| Expr::Closure(calling(path, arity)))
    }

    /// A function as a value. One whose rule only a call can find becomes a closure.
    pub(super) fn function(&mut self, path: &ExprPath) -> Operand {
        match constructor(path).or(arity(path)) {
            Some(arity) => self.closure(&calling(path, arity), false),
            None => Operand::Function(self.temporary(path.span()), path.clone()),
        }
    }

    fn may_capture(&self, closure: &syn::ExprClosure, body: &Block) -> bool {
        let mut has_macro = false;
        body.walk(&mut |statement| {
            has_macro |= matches!(
                statement.kind,
                StatementKind::Let(_, Op::Macro(..) | Op::Opaque(..)) | StatementKind::Verbatim(..)
            );
        });
        let is_outer = |id: VarId| match self.variables[id].origin {
            Origin::Global(_) => false,
            Origin::Capture(_) => true,
            _ => self.variables[id].depth <= self.closures.len(),
        };
        // What a macro names is known only by its spelling.
        let is_named =
            || self.context.captures || !self.names_in(closure.to_token_stream()).is_empty();
        body.mentions().into_iter().any(is_outer) || has_macro && is_named()
    }

    pub(super) fn closure(&mut self, closure: &syn::ExprClosure, immutable: bool) -> Operand {
        let id = self.temporary(closure.span());
        let declared = match &closure.output {
            ReturnType::Type(_, ty) => expectation(ty),
            ReturnType::Default => None,
        };
        let output = std::mem::replace(&mut self.output, declared.clone());
        let targets = std::mem::take(&mut self.targets);
        self.closures.push((closure.to_token_stream(), self.enclosing.clone()));
        let mut parameters = Vec::new();
        let body = self.block(|this| {
            for input in &closure.inputs {
                let (pattern, ty) = match input {
                    Pat::Type(typed) => ((*typed.pat).clone(), Some((*typed.ty).clone())),
                    pattern => (pattern.clone(), None),
                };
                let skip = false;
                parameters.push(this.parameter(&Parameter { pattern, ty, skip }));
            }
            this.tail(&closure.body, declared.as_ref())
        });
        self.closures.pop();
        (self.output, self.targets) = (output, targets);
        let captures = self.may_capture(closure, &body);
        Operand::Closure(Box::new(Closure {
            id,
            source: closure.clone(),
            parameters,
            body,
            captures,
            immutable,
        }))
    }
}
