//! Declarations and mutation.

use super::Feature::*;
use super::Generator;
use super::scope::Type;

/// Deeper than this, statements hold no others.
const NESTING: usize = 3;

impl Generator {
    /// Up to `count` statements, as the budget allows.
    pub fn statements(&mut self, count: usize) -> String {
        let mut text = String::new();
        for _ in 0..count {
            if self.budget == 0 {
                break;
            }
            self.budget -= 1;
            text += &self.statement();
        }
        text
    }

    /// The inside of a block. It ends by storing something, so that its variables matter.
    pub fn block(&mut self) -> String {
        let (mark, count) = (self.scope.mark(), self.dice.below(3));
        let text = self.statements(count) + &self.store();
        self.scope.close(mark);
        text
    }

    pub fn store(&mut self) -> String {
        self.released(Self::assignment).unwrap_or_default()
    }

    fn statement(&mut self) -> String {
        let nested = usize::from(self.depth < NESTING);
        let chosen = self.choose(&[
            (None, 3, Self::assignment),
            (None, 1, Self::let_float),
            (None, 1, Self::let_sequence),
            (None, 2, Self::change_sequence),
            (None, nested, Self::repetition),
            (Some(Control), 4 * nested, Self::repetition),
            (Some(Control), 2 * nested, Self::branch),
            (Some(Control), if self.labels.is_empty() { 1 } else { 8 }, Self::exit),
            (Some(Borrows), 7, Self::let_reference),
            (Some(Borrows), nested, Self::cursor),
            (Some(Getters), 2, Self::let_reference),
            (Some(Structs), 1, Self::let_body),
            (Some(Structs), 2, Self::change_body),
            (Some(Sums), 2, Self::let_sum),
            (Some(Sums), 8 * nested, Self::matching),
            (Some(Sums), 16, Self::question_mark),
            (Some(Closures), 5 * nested, Self::let_closure),
            (Some(Closures), nested, Self::let_mapped_array),
            (Some(Chains), 8 * nested, Self::chain_statement),
            (Some(Callee), 6, |g| Some(g.released(Self::callee_call)?).map(|call| g.keep(&call))),
        ]);
        chosen.unwrap_or_default()
    }

    fn assignment(&mut self) -> Option<String> {
        let value = format!("{}.{}()", self.product(), self.dice.pick(&["sin", "cos"]));
        let operator = self.dice.pick(&["=", "+=", "+=", "-=", "*="]);
        Some(format!("{} {operator} {value};\n", self.place(true)?))
    }

    /// Declares a variable that owns `value`.
    pub fn bind(&mut self, prefix: &str, ty: Type, value: &str) -> String {
        let name = self.fresh(prefix);
        self.scope.declare(&name, ty, true, &[]);
        format!("let mut {name} = {value};\n")
    }

    pub fn keep(&mut self, value: &str) -> String {
        self.bind("t", Type::Float, value)
    }

    fn let_float(&mut self) -> Option<String> {
        let value = self.float();
        Some(self.keep(&value))
    }

    pub fn array(&mut self) -> String {
        match self.released(|g| g.variable(false, |ty| matches!(ty, Type::Array | Type::Body))) {
            Some((name, Type::Array)) => name,
            Some((name, _)) => format!("{name}.pos"),
            None => format!("[{}, {}, {}]", self.leaf(), self.float(), self.leaf()),
        }
    }

    fn let_sequence(&mut self) -> Option<String> {
        let (prefix, ty, value) = match self.dice.below(5) {
            0 | 1 => ("a", Type::Array, self.array()),
            2 => ("v", Type::Vector(3), format!("vec![{}; 3]", self.float())),
            3 => ("m", Type::Rows, format!("vec![{}.to_vec(); 2]", self.sequence(false, 3)?.text)),
            _ => {
                let source = self.sequence(false, 0)?;
                ("v", Type::Vector(source.least), format!("{}.to_vec()", source.text))
            }
        };
        Some(self.bind(prefix, ty, &value))
    }

    pub fn vector(&mut self) -> Option<String> {
        self.variable(true, |ty| matches!(ty, Type::Vector(_))).map(|(name, _)| name)
    }

    fn change_sequence(&mut self) -> Option<String> {
        Some(match self.dice.below(7) {
            0 => format!("{}.push({});\n", self.vector()?, self.bounded()),
            1 => format!("{}.swap(0, {});\n", self.sequence(true, 2)?.text, self.index(2)),
            2 => format!("{}.fill({});\n", self.sequence(true, 1)?.text, self.bounded()),
            3 => {
                format!("std::mem::swap(&mut {}, &mut {});\n", self.place(true)?, self.place(true)?)
            }
            4 => {
                let (to, from) = (self.sequence(true, 2)?.text, self.sequence(false, 2)?.text);
                format!("{to}[..2].copy_from_slice(&{from}[..2]);\n")
            }
            _ => {
                let out = self.sequence(true, 1)?.argument(true);
                let from = self.sequence(false, 1)?.argument(false);
                format!("mix_into({out}, {from}, {});\n", self.float())
            }
        })
    }

    fn body(&mut self) -> String {
        match (self.released(|g| g.named(false, Type::Body)), self.dice.below(3)) {
            (None, _) => format!("Body {{ mass: {}, pos: {} }}", self.leaf(), self.array()),
            (Some(name), 0) => name,
            (Some(name), 1) => format!("{name} + {name}"),
            (Some(name), _) => format!("Body {{ mass: {name}.pos[1].sin(), ..{name} }}"),
        }
    }

    pub fn let_body(&mut self) -> Option<String> {
        let value = self.body();
        Some(self.bind("b", Type::Body, &value))
    }

    fn change_body(&mut self) -> Option<String> {
        let (change, value) = match self.dice.below(3) {
            0 => (" =", self.body()),
            1 => (".pos =", self.array()),
            // An overloaded operator borrows its left side first.
            _ => return Some(format!("{} += {};\n", self.named(true, Type::Body)?, self.leaf())),
        };
        Some(format!("{}{change} {value};\n", self.named(true, Type::Body)?))
    }

    pub fn let_grid(&mut self) -> Option<String> {
        let value = format!("Grid::new(x, {})", self.leaf());
        Some(self.bind("g", Type::Grid, &value))
    }
}
