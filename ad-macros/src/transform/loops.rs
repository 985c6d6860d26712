//! Loops, and the cotangent vectors that each can size before it starts.

use std::collections::BTreeMap;

use super::build::{Builder, Planned};
use super::*;
use crate::ir::*;

impl<'a> Builder<'a> {
    pub(super) fn for_loop(
        &mut self,
        statement: &'a Statement,
        id: VarId,
        iterable: &'a Iterable,
        body: &'a Block,
    ) -> Planned {
        let range = match iterable {
            Iterable::Counted(range) => range,
            Iterable::Value(values) => return self.for_each_item(statement, id, values, body),
        };
        let recipe = Recipe::Counter {
            bound: self.value(if range.reversed { range.end } else { range.start }),
            step: range.step.map(|step| self.value(step)),
            reversed: range.reversed,
            inclusive: range.inclusive,
        };
        self.repeat(statement, body, &[], |this| {
            this.number(id, Site::Entry(body), recipe);
            this.declare(id, Site::Entry(body));
            this.statements(body)
        })?;
        self.make_room((statement, statement), body, Trips::Counted(range));
        Ok(())
    }

    /// A loop whose `body` is in `statement`. It iterates over `sources`, which were borrowed
    /// there.
    pub(super) fn repeat(
        &mut self,
        statement: &'a Statement,
        body: &'a Block,
        sources: &[(VarId, Site)],
        build: impl FnOnce(&mut Self) -> Planned,
    ) -> Planned<SlotId> {
        let trips = self.slot_in(self.frame);
        self.tap(Site::Entry(body), Tap::Count(trips));
        let outer = self.sized.len();
        let sized = self.fixed_vectors(statement, body, sources);
        let outer_body = self.loop_body.replace((FrameId(self.plan.frames.len()), body));
        let frame = self.repeated(|this| this.frame(body, build))?;
        self.loop_body = outer_body;
        self.hoist(frame, body);
        self.sized.truncate(outer);
        self.act(Action::Loop { trips, body: frame, sized });
        Ok(trips)
    }

    /// Plans what may run many times, with other values each time.
    pub(super) fn repeated<T>(&mut self, plan: impl FnOnce(&mut Self) -> T) -> T {
        self.numbering.note_write();
        self.depth += 1;
        let planned = plan(self);
        self.depth -= 1;
        self.numbering.note_write();
        planned
    }

    /// The vectors that a loop only indexes or iterates over, with their lengths.
    fn fixed_vectors(
        &mut self,
        statement: &Statement,
        body: &Block,
        sources: &[(VarId, Site)],
    ) -> Vec<(Root, ValueId)> {
        let mut indexed: BTreeMap<_, _> = sources.iter().map(|source| (source.0, true)).collect();
        let mut note = |place: &Place| {
            let by_entry = matches!(place.steps.first(), Some(Step::Index(_) | Step::Range(..)));
            *indexed.entry(place.root).or_insert(true) &= by_entry;
        };
        body.result.places().into_iter().for_each(&mut note);
        body.walk(&mut |inner| match inner.kind {
            StatementKind::Let(_, Op::Observe(_)) => {}
            StatementKind::Let(_, Op::Negate(_) | Op::Binary(..)) => {
                inner.uses().into_iter().for_each(|operand| note(&operand.into()));
            }
            _ => {
                let closures = inner.closures().into_iter().map(|closure| &closure.body);
                let results =
                    closures.chain(inner.blocks()).flat_map(|block| block.result.places());
                inner.places().into_iter().chain(results).for_each(&mut note);
            }
        });
        let root_of = |id: &VarId| self.paths.get(id).cloned().flatten().map(|path| path.root);
        let roots: Vec<_> = indexed.keys().map(root_of).collect();
        let mut sized = Vec::new();
        for ((&id, &by_entry), &root) in indexed.iter().zip(&roots) {
            let is_alone = roots.iter().filter(|&&other| other == root).count() == 1;
            let is_captured =
                |root| self.plan.routines.iter().any(|routine| routine.captures.contains(&root));
            if let Some(root @ Root::Local(owner, _)) = root
                && (by_entry && is_alone && owner == id && !self.sized.contains(&id))
                && !is_captured(root)
            {
                let source = sources.iter().find(|source| source.0 == id);
                let site = source.map_or(Site::Before(statement), |source| source.1);
                self.sized.push(id);
                sized.push((root, self.length(id.into(), site)));
            }
        }
        sized
    }
}
