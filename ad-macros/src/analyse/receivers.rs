//! Evidence of how a closure's method call takes a variable that it captures.

use std::collections::{HashMap, HashSet};

use syn::Ident;

use super::loans::{Keeps, Loans, Results};
use crate::ir::*;
use crate::names;
use crate::std_functions::makes_items;
use crate::transform::takes_closure;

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

/// What would come of capturing a receiver mutably.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Risk {
    /// It compiles, whatever the method takes.
    None,
    /// It may not, unless the method takes `&mut self`.
    Some,
    /// It does not, so the method only reads.
    Certain,
}

struct Captured<'a> {
    target: VarId,
    receiver: &'a Receiver,
    name: &'a Ident,
    /// The call looks like that of a method which lends a part of its receiver.
    is_getter: bool,
    risk: Risk,
}

struct Judge<'a> {
    variables: &'a Variables,
    results: &'a Results,
    judged: Vec<Captured<'a>>,
}

impl<'a> Judge<'a> {
    /// Gives the calls whose receivers are borrowed from outside this function or closure.
    fn calls(&mut self, loans: &Loans<'a>) -> Vec<Captured<'a>> {
        let mut calls: Vec<_> =
            loans.calls.iter().filter_map(|&(target, call)| self.captured(target, call)).collect();
        for (closure, statement, inner) in &loans.closures {
            for mut call in self.calls(inner) {
                call.risk = call.risk.max(risk(&call, closure, *statement, loans));
                let depths =
                    [call.receiver.place.root, closure.id].map(|id| self.variables[id].depth);
                match depths[0] < depths[1] && closure.source.capture.is_none() {
                    true => calls.push(call),
                    false => self.judged.push(call),
                }
            }
        }
        calls
    }

    fn captured(&self, target: VarId, call: &'a Call) -> Option<Captured<'a>> {
        let Callee::Method(receiver, name, _) = &call.callee else { return None };
        let root = &self.variables[unknown_receiver(call)?.0];
        let is_getter = self.results.getters.contains(name);
        (root.writable() && root.depth < self.variables[target].depth).then_some(Captured {
            target,
            receiver,
            name,
            is_getter,
            risk: Risk::None,
        })
    }
}

/// The risk in one of the closures around a call, whose own surroundings are `loans`.
fn risk(
    call: &Captured<'_>,
    closure: &Closure,
    statement: Option<&Statement>,
    loans: &Loans<'_>,
) -> Risk {
    let (place, moves) = (&call.receiver.place, closure.source.capture.is_some());
    let mut own = loans.uses.iter().filter(|used| used.closure == Some(closure.id));
    if own.any(|used| used.writes && used.overlaps(place)) {
        return Risk::None;
    }
    let is_shared = |likely| !moves && loans.is_shared(closure.id, place, likely);
    let may_mutate = match statement.map(|statement| &statement.kind) {
        _ if is_shared(Keeps::Surely) => return Risk::Certain,
        Some(&StatementKind::Let(name, Op::Use(Operand::Closure(_)))) if closure.immutable => {
            let is_borrowed = loans.uses.iter().any(|used| used.place.root == name && used.borrows);
            return if is_borrowed { Risk::Certain } else { Risk::Some };
        }
        Some(StatementKind::Let(_, Op::Use(Operand::Closure(_)))) => true,
        Some(StatementKind::Let(_, Op::Call(outer))) => {
            let is_lent = |argument: &Operand| {
                matches!(argument, Operand::Aggregate(Aggregate::Borrowed(true), _))
                    && argument.sources() == [closure.id]
            };
            outer.arguments.iter().any(is_lent)
                || match &outer.callee {
                    Callee::Method(_, name, _) => !call.is_getter || takes_closure(name),
                    Callee::Path(path) => makes_items(path),
                    Callee::Value(_) => false,
                }
        }
        _ => false,
    };
    let is_doubted = call.is_getter || call.receiver.contended;
    if may_mutate && !(is_doubted && is_shared(Keeps::Maybe)) { Risk::None } else { Risk::Some }
}

/// The variables whose `mut` only one method could be the reason for, leaving out `readers`.
fn unexplained(body: &mut Body, readers: &HashSet<(VarId, Ident)>) -> HashSet<VarId> {
    let (mut writes, mut methods) = (HashSet::new(), HashMap::<VarId, HashSet<Ident>>::new());
    body.block.walk(&mut |statement| {
        writes.extend(written(statement));
        if let StatementKind::Let(_, Op::Call(call)) = &statement.kind
            && let Some((root, name)) = unknown_receiver(call).filter(|key| !readers.contains(key))
        {
            methods.entry(root).or_default().insert(name);
        }
    });
    body.block.walk_blocks_mut(&mut |block| {
        writes.extend(block.result.leaves().into_iter().filter_map(lent));
    });
    methods.retain(|root, names| {
        body.variables[*root].mutable && !writes.contains(root) && names.len() == 1
    });
    methods.into_keys().collect()
}

/// Marks as contended each captured receiver that is better shared. The others are captured
/// mutably, where that does no harm or the method seems to need it.
pub fn settle(body: &mut Body) {
    let results = Results::new(body);
    let mut judge = Judge { variables: &body.variables, results: &results, judged: Vec::new() };
    judge.calls(&Loans::new(&body.block, &body.variables, &results));
    let key = |call: &Captured<'_>| (call.receiver.place.root, call.name.clone());
    let reads = |call: &&Captured<'_>| call.is_getter || call.risk == Risk::Certain;
    let readers: HashSet<_> = judge.judged.iter().filter(reads).map(key).collect();
    let risks: HashMap<_, _> = judge.judged.iter().map(|call| (call.target, call.risk)).collect();
    let unexplained = unexplained(body, &readers);
    body.block.walk_blocks_mut(&mut |block| {
        for statement in &mut block.statements {
            if let StatementKind::Let(target, Op::Call(call)) = &mut statement.kind
                && let Some((&risk, key)) = risks.get(target).zip(unknown_receiver(call))
                && let needs_mut = results.needs_mut(*target, call)
                && let Callee::Method(receiver, name, _) = &mut call.callee
            {
                let is_reason = unexplained.contains(&key.0) && !readers.contains(&key);
                receiver.contended = !(risk == Risk::None || is_reason || needs_mut);
                if needs_mut && !names::is_writer(name) && !takes_closure(name) {
                    receiver.known.get_or_insert(Access::Unique);
                }
            }
        }
    });
}
