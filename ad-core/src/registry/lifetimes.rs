//! Whether a rule takes every lifetime that a call may give it, which a `TypeId` does not show.

use std::any::{TypeId, type_name};

/// The form of a function whose parameters are known only from a call.
pub struct Inferred;

/// The lifetimes that a rule's parameters show.
#[derive(Clone, Copy)]
pub struct Lifetimes {
    /// A function pointer that binds each one apart. Bound lifetimes are part of a type's identity.
    pub(crate) form: TypeId,
    /// How many of them are there once aliases are expanded.
    used: usize,
}

impl Lifetimes {
    /// `fixed` has `Form` once for each of its lifetimes, with `'static` in the place of that one.
    pub fn new<Form: 'static>(fixed: &[TypeId]) -> Self {
        let form = TypeId::of::<Form>();
        Self { form, used: fixed.iter().filter(|&&other| other != form).count() }
    }

    /// Whether each place for a lifetime in `A` has one of them to itself. Every one that is used
    /// takes a place, so none is left for a hidden `'static` or a repeat if the counts are equal.
    pub(crate) fn are_all_of<A>(&self) -> bool {
        places(type_name::<A>()) == self.used
    }
}

/// At least the number of places for a lifetime in the type with this name.
fn places(name: &str) -> usize {
    name.matches(['&', '\'']).count() + name.matches("dyn ").count()
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use super::*;

    #[test]
    fn a_name_shows_every_place_for_a_lifetime() {
        assert_eq!(places(type_name::<(&f64, &mut [&str])>()), 3);
        assert_eq!(places(type_name::<Cow<'static, str>>()), 1);
        assert_eq!(places(type_name::<Box<dyn Send>>()), 1);
    }
}
