//! The methods of the floats whose slopes the reverse half finds for itself. What it needs for that
//! can often be replayed, or is stored for another operation anyway.

use super::build::Builder;
use super::*;
use crate::ir::*;
use crate::names::is_one_of;

impl Builder<'_> {
    /// If the call is to such a method, how it is undone and from which values.
    pub(super) fn lean(
        &mut self,
        statement: &Statement,
        target: VarId,
        call: &Call,
    ) -> Option<(Lean, [Option<ValueId>; 2])> {
        let Callee::Method(Receiver { place, path: None, known: None, .. }, name, None) =
            &call.callee
        else {
            return None;
        };
        let site = Site::Before(statement);
        let of_result = is_one_of("sqrt exp recip", name);
        let values = match &call.arguments[..] {
            _ if !self.variable(target).active => return None,
            [] if of_result => [Some(self.value(target)), None],
            [] if is_one_of("abs ln", name) => [Some(self.current(place, site)), None],
            [exponent] if name == "powi" => {
                let exponent = self.literal(exponent)?.0;
                [Some(self.current(place, site)), Some(exponent)]
            }
            _ => return None,
        };
        let lean = Lean { of_result, receiver: self.key(place, site) };
        Some((lean, values.map(|value| value.map(|value| self.numbering.need(value)))))
    }

    /// Lets the result of a lean call be replayed, if it is a square or a cube.
    pub(super) fn number_power(
        &mut self,
        (statement, target): (&Statement, VarId),
        call: &Call,
        (base, saved): (ValueId, SlotId),
    ) {
        let exponent = call.arguments.first().and_then(|exponent| self.literal(exponent));
        if let Some((_, exponent @ 2..=3)) = exponent {
            let recipe = Recipe::Power { base, exponent: exponent as u8, saved };
            self.number(target, Site::After(statement), recipe);
        }
    }

    fn literal(&self, operand: &Operand) -> Option<(ValueId, i32)> {
        let id = operand.variable().filter(|&id| self.variable(id).literal.is_some())?;
        match &self.plan.values[self.value(id).0].recipe {
            Recipe::Literal(syn::Lit::Int(n)) => Some((self.value(id), n.base10_parse().ok()?)),
            _ => None,
        }
    }

    /// The value of a receiver. One that is a `&mut` may have changed since it was defined.
    fn current(&mut self, place: &Place, site: Site) -> ValueId {
        let value = self.load(place, site, place.clone());
        let is_stored = matches!(self.plan.values[value.0].recipe, Recipe::Store);
        if is_stored && place.steps.is_empty() && self.may_be_unique(place.root) {
            return self.new_value(Recipe::Store, site, place.clone());
        }
        value
    }
}
