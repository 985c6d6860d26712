//! `#[derive(Differentiable)]`: a public tangent type, a hidden shadow type, and their impls.

mod callable;
mod float_free;
mod model;
mod shadow;
mod tangent;

use proc_macro2::TokenStream;

use self::model::Model;
use crate::emit::{allow_lints, code};

pub fn derive(input: &syn::DeriveInput) -> syn::Result<TokenStream> {
    let model = Model::new(input)?;
    let (allow, ad, float_free) = (allow_lints(), &model.ad, float_free::implementation(&model));
    if model.variants.iter().all(|variant| variant.fields.is_empty()) {
        // With no fields to use them, the only parameters that a type can have are constants.
        let (parameters, ty) = (&model.generics.params, &model.ty);
        return Ok(
            code!(#float_free #ad::constant_type!(@tangent [#parameters] #ty, #ad::Flat, (),);),
        );
    }
    let (declaration, tangent, shadow) =
        (tangent::declaration(&model), tangent::impls(&model), shadow::items(&model));
    let erasers = callable::erasers(&model);
    Ok(code! {
        #declaration
        #float_free
        #allow
        const _: () = {
            use #ad as __ad;
            use ::core::option::Option::{self, None, Some};
            use ::core::result::Result::{self, Err, Ok};
            #tangent
            #shadow
            #erasers
        };
    })
}
