//! A struct or an enum, as a list of variants.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{
    Data, DeriveInput, GenericParam, Generics, Ident, Member, Type, WherePredicate, parse_quote,
};

use super::callable::Callable;
use crate::emit::{code, types};
use crate::items::{ReplaceSelf, parameter_names};
use crate::lower::count;
use crate::names::{self, bare_type};
use crate::options::is_skipped;

pub struct Model<'a> {
    pub input: &'a DeriveInput,
    /// The path of the core's hidden module.
    pub ad: TokenStream,
    pub ty: Type,
    /// A struct has one.
    pub variants: Vec<Variant<'a>>,
    /// The type's own, with the bounds that make its fields differentiable.
    pub generics: Generics,
    pub tangent: Ident,
    /// Those of `generics` that the tangent's fields use.
    pub tangent_generics: Generics,
    /// The tangent's own derive, if differentiated code is to compute with it.
    pub tangent_derive: Option<TokenStream>,
}

pub struct Variant<'a> {
    /// `None` for a struct.
    pub name: Option<&'a Ident>,
    pub syntax: &'a syn::Fields,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub member: Member,
    pub visibility: &'a syn::Visibility,
    pub ty: Type,
    /// It has no tangent.
    pub skip: bool,
    /// If it is a closure, and so has a shadow all the same.
    pub callable: Option<Callable>,
    /// The type whose tangent this field has: `ty`, rid of the lifetimes that make no difference.
    pub source: Type,
    /// `ty` and `source`, in the form that gives one error if there is no tangent.
    pub checked: [TokenStream; 2],
    /// `ty`, or `()` if it has no tangent, so that the shadow's `Copy` adds no error.
    pub shadowed: TokenStream,
    position: usize,
}

impl Field<'_> {
    /// Whether it has no shadow.
    pub fn is_inert(&self) -> bool {
        self.skip && self.callable.is_none()
    }

    /// A variable for this field in a pattern.
    pub fn variable(&self, prefix: &str) -> Ident {
        format_ident!("__{prefix}{}", self.position, span = Span::mixed_site())
    }

    /// The field's type as the trait sees it, with errors at the field.
    pub fn as_differentiable(&self) -> TokenStream {
        let ty = &self.checked[0];
        code!(self.ty.span()=> <#ty as __ad::Differentiable>)
    }
}

