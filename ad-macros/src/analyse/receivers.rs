//! Evidence of how a closure's method call takes a variable that it captures.

use std::collections::HashMap;

use crate::ir::*;
use crate::names;

/// The variables that the statement itself may change.
fn written(statement: &Statement) -> Vec<VarId> {
    let leaves = statement.operands().into_iter().flat_map(Operand::leaves);
    let mut written: Vec<_> = leaves.filter_map(lent).collect();
    match &statement.kind {
        StatementKind::Assign(place, _) | StatementKind::Update(place, ..) => {
            written.push(place.root);
        }
        StatementKind::Let(_, Op::Call(Call { callee: Callee::Value(place), .. })) => {
            written.push(place.root);
        }
        StatementKind::Let(_, Op::Call(call)) => written.extend(unknown_receiver(call)),
        StatementKind::Let(_, Op::Plain(..) | Op::Opaque(..) | Op::Match(..))
        | StatementKind::Bind(..)
        | StatementKind::Verbatim(..) => written.extend(statement.uses()),
        _ => {}
    }
    written
}

fn lent(leaf: &Operand) -> Option<VarId> {
    match leaf {
        Operand::Borrow(true, place) => Some(place.root),
        _ => None,
    }
}

fn unknown_receiver(call: &Call) -> Option<VarId> {
    let Callee::Method(receiver, name, _) = &call.callee else { return None };
    (!names::is_reader(name, call.arguments.len())).then_some(receiver.place.root)
}

/// If only one call could be the reason for a variable's `mut`, that call takes `&mut self`.
pub fn settle(body: &mut Body) {
    let mut writes = HashMap::<VarId, usize>::new();
    body.block.walk(&mut |statement| {
        written(statement).into_iter().for_each(|id| *writes.entry(id).or_default() += 1);
    });
    body.block.walk_blocks_mut(&mut |block| {
        let leaves = block.result.leaves().into_iter();
        leaves.filter_map(lent).for_each(|id| *writes.entry(id).or_default() += 1);
    });
    let variables = &body.variables;
    body.block.walk_blocks_mut(&mut |block| {
        for statement in &mut block.statements {
            if let StatementKind::Let(target, Op::Call(call)) = &mut statement.kind
                && let Some(root) = unknown_receiver(call)
                && let Callee::Method(receiver, ..) = &mut call.callee
                && variables[root].mutable
                && variables[root].depth < variables[*target].depth
                && writes[&root] == 1
            {
                receiver.known.get_or_insert(Access::Unique);
            }
        }
    });
}
