//! Which variables may depend on a differentiated input. The answer ignores the order of
//! statements, and errs towards "varied".

use std::collections::{HashMap, HashSet};

use super::items::{self, Part};
use crate::ir::*;
use crate::names;
use crate::source::File;

/// Marks the variables, and gives those whose values are called with varied arguments.
pub fn mark(body: &mut Body) -> HashSet<VarId> {
    let cells = declared_cells(body);
    let mut analysis = Analysis {
        parts: items::parts(body),
        variables: &mut body.variables,
        code: HashSet::new(),
        called: HashSet::new(),
        fresh: cells.clone(),
        cells,
        opened: HashSet::new(),
        changed: true,
    };
    for &parameter in &body.parameters {
        analysis.vary(parameter);
    }
    for (i, variable) in analysis.variables.0.iter_mut().enumerate() {
        if variable.ty.as_ref().is_some_and(names::has_float_cell) {
            analysis.cells.insert(VarId(i));
        }
        let declared = variable.ty.as_ref().filter(|_| variable.form.reference != Some(false));
        let says_mut =
            declared.is_some_and(|ty| crate::lower::count(quote::quote!(#ty), "mut") > 0);
        variable.holds_mut = says_mut || variable.form.reference == Some(true);
    }
    while std::mem::take(&mut analysis.changed) {
        analysis.block(&body.block);
        analysis.escape(&body.block.result);
    }
    analysis.called
}

/// Refuses the first thing that touches a varied value where it cannot be seen.
pub fn refuse_opaque(body: &Body) -> syn::Result<()> {
    let mut refusal = None;
    let varied = |id: &VarId| body.variables[*id].varied;
    body.block.walk(&mut |statement| {
        let message = match &statement.kind {
            StatementKind::Let(_, Op::Opaque(_, opaque))
            | StatementKind::Verbatim(_, Some(opaque))
                if opaque.names.iter().any(varied) =>
            {
                &*opaque.refusal
            }
            StatementKind::Assign(place, value) | StatementKind::Update(place, .., value)
                if matches!(body.variables[place.root].origin, Origin::Global(_))
                    && value.sources().iter().any(varied) =>
            {
                "a static cannot hold a derivative; pass the value as a `&mut` parameter, or \
                 wrap it in `stop_gradient`"
            }
            _ => return,
        };
        refusal.get_or_insert_with(|| syn::Error::new(statement.span, message));
    });
    refusal.map_or(Ok(()), Err)
}

/// The parameter of a closure argument that gets only constants if the method is std's.
pub fn constant_item(call: &Call, variables: &Variables) -> Option<VarId> {
    let (Callee::Method(receiver, name, _), Some(Operand::Closure(closure))) =
        (&call.callee, call.arguments.last())
    else {
        return None;
    };
    let item = closure.parameters.get(names::item_parameter(name)?)?;
    (!variables[receiver.place.root].varied).then_some(*item)
}

fn makes_cell(call: &Call) -> bool {
    matches!(&call.callee, Callee::Path(path) if names::makes_cell(path))
}

/// The variables that a constructor or a function of the file gives a value with a cell in it.
fn declared_cells(body: &Body) -> HashSet<VarId> {
    let (mut cells, mut file) = (HashSet::new(), None);
    body.block.walk(&mut |statement| {
        if let StatementKind::Let(
            target,
            Op::Construct(Construct { path, .. })
            | Op::Call(Call { callee: Callee::Path(path), .. }),
        ) = &statement.kind
        {
            let file = file.get_or_insert_with(|| File::of(names::last(&path.path)));
            let mut names = path.path.segments.iter().map(|segment| &segment.ident);
            cells.extend(names.any(|name| file.has_cell(name)).then_some(*target));
        }
    });
    cells
}

struct Analysis<'a> {
    variables: &'a mut Variables,
    parts: HashMap<VarId, Part>,
    /// Variables that may hold a closure or a function made in this body. If one is used with
    /// varied values it needs a derivative, even though it depends on nothing.
    code: HashSet<VarId>,
    called: HashSet<VarId>,
    /// Variables that may hold or point to a cell, which can be written through any of them. A cell
    /// that is missed here stays a constant, and refuses a derivative at run time.
    cells: HashSet<VarId>,
    /// Those that are a new cell, which nothing else points to.
    fresh: HashSet<VarId>,
    /// Those that are used as cells, or that such a variable comes from.
    opened: HashSet<VarId>,
    changed: bool,
}

impl Analysis<'_> {
    fn is_varied(&self, id: VarId) -> bool {
        self.variables[id].varied
    }

    fn vary(&mut self, id: VarId) {
        let variable = &mut self.variables[id];
        if !variable.varied && !variable.constant {
            (variable.varied, self.changed) = (true, true);
        }
    }

    /// `target` may be a mutable borrow of `lender`, so what is written to one reaches the other.
    fn lend(&mut self, lender: VarId, target: VarId) {
        if self.variables[target].form.reference == Some(false) {
            return;
        }
        self.changed |= !std::mem::replace(&mut self.variables[target].holds_mut, true);
        if self.is_varied(target) {
            self.vary(lender);
        }
    }

    /// The variables that can be written through `operand`.
    fn lenders(&self, operand: &Operand) -> Vec<VarId> {
        let lender = |leaf: &Operand| match leaf {
            Operand::Borrow(true, place) => Some(place.root),
            // What is read out of numbers is a copy; anything else may be a reborrow.
            Operand::Place(place) => {
                let root = &self.variables[place.root];
                (root.holds_mut && (place.steps.is_empty() || !root.form.numeric))
                    .then_some(place.root)
            }
            _ => None,
        };
        operand.leaves().into_iter().filter_map(lender).collect()
    }

    fn depend(&mut self, source: VarId, target: VarId) {
        if self.is_varied(source) {
            self.vary(target);
        }
    }

    /// `target` may hold `source`, or a part of it.
    fn carry(&mut self, source: VarId, target: VarId) {
        self.depend(source, target);
        if self.code.contains(&source) {
            self.changed |= self.code.insert(target);
            self.depend(target, source);
        }
        if self.cells.contains(&source) && !self.variables[target].constant {
            self.changed |= self.cells.insert(target);
            if !self.fresh.contains(&source) {
                self.depend(target, source);
            }
        }
    }

    /// The same, where a cell in `target` can only be one in `source`.
    fn hand_over(&mut self, source: VarId, target: VarId) {
        if self.opened.contains(&target) {
            self.open(source);
        }
        self.carry(source, target);
    }

    fn open(&mut self, id: VarId) {
        self.changed |= self.cells.insert(id) | self.opened.insert(id);
    }

    fn flow(&mut self, operand: &Operand, target: VarId) {
        self.operand(operand, None);
        operand.sources().into_iter().for_each(|source| self.hand_over(source, target));
        self.lenders(operand).into_iter().for_each(|lender| self.lend(lender, target));
        if let Some(source) = operand.variable().filter(|_| self.called.contains(&target)) {
            self.call_value(source);
        }
    }

    fn call_value(&mut self, id: VarId) {
        self.changed |= self.called.insert(id);
        self.vary(id);
    }

    /// The operand goes where it may be called with varied arguments.
    fn escape(&mut self, operand: &Operand) {
        self.operand(operand, None);
        for source in operand.sources() {
            if self.code.contains(&source) {
                self.vary(source);
            }
        }
    }

    fn operand(&mut self, operand: &Operand, constant_item: Option<VarId>) {
        for leaf in operand.leaves() {
            match leaf {
                Operand::Function(id, _) => self.changed |= self.code.insert(*id),
                Operand::Closure(closure) => self.closure(closure, constant_item),
                _ => {}
            }
        }
    }

    fn closure(&mut self, closure: &Closure, constant_item: Option<VarId>) {
        self.changed |= self.code.insert(closure.id);
        if !self.is_varied(closure.id) {
            let mentions = closure.body.mentions();
            mentions.into_iter().for_each(|mention| self.depend(mention, closure.id));
            // Nothing inside has been varied, so there is nothing to follow yet.
            if !self.is_varied(closure.id) {
                return;
            }
        }
        for &parameter in &closure.parameters {
            if Some(parameter) != constant_item {
                let variable = &mut self.variables[parameter];
                variable.holds_mut |= variable.ty.is_none();
                self.vary(parameter);
            }
        }
        self.block(&closure.body);
        self.escape(&closure.body.result);
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn pattern(&mut self, pattern: &Pattern, place: &Place) {
        for binding in pattern.shape.bindings() {
            let part = self.parts.get(&binding);
            for source in part.map_or(vec![place.root], |part| part.sources.clone()) {
                self.hand_over(source, binding);
            }
            if self.variables[place.root].holds_mut || pattern.by_reference == Some(true) {
                self.lend(place.root, binding);
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        statement.blocks().into_iter().for_each(|block| self.block(block));
        match &statement.kind {
            StatementKind::Let(target, op) => self.op(statement, op, *target),
            StatementKind::Bind(pattern, place, _) => self.pattern(pattern, place),
            StatementKind::Assign(place, value) | StatementKind::Update(place, .., value) => {
                self.flow(value, place.root);
            }
            StatementKind::Jump(Jump::Break(target, value)) => self.flow(value, *target),
            StatementKind::Jump(Jump::Return(value)) => self.escape(value),
            _ => {}
        }
    }

    fn op(&mut self, statement: &Statement, op: &Op, target: VarId) {
        match op {
            Op::Negate(a) | Op::Cast(a, _) => self.depend(*a, target),
            Op::Binary(_, a, b) => [a, b].into_iter().for_each(|&input| self.depend(input, target)),
            Op::Call(call) => self.call(call, target),
            Op::Plain(_, names) => self.expose_cells(names),
            Op::For(item, Iterable::Value(values), _) => self.flow(values, *item),
            Op::Construct(Construct { base, .. }) => {
                statement.operands().into_iter().for_each(|field| self.flow(field, target));
                base.iter().for_each(|base| self.carry(base.root, target));
            }
            Op::Use(value) | Op::Repeat(value, _) | Op::Try(value) => self.flow(value, target),
            Op::Block(..) | Op::If(..) | Op::Match(..) => {
                if let Op::Match(place, arms) = op {
                    arms.iter().for_each(|arm| self.pattern(&arm.pattern, place));
                    arms.iter()
                        .flat_map(|arm| &arm.guard)
                        .for_each(|guard| self.expose_cells(&guard.1));
                }
                statement.blocks().into_iter().for_each(|block| self.flow(&block.result, target));
            }
            _ => {}
        }
    }

    /// Code that is left as written may put a varied value in a cell. A varied cell notices that.
    fn expose_cells(&mut self, names: &[VarId]) {
        if names.iter().any(|&name| self.is_varied(name)) {
            let cells: Vec<_> = names.iter().filter(|name| self.cells.contains(name)).collect();
            cells.into_iter().for_each(|&cell| self.vary(cell));
        }
    }

    /// Notes the cell that a call makes or writes. Gives whether it only reads one.
    fn find_cells(&mut self, call: &Call, target: VarId) -> bool {
        let (arity, mut is_new) = (call.arguments.len(), makes_cell(call));
        for closure in call.arguments.iter().flat_map(Operand::closures) {
            closure.body.walk(&mut |statement| {
                if let StatementKind::Let(_, Op::Call(call)) = &statement.kind {
                    is_new |= makes_cell(call);
                }
            });
        }
        if is_new {
            self.fresh.insert(target);
            self.changed |= self.cells.insert(target);
        }
        match &call.callee {
            Callee::Method(receiver, name, _) if names::writes_cell(name, arity) => {
                let root = receiver.place.root;
                if name == "borrow_mut" {
                    self.open(root);
                } else if !self.variables[root].mutable {
                    self.changed |= self.cells.insert(root);
                }
            }
            Callee::Method(receiver, name, _) => {
                let items = call.arguments.iter().flat_map(Operand::closures);
                let mut parts = items.flat_map(|closure| &closure.parameters).chain([&target]);
                if name == "borrow" && arity == 0 || parts.any(|part| self.opened.contains(part)) {
                    self.open(receiver.place.root);
                }
                return names::reads_cell(name, arity);
            }
            _ => {}
        }
        false
    }

    fn call(&mut self, call: &Call, target: VarId) {
        let reads_cell = self.find_cells(call, target);
        if matches!(&call.callee, Callee::Method(_, name, _) if names::is_collective(name)) {
            self.changed |= self.called.insert(target);
        }
        let item = constant_item(call, self.variables);
        call.arguments.iter().for_each(|argument| self.operand(argument, item));
        let callee = call.callee.place().map(|place| place.root);
        let inputs: Vec<_> =
            call.arguments.iter().flat_map(Operand::sources).chain(callee).collect();
        let mut lenders: Vec<_> = call.arguments.iter().flat_map(|a| self.lenders(a)).collect();
        if let Callee::Method(receiver, name, _) = &call.callee
            && self.variables[receiver.place.root].writable()
            && (call.discarded || !names::is_reader(name, call.arguments.len()))
        {
            lenders.push(receiver.place.root);
        }
        lenders.iter().for_each(|&lender| self.lend(lender, target));
        // The result may hold code that was passed in a variable; a literal closure is used up.
        let literals: Vec<_> =
            call.arguments.iter().filter(|a| a.has_code()).flat_map(Operand::sources).collect();
        let is_value = matches!(call.callee, Callee::Value(_));
        for &input in &inputs {
            if reads_cell {
                self.depend(input, target);
            } else if !(literals.contains(&input) || is_value && Some(input) == callee) {
                self.carry(input, target);
            }
        }
        if !self.called.contains(&target) && !inputs.iter().any(|&input| self.is_varied(input)) {
            return;
        }
        self.vary(target);
        lenders.into_iter().for_each(|lender| self.vary(lender));
        for input in inputs {
            if is_value && Some(input) == callee {
                self.call_value(input);
            } else if self.code.contains(&input) || self.cells.contains(&input) {
                self.vary(input);
            }
        }
    }
}
