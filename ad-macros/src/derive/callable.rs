//! A struct's field that is a closure, where its type cannot have a tangent: it is a parameter, or
//! the closure takes a reference. Its shadow's type is then spelled out.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::visit::Visit;
use syn::{DeriveInput, Type, TypeParamBound, parse_quote};

use super::model::{Field, Model};
use crate::emit::types::Shadows;
use crate::emit::{code, eraser_name};
use crate::names::{self, bare_type};
use crate::source::File;

pub struct Callable {
    /// The type whose shadow the field has. A parameter's is that of a box.
    like: Type,
    /// The bound of a parameter.
    bound: Option<TypeParamBound>,
}

fn takes_reference(ty: &Type) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_parenthesized_generic_arguments(
            &mut self,
            own: &syn::ParenthesizedGenericArguments,
        ) {
            self.0 |= own.inputs.to_token_stream().to_string().contains('&');
        }
        fn visit_type_fn_ptr(&mut self, own: &syn::TypeFnPtr) {
            self.0 |= own.inputs.to_token_stream().to_string().contains('&');
        }
    }
    let mut search = Search(false);
    search.visit_type(ty);
    search.0
}

/// The shadow of a `ty` that plain code made, whose `value` is borrowed.
fn missing(ty: &Type, value: &TokenStream) -> Option<TokenStream> {
    let stub = code!(|_| __ad::no_derivative_of_function());
    Some(match bare_type(ty) {
        Type::FnPtr(_) => stub,
        Type::Reference(to) if matches!(bare_type(&to.elem), Type::TraitObject(_)) => {
            to.mutability.is_none().then(|| code!(&#stub))?
        }
        Type::Path(path) => {
            let (name, [inner]) = (names::last(&path.path), &names::type_arguments(&path.path)[..])
            else {
                return None;
            };
            let outer = crate::items::companion::without_arguments(&path.path);
            if names::is_one_of("Box Rc Arc", name) {
                return matches!(bare_type(inner), Type::TraitObject(_))
                    .then(|| code!(#outer::new(#stub)));
            }
            let (entry, shadow) = (missing(inner, &code!(__entry))?, Shadows::in_body().of(inner));
            let each = code!(|__entry| -> #shadow { #entry });
            match &*name.to_string() {
                "Vec" => code!((#value).iter().map(#each).collect()),
                "Option" => code!((#value).as_ref().map(#each)),
                _ => return None,
            }
        }
        _ => return None,
    })
}

impl Callable {
    /// The field of type `ty`, if it is such a one.
    pub fn new(input: &DeriveInput, ty: &Type) -> Option<Self> {
        let is_named =
            |own: &syn::TypeParam| matches!(ty, Type::Path(ty) if ty.path.is_ident(&own.ident));
        let Some(position) = input.generics.type_params().position(is_named) else {
            let like = File::of(&input.ident).unaliased(ty);
            missing(&like, &code!()).filter(|_| takes_reference(&like))?;
            return Some(Self { like, bound: None });
        };
        let bound =
            syn::parse_str(File::of(&input.ident).call_bound(&input.ident, position)?).ok()?;
        Some(Self { like: parse_quote!(::std::boxed::Box<dyn #bound>), bound: Some(bound) })
    }

    pub fn shadow(&self) -> TokenStream {
        Shadows::in_body().of(&self.like)
    }

    /// The shadow of the field of `self`, if plain code made it.
    pub fn missing(&self, member: &syn::Member) -> TokenStream {
        missing(&self.like, &code!(&self.#member)).expect("`new` has checked")
    }

    /// The shadow of a clone of the field, given that of the whole.
    pub fn cloned(&self, member: &syn::Member, whole: &TokenStream) -> TokenStream {
        match crate::lower::count(self.like.to_token_stream(), "Box") {
            0 => code!(::core::clone::Clone::clone(&#whole.#member)),
            _ => self.missing(member),
        }
    }
}

/// The methods that box the shadows of the fields whose types are parameters.
pub fn erasers(model: &Model<'_>) -> Option<TokenStream> {
    let eraser = |field: &Field<'_>| {
        let (callable, name) = (field.callable.as_ref()?, eraser_name(&field.member));
        let (bound, shadows, boxed) =
            (callable.bound.as_ref()?, Shadows::in_body(), callable.shadow());
        let given = shadows.of(&parse_quote!(impl #bound + '__a));
        let borrowing = shadows.of(&parse_quote!(::std::boxed::Box<dyn #bound + '__a>));
        Some(code! {
            #[doc(hidden)]
            pub unsafe fn #name<'__a, __M: __ad::Mode>(&self, __shadow: #given) -> #boxed {
                let __boxed: #borrowing = ::std::boxed::Box::new(__shadow);
                // The shadow borrows what its closure does, and is used where the closure is.
                unsafe { ::core::mem::transmute(__boxed) }
            }
        })
    };
    let methods: Vec<_> = model.variants[0].fields.iter().filter_map(eraser).collect();
    let (ty, (parameters, _, clause)) = (&model.ty, model.generics.split_for_impl());
    (!methods.is_empty()).then(|| code!(impl #parameters #ty #clause { #(#methods)* }))
}
