//! Ties a rule from outside to its one method, among all that the type has by that name.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::{Path, Type};

use super::guards;
use super::rule::Function;
use crate::emit::{code, with_inferred_lifetimes};
use crate::lower::count;
use crate::names::{self, bare_type};

impl Function {
    fn has_own_generics(&self) -> bool {
        self.signature.is_generic() || self.signature.generics.const_params().next().is_some()
    }

    /// The function as a value. A call that never runs settles what its path leaves open.
    pub fn settled(&self) -> Option<TokenStream> {
        let (path, output) = (&self.path, &self.signature.output);
        let types: Vec<_> = self.signature.types().map(with_inferred_lifetimes).collect();
        let output = with_inferred_lifetimes(output);
        (count(code!(#(#types)* #output), "impl") == 0).then(|| {
            code!({
                let __function = #path;
                if false {
                    let _: #output = __function(#({ let __any: #types = __ad::never(); __any }),*);
                }
                __function
            })
        })
    }

    /// The items of `Rule` that say whose it is: the method of the trait `owner`, or with none the
    /// inherent one.
    pub fn identity_among_namesakes(&self, owner: Option<&Path>) -> TokenStream {
        let name = match owner.map(|owner| names::last(owner).unraw().to_string()) {
            Some(name) => code!(::core::option::Option::Some(#name)),
            None => code!(::core::option::Option::None),
        };
        let test = match self.settled().filter(|_| !self.has_own_generics()) {
            Some(function) => code!(__ad::is_item::<__F, _>(&#function)),
            None => code!(__ad::trait_name::<__F>() == #name),
        };
        code! {
            #[inline(always)]
            fn belongs_to<__F>() -> bool { #test }
            #[inline(always)]
            fn answers(__named: ::core::option::Option<&str>) -> bool { __named == #name }
        }
    }

    /// What makes sure that `value.name()` calls that method, where it finds this rule.
    pub fn guard_among_namesakes(&self, ty: &Type, owner: Option<&Path>) -> TokenStream {
        let (name, generics, rule) = (&self.name, self.impl_generics(), self.rule_type());
        let Some(owner) = owner else {
            // An inherent method comes before this one, and a trait's is ambiguous beside it.
            return code! {name.span()=>
                trait IfTheMethodIsOfATraitThenNameThatTrait { fn #name() {} }
                impl<__T: ?::core::marker::Sized> IfTheMethodIsOfATraitThenNameThatTrait for __T {}
            };
        };
        if self.signature.receiver.is_none() {
            return TokenStream::new();
        }
        let (parameters, _, clause) = generics.split_for_impl();
        let (items, check) = self.not_hidden(ty, owner);
        let is_unsized = match bare_type(ty) {
            Type::Path(path) => path.path.is_ident("str"),
            other => matches!(other, Type::Slice(_) | Type::TraitObject(_)),
        };
        let maybe_sized = is_unsized.then(|| code!(+ ?::core::marker::Sized));
        let witness = (!self.has_own_generics()).then(|| {
            code! {
                impl #parameters #rule #clause {
                    pub fn __in_scope<__N>(
                        self, _: __N
                    ) -> ::std::boxed::Box<impl #owner #maybe_sized> {
                        let __any: ::std::boxed::Box<#ty> = __ad::never();
                        __any
                    }
                }
            }
        });
        code! {
            #items
            #witness
            impl #parameters __ad::MayBeHidden for #rule #clause {
                #[inline(always)]
                fn verify_not_hidden() { #check }
            }
        }
    }

    /// Items, and a statement that fails if an inherent method hides the trait's.
    fn not_hidden(&self, ty: &Type, owner: &Path) -> (TokenStream, TokenStream) {
        let (name, path) = (&self.name, &self.path);
        if self.has_own_generics() {
            let path = format!("<Type as {}>::{name}", names::last(owner));
            return (TokenStream::new(), code!(__ad::needs_trait_path(#path)));
        }
        let borrowing = syn::parse_quote!(fn #name(&self));
        if guards::is_possible(&self.outer, ty, &borrowing).unwrap_or(false) {
            return guards::not_hidden(owner, ty, name, &code!(__ad));
        }
        let owner = super::companion::without_arguments(owner);
        let check = code! {
            use #owner as _;
            if __ad::key_of(&<#ty>::#name) != __ad::key_of(&#path) {
                __ad::hidden(::core::any::type_name_of_val(&<#ty>::#name));
            }
        };
        (TokenStream::new(), check)
    }
}
