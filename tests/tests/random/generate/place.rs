//! Places that hold a float or a sequence. Each stays borrowed until its caller releases it.

use super::scope::{Access, Type};
use super::{Feature, Generator};

pub struct Sequence {
    /// What can be indexed, or be a method's receiver.
    pub text: String,
    pub least: usize,
    is_reference: bool,
}

impl Sequence {
    /// An expression that coerces to a slice.
    pub fn argument(&self, write: bool) -> String {
        format!("{}{}", if self.is_reference { "" } else { ampersand(write) }, self.text)
    }
}

pub fn ampersand(write: bool) -> &'static str {
    if write { "&mut " } else { "&" }
}

pub fn suffix(write: bool) -> &'static str {
    if write { "_mut" } else { "" }
}

impl Generator {
    /// Borrows a variable of a suitable type. Recent ones are likelier.
    pub fn variable(
        &mut self,
        write: bool,
        suits: impl Fn(Type) -> bool,
    ) -> Option<(String, Type)> {
        let accesses = (0..self.scope.variables.len()).map(|variable| Access { variable, write });
        let mut found: Vec<_> = accesses
            .filter(|&access| suits(self.scope.variables[access.variable].ty))
            .filter(|&access| self.scope.allows(access))
            .collect();
        // Otherwise most references would end before their first use.
        let harmless = |&access: &Access| !self.scope.ends_a_reference(access);
        if found.iter().any(harmless) && !self.dice.one_in(4) {
            found.retain(harmless);
        }
        if found.is_empty() {
            return None;
        }
        let access = found[self.dice.below(found.len()).max(self.dice.below(found.len()))];
        self.scope.hold(access);
        let variable = &self.scope.variables[access.variable];
        Some((variable.name.clone(), variable.ty))
    }

    pub fn named(&mut self, write: bool, ty: Type) -> Option<String> {
        self.variable(write, |other| other == ty).map(|(name, _)| name)
    }

    pub fn index(&mut self, limit: usize) -> String {
        match self.named(false, Type::Index) {
            Some(i) if limit > 1 && !self.dice.one_in(4) => format!("{i} % {limit}"),
            _ => self.dice.below(limit).to_string(),
        }
    }

    /// A sequence of at least `least` entries.
    pub fn sequence(&mut self, write: bool, least: usize) -> Option<Sequence> {
        let (name, ty) = self.variable(write, |ty| entries(ty).is_some_and(|n| n >= least))?;
        let whole = self.sequence_in(name, ty, write);
        if whole.least <= least.max(1) || !self.has(Feature::Borrows) || !self.dice.one_in(3) {
            return Some(whole);
        }
        let length = least.max(1) + self.dice.below(whole.least - least.max(1));
        let start = self.dice.below(whole.least - length + 1);
        let range = match self.dice.below(4) {
            0 => format!("{start}.."),
            1 => format!("..{length}"),
            2 => format!("{start}..={}", start + length - 1),
            _ => format!("{start}..{}", start + length),
        };
        Some(Sequence {
            text: format!("{}[{range}]", whole.text),
            least: length,
            is_reference: false,
        })
    }

    fn sequence_in(&mut self, name: String, ty: Type, write: bool) -> Sequence {
        let (getter, suffix) = (self.has(Feature::Getters) && !self.dice.one_in(3), suffix(write));
        let (text, is_reference) = match ty {
            Type::Body if getter => (format!("{name}.coords{suffix}()"), true),
            Type::Body => (format!("{name}.pos"), false),
            Type::Grid if getter => (format!("{name}.row{suffix}({})", self.index(2)), true),
            Type::Grid => (format!("{name}.cells"), false),
            Type::Rows => (format!("{name}[{}]", self.index(2)), false),
            _ => (name, matches!(ty, Type::Slice(_))),
        };
        Sequence { text, least: entries(ty).expect("a type with entries"), is_reference }
    }

    pub fn place(&mut self, write: bool) -> Option<String> {
        let suits = |ty| matches!(ty, Type::Float | Type::FloatRef) || entries(ty) > Some(0);
        let (name, ty) = self.variable(write, suits)?;
        Some(match (ty, self.dice.below(3)) {
            (Type::Float, _) => name,
            (Type::FloatRef, _) => format!("*{name}"),
            (Type::Body, 0) => format!("{name}.mass"),
            (Type::Grid, 0) => format!("{name}[({}, {})]", self.index(2), self.index(3)),
            (Type::Grid, 1) => format!("*{name}.at{}({})", suffix(write), self.index(6)),
            (_, form) => {
                let Sequence { text, least, .. } = self.sequence_in(name, ty, write);
                if form == 2 && self.has(Feature::Borrows) && self.has(Feature::Sums) {
                    let end = self.dice.pick(&["first", "last"]);
                    format!("*{text}.{end}{}().unwrap()", suffix(write))
                } else {
                    format!("{text}[{}]", self.index(least))
                }
            }
        })
    }
}

fn entries(ty: Type) -> Option<usize> {
    match ty {
        Type::Slice(least) | Type::Vector(least) => Some(least),
        Type::Array | Type::Rows | Type::Body | Type::Grid => Some(3),
        _ => None,
    }
}
