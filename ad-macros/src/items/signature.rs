//! A function's signature, with every lifetime named and with the bounds that shadows need.

use std::collections::HashMap;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{
    FnArg, GenericParam, Generics, Ident, Lifetime, ReceiverKind, ReturnType, Type, TypeParamBound,
    WherePredicate, parse_quote,
};

use super::receiver::renamed;
use crate::emit::code;
use crate::emit::types::{self, NameLifetimes, Shadows};
use crate::ir::Access;
use crate::lower::{Parameter, count};
use crate::names::{self, bare_type};
use crate::options::is_skipped;

#[derive(Clone)]
pub struct Signature {
    pub generics: Generics,
    pub parameters: Vec<Parameter>,
    pub output: Type,
    pub receiver: Option<Access>,
    /// The type and const parameters of the enclosing item, if they are known.
    pub outer: Option<Vec<Ident>>,
}

pub fn access(signature: &syn::Signature) -> Option<Access> {
    let mutable = match &signature.receiver()?.kind {
        ReceiverKind::Reference(_, _, mutability) => Some(mutability.is_some()),
        ReceiverKind::Typed(_, ty) => names::form_of_type(ty).reference,
        _ => None,
    };
    Some(
        mutable
            .map_or(Access::Value, |mutable| if mutable { Access::Unique } else { Access::Shared }),
    )
}

