//! A rule's entry in the registry.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ExprPath;
use syn::spanned::Spanned;

use super::adapter::{Adapter, Kind, lifetimes};
use crate::emit::types::with_static_lifetimes;
use crate::emit::{code, line};
use crate::items::companion::without_arguments;
use crate::lower::count;
use crate::names::{self, name_key};

fn heading(kind: Kind, span: Span, rest: &TokenStream) -> TokenStream {
    let line = line(span);
    code! {
        __ad::Heading {
            kind: #kind,
            module: ::core::module_path!(),
            place: __ad::SourceLine { file: ::core::file!(), line: #line },
            #rest
        }
    }
}

/// Has the linker enter the rule that `make` gives.
pub fn linked(make: &TokenStream) -> TokenStream {
    code! {
        const _: () = {
            fn __make() -> __ad::Entry { #make }
            __ad::inventory::submit!(__ad::Linked(__make));
        };
    }
}

/// The entry of a rule that only rustc finds. `function` is the name to list it under.
pub fn listed(kind: Kind, span: Span, function: &TokenStream) -> TokenStream {
    let rest = code! {
        function: #function, standing: __ad::Standing::Static, key: ::core::option::Option::None
    };
    let heading = heading(kind, span, &rest);
    linked(&code!(#heading.without_code()))
}

/// The type that a path such as `Type::name` starts with.
pub fn owner(path: &ExprPath) -> syn::Type {
    if let Some(qself) = &path.qself {
        return (*qself.ty).clone();
    }
    let mut owner = path.path.clone();
    owner.segments.pop();
    owner.segments.pop_punct();
    syn::parse_quote!(#owner)
}

/// What a call of the method of `ty` finds.
pub fn found_method(ty: &syn::Type, path: &ExprPath) -> TokenStream {
    let key = name_key(names::last(&path.path));
    code!(path.span()=> <#ty>::__lookup::<#key, __ad::NoTraits, __ad::AnyMode>().__find())
}

/// A function that a rule is written for, which `__function` holds.
pub struct Target<'p> {
    pub path: &'p ExprPath,
    standing: TokenStream,
}

impl<'p> Target<'p> {
    /// A free function, or an open method.
    pub fn new(path: &'p ExprPath) -> syn::Result<Self> {
        let span = path.span();
        if names::is_associated(path) {
            let found = found_method(&owner(path), path);
            return Ok(Self { path, standing: code!(span=> __ad::opened(#found)) });
        }
        if crate::std_functions::std_function(&path.path).is_some()
            && !crate::std_functions::is_guessed(path)
        {
            return Err(syn::Error::new(span, "this function of std's has a derivative already"));
        }
        let name = without_arguments(&path.path);
        let standing = code! {span=>
            {
                use __ad::NoCompanion as __callee;
                { use #name as __callee; __callee::__rule::<__ad::AnyMode>().standing(&__function) }
            }
        };
        Ok(Self { path, standing })
    }

    /// A method of `ty`, for which rustc may find the rule itself.
    pub fn method(ty: &syn::Type, path: &'p ExprPath) -> Self {
        let found = found_method(&with_static_lifetimes(ty), path);
        Self { path, standing: code!(path.span()=> __ad::extended(#found)) }
    }

    /// Declares `__function` and `__heading`.
    pub fn heading(&self, kind: Kind) -> TokenStream {
        let Self { path, standing } = self;
        let rest = code! {
            function: ::core::any::type_name_of_val(&__function),
            standing: #standing,
            key: ::core::option::Option::Some(__ad::key_of(&__function))
        };
        let heading = heading(kind, path.span(), &rest);
        code!(let __function = #path; let __heading = #heading;)
    }
}

/// The rule that `__heading` describes. `code` is its adapter, which rustc has checked for any
/// lifetimes, and `output` its result's type.
pub fn with_code(
    kind: Kind,
    adapter: &Adapter<'_>,
    output: &TokenStream,
    code: &TokenStream,
) -> syn::Result<TokenStream> {
    let signature = adapter.signature;
    let (generics, clause) = (&signature.generics, &signature.generics.where_clause);
    let types = signature.types().map(ToTokens::to_token_stream);
    if let Some(tokens) =
        types.chain([code!(#generics #clause)]).find(|tokens| count(tokens.clone(), "static") > 0)
    {
        let message = "a rule in the registry must accept any lifetime; remove the `'static`";
        return Err(syn::Error::new_spanned(tokens, message));
    }
    let list = adapter.list_type(with_static_lifetimes);
    let lifetimes: usize = signature.types().map(lifetimes).sum();
    let method = if kind == Kind::Forward { code!(forward) } else { code!(reverse) };
    // The user's code stays outside the `unsafe` block.
    let typed = if kind == Kind::Forward { code!(as_forward) } else { code!(as_reverse) };
    Ok(code! {
        let __adapter = __ad::#typed::<#list, #output, _>(#code);
        unsafe { __heading.#method::<#list, #output>(#lifetimes, __adapter) }
    })
}
