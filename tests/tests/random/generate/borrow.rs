//! References that are kept in variables.

use super::Generator;
use super::place::{ampersand, suffix};
use super::scope::Type;

impl Generator {
    pub fn let_reference(&mut self) -> Option<String> {
        let (mark, write) = (self.scope.mark(), !self.dice.one_in(3));
        let (borrow, suffix) = (ampersand(write), suffix(write));
        let (a, b) = (self.fresh("r"), self.fresh("r"));
        let both = format!("({a}, {b})");
        let (pattern, value, types) = match self.dice.below(9) {
            0 | 1 => (a.clone(), format!("{borrow}{}", self.place(write)?), vec![Type::FloatRef]),
            2 => {
                let condition = self.condition();
                let (first, second) = (self.place(write)?, self.place(write)?);
                let value = match write || self.dice.one_in(2) {
                    true => {
                        format!("if {condition} {{ {borrow}{first} }} else {{ {borrow}{second} }}")
                    }
                    false => format!("larger(&{first}, &{second})"),
                };
                (a.clone(), value, vec![Type::FloatRef])
            }
            3 | 4 => {
                let whole = self.sequence(write, 2)?;
                let at = 1 + self.dice.below(whole.least - 1);
                let value = format!("{}.split_at{suffix}({at})", whole.text);
                (both, value, vec![Type::Slice(at), Type::Slice(whole.least - at)])
            }
            5 => {
                let (whole, end) = (self.sequence(write, 2)?, self.dice.pick(&["first", "last"]));
                let value = format!("{}.split_{end}{suffix}().unwrap()", whole.text);
                (both, value, vec![Type::FloatRef, Type::Slice(whole.least - 1)])
            }
            6 => {
                let value = format!("{borrow}{}", self.named(write, Type::Body)?);
                let pattern = format!("Body {{ mass: {a}, pos: [_, {b}, _] }}");
                (pattern, value, vec![Type::FloatRef; 2])
            }
            _ => {
                let part = self.sequence(write, 1)?;
                (format!("{a}: {borrow}[f64]"), part.argument(write), vec![Type::Slice(part.least)])
            }
        };
        let loans = self.scope.release(mark);
        for (name, ty) in [a, b].iter().zip(types) {
            self.scope.declare(name, ty, write, &loans);
        }
        let used = if write { self.store() } else { String::new() };
        Some(format!("let {pattern} = {value};\n{used}"))
    }

    /// A slice that a loop shortens.
    pub fn cursor(&mut self) -> Option<String> {
        let (rest, head) = (self.fresh("rest"), self.fresh("r"));
        let whole = self.sequence(false, 2)?.argument(false);
        let (label, body) = self.loop_body(|g| g.scope.declare(&head, Type::Slice(2), false, &[]));
        Some(format!(
            "let mut {rest}: &[f64] = {whole};\n{label}while {rest}.len() > 1 {{\n\
             let {head} = {rest};\n{rest} = &{rest}[1..];\n{body}}}\n"
        ))
    }
}
