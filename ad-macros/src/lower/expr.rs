//! Expressions, as operands and as places.

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, RangeLimits, Type, UnOp};

use super::Lowering;
use super::conditional::has_conditional_part;
use super::trait_path::constructor;
use crate::ir::*;
use crate::names::{self, bare};

/// The operator's arithmetic, and whether it assigns.
pub(super) fn arithmetic(op: &BinOp) -> Option<(Arithmetic, bool)> {
    Some(match op {
        BinOp::Add(_) => (Arithmetic::Add, false),
        BinOp::Sub(_) => (Arithmetic::Sub, false),
        BinOp::Mul(_) => (Arithmetic::Mul, false),
        BinOp::Div(_) => (Arithmetic::Div, false),
        BinOp::Rem(_) => (Arithmetic::Rem, false),
        BinOp::AddAssign(_) => (Arithmetic::Add, true),
        BinOp::SubAssign(_) => (Arithmetic::Sub, true),
        BinOp::MulAssign(_) => (Arithmetic::Mul, true),
        BinOp::DivAssign(_) => (Arithmetic::Div, true),
        BinOp::RemAssign(_) => (Arithmetic::Rem, true),
        _ => return None,
    })
}

pub(super) fn is_place(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => true,
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
        _ => false,
    }
}

/// Whether it is `Box::new(..)` or the like.
pub(super) fn is_pointer(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Call(call) if matches!(bare(&call.func), Expr::Path(path)
        if path.path.segments.iter().any(|part| names::is_one_of("Box Rc Arc", &part.ident))))
}

