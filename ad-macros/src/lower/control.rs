//! Branches, loops and jumps.

use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, Lifetime, Pat, RangeLimits, Type};

use super::{Lowering, Parameter, Target, pattern};
use crate::ir::*;
use crate::names::bare;

/// The operands of a chain of `&&` that has a `let` in it; otherwise the condition alone.
fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    fn split(condition: &Expr) -> Vec<&Expr> {
        match condition {
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_)) => {
                [split(&binary.left), split(&binary.right)].concat()
            }
            _ => vec![condition],
        }
    }
    let parts = split(condition);
    if parts.iter().any(|part| matches!(part, Expr::Let(_))) { parts } else { vec![condition] }
}

pub(super) fn unit() -> Type {
    syn::parse_quote!(())
}

type Branch<'b, 'a> = &'b mut dyn FnMut(&mut Lowering<'a>) -> Operand;

impl<'a> Lowering<'a> {
    pub(super) fn control(&mut self, expr: &Expr, expected: Option<&Type>) -> Option<Operand> {
        let span = expr.span();
        Some(match expr {
            Expr::Block(block) => {
                let label = block.label.as_ref().map(|label| &label.name);
                let kind = if label.is_some() { BlockKind::Labelled } else { BlockKind::Scope };
                self.breakable(span, expected, label, false, |this| {
                    Op::Block(kind, this.block(|this| this.statements_of(&block.block, expected)))
                })
            }
            Expr::Unsafe(block) => {
                let body = self.block(|this| this.statements_of(&block.block, expected));
                self.branches(span, expected, Op::Block(BlockKind::Unsafe, body))
            }
            Expr::If(branch) => self.conditional(
                &branch.cond,
                expected,
                &mut |this| match branch.else_branch {
                    Some(_) => this.statements_of(&branch.then_branch, expected),
                    None => this.statements_of(&branch.then_branch, Some(&unit())),
                },
                &mut |this| match &branch.else_branch {
                    Some((_, otherwise)) => this.tail(otherwise, expected),
                    None => Operand::Unit,
                },
            ),
            Expr::Match(choice) => {
                let place = self.place(&choice.expr);
                if choice.arms.iter().any(|arm| self.has_open_guard(arm)) {
                    return Some(self.guarded_match(choice, &place, expected));
                }
                let mut arms = Vec::new();
                for arm in &choice.arms {
                    self.arms(&arm.pat, &mut arms, &mut |this| this.tail(&arm.body, expected));
                }
                self.branches(span, expected, Op::Match(place, arms))
            }
            Expr::Loop(repeat) => {
                let label = repeat.label.as_ref().map(|label| &label.name);
                self.breakable(span, expected, label, true, |this| {
                    Op::Loop(this.block(|this| this.statements_of(&repeat.body, Some(&unit()))))
                })
            }
            Expr::While(repeat) => {
                let label = repeat.label.as_ref().map(|label| &label.name);
                self.breakable(span, None, label, true, |this| {
                    Op::Loop(this.block(|this| this.while_body(repeat)))
                })
            }
            Expr::ForLoop(repeat) => self.for_loop(repeat),
            Expr::Break(jump) => {
                let target = self.target(jump.label.as_ref(), true)?;
                let expected = self.variables[target].ty.clone();
                let value = jump.expr.as_ref().map(|value| self.expect(value, expected.as_ref()));
                self.jump(span, Jump::Break(target, value.unwrap_or_default()))
            }
            Expr::Continue(jump) => {
                let target = self.target(jump.label.as_ref(), false)?;
                self.jump(span, Jump::Continue(target))
            }
            Expr::Return(jump) => {
                let expected = self.output.clone();
                let value = jump.expr.as_ref().map(|value| self.expect(value, expected.as_ref()));
                self.jump(span, Jump::Return(value.unwrap_or_default()))
            }
            _ => return None,
        })
    }

    pub(super) fn jump(&mut self, span: Span, jump: Jump) -> Operand {
        self.push(span, StatementKind::Jump(jump));
        Operand::Never
    }

