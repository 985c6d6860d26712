//! What a signature's types leave unsaid, as far as their file shows it.

use quote::ToTokens;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{GenericArgument, Ident, PathArguments, Type, parse_quote};

use crate::lower::count;
use crate::names::{self, bare_type};
use crate::source::{self, File};

fn is_users(name: &Ident) -> bool {
    names::is_capitalised(name) && !names::is_one_of("Self Vec Option Result Box String", name)
}

/// Writes `View<'_>` for `View`.
pub struct ShowLifetimes;

impl VisitMut for ShowLifetimes {
    fn visit_type_path_mut(&mut self, ty: &mut syn::TypePath) {
        syn::visit_mut::visit_type_path_mut(self, ty);
        let types = names::type_arguments(&ty.path).len();
        let Some(last) = ty.path.segments.last_mut().filter(|last| is_users(&last.ident)) else {
            return;
        };
        let given: Vec<_> = match &last.arguments {
            PathArguments::AngleBracketed(list) => list.args.iter().collect(),
            _ => Vec::new(),
        };
        if let Some(own) = File::of(&last.ident).find(&last.ident)
            && own.lifetimes > 0
            && own.phantoms.len() == types
            && !matches!(given.first(), Some(GenericArgument::Lifetime(_)))
        {
            let lifetimes = (0..own.lifetimes).map(|_| quote::quote!('_));
            last.arguments =
                PathArguments::AngleBracketed(parse_quote!(<#(#lifetimes,)* #(#given),*>));
        }
    }
    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}

/// Whether it is a reference to a type with no tangent, or to a sequence of them, through which no
/// float can be stored.
pub fn is_plain_data(ty: &Type) -> bool {
    fn is_underived(ty: &Type) -> bool {
        match bare_type(ty) {
            Type::Slice(syn::TypeSlice { elem, .. }) | Type::Array(syn::TypeArray { elem, .. }) => {
                is_underived(elem)
            }
            Type::Path(ty) => match (names::last(&ty.path), &names::type_arguments(&ty.path)[..]) {
                (name, [entry]) => name == "Vec" && is_underived(entry),
                (name, []) => is_users(name) && File::of(name).is_underived(name),
                _ => false,
            },
            _ => false,
        }
    }
    let Type::Reference(to) = bare_type(ty) else { return false };
    let lacks_floats = || match bare_type(&to.elem) {
        Type::Path(ty) => File::of(names::last(&ty.path)).is_float_free(&to.elem),
        _ => false,
    };
    is_underived(&to.elem) && (to.mutability.is_none() || lacks_floats())
}

/// Whether `types` name the parameter, and only as one that a `PhantomData` holds.
pub fn is_phantom<'a>(name: &Ident, types: impl Iterator<Item = &'a Type>) -> bool {
    struct Search<'n>(&'n Ident, usize);
    impl Visit<'_> for Search<'_> {
        fn visit_type_path(&mut self, ty: &syn::TypePath) {
            let (owner, arguments) = (names::last(&ty.path), names::type_arguments(&ty.path));
            if !arguments.is_empty()
                && is_users(owner)
                && let Some(own) = File::of(owner).find(owner)
            {
                let is_named = |ty: &Type| matches!(ty, Type::Path(ty) if ty.path.is_ident(self.0));
                let marked =
                    arguments.iter().zip(&own.phantoms).filter(|(ty, p)| **p && is_named(ty));
                self.1 += marked.count();
            }
            syn::visit::visit_type_path(self, ty);
        }
    }
    let (mut search, mut mentions) = (Search(name, 0), 0);
    for ty in types {
        mentions += count(ty.to_token_stream(), &name.to_string());
        search.visit_type(ty);
    }
    mentions > 0 && mentions == search.1
}

/// One of std's iterators over a slice or a `Vec` as `impl Iterator`, which can carry shadows.
pub fn as_opaque_iterator(ty: &Type) -> Option<Type> {
    let Type::Path(path) = bare_type(ty) else { return None };
    let name = names::last(&path.path);
    let (shared, unique) = ("Iter IntoIter Chunks ChunksExact Windows", "IterMut ChunksMut");
    if !(names::is_one_of(shared, name) || names::is_one_of(unique, name)) {
        return None;
    }
    let is_std = match path.path.segments.iter().rev().nth(1) {
        Some(parent) => names::is_one_of("slice vec array", &parent.ident),
        None => {
            let is_import =
                |line: &str| line.contains("slice::") && line.contains(&name.to_string());
            source::text(name.span())?.lines().any(is_import) && File::of(name).find(name).is_none()
        }
    };
    let is_constant = names::type_arguments(&path.path).into_iter().all(names::is_float_free);
    let clone =
        names::is_one_of("Iter Chunks ChunksExact Windows", name).then(|| quote::quote!(+ Clone));
    (is_std && !is_constant).then(|| {
        parse_quote!(
            impl DoubleEndedIterator<Item = <#ty as Iterator>::Item> + ExactSizeIterator #clone
        )
    })
}
