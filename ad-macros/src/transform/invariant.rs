//! Moves the values that are the same in each trip out of a loop's record.
//!
//! The forward half still finds such a value where the user wrote it, since a loop may have no
//! trips, but keeps it in a slot of the frame around the loop.

use super::build::Builder;
use super::effects::are_apart;
use super::*;
use crate::ir::*;
use crate::lower::count;
use crate::names;

impl Builder<'_> {
    /// Notes that a value is the same in any two trips in which `inputs` are.
    pub(super) fn note_inputs(&mut self, value: ValueId, inputs: Vec<ValueId>) {
        self.plan.values[value.0].inputs = Some(inputs);
    }

    /// The same for one that was read from `place`, unless the innermost loop may change that.
    pub(super) fn note_read(&mut self, value: ValueId, place: &Place) {
        let root = self.variable(place.root);
        let Some((frame, body)) = self.loop_body.filter(|body| body.0 == self.frame) else {
            return;
        };
        let is_outer = match root.origin {
            Origin::Capture(_) => true,
            _ => self.homes.get(&place.root).is_some_and(|&home| home != frame),
        };
        // What a raw pointer leads to can change under another name.
        let first = usize::from(root.form.reference.is_some());
        let is_own =
            root.form.numeric || !place.steps.iter().skip(first).any(|s| *s == Step::Deref);
        // Any other type may hold a `&mut` that the syntax does not show.
        let is_frozen = root.form.reference == Some(false) || root.form.numeric;
        let may_change = root.mutable || root.holds_mut || !is_frozen;
        if is_outer && is_own && !(may_change && self.changes(body, place)) {
            self.note_inputs(value, place.indices().map(|index| self.value(index)).collect());
        }
    }

    /// Whether the block does anything with the place but read it.
    fn changes(&self, block: &Block, place: &Place) -> bool {
        // Only a survey can tell that neither field lies inside the other, behind a `Deref`.
        let is_surveyed = self.variable(place.root).active;
        let meets =
            |other: &&Place| other.root == place.root && !(is_surveyed && are_apart(place, other));
        let is_named = |tokens: &TokenStream| match &self.variable(place.root).origin {
            Origin::Named(name) | Origin::Capture(name) => {
                count(tokens.clone(), &name.to_string()) > 0
            }
            _ => false,
        };
        let mut found = block.result.places().iter().any(meets);
        block.walk(&mut |statement| {
            let closures = statement.closures().into_iter().map(|closure| &closure.body);
            let mut results = closures.chain(statement.blocks()).map(|block| &block.result);
            found |= results.any(|result| result.places().iter().any(meets));
            let is_used = || statement.uses().contains(&place.root);
            found |= match &statement.kind {
                StatementKind::Let(target, Op::Use(Operand::Place(source))) => {
                    let may_reborrow =
                        source.steps.is_empty() || self.variable(*target).ty.is_some();
                    meets(&source) && may_reborrow && self.variable(place.root).holds_mut
                }
                StatementKind::Let(_, Op::Use(Operand::Borrow(false, _)) | Op::Observe(_)) => false,
                StatementKind::Let(_, Op::Plain(tokens, _) | Op::Opaque(tokens, _))
                | StatementKind::Verbatim(tokens, _) => is_used() || is_named(tokens),
                StatementKind::Let(_, Op::Macro(..) | Op::Match(..)) => true,
                _ => statement.places().iter().any(meets),
            };
        });
        found
    }

    /// Moves such values of a loop's `body` to the current frame.
    pub(super) fn hoist(&mut self, body: FrameId, block: &Block) {
        // Plain code may change a `Cell` that a user's operator or index reads.
        let (has_plain_code, variables) = (has_plain_code(block), &self.body.variables);
        let may_see_cell = |value: &Value| {
            let may_run_code = match &value.recipe {
                Recipe::Load(load) => {
                    !load.indices.is_empty() && !variables[load.parameter].form.numeric
                }
                recipe => matches!(recipe, Recipe::Arithmetic(Some(_), _) | Recipe::Store),
            };
            has_plain_code && may_run_code && !variables[value.place.root].active
        };
        let Plan { frames, values, .. } = &mut self.plan;
        let Frame { segments, invariants, .. } = &mut frames[body.0];
        // Only the first segment is sure to have run.
        segments[0].values.retain(|&id| {
            let is_outer = |input: &ValueId| values[input.0].frame != body;
            let stays = may_see_cell(&values[id.0])
                || !values[id.0].inputs.as_ref().is_some_and(|all| all.iter().all(is_outer));
            if !stays {
                (values[id.0].frame, values[id.0].depth) = (self.frame, self.depth);
                invariants.push(id);
            }
            stays
        });
    }
}

fn has_plain_code(block: &Block) -> bool {
    let mut found = false;
    block.walk(&mut |statement| {
        found |= match &statement.kind {
            StatementKind::Let(_, Op::Call(call)) => {
                let observes = matches!(&call.callee, Callee::Method(_, name, _)
                    if names::is_observer(name, call.arguments.len()));
                !statement.active && !observes
            }
            StatementKind::Let(_, Op::Plain(..) | Op::Opaque(..)) => true,
            kind => matches!(kind, StatementKind::Verbatim(..)),
        };
    });
    found
}
