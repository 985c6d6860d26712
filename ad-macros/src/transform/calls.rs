//! Calls and operators that are undone by a rule, and the getters among them.

use super::build::{Builder, Planned, obstacle};
use super::known::{has_generic_rule, takes_closure};
use super::*;
use crate::ir::*;
use crate::names;
use crate::source::File;

impl<'a> Builder<'a> {
    pub(super) fn argument(
        &mut self,
        place: &Place,
        site: Site,
        written: Option<bool>,
    ) -> Argument {
        self.path_for(place, site, written).map_or(Argument::Constant, Argument::Place)
    }

    /// Whether a method writes its receiver, if the syntax shows that.
    pub(super) fn writes_receiver(&self, call: &Call) -> Option<bool> {
        let Callee::Method(receiver, name, _) = &call.callee else { return Some(false) };
        if !self.variable(receiver.place.root).writable() {
            return Some(false);
        }
        let is_reader = names::is_reader(name, call.arguments.len()) && !call.discarded;
        names::is_writer(name).then_some(true).or(is_reader.then_some(false))
    }

    /// Whether the variable may be or hold a `&mut`.
    pub(super) fn may_be_unique(&self, id: VarId) -> bool {
        let variable = self.variable(id);
        // An alias or a type parameter does not show one.
        let may_hide = |id: VarId| {
            let own = self.variable(id);
            own.ty.is_some()
                && !own.is_temporary()
                && own.form.reference.is_none()
                && !own.form.numeric
        };
        let is_lent = |root: &Root| matches!(*root, Root::Lent(owner) if may_hide(owner));
        (variable.holds_mut || may_hide(id) || self.roots_of(id).iter().any(is_lent))
            && variable.form.reference != Some(false)
            && !self.shared.contains(&id)
    }

    /// Whether a call may write through a place that it is given by value.
    pub(super) fn passed(&self, place: &Place) -> Changed {
        if self.may_be_unique(place.root) { Changed::Maybe } else { Changed::No }
    }

    /// The same for a receiver, which it may also borrow.
    fn received(&mut self, receiver: &Receiver, call: &Call, site: Site) -> Changed {
        let (root, is_whole) = (receiver.place.root, receiver.place.steps.is_empty());
        if !(self.variable(root).mutable || self.may_be_unique(root))
            || receiver.known == Some(Access::Shared)
        {
            Changed::No
        } else if call.is_float_method() && !(is_whole && self.may_be_unique(root)) {
            // For a `&mut`, a trait's method that takes `&mut self` comes before the float's.
            Changed::UnlessFloat(self.key(&receiver.place, site))
        } else {
            Changed::Maybe
        }
    }

    /// Adds the action, with each place set aside that another argument or a closure overlaps.
    pub(super) fn undo(
        &mut self,
        undo: Undo,
        result: Option<Root>,
        (mut arguments, stable, changed): (Vec<Argument>, Vec<Stable>, Vec<Changed>),
    ) {
        let routines = arguments.iter().filter_map(|argument| match argument {
            Argument::Routine(routine) => Some(routine),
            _ => None,
        });
        let callee = if let Undo::Routine(routine) = &undo { Some(routine) } else { None };
        let captures =
            routines.chain(callee).flat_map(|routine| &self.plan.routines[routine.0].captures);
        let mut taken: Vec<_> = captures.copied().collect();
        // A call's result seldom turns out to be a borrow, and setting it aside then costs nothing.
        for late in [false, true] {
            for argument in &mut arguments {
                if let Argument::Place(path) = argument
                    && path.getter().is_some() == late
                {
                    let root = path.root;
                    if taken.contains(&root) {
                        *argument = Argument::Overlapping(path.clone());
                    }
                    taken.push(root);
                }
            }
        }
        self.act(Action::Call { undo, result, arguments, changed, stable });
    }

    fn activity(&self, statement: &Statement, argument: &Argument) -> Activity {
        // A rule for numbers costs less than a test of whether it is needed.
        let is_costly = matches!(&statement.kind, StatementKind::Let(_, Op::Call(call)) if !call.is_float_method());
        let parameter = match argument {
            Argument::Constant => return Activity::No,
            Argument::Place(Path { root: Root::Lent(id), .. })
                if is_costly && self.variable(*id).form.reference == Some(false) =>
            {
                self.body.parameters.iter().position(|parameter| parameter == id)
            }
            _ => None,
        };
        parameter.map_or(Activity::Yes, |position| Activity::As(position as u32))
    }

