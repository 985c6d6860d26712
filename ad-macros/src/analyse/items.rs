//! Where the parts of a tuple or of an iterator's item come from. An index of `enumerate` depends
//! on nothing, and each side of a `zip` on that side alone.

use std::collections::{HashMap, HashSet};

use syn::Member;

use crate::ir::*;
use crate::names::{self, is_one_of};
use crate::std_functions::std_function;

/// Adaptors that pass their items on as they are.
const TRANSPARENT: &str = "rev skip take step_by filter take_while skip_while into_iter peekable";

/// More methods whose closure gets an item, or a reference to one.
const VISITORS: &str = "take_while skip_while map_while find find_map position inspect partition
    min_by_key max_by_key try_for_each";

#[derive(Clone)]
enum Item {
    From(Vec<VarId>),
    Tuple(Vec<Item>),
}

impl Item {
    fn of(value: &Operand) -> Self {
        match value {
            Operand::Aggregate(Aggregate::Tuple, parts) => {
                Item::Tuple(parts.iter().map(Item::of).collect())
            }
            _ => Item::From(value.sources()),
        }
    }

    fn sources(&self) -> Vec<VarId> {
        match self {
            Item::From(sources) => sources.clone(),
            Item::Tuple(sides) => sides.iter().flat_map(Item::sources).collect(),
        }
    }
}

/// A binding that is a part of an item.
pub struct Part {
    pub sources: Vec<VarId>,
    /// The results of the calls that were taken to be std's.
    calls: Vec<VarId>,
}

pub fn parts(body: &Body) -> HashMap<VarId, Part> {
    let mut chains = Chains { variables: &body.variables, definitions: HashMap::new() };
    body.block.walk(&mut |statement| {
        if let StatementKind::Let(target, op) = &statement.kind {
            chains.definitions.insert(*target, op);
        }
    });
    let (mut items, mut parts) = (HashMap::new(), HashMap::new());
    body.block.walk(&mut |statement| match &statement.kind {
        StatementKind::Let(_, Op::Match(place, arms)) if place.steps.is_empty() => {
            if let Some(item) = chains.tuple(place.root) {
                arms.iter().for_each(|arm| assign(&arm.pattern.shape, &item, &[], &mut parts));
            }
        }
        StatementKind::Let(target, op) => items.extend(chains.item_variable(*target, op)),
        StatementKind::Bind(pattern, place, _) if place.steps.is_empty() => {
            if let Some((item, calls)) = items.get(&place.root) {
                assign(&pattern.shape, item, calls, &mut parts);
            } else if let Some(item) = chains.tuple(place.root) {
                assign(&pattern.shape, &item, &[], &mut parts);
            }
        }
        _ => {}
    });
    parts
}

/// Has each call checked to be std's, if a binding is constant because it was taken to be.
pub fn note_assumptions(body: &mut Body) {
    let constant = parts(body).into_iter().filter(|(id, _)| !body.variables[*id].varied);
    let calls: HashSet<_> = constant.flat_map(|(_, part)| part.calls).collect();
    body.block.walk_blocks_mut(&mut |block| {
        for statement in &mut block.statements {
            if let StatementKind::Let(target, Op::Call(call)) = &mut statement.kind {
                call.assumes_std |= calls.contains(target);
            }
        }
    });
}

fn assign(shape: &Shape, item: &Item, calls: &[VarId], parts: &mut HashMap<VarId, Part>) {
    if let (Shape::Fields(None, fields), Item::Tuple(sides)) = (shape, item) {
        for (member, field) in fields {
            if let Member::Unnamed(position) = member
                && let Some(side) = sides.get(position.index as usize)
            {
                assign(field, side, calls, parts);
            }
        }
        return;
    }
    let part = |id| (id, Part { sources: item.sources(), calls: calls.to_vec() });
    parts.extend(shape.bindings().into_iter().map(part));
}

struct Chains<'a> {
    variables: &'a Variables,
    definitions: HashMap<VarId, &'a Op>,
}

impl Chains<'_> {
    /// The variable to which this operation gives a chain's items.
    fn item_variable(&self, target: VarId, op: &Op) -> Option<(VarId, (Item, Vec<VarId>))> {
        let (variable, chain, mut calls) = match op {
            Op::For(item, Iterable::Value(values), _) => (*item, values.variable()?, Vec::new()),
            Op::Call(Call { callee: Callee::Method(receiver, name, _), arguments, .. }) => {
                let Operand::Closure(closure) = arguments.last()? else { return None };
                let position =
                    names::item_parameter(name).or(is_one_of(VISITORS, name).then_some(0))?;
                let chain = receiver.place.steps.is_empty().then_some(receiver.place.root)?;
                (*closure.parameters.get(position)?, chain, vec![target])
            }
            _ => return None,
        };
        let item = self.item(chain, &mut calls)?;
        (!self.variables[variable].mutable).then_some((variable, (item, calls)))
    }

    /// The parts of a tuple that is made only to be matched.
    fn tuple(&self, id: VarId) -> Option<Item> {
        match self.definitions.get(&id).filter(|_| self.variables[id].is_temporary())? {
            Op::Use(value @ Operand::Aggregate(Aggregate::Tuple, _))
            | Op::Block(
                BlockKind::Scope,
                Block { result: value @ Operand::Aggregate(Aggregate::Tuple, _), .. },
            ) => Some(Item::of(value)),
            _ => None,
        }
    }

    /// The operation that gave a variable its only value, with that operation's result.
    fn definition(&self, id: VarId) -> Option<(VarId, &Op)> {
        match self.definitions.get(&id).filter(|_| !self.variables[id].mutable)? {
            Op::Use(value) | Op::Block(BlockKind::Scope, Block { result: value, .. }) => {
                self.definition(value.variable()?)
            }
            op => Some((id, op)),
        }
    }

    fn item(&self, chain: VarId, calls: &mut Vec<VarId>) -> Option<Item> {
        let (result, Op::Call(call)) = self.definition(chain)? else { return None };
        if let (Callee::Path(path), [a, b]) = (&call.callee, &call.arguments[..])
            && std_function(&path.path).is_some_and(|function| function == "iter_zip")
        {
            calls.push(result);
            return Some(Item::Tuple(vec![self.side(a, calls), self.side(b, calls)]));
        }
        let Callee::Method(Receiver { place, path: None, .. }, name, _) = &call.callee else {
            return None;
        };
        // A method of a variable, or of a new value, may well be the user's.
        let is_iterator = match self.definition(place.root)?.1 {
            Op::Call(Call { callee: Callee::Path(path), .. }) => std_function(&path.path).is_some(),
            op => matches!(op, Op::Call(Call { callee: Callee::Method(..), .. }) | Op::Observe(_)),
        };
        let receiver = (is_iterator && place.steps.is_empty()).then_some(place.root)?;
        let item = match &call.arguments[..] {
            [] if name == "enumerate" => {
                Item::Tuple(vec![Item::From(Vec::new()), self.side(&receiver.into(), calls)])
            }
            [other] if name == "zip" => {
                Item::Tuple(vec![self.side(&receiver.into(), calls), self.side(other, calls)])
            }
            _ if is_one_of(TRANSPARENT, name) => self.item(receiver, calls)?,
            _ => return None,
        };
        calls.push(result);
        Some(item)
    }

    fn side(&self, side: &Operand, calls: &mut Vec<VarId>) -> Item {
        let item = side.variable().and_then(|chain| self.item(chain, calls));
        item.unwrap_or_else(|| Item::From(side.sources()))
    }
}