    fn target(&mut self, label: Option<&Lifetime>, breaks: bool) -> Option<VarId> {
        let target = self.targets.iter_mut().rev().find(|target| match label {
            Some(label) => target.label.as_ref() == Some(label),
            None => target.is_loop,
        })?;
        target.broken |= breaks;
        Some(target.result)
    }

    /// Adds an operation whose value is that of one of its blocks.
    fn branches(&mut self, span: Span, expected: Option<&Type>, op: Op) -> Operand {
        let result = self.emit(span, op);
        self.variables[result].ty = expected.cloned();
        let blocks = self.statements.last().expect("it was just added").blocks();
        if blocks.iter().all(|block| block.diverges()) { Operand::Never } else { result.into() }
    }

    /// Adds an operation that a `break` can leave.
    fn breakable(
        &mut self,
        span: Span,
        expected: Option<&Type>,
        label: Option<&Lifetime>,
        is_loop: bool,
        build: impl FnOnce(&mut Self) -> Op,
    ) -> Operand {
        let result = self.temporary(span);
        self.variables[result].ty = expected.cloned();
        self.targets.push(Target { label: label.cloned(), result, is_loop, broken: false });
        let op = build(self);
        let broken = self.targets.pop().is_some_and(|target| target.broken);
        let ends = match &op {
            Op::Block(_, block) => !block.diverges(),
            op => matches!(op, Op::For(..)),
        };
        self.push(span, StatementKind::Let(result, op));
        if ends || broken { result.into() } else { Operand::Never }
    }

    /// A condition's value. Its temporaries end before the branch starts.
    fn condition(&mut self, condition: &Expr) -> VarId {
        let value = self.temporary(condition.span());
        self.variables[value].constant = true;
        self.initialise(value, condition);
        value
    }

    pub(super) fn short_circuit(&mut self, binary: &syn::ExprBinary) -> Operand {
        let span = binary.op.span();
        let first = self.condition(&binary.left);
        let (second, settled) =
            (self.block(|this| this.operand(&binary.right)), self.block(|_| first.into()));
        let result = self.emit(
            span,
            match binary.op {
                BinOp::And(_) => Op::If(first, second, settled),
                _ => Op::If(first, settled, second),
            },
        );
        self.variables[result].constant = true;
        result.into()
    }

    pub(super) fn conditional(
        &mut self,
        condition: &Expr,
        expected: Option<&Type>,
        then: Branch<'_, 'a>,
        otherwise: Branch<'_, 'a>,
    ) -> Operand {
        let span = condition.span();
        let op = match conjuncts(condition)[..] {
            [Expr::Let(binding)] => {
                let (place, mut arms) = (self.place(&binding.expr), Vec::new());
                self.arms(&binding.pat, &mut arms, then);
                self.arms(&syn::parse_quote!(_), &mut arms, otherwise);
                Op::Match(place, arms)
            }
            [_] => Op::If(self.condition(condition), self.block(then), self.block(otherwise)),
            ref chain => return self.let_chain(span, chain, expected, then, otherwise),
        };
        self.branches(span, expected, op)
    }

    /// `'done: { 'fail: { each test, or break 'fail; break 'done then } otherwise }`
    fn let_chain(
        &mut self,
        span: Span,
        chain: &[&Expr],
        expected: Option<&Type>,
        then: Branch<'_, 'a>,
        otherwise: Branch<'_, 'a>,
    ) -> Operand {
        let (done, failed) = (self.temporary(span), self.temporary(span));
        self.variables[done].ty = expected.cloned();
        let mut then_ends = false;
        let body = self.block(|this| {
            let tests = this.block(|this| {
                for test in chain {
                    let fail =
                        this.block(|this| this.jump(span, Jump::Break(failed, Operand::Unit)));
                    if let Expr::Let(binding) = test {
                        let place = this.place(&binding.expr);
                        this.bind(&binding.pat, place, Some(fail));
                    } else {
                        let holds = this.condition(test);
                        this.emit(span, Op::If(holds, Block::default(), fail));
                    }
                }
                let value = then(this);
                then_ends = !matches!(value, Operand::Never);
                if then_ends { this.jump(span, Jump::Break(done, value)) } else { value }
            });
            this.push(span, StatementKind::Let(failed, Op::Block(BlockKind::Labelled, tests)));
            otherwise(this)
        });
        let ends = then_ends || !body.diverges();
        self.push(span, StatementKind::Let(done, Op::Block(BlockKind::Labelled, body)));
        if ends { done.into() } else { Operand::Never }
    }

