//! The types of shadows, from the types that the user declares.
//!
//! A shadow's type comes from the trait, whatever the spelling. Only closures, which have no
//! nameable types, and references, which must coerce, are mapped by syntax.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{GenericArgument, Ident, PathArguments, ReturnType, TraitBound, Type, TypeParamBound};

use super::code;
use crate::lower::count;
use crate::names::{self, bare_type};

/// The `Fn`, `FnMut` or `FnOnce` among some bounds.
pub fn call_bound<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
) -> Option<&'a TraitBound> {
    trait_bounds(bounds).find(|bound| names::is_one_of("Fn FnMut FnOnce", names::last(&bound.path)))
}

/// The iterator trait among some bounds.
pub fn iterator_bound<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
) -> Option<&'a TraitBound> {
    let traits = "Iterator IntoIterator DoubleEndedIterator ExactSizeIterator";
    trait_bounds(bounds).find(|bound| names::is_one_of(traits, names::last(&bound.path)))
}

/// Whether it stands for neither a closure nor an iterator.
pub fn is_own_trait(opaque: &syn::TypeImplTrait) -> bool {
    call_bound(&opaque.bounds).or(iterator_bound(&opaque.bounds)).is_none()
}

pub fn trait_bounds<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
) -> impl Iterator<Item = &'a TraitBound> {
    bounds.into_iter().filter_map(|bound| match bound {
        TypeParamBound::Trait(bound) => Some(bound),
        _ => None,
    })
}

/// The `T` in a bound's `Item = T`.
pub fn item_type(bound: &TraitBound) -> Option<&Type> {
    let PathArguments::AngleBracketed(list) = &bound.path.segments.last()?.arguments else {
        return None;
    };
    list.args.iter().find_map(|argument| match argument {
        GenericArgument::AssocType(binding) if binding.ident == "Item" => Some(&binding.ty),
        _ => None,
    })
}

/// What a local's declared type says of its shadow's: only what a coercion needs.
pub fn shadow_hint(ty: &Type) -> TokenStream {
    Shadows { holes: true, ..Shadows::in_body() }.of(ty)
}