    pub(super) fn rule(
        &mut self,
        statement: &Statement,
        result: Option<Root>,
        operands: [Option<ValueId>; 2],
        given: Vec<(Argument, Stable, Changed)>,
    ) -> SlotId {
        let (arguments, stable, changed): (Vec<_>, Vec<_>, _) = given.into_iter().collect();
        let saved = self.slot_in(self.frame);
        self.plan.frames[self.frame.0].calls.push(saved);
        let active = arguments.iter().map(|argument| self.activity(statement, argument)).collect();
        let has_routine = arguments.iter().any(|argument| matches!(argument, Argument::Routine(_)));
        let recorded = Recorded { saved, active, stable: stable.clone(), has_routine, lean: None };
        self.plan.calls.insert(statement, recorded);
        self.undo(Undo::Rule(saved, operands), result, (arguments, stable, changed));
        saved
    }

    pub(super) fn operator(
        &mut self,
        statement: &Statement,
        op: Arithmetic,
        result: Option<Root>,
        operands: [(&Place, ValueId); 2],
    ) {
        let is_update = matches!(statement.kind, StatementKind::Update(..));
        let site = Site::Before(statement);
        let arguments =
            [0, 1].map(|i| self.argument(operands[i].0, site, Some(is_update && i == 0)));
        let [a, b] = [0, 1].map(|i| !matches!(arguments[i], Argument::Constant));
        let needed = match op {
            Arithmetic::Add | Arithmetic::Sub => [false, false],
            Arithmetic::Mul => [b, a],
            Arithmetic::Div => [b, true],
            Arithmetic::Rem => [b, b],
        };
        let values = [0, 1].map(|i| needed[i].then(|| self.numbering.need(operands[i].1)));
        // An operator's `&self` borrows a variable of the caller's, which does not last.
        let given =
            arguments.into_iter().zip(operands).enumerate().map(|(i, (argument, operand))| {
                match is_update && i == 0 {
                    true => (argument, Stable::No, Changed::Maybe),
                    false => (argument, self.stability(operand.0, false), self.passed(operand.0)),
                }
            });
        self.rule(statement, result, values, given.collect());
    }

    pub(super) fn call(&mut self, statement: &Statement, target: VarId, call: &'a Call) -> Planned {
        let site = Site::Before(statement);
        let mut given = Vec::new();
        let name = match &call.callee {
            Callee::Path(path) => names::last(&path.path),
            Callee::Method(receiver, name, _) => {
                given.push((
                    self.argument(&receiver.place, site, self.writes_receiver(call)),
                    self.receiver_stability(&receiver.place),
                    self.received(receiver, call, site),
                ));
                name
            }
            Callee::Value(callee) => return self.call_closure(statement, target, callee, call),
        };
        let may_be_std = match &call.callee {
            Callee::Path(path) => !names::is_associated(path),
            callee => matches!(callee, Callee::Method(Receiver { known: None, .. }, ..)),
        };
        if call.generic_arguments().is_some_and(|list| has_generic_rule(name, list)) {
            return obstacle(self.span, "a call to std, or one with `_`, has generic arguments");
        }
        let is_nearby = match &call.callee {
            Callee::Path(path) => path.path.get_ident().is_some(),
            callee => matches!(callee, Callee::Method(Receiver { known: Some(_), .. }, ..)),
        };
        for (position, operand) in call.arguments.iter().enumerate() {
            let is_generic = is_nearby
                && (operand.has_code() || operand.sources().iter().any(|&id| self.is_code(id)))
                && File::of(name).is_generic_at(name, position);
            let (argument, stability) = match self.closure_argument(operand, is_generic)? {
                Some(_) if may_be_std && takes_closure(name) => {
                    return obstacle(
                        self.span,
                        "a closure is given to a method of std's that is not compiled",
                    );
                }
                Some(closure) => (closure, Stable::No),
                None => self.plain_argument(operand, site)?,
            };
            let changed = match operand {
                Operand::Place(place) => self.passed(place),
                Operand::Borrow(false, _) => Changed::No,
                _ => Changed::Maybe,
            };
            given.push((argument, stability, changed));
        }
        let is_float = call.is_float_method();
        let places = given.iter().filter_map(|(argument, ..)| match argument {
            Argument::Place(path) if !is_float => Some(path.clone()),
            _ => None,
        });
        let places: Vec<_> = places.collect();
        let may_locate = matches!(given.first(), Some((Argument::Place(_), ..)))
            && !is_float
            && !names::is_one_of("clone to_vec to_owned", name)
            && (self.variable(target).active && self.usage.may_be_borrow(target));
        let result = match may_locate {
            true => {
                let key = self.key_of(target);
                Some(self.own(Root::Local(target, key)))
            }
            false => self.declare(target, Site::After(statement)),
        };
        let (lean, operands) = self.lean(statement, target, call).unzip();
        let saved = self.rule(statement, result, operands.unwrap_or_default(), given);
        if let Some([Some(base), _]) = operands {
            self.plan.calls.get_mut(&std::ptr::from_ref(statement)).expect("it is a rule's").lean =
                lean;
            self.number_power((statement, target), call, (base, saved));
        }
        places.iter().for_each(|path| self.check_cheap(path, Check::CheapArgument));
        if let (true, Some(own @ Root::Local(_, key))) = (may_locate, result) {
            self.check(Check::IfLocates(saved, false, Box::new(Check::Copy(key))));
            if let Some(frozen) = self.frozen(&places[0]) {
                self.check(Check::IfLocates(saved, true, Box::new(frozen)));
            }
            self.paths.insert(target, Some(places[0].clone().then(PathStep::Through(saved, own))));
        }
        Ok(())
    }

