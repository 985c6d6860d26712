//! Closures that do not escape: those that are called by name, or given to a function.

use super::build::{Builder, Planned, obstacle};
use super::*;
use crate::ir::*;

impl<'a> Builder<'a> {
    /// Whether the variable holds a closure that records.
    pub(super) fn is_code(&self, id: VarId) -> bool {
        self.routines.contains_key(&id) || self.interface.callbacks.contains_key(&id)
    }

    /// The variables outside the closure that it names.
    fn captured(&self, closure: &Closure) -> Vec<VarId> {
        let is_outer = |id: &VarId| match self.variable(*id).origin {
            Origin::Global(_) => false,
            Origin::Capture(_) => true,
            _ => self.variable(*id).depth <= self.variable(closure.id).depth,
        };
        closure.body.mentions().into_iter().filter(is_outer).collect()
    }

    /// Plans a closure's statements and result, in the frame that has been opened for it. With a
    /// `key`, the forward half binds that to the kind of the result.
    pub(super) fn closure_body(
        &mut self,
        closure: &'a Closure,
        result: Option<Path>,
        key: Option<KeyId>,
    ) -> Planned {
        self.closure_statements(closure, result.clone(), key)?;
        result.map_or(Ok(()), |result| {
            self.give(result, &closure.body.result, self.end_of(&closure.body))
        })
    }

    pub(super) fn closure_statements(
        &mut self,
        closure: &'a Closure,
        result: Option<Path>,
        key: Option<KeyId>,
    ) -> Planned {
        let changes =
            |id: VarId| self.variable(id).varied && self.variable(id).mutable && !self.is_code(id);
        if closure.source.capture.is_some() && self.captured(closure).into_iter().any(changes) {
            return obstacle(self.span, "a `move` closure takes an active variable that is `mut`");
        }
        if key.is_some() && closure.body.diverges() {
            return obstacle(self.span, "a closure does not end in its result");
        }
        self.plan.closures.insert(closure.id, key);
        let outer = std::mem::replace(&mut self.result, result);
        self.statements(&closure.body)?;
        self.result = outer;
        Ok(())
    }

    fn routine(&mut self, closure: &'a Closure) -> Planned<RoutineId> {
        let (site, key) = (Site::Entry(&closure.body), self.new_key());
        let captures =
            self.captured(closure).into_iter().flat_map(|id| self.roots_of(id)).collect();
        let (result, mut parameters) = (Root::Spare(key), Vec::new());
        self.check(Check::Copy(key));
        self.tap(site, Tap::TakeOffer);
        let frame = self.repeated(|this| {
            this.frame(&closure.body, |this| {
                for &id in &closure.parameters {
                    this.parameter(id, site);
                    parameters.push(this.variable(id).active.then(|| (id, this.key_of(id))));
                }
                this.closure_body(closure, Some(result.into()), Some(key))
            })
        })?;
        self.plan.routines.push(Routine { frame, parameters, result, captures });
        Ok(RoutineId(self.plan.routines.len() - 1))
    }

    /// Makes `target` hold the closure that `value` is or borrows, and gives whether it is one.
    pub(super) fn pass_closure(
        &mut self,
        target: VarId,
        value: &'a Operand,
        site: Site,
    ) -> Planned<bool> {
        let routine = match value {
            _ if self.variable(target).ty.is_some() || !self.variable(target).active => {
                return Ok(false);
            }
            Operand::Closure(closure) => {
                self.uncaptured.extend(self.captured(closure).is_empty().then_some(target));
                self.routine(closure)?
            }
            _ => return Ok(false),
        };
        self.introduce(target, site);
        self.routines.insert(target, routine);
        Ok(true)
    }

    /// The closure in a place, which may be borrowed through.
    fn closure_in(&self, place: &Place) -> Option<Argument> {
        if !self.is_code(place.root) || place.steps.iter().any(|step| *step != Step::Deref) {
            return None;
        }
        Some(
            self.routines
                .get(&place.root)
                .map_or(Argument::Callback(place.root), |&id| Argument::Routine(id)),
        )
    }

    /// The argument, if it is a closure. `is_generic` says that its parameter is known to be.
    pub(super) fn closure_argument(
        &mut self,
        operand: &'a Operand,
        is_generic: bool,
    ) -> Planned<Option<Argument>> {
        // One that records has captures, and so cannot become a function pointer.
        const BARE: &str =
            "a closure that captures nothing is given to what may need a function pointer";
        match operand {
            Operand::Aggregate(Aggregate::Borrowed(_), closure) => {
                self.closure_argument(&closure[0], is_generic)
            }
            Operand::Closure(closure) if self.variable(closure.id).active => {
                if !is_generic && self.captured(closure).is_empty() {
                    return obstacle(self.span, BARE);
                }
                self.routine(closure).map(|routine| Some(Argument::Routine(routine)))
            }
            Operand::Place(place) if !is_generic && self.uncaptured.contains(&place.root) => {
                obstacle(self.span, BARE)
            }
            Operand::Place(place) | Operand::Borrow(_, place) => Ok(self.closure_in(place)),
            _ => Ok(None),
        }
    }

    pub(super) fn call_closure(
        &mut self,
        statement: &Statement,
        target: VarId,
        callee: &Place,
        call: &'a Call,
    ) -> Planned {
        let undo = match self.closure_in(callee) {
            Some(Argument::Routine(routine)) => Undo::Routine(routine),
            Some(Argument::Callback(id)) => {
                Undo::Callback(id, self.interface.callbacks[&id].clone())
            }
            _ => return obstacle(self.span, "a stored closure or a function pointer is called"),
        };
        let mut arguments = Vec::new();
        for operand in &call.arguments {
            arguments.push(self.plain_argument(operand, Site::Before(statement))?.0);
        }
        let result = self.declare(target, Site::After(statement));
        self.plan.offers.insert(statement);
        let changed = vec![Changed::Maybe; arguments.len()];
        self.undo(undo, result, (arguments, Vec::new(), changed));
        Ok(())
    }
}
