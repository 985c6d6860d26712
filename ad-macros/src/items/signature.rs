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

use super::abilities;
use super::receiver::renamed;
use super::spelling::{self, ShowLifetimes};
use crate::emit::code;
use crate::emit::types::{self, NameLifetimes, Shadows};
use crate::ir::Access;
use crate::lower::{Parameter, count};
use crate::names::{self, bare_type};
use crate::options::is_skipped;
use crate::source::File;

#[derive(Clone)]
pub struct Signature {
    pub generics: Generics,
    pub parameters: Vec<Parameter>,
    pub output: Type,
    pub receiver: Option<Access>,
    /// The type and const parameters of the enclosing item, if they are known.
    pub outer: Option<Vec<Ident>>,
    /// The positions of the parameters that are skipped because their types seem to have no
    /// tangent.
    pub presumed: Vec<usize>,
    /// The impl block's type parameters that are closures, with their bounds.
    pub closures: Vec<(Ident, Vec<TypeParamBound>)>,
    /// It returns `impl Trait` of the user's. The rule takes that type from the plain call.
    pub returns_own_trait: bool,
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
                "an `unsafe fn` cannot be differentiated; make it safe, \
                 with an `unsafe` block inside",
            ));
        }
        let mut generics = signature.generics.clone();
        let mut parameters = signature.inputs.iter().map(parameter).collect::<Vec<_>>();
        let mut output = match &signature.output {
            ReturnType::Type(_, ty) => (**ty).clone(),
            ReturnType::Default => parse_quote!(()),
        };
        let file = File::of(&signature.ident);
        output = file.unaliased(&output);
        ShowLifetimes.visit_type_mut(&mut output);
        let may_borrow = output.to_token_stream().to_string().contains(['&', '\'']);
        // A value and its shadow must share their lifetimes, which elision would keep apart.
        for parameter in &mut parameters {
            let ty = parameter.ty.as_mut().expect("a function's parameter has a type");
            parameter.skip |= super::label::is_label(ty, signature);
            *ty = file.unaliased(ty);
            if may_borrow {
                ShowLifetimes.visit_type_mut(ty);
            }
            name_lifetimes(ty, &mut generics, "in");
            if !parameter.skip {
                NameOpaque(&mut generics).visit_type_mut(ty);
            }
        }
        if let Some(source) =
            parameters.iter().find_map(|parameter| first_lifetime(parameter.ty.as_ref()?))
        {
            NameLifetimes(&mut |_| source.clone(), 0).apply(&mut output);
        }
        let receiver = access(signature);
        Ok(Self {
            generics,
            parameters,
            output,
            receiver,
            outer: None,
            presumed: Vec::new(),
            closures: Vec::new(),
            returns_own_trait: false,
        })
    }

    /// Uses what the file shows of the types. A trait and its impls may be in different files, and
    /// must agree, so this is not for their methods.
    pub fn informed(mut self) -> Self {
        let receivers = usize::from(self.receiver.is_some());
        for (i, parameter) in self.parameters.iter_mut().enumerate().skip(receivers) {
            // A skipped `&mut` to such data need not be watched.
            let is_unique = |ty: &Type| names::form_of_type(ty).reference == Some(true);
            let ty = parameter.ty.as_ref().filter(|ty| !parameter.skip || is_unique(ty));
            if ty.is_some_and(spelling::is_plain_data) {
                parameter.skip = true;
                self.presumed.push(i);
            }
        }
        self.returns_own_trait = matches!(
            bare_type(&self.output),
            Type::ImplTrait(opaque) if types::is_own_trait(opaque)
        );
        self.output = spelling::as_opaque_iterator(&self.output).unwrap_or(self.output);
        self
    }

    /// Whether the type parameter is only a marker, and so needs no tangent.
    pub fn is_phantom(&self, name: &Ident, generics: &Generics) -> bool {
        self.outer.is_some()
            && spelling::is_phantom(name, self.types().chain([&self.output]))
            && types::trait_bounds(&bounds_of(generics, name))
                .all(|bound| super::companion::has_no_companion(names::last(&bound.path)))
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

    /// The names of its type and const parameters.
    pub fn own_arguments(&self) -> Vec<TokenStream> {
        let own = self.generics.params.iter();
        parameter_names(own.filter(|own| !matches!(own, GenericParam::Lifetime(_))))
    }

    pub fn shadows(&self, ad: &TokenStream) -> Shadows {
        let is_callable = |bounds: &Vec<TypeParamBound>| {
            types::call_bound(bounds).or(types::iterator_bound(bounds)).is_some()
        };
        let parameters = self.generics.type_params().map(|parameter| {
            let (name, mut bounds) =
                (&parameter.ident, bounds_of(&self.generics, &parameter.ident));
            bounds.extend(bounds_of_iterator(&self.generics, name, &bounds));
            (name.clone(), bounds)
        });
        let callables: HashMap<_, _> = parameters
            .filter(|(_, bounds)| is_callable(bounds))
            .chain(self.closures.clone())
            .collect();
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
        let is_constant = |name: &Ident| {
            mentions(true, name) && !mentions(false, name) || self.is_phantom(name, &self.generics)
        };
        let mut members = self.inherited_by_members(&self.generics, ad);
        // A method's where clause may bound a parameter of its impl block.
        members.extend(self.outer.iter().flatten().filter_map(|name| {
            let rules = abilities::inherited(&bounds_of(&self.generics, name), None, ad)?;
            Some(parse_quote!(#name: #rules))
        }));
        with_predicates(&with_bounds(&self.generics, ad, true, is_constant), members)
    }

    /// The rules that the bounds in `generics` pass on to the associated types that it names.
    pub fn inherited_by_members(
        &self,
        generics: &Generics,
        ad: &TokenStream,
    ) -> Vec<WherePredicate> {
        let active = self.parameters.iter().filter(|parameter| !parameter.skip);
        let types = active.filter_map(|parameter| parameter.ty.as_ref()).chain([&self.output]);
        inherited_by_members(generics, types, ad)
    }

    /// The type of the tuple of argument pairs.
    pub fn pairs(&self, ad: &TokenStream) -> TokenStream {
        let shadows = self.shadows(ad);
        let pairs =
            self.parameters.iter().zip(self.types()).enumerate().map(|(i, (parameter, ty))| {
                match parameter.skip {
                    true if self.presumed.contains(&i) => {
                        code!((#ty, impl #ad::Carrier<Class = #ad::Constant>))
                    }
                    true => match self.lent(i) {
                        Some(lent) => {
                            let shadow = lent.shadow(ad);
                            code!((#ty, #shadow))
                        }
                        None => code!((#ty, impl ::core::marker::Sized)),
                    },
                    false => shadows.parameter(ty),
                }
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
        matches!(
            bare_type(&self.output),
            Type::ImplTrait(opaque) if types::iterator_bound(&opaque.bounds).is_some()
        )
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

pub fn bounds_of(generics: &Generics, name: &Ident) -> Vec<TypeParamBound> {
    let own = predicates(generics)
        .into_iter()
        .filter(|(_, ty, _)| matches!(ty, Type::Path(path) if path.path.is_ident(name)));
    own.flat_map(|predicate| predicate.2).collect()
}

/// The iterator traits that the `IntoIter` of the parameter `name` is given.
fn bounds_of_iterator(
    generics: &Generics,
    name: &Ident,
    own: &[TypeParamBound],
) -> Vec<TypeParamBound> {
    let is_about = |ty: &Type| {
        let has = |word: &str| count(ty.to_token_stream(), word) > 0;
        has("IntoIter") && has(&name.to_string())
    };
    let apart = predicates(generics).into_iter().filter(|(_, ty, _)| is_about(ty));
    let apart = apart.flat_map(|predicate| predicate.2);
    let inside =
        types::iterator_bound(own).filter(|bound| names::last(&bound.path) == "IntoIterator");
    let tokens = quote::quote!(#inside #(#apart)*);
    let listed: [Ident; 2] = [parse_quote!(DoubleEndedIterator), parse_quote!(ExactSizeIterator)];
    let given = listed.into_iter().filter(|name| count(tokens.clone(), &name.to_string()) > 0);
    given.filter(|_| inside.is_some()).map(|name| parse_quote!(#name)).collect()
}

/// The bounds that make the type parameters differentiable, and the parameters that need none.
fn differentiable<'g>(
    generics: &'g Generics,
    ad: &TokenStream,
    exempt: impl Fn(&Ident) -> bool,
) -> (Vec<WherePredicate>, Vec<&'g Ident>) {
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
    (added, constant)
}

fn is_among(ty: &Type, names: &[&Ident]) -> bool {
    matches!(ty, Type::Path(path) if names.iter().any(|name| path.path.is_ident(*name)))
}

/// The rules of the std traits in the bounds, in the form that follows from an impl's header: for
/// `mode`, or with none the header's own.
fn listed_rules(
    generics: &Generics,
    constant: &[&Ident],
    mode: Option<&TokenStream>,
    ad: &TokenStream,
) -> Vec<WherePredicate> {
    let mut added = Vec::new();
    for (binder, ty, bounds) in predicates(generics) {
        if binder.is_none() && !is_among(&ty, constant) && !is_own(&ty) {
            let bounds = types::trait_bounds(&bounds).filter(|bound| bound.lifetimes.is_none());
            let rules =
                bounds.filter_map(|bound| abilities::counterpart(&ty, &bound.path, mode, ad));
            added.extend(rules.map(|rule| -> WherePredicate { parse_quote!(#ty: #rule) }));
        }
    }
    added
}

/// The one bound of `__Self` is a trait of the user's, whatever its name.
fn is_own(ty: &Type) -> bool {
    matches!(ty, Type::Path(path) if path.path.is_ident("__Self"))
}

/// The rules that the user's traits in the bounds pass on to the parameters.
fn inherited_rules(
    generics: &Generics,
    constant: &[&Ident],
    ad: &TokenStream,
) -> Vec<WherePredicate> {
    let names = generics.type_params().map(|parameter| &parameter.ident);
    let rules =
        names.filter(|name| !constant.contains(name) && *name != "__Self").filter_map(|name| {
            let bounds = bounds_of(generics, name);
            let is_sized = types::trait_bounds(&bounds).all(|bound| bound.maybe.is_none());
            let rules = abilities::inherited(&bounds, None, ad).filter(|_| is_sized)?;
            Some(parse_quote!(#name: #rules))
        });
    rules.collect()
}

/// The same for the associated types of the parameters that `types` name.
fn inherited_by_members<'t>(
    generics: &Generics,
    types: impl Iterator<Item = &'t Type>,
    ad: &TokenStream,
) -> Vec<WherePredicate> {
    struct Members(Vec<(Ident, Ident)>);
    impl Visit<'_> for Members {
        fn visit_type_path(&mut self, ty: &syn::TypePath) {
            if let [owner, member] = ty.path.segments.iter().collect::<Vec<_>>()[..]
                && ty.qself.is_none()
                && member.arguments.is_none()
            {
                self.0.push((owner.ident.clone(), member.ident.clone()));
            }
            syn::visit::visit_type_path(self, ty);
        }
    }
    let mut members = Members(Vec::new());
    types.for_each(|ty| members.visit_type(ty));
    members.0.sort();
    members.0.dedup();
    let rules = members.0.iter().filter_map(|(owner, member)| {
        let rules = abilities::inherited(&bounds_of(generics, owner), Some(member), ad)?;
        Some(parse_quote!(#owner::#member: #rules))
    });
    rules.collect()
}

/// The generics of an impl of a user's trait, which can name no mode.
pub fn with_header_bounds(generics: &Generics, ad: &TokenStream) -> Generics {
    let (mut added, constant) = differentiable(generics, ad, |_| false);
    added.extend(listed_rules(generics, &constant, None, ad));
    with_predicates(generics, added)
}

/// What follows from those for mode `__M`.
pub fn rules_of_header(generics: &Generics, ad: &TokenStream) -> Vec<WherePredicate> {
    let (_, constant) = differentiable(generics, ad, |_| false);
    let listed = listed_rules(generics, &constant, Some(&code!(__M)), ad);
    [listed, inherited_rules(generics, &constant, ad)].concat()
}

pub fn with_predicates(generics: &Generics, added: Vec<WherePredicate>) -> Generics {
    let mut generics = generics.clone();
    generics.make_where_clause().predicates.extend(added);
    generics
}

/// Adds `Differentiable` for each type parameter that is not `exempt`, and the rule of each std
/// trait that its bounds name or extend. If not `with_rules`, those follow from an impl's header.
pub fn with_bounds(
    generics: &Generics,
    ad: &TokenStream,
    with_rules: bool,
    exempt: impl Fn(&Ident) -> bool,
) -> Generics {
    // A trait's own parameters are in no impl's header.
    let with_rules = with_rules || generics.type_params().any(|own| own.ident == "__Self");
    let (mut added, constant) = differentiable(generics, ad, exempt);
    added.extend(inherited_rules(generics, &constant, ad));
    for (binder, ty, bounds) in predicates(generics).into_iter().filter(|_| with_rules) {
        if !is_among(&ty, &constant) && !is_own(&ty) {
            let rules =
                types::trait_bounds(&bounds).filter_map(|bound| rule_bound(&ty, &bound.path, ad));
            // A rule's bound on a reference would hide what its shadow is.
            let is_ruled = |bound: &syn::TraitBound| rule_bound(&ty, &bound.path, ad).is_some();
            if matches!(ty, Type::Reference(_)) && types::trait_bounds(&bounds).any(is_ruled) {
                let shadow = Shadows { ad: ad.clone(), ..Shadows::in_body() }.of(&ty);
                added.push(parse_quote!(#binder #ty: #ad::Differentiable<Shadow<__M> = #shadow>));
            }
            // The rule of `into` is for values that carry a derivative.
            if types::trait_bounds(&bounds).any(|bound| names::last(&bound.path) == "Into") {
                added.push(parse_quote!(#ad::Shadow<#ty, __M>: #ad::Carrier<Class = #ad::Shared>));
            }
            added.extend(rules.map(|rule| -> WherePredicate { parse_quote!(#binder #rule) }));
        }
    }
    if !with_rules {
        added.extend(listed_rules(generics, &constant, Some(&code!(__M)), ad));
    }
    with_predicates(generics, added)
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
        "AsRef" | "AsMut" => {
            let Type::Slice(syn::TypeSlice { elem, .. }) = bare_type(argument) else { return None };
            let shadow = code!(#ad::PointeeShadow<#ty, __M>);
            (!names::is_float_free(elem)).then(|| code!(#ty: #ad::#rule<#elem, __M, #shadow>))?
        }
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