    pub(super) fn plain_argument(
        &mut self,
        operand: &'a Operand,
        site: Site,
    ) -> Planned<(Argument, Stable)> {
        Ok(match operand {
            Operand::Place(place) => {
                (self.argument(place, site, Some(false)), self.stability(place, false))
            }
            Operand::Borrow(mutable, place) => {
                (self.argument(place, site, Some(*mutable)), self.stability(place, true))
            }
            _ if self.is_active(operand) => {
                let sink = self.sink(operand, site)?;
                (Argument::Aggregate(self.operand_key(operand, site)?, sink), Stable::No)
            }
            _ => (Argument::Constant, Stable::No),
        })
    }

    /// Plans the function's result as a getter's, and gives whether it is one.
    pub(super) fn getter(&mut self) -> bool {
        let (block, site) = (&self.body.block, self.end_of(&self.body.block));
        let mut exits = block.statements.iter().flat_map(Statement::exits);
        let (place, written) = match &block.result {
            _ if exits.next().is_some() => return false,
            Operand::Place(place) => (place, false),
            Operand::Borrow(mutable, place) => (place, *mutable),
            _ => return false,
        };
        if self.roots_of(place.root) != [Root::Lent(self.body.parameters[0])] {
            return false;
        }
        let Some(path) = self.path_for(place, site, Some(written)) else { return false };
        let len = self.new_value(Recipe::Length, site, place.clone());
        let (mut values, mut saved) = (vec![len], Vec::new());
        for step in &path.steps {
            match step {
                PathStep::Part(..) => {}
                PathStep::Index(index) => values.extend(&index.values),
                PathStep::Range(start, end, limit) => {
                    values.extend(start.values.iter().chain(&end.values).chain(limit));
                }
                PathStep::Located(slot, index) => {
                    values.push(*index);
                    saved.push(*slot);
                }
                PathStep::Through(slot, _) => {
                    self.check(Check::Locates(*slot));
                    saved.push(*slot);
                }
            }
        }
        values.sort();
        values.dedup();
        let values: Vec<_> = values.into_iter().map(|value| (value, self.new_slot())).collect();
        for &(value, slot) in &values {
            self.tap(self.plan.values[value.0].site, self.store(value, slot));
        }
        self.tap(site, Tap::Pocket);
        self.act(Action::Move(Root::Seed.into(), Sink::Place(path.clone())));
        self.plan.getter = Some(Getter { path, len, values, saved });
        true
    }
}
