//! A rule's entry in the registry.

use proc_macro2::{Span, TokenStream};
use syn::ExprPath;
use syn::spanned::Spanned;

use super::adapter::{Adapter, Kind};
use super::lifetimes::{self, erased};
use crate::emit::types::with_static_lifetimes;
use crate::emit::{code, line};
use crate::items::companion::without_arguments;
use crate::items::extension::named_trait;
use crate::items::is_syntax;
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

/// The trait, if the path is that of an operator's method or of a conversion.
pub fn operator(path: &ExprPath) -> Option<syn::Path> {
    named_trait(path).filter(|owner| is_syntax(owner, names::last(&path.path)))
}

/// A function that a rule is written for, which `__function` holds.
pub struct Target<'p> {
    pub path: &'p ExprPath,
    standing: TokenStream,
}

impl<'p> Target<'p> {
    /// A free function, or an open method. `skips` says that the rule skips a parameter.
    pub fn new(path: &'p ExprPath, skips: bool) -> syn::Result<Self> {
        let span = path.span();
        if let Some(operator) = operator(path) {
            let (ty, key) = (owner(path), name_key(names::last(&path.path)));
            let argument = names::type_arguments(&operator).first().copied().unwrap_or(&ty);
            let standing = code!(span=> __ad::opened_operator::<#key, #ty, #argument>());
            return Ok(Self { path, standing });
        }
        if names::is_associated(path) {
            let found = found_method(&owner(path), path);
            return Ok(Self { path, standing: code!(span=> __ad::opened(#found)) });
        }
        if crate::std_functions::std_function(&path.path).is_some()
            && !crate::std_functions::is_guessed(path)
        {
            return Err(syn::Error::new(span, "this function of std's has a derivative already"));
        }
        let (name, found) =
            (without_arguments(&path.path), code!(span=> __callee::__rule::<__ad::AnyMode>()));
        let check = skips.then(|| code!(span=> __ad::skipping(#found);));
        let standing = code! {span=>
            {
                use __ad::NoCompanion as __callee;
                { use #name as __callee; #check #found.standing(&__function) }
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

/// The rule that `__heading` describes. `code` is its adapter, which rustc has checked for the
/// signature with its lifetimes apart, and `output` its result's type.
pub fn with_code(
    kind: Kind,
    adapter: &Adapter<'_>,
    output: &TokenStream,
    code: &TokenStream,
) -> syn::Result<TokenStream> {
    let (list, lifetimes) = (adapter.list_type(erased), lifetimes::described(adapter.signature)?);
    let method = if kind == Kind::Forward { code!(forward) } else { code!(reverse) };
    // The user's code stays outside the `unsafe` block.
    let typed = if kind == Kind::Forward { code!(as_forward) } else { code!(as_reverse) };
    Ok(code! {
        let __adapter = __ad::#typed::<#list, #output, _>(#code);
        let __lifetimes = #lifetimes;
        unsafe { __heading.#method::<#list, #output>(__lifetimes, __adapter) }
    })
}
