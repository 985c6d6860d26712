//! A parameter such as `name: impl Into<String>`, from which its bounds let no float be taken.

use quote::ToTokens;
use syn::{Type, TypeParamBound};

use crate::emit::types::trait_bounds;
use crate::lower::count;
use crate::names::{self, bare_type};

fn gives_no_floats<'a>(bounds: impl IntoIterator<Item = &'a TypeParamBound>) -> bool {
    let is_text = |ty: &Type| match ty {
        Type::Path(ty) => names::is_one_of("Path PathBuf", names::last(&ty.path)),
        _ => false,
    };
    let mut converts = false;
    let is_harmless = trait_bounds(bounds).all(|bound| {
        let name = names::last(&bound.path);
        let is_conversion = match names::type_arguments(&bound.path)[..] {
            [target] => {
                names::is_one_of("Into AsRef", name)
                    && (names::is_float_free(target) || is_text(target))
            }
            _ => names::is_one_of("ToString Display", name),
        };
        converts |= is_conversion;
        is_conversion || names::is_one_of("Clone Copy Debug Send Sync", name)
    });
    is_harmless && converts
}

/// Whether a parameter of this type can be constant without being asked to.
pub fn is_label(ty: &Type, signature: &syn::Signature) -> bool {
    match bare_type(ty) {
        // A result of `impl Trait` could hold the value itself.
        _ if count(signature.output.to_token_stream(), "impl") > 0 => false,
        Type::ImplTrait(opaque) => gives_no_floats(&opaque.bounds),
        Type::Path(path) => signature.generics.type_params().any(|own| {
            let whole = quote::quote!(#signature);
            // It is declared, and is the type of this parameter alone.
            path.path.is_ident(&own.ident)
                && count(whole, &own.ident.to_string()) == 2
                && gives_no_floats(&own.bounds)
        }),
        _ => false,
    }
}
