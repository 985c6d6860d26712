//! Branches, loops and their exits.

use super::scope::{Capture, Type};
use super::{Feature, Generator};

impl Generator {
    pub fn branch(&mut self) -> Option<String> {
        Some(match self.dice.below(4) {
            0 => format!("if {} {{\n{}}}\n", self.condition(), self.block()),
            1 => {
                let i = self.named(false, Type::Index)?;
                format!(
                    "match {i} {{\n0 | 2 => {{\n{}}}\n_ => {{\n{}}}\n}}\n",
                    self.block(),
                    self.block()
                )
            }
            _ => {
                let condition = self.condition();
                format!("if {condition} {{\n{}}} else {{\n{}}}\n", self.block(), self.block())
            }
        })
    }

    pub fn repetition(&mut self) -> Option<String> {
        let (i, rounds) = (self.fresh("i"), 2 + self.dice.below(3));
        let (label, body) = self.loop_body(|g| g.scope.declare(&i, Type::Index, false, &[]));
        // A counter goes up first, so that `continue` cannot skip it.
        let (counter, step) = (format!("let mut {i} = 0_usize;\n"), format!("{i} += 1;\n"));
        Some(match self.dice.below(6) {
            0 => format!("{counter}{label}while {i} < {rounds} {{\n{step}{body}}}\n"),
            1 => {
                format!("{counter}{label}loop {{\n{step}if {i} > {rounds} {{ break; }}\n{body}}}\n")
            }
            2 => format!("{label}for {i} in (1..={rounds}_usize).rev() {{\n{body}}}\n"),
            _ => format!("{label}for {i} in 0..{rounds}_usize {{\n{body}}}\n"),
        })
    }

    /// The label, if it is used, and the body of a loop whose variables `declare` brings in.
    pub fn loop_body(&mut self, declare: impl FnOnce(&mut Self)) -> (String, String) {
        let label = self.fresh("'l");
        self.scope.open_repeat(Capture::Write);
        declare(self);
        self.labels.push(label.clone());
        let mut body = self.block();
        if self.has(Feature::Control) && self.dice.one_in(2) {
            body += &self.released(Self::exit).unwrap_or_default();
        }
        self.labels.pop();
        self.scope.close_repeat();
        let used = body.contains(&format!("{label};"));
        (if used { format!("{label}: ") } else { String::new() }, body)
    }

    pub fn exit(&mut self) -> Option<String> {
        // At the top of a function a `return` would hide the rest too often.
        let may_return = self.returns.is_some() && self.depth > 1;
        if self.labels.is_empty() && !may_return {
            return None;
        }
        let condition = self.condition();
        let jump = self.dice.pick(&["break", "continue"]);
        let exit = match self.dice.below(5) {
            _ if self.labels.is_empty() => format!("return {}", self.result()),
            0 if may_return => format!("return {}", self.result()),
            1 | 2 => jump.to_owned(),
            _ => format!("{jump} {}", self.labels[self.dice.below(self.labels.len())]),
        };
        Some(format!("if {condition} {{ {exit}; }}\n"))
    }
}