impl<'a> Variant<'a> {
    pub fn active(&self) -> impl Iterator<Item = &Field<'a>> + Clone {
        self.fields.iter().filter(|field| !field.skip)
    }

    /// How an error names it.
    pub fn title(&self) -> String {
        self.name.map(ToString::to_string).unwrap_or_default()
    }

    /// The variant's path in the type called `owner`.
    pub fn path(&self, owner: &impl ToTokens) -> TokenStream {
        let name = self.name.iter();
        code!(#owner #(:: #name)*)
    }

    /// A pattern that binds each field that has a shadow.
    pub fn shadow_pattern(&self, owner: &impl ToTokens, prefix: &str) -> TokenStream {
        let fields = || self.fields.iter().filter(|field| !field.is_inert());
        let (path, members) = (self.path(owner), fields().map(|field| &field.member));
        let variables = fields().map(|field| field.variable(prefix));
        code!(#path { #(#members: #variables,)* .. })
    }

    /// A pattern that binds each field that is not skipped.
    pub fn pattern(&self, owner: &impl ToTokens, prefix: &str) -> TokenStream {
        let (path, members) = (self.path(owner), self.active().map(|field| &field.member));
        let variables = self.active().map(|field| field.variable(prefix));
        code!(#path { #(#members: #variables,)* .. })
    }
}

fn mentions(tokens: &impl ToTokens, parameter: &GenericParam) -> bool {
    let name = match parameter {
        GenericParam::Lifetime(parameter) => &parameter.lifetime.ident,
        GenericParam::Type(syn::TypeParam { ident, .. })
        | GenericParam::Const(syn::ConstParam { ident, .. }) => ident,
    };
    count(tokens.to_token_stream(), &name.to_string()) > 0
}

/// A gradient must not borrow from the input, so lifetimes are dropped wherever that is sure to
/// be well formed.
fn tangent_source(ty: &Type, generics: &Generics) -> Type {
    let mut ty = ty.clone();
    while let Type::Reference(reference) = bare_type(&ty) {
        ty = (*reference.elem).clone();
    }
    if !generics
        .params
        .iter()
        .any(|parameter| matches!(parameter, GenericParam::Type(_)) && mentions(&ty, parameter))
    {
        ty = types::with_static_lifetimes(&ty);
    }
    ty
}

/// The types in a field that are parameters, or are associated with one.
struct Parameters<'a> {
    generics: &'a Generics,
    found: Vec<Type>,
}

impl Visit<'_> for Parameters<'_> {
    fn visit_type(&mut self, ty: &Type) {
        let is_parameter =
            |name: &Ident| self.generics.type_params().any(|parameter| parameter.ident == *name);
        match ty {
            Type::Path(path) if names::last(&path.path) == "PhantomData" => {}
            Type::Path(path)
                if path.qself.is_some() || is_parameter(&path.path.segments[0].ident) =>
            {
                if self.generics.params.iter().any(|parameter| mentions(ty, parameter))
                    && !self.found.contains(ty)
                {
                    self.found.push(ty.clone());
                }
            }
            _ => syn::visit::visit_type(self, ty),
        }
    }
}

impl<'a> Model<'a> {
    pub fn new(input: &'a DeriveInput) -> syn::Result<Self> {
        let (mut krate, mut is_constant): (syn::Path, _) = (parse_quote!(::ad), false);
        let mut is_nested = false;
        for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("ad")) {
            attribute.parse_nested_meta(|option| {
                if option.path.is_ident("constant") {
                    is_constant = true;
                    return Ok(());
                }
                if option.path.is_ident("nested") {
                    is_nested = true;
                    return Ok(());
                }
                if !option.path.is_ident("crate") {
                    return Err(option.error(
                        "unknown option; a type takes `constant`, `nested` or `crate = path`, and \
                         `skip` goes on a field",
                    ));
                }
                krate = option.value()?.parse()?;
                Ok(())
            })?;
        }
        let (name, arguments) = (&input.ident, parameter_names(&input.generics.params));
        let ty: Type = parse_quote!(#name<#(#arguments),*>);
        let ad = code!(#krate::__private);
        let tangent_derive =
            is_nested.then(|| code!(#[derive(#krate::Differentiable)] #[ad(crate = #krate)]));
        let variant = |name, syntax: &'a syn::Fields| {
            let field = |(position, (member, field)): (usize, (Member, &'a syn::Field))| {
                let mut own = field.ty.clone();
                ReplaceSelf::new(ty.clone()).visit_type_mut(&mut own);
                let source = tangent_source(&own, &input.generics);
                let shadowed = types::or_unit(&own, &types::parameters_of(&input.generics), &ad);
                let checked = [&own, &source]
                    .map(|ty| types::checked(ty, &types::parameters_of(&input.generics), &ad));
                let skip = is_skipped(&field.attrs)? || is_constant;
                let may_call = !skip && matches!(input.data, Data::Struct(_));
                let callable = may_call.then(|| Callable::new(input, &own)).flatten();
                Ok(Field {
                    member,
                    visibility: &field.vis,
                    ty: own,
                    skip: skip || callable.is_some(),
                    callable,
                    source,
                    checked,
                    shadowed,
                    position,
                })
            };
            let fields =
                syntax.members().zip(syntax).enumerate().map(field).collect::<syn::Result<_>>()?;
            syn::Result::Ok(Variant { name, syntax, fields })
        };
        let variants = match &input.data {
            Data::Struct(data) => vec![variant(None, &data.fields)?],
            Data::Enum(data) => {
                if let Some(marked) = data
                    .variants
                    .iter()
                    .flat_map(|case| &case.attrs)
                    .find(|attribute| attribute.path().is_ident("ad"))
                {
                    return Err(syn::Error::new(
                        marked.span(),
                        "`#[ad(skip)]` goes on the fields of a variant, not on the variant",
                    ));
                }
                data.variants
                    .iter()
                    .map(|case| variant(Some(&case.ident), &case.fields))
                    .collect::<syn::Result<_>>()?
            }
            Data::Union(data) => {
                return Err(syn::Error::new(
                    data.union_token.span,
                    "a union cannot be differentiated; use an enum",
                ));
            }
        };
        let generics = bounded(&input.generics, &variants, &ad);
        let tangent_generics = used_by_tangent(&generics, &variants);
        Ok(Self {
            input,
            ad,
            ty,
            variants,
            generics,
            tangent: format_ident!("{name}Tangent"),
            tangent_generics,
            tangent_derive,
        })
    }

    pub fn is_enum(&self) -> bool {
        matches!(self.input.data, Data::Enum(_))
    }

    pub fn tangent_type(&self) -> TokenStream {
        let (name, arguments) = (&self.tangent, parameter_names(&self.tangent_generics.params));
        code!(#name<#(#arguments),*>)
    }
}

/// The generics with no defaults, and with every bound but `?Sized` in the where clause.
fn bounded(declared: &Generics, variants: &[Variant<'_>], ad: &TokenStream) -> Generics {
    let mut parameters = Parameters { generics: declared, found: Vec::new() };
    variants.iter().flat_map(Variant::active).for_each(|field| parameters.visit_type(&field.ty));
    let (mut generics, mut predicates) = (declared.clone(), Vec::<WherePredicate>::new());
    let mut may_be_unsized = Vec::<Type>::new();
    for parameter in &mut generics.params {
        match parameter {
            GenericParam::Type(syn::TypeParam { ident, bounds, default, .. }) => {
                *default = None;
                for bound in std::mem::take(bounds) {
                    if matches!(&bound, syn::TypeParamBound::Trait(bound) if bound.maybe.is_some())
                    {
                        may_be_unsized.push(parse_quote!(#ident));
                        bounds.push(bound);
                    } else {
                        predicates.push(parse_quote!(#ident: #bound));
                    }
                }
            }
            GenericParam::Lifetime(syn::LifetimeParam { lifetime, bounds, .. }) => {
                predicates.extend(
                    std::mem::take(bounds)
                        .into_iter()
                        .map(|bound| -> WherePredicate { parse_quote!(#lifetime: #bound) }),
                );
            }
            GenericParam::Const(parameter) => parameter.default = None,
        }
    }
    for ty in parameters.found {
        let bound =
            if may_be_unsized.contains(&ty) { code!(Pointee) } else { code!(Differentiable) };
        predicates.push(parse_quote!(#ty: #ad::#bound));
    }
    generics.make_where_clause().predicates.extend(predicates);
    generics
}

fn used_by_tangent(generics: &Generics, variants: &[Variant<'_>]) -> Generics {
    let is_used = |parameter: &&GenericParam| {
        variants.iter().flat_map(Variant::active).any(|field| mentions(&field.source, parameter))
    };
    let (kept, dropped): (Vec<_>, Vec<_>) = generics.params.iter().partition(is_used);
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let predicates = predicates
        .filter(|predicate| !dropped.iter().any(|parameter| mentions(predicate, parameter)));
    let mut used: Generics = parse_quote!(<#(#kept),*>);
    used.make_where_clause().predicates.extend(predicates.cloned());
    used
}