/// The same for a `Result`, since `Ok(x)` alone does not show the type of the error's shadow.
pub fn result_hint(ty: &Type) -> Option<TokenStream> {
    let Type::Path(path) = bare_type(ty) else { return None };
    let [_, error] = names::type_arguments(&path.path)[..] else { return None };
    let is_known = names::last(&path.path) == "Result" && count(error.to_token_stream(), "_") == 0;
    is_known.then(|| code!(::core::result::Result<_, __ad::Shadow<#error, __M>>))
}

/// A result's type inside a rule, where a `use<..>` must list the mode too.
pub fn capturing_mode(ty: &Type) -> Type {
    struct Capture;
    impl VisitMut for Capture {
        fn visit_precise_capture_mut(&mut self, captures: &mut syn::PreciseCapture) {
            let mode = Ident::new("__M", proc_macro2::Span::mixed_site());
            captures.params.push(syn::CapturedParam::Ident(mode));
        }
    }
    let mut ty = ty.clone();
    Capture.visit_type_mut(&mut ty);
    ty
}

/// A cotangent or a check has no use for lifetimes, so any will do.
pub fn with_static_lifetimes(ty: &Type) -> Type {
    struct Static;
    impl VisitMut for Static {
        fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
            *lifetime = syn::Lifetime::new("'static", lifetime.span());
        }
    }
    let mut ty = ty.clone();
    Static.visit_type_mut(&mut ty);
    ty
}

/// The type behind a gate that `open` gives the constant of. A constant cannot name the
/// `parameters`, so a type that does goes without, as does one that is sure to have a tangent.
fn gated(
    ty: &Type,
    parameters: &[Ident],
    ad: &TokenStream,
    open: impl Fn(Type) -> TokenStream,
) -> TokenStream {
    let is_named = |name: &str| count(ty.to_token_stream(), name) > 0;
    let is_generic = is_named("Self")
        || is_named("impl")
        || parameters.iter().any(|name| is_named(&name.to_string()));
    if is_generic || names::form_of_type(ty).numeric || names::is_float_free(ty) {
        return ty.to_token_stream();
    }
    let open = open(with_static_lifetimes(ty));
    code!(ty.span()=> <#ad::Gate<{ #open }> as #ad::Checked<#ty>>::Type)
}

/// The type, in a form that gives one error in all if it has no tangent.
pub fn checked(ty: &Type, parameters: &[Ident], ad: &TokenStream) -> TokenStream {
    gated(ty, parameters, ad, |concrete| code!(ty.span()=> #ad::has_tangent::<#concrete>()))
}

/// The type, or `()` if it has no tangent.
pub fn or_unit(ty: &Type, parameters: &[Ident], ad: &TokenStream) -> TokenStream {
    gated(
        ty,
        parameters,
        ad,
        |concrete| code!(use #ad::Otherwise as _; #ad::Offers::<#concrete>::TANGENT),
    )
}

/// The names of the type and const parameters.
pub fn parameters_of(generics: &syn::Generics) -> Vec<Ident> {
    let types = generics.type_params().map(|parameter| parameter.ident.clone());
    types.chain(generics.const_params().map(|parameter| parameter.ident.clone())).collect()
}

/// Maps types to those of their shadows in mode `__M`.
#[derive(Clone)]
pub struct Shadows {
    /// The path of the core's hidden module.
    pub ad: TokenStream,
    /// The bounds of each type parameter that is a closure or an iterator.
    pub callables: HashMap<Ident, Vec<TypeParamBound>>,
    /// Leaves to inference what syntax does not decide.
    pub holes: bool,
    /// The generic parameters in scope, if all are known, so that types can be [`checked`].
    pub parameters: Option<Vec<Ident>>,
}

impl Shadows {
    pub fn in_body() -> Self {
        Self { ad: code!(__ad), callables: HashMap::new(), holes: false, parameters: None }
    }

    pub fn pair(&self, ty: &Type) -> TokenStream {
        let shadow = self.of(ty);
        code!((#ty, #shadow))
    }

    /// The same for a parameter. Its type is written once, so that a lifetime which it leaves out,
    /// as `Reader` does for `Reader<'_>`, is one for the value and the shadow.
    pub fn parameter(&self, ty: &Type) -> TokenStream {
        struct Check<'s>(&'s Shadows);
        impl VisitMut for Check<'_> {
            fn visit_type_mut(&mut self, ty: &mut Type) {
                match ty {
                    Type::Path(_) => *ty = Type::Verbatim(self.0.checked(ty)),
                    _ => syn::visit_mut::visit_type_mut(self, ty),
                }
            }
            fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
        }
        if self.is_special(ty) || !may_hide_lifetime(ty, self.parameters.as_deref()) {
            return self.pair(ty);
        }
        let (ad, mut checked) = (&self.ad, ty.clone());
        Check(self).visit_type_mut(&mut checked);
        code!(ty.span()=> #ad::Pair<#checked, __M>)
    }

    pub fn checked(&self, ty: &Type) -> TokenStream {
        self.parameters.as_ref().map_or(ty.to_token_stream(), |names| checked(ty, names, &self.ad))
    }

    fn is_special(&self, ty: &Type) -> bool {
        let tokens = ty.to_token_stream();
        let names = ["Fn", "FnMut", "FnOnce", "fn", "dyn", "impl"].map(str::to_owned).into_iter();
        let mut names = names.chain(self.callables.keys().map(Ident::to_string));
        names.any(|name| count(tokens.clone(), &name) > 0)
    }

    pub fn of(&self, ty: &Type) -> TokenStream {
        let (ad, span) = (&self.ad, ty.span());
        match bare_type(ty) {
            Type::Reference(reference) => {
                let reference = &with_object_lifetime(reference);
                let (lifetime, mutability, target) =
                    (&reference.lifetime, &reference.mutability, self.behind(&reference.elem));
                if self.holes && target.to_string() == "_" {
                    return target;
                }
                code!(&#lifetime #mutability #target)
            }
            Type::Tuple(tuple) if !self.holes || self.is_special(ty) => {
                let fields = tuple.elems.iter().map(|field| self.of(field));
                code!((#(#fields,)*))
            }
            Type::Array(array) if !self.holes || self.is_special(ty) => {
                let (entry, len) = (self.of(&array.elem), &array.len);
                code!([#entry; #len])
            }
            Type::FnPtr(function) => {
                let (binder, signature) =
                    self.signature(function.inputs.iter().map(|input| &input.ty), &function.output);
                let binder = function.lifetimes.as_ref().map_or(binder, ToTokens::to_token_stream);
                code!(#binder fn #signature)
            }
            Type::ImplTrait(opaque) if call_bound(&opaque.bounds).is_some() => {
                self.callable(code!(impl), opaque.bounds.iter())
            }
            Type::ImplTrait(opaque) if iterator_bound(&opaque.bounds).is_some() => {
                code!(#ad::Carried)
            }
            Type::Path(path)
                if let Some((name, bounds)) =
                    path.path.get_ident().and_then(|name| self.callables.get_key_value(name)) =>
            {
                match call_bound(bounds) {
                    Some(_) => self.callable(code!(impl), bounds.iter()),
                    None => self.iterator(name, bounds),
                }
            }
            Type::Path(path)
                if self.is_special(ty)
                    && names::is_one_of(
                        "Box Rc Arc Vec Option Result",
                        names::last(&path.path),
                    ) =>
            {
                let inner =
                    names::type_arguments(&path.path).into_iter().map(|inner| self.behind(inner));
                let mut outer = path.path.clone();
                outer.segments.last_mut().expect("a path has a segment").arguments =
                    PathArguments::None;
                code!(#outer<#(#inner),*>)
            }
            Type::Never(_) | Type::Infer(_) => ty.to_token_stream(),
            _ if self.holes => code!(_),
            _ => {
                let ty = self.checked(ty);
                code!(span=> #ad::Shadow<#ty, __M>)
            }
        }
    }

    /// The same for a type that may have no size.
    fn behind(&self, ty: &Type) -> TokenStream {
        let (ad, span) = (&self.ad, ty.span());
        match bare_type(ty) {
            Type::Slice(slice) => {
                let entry = self.of(&slice.elem);
                code!([#entry])
            }
            Type::TraitObject(object) if call_bound(&object.bounds).is_some() => {
                self.callable(code!(dyn), object.bounds.iter())
            }
            Type::TraitObject(_) => code!(span=> #ad::PointeeShadow<#ty, __M>),
            Type::Path(_) if !self.holes && !self.is_special(ty) => {
                let ty = self.checked(ty);
                code!(span=> #ad::PointeeShadow<#ty, __M>)
            }
            _ => self.of(ty),
        }
    }

    /// `(pairs) -> pair`, and the `for<..>` that it needs if the result borrows from an argument.
    fn signature<'a>(
        &self,
        inputs: impl Iterator<Item = &'a Type>,
        output: &ReturnType,
    ) -> (TokenStream, TokenStream) {
        let mut types: Vec<Type> = inputs.cloned().collect();
        types.push(match output {
            ReturnType::Type(_, ty) => (**ty).clone(),
            ReturnType::Default => syn::parse_quote!(()),
        });
        let lifetime = syn::Lifetime::new("'__borrowed", proc_macro2::Span::mixed_site());
        let mut name = |_| lifetime.clone();
        let borrows =
            NameLifetimes(&mut name, 0).apply(types.last_mut().expect("it has the output")) > 0;
        if borrows {
            for ty in &mut types {
                NameLifetimes(&mut name, 0).apply(ty);
            }
        }
        let exact = Self { holes: false, parameters: None, ..self.clone() };
        let mut pairs: Vec<_> = types.iter().map(|ty| exact.parameter(ty)).collect();
        let output = pairs.pop();
        (
            if borrows { code!(for<#lifetime>) } else { TokenStream::new() },
            code!(((#(#pairs,)*)) -> #output),
        )
    }

    fn callable<'a>(
        &self,
        keyword: TokenStream,
        bounds: impl Iterator<Item = &'a TypeParamBound> + Clone,
    ) -> TokenStream {
        let bound = call_bound(bounds.clone()).expect("the caller has checked");
        let Some(PathArguments::Parenthesized(arguments)) =
            bound.path.segments.last().map(|segment| &segment.arguments)
        else {
            return code!(_);
        };
        let (binder, signature) =
            self.signature(arguments.inputs.iter().map(|input| &input.ty), &arguments.output);
        let (binder, name) = (
            bound.lifetimes.as_ref().map_or(binder, ToTokens::to_token_stream),
            names::last(&bound.path),
        );
        let kept = bounds.filter(|bound| match bound {
            TypeParamBound::Trait(bound) => {
                bound.maybe.is_some() || names::is_one_of("Copy Clone", names::last(&bound.path))
            }
            bound => {
                matches!(bound, TypeParamBound::Lifetime(_) | TypeParamBound::PreciseCapture(_))
            }
        });
        code!((#keyword #binder ::core::ops::#name #signature #(+ #kept)*))
    }

    /// What the pairs of an iterator must be able to do, for these bounds on the iterator.
    fn abilities<'a>(bounds: impl IntoIterator<Item = &'a TypeParamBound>) -> Vec<&'a Ident> {
        let names = trait_bounds(bounds).map(|bound| names::last(&bound.path));
        names
            .filter(|name| names::is_one_of("DoubleEndedIterator ExactSizeIterator Clone", name))
            .collect()
    }

    fn iterator(&self, name: &Ident, bounds: &[TypeParamBound]) -> TokenStream {
        let (ad, bound) =
            (&self.ad, iterator_bound(bounds).expect("it is a closure or an iterator"));
        let item = match item_type(bound) {
            Some(item) => self.of(item),
            None => code!(#ad::Shadow<<#name as ::core::iter::IntoIterator>::Item, __M>),
        };
        let abilities = Self::abilities(bounds);
        let is_clone = abilities
            .iter()
            .any(|ability| *ability == "Clone")
            .then(|| code!(+ ::core::clone::Clone));
        if names::last(&bound.path) == "IntoIterator" {
            let abilities = abilities.iter().filter(|ability| **ability != "Clone");
            let pairs = code!(Pairs: #(#abilities +)* ::core::marker::Sized);
            return code!((impl #ad::IntoPairs<__M, #name, Item = #item, #pairs> #is_clone));
        }
        code! {
            (
                impl #ad::IterShadow<
                    __M, #name, Item = #item, Pairs: #(#abilities +)* ::core::marker::Sized
                > #is_clone
            )
        }
    }

    /// The pair that a function with this result type returns.
    pub fn returned(&self, ty: &Type) -> TokenStream {
        struct Carry<'s>(&'s Shadows);
        impl VisitMut for Carry<'_> {
            fn visit_type_mut(&mut self, ty: &mut Type) {
                let Type::ImplTrait(opaque) = ty else {
                    return syn::visit_mut::visit_type_mut(self, ty);
                };
                if let Some(item) = iterator_bound(&opaque.bounds).and_then(item_type) {
                    let (ad, item, abilities) =
                        (&self.0.ad, self.0.pair(item), Shadows::abilities(&opaque.bounds));
                    let captures = opaque
                        .bounds
                        .iter()
                        .filter(|own| matches!(own, TypeParamBound::PreciseCapture(_)));
                    let pairs = code! {
                        impl ::core::iter::Iterator<Item = #item> #(+ #abilities)* #(+ #captures)*
                    };
                    *ty = Type::Verbatim(code!(#ad::Paired<#pairs>));
                }
            }
        }
        let mut value = capturing_mode(ty);
        let shadow = self.of(&value);
        Carry(self).visit_type_mut(&mut value);
        code!((#value, #shadow))
    }
}

/// Whether it names a type that may be the user's, and so have a lifetime that is left out.
fn may_hide_lifetime(ty: &Type, parameters: Option<&[Ident]>) -> bool {
    struct Search<'p>(bool, Option<&'p [Ident]>);
    impl syn::visit::Visit<'_> for Search<'_> {
        fn visit_type_path(&mut self, ty: &syn::TypePath) {
            let name = names::last(&ty.path);
            // Where the parameters are not known, a name of one letter is taken for one.
            let is_parameter = self.1.map_or(name.to_string().len() == 1, |own| own.contains(name));
            self.0 |= names::is_capitalised(name)
                && !is_parameter
                && !names::is_one_of("Self __Self Vec Option Result Box String", name);
            syn::visit::visit_type_path(self, ty);
        }
    }
    let mut search = Search(false, parameters);
    syn::visit::Visit::visit_type(&mut search, ty);
    search.0
}

/// Behind a reference an object's lifetime defaults to the reference's, but as a type's argument,
/// which it is about to become, to `'static`.
fn with_object_lifetime(reference: &syn::TypeReference) -> syn::TypeReference {
    let mut reference = reference.clone();
    if let Type::TraitObject(object) = &mut *reference.elem
        && call_bound(&object.bounds).is_none()
        && !object.bounds.iter().any(|bound| matches!(bound, TypeParamBound::Lifetime(_)))
        && let Some(lifetime) = &reference.lifetime
    {
        object.bounds.push(TypeParamBound::Lifetime(lifetime.clone()));
    }
    reference
}

/// Gives each elided lifetime of a type a name, by its position among them.
pub struct NameLifetimes<'a>(pub &'a mut dyn FnMut(usize) -> syn::Lifetime, pub usize);

impl NameLifetimes<'_> {
    /// Gives the number of lifetimes that it named.
    pub fn apply(mut self, ty: &mut Type) -> usize {
        self.visit_type_mut(ty);
        self.1
    }

    fn next(&mut self) -> syn::Lifetime {
        self.1 += 1;
        (self.0)(self.1 - 1)
    }
}

impl VisitMut for NameLifetimes<'_> {
    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        if reference.lifetime.is_none() {
            reference.lifetime = Some(self.next());
        }
        syn::visit_mut::visit_type_reference_mut(self, reference);
    }
    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = self.next();
        }
    }
    // These have elision rules of their own.
    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }
    fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}
    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}
