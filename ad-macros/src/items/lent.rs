//! A skipped parameter through which the function can change its caller's floats.
//!
//! The body has no shadow for it, so the caller's would keep the derivatives of the old values.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::{Type, TypeParamBound};

use super::rule::Function;
use super::signature::{Signature, bounds_of};
use crate::emit::{code, types};
use crate::lower::count;
use crate::names::{self, bare_type};

/// How a skipped parameter may hold a `&mut`.
#[derive(Clone, Copy)]
pub enum Lent<'s> {
    /// It is one to this type, and its loan ends with the call. What changes becomes constant.
    ForTheCall(&'s Type),
    /// In any other way. The call is refused if the `&mut` is to a value that has a shadow.
    Otherwise,
}

impl Signature {
    pub fn lent(&self, position: usize) -> Option<Lent<'_>> {
        let parameter = &self.parameters[position];
        let ty = parameter.ty.as_ref().filter(|_| parameter.skip)?;
        let has = |word: &str| count(ty.to_token_stream(), word) > 0;
        let callables = self.shadows(&code!(__ad)).callables;
        if self.presumed.contains(&position)
            || ["fn", "Fn", "FnMut", "FnOnce", "Iterator", "IntoIterator"].into_iter().any(has)
            || callables.keys().any(|name| has(&name.to_string()))
        {
            return None;
        }
        let Type::Reference(reference) = bare_type(ty) else {
            return (has("mut") || !names::is_float_free(ty)).then_some(Lent::Otherwise);
        };
        reference.mutability?;
        let lifetime = reference.lifetime.as_ref()?.ident.to_string();
        let ends = lifetime.starts_with("__in")
            && count(self.output.to_token_stream(), &lifetime) == 0
            && !self.returns_opaque();
        let is_named = !has("dyn") && !has("impl");
        Some(if ends && is_named { Lent::ForTheCall(&reference.elem) } else { Lent::Otherwise })
    }

    /// Whether the compiled tier must leave a call to the general one if that argument is active.
    fn may_write(&self, position: usize) -> bool {
        let (Some(_), Some(ty)) = (self.lent(position), &self.parameters[position].ty) else {
            return false;
        };
        let can_write = |bounds: Vec<TypeParamBound>| {
            let harmless = "Differentiable Clone Copy Debug Display Send Sync Sized Into AsRef";
            types::trait_bounds(&bounds)
                .any(|bound| !names::is_one_of(harmless, names::last(&bound.path)))
        };
        let has = |word: &str| count(ty.to_token_stream(), word) > 0;
        let mut own = self.generics.type_params().map(|own| &own.ident);
        ty.to_token_stream().to_string().contains('\'')
            || has("impl")
            || self.outer.iter().flatten().any(|name| has(&name.to_string()))
            || own.any(|name| has(&name.to_string()) && can_write(bounds_of(&self.generics, name)))
    }

    /// The survey's checks of those arguments, whose places are `__A`.
    pub fn survey_of_lent(&self) -> TokenStream {
        let positions = (0..self.parameters.len()).filter(|&i| self.may_write(i));
        let check = |i| {
            let list = (0..i).fold(code!(__A), |list, _| code!(<#list as __ad::Arguments>::Rest));
            code!(__survey.lent::<<#list as __ad::Arguments>::First>();)
        };
        positions.map(check).collect()
    }
}

impl Function {
    /// The pattern and the body of the general tier's method, with its lent arguments looked after.
    pub fn minding_lent(
        &self,
        (pattern, block): (&TokenStream, &TokenStream),
        output: &TokenStream,
    ) -> (TokenStream, TokenStream) {
        let (signature, title) = (&self.signature, &self.title);
        let (mut outer, mut inner) = (Vec::new(), Vec::new());
        let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
        for i in 0..signature.parameters.len() {
            let [value, shadow, snapshot] = ["value", "shadow", "snapshot"]
                .map(|name| format_ident!("__{name}{i}", span = Span::mixed_site()));
            outer.push(code!((#value, mut #shadow)));
            inner.push(match signature.lent(i) {
                Some(Lent::ForTheCall(_)) => {
                    before
                        .extend(code!(let #snapshot = __ad::Watch::before(&mut #shadow, #value);));
                    after.extend(code!(__ad::Watch::after(&mut #shadow, #value, #snapshot);));
                    code!((&mut *#value, __ad::Inert::<()>::NEW))
                }
                Some(Lent::Otherwise) => {
                    before.extend(code!(__ad::not_lent(&#shadow, #title);));
                    code!((#value, #shadow))
                }
                None => code!((#value, #shadow)),
            });
        }
        let (outer, inner) = (code!((#(#outer,)*)), code!((#(#inner,)*)));
        match (before.is_empty(), after.is_empty()) {
            (true, _) => (pattern.clone(), block.clone()),
            (_, true) => (outer, code!({ #before let #pattern = #inner; #block })),
            _ => {
                let call = code!(__ad::apply_to(#inner, |#pattern| -> #output #block));
                (outer, code!({ #before let __result = #call; #after __result }))
            }
        }
    }
}
