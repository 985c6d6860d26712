//! What a hand-written rule uses for derivatives past the first.

use std::any::TypeId;
use std::cell::RefCell;

use crate::RuleKind;
use crate::compiled::Survey;
use crate::general::{Flat, Float, Mode};
use crate::rules::{Dead, Found, Key, Rule};
use crate::tape::{Slot, Smooth, Traced, is_inside, orders_spent, refuse_second_order};

thread_local! {
    /// The rules whose `higher_order` is running, each with the orders that were spent by then.
    static RUNNING: RefCell<Vec<(TypeId, usize)>> = const { RefCell::new(Vec::new()) };
}

/// Lasts while a function's `higher_order` takes the place of its rules.
pub struct HigherOrder(());

impl HigherOrder {
    /// Starts that for the rule `R`, if it is needed. A call that it makes of the function itself
    /// gets the rules.
    #[inline(always)]
    pub fn start<M: Mode, R>() -> Option<Self> {
        Slot::of(M::ZERO).and_then(|_| Self::start_once(typeid::of::<R>()))
    }

    fn start_once(rule: TypeId) -> Option<Self> {
        let key = (rule, orders_spent()?);
        RUNNING.with_borrow_mut(|running| {
            (!running.contains(&key)).then(|| {
                running.push(key);
                Self(())
            })
        })
    }
}

impl Drop for HigherOrder {
    fn drop(&mut self) {
        RUNNING.with_borrow_mut(Vec::pop);
    }
}

/// Whether a function that has a rule of this `kind` alone cannot use its body for the other mode,
/// because an inner derivative would use the rule.
#[inline(always)]
pub fn is_inner_rule<M: Mode>(kind: RuleKind) -> bool {
    Slot::of(M::ZERO).is_some() && is_inside(kind)
}

/// Ends the evaluation in that case.
#[cold]
pub fn first_order_only<R>(name: &str) -> R {
    refuse_second_order(name)
}

/// `value`, as the result of a function of `operands`. `slope` gets an operand's position, the
/// operands and the result. Only a `higher_order` may call this.
pub fn with_slopes<const N: usize>(
    value: f64,
    _operands: [f64; N],
    _slope: impl Fn(usize, [f64; N], f64) -> f64,
) -> f64 {
    value
}

/// Finds that function's rule.
#[allow(non_camel_case_types, reason = "it has the function's name")]
pub struct with_slopes {}

impl with_slopes {
    /// Does so.
    pub fn __rule<M: Mode>() -> Found<WithSlopes<M>, ()> {
        Found::default()
    }
}

/// The rule.
pub struct WithSlopes<M>(Key<M>);

impl<M> Rule for WithSlopes<M> {
    const NEW: Self = Self(Key::NEW);
    type Echo = Dead;
    fn survey(_: &mut Survey) {}
}

type One<M> = (f64, Float<M>);
type Several<M, const N: usize> = ([f64; N], [Float<M>; N]);

impl<M: Mode> WithSlopes<M> {
    /// See [`Rule`].
    pub fn general<const N: usize, V, F>(
        self,
        ((value, _), (values, shadows), (_, slope)): (One<M>, Several<M, N>, (V, F)),
    ) -> One<M>
    where
        V: Fn(usize, [f64; N], f64) -> f64,
        F: Fn(((usize, Flat), Several<M, N>, One<M>)) -> One<M>,
    {
        let traced = |(value, Float(float)): One<M>| Smooth {
            value,
            carried: Slot::of(float).unwrap_or(Slot::ZERO),
        };
        let pair = |own: Traced| (own.value, Float(own.carried.to::<M>()));
        let operands = std::array::from_fn(|i| traced((values[i], shadows[i])));
        pair(Traced::with_slopes(value, operands, |i, operands, result| {
            let operands = operands.map(pair);
            traced(slope(((i, Flat), (operands.map(|x| x.0), operands.map(|x| x.1)), pair(result))))
        }))
    }
}
