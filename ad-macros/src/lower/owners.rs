//! Values that must be read before a later operand uses their owner.

use std::collections::HashSet;

use proc_macro2::Span;
use syn::Expr;

use super::Lowering;
use super::call::writes;
use super::expr::is_place;
use crate::ir::*;

/// Whether the statement surely writes `place`, so that it cannot be borrowed meanwhile. A write
/// counts up to `reach` steps above it, since a longer way may lead through a shared reference.
fn changes(statement: &Statement, place: &Place, reach: usize) -> bool {
    let is_same =
        |(a, b): (&Step, &Step)| a == b || matches!((a, b), (Step::Index(_), Step::Index(_)));
    let overlaps = |other: &Place| {
        other.root == place.root
            && place.steps.len().saturating_sub(other.steps.len()) <= reach
            && other.steps.iter().zip(&place.steps).all(is_same)
    };
    let mut leaves = statement.operands().into_iter().flat_map(Operand::leaves);
    let borrowing = statement.closures().into_iter().filter(|own| own.source.capture.is_none());
    let blocks = borrowing.map(|closure| &closure.body).chain(statement.blocks());
    let mut inner = blocks.flat_map(|block| &block.statements);
    leaves.any(|leaf| matches!(leaf, Operand::Borrow(true, lent) if overlaps(lent)))
        || inner.any(|inner| changes(inner, place, reach))
        || match &statement.kind {
            // A reference on the way may be pointed elsewhere while its old target is borrowed.
            StatementKind::Assign(other, _) | StatementKind::Update(other, ..) => {
                overlaps(other) && other.steps.len() >= place.steps.len()
            }
            StatementKind::Let(_, Op::Call(Call { callee: Callee::Method(receiver, ..), .. })) => {
                receiver.known == Some(Access::Unique) && overlaps(&receiver.place)
            }
            _ => false,
        }
}

impl Lowering<'_> {
    /// A receiver that an argument changes must be taken by value. If this one is, `hold` becomes
    /// its copy.
    pub(super) fn copy_receiver(&mut self, hold: VarId, place: &Place, is_float: bool) -> bool {
        let reach = if is_float { usize::MAX } else { 1 };
        let at = self.statements.iter().rposition(|statement| statement.definitions() == [hold]);
        let at = at.expect("the hold is in this block");
        let is_changed = self.statements[at + 1..].iter().any(|later| changes(later, place, reach));
        if is_changed {
            self.statements[at].kind =
                StatementKind::Let(hold, Op::Use(Operand::Place(place.clone())));
        }
        is_changed
    }

    /// Notes what the statement's variables are made from.
    pub(super) fn note_inputs(&mut self, statement: &Statement) {
        let results = statement.blocks().into_iter().flat_map(|block| block.result.sources());
        let inputs: Vec<_> = statement.uses().into_iter().chain(results).collect();
        let is_number = matches!(statement.kind, StatementKind::Let(_, Op::Binary(..)));
        for id in statement.definitions().into_iter().filter(|_| !is_number) {
            self.inputs.insert(id, inputs.clone());
        }
    }

    /// Whether `later` may use a variable that can be written, and that `reference` may borrow.
    fn uses_owner(&self, reference: VarId, later: &Expr) -> bool {
        let (mut open, mut seen) = (vec![reference], HashSet::new());
        while let Some(id) = open.pop() {
            // The match that binds it has not been built yet, or it is a parameter or an item.
            let Some(inputs) = self.inputs.get(&id) else {
                if self.variables[id].ty.is_none() && writes(later) {
                    return true;
                }
                continue;
            };
            open.extend(inputs.iter().filter(|&&input| seen.insert(input)));
        }
        seen.into_iter().any(|id| {
            let owner = &self.variables[id];
            (owner.mutable || owner.form.reference == Some(true)) && self.mentions(later, id)
        })
    }

    pub(super) fn read_before(&mut self, operand: &mut Operand, span: Span, later: &[&Expr]) {
        let place = match operand {
            Operand::Aggregate(_, parts) => {
                return parts.iter_mut().for_each(|part| self.read_before(part, span, later));
            }
            Operand::Place(place) => place,
            _ => return,
        };
        let root = &self.variables[place.root];
        // Reading a field early would move a `&mut` there, where a call reborrows it.
        let is_borrowed = match place.steps.last() {
            Some(Step::Field(_)) => root.is_temporary() || root.form.reference == Some(false),
            step => step.is_some(),
        };
        // Merely reading the owner ends a `&mut`, and shadows are read ahead of all values.
        let may_be_unique = root.form.reference.unwrap_or(!root.form.sequence);
        let conflicts = |later: &&Expr| {
            (may_be_unique || !is_place(later)) && self.uses_owner(place.root, later)
        };
        if is_borrowed && later.iter().any(conflicts) {
            *operand = self.emit(span, Op::Use(std::mem::take(operand))).into();
        }
    }
}
