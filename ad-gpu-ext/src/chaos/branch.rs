//! A tree as the user writes it.

use crate::Method;

/// A method or a list of branches, perhaps with a probability.
#[derive(Debug, Clone)]
pub struct Branch {
    pub(super) kind: Kind,
    pub(super) probability: Option<f64>,
}

#[derive(Debug, Clone)]
pub(super) enum Kind {
    Method(Method),
    List(Vec<Branch>),
}

/// A part of a [`Tree`](crate::Tree): a [`Method`], or a tuple, an array or a `Vec` of parts.
///
/// If the members of a list have probabilities, it is a choice of one. If none has, they are
/// applied in order.
pub trait IntoBranch: Sized {
    /// The part, in a type that is the same for all.
    fn into_branch(self) -> Branch;

    /// The part, as a member of a choice that has this probability.
    fn chance(self, probability: f64) -> Branch {
        Branch { probability: Some(probability), ..self.into_branch() }
    }
}

impl IntoBranch for Branch {
    fn into_branch(self) -> Branch {
        self
    }
}

impl IntoBranch for Method {
    fn into_branch(self) -> Branch {
        Branch { kind: Kind::Method(self), probability: None }
    }
}

impl<T: IntoBranch> IntoBranch for Vec<T> {
    fn into_branch(self) -> Branch {
        Branch {
            kind: Kind::List(self.into_iter().map(T::into_branch).collect()),
            probability: None,
        }
    }
}

impl<T: IntoBranch, const N: usize> IntoBranch for [T; N] {
    fn into_branch(self) -> Branch {
        Vec::from(self).into_branch()
    }
}

macro_rules! tuples {
    () => {};
    ($First:ident $($T:ident)*) => {
        impl<$First: IntoBranch, $($T: IntoBranch),*> IntoBranch for ($First, $($T),*) {
            #[allow(non_snake_case, reason = "each member has its type's name")]
            fn into_branch(self) -> Branch {
                let ($First, $($T),*) = self;
                [$First.into_branch(), $($T.into_branch()),*].into_branch()
            }
        }
        tuples!($($T)*);
    };
}
tuples!(A B C D E F G H I J K L);
