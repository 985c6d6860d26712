//! A function's generics, in the forms that its compiled tier needs.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{GenericParam, Generics, PathArguments, Type, TypeParamBound, parse_quote};

use super::rule::{Function, Home};
use super::signature::{bare_parameters, markers, merged, parameter_names, with_bounds, with_mode};
use crate::emit::{code, types};
use crate::lower::count;
use crate::names::bare_type;

pub struct Instance {
    /// Those of the impl block and of the function, a name for each `impl Trait`, and the mode.
    pub generics: Generics,
    /// The parameters' types, with those names.
    pub types: Vec<Type>,
    /// For each parameter that is a closure, by position, the types of the closure's own.
    pub closures: HashMap<usize, Vec<Type>>,
    /// The names of the type and const parameters, but for the mode.
    pub arguments: Vec<TokenStream>,
    /// The same where the `impl Trait` have no names.
    pub call_arguments: Vec<TokenStream>,
    /// The mode whose rules the bounds ask for.
    pub mode: TokenStream,
    /// The type that the forward half gives its caller.
    pub saved: TokenStream,
    pub saved_parameters: Vec<TokenStream>,
    /// Those, with their bounds.
    pub saved_generics: Generics,
    pub markers: Vec<TokenStream>,
    pub is_generic: bool,
    /// Whether the function's own signature can name `saved`.
    pub is_nameable: bool,
    /// Whether it has no parameters but its impl block's consts.
    pub is_settled_by_impl: bool,
}

/// Gives a name to each `impl Trait`.
struct NameOpaque<'a>(&'a mut Generics);

impl VisitMut for NameOpaque<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        syn::visit_mut::visit_type_mut(self, ty);
        if let Type::ImplTrait(opaque) = ty {
            let name = format_ident!("__F{}", self.0.params.len(), span = opaque.span());
            let bounds = &opaque.bounds;
            self.0.params.push(parse_quote!(#name: #bounds));
            *ty = parse_quote!(#name);
        }
    }
}

/// The types of a closure's parameters, if `ty` is a closure or a reference to one.
fn closure_inputs(
    ty: &Type,
    named: &HashMap<syn::Ident, Vec<TypeParamBound>>,
) -> Option<Vec<Type>> {
    let bound = match bare_type(ty) {
        Type::Reference(reference) => return closure_inputs(&reference.elem, named),
        Type::ImplTrait(opaque) => types::call_bound(&opaque.bounds),
        Type::TraitObject(object) => types::call_bound(&object.bounds),
        Type::Path(path) => types::call_bound(named.get(path.path.get_ident()?)?),
        _ => None,
    };
    match &bound?.path.segments.last()?.arguments {
        PathArguments::Parenthesized(list) => {
            Some(list.inputs.iter().map(|input| input.ty.clone()).collect())
        }
        _ => None,
    }
}

/// Leaves out the lifetimes that no bound mentions, since nothing would settle them.
fn without_free_lifetimes(generics: &Generics) -> Generics {
    let bounds = generics.params.iter().map(|parameter| match parameter {
        GenericParam::Lifetime(lifetime) if lifetime.bounds.is_empty() => TokenStream::new(),
        parameter => parameter.to_token_stream(),
    });
    let bounds: TokenStream = bounds.chain([generics.where_clause.to_token_stream()]).collect();
    let is_kept = |parameter: &&GenericParam| match parameter {
        GenericParam::Lifetime(own) => count(bounds.clone(), &own.lifetime.ident.to_string()) > 0,
        _ => true,
    };
    Generics {
        params: generics.params.iter().filter(is_kept).cloned().collect(),
        ..generics.clone()
    }
}

fn lifetimes_first(mut generics: Generics) -> Generics {
    let mut parameters: Vec<_> = generics.params.into_iter().collect();
    parameters.sort_by_key(|parameter| !matches!(parameter, GenericParam::Lifetime(_)));
    generics.params = parameters.into_iter().collect();
    generics
}

fn without_lifetimes(generics: &Generics) -> Vec<&GenericParam> {
    generics
        .params
        .iter()
        .filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
        .collect()
}

impl Instance {
    pub fn new(function: &Function) -> Self {
        let (ad, signature) = (code!(__ad), &function.signature);
        let named = signature.shadows(&ad).callables;
        let closures = signature.parameters.iter().zip(signature.types()).enumerate();
        let closures = closures.filter(|(_, (parameter, _))| !parameter.skip);
        let closures =
            closures.filter_map(|(i, (_, ty))| Some((i, closure_inputs(ty, &named)?))).collect();

        // The impl of a user's trait cannot ask for rules, since it knows no mode.
        let mut outer = match function.home {
            Home::Trait(_) => with_mode(&with_bounds(&function.outer, &ad, false, |_| false), &ad),
            _ => function.impl_generics(),
        };
        let mode = outer.params.pop().expect("the mode comes last");
        let mut generics = lifetimes_first(merged(&outer, &signature.bounded_generics(&ad)));
        let mut call_arguments = parameter_names(without_lifetimes(&generics));
        let (mut types, declared): (Vec<_>, _) =
            (signature.types().cloned().collect(), call_arguments.len());
        types.iter_mut().for_each(|ty| NameOpaque(&mut generics).visit_type_mut(ty));
        let arguments = parameter_names(without_lifetimes(&generics));
        call_arguments.resize(arguments.len(), code!(_));
        let is_generic = generics.type_params().next().is_some();
        let consts = Generics {
            params: generics.const_params().cloned().map(GenericParam::Const).collect(),
            ..Generics::default()
        };
        generics.params.push(mode);

        let saved_generics = if is_generic { without_free_lifetimes(&generics) } else { consts };
        let names = parameter_names(&saved_generics.params);
        let saved = code!(__Saved<#(#names),*>);
        Self {
            types,
            closures,
            mode: if is_generic { code!(__M) } else { code!(__ad::AnyMode) },
            saved,
            saved_parameters: bare_parameters(&saved_generics.params),
            markers: markers(&saved_generics),
            saved_generics,
            is_generic,
            is_nameable: declared == arguments.len(),
            is_settled_by_impl: !is_generic && Function::consts(&signature.generics).is_empty(),
            arguments,
            call_arguments,
            generics,
        }
    }
}
