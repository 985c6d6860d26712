//! Which varied variables have a derivative that something uses. A value that is only compared,
//! or used as an index, is computed as written.

use std::collections::HashSet;

use super::varied::constant_item;
use crate::ir::*;
use crate::names;

pub fn mark(body: &mut Body, called: &HashSet<VarId>) {
    let mut marker = Marker { variables: &mut body.variables, called };
    marker.block(&mut body.block, true);
}

/// Goes backwards, so that every use of a variable is met before its definition.
struct Marker<'a> {
    variables: &'a mut Variables,
    called: &'a HashSet<VarId>,
}

impl Marker<'_> {
    fn demand(&mut self, id: VarId) {
        self.variables[id].active = self.variables[id].varied;
    }

    fn operand(&mut self, operand: &mut Operand, demanded: bool) {
        match operand {
            Operand::Aggregate(_, parts) => {
                parts.iter_mut().for_each(|part| self.operand(part, demanded))
            }
            _ if !demanded => {}
            Operand::Closure(closure) => {
                self.demand(closure.id);
                if self.variables[closure.id].active {
                    self.block(&mut closure.body, true);
                }
            }
            Operand::Place(Place { root: id, .. })
            | Operand::Borrow(_, Place { root: id, .. })
            | Operand::Function(id, _) => {
                self.demand(*id);
            }
            Operand::Unit | Operand::Never => {}
        }
    }

    fn block(&mut self, block: &mut Block, demanded: bool) {
        self.operand(&mut block.result, demanded);
        block.statements.iter_mut().rev().for_each(|statement| self.statement(statement));
    }

    fn is_active(&self, id: VarId) -> bool {
        self.variables[id].active
    }

    fn binds_active(&self, pattern: &Pattern) -> bool {
        pattern.shape.bindings().into_iter().any(|binding| self.is_active(binding))
    }

    fn statement(&mut self, statement: &mut Statement) {
        let yields = matches!(
            statement.kind,
            StatementKind::Let(target, Op::Block(..) | Op::If(..) | Op::Match(..))
                if self.is_active(target)
        );
        statement.blocks_mut().into_iter().rev().for_each(|block| self.block(block, yields));

        let inputs = differentiable_inputs(statement);
        let varied = inputs.iter().any(|&input| self.variables[input].varied);
        statement.active = match &statement.kind {
            StatementKind::Let(target, Op::Call(call)) => {
                let arity = call.arguments.len();
                let is_observer = |name| names::is_observer(name, arity);
                let observes = matches!(
                    &call.callee,
                    Callee::Method(_, name, _) if is_observer(name)
                ) && !call.discarded
                    && !call.arguments.iter().any(Operand::has_code);
                varied && (self.is_active(*target) || !observes) || self.called.contains(target)
            }
            StatementKind::Let(_, Op::Try(_)) | StatementKind::Jump(Jump::Return(_)) => true,
            StatementKind::Let(_, Op::Match(_, arms)) => {
                arms.iter().any(|arm| self.binds_active(&arm.pattern))
            }
            StatementKind::Let(_, Op::For(..)) => varied,
            StatementKind::Let(target, _) => varied && self.is_active(*target),
            StatementKind::Bind(pattern, ..) => self.binds_active(pattern),
            StatementKind::Assign(place, _) | StatementKind::Update(place, ..) => {
                self.variables[place.root].varied
            }
            StatementKind::Jump(Jump::Break(target, _)) => self.is_active(*target),
            _ => false,
        };
        let active = statement.active;
        if let StatementKind::Let(_, Op::Call(call)) = &mut statement.kind {
            call.assumes_std |= constant_item(call, self.variables)
                .is_some_and(|item| !self.variables[item].varied);
        }
        statement.operands_mut().into_iter().for_each(|operand| self.operand(operand, active));
        if active {
            inputs.into_iter().for_each(|input| self.demand(input));
        }
    }
}

/// The variables whose derivatives the statement uses if it is active.
fn differentiable_inputs(statement: &Statement) -> Vec<VarId> {
    match &statement.kind {
        StatementKind::Let(_, Op::Observe(_)) => Vec::new(),
        StatementKind::Let(_, Op::Negate(a) | Op::Cast(a, _)) => vec![*a],
        StatementKind::Let(_, Op::Binary(_, a, b)) => vec![*a, *b],
        _ => {
            let operands = statement.operands().into_iter().flat_map(Operand::sources);
            operands.chain(statement.places().into_iter().map(|place| place.root)).collect()
        }
    }
}
