//! Finds the loops whose records can be given room before they start.

use super::build::Builder;
use super::*;
use crate::ir::*;

impl<'a> Builder<'a> {
    /// Gives room to a loop whose `body` lies in `first`, and which has ended after `last`, if each
    /// trip pushes the same.
    pub(super) fn make_room(
        &mut self,
        (first, last): (&Statement, &Statement),
        body: &Block,
        trips: Trips<'a>,
    ) {
        let id = self.plan.frame_of[&std::ptr::from_ref(body)];
        let frame = &self.plan.frames[id.0];
        let mut calls = frame.locators.clone();
        for action in frame.segments.iter().flat_map(|segment| &segment.actions) {
            match action {
                Action::Call { undo: Undo::Rule(saved, _), arguments, .. }
                    if !arguments.iter().any(Argument::is_closure) =>
                {
                    calls.push(*saved);
                }
                Action::Move(..) | Action::Spread(..) | Action::SpreadOver(..) => {}
                _ => return,
            }
        }
        if body.statements.iter().all(|statement| statement.exits().is_empty()) {
            self.tap(Site::Before(first), Tap::OpenRoom(id, trips, calls));
            self.tap(Site::Entry(body), Tap::EnterRoom(id));
            self.tap(Site::After(last), Tap::CloseRoom(id));
        }
    }
}
