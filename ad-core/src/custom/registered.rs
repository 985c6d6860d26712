//! Rules that the registry holds, whose types are erased there.
#![allow(unsafe_code)]

use super::{
    Call, Direction, ForwardAdapter, List, Pull, ReverseAdapter, Shelf, Subject, Switched,
};
use crate::compiled::Flags;
use crate::general::Mode;
use crate::registry::{Code, Heading, Lifetimes, RuleKind, session};
use crate::rules::Key;
use crate::types::Pair;
use crate::{Differentiable, Rule};

type Forward<A, Y> = dyn Fn(A, &mut [Direction<Of<A>, Of<Y>>]) -> Y + Send + Sync;
type Reverse<A, Y> = dyn for<'s> Fn(A, &'s Shelf) -> (Y, Pull<'s, Of<A>, Of<Y>>) + Send + Sync;
type Of<T> = <T as Differentiable>::Tangent;

impl Heading {
    /// A forward rule.
    ///
    /// # Safety
    /// The adapter would also compile with any other choice for each lifetime in `A` that
    /// `lifetimes` binds.
    pub unsafe fn forward<A: List + 'static, Y: Differentiable + 'static>(
        self,
        lifetimes: Lifetimes,
        adapter: impl ForwardAdapter<A, Y> + Send + Sync + 'static,
    ) -> Rule {
        self.with::<A, Y, Forward<A, Y>>(RuleKind::Forward, lifetimes, Box::new(adapter))
    }

    /// A reverse rule.
    ///
    /// # Safety
    /// As for [`Heading::forward`].
    pub unsafe fn reverse<A: List + 'static, Y: Differentiable + 'static>(
        self,
        lifetimes: Lifetimes,
        adapter: impl ReverseAdapter<A, Y> + Send + Sync + 'static,
    ) -> Rule {
        self.with::<A, Y, Reverse<A, Y>>(RuleKind::Reverse, lifetimes, Box::new(adapter))
    }

    fn with<A, Y, D: ?Sized + Send + Sync + 'static>(
        self,
        kind: RuleKind,
        lifetimes: Lifetimes,
        adapter: Box<D>,
    ) -> Rule {
        let (signature, is_general) = (typeid::of::<(A, Y)>(), lifetimes.are_all_of::<A>());
        let code = Code { signature, form: lifetimes.form, is_general, adapter: Box::new(adapter) };
        Rule::new(Self { kind, ..self }, Some(code))
    }
}

/// The rule that the running evaluation has for a function, which takes an `A` and gives a `Y`.
pub struct Registered<'s, A, Y>(&'s Rule, Key<(A, Y)>);

/// Gives `visit` the rule of a function item, if the registry has one. `Form` is as for
/// [`Target::of`](crate::registry::Target::of).
#[inline(always)]
pub fn with_registered<Form, A: List, Y: Differentiable, F, R>(
    _function: &F,
    visit: impl FnOnce(Option<Registered<'_, A, Y>>) -> R,
) -> R {
    session::with(|session| {
        visit(session.rule::<Form, F, A, Y>().map(|rule| Registered(rule, Key::NEW)))
    })
}

impl<A: List, Y: Differentiable> Registered<'_, A, Y> {
    /// # Safety
    /// `D` is the type that rules of this one's kind have for `A` and `Y`.
    #[inline(always)]
    unsafe fn adapter<D: ?Sized>(&self) -> &D {
        let code = self.0.code().expect("only an inactive mark has no code");
        // SAFETY: the session has compared the signatures, so this is a `Box<D>` but for the
        // lifetimes in `A`, and it has seen that the rule takes any that the caller can give. `Y`
        // has only `'static` ones.
        unsafe { &*std::ptr::from_ref(&*code.adapter).cast::<Box<D>>() }
    }

    /// Answers a call in the general tier.
    #[inline]
    pub fn general<M: Mode>(self, call: Call<A, Y, M>, plain: impl FnOnce(A) -> Y) -> Pair<Y, M> {
        match (self.0.kind(), super::kind_of::<M>()) {
            (RuleKind::Inactive, _) => call.inactive(plain),
            (RuleKind::Forward, RuleKind::Forward) => {
                // SAFETY: that is its kind.
                call.forward(plain, unsafe { self.adapter::<Forward<A, Y>>() })
            }
            (RuleKind::Reverse, RuleKind::Reverse) => {
                // SAFETY: that is its kind.
                call.reverse(plain, unsafe { self.adapter::<Reverse<A, Y>>() })
            }
            _ => unreachable!("a session has the rules of its own mode"),
        }
    }

    /// Answers one in the compiled tier.
    #[inline(always)]
    pub fn compiled<R, B>(
        self,
        (name, values): (&'static str, A),
        flags: Flags,
        plain: impl FnOnce(A) -> Y,
    ) -> (Y, Switched<R, B, A::Tangent, Y::Tangent>) {
        if self.0.kind() != RuleKind::Reverse {
            return Switched::constant(plain(values));
        }
        // SAFETY: that is its kind.
        let adapter = unsafe { self.adapter::<Reverse<A, Y>>() };
        Switched::rule(Subject::new(name, values), flags, adapter)
    }
}

/// Gives a closure the signature of a forward adapter.
pub fn as_forward<A: List, Y: Differentiable, R: ForwardAdapter<A, Y>>(adapter: R) -> R {
    adapter
}

/// The same for a reverse one.
pub fn as_reverse<A: List, Y: Differentiable, R: ReverseAdapter<A, Y>>(adapter: R) -> R {
    adapter
}
