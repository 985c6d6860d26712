//! Expressions of type `f64`. Each can be an operand, and borrows nothing once it is evaluated.

use super::Feature::*;
use super::scope::Type;
use super::{Generator, Returns};

/// Deeper than this, counting statements, there are only leaves.
const DEPTH: usize = 4;

impl Generator {
    pub fn float(&mut self) -> String {
        if self.depth >= DEPTH || self.dice.below(DEPTH) <= self.depth.min(2) {
            return self.leaf();
        }
        let chosen = self.choose(&[
            (None, 6, Self::arithmetic),
            (None, 2, |g| Some(g.bounded())),
            (None, 1, Self::call),
            (Some(Control), 1, Self::conditional),
            (Some(Borrows), 1, Self::effect),
            (Some(Structs), 1, Self::method),
            (Some(Generics), 3, Self::generic_call),
            (Some(Sums), 2, Self::unwrapped),
            (Some(Closures), 2, Self::closure_call),
            (Some(Chains), 1, Self::reduction),
        ]);
        chosen.unwrap_or_else(|| self.leaf())
    }

    pub fn leaf(&mut self) -> String {
        match self.released(|g| g.place(false)) {
            Some(place) if place.starts_with('*') => format!("({place})"),
            Some(place) => place,
            None => format!("{}_f64", self.dice.literal()),
        }
    }

    pub fn bounded(&mut self) -> String {
        format!("{}.{}()", self.float(), self.dice.pick(&["sin", "cos", "tanh", "atan"]))
    }

    /// A product, so that a wrong value in the reverse sweep shows in the gradient.
    pub fn product(&mut self) -> String {
        format!("({} * {})", self.leaf(), self.float())
    }

    pub fn condition(&mut self) -> String {
        match self.released(|g| g.named(false, Type::Index)) {
            Some(i) if self.dice.one_in(2) => format!("{i} % 2 == {}", self.dice.below(2)),
            _ => format!("{} {} {}", self.leaf(), self.dice.pick(&["<", ">"]), self.dice.literal()),
        }
    }

    fn arithmetic(&mut self) -> Option<String> {
        let a = self.float();
        Some(match self.dice.below(14) {
            0..=4 => format!("({a} * {})", self.float()),
            5 | 6 => format!("({a} + {})", self.float()),
            7 => format!("({a} - {})", self.float()),
            8 => format!("({a} / (2.0 + {}))", self.bounded()),
            9 => format!("{a}.{}({})", self.dice.pick(&["max", "min", "hypot"]), self.float()),
            10 => format!("{a}.{}", self.dice.pick(&["abs()", "powi(2)", "clamp(-1.0, 1.0)"])),
            11 => format!("(-{a})"),
            _ => match self.named(false, Type::Index) {
                Some(i) => format!("({a} / ({i} + 1) as f64)"),
                None => format!("({} * {a})", self.dice.literal()),
            },
        })
    }

    fn conditional(&mut self) -> Option<String> {
        let condition = self.condition();
        Some(format!("(if {condition} {{ {} }} else {{ {} }})", self.float(), self.float()))
    }

    fn call(&mut self) -> Option<String> {
        let a = self.sequence(false, 0)?.argument(false);
        Some(format!("dot({a}, {})", self.sequence(false, 0)?.argument(false)))
    }

    /// Changes a place that the rest of the expression may have read.
    fn effect(&mut self) -> Option<String> {
        let function = self.dice.pick(&["bump", "std::mem::replace"]);
        Some(format!("{function}(&mut {}, {})", self.place(true)?, self.bounded()))
    }

    fn method(&mut self) -> Option<String> {
        Some(match self.dice.one_in(2) {
            true => format!("{}.moment()", self.named(false, Type::Body)?),
            false => format!("{}.kick({})", self.named(true, Type::Body)?, self.float()),
        })
    }

    fn generic_call(&mut self) -> Option<String> {
        let system = |ty| matches!(ty, Type::Body | Type::Grid);
        Some(match self.dice.below(5) {
            0 => format!("multiply_add({}, {})", self.float(), self.bounded()),
            1 => format!("either({}, {}, {})", self.condition(), self.float(), self.float()),
            2 => format!("{}.damped({})", self.variable(false, system)?.0, self.float()),
            _ => format!("reheat(&mut {}, {})", self.variable(true, system)?.0, self.float()),
        })
    }

    pub fn callee_call(&mut self) -> Option<String> {
        let returns = self.callee?;
        let from = self.sequence(false, 2)?.argument(false);
        let out = self.sequence(true, 2)?.argument(true);
        let call = format!("callee({from}, {out}, {})", self.float());
        Some(match returns {
            Returns::Float => call,
            Returns::Option => format!("{call}.unwrap_or(0.3)"),
            Returns::Result => format!("(match {call} {{ Ok(a) => a, Err(e) => e * e }})"),
        })
    }
}