impl Lowering<'_> {
    /// Whether it is made of literals and constants alone, so that a borrow of it may be `'static`.
    fn is_constant(&self, expr: &Expr) -> bool {
        let is_constant = |part: &Expr| self.is_constant(part);
        match bare(expr) {
            Expr::Lit(_) => true,
            // A variable may have a capital, as in a formula.
            Expr::Path(path) => {
                names::is_capitalised(names::last(&path.path))
                    && self.local(path).is_none()
                    && constructor(path).is_none()
            }
            Expr::Unary(unary) => is_constant(&unary.expr),
            Expr::Reference(reference) => is_constant(&reference.expr),
            Expr::Binary(binary) => is_constant(&binary.left) && is_constant(&binary.right),
            Expr::Array(array) => array.elems.iter().all(is_constant),
            Expr::Tuple(tuple) => tuple.elems.iter().all(is_constant),
            Expr::Repeat(repeat) => is_constant(&repeat.expr),
            Expr::Struct(literal) => {
                literal.rest.is_none()
                    && literal.fields.iter().all(|field| is_constant(&field.expr))
            }
            _ => false,
        }
    }

    /// Lowers an expression whose context expects the given type.
    pub(super) fn expect(&mut self, expr: &Expr, expected: Option<&Type>) -> Operand {
        let start = self.statements.len();
        let operand = self.lower(bare(expr), expected);
        let statements = self.statements.len() - start;
        self.latest = Some(expr.span());
        // Arithmetic and reads stay in the IR even if constant, for the compiled tier to replay.
        let replayable =
            matches!(bare(expr), Expr::Lit(_) | Expr::Cast(_) | Expr::Unary(_) | Expr::Range(_))
                || matches!(bare(expr), Expr::Binary(binary) if arithmetic(&binary.op).is_some());
        if let Some(last) = self.statements.last_mut()
            && let StatementKind::Let(result, _) = last.kind
            && (statements > 0 && operand.variable() == Some(result) && !replayable)
        {
            let tokens = expr.to_token_stream();
            last.source = Some(Original { tokens, statements });
        }
        operand
    }

    pub(super) fn operand(&mut self, expr: &Expr) -> Operand {
        self.expect(expr, None)
    }

    /// Evaluates an operand now, into a variable that does not change.
    pub(super) fn spill(&mut self, operand: Operand, span: proc_macro2::Span) -> VarId {
        match operand.variable() {
            Some(variable) if self.is_fixed(variable) => variable,
            _ => self.emit(span, Op::Use(operand)),
        }
    }

    fn is_fixed(&self, id: VarId) -> bool {
        let variable = &self.variables[id];
        !variable.mutable && matches!(variable.origin, Origin::Named(_) | Origin::Temporary)
    }

    pub(super) fn simple(&mut self, expr: &Expr) -> VarId {
        let operand =
            if is_place(expr) { Operand::Place(self.place(expr)) } else { self.operand(expr) };
        self.spill(operand, expr.span())
    }

    /// Lowers expressions that are evaluated in order, and then used together.
    pub(super) fn operands(&mut self, exprs: &[&Expr]) -> Vec<Operand> {
        let mut operands = Vec::new();
        for (i, expr) in exprs.iter().enumerate() {
            let mut operand = self.operand(expr);
            // Rust lets `f(v, v[0])` read through a `&mut` that it has already reborrowed.
            let is_part = matches!(&operand, Operand::Place(part) if operands.iter().any(|earlier| {
                matches!(earlier, Operand::Place(whole) if whole.contains(part))
            }));
            self.read_before(&mut operand, expr.span(), &exprs[i + 1..]);
            self.protect(&mut operand, expr.span(), &|this, root| {
                is_part
                    || exprs[i + 1..]
                        .iter()
                        .any(|later| !is_place(later) && this.mentions(later, root))
            });
            operands.push(operand);
        }
        operands
    }

    /// Reads now each place in `operand` whose variable is `touched` before the operand is used.
    pub(super) fn protect(
        &mut self,
        operand: &mut Operand,
        span: proc_macro2::Span,
        touched: &impl Fn(&Self, VarId) -> bool,
    ) {
        match operand {
            Operand::Aggregate(_, parts) => {
                parts.iter_mut().for_each(|part| self.protect(part, span, touched));
            }
            Operand::Place(place) => {
                let root = &self.variables[place.root];
                // Reading a whole `&mut` early would move it, where a call reborrows it.
                let can_change = match (place.steps.is_empty(), root.form.reference) {
                    (true, reference) => root.mutable && reference != Some(true),
                    (false, reference) => root.mutable || reference != Some(false),
                };
                if can_change && touched(self, place.root) {
                    *operand = self.emit(span, Op::Use(std::mem::take(operand))).into();
                }
            }
            _ => {}
        }
    }

    pub(super) fn place(&mut self, expr: &Expr) -> Place {
        if let Some(place) = self.macro_place(expr) {
            return self.expanding(|this| this.place(&place));
        }
        let (base, step) = match bare(expr) {
            Expr::Path(path) => return self.path_variable(path).into(),
            Expr::Field(field) => (self.place(&field.base), Step::Field(field.member.clone())),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                (self.place(&unary.expr), Step::Deref)
            }
            Expr::Index(index) => {
                let base = self.place(&index.expr);
                let step = match bare(&index.index) {
                    Expr::Range(range) => Step::Range(
                        range.start.as_ref().map(|start| self.simple(start)),
                        range.end.as_ref().map(|end| self.simple(end)),
                        matches!(range.limits, RangeLimits::Closed(_)),
                    ),
                    _ => Step::Index(self.simple(&index.index)),
                };
                (base, step)
            }
            _ => {
                let operand = self.operand(expr);
                // A block that yields a variable moves it, so it is no place.
                return match operand.variable() {
                    Some(id) if self.variables[id].is_temporary() => id.into(),
                    _ => self.emit(expr.span(), Op::Use(operand)).into(),
                };
            }
        };
        let mut place = base;
        place.steps.push(step);
        place
    }

    pub(super) fn local(&self, path: &syn::ExprPath) -> Option<VarId> {
        let name = path.path.get_ident().filter(|_| path.qself.is_none())?;
        self.resolve(name)
    }

    /// Whether a path that is no variable's names a constant, a static or a constructor.
    pub(super) fn names_value(&self, path: &syn::ExprPath) -> bool {
        let name = names::last(&path.path);
        match names::is_capitalised(name) {
            true => !self.file.has_function(name),
            false => self.file.has_constant(name),
        }
    }

    fn is_capture(&self, path: &syn::ExprPath) -> bool {
        let name = path.path.get_ident().filter(|_| path.qself.is_none());
        self.context.captures && name.is_some_and(|name| !names::is_capitalised(name))
    }

    /// Whether it is a closure literal or the path of a function.
    fn is_code(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Path(path) => {
                self.local(path).is_none() && !self.is_capture(path) && !self.names_value(path)
            }
            _ => matches!(expr, Expr::Closure(_)),
        }
    }

    fn path_variable(&mut self, path: &syn::ExprPath) -> VarId {
        self.local(path).unwrap_or_else(|| {
            let origin = if self.is_capture(path) {
                Origin::Capture(names::last(&path.path).clone())
            } else {
                Origin::Global(path.clone())
            };
            self.variable(origin, path.span())
        })
    }

    pub(super) fn plain(&mut self, expr: &Expr, expected: Option<&Type>) -> Operand {
        let tokens = expr.to_token_stream();
        let result = self.emit(expr.span(), Op::Plain(tokens, Vec::new()));
        self.variables[result].ty = expected.cloned();
        result.into()
    }

    pub(super) fn opaque(&mut self, expr: &Expr, refusal: String) -> Operand {
        let tokens = expr.to_token_stream();
        let names = self.names_in(tokens.clone());
        self.emit(expr.span(), Op::Opaque(tokens, Opaque { names, refusal })).into()
    }

    pub(super) fn observe(
        &mut self,
        span: proc_macro2::Span,
        kind: Observed,
        places: Vec<Place>,
    ) -> VarId {
        self.emit(span, Op::Observe(Observation { kind, places }))
    }

    pub(super) fn aggregate<'e>(
        &mut self,
        kind: Aggregate,
        parts: impl IntoIterator<Item = &'e Expr>,
    ) -> Operand {
        Operand::Aggregate(kind, self.operands(&parts.into_iter().collect::<Vec<_>>()))
    }

    fn lower(&mut self, expr: &Expr, expected: Option<&Type>) -> Operand {
        let span = expr.span();
        match expr {
            _ if has_conditional_part(expr) => {
                let refusal = "an expression with `#[cfg]` on a part cannot be differentiated; use \
                               `if cfg!(..)`";
                self.opaque(expr, refusal.to_owned())
            }
            Expr::Lit(literal) => {
                let result = self.emit(span, Op::Literal(literal.lit.clone()));
                self.variables[result].literal = match &literal.lit {
                    syn::Lit::Int(integer) if !integer.suffix().starts_with('f') => {
                        Some(Literal::Integer)
                    }
                    syn::Lit::Int(_) | syn::Lit::Float(_) => Some(Literal::Float),
                    _ => None,
                };
                result.into()
            }
            Expr::Path(path) if self.local(path).is_none() && !self.is_capture(path) => {
                if self.names_value(path) && constructor(path).is_none() {
                    let global = self.path_variable(path);
                    self.emit(span, Op::Use(global.into())).into()
                } else {
                    self.function(path)
                }
            }
            _ if is_place(expr) => Operand::Place(self.place(expr)),
            Expr::Reference(reference)
                if reference.mutability.is_none() && self.is_constant(expr) =>
            {
                self.plain(expr, expected)
            }
            Expr::Reference(reference) => match bare(&reference.expr) {
                code if self.is_code(code) => {
                    let closure = self.operand(&reference.expr);
                    let held = self.emit(span, Op::Use(closure));
                    Operand::Borrow(reference.mutability.is_some(), held.into())
                }
                // Each entry is coerced to the type that the slice is declared to have.
                array @ Expr::Array(syn::ExprArray { elems, .. })
                    if let Some(Type::Reference(to)) = expected.map(names::bare_type)
                        && let Type::Slice(syn::TypeSlice { elem, .. }) = &*to.elem
                        && super::count(elem.to_token_stream(), "dyn") > 0 =>
                {
                    let (entries, len) = (self.operand(array), elems.len());
                    let held = self.emit(span, Op::Use(entries));
                    self.variables[held].ty = Some(syn::parse_quote!([#elem; #len]));
                    Operand::Borrow(reference.mutability.is_some(), held.into())
                }
                target => Operand::Borrow(reference.mutability.is_some(), self.place(target)),
            },
            Expr::Unary(unary) => self.unary(unary),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(assign) => self.assign(&assign.left, &assign.right),
            Expr::Cast(cast) => self.cast(cast, expected),
            Expr::Range(range) => self.range(range, true).into(),
            Expr::Tuple(tuple) if tuple.elems.is_empty() => Operand::Unit,
            Expr::Tuple(tuple) => self.aggregate(Aggregate::Tuple, &tuple.elems),
            Expr::Array(array) => self.aggregate(Aggregate::Array, &array.elems),
            Expr::Repeat(repeat)
                if self.is_constant(expr) || matches!(*repeat.expr, Expr::Const(_)) =>
            {
                self.plain(expr, expected)
            }
            Expr::Repeat(repeat) => {
                let value = self.operand(&repeat.expr);
                let length = Length::Array(repeat.len.to_token_stream());
                self.emit(span, Op::Repeat(value, length)).into()
            }
            Expr::Struct(literal) => self.struct_literal(literal),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) if let Some(other) = self.parallel(call, expected) => {
                self.lower(&other, expected)
            }
            Expr::MethodCall(call) => {
                let fused = self.fused(call);
                let call = fused.as_ref().unwrap_or(call);
                let typed = super::call::with_entry_type(call, expected);
                let result = self.method_call(typed.as_ref().unwrap_or(call));
                // The compiled tier looks at the result's type before its context could settle it.
                if let (true, Some(id)) =
                    (names::is_one_of("collect sum", &call.method), result.variable())
                {
                    self.variables[id].ty = expected.cloned();
                }
                result
            }
            Expr::Closure(closure) if closure.asyncness.is_none() => self.closure(closure, false),
            Expr::Macro(call) => self.macro_call(&call.mac, expected),
            Expr::Try(attempt) => {
                let value = self.operand(&attempt.expr);
                self.emit(attempt.question_token.span, Op::Try(value)).into()
            }
            Expr::Const(_) => self.plain(expr, expected),
            _ => self.control(expr, expected).unwrap_or_else(|| {
                let refusal = "this kind of expression cannot be differentiated; move it to an \
                               `#[inactive]` function if no derivative should flow through it";
                self.opaque(expr, refusal.to_owned())
            }),
        }
    }

    fn unary(&mut self, unary: &syn::ExprUnary) -> Operand {
        let span = unary.op.span();
        match (&unary.op, bare(&unary.expr)) {
            // `-128_i8` must stay in one piece.
            (UnOp::Neg(_), Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(_), .. })) => {
                self.plain(&Expr::Unary(unary.clone()), None)
            }
            (UnOp::Neg(_), _) => {
                let operand = self.simple(&unary.expr);
                self.emit(span, Op::Negate(operand)).into()
            }
            _ if let Some(call) = self.overloaded("Not", span, &[&unary.expr]) => call,
            _ => {
                let operand = self.simple(&unary.expr);
                self.observe(span, Observed::Not, vec![operand.into()]).into()
            }
        }
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Operand {
        let (span, left, right) = (binary.op.span(), &*binary.left, &*binary.right);
        match (binary.op, arithmetic(&binary.op)) {
            (_, Some((op, false))) => {
                let (a, b) = (self.simple(left), self.simple(right));
                self.emit(span, Op::Binary(op, a, b)).into()
            }
            (BinOp::And(_) | BinOp::Or(_), _) => self.short_circuit(binary),
            (
                BinOp::Eq(_)
                | BinOp::Ne(_)
                | BinOp::Lt(_)
                | BinOp::Le(_)
                | BinOp::Gt(_)
                | BinOp::Ge(_),
                _,
            ) => {
                let mut a = self.place(left);
                if super::call::writes(right) && self.mentions(right, a.root) {
                    a = self.spill(Operand::Place(a), span).into();
                }
                let hold = self.hold(&a, &[right]);
                let places = vec![a, self.place(right)];
                self.release(hold);
                self.observe(span, Observed::Compare(binary.op), places).into()
            }
            (
                BinOp::BitXor(_)
                | BinOp::BitAnd(_)
                | BinOp::BitOr(_)
                | BinOp::Shl(_)
                | BinOp::Shr(_),
                _,
            ) => {
                let name = match binary.op {
                    BinOp::BitXor(_) => "BitXor",
                    BinOp::BitAnd(_) => "BitAnd",
                    BinOp::BitOr(_) => "BitOr",
                    BinOp::Shl(_) => "Shl",
                    _ => "Shr",
                };
                if let Some(call) = self.overloaded(name, span, &[left, right]) {
                    return call;
                }
                let places = vec![self.simple(left).into(), self.simple(right).into()];
                self.observe(span, Observed::Bitwise(binary.op), places).into()
            }
            (op, arithmetic) => {
                // For numbers, Rust too evaluates the right side first.
                let value = self.simple(right).into();
                let place = self.place(left);
                self.push(span, StatementKind::Update(place, arithmetic.map(|a| a.0), op, value));
                Operand::Unit
            }
        }
    }

    fn cast(&mut self, cast: &syn::ExprCast, expected: Option<&Type>) -> Operand {
        let (span, ty) = (cast.span(), (*cast.ty).clone());
        // A literal takes its type from the cast.
        if matches!(bare(&cast.expr), Expr::Lit(_)) {
            return self.plain(&Expr::Cast(cast.clone()), None);
        }
        match names::bare_type(&ty) {
            Type::Path(_) if names::is_float_free(&ty) => {
                let value = self.simple(&cast.expr);
                self.observe(span, Observed::IntegerCast(ty), vec![value.into()]).into()
            }
            Type::Path(path) if names::type_arguments(&path.path).is_empty() => {
                let value = self.simple(&cast.expr);
                self.emit(span, Op::Cast(value, ty)).into()
            }
            // The context's type coerces it all the same.
            Type::Infer(_) if is_pointer(&cast.expr) && expected.is_some() => {
                self.expect(&cast.expr, expected)
            }
            Type::Infer(_) if !matches!(bare(&cast.expr), Expr::Reference(_)) => {
                let value = self.simple(&cast.expr);
                self.emit(span, Op::Cast(value, ty)).into()
            }
            Type::Ptr(_) | Type::Infer(_) => {
                let refusal = "a derivative cannot follow this cast; cast to `f32` or `f64` \
                               by name, and use references in place of raw pointers";
                self.opaque(&Expr::Cast(cast.clone()), refusal.to_owned())
            }
            _ => {
                let value = self.expect(&cast.expr, Some(&ty));
                let result = self.emit(span, Op::Use(value));
                self.variables[result].ty = Some(ty);
                result.into()
            }
        }
    }

    pub(super) fn range(&mut self, range: &syn::ExprRange, checked: bool) -> VarId {
        let bounds = [&range.start, &range.end].into_iter().flatten();
        let places = bounds.map(|bound| self.simple(bound).into()).collect();
        let kind = Observed::Range { start: range.start.is_some(), limits: range.limits, checked };
        self.observe(range.span(), kind, places)
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct) -> Operand {
        let mut values: Vec<_> = literal.fields.iter().map(|field| &field.expr).collect();
        let base = literal.rest.as_deref();
        values.extend(base.filter(|base| !is_place(base)));
        let mut operands = self.operands(&values);
        let base = base.map(|base| match is_place(base) {
            true => self.place(base),
            false => self.spill(operands.pop().unwrap_or_default(), base.span()).into(),
        });
        // A function in a skipped field needs no rule. In another it would fail when called.
        for (field, operand) in literal.fields.iter().zip(&operands) {
            if let Operand::Function(id, _) = *operand {
                let owner = names::last(&literal.path);
                self.variables[id].constant = self.file.skips_field(owner, &field.member);
            }
        }
        let members = literal.fields.iter().map(|field| field.member.clone());
        let construct = Construct {
            path: syn::ExprPath {
                attrs: Vec::new(),
                qself: literal.qself.clone(),
                path: literal.path.clone(),
            },
            fields: members.zip(operands).collect(),
            positional: false,
            base,
        };
        self.emit(literal.path.span(), Op::Construct(construct)).into()
    }
}
