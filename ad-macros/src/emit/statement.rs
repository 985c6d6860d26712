//! Blocks, statements and control flow, which have one shape in every target.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::spanned::Spanned;

use super::closure::Position;
use super::{Emitter, Returns, Sink, Target, code, types};
use crate::ir::*;
use crate::transform::Site;

/// The trait that holds an operator's rule.
pub(super) fn rule_trait(op: Arithmetic, assigns: bool) -> proc_macro2::Ident {
    format_ident!("{op:?}{}Rule", if assigns { "Assign" } else { "" })
}

/// That trait in a mode, with the operands' types left to inference.
pub(super) fn rule_path(
    span: proc_macro2::Span,
    rule: &proc_macro2::Ident,
    mode: &TokenStream,
) -> TokenStream {
    let right = (rule != "NegRule").then(|| code!(_,));
    let rule = proc_macro2::Ident::new(
        &rule.to_string(),
        span.resolved_at(proc_macro2::Span::mixed_site()),
    );
    code!(span=> __ad::#rule::<#right #mode>)
}

impl Emitter<'_> {
    pub(super) fn block(&mut self, block: &Block, sink: Sink) -> TokenStream {
        self.block_with(block, sink, None, TokenStream::new())
    }

    /// `exit` is the variable by which jumps name the block, and `first` starts it.
    pub(super) fn block_with(
        &mut self,
        block: &Block,
        sink: Sink,
        exit: Option<VarId>,
        first: TokenStream,
    ) -> TokenStream {
        let (span, frames) = (self.span, self.frames.len());
        let entry = self.enter(block, exit);
        let rest = self.statements(block, 0, sink, frames);
        self.frames.truncate(frames);
        self.span = span;
        code!({ #first #entry #rest })
    }

    fn statements(
        &mut self,
        block: &Block,
        start: usize,
        sink: Sink,
        frames: usize,
    ) -> TokenStream {
        let (mut tokens, span) = (TokenStream::new(), self.span);
        for (i, statement) in block.statements.iter().enumerate().skip(start) {
            self.span = statement.span;
            let mut own = self.taps(Site::Before(statement));
            // A `let` would drop the temporaries that the rest of the user's statement borrows.
            if let StatementKind::Let(target, Op::Plain(plain, _) | Op::Opaque(plain, _)) =
                &statement.kind
                && (self.variable(*target).is_temporary() && self.variable(*target).ty.is_none())
                && may_have_temporaries(plain)
            {
                let (binding, shadow) =
                    (self.binding(*target), self.lift_variable(*target, statement));
                let taps = self.taps(Site::After(statement));
                tokens.extend(self.declared(block, own));
                let (taps, rest) =
                    (self.declared(block, taps), self.statements(block, i + 1, sink, frames));
                tokens.extend(code!(match (#plain) { #binding => { #shadow #taps #rest } }));
                return tokens;
            }
            own.extend([self.statement(statement), self.taps(Site::After(statement))]);
            tokens.extend(self.declared(block, own));
        }
        self.span = block.span.unwrap_or(span);
        let end = [self.leave(frames), self.result(&block.result, sink)].into_iter().collect();
        tokens.extend(self.declared(block, end));
        tokens
    }

    /// The end of a block that gives `operand` to `sink`.
    fn result(&mut self, operand: &Operand, sink: Sink) -> TokenStream {
        let mut prelude = TokenStream::new();
        match (sink, operand) {
            (Sink::Keyed(key), _) => self.keyed(operand, key),
            (Sink::Value, Operand::Unit) => prelude,
            (Sink::Value, _) | (_, Operand::Never) => self.operand(operand),
            (Sink::Into(target), _) => {
                let (value, mut shadow) = self.pair(operand, Position::Stored, &mut prelude);
                // The closures of two branches have one type only as pointers.
                if matches!(operand, Operand::Closure(closure) if !closure.captures
                    && self.has_shadow(closure.id)
                    && closure.parameters.iter()
                        .all(|&id| self.variable(id).form.reference.is_none()))
                    && self.variable(target).ty.is_none()
                {
                    shadow = code!(self.span=> (#shadow) as fn(_) -> _);
                }
                let name = self.shadow_name(target);
                code!(self.span=> #prelude #name = #shadow; #value)
            }
            (Sink::Pair, _) => {
                let (value, shadow) = self.pair(operand, Position::Returned, &mut prelude);
                if self.returns == Returns::Iterator && self.closures.is_empty() {
                    code!(self.span=>
                        #prelude __ad::paired(__ad::pairs::<__M, _, _>((#value, #shadow)))
                    )
                } else if self.returns == Returns::Opaque && self.closures.is_empty() {
                    // The caller's type is the one that the plain function hides.
                    code! {self.span=>
                        #prelude let __pair = (#value, #shadow);
                        (unsafe { __ad::opaque::<__M, _, __Opaque>(__pair) })
                    }
                } else {
                    code!(self.span=> #prelude (#value, #shadow))
                }
            }
        }
    }

    fn sink(&self, target: VarId) -> Sink {
        if self.has_shadow(target) { Sink::Into(target) } else { Sink::Value }
    }

    /// `let target`, with its type.
    pub(super) fn declaration(&self, target: VarId) -> TokenStream {
        let (binding, ty) = (self.binding(target), self.variable(target).ty.iter());
        code!(self.span=> let #binding #(: #ty)*)
    }

    pub(super) fn shadow_declaration(&self, target: VarId) -> TokenStream {
        let (name, variable) = (self.shadow_name(target), self.variable(target));
        let hint = |ty| {
            types::result_hint(ty)
                .filter(|_| !variable.is_temporary())
                .unwrap_or_else(|| types::shadow_hint(ty))
        };
        let ty = variable.ty.iter().map(hint);
        code!(self.span=> let mut #name #(: #ty)*)
    }

    fn statement(&mut self, statement: &Statement) -> TokenStream {
        match (&statement.kind, self.target) {
            (StatementKind::Let(target, op), _) => self.definition(statement, *target, op),
            (StatementKind::Declare(id), _) => {
                let shadow = self.has_shadow(*id).then(|| self.shadow_declaration(*id)).into_iter();
                let value = self.declaration(*id);
                code!(#value; #(#shadow;)*)
            }
            (StatementKind::Bind(pattern, place, otherwise), _) => {
                let (before, site) = self.scrutinee(statement, place);
                let otherwise =
                    otherwise.as_ref().map(|block| self.block(block, Sink::Value)).into_iter();
                let (source, value) = (&pattern.source, self.place(place));
                let shadows = self.bindings(pattern, place, site.as_ref());
                code!(self.span=> #before let #source = #value #(else #otherwise)*; #shadows)
            }
            (StatementKind::Assign(place, value), Target::General) if statement.active => {
                self.assign(place, value)
            }
            (StatementKind::Assign(place, value), _) => {
                let (place, value) = (self.place(place), self.operand(value));
                code!(self.span=> #place = #value;)
            }
            (StatementKind::Update(place, arithmetic, op, value), _) => {
                let (target, right) = (self.place(place), self.operand(value));
                let plain = code!(self.span=> #target #op #right);
                match (arithmetic.filter(|_| statement.active), self.target) {
                    (Some(op), Target::General) => self.update(place, op, value, &plain),
                    (Some(op), Target::Forward(_)) => {
                        let operands = code!(self.span=> &mut #target, #right);
                        let recorded = self.recorded_operator(
                            statement,
                            &rule_trait(op, true),
                            &plain,
                            &operands,
                        );
                        code!(#recorded;)
                    }
                    (None, Target::General) if statement.active => {
                        code!(self.span=> #plain; __ad::float_free(&#target);)
                    }
                    _ => code!(#plain;),
                }
            }
            (StatementKind::Jump(jump), _) => self.jump(jump),
            (StatementKind::Verbatim(tokens, _), _) => tokens.clone(),
        }
    }

    fn jump(&mut self, jump: &Jump) -> TokenStream {
        let kept = match *jump {
            // A loop or a block with nothing to undo has no frame, and none inside it.
            Jump::Break(target, _) | Jump::Continue(target) => {
                let left = self.frames.iter().rposition(|frame| frame.1 == Some(target));
                left.unwrap_or(self.frames.len())
            }
            Jump::Return(_) => 0,
        };
        let records = self.leave(kept);
        let jump = match jump {
            Jump::Continue(target) => {
                let label = label(*target);
                code!(continue #label)
            }
            Jump::Break(target, value) => {
                let (label, end) = (label(*target), self.result(value, self.sink(*target)));
                match value {
                    Operand::Unit => code!({ #end; break #label }),
                    _ => code!(self.span=> break #label ({ #end })),
                }
            }
            Jump::Return(value) => {
                let is_general = matches!(self.target, Target::General);
                let end = self.result(value, if is_general { Sink::Pair } else { Sink::Value });
                if self.returns == Returns::InSome && self.closures.is_empty() {
                    code!(self.span=> return ::core::option::Option::Some({ #end }))
                } else {
                    code!(self.span=> return { #end })
                }
            }
        };
        code!(#records #jump;)
    }

    fn definition(&mut self, statement: &Statement, target: VarId, op: &Op) -> TokenStream {
        let declaration = self.declaration(target);
        let repeats = usize::from(matches!(op, Op::Loop(_) | Op::For(..)));
        self.loops += repeats;
        let control = self.control(statement, target, op);
        self.loops -= repeats;
        if let Some((before, control)) = control {
            let shadow =
                self.has_shadow(target).then(|| self.shadow_declaration(target)).into_iter();
            return code!(#before #(#shadow;)* #declaration = #control;);
        }
        let value = match self.target {
            Target::General
                if statement.active || matches!(op, Op::Use(_)) && self.has_shadow(target) =>
            {
                return self.shadowed(target, op);
            }
            Target::Forward(_) if statement.active => self.recorded(statement, op),
            Target::Lookups if statement.active => self.looked_up(op),
            _ => self.plain(op),
        };
        let shadow = self.lift_variable(target, statement);
        code!(#declaration = #value; #shadow)
    }

    /// What comes before an operation that has blocks, and the operation.
    fn control(
        &mut self,
        statement: &Statement,
        target: VarId,
        op: &Op,
    ) -> Option<(TokenStream, TokenStream)> {
        let (sink, label, nothing) = (self.sink(target), label(target), TokenStream::new);
        let control = match op {
            Op::Block(BlockKind::Scope, block) => self.block(block, sink),
            Op::Block(BlockKind::Unsafe, block) => {
                let block = self.block(block, sink);
                code!(unsafe #block)
            }
            Op::Block(BlockKind::Labelled, block) => {
                let block = self.block_with(block, sink, Some(target), nothing());
                code!(#label: #block)
            }
            Op::If(condition, then, otherwise) => {
                let (condition, then, otherwise) =
                    (self.value(*condition), self.block(then, sink), self.block(otherwise, sink));
                code!(self.span=> if #condition #then else #otherwise)
            }
            Op::Match(place, arms) => {
                let (before, site) = self.scrutinee(statement, place);
                let arms: Vec<_> =
                    arms.iter().map(|arm| self.arm(arm, place, site.as_ref(), sink)).collect();
                let place = self.place(place);
                return Some((before, code!(self.span=> match #place { #(#arms)* })));
            }
            Op::Loop(body) => {
                let body = self.block_with(body, Sink::Value, Some(target), nothing());
                code!(#label: loop #body)
            }
            Op::For(item, iterable, body) => {
                let (mut prelude, mut binding) = (nothing(), self.binding(*item));
                let (items, first) = match iterable {
                    Iterable::Value(values)
                        if statement.active && matches!(self.target, Target::General) =>
                    {
                        let ((value, shadow), name) = (
                            self.pair(values, Position::Stored, &mut prelude),
                            self.shadow_name(*item),
                        );
                        binding = code!((#binding, #name));
                        (
                            code!(self.span=> __ad::pairs::<__M, _, _>((#value, #shadow))),
                            self.settle(*item, &name, false),
                        )
                    }
                    Iterable::Value(values) => {
                        let values = self.operand(values);
                        (self.wrapped((statement, 0), values), self.lift_variable(*item, statement))
                    }
                    Iterable::Counted(range) => {
                        (self.counted(range), self.lift_variable(*item, statement))
                    }
                };
                let body = self.block_with(body, Sink::Value, Some(target), first);
                return Some((prelude, code!(self.span=> #label: for #binding in (#items) #body)));
            }
            _ => return None,
        };
        Some((nothing(), control))
    }

    fn arm(
        &mut self,
        arm: &Arm,
        place: &Place,
        site: Option<&proc_macro2::Ident>,
        sink: Sink,
    ) -> TokenStream {
        let guard = arm.guard.as_ref().map(|(guard, names)| {
            let may_write = |id: &VarId| self.variable(*id).varied && self.variable(*id).writable();
            match names.iter().any(may_write) {
                true => code!(guard.span()=> if __ad::observe(|| #guard)),
                false => code!(if #guard),
            }
        });
        let (source, shadows) = (&arm.pattern.source, self.bindings(&arm.pattern, place, site));
        let body = self.block_with(&arm.body, sink, None, shadows);
        code!(#source #guard => #body)
    }

    pub(super) fn counted(&self, range: &Counted) -> TokenStream {
        let (start, end) = (self.value(range.start), self.value(range.end));
        let limits = if range.inclusive { code!(..=) } else { code!(..) };
        let reversed = range.reversed.then(|| code!(.rev()));
        let step = range.step.map(|step| self.value(step)).into_iter();
        code!(self.span=> (#start #limits #end) #reversed #(.step_by(#step))*)
    }
}

fn may_have_temporaries(tokens: &TokenStream) -> bool {
    tokens.clone().into_iter().any(|token| matches!(token, proc_macro2::TokenTree::Group(_)))
}
