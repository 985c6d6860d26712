//! The IR as text, for the snapshot tests. A `'` marks what is active.

use std::fmt::Write;

use quote::ToTokens;

use super::*;

fn text(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string()
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

impl Body {
    pub fn print(&self) -> String {
        let parameters = list(self.parameters.iter().map(|&id| self.name(id)));
        format!("fn({parameters}) {}", self.block(&self.block))
    }

    pub fn name(&self, id: VarId) -> String {
        let variable = &self.variables[id];
        let name = match &variable.origin {
            Origin::Named(name) | Origin::Capture(name) => name.to_string(),
            Origin::Global(path) => text(path),
            Origin::Temporary => format!("%{}", id.0),
        };
        if variable.active { name + "'" } else { name }
    }

    pub fn place(&self, place: &Place) -> String {
        let bound = |bound: &Option<VarId>| bound.map(|id| self.name(id)).unwrap_or_default();
        place.steps.iter().fold(self.name(place.root), |base, step| match step {
            Step::Field(member) => format!("{base}.{}", text(member)),
            Step::Deref => format!("(*{base})"),
            Step::Index(index) => format!("{base}[{}]", self.name(*index)),
            Step::Range(start, end, false) => format!("{base}[{}..{}]", bound(start), bound(end)),
            Step::Range(start, end, true) => format!("{base}[{}..={}]", bound(start), bound(end)),
        })
    }

    fn block(&self, block: &Block) -> String {
        let mut lines: Vec<_> = block.statements.iter().map(|line| self.statement(line)).collect();
        if !matches!(block.result, Operand::Unit) {
            lines.push(self.operand(&block.result));
        }
        let mut printed = "{\n".to_owned();
        for line in lines.iter().flat_map(|line| line.lines()) {
            writeln!(printed, "  {line}").unwrap();
        }
        printed + "}"
    }

    fn operands<'a>(&self, operands: impl IntoIterator<Item = &'a Operand>) -> String {
        list(operands.into_iter().map(|operand| self.operand(operand)))
    }

    fn operand(&self, operand: &Operand) -> String {
        match operand {
            Operand::Unit => "()".to_owned(),
            Operand::Never => "!".to_owned(),
            Operand::Place(place) => self.place(place),
            Operand::Borrow(false, place) => format!("&{}", self.place(place)),
            Operand::Borrow(true, place) => format!("&mut {}", self.place(place)),
            Operand::Aggregate(Aggregate::Wrapper(path), parts) => {
                format!("{}({})", text(path), self.operands(parts))
            }
            Operand::Aggregate(Aggregate::Tuple, parts) => format!("({})", self.operands(parts)),
            Operand::Aggregate(_, parts) => format!("[{}]", self.operands(parts)),
            Operand::Function(_, path) => text(path),
            Operand::Closure(closure) => {
                let parameters = list(closure.parameters.iter().map(|&id| self.name(id)));
                format!("|{parameters}| {}", self.block(&closure.body))
            }
        }
    }

    fn statement(&self, statement: &Statement) -> String {
        match &statement.kind {
            StatementKind::Let(target, op) => {
                format!("{} = {}", self.name(*target), self.op(statement, op))
            }
            StatementKind::Declare(id) => format!("declare {}", self.name(*id)),
            StatementKind::Bind(pattern, place, otherwise) => {
                let otherwise =
                    otherwise.iter().map(|block| format!(" else {}", self.block(block)));
                format!("let {} = {}{}", text(&pattern.source), self.place(place), list(otherwise))
            }
            StatementKind::Assign(place, value) => {
                format!("{} := {}", self.place(place), self.operand(value))
            }
            StatementKind::Update(place, _, op, value) => {
                format!("{} {} {}", self.place(place), text(op), self.operand(value))
            }
            StatementKind::Jump(Jump::Break(target, value)) => {
                format!("break {} {}", self.name(*target), self.operand(value))
            }
            StatementKind::Jump(Jump::Continue(target)) => {
                format!("continue {}", self.name(*target))
            }
            StatementKind::Jump(Jump::Return(value)) => format!("return {}", self.operand(value)),
            StatementKind::Verbatim(tokens, _) => format!("`{tokens}`"),
        }
    }

    fn op(&self, statement: &Statement, op: &Op) -> String {
        let uses = list(statement.uses().into_iter().map(|id| self.name(id)));
        let operands = self.operands(statement.operands());
        let head = match op {
            Op::Use(_) => operands,
            Op::Literal(literal) => text(literal),
            Op::Plain(tokens, _) | Op::Opaque(tokens, _) => format!("`{tokens}`"),
            Op::Negate(_) => format!("Neg({uses})"),
            Op::Binary(op, ..) => format!("{op:?}({uses})"),
            Op::Cast(_, ty) => format!("{uses} as {}", text(ty)),
            Op::Observe(observation) => format!(
                "observe({})",
                list(observation.places.iter().map(|place| self.place(place)))
            ),
            Op::Call(call) => match &call.callee {
                Callee::Path(path) => format!("{}({operands})", text(path)),
                Callee::Method(receiver, name, _) => {
                    format!("{}.{name}({operands})", self.place(&receiver.place))
                }
                Callee::Value(place) => format!("({})({operands})", self.place(place)),
            },
            Op::Construct(construct) => format!("{} {{ {operands} }}", text(&construct.path)),
            Op::Repeat(..) => format!("repeat({uses})"),
            Op::Try(_) => format!("{operands}?"),
            Op::Block(..) => "block".to_owned(),
            Op::If(..) => format!("if {uses}"),
            Op::Match(place, arms) => format!(
                "match {} to {}",
                self.place(place),
                list(arms.iter().map(|arm| text(&arm.pattern.source)))
            ),
            Op::Loop(_) => "loop".to_owned(),
            Op::For(item, ..) => format!("for {} over {uses}", self.name(*item)),
            Op::Macro(path, _) => format!("{}!", text(path)),
        };
        statement
            .blocks()
            .into_iter()
            .fold(head, |head, block| format!("{head} {}", self.block(block)))
    }
}
