//! Closures: as arguments, and in variables.

use super::Generator;
use super::scope::{Access, Capture, Type};

impl Generator {
    /// The text that `write` gives inside a closure, and what that captures.
    fn enclosed(
        &mut self,
        capture: Capture,
        write: impl FnOnce(&mut Self) -> String,
    ) -> (String, Vec<Access>) {
        let outer = (std::mem::take(&mut self.labels), self.returns.take());
        self.scope.open_repeat(capture);
        let text = write(self);
        (self.labels, self.returns) = outer;
        (text, self.scope.close_repeat())
    }

    /// A closure literal, whose captures stay borrowed until the caller releases them.
    pub fn closure(&mut self, capture: Capture, write: impl FnOnce(&mut Self) -> String) -> String {
        let (text, captures) = self.enclosed(capture, write);
        captures.into_iter().for_each(|access| self.scope.hold(access));
        text
    }

    pub fn parameter(&mut self, ty: Type) -> String {
        let name = self.fresh("p");
        self.scope.declare(&name, ty, false, &[]);
        name
    }

    /// A closure's body of type `f64`, at times with effects.
    pub fn closure_body(&mut self, effects: bool) -> String {
        let before = if effects { self.statements(1) + &self.store() } else { String::new() };
        let value = self.product();
        if before.is_empty() { value } else { format!("{{\n{before}{value}\n}}") }
    }

    pub fn float_closure(&mut self) -> String {
        let effects = self.dice.one_in(3);
        self.closure(Capture::Write, |g| g.float_to_float("", effects))
    }

    fn float_to_float(&mut self, annotation: &str, effects: bool) -> String {
        format!("|{}{annotation}| {}", self.parameter(Type::Float), self.closure_body(effects))
    }

    pub fn let_closure(&mut self) -> Option<String> {
        let capture = self.dice.pick(&[Capture::Read, Capture::Write, Capture::Copy]);
        let (mark, effects) = (self.scope.mark(), capture != Capture::Read && !self.dice.one_in(3));
        let (text, captures) = self.enclosed(capture, |g| g.float_to_float(": f64", effects));
        let changes = captures.iter().any(|access| access.write);
        let (keyword, loans) = if capture == Capture::Copy {
            ("move ", self.scope.loans_of(&captures))
        } else {
            captures.into_iter().for_each(|access| self.scope.hold(access));
            ("", self.scope.release(mark))
        };
        let name = self.fresh("f");
        self.scope.declare(&name, Type::Closure, changes, &loans);
        let used = self.released(Self::closure_call).map(|call| self.keep(&call));
        let binding = if changes { "mut " } else { "" };
        Some(format!("let {binding}{name} = {keyword}{text};\n{}", used.unwrap_or_default()))
    }

    pub fn closure_call(&mut self) -> Option<String> {
        let variables = &self.scope.variables;
        let callable = |&access: &Access| {
            variables[access.variable].ty == Type::Closure && self.scope.allows(access)
        };
        let calls = variables.iter().enumerate();
        let calls = calls.map(|(variable, found)| Access { variable, write: found.writable });
        let calls: Vec<_> = calls.filter(callable).collect();
        if calls.is_empty() || self.dice.one_in(6) {
            let (helper, closure) = match self.dice.one_in(2) {
                true => ("twice", self.closure(Capture::Read, |g| g.float_to_float("", false))),
                false => ("repeat", self.float_closure()),
            };
            return Some(format!("{helper}({closure}, {})", self.leaf()));
        }
        let access = self.dice.pick(&calls);
        self.scope.hold(access);
        let (name, argument) = (self.scope.variables[access.variable].name.clone(), self.leaf());
        Some(match self.dice.one_in(3) {
            true if access.write => format!("repeat(&mut {name}, {argument})"),
            true => format!("twice(&{name}, {argument})"),
            false => format!("{name}({argument})"),
        })
    }

    pub fn let_mapped_array(&mut self) -> Option<String> {
        let value = if self.dice.one_in(2) {
            format!("{}.map({})", self.array(), self.float_closure())
        } else {
            let effects = self.dice.one_in(3);
            let entry = self.closure(Capture::Write, |g| {
                format!("|{}| {}", g.parameter(Type::Index), g.closure_body(effects))
            });
            format!("std::array::from_fn({entry})")
        };
        let name = self.fresh("a");
        self.scope.declare(&name, Type::Array, true, &[]);
        Some(format!("let mut {name}: [f64; 3] = {value};\n"))
    }
}
