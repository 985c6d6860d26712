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
        let is_straight = |action: &Action| match action {
            Action::Call { undo: Undo::Rule(..), arguments, .. } => {
                !arguments.iter().any(Argument::is_closure)
            }
            _ => matches!(action, Action::Move(..) | Action::Spread(..) | Action::SpreadOver(..)),
        };
        if body.statements.iter().all(|statement| statement.exits().is_empty())
            && self.plan.frames[id.0].segments[0].actions.iter().all(is_straight)
        {
            self.tap(Site::Before(first), Tap::OpenRoom(id, trips));
            self.tap(Site::Entry(body), Tap::EnterRoom(id));
            self.tap(Site::After(last), Tap::CloseRoom(id));
        }
    }
}
