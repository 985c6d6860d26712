//! The IR as constant data. What a kernel cannot do is refused here.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{ExprPath, Ident, Member};

use super::{Describer, refusal};
use crate::emit::code;
use crate::ir::*;
use crate::names;

const OTHER_METHODS: &str = "is_nan is_finite is_infinite is_sign_positive is_sign_negative len
    wrapping_add wrapping_sub wrapping_mul";

const UNSUPPORTED: &str = "a kernel cannot do this; it has arithmetic, the methods of numbers, \
    branches, `for` loops, tuples, small arrays and calls of other kernels";

pub(super) type Statements = Vec<TokenStream>;

pub(super) struct Writer<'a> {
    pub(super) describer: &'a Describer,
    variables: &'a Variables,
    /// The count of variables, with those that are added here.
    count: usize,
    /// The enclosing loops.
    loops: Vec<VarId>,
    /// The names in patterns, each of which is taken to match anything.
    pub(super) bindings: Vec<Ident>,
}

pub(super) fn variable(id: VarId) -> TokenStream {
    let position = id.0;
    code!(__E::Variable(#position))
}

pub(super) fn binary(operator: &str, a: &TokenStream, b: &TokenStream) -> TokenStream {
    code!(__E::Binary(#operator, &[#a, #b]))
}

fn spelling(operator: &syn::BinOp) -> String {
    operator.to_token_stream().to_string().replace(' ', "")
}

impl Describer {
    /// The types of the variables, the statements, and the names in patterns.
    pub(super) fn body(
        &self,
        body: &Body,
    ) -> syn::Result<(Vec<TokenStream>, Statements, Vec<Ident>)> {
        let (variables, count) = (&body.variables, body.variables.0.len());
        let mut writer =
            Writer { describer: self, variables, count, loops: Vec::new(), bindings: Vec::new() };
        let statements = writer.block(&body.block, &|result| code!(__S::Return(#result)))?;
        let declared = |variable: &Variable| match &variable.ty {
            Some(ty) if !matches!(ty, syn::Type::Infer(_)) => {
                self.ty(ty).map(|ty| code!(Some(#ty)))
            }
            _ => Ok(code!(None)),
        };
        let mut types = variables.0.iter().map(declared).collect::<syn::Result<Vec<_>>>()?;
        types.resize(writer.count, code!(None));
        Ok((types, statements, writer.bindings))
    }
}

impl Writer<'_> {
    /// `finish` makes the statement that takes the block's result.
    fn block(
        &mut self,
        block: &Block,
        finish: &dyn Fn(TokenStream) -> TokenStream,
    ) -> syn::Result<Statements> {
        let mut out = Vec::new();
        for statement in &block.statements {
            self.statement(statement, &mut out)?;
        }
        if !matches!(block.result, Operand::Never) {
            out.push(finish(self.operand(&block.result, block.span.unwrap_or(Span::call_site()))?));
        }
        out.retain(|statement| !statement.is_empty());
        Ok(out)
    }

    /// A block that gives its result to `target`.
    pub(super) fn branch(&mut self, block: &Block, target: VarId) -> syn::Result<Statements> {
        let (target, is_unit) = (variable(target), matches!(block.result, Operand::Unit));
        self.block(block, &|result| match is_unit {
            true => TokenStream::new(),
            false => code!(__S::Assign(#target, #result)),
        })
    }

    fn statement(&mut self, statement: &Statement, out: &mut Statements) -> syn::Result<()> {
        let span = statement.span;
        let innermost = |target: &VarId, jump: TokenStream| match self.loops.last() == Some(target)
        {
            true => Ok(jump),
            false => refusal(&span, "in a kernel, a jump can leave only the innermost loop"),
        };
        let single = match &statement.kind {
            StatementKind::Let(target, op) => return self.operation(*target, op, span, out),
            StatementKind::Declare(_) => return Ok(()),
            StatementKind::Bind(pattern, place, None) => {
                return self.bind(pattern, &self.place(place)?, out);
            }
            StatementKind::Assign(place, value) => {
                let (place, value) = (self.place(place)?, self.operand(value, span)?);
                code!(__S::Assign(#place, #value))
            }
            StatementKind::Update(place, _, operator, value) => {
                let (place, operator) = (self.place(place)?, spelling(operator));
                let new =
                    binary(operator.trim_end_matches('='), &place, &self.operand(value, span)?);
                code!(__S::Assign(#place, #new))
            }
            StatementKind::Jump(Jump::Break(target, _)) => innermost(target, code!(__S::Break))?,
            StatementKind::Jump(Jump::Continue(target)) => innermost(target, code!(__S::Continue))?,
            StatementKind::Jump(Jump::Return(value)) => {
                let value = self.operand(value, span)?;
                code!(__S::Return(#value))
            }
            StatementKind::Verbatim(_, None) => {
                return refusal(&span, "declare this outside the kernel");
            }
            _ => return refusal(&span, UNSUPPORTED),
        };
        out.push(single);
        Ok(())
    }

    fn operation(
        &mut self,
        target: VarId,
        op: &Op,
        span: Span,
        out: &mut Statements,
    ) -> syn::Result<()> {
        match op {
            Op::Block(BlockKind::Scope, block) => out.extend(self.branch(block, target)?),
            Op::If(condition, then, otherwise) => {
                let (then, otherwise) =
                    (self.branch(then, target)?, self.branch(otherwise, target)?);
                let condition = variable(*condition);
                out.push(code!(__S::If(#condition, &[#(#then),*], &[#(#otherwise),*])));
            }
            Op::Match(place, arms) => out.extend(self.arms(&self.place(place)?, arms, target)?),
            Op::For(item, iterable, body) => {
                self.loops.push(target);
                let body = self.branch(body, target)?;
                self.loops.pop();
                self.repeat((*item, iterable), body, span, out)?;
            }
            Op::Loop(_) => {
                let message = "a kernel's loop needs a bound; write `for _ in 0..limit`, and \
                               leave it with `break`";
                return refusal(&span, message);
            }
            // It only has rustc check the order of evaluation.
            Op::Observe(Observation { kind: Observed::Hold, .. }) => {}
            _ => {
                let (target, value) = (variable(target), self.value(op, span)?);
                out.push(code!(__S::Assign(#target, #value)));
            }
        }
        Ok(())
    }

    fn fresh(&mut self) -> VarId {
        self.count += 1;
        VarId(self.count - 1)
    }

    fn repeat(
        &mut self,
        (item, iterable): (VarId, &Iterable),
        mut body: Statements,
        span: Span,
        out: &mut Statements,
    ) -> syn::Result<()> {
        let one = code!(__E::Integer(1, None));
        let (item, range, inclusive, reversed) = match iterable {
            Iterable::Counted(Counted { start, end, inclusive, reversed, step }) => {
                let range = [variable(*start), variable(*end), step.map_or(one, variable)];
                (item.0, range, *inclusive, *reversed)
            }
            Iterable::Value(array) => {
                let (array, at) = (self.operand(array, span)?, self.fresh());
                let [copy, position, item] = [self.fresh(), at, item].map(variable);
                out.push(code!(__S::Assign(#copy, #array)));
                body.insert(0, code!(__S::Assign(#item, __E::Index(&[#copy, #position]))));
                let range =
                    [code!(__E::Integer(0, None)), code!(__E::Method("len", &[#copy])), one];
                (at.0, range, false, false)
            }
        };
        out.push(code!(__S::For {
            item: #item,
            range: &[#(#range),*],
            inclusive: #inclusive,
            reversed: #reversed,
            body: &[#(#body),*],
        }));
        Ok(())
    }

    fn value(&self, op: &Op, span: Span) -> syn::Result<TokenStream> {
        let cast =
            |value: TokenStream, ty| self.describer.ty(ty).map(|ty| code!(__E::Cast(&#value, #ty)));
        Ok(match op {
            Op::Use(operand) => self.operand(operand, span)?,
            Op::Literal(literal) => self.describer.literal(literal, false)?,
            Op::Plain(tokens, _) => self.describer.constant(&syn::parse2(tokens.clone())?)?,
            Op::Negate(value) => {
                let value = variable(*value);
                code!(__E::Unary("-", &#value))
            }
            Op::Binary(arithmetic, a, b) => {
                let operator = match arithmetic {
                    Arithmetic::Add => "+",
                    Arithmetic::Sub => "-",
                    Arithmetic::Mul => "*",
                    Arithmetic::Div => "/",
                    Arithmetic::Rem => "%",
                };
                binary(operator, &variable(*a), &variable(*b))
            }
            Op::Cast(value, ty) => cast(variable(*value), ty)?,
            Op::Observe(Observation { kind, places }) => {
                let places = places.iter().map(|place| self.place(place));
                match (kind, &places.collect::<syn::Result<Vec<_>>>()?[..]) {
                    (Observed::Compare(operator) | Observed::Bitwise(operator), [a, b]) => {
                        binary(&spelling(operator), a, b)
                    }
                    (Observed::Not, [value]) => code!(__E::Unary("!", &#value)),
                    (Observed::IntegerCast(ty), [value]) => cast(value.clone(), ty)?,
                    (Observed::Len, [array]) => code!(__E::Method("len", &[#array])),
                    (Observed::Stop(_), [value]) => code!(__E::Method("stop_gradient", &[#value])),
                    _ => return refusal(&span, UNSUPPORTED),
                }
            }
            Op::Repeat(value, Length::Array(len)) => {
                self.describer.repeated(&self.operand(value, span)?, len)
            }
            Op::Call(Call { callee, arguments, .. }) => {
                let arguments = self.operands(arguments, span)?;
                match callee {
                    Callee::Path(path) => self.call(path, &arguments)?,
                    Callee::Method(Receiver { place, path: None, .. }, name, None) => {
                        method(name, &[vec![self.place(place)?], arguments].concat())?
                    }
                    _ => return refusal(&span, UNSUPPORTED),
                }
            }
            _ => return refusal(&span, UNSUPPORTED),
        })
    }

    fn call(&self, path: &ExprPath, arguments: &[TokenStream]) -> syn::Result<TokenStream> {
        let (k, segments) = (&self.describer.k, &path.path.segments);
        if segments.len() == 2 && names::is_one_of("f32 i32 u32 usize", &segments[0].ident) {
            return method(&segments[1].ident, arguments);
        }
        if names::is_associated(path) {
            return refusal(path, "a kernel can call only free functions that have `#[kernel]`");
        }
        let span = names::last(&path.path).span();
        Ok(code!(span=> __E::Call(<#path as #k::Kernel>::FUNCTION, &[#(#arguments),*])))
    }

    fn operands(&self, operands: &[Operand], span: Span) -> syn::Result<Vec<TokenStream>> {
        operands.iter().map(|operand| self.operand(operand, span)).collect()
    }

    fn operand(&self, operand: &Operand, span: Span) -> syn::Result<TokenStream> {
        Ok(match operand {
            Operand::Unit => code!(__E::Tuple(&[])),
            Operand::Place(place) => self.place(place)?,
            Operand::Aggregate(Aggregate::Tuple, parts) => {
                let parts = self.operands(parts, span)?;
                code!(__E::Tuple(&[#(#parts),*]))
            }
            Operand::Aggregate(Aggregate::Array, parts) if !parts.is_empty() => {
                let parts = self.operands(parts, span)?;
                code!(__E::Array(&[#(#parts),*]))
            }
            Operand::Borrow(..) => {
                return refusal(&span, "a kernel has no references; pass a copy");
            }
            _ => return refusal(&span, UNSUPPORTED),
        })
    }

    fn place(&self, place: &Place) -> syn::Result<TokenStream> {
        let root = &self.variables[place.root];
        let start = match &root.origin {
            Origin::Global(path) => self.describer.global(path),
            _ => variable(place.root),
        };
        place.steps.iter().try_fold(start, |base, step| match step {
            Step::Field(Member::Unnamed(field)) => {
                let field = field.index as usize;
                Ok(code!(__E::Field(&#base, #field)))
            }
            Step::Index(index) => {
                let index = variable(*index);
                Ok(code!(__E::Index(&[#base, #index])))
            }
            _ => refusal(&root.span, UNSUPPORTED),
        })
    }
}

fn method(name: &Ident, arguments: &[TokenStream]) -> syn::Result<TokenStream> {
    // The neighbours of a float depend on how the target treats subnormal numbers.
    let is_float = names::is_float_method(name, arguments.len().saturating_sub(1))
        && !names::is_one_of("next_up next_down", name);
    if !is_float && !names::is_one_of(OTHER_METHODS, name) {
        return refusal(name, &format!("a kernel cannot call the method `{name}`"));
    }
    let name = name.to_string();
    Ok(code!(__E::Method(#name, &[#(#arguments),*])))
}
