//! Enums, `Option` and `Result`.

use super::place::{ampersand, suffix};
use super::scope::Type;
use super::{Generator, Returns};

impl Generator {
    fn optional(&mut self) -> String {
        self.released(|g| {
            let found = match g.dice.below(5) {
                0 | 1 => g.named(false, Type::Optional),
                2 => {
                    g.sequence(false, 0).map(|s| format!("{}.get({}).copied()", s.text, g.index(5)))
                }
                3 => Some(format!("checked({}).ok()", g.leaf())),
                _ => None,
            };
            found.unwrap_or_else(|| format!("root({})", g.float()))
        })
    }

    fn shape(&mut self) -> String {
        match self.dice.below(7) {
            0 => "Shape::Dot".to_owned(),
            1 | 2 => format!("Shape::Line({})", self.float()),
            3 | 4 => format!("Shape::Rect {{ width: {}, height: {} }}", self.leaf(), self.leaf()),
            _ => format!("Shape::Maybe(Some(({}, {})))", self.leaf(), self.leaf()),
        }
    }

    /// Declares an enum, or overwrites one with what may be another variant.
    pub fn let_sum(&mut self) -> Option<String> {
        let (ty, value) = if self.dice.one_in(3) {
            (Type::Optional, self.optional())
        } else {
            let condition = self.condition();
            (
                Type::Shape,
                format!("if {condition} {{ {} }} else {{ {} }}", self.shape(), self.shape()),
            )
        };
        Some(match self.named(true, ty) {
            Some(name) => format!("{name} = {value};\n"),
            None => self.bind("e", ty, &value),
        })
    }

    pub fn unwrapped(&mut self) -> Option<String> {
        Some(match self.dice.below(4) {
            0 => format!("area(&{})", self.named(false, Type::Shape)?),
            1 => format!("{}.unwrap_or({})", self.optional(), self.leaf()),
            2 => format!("{}.take().unwrap_or(0.7)", self.named(true, Type::Optional)?),
            _ => format!("{}.map_or(0.4, {})", self.optional(), self.float_closure()),
        })
    }

    pub fn question_mark(&mut self) -> Option<String> {
        let value = match self.returns? {
            Returns::Float => return None,
            Returns::Option => format!("{}?", self.optional()),
            Returns::Result => format!("checked({})?", self.float()),
        };
        Some(self.keep(&value))
    }

    pub fn matching(&mut self) -> Option<String> {
        let (write, form) = (self.dice.one_in(2), self.dice.below(8));
        let (a, b) = (self.fresh("p"), self.fresh("p"));
        let (one, both) = ([a.as_str()], [a.as_str(), b.as_str()]);
        let reference = (Type::FloatRef, write);
        let copy = (Type::Float, false);
        Some(match form {
            0 | 1 | 6 | 7 => {
                let by_value = !write && self.dice.one_in(2);
                let (shape, binding) = match by_value {
                    true => (self.named(false, Type::Shape)?, copy),
                    false => (
                        format!("{}{}", ampersand(write), self.named(write, Type::Shape)?),
                        reference,
                    ),
                };
                let guard = format!("{}{a} > 0.2", if by_value { "" } else { "*" });
                let (line, pair) = (self.arm(&one, binding), self.arm(&both, binding));
                format!(
                    "match {shape} {{\nShape::Line({a}) if {guard} => {line}\
                     Shape::Rect {{ width: {a}, height: {b} }} | Shape::Maybe(Some(({b}, {a}))) \
                     => {pair}_ => {{}}\n}}\n"
                )
            }
            2 => {
                let option = self.named(write, Type::Optional)?;
                format!(
                    "if let Some({a}) = {}{option} {}",
                    ampersand(write),
                    self.arm(&one, reference)
                )
            }
            3 => {
                let (text, suffix) = (self.sequence(write, 0)?.text, suffix(write));
                let entry = match self.dice.pick(&["first", "last", "get"]) {
                    "get" => format!("{text}.get{suffix}({})", self.index(5)),
                    end => format!("{text}.{end}{suffix}()"),
                };
                format!("if let Some({a}) = {entry} {}", self.arm(&one, reference))
            }
            4 => {
                let slice = format!("{}{}[..]", ampersand(write), self.sequence(write, 0)?.text);
                format!("if let [{a}, .., {b}] = {slice} {}", self.arm(&both, reference))
            }
            _ => {
                let pair = format!("({}, checked({}))", self.optional(), self.leaf());
                let (first, second) = (self.arm(&both, copy), self.arm(&one, copy));
                format!(
                    "match {pair} {{\n(Some({a}), Ok({b})) => {first}\
                     (_, Err({a}) | Ok({a})) => {second}}}\n"
                )
            }
        })
    }

    fn arm(&mut self, names: &[&str], (ty, writable): (Type, bool)) -> String {
        let mark = self.scope.mark();
        for name in names {
            self.scope.declare(name, ty, writable, &[]);
        }
        let body = self.block();
        self.scope.close(mark);
        format!("{{\n{body}}}\n")
    }
}
