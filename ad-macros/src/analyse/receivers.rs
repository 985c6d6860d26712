//! Evidence of how a closure's method call takes a variable that it captures.

use std::collections::{HashMap, HashSet};

use syn::Ident;

use crate::ir::*;
use crate::names;

/// The variables that the statement itself may change, other than as a receiver.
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
        StatementKind::Bind(pattern, ..) if pattern.by_reference != Some(true) => {}
        StatementKind::Let(_, Op::Match(place, arms)) => {
            let borrows = arms.iter().any(|arm| arm.pattern.by_reference == Some(true));
            written.extend(borrows.then_some(place.root));
            written.extend(arms.iter().flat_map(|arm| &arm.guard).flat_map(|guard| &guard.1));
        }
        StatementKind::Let(_, Op::Plain(..) | Op::Opaque(..))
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

fn unknown_receiver(call: &Call) -> Option<(VarId, Ident)> {
    let Callee::Method(receiver, name, _) = &call.callee else { return None };
    (!names::is_reader(name, call.arguments.len())).then(|| (receiver.place.root, name.clone()))
}

/// If only one method could be the reason for a variable's `mut`, it takes `&mut self`.
pub fn settle(body: &mut Body) {
    let (mut writes, mut methods) = (HashSet::new(), HashMap::<VarId, HashSet<Ident>>::new());
    body.block.walk(&mut |statement| {
        writes.extend(written(statement));
        if let StatementKind::Let(_, Op::Call(call)) = &statement.kind
            && let Some((root, name)) = unknown_receiver(call)
        {
            methods.entry(root).or_default().insert(name);
        }
    });
    body.block.walk_blocks_mut(&mut |block| {
        writes.extend(block.result.leaves().into_iter().filter_map(lent));
    });
    let variables = &body.variables;
    body.block.walk_blocks_mut(&mut |block| {
        for statement in &mut block.statements {
            if let StatementKind::Let(target, Op::Call(call)) = &mut statement.kind
                && let Some((root, _)) = unknown_receiver(call)
                && let Callee::Method(receiver, ..) = &mut call.callee
                && variables[root].mutable
                && variables[root].depth < variables[*target].depth
                && !writes.contains(&root)
                && methods[&root].len() == 1
            {
                receiver.known.get_or_insert(Access::Unique);
            }
        }
    });
}
