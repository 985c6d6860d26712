//! A skipped parameter through which the function can change its caller's floats.
//!
//! The body has no shadow for it, so the caller's would keep the derivatives of the old values.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::{Type, TypeParamBound};

use super::rule::Function;
use super::signature::{Signature, bounds_of};
use crate::emit::{code, types};
use crate::lower::{count, idents};
use crate::names::{self, bare_type};

/// How a skipped parameter may hold a `&mut`.
#[derive(Clone, Copy)]
pub enum Lent<'s> {
    /// It is one to this type, and its loan ends with the call. What changes becomes constant.
    ForTheCall(&'s Type),
    /// The same in an `Option`.
    Optionally(&'s Type),
    /// In any other way. The call is refused if the `&mut` is to a value that has a shadow.
    Otherwise,
}

/// The code around a call, for one such argument.
pub struct Minding {
    pub before: TokenStream,
    /// The value, borrowed again if `after` needs it.
    pub passed: TokenStream,
    pub after: TokenStream,
}

impl Lent<'_> {
    /// The type of its shadow.
    pub fn shadow(self, ad: &TokenStream) -> TokenStream {
        match self {
            Lent::ForTheCall(target) => code!(impl #ad::Watch<__M, #target>),
            Lent::Optionally(target) => code!(impl #ad::WatchSome<__M, #target>),
            Lent::Otherwise => code!(impl #ad::Carrier),
        }
    }

    pub fn minding(self, [value, shadow, snapshot]: [&Ident; 3], title: &str) -> Minding {
        let (watch, seen, passed) = match self {
            Lent::ForTheCall(_) => (code!(Watch), code!(#value), code!(&mut *#value)),
            Lent::Optionally(_) => {
                (code!(WatchSome), code!(#value.as_deref()), code!(#value.as_deref_mut()))
            }
            Lent::Otherwise => {
                let before = code!(__ad::not_lent(&#shadow, #title););
                return Minding { before, passed: code!(#value), after: TokenStream::new() };
            }
        };
        Minding {
            before: code!(let #snapshot = __ad::#watch::before(&mut #shadow, #seen);),
            passed,
            after: code!(__ad::#watch::after(&mut #shadow, #seen, #snapshot);),
        }
    }
}

impl Signature {
    pub fn lent(&self, position: usize) -> Option<Lent<'_>> {
        let parameter = &self.parameters[position];
        self.loan(parameter.ty.as_ref().filter(|_| parameter.skip)?)
            .filter(|_| !self.presumed.contains(&position))
    }

    /// The same for a parameter's type, whether or not it is skipped.
    pub fn loan<'t>(&self, ty: &'t Type) -> Option<Lent<'t>> {
        let has = |word: &str| count(ty.to_token_stream(), word) > 0;
        let callables = self.shadows(&code!(__ad)).callables;
        if ["fn", "Fn", "FnMut", "FnOnce", "Iterator", "IntoIterator"].into_iter().any(has)
            || callables.keys().any(|name| has(&name.to_string()))
        {
            return None;
        }
        let watched = match bare_type(ty) {
            Type::Reference(reference) if reference.mutability.is_none() => return None,
            _ if has("dyn") || has("impl") => None,
            Type::Path(path) if names::last(&path.path) == "Option" => {
                let inner = names::type_arguments(&path.path).first().copied();
                inner.and_then(|inner| self.target_for_the_call(inner)).map(Lent::Optionally)
            }
            ty => self.target_for_the_call(ty).map(Lent::ForTheCall),
        };
        watched.or((has("mut") || !names::is_float_free(ty)).then_some(Lent::Otherwise))
    }

    /// The `T` of a `&mut T` whose lifetime nothing else in the signature has.
    fn target_for_the_call<'t>(&self, ty: &'t Type) -> Option<&'t Type> {
        let Type::Reference(reference) = bare_type(ty) else { return None };
        let lifetime = reference.mutability.and(reference.lifetime.as_ref())?.ident.to_string();
        let (types, Self { output, generics, .. }) = (self.types(), self);
        let clause = &generics.where_clause;
        let is_alone = count(code!(#(#types)* #output #clause), &lifetime) == 1
            && count(generics.to_token_stream(), &lifetime) == 1;
        (is_alone && !self.returns_opaque()).then_some(&reference.elem)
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
        let check = |i| {
            let list = (0..i).fold(code!(__A), |list, _| code!(<#list as __ad::Arguments>::Rest));
            let check = code!(__survey.lent::<<#list as __ad::Arguments>::First>(););
            if self.may_write(i) {
                return Some(check);
            }
            // A path can leave its lifetime out, and only rustc knows of that.
            let ty = self.lent(i).and(self.parameters[i].ty.as_ref())?;
            let mut generics = self.generics.params.iter().map(ToTokens::to_token_stream);
            let is_named = |own: TokenStream| {
                let mut is_named = false;
                idents(own, &mut |name| is_named |= count(code!(#ty), &name.to_string()) > 0);
                is_named
            };
            (!generics.any(is_named)).then(|| code!(if __ad::may_borrow::<#ty>() { #check }))
        };
        (0..self.parameters.len()).filter_map(check).collect()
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
            outer.push(code!((mut #value, mut #shadow)));
            let Some(lent) = signature.lent(i) else {
                inner.push(code!((#value, #shadow)));
                continue;
            };
            let Minding { before: first, passed, after: last } =
                lent.minding([&value, &shadow, &snapshot], title);
            inner.push(code!((#passed, __ad::Inert::<()>::NEW)));
            before.extend(first);
            after.extend(last);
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
