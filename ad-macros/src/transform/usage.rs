//! What a variable is used for, which tells what it is likely to be.

use std::collections::{HashMap, HashSet};

use crate::ir::*;
use crate::names;

#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    /// It is the value of this variable.
    Becomes(VarId),
    /// With the call's result.
    Receiver(&'a syn::Ident, usize, VarId),
    /// With the method's name, if it is one.
    Argument(Option<&'a syn::Ident>),
    Iterated,
    Matched,
    /// A part of it is used, or it is borrowed.
    Entered,
}

pub(super) struct Usage<'a> {
    roles: HashMap<VarId, Vec<Role<'a>>>,
    mentions: HashMap<VarId, usize>,
    arrays: HashSet<VarId>,
}

impl<'a> Usage<'a> {
    pub(super) fn new(body: &'a Body, returns_borrow: bool) -> Self {
        let mut usage =
            Self { roles: HashMap::new(), mentions: HashMap::new(), arrays: HashSet::new() };
        body.block.walk(&mut |statement| usage.statement(statement));
        usage.result(&body.block);
        if returns_borrow {
            usage.note(&body.block.result, Role::Entered);
        }
        usage
    }

    fn note(&mut self, operand: &Operand, role: Role<'a>) {
        if let Some(id) = operand.variable() {
            self.roles.entry(id).or_default().push(role);
        }
    }

    fn entered<'p>(&mut self, operands: &[&'p Operand], places: impl Iterator<Item = &'p Place>) {
        let borrowed = operands.iter().flat_map(|operand| operand.leaves());
        let borrowed = borrowed.filter(|leaf| matches!(leaf, Operand::Borrow(..)));
        for place in
            places.filter(|place| !place.steps.is_empty()).chain(borrowed.flat_map(Operand::places))
        {
            self.note(&place.root.into(), Role::Entered);
        }
    }

    fn count(&mut self, used: Vec<VarId>) {
        for id in used {
            *self.mentions.entry(id).or_default() += 1;
        }
    }

    fn result(&mut self, block: &Block) {
        self.count(block.result.sources());
        // A closure that is itself a result is no statement's.
        block.result.closures().into_iter().for_each(|closure| self.result(&closure.body));
        self.entered(&[&block.result], block.result.places().into_iter());
    }

    fn statement(&mut self, statement: &'a Statement) {
        // `uses` lists the variable of an operand twice.
        let mut used = statement.uses();
        for place in statement.operands().into_iter().flat_map(Operand::places) {
            used.iter().position(|&id| id == place.root).map(|twice| used.swap_remove(twice));
        }
        self.count(used);
        self.entered(&statement.operands(), statement.places().into_iter());
        let closures = statement.closures().into_iter().map(|closure| &closure.body);
        closures.chain(statement.blocks()).for_each(|block| self.result(block));
        match &statement.kind {
            StatementKind::Bind(_, place, _) | StatementKind::Let(_, Op::Match(place, _)) => {
                self.note(&Operand::Place(place.clone()), Role::Matched);
            }
            StatementKind::Let(_, Op::Try(value)) => self.note(value, Role::Entered),
            StatementKind::Let(target, Op::Use(Operand::Aggregate(Aggregate::Array, _))) => {
                self.arrays.insert(*target);
            }
            StatementKind::Let(target, Op::Use(value))
            | StatementKind::Let(
                target,
                Op::Block(BlockKind::Scope, Block { result: value, .. }),
            ) => {
                self.note(value, Role::Becomes(*target));
            }
            StatementKind::Let(_, Op::For(_, Iterable::Value(values), _)) => {
                self.note(values, Role::Iterated);
            }
            StatementKind::Let(target, Op::Call(call)) => {
                let mut method = None;
                if let Callee::Method(receiver, name, _) = &call.callee {
                    let role = Role::Receiver(name, call.arguments.len(), *target);
                    self.note(&Operand::Place(receiver.place.clone()), role);
                    method = Some(name);
                }
                call.arguments.iter().for_each(|value| self.note(value, Role::Argument(method)));
            }
            _ => {}
        }
    }

    /// Whether it is an array literal.
    pub(super) fn is_array(&self, id: VarId) -> bool {
        self.arrays.contains(&id)
    }

    pub(super) fn is_used_once(&self, id: VarId) -> bool {
        self.mentions.get(&id) == Some(&1)
    }

    /// Whether the variable, or one that it becomes, has such a role.
    fn any(&self, id: VarId, holds: &impl Fn(Role<'a>) -> bool) -> bool {
        self.roles.get(&id).into_iter().flatten().any(|&role| match role {
            Role::Becomes(target) => self.any(target, holds),
            role => holds(role),
        })
    }

    /// Whether it is used as only a reference or a compound value is.
    pub(super) fn may_be_borrow(&self, id: VarId) -> bool {
        self.any(id, &|role| match role {
            Role::Receiver(name, arguments, _) => !names::is_float_method(name, arguments),
            _ => true,
        })
    }

    /// Whether a pattern takes it apart, and that is all.
    pub(super) fn is_only_matched(&self, id: VarId) -> bool {
        let is_matched = matches!(self.roles.get(&id).map(Vec::as_slice), Some([Role::Matched]));
        self.is_used_once(id) && is_matched
    }

    /// Whether it is used as only an iterator is, and not as an array or an `Option` may be.
    pub(super) fn is_iterator(&self, id: VarId) -> bool {
        self.any(id, &|role| match role {
            Role::Iterated => true,
            Role::Argument(method) => {
                method.is_some_and(|name| names::is_one_of("zip chain extend", name))
            }
            Role::Receiver(name, _, result) if super::stream::is_adaptor(name) => {
                self.is_iterator(result)
            }
            Role::Receiver(name, ..) => super::consume::is_consumer(name),
            _ => false,
        })
    }
}