fn parameter(argument: &FnArg) -> Parameter {
    let (attributes, pattern, ty) = match argument {
        FnArg::Typed(typed) => (&typed.attrs, (*typed.pat).clone(), (*typed.ty).clone()),
        FnArg::Receiver(receiver) => {
            let (mutability, name) = (&receiver.mutability, renamed(receiver.self_token.span));
            let own = Ident::new("Self", receiver.self_token.span);
            let ty = match &receiver.kind {
                ReceiverKind::Reference(and, lifetime, mutability) => {
                    parse_quote!(#and #lifetime #mutability #own)
                }
                ReceiverKind::Typed(_, ty) => (**ty).clone(),
                _ => parse_quote!(#own),
            };
            (&receiver.attrs, parse_quote!(#mutability #name), ty)
        }
    };
    // A bad mark is reported where marks are removed, so that the function still gets a rule.
    let skip = is_skipped(attributes).unwrap_or(false);
    Parameter { pattern, ty: Some(ty), skip }
}

/// Names each elided lifetime of `ty`, and declares it.
pub fn name_lifetimes(ty: &mut Type, generics: &mut Generics, prefix: &str) {
    let mut declare = |_| {
        let lifetime =
            Lifetime::new(&format!("'__{prefix}{}", generics.params.len()), Span::mixed_site());
        generics.params.insert(0, parse_quote!(#lifetime));
        lifetime
    };
    NameLifetimes(&mut declare, 0).apply(ty);
}

fn first_lifetime(ty: &Type) -> Option<Lifetime> {
    struct Search(Option<Lifetime>);
    impl Visit<'_> for Search {
        fn visit_lifetime(&mut self, lifetime: &Lifetime) {
            self.0.get_or_insert_with(|| lifetime.clone());
        }
    }
    let mut search = Search(None);
    search.visit_type(ty);
    search.0
}

/// Gives a name to each `impl Trait` parameter whose shadow's type must refer to it.
struct NameOpaque<'a>(&'a mut Generics);

impl VisitMut for NameOpaque<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        syn::visit_mut::visit_type_mut(self, ty);
        if let Type::ImplTrait(opaque) = ty
            && types::call_bound(&opaque.bounds).is_none()
        {
            let (name, bounds) =
                (format_ident!("__T{}", self.0.params.len(), span = opaque.span()), &opaque.bounds);
            self.0.params.push(parse_quote!(#name: #bounds));
            *ty = parse_quote!(#name);
        }
    }
}

impl Signature {
    pub fn new(signature: &syn::Signature) -> syn::Result<Self> {
        if let Some(asyncness) = &signature.asyncness {
            return Err(syn::Error::new(
                asyncness.span,
                "an `async fn` cannot be differentiated; move the computation to a plain function",
            ));
        }
        if let syn::Safety::Unsafe(keyword) = &signature.safety {
            return Err(syn::Error::new(
                keyword.span,
                "an `unsafe fn` cannot be differentiated; make it safe, with an `unsafe` block inside",
            ));
        }
        let mut generics = signature.generics.clone();
        let mut parameters = signature.inputs.iter().map(parameter).collect::<Vec<_>>();
        // A value and its shadow must share their lifetimes, which elision would keep apart.
        for parameter in &mut parameters {
            let ty = parameter.ty.as_mut().expect("a function's parameter has a type");
            name_lifetimes(ty, &mut generics, "in");
            if !parameter.skip {
                NameOpaque(&mut generics).visit_type_mut(ty);
            }
        }
        let mut output = match &signature.output {
            ReturnType::Type(_, ty) => (**ty).clone(),
            ReturnType::Default => parse_quote!(()),
        };
        if let Some(source) =
            parameters.iter().find_map(|parameter| first_lifetime(parameter.ty.as_ref()?))
        {
            NameLifetimes(&mut |_| source.clone(), 0).apply(&mut output);
        }
        Ok(Self { generics, parameters, output, receiver: access(signature), outer: None })
    }

    pub fn visit(&mut self, visitor: &mut impl VisitMut) {
        visitor.visit_generics_mut(&mut self.generics);
        visitor.visit_type_mut(&mut self.output);
        for parameter in &mut self.parameters {
            visitor.visit_pat_mut(&mut parameter.pattern);
            parameter.ty.iter_mut().for_each(|ty| visitor.visit_type_mut(ty));
        }
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().filter_map(|parameter| parameter.ty.as_ref())
    }

    pub fn shadows(&self, ad: &TokenStream) -> Shadows {
        let is_callable = |bounds: &Vec<TypeParamBound>| {
            types::call_bound(bounds).or(types::iterator_bound(bounds)).is_some()
        };
        let parameters = self.generics.type_params().map(|parameter| {
            (parameter.ident.clone(), bounds_of(&self.generics, &parameter.ident))
        });
        let callables: HashMap<_, _> =
            parameters.filter(|(_, bounds)| is_callable(bounds)).collect();
        let parameters =
            self.outer.clone().map(|outer| [outer, types::parameters_of(&self.generics)].concat());
        Shadows { ad: ad.clone(), callables, holes: false, parameters }
    }

    /// The generics, with the bounds that a derivative in mode `__M` needs.
    pub fn bounded_generics(&self, ad: &TokenStream) -> Generics {
        let mentions = |skipped: bool, name: &Ident| {
            let parameters = self.parameters.iter().filter(|parameter| parameter.skip == skipped);
            parameters
                .into_iter()
                .any(|parameter| count(parameter.ty.to_token_stream(), &name.to_string()) > 0)
        };
        with_bounds(&self.generics, ad, true, |name| mentions(true, name) && !mentions(false, name))
    }

    /// The type of the tuple of argument pairs.
    pub fn pairs(&self, ad: &TokenStream) -> TokenStream {
        let shadows = self.shadows(ad);
        let pairs =
            self.parameters.iter().zip(self.types()).map(|(parameter, ty)| match parameter.skip {
                true => code!((#ty, impl ::core::marker::Sized)),
                false => shadows.pair(ty),
            });
        code!((#(#pairs,)*))
    }

    /// Gives the closure that a body ends in the parameter types of the `impl Fn` that is
    /// returned. rustc would not find them through the pair.
    pub fn type_returned_closure(&self, block: &mut syn::Block) {
        if let Type::ImplTrait(opaque) = bare_type(&self.output)
            && let Some(last) =
                types::call_bound(&opaque.bounds).and_then(|bound| bound.path.segments.last())
            && let syn::PathArguments::Parenthesized(arguments) = &last.arguments
            && let Some(syn::Stmt::Expr(syn::Expr::Closure(closure), None)) = block.stmts.last_mut()
        {
            for (pattern, input) in closure.inputs.iter_mut().zip(&arguments.inputs) {
                if !matches!(pattern, syn::Pat::Type(_)) {
                    let ty = &input.ty;
                    *pattern = syn::Pat::Type(parse_quote!(#pattern: #ty));
                }
            }
        }
    }

    pub fn returns_iterator(&self) -> bool {
        matches!(bare_type(&self.output), Type::ImplTrait(opaque) if types::iterator_bound(&opaque.bounds).is_some())
    }

    pub fn returns_opaque(&self) -> bool {
        count(self.output.to_token_stream(), "impl") > 0
    }

    /// Whether the function has type parameters, with or without names.
    pub fn is_generic(&self) -> bool {
        self.generics.type_params().next().is_some()
            || self.types().any(|ty| count(ty.to_token_stream(), "impl") > 0)
    }
}

/// Each type that has bounds, with those bounds.
fn predicates(
    generics: &Generics,
) -> Vec<(Option<&syn::BoundLifetimes>, Type, Vec<TypeParamBound>)> {
    let inline = generics.type_params().map(|parameter| {
        let name = &parameter.ident;
        (None, parse_quote!(#name), parameter.bounds.iter().cloned().collect())
    });
    let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let clauses = clauses.filter_map(|predicate| match predicate {
        WherePredicate::Type(bound) => Some((
            bound.lifetimes.as_ref(),
            bound.bounded_ty.clone(),
            bound.bounds.iter().cloned().collect(),
        )),
        _ => None,
    });
    inline.chain(clauses).collect()
}

fn bounds_of(generics: &Generics, name: &Ident) -> Vec<TypeParamBound> {
    let own = predicates(generics)
        .into_iter()
        .filter(|(_, ty, _)| matches!(ty, Type::Path(path) if path.path.is_ident(name)));
    own.flat_map(|predicate| predicate.2).collect()
}

/// Adds `Differentiable` for each type parameter that is not `exempt`, and if `with_rules`, the
/// rule of each std trait that is named in a bound.
pub fn with_bounds(
    generics: &Generics,
    ad: &TokenStream,
    with_rules: bool,
    exempt: impl Fn(&Ident) -> bool,
) -> Generics {
    let (mut added, mut constant) = (Vec::<WherePredicate>::new(), Vec::new());
    for name in generics.type_params().map(|parameter| &parameter.ident) {
        let bounds = bounds_of(generics, name);
        if exempt(name) || types::call_bound(&bounds).is_some() {
            constant.push(name);
        } else if let Some(bound) = types::iterator_bound(&bounds) {
            constant.push(name);
            if types::item_type(bound).is_none() {
                added.push(
                    parse_quote!(<#name as ::core::iter::IntoIterator>::Item: #ad::Differentiable),
                );
            }
        } else if types::trait_bounds(&bounds).any(|bound| bound.maybe.is_some()) {
            added.push(parse_quote!(#name: #ad::Pointee));
        } else {
            added.push(parse_quote!(#name: #ad::Differentiable));
        }
    }
    // The one bound of `__Self` is a trait of the user's, whatever its name.
    let own = Ident::new("__Self", Span::call_site());
    constant.push(&own);
    for (binder, ty, bounds) in predicates(generics).into_iter().filter(|_| with_rules) {
        if !matches!(&ty, Type::Path(path) if constant.iter().any(|name| path.path.is_ident(*name)))
        {
            let rules =
                types::trait_bounds(&bounds).filter_map(|bound| rule_bound(&ty, &bound.path, ad));
            // The rule of `into` is for values that carry a derivative.
            if types::trait_bounds(&bounds).any(|bound| names::last(&bound.path) == "Into") {
                added.push(parse_quote!(#ad::Shadow<#ty, __M>: #ad::Carrier<Class = #ad::Shared>));
            }
            added.extend(rules.map(|rule| -> WherePredicate { parse_quote!(#binder #rule) }));
        }
    }
    let mut generics = generics.clone();
    generics.make_where_clause().predicates.extend(added);
    generics
}

fn rule_bound(ty: &Type, bound: &syn::Path, ad: &TokenStream) -> Option<TokenStream> {
    let (name, argument) =
        (names::last(bound), names::type_arguments(bound).first().copied().unwrap_or(ty));
    let rule = format_ident!("{name}Rule");
    Some(match &*name.to_string() {
        "Copy" => code!(#ad::Shadow<#ty, __M>: ::core::marker::Copy),
        "Neg" => code!(#ty: #ad::NegRule<__M>),
        "From" => code!(#ty: #ad::FromRule<#argument, __M>),
        "Into" => code!(#argument: #ad::FromRule<#ty, __M>),

        "Sum" => code!(#ty: #ad::FoldRule<false, #argument, __M>),
        "Product" => code!(#ty: #ad::FoldRule<true, #argument, __M>),
        _ if is_operator(name) => code!(#ty: #ad::#rule<#argument, __M>),
        _ => return None,
    })
}

/// A binary operator's trait, or its compound assignment's.
pub fn is_operator(name: &Ident) -> bool {
    names::is_one_of("Add Sub Mul Div Rem AddAssign SubAssign MulAssign DivAssign RemAssign", name)
}

/// The parameters of `generics` that `keep` accepts, with no bounds, as a type declares them.
pub fn bare_parameters<'a>(
    parameters: impl IntoIterator<Item = &'a GenericParam>,
) -> Vec<TokenStream> {
    let bare = |parameter: &GenericParam| match parameter {
        GenericParam::Lifetime(parameter) => parameter.lifetime.to_token_stream(),
        GenericParam::Type(syn::TypeParam { ident, .. }) => code!(#ident: ?::core::marker::Sized),
        GenericParam::Const(syn::ConstParam { ident, ty, .. }) => code!(const #ident: #ty),
    };
    parameters.into_iter().map(bare).collect()
}

/// A type for each lifetime and type parameter, with which a zero-sized struct uses them all.
pub fn markers(generics: &Generics) -> Vec<TokenStream> {
    let lifetimes = generics.lifetimes().map(|parameter| &parameter.lifetime);
    let types = generics.type_params().map(|parameter| &parameter.ident);
    let lifetimes = lifetimes.map(|lifetime| code!(&#lifetime ()));
    lifetimes.chain(types.map(|name| code!(__ad::Key<#name>))).collect()
}

pub fn parameter_names<'a>(
    parameters: impl IntoIterator<Item = &'a GenericParam>,
) -> Vec<TokenStream> {
    let name = |parameter: &GenericParam| match parameter {
        GenericParam::Lifetime(parameter) => parameter.lifetime.to_token_stream(),
        GenericParam::Type(syn::TypeParam { ident, .. })
        | GenericParam::Const(syn::ConstParam { ident, .. }) => ident.to_token_stream(),
    };
    parameters.into_iter().map(name).collect()
}

/// The generics of a function that is lifted out of an impl block.
pub fn merged(outer: &Generics, inner: &Generics) -> Generics {
    let mut merged = outer.clone();
    merged.params.extend(inner.params.iter().cloned());
    let clauses = inner.where_clause.iter().flat_map(|clause| clause.predicates.iter().cloned());
    merged.make_where_clause().predicates.extend(clauses);
    merged
}

/// The generics with the mode as their last parameter.
pub fn with_mode(generics: &Generics, ad: &TokenStream) -> Generics {
    merged(generics, &parse_quote!(<__M: #ad::Mode>))
}
