//! The options of the attributes.

use proc_macro2::TokenStream;
use syn::parse::Parser;
use syn::{Attribute, Meta, Path, parse_quote};

use crate::names;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    /// The compiled tier where it applies, and otherwise the general one.
    Automatic,
    General,
    Compiled,
    Inactive,
}

#[derive(Clone)]
pub struct Options {
    pub krate: Path,
    pub treatment: Treatment,
    /// `dyn`: the trait has a `dyn` type, whatever its supertraits.
    pub objects: bool,
    /// `module`: the function has its module's name, so the module stands in for its type.
    pub namesake: bool,
}

impl Options {
    pub fn new(treatment: Treatment) -> Self {
        Self { krate: parse_quote!(::ad), treatment, objects: false, namesake: false }
    }

    /// Applies what stands between an attribute's parentheses.
    pub fn apply(&mut self, arguments: TokenStream) -> syn::Result<()> {
        let mut chosen = false;
        let parser = syn::meta::parser(|option| {
            let is_inactive = self.treatment == Treatment::Inactive;
            if option.path.is_ident("crate") {
                self.krate = option.value()?.parse()?;
                return Ok(());
            }
            if option.path.is_ident("dyn") || option.path.is_ident("module") {
                self.objects |= option.path.is_ident("dyn");
                self.namesake |= option.path.is_ident("module");
                return Ok(());
            }
            self.treatment = match option.path.get_ident() {
                _ if is_inactive => {
                    return Err(option.error("unknown option; expected `crate = path`"));
                }
                Some(name) if name == "general" => Treatment::General,
                Some(name) if name == "compiled" => Treatment::Compiled,
                _ => {
                    return Err(option.error(
                        "unknown option; expected `general`, `compiled`, `dyn`, `module` or \
                         `crate = path`",
                    ));
                }
            };
            if std::mem::replace(&mut chosen, true) {
                return Err(option.error("give only one of `general` and `compiled`"));
            }
            Ok(())
        });
        parser.parse2(arguments)
    }

    /// The options of a method in an annotated block. Its own attribute is removed.
    pub fn for_method(&self, attributes: &mut Vec<Attribute>) -> syn::Result<Self> {
        let is_ours = |attribute: &mut Attribute| {
            names::is_one_of("differentiable inactive", names::last(attribute.path()))
        };
        let ours: Vec<_> = attributes.extract_if(.., is_ours).collect();
        let mut options = self.clone();
        for attribute in ours {
            if names::last(attribute.path()) == "inactive" {
                options.treatment = Treatment::Inactive;
            }
            if let Meta::List(list) = attribute.meta {
                options.apply(list.tokens)?;
            }
        }
        Ok(options)
    }
}

/// Whether a field or a parameter has `#[ad(skip)]`.
pub fn is_skipped(attributes: &[Attribute]) -> syn::Result<bool> {
    let mut skip = false;
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("ad")) {
        attribute.parse_nested_meta(|option| {
            skip = option.path.is_ident("skip");
            if skip { Ok(()) } else { Err(option.error("unknown option; expected `skip`")) }
        })?;
    }
    Ok(skip)
}
