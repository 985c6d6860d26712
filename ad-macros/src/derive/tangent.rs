//! The tangent type: the same fields, each with its own type's tangent.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::spanned::Spanned;

use super::model::{Field, Model, Variant};
use crate::emit::{allow_lints, code};
use crate::lower::count;
use crate::names::{member_key, name_key};

fn field_type(field: &Field<'_>, ad: &TokenStream) -> TokenStream {
    let source = &field.checked[1];
    if field.skip {
        code!(#ad::NoTangent)
    } else {
        code!(field.ty.span()=> <#source as #ad::Pointee>::Tangent)
    }
}

/// A skipped field has no tangent, but in a tuple it keeps the others in their positions.
fn kept<'v, 'a>(variant: &'v Variant<'a>) -> impl Iterator<Item = &'v Field<'a>> + Clone {
    variant
        .fields
        .iter()
        .filter(|field| !field.skip || matches!(field.member, syn::Member::Unnamed(_)))
}

pub fn declaration(model: &Model<'_>) -> TokenStream {
    let (name, visibility, generics) = (&model.tangent, &model.input.vis, &model.tangent_generics);
    let fields = |variant: &Variant<'_>| {
        let fields = kept(variant).map(|field| {
            let (visibility, ty) = (field.visibility, field_type(field, &model.ad));
            let doc = format!("The tangent of `{}`.", field.member.to_token_stream());
            match &field.member {
                syn::Member::Named(name) => code!(#[doc = #doc] #visibility #name: #ty),
                syn::Member::Unnamed(_) => code!(#[doc = #doc] #visibility #ty),
            }
        });
        match variant.syntax {
            syn::Fields::Named(_) => code!({ #(#fields),* }),
            syn::Fields::Unnamed(_) => code!((#(#fields),*)),
            syn::Fields::Unit => TokenStream::new(),
        }
    };
    let (clause, first) = (&generics.where_clause, &model.variants[0]);
    let item = match (model.is_enum(), first.syntax, fields(first)) {
        (true, ..) => {
            let (names, fields) = (
                model.variants.iter().map(|variant| variant.name),
                model.variants.iter().map(fields),
            );
            code!(enum #name #generics #clause { #(#names #fields),* })
        }
        (false, syn::Fields::Named(_), fields) => code!(struct #name #generics #clause #fields),
        (false, _, fields) => code!(struct #name #generics #fields #clause;),
    };
    let (allow, doc) = (
        allow_lints(),
        format!(
            "A gradient with respect to a `{}`, or a direction in which one can change.",
            model.input.ident
        ),
    );
    let derive = &model.tangent_derive;
    code!(#[doc = #doc] #allow #derive #visibility #item)
}

/// The variant of `owner`, with each field that is not skipped given by `value`.
pub fn build(
    variant: &Variant<'_>,
    owner: &impl ToTokens,
    value: impl Fn(&Field<'_>) -> TokenStream,
) -> TokenStream {
    let (path, members) = (variant.path(owner), kept(variant).map(|field| &field.member));
    let values =
        kept(variant).map(|field| if field.skip { code!(__ad::NoTangent) } else { value(field) });
    code!(#path { #(#members: #values),* })
}

/// The variant that stands for zero. A pointer may lead back to the type, and then to no end.
fn zero_variant<'m>(model: &'m Model<'_>) -> &'m Variant<'m> {
    let names = |variant: &Variant<'_>, name: &str| {
        variant.active().any(|field| count(field.ty.to_token_stream(), name) > 0)
    };
    let has_pointer =
        |variant: &Variant<'_>| ["Box", "Rc", "Arc"].iter().any(|pointer| names(variant, pointer));
    let risk = |variant: &&Variant<'_>| {
        (
            names(variant, &model.input.ident.to_string()),
            has_pointer(variant),
            variant.active().count(),
        )
    };
    model.variants.iter().min_by_key(risk).expect("a type with fields has a variant")
}

pub fn impls(model: &Model<'_>) -> TokenStream {
    let (ty, own, variants) = (model.tangent_type(), code!(Self), &model.variants);
    let (parameters, _, clause) = model.tangent_generics.split_for_impl();
    let left: Vec<_> = variants.iter().map(|variant| variant.pattern(&own, "a")).collect();
    let right: Vec<_> = variants.iter().map(|variant| variant.pattern(&own, "b")).collect();
    let each = |code: &dyn Fn(syn::Ident, syn::Ident) -> TokenStream| -> Vec<TokenStream> {
        let fields = |variant: &Variant<'_>| {
            variant.active().map(|field| code(field.variable("a"), field.variable("b"))).collect()
        };
        variants.iter().map(fields).collect()
    };
    let clones = variants.iter().map(|variant| {
        build(variant, &own, |field| {
            let a = field.variable("a");
            code!(::core::clone::Clone::clone(#a))
        })
    });
    let equal = each(&|a, b| code!(&& #a == #b));
    let sums = each(&|a, b| code!(__ad::Tangent::__add(#a, #b);));
    let visits = each(&|a, _| code!(__ad::Tangent::__each(#a, __visit);));
    let zips = variants.iter().map(|variant| {
        let fields = variant.active().map(|field| {
            let (a, b) = (field.variable("a"), field.variable("b"));
            let step = format!(".{}", field.member.to_token_stream());
            code!(__ad::Tangent::__zip(#a, #b, __visit).map_err(|__at| __at.under(#step))?;)
        });
        fields.collect::<TokenStream>()
    });
    let updates = each(&|a, b| code!(__ad::Tangent::__zip_mut(#a, #b, __visit);));
    let titles: Vec<_> = variants.iter().map(Variant::title).collect();
    let prints = variants.iter().map(|variant| print(model, variant));
    let zero = zero_variant(model);
    let (zero_path, zero) =
        (zero.path(&own), build(zero, &own, |_| code!(__ad::Tangent::__zero())));
    let parts = variants.iter().map(|variant| parts(model, variant));
    code! {
        impl #parameters ::core::clone::Clone for #ty #clause {
            fn clone(&self) -> Self {
                match self { #(#left => #clones,)* }
            }
        }

        impl #parameters ::core::cmp::PartialEq for #ty #clause {
            fn eq(&self, __other: &Self) -> bool {
                match (self, __other) { #((#left, #right) => true #equal,)* _ => false }
            }
        }

        impl #parameters ::core::fmt::Debug for #ty #clause {
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self { #(#left => #prints,)* }
            }
        }

        // Every field is a tangent, so the whole owns its data.
        unsafe impl #parameters __ad::Tangent for #ty #clause {
            type Element = __ad::NoTangent;
            const LAYOUT: __ad::Layout = __ad::Layout::Composite;
            #[inline(always)]
            fn __zero() -> Self {
                #zero
            }
            #[inline]
            fn __add(&mut self, __other: Self) {
                match (self, __other) {
                    #((#left, #right) => { #sums })*
                    // Both belong to one value, so if their variants differ, one is the zero.
                    (_, #zero_path { .. }) => {}
                    (__zero, __other) => *__zero = __other,
                }
            }
            #[inline]
            fn __each(&mut self, __visit: &mut impl ::core::ops::FnMut(&mut f64)) {
                match self { #(#left => { #visits })* }
            }
            #[inline]
            fn __zip(
                &self, __other: &Self, __visit: &mut impl ::core::ops::FnMut(f64, f64)
            ) -> Result<(), __ad::Mismatch> {
                match (self, __other) {
                    #((#left, #right) => { #zips Ok(()) })*
                    _ => Err(__ad::Mismatch::new(
                        match self { #(#left => #titles,)* },
                        match __other { #(#left => #titles,)* },
                    )),
                }
            }
            #[inline]
            fn __zip_mut(
                &mut self, __other: &Self, __visit: &mut impl ::core::ops::FnMut(&mut f64, f64)
            ) {
                match (self, __other) { #((#left, #right) => { #updates })* _ => {} }
            }
            __ad::unboxed!();

            #[inline(always)]
            fn __part<'__a, const __VARIANT: u64, const __KEY: u64, __R: __ad::Route<'__a>>(
                &'__a mut self, __route: __R
            ) -> Result<__R::End, __ad::Miss> {
                #(#parts)*
                Err(__ad::Miss::Unknown)
            }
        }
    }
}

/// Prints as `derive(Debug)` would, but leaves out named fields that carry no derivative.
fn print(model: &Model<'_>, variant: &Variant<'_>) -> TokenStream {
    let title = variant.name.unwrap_or(&model.tangent).to_string();
    let is_named = matches!(variant.syntax, syn::Fields::Named(_));
    let fields = kept(variant).map(|field| {
        let (value, ty) = (field.variable("a"), field_type(field, &code!(__ad)));
        let name = field.member.to_token_stream().to_string().replace("r#", "");
        match (is_named, field.skip) {
            (true, _) => {
                code!(if !__ad::same_type::<#ty, __ad::NoTangent>() { __out.field(#name, #value); })
            }
            (false, true) => code!(__out.field(&__ad::NoTangent);),
            (false, false) => code!(__out.field(#value);),
        }
    });
    let start = if is_named { code!(debug_struct) } else { code!(debug_tuple) };
    code!({ let mut __out = __f.#start(#title); #(#fields)* __out.finish() })
}

/// Lets the compiled tier find the variant's fields by key.
fn parts(model: &Model<'_>, variant: &Variant<'_>) -> TokenStream {
    let (own, pattern) = (code!(Self), variant.pattern(&code!(Self), "a"));
    let fields = variant.fields.iter().map(|field| {
        let (key, part) = (member_key(&field.member), field.variable("a"));
        let end =
            if field.skip { code!(Err(__ad::Miss::Skipped)) } else { code!(__route.follow(#part)) };
        code!(if const { __KEY == #key } { return #end; })
    });
    let found = code!(if let #pattern = self { #(#fields)* });
    let Some(key) = variant.name.filter(|_| model.is_enum()).map(name_key) else { return found };
    let (path, zero) =
        (variant.path(&own), build(variant, &own, |_| code!(__ad::Tangent::__zero())));
    code! {
        if const { __VARIANT == #key } {
            if !::core::matches!(self, #path { .. }) {
                *self = #zero;
            }
            #found
            return Err(__ad::Miss::Unknown);
        }
    }
}
