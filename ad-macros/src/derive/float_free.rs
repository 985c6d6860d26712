//! A type with no floats in it can be a map's key, or the result of a plain query.

use proc_macro2::TokenStream;

use super::model::{Model, Variant};
use crate::emit::{allow_lints, code};
use crate::source::File;

pub fn implementation(model: &Model<'_>) -> Option<TokenStream> {
    let (ad, ty, allow) = (&model.ad, &model.ty, allow_lints());
    let fields = || model.variants.iter().flat_map(|variant| &variant.fields);
    let file = File::of(&model.input.ident);
    if !fields().all(|field| file.is_float_free(&field.ty)) {
        return None;
    }
    let arm = |(position, variant): (u64, &Variant<'_>)| {
        let (path, members) =
            (variant.path(&code!(Self)), variant.fields.iter().map(|f| &f.member));
        let parts: Vec<_> = variant.fields.iter().map(|field| field.variable("a")).collect();
        code! {
            #path { #(#members: ref #parts),* } => {
                __spelling.variant(#position);
                #(#ad::FloatFree::__spell(#parts, __spelling);)*
            }
        }
    };
    let (arms, types) = ((0..).zip(&model.variants).map(arm), fields().map(|field| &field.ty));
    let parameters = &model.generics.params;
    let predicates = model.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    // With a binder, a bound that does not hold leaves the impl out and is no error.
    Some(code! {
        #allow
        impl<#parameters> #ad::FloatFree for #ty
        where #(#predicates,)* #(for<'__any> #types: #ad::FloatFree,)*
        {
            fn __spell(&self, __spelling: &mut #ad::Spelling) {
                match *self { #(#arms)* }
            }
        }
    })
}