    /// Adds an arm for each alternative of the pattern, since each has its own path to a binding.
    pub(super) fn arms(&mut self, pattern: &Pat, arms: &mut Vec<Arm>, body: Branch<'_, 'a>) {
        let (pattern, guard) = match pattern {
            Pat::Guard(guarded) => (&*guarded.pat, Some(&guarded.guard)),
            pattern => (pattern, None),
        };
        for alternative in pattern::alternatives(pattern) {
            let names = self.scope.len();
            let pattern = self.pattern(&alternative);
            let guard = guard.map(ToTokens::to_token_stream);
            let guard = guard.map(|tokens| (tokens.clone(), self.names_in(tokens)));
            let body = self.block(&mut *body);
            self.scope.truncate(names);
            arms.push(Arm { pattern, guard, body });
        }
    }

    fn while_body(&mut self, repeat: &syn::ExprWhile) -> Operand {
        let span = repeat.cond.span();
        let mut stop = |this: &mut Self| {
            let target = this.target(None, true).expect("the loop has been entered");
            this.jump(span, Jump::Break(target, Operand::Unit))
        };
        if matches!(conjuncts(&repeat.cond)[..], [test] if !matches!(test, Expr::Let(_))) {
            let (holds, stop) = (self.condition(&repeat.cond), self.block(stop));
            self.emit(span, Op::If(holds, Block::default(), stop));
            return self.statements_of(&repeat.body, None);
        }
        let mut body = |this: &mut Self| this.statements_of(&repeat.body, Some(&unit()));
        self.conditional(&repeat.cond, None, &mut body, &mut stop)
    }

    fn for_loop(&mut self, repeat: &syn::ExprForLoop) -> Operand {
        let iterable = match self.counted(&repeat.expr) {
            Some(range) => Iterable::Counted(range),
            None => Iterable::Value(self.operand(&repeat.expr)),
        };
        let label = repeat.label.as_ref().map(|label| &label.name);
        self.breakable(repeat.expr.span(), None, label, true, |this| {
            let mut item = None;
            let body = this.block(|this| {
                item = Some(this.parameter(&Parameter {
                    pattern: (*repeat.pat).clone(),
                    ty: None,
                    skip: false,
                }));
                this.statements_of(&repeat.body, Some(&unit()))
            });
            Op::For(item.expect("the body has been lowered"), iterable, body)
        })
    }

    fn counted(&mut self, iterable: &Expr) -> Option<Counted> {
        fn strip<'e>(expr: &'e Expr, method: &str) -> (&'e Expr, Option<&'e syn::ExprMethodCall>) {
            match bare(expr) {
                Expr::MethodCall(call) if call.method == method => (&call.receiver, Some(call)),
                _ => (expr, None),
            }
        }
        let (rest, stepped) = strip(iterable, "step_by");
        let (rest, reversed) = strip(rest, "rev");
        let Expr::Range(range) = bare(rest) else {
            return None;
        };
        let (start, end) = (range.start.as_ref()?, range.end.as_ref()?);
        Some(Counted {
            start: self.simple(start),
            end: self.simple(end),
            inclusive: matches!(range.limits, RangeLimits::Closed(_)),
            reversed: reversed.is_some(),
            step: stepped.and_then(|call| call.args.first()).map(|step| self.simple(step)),
        })
    }
}
