//! A `#[differentiable]` trait declares a macro of its own name, which every `use` of the trait
//! brings along. Through it, code elsewhere learns what a path names, however it is spelt.

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::{Ident, ItemTrait, Path, PathArguments};

use super::signature::{bare_parameters, parameter_names};
use crate::emit::{allow_lints, code};
use crate::names;

/// A name that is often a derive macro's, and so cannot also be a companion's.
pub fn has_no_companion(name: &Ident) -> bool {
    let derives = "Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd Differentiable Error
        Display From Into Serialize Deserialize Parser Args Builder";
    names::is_one_of(derives, name)
}

pub fn without_arguments(path: &Path) -> Path {
    let mut path = path.clone();
    path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
    path
}

fn owner_name(name: &Ident) -> Ident {
    format_ident!("__{name}Owner", span = Span::mixed_site())
}

/// The type that stands for the trait at `path`, which must lead to where the trait is declared.
pub fn owner_beside(path: &Path) -> Path {
    let mut path = path.clone();
    let name = &mut path.segments.last_mut().expect("a path has a segment").ident;
    *name = owner_name(name);
    path
}

/// The type that stands for the trait in a search, and the declarations of it and of the macro.
pub fn of_trait(
    block: &ItemTrait,
    ad: &TokenStream,
    has_objects: bool,
) -> (TokenStream, TokenStream) {
    let (name, visibility, parameters) = (&block.ident, &block.vis, &block.generics.params);
    let owner = owner_name(name);
    let (declared, arguments) = (bare_parameters(parameters), parameter_names(parameters));
    let lifetimes = block.generics.lifetimes().map(|parameter| &parameter.lifetime);
    let types = block.generics.type_params().map(|parameter| &parameter.ident);
    let (allow, kind) =
        (allow_lints(), if has_objects { code!(is_object_trait) } else { code!(is_trait) });
    let mark = (!has_no_companion(name))
        .then(|| code!(#[doc(hidden)] #allow #visibility use #ad::#kind as #name;));
    let items = code! {
        #[doc(hidden)]
        #allow
        #visibility struct #owner<#(#declared),*>(#(&#lifetimes (),)* #(#ad::Key<#types>,)*);
        #mark
    };
    (code!(#owner<#(#arguments),*>), items)
}

/// Puts a question, and an expression for each answer, to the macro that `path` names.
fn choose(ad: &TokenStream, path: &Path, choices: &TokenStream) -> TokenStream {
    let path = without_arguments(path);
    // The inner import brings a macro only if it names a trait with the attribute.
    code!(({ use #ad::is_not_trait as __owner; { use #path as __owner; (__owner!(#choices)) } }))
}

/// The expression `then` if `path` names a `#[differentiable]` trait.
pub fn if_annotated(
    ad: &TokenStream,
    path: &Path,
    then: &TokenStream,
    otherwise: &TokenStream,
) -> TokenStream {
    choose(ad, path, &code!(annotated (#then) (#otherwise)))
}

/// The unit expression `then` if that trait is also known to have a `dyn` type.
pub fn if_has_objects(ad: &TokenStream, path: &Path, then: &TokenStream) -> TokenStream {
    choose(ad, path, &code!(objects (#then) ()))
}
