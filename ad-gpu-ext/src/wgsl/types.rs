//! The types of a kernel's values. rustc has checked them, so inference only finds them again.

use std::fmt::Write;

use ad::kernel::{Function, Type};

use super::Source;
use crate::error::{Result, fail};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Ty {
    F32,
    I32,
    U32,
    /// It has 32 bits here, and a value that needs more is a fault.
    Usize,
    Bool,
    Tuple(Vec<Ty>),
    Array(Box<Ty>, usize),
    Unknown(usize),
}

impl Ty {
    pub(crate) fn of(ty: Type) -> Result<Self> {
        Ok(match ty {
            Type::F32 => Self::F32,
            Type::I32 => Self::I32,
            Type::U32 => Self::U32,
            Type::Usize => Self::Usize,
            Type::Bool => Self::Bool,
            Type::Tuple(parts) => {
                Self::Tuple(parts.iter().copied().map(Self::of).collect::<Result<_>>()?)
            }
            Type::Array(entry, len) => Self::Array(Box::new(Self::of(*entry)?), len),
            other => fail!(Kernel, "the type {other:?} has no WGSL"),
        })
    }

    pub(crate) fn of_parameters(function: &Function) -> Result<Vec<Self>> {
        let declared =
            function.parameters.iter().filter_map(|own| function.variables[own.variable]);
        declared.map(Self::of).collect()
    }

    /// What leads from a value to each of its scalars, such as `.m1[2]`, and that one's type.
    pub(crate) fn scalars(&self) -> Vec<(String, Self)> {
        let under = |step: String, part: &Self| {
            part.scalars().into_iter().map(move |(path, ty)| (format!("{step}{path}"), ty))
        };
        match self {
            Self::Tuple(parts) => {
                parts.iter().enumerate().flat_map(|(i, own)| under(format!(".m{i}"), own)).collect()
            }
            Self::Array(entry, len) => {
                (0..*len).flat_map(|i| under(format!("[{i}]"), entry)).collect()
            }
            scalar => vec![(String::new(), scalar.clone())],
        }
    }

    /// The count of its floats, if it has some and nothing else.
    pub(crate) fn width(&self) -> Option<usize> {
        let scalars = self.scalars();
        (!scalars.is_empty() && scalars.iter().all(|own| own.1 == Self::F32))
            .then_some(scalars.len())
    }

    /// How the library's names end for this scalar.
    pub(super) fn suffix(&self) -> &'static str {
        match self {
            Self::F32 => "f32",
            Self::U32 => "u32",
            Self::Usize => "usize",
            Self::Bool => "bool",
            _ => "i32",
        }
    }
}

impl Source {
    pub(super) fn type_name(&mut self, ty: &Ty, is_dual: bool) -> String {
        match ty {
            Ty::F32 if is_dual => "vec2f".into(),
            Ty::Usize => "u32".into(),
            Ty::Array(entry, len) => format!("array<{}, {len}>", self.type_name(entry, is_dual)),
            // A struct cannot be empty.
            Ty::Tuple(parts) if parts.is_empty() => "bool".into(),
            Ty::Tuple(parts) => {
                let key = (parts.clone(), is_dual);
                if !self.tuples.contains(&key) {
                    let member = |(i, part)| format!("m{i}: {}, ", self.type_name(part, is_dual));
                    let members: String = parts.iter().enumerate().map(member).collect();
                    _ = writeln!(self.text, "struct Tuple{} {{ {members}}}", self.tuples.len());
                    self.tuples.push(key.clone());
                }
                format!("Tuple{}", self.tuples.iter().take_while(|own| **own != key).count())
            }
            scalar => scalar.suffix().into(),
        }
    }

    /// A value, from the text of each of its scalars.
    pub(super) fn build(
        &mut self,
        ty: &Ty,
        is_dual: bool,
        scalar: &mut dyn FnMut(&Ty) -> String,
    ) -> String {
        let parts = match ty {
            Ty::Tuple(parts) => parts.iter().collect(),
            Ty::Array(entry, len) => vec![&**entry; *len],
            _ => return scalar(ty),
        };
        let parts: Vec<_> =
            parts.into_iter().map(|part| self.build(part, is_dual, scalar)).collect();
        format!("{}({})", self.type_name(ty, is_dual), parts.join(", "))
    }
}

/// The types that the source leaves out.
#[derive(Default)]
pub(super) struct Unknowns {
    found: Vec<Option<Ty>>,
    /// Those of integer literals.
    integers: Vec<usize>,
    /// In the second reading, the one that `fresh` gave at this point of the first.
    replay: Option<usize>,
}

impl Unknowns {
    pub(super) fn count(&self) -> usize {
        self.found.len()
    }

    pub(super) fn fresh(&mut self, is_integer: bool) -> Ty {
        if let Some(next) = &mut self.replay {
            *next += 1;
            let known = Ty::Unknown(*next - 1);
            return self.resolved(&known);
        }
        self.integers.extend(is_integer.then_some(self.count()));
        self.found.push(None);
        Ty::Unknown(self.count() - 1)
    }

    pub(super) fn resolved(&self, ty: &Ty) -> Ty {
        match ty {
            Ty::Unknown(i) if let Some(found) = &self.found[*i] => self.resolved(found),
            Ty::Tuple(parts) => Ty::Tuple(parts.iter().map(|part| self.resolved(part)).collect()),
            Ty::Array(entry, len) => Ty::Array(Box::new(self.resolved(entry)), *len),
            other => other.clone(),
        }
    }

    /// Notes that two types are one, and gives it.
    pub(super) fn unify(&mut self, a: &Ty, b: &Ty) -> Ty {
        match (self.resolved(a), self.resolved(b)) {
            (a, b) if a == b => {}
            (Ty::Unknown(i), other) | (other, Ty::Unknown(i)) => self.found[i] = Some(other),
            (Ty::Tuple(a), Ty::Tuple(b)) => {
                a.iter().zip(&b).for_each(|(a, b)| _ = self.unify(a, b))
            }
            (Ty::Array(a, _), Ty::Array(b, _)) => _ = self.unify(&a, &b),
            // The shader will not be valid, and naga says where.
            _ => {}
        }
        self.resolved(a)
    }

    /// Ends the first reading, which began with `start` unknowns. As in Rust, an integer that
    /// nothing has settled is an `i32`. Whatever else is left was never given a value.
    pub(super) fn settle(&mut self, start: usize) {
        for i in std::mem::take(&mut self.integers) {
            self.unify(&Ty::Unknown(i), &Ty::I32);
        }
        self.found.iter_mut().for_each(|found| _ = found.get_or_insert(Ty::Tuple(Vec::new())));
        self.replay = Some(start);
    }

    pub(super) fn is_settled(&self) -> bool {
        self.replay.is_some()
    }
}
