//! What a piece of code may write.

use std::collections::HashSet;

use super::build::Builder;
use super::patterns::Scope;
use super::*;
use crate::ir::*;
use crate::names;

/// Whether two places under one variable lie in different fields.
pub(super) fn are_apart(a: &Place, b: &Place) -> bool {
    let difference = a.steps.iter().zip(&b.steps).find(|(a, b)| a != b);
    a.root == b.root && matches!(difference, Some((Step::Field(_), Step::Field(_))))
}

impl<'a> Builder<'a> {
    /// The places that the statement, or something inside it, may write.
    fn written(&self, statement: &'a Statement) -> Vec<&'a Place> {
        let mut written = Vec::new();
        statement.walk(&mut |inner| {
            let closures = inner.closures().into_iter().map(|closure| &closure.body);
            let results = closures.chain(inner.blocks()).map(|block| &block.result);
            for operand in inner.operands().into_iter().chain(results) {
                written.extend(self.lent(operand));
            }
            match &inner.kind {
                StatementKind::Assign(place, _) | StatementKind::Update(place, ..) => {
                    written.push(place)
                }
                StatementKind::Let(_, Op::Call(call)) if inner.active => match &call.callee {
                    Callee::Method(Receiver { known: Some(Access::Shared), .. }, ..) => {}
                    // Where only std's types are, a name means what it does in std.
                    Callee::Method(Receiver { place, .. }, name, _)
                        if self.variable(place.root).form.numeric
                            && names::is_reader(name, call.arguments.len()) => {}
                    callee => written.extend(callee.place()),
                },
                StatementKind::Bind(pattern, place, _) if self.may_lend(pattern, place) => {
                    written.push(place)
                }
                StatementKind::Let(_, Op::Match(place, arms))
                    if arms.iter().any(|arm| self.may_lend(&arm.pattern, place)) =>
                {
                    written.push(place);
                }
                _ => {}
            }
        });
        written.retain(|place| {
            self.variable(place.root).mutable || self.variable(place.root).writable()
        });
        written
    }

    fn may_lend(&self, pattern: &Pattern, place: &Place) -> bool {
        pattern.by_reference == Some(true) || self.variable(place.root).holds_mut
    }

    /// The places that can be written through `operand`.
    fn lent(&self, operand: &'a Operand) -> Vec<&'a Place> {
        let lent = |leaf: &'a Operand| match leaf {
            Operand::Borrow(true, place) => Some(place),
            Operand::Place(place) => {
                let root = self.variable(place.root);
                (root.holds_mut && (place.steps.is_empty() || !root.form.numeric)).then_some(place)
            }
            _ => None,
        };
        operand.leaves().into_iter().filter_map(lent).collect()
    }

    /// The statements of `scope` up to the last that uses `id`, or something that may borrow it.
    fn life(&self, id: VarId, scope: Scope<'a>) -> &'a [Statement] {
        let (mut holders, mut end) = (HashSet::from([id]), 0);
        for (i, statement) in scope.statements.iter().enumerate() {
            if statement.mentions().iter().any(|used| holders.contains(used)) {
                end = i + 1;
            }
            self.note_holders(statement, &mut holders);
        }
        let is_result = scope.result.sources().iter().any(|source| holders.contains(source));
        let is_captured = !scope.result.closures().is_empty();
        if is_result || is_captured { scope.statements } else { &scope.statements[..end] }
    }

    fn note_holders(&self, statement: &Statement, holders: &mut HashSet<VarId>) {
        let sources = match &statement.kind {
            StatementKind::Let(_, Op::Block(BlockKind::Scope | BlockKind::Unsafe, block)) => {
                block.statements.iter().for_each(|inner| self.note_holders(inner, holders));
                block.result.sources()
            }
            StatementKind::Let(
                _,
                Op::Call(Call { callee: Callee::Method(_, name, _), arguments, .. }),
            ) if names::is_float_method(name, arguments.len()) => {
                return;
            }
            StatementKind::Let(_, Op::Use(_) | Op::Try(_) | Op::Call(_))
            | StatementKind::Bind(..) => statement.mentions(),
            _ => return,
        };
        if sources.iter().any(|source| holders.contains(source)) {
            holders.extend(statement.definitions());
        }
    }

    /// Whether `place`, or something around it, is assigned to while `id` is in use.
    pub(super) fn is_reassigned(&self, id: VarId, place: &Place, scope: Scope<'a>) -> bool {
        let (mut found, root) = (false, self.variable(place.root));
        if (root.mutable || root.writable()) && !self.owns_numbers(place.root) {
            for statement in self.life(id, scope) {
                statement.walk(&mut |inner| {
                    found |= matches!(
                        &inner.kind,
                        StatementKind::Assign(whole, _) if whole == place || whole.contains(place)
                    );
                });
            }
        }
        found
    }

    /// Whether something under `root` may be written while `id`, which was read from `place`, is
    /// in use.
    pub(super) fn is_overwritten(
        &self,
        id: VarId,
        (root, place): (Root, Option<&Place>),
        scope: Scope<'a>,
    ) -> bool {
        let is_open = |(other, variable): (usize, &Variable)| {
            (variable.mutable || variable.writable()) && self.roots_of(VarId(other)).contains(&root)
        };
        if !self.body.variables.0.iter().enumerate().any(is_open) {
            return false;
        }
        let reaches = |other: &&Place| {
            self.roots_of(other.root).contains(&root)
                && !self.siblings.contains(&other.root)
                && !place.is_some_and(|place| are_apart(place, other))
        };
        let mut written = self.life(id, scope).iter().flat_map(|statement| self.written(statement));
        written.any(|other| reaches(&other)) || self.lent(scope.result).iter().any(reaches)
    }

    /// Whether a closure only looks at active values, so that it can run with no records.
    /// `may_get_mut` says that its parameters may be `&mut`.
    pub(super) fn is_query(&self, closure: &'a Closure, may_get_mut: bool) -> bool {
        let depth = self.variable(closure.id).depth;
        let matters = |place: &&Place| {
            let variable = self.variable(place.root);
            variable.varied && (variable.depth <= depth || may_get_mut)
        };
        let statements = closure.body.statements.iter();
        let written = statements.flat_map(|statement| self.written(statement));
        !written.chain(self.lent(&closure.body.result)).any(|place| matters(&place))
            && !closure.body.mentions().into_iter().any(|id| self.is_code(id))
    }
}
