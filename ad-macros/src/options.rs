//! The options of the attributes.

use proc_macro2::TokenStream;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::{Attribute, ExprPath, Meta, Path, parse_quote};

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
    pub rules: Rules,
    /// For generated functions: a call with no rule is an error with this cause when it runs.
    pub lacking: Option<String>,
}

/// Where a function's derivative may come from, besides its body.
#[derive(Clone, Default)]
pub struct Rules {
    pub forward: Option<ExprPath>,
    pub reverse: Option<ExprPath>,
    /// A differentiable equivalent, for derivatives past the first.
    pub higher_order: Option<ExprPath>,
    /// `open`: the registry, for the function and for the free functions that it calls.
    pub open: bool,
    /// `opaque`: the body is not used.
    pub opaque: bool,
    pub elsewhere: Elsewhere,
}

/// Where a rule for another crate's method finds the rule of the other mode.
#[derive(Clone, Default)]
pub enum Elsewhere {
    /// It is no such rule.
    #[default]
    Nowhere,
    Registry,
    /// By this expression.
    Lookup(TokenStream),
    /// If there were one, calls would have found it first.
    Unknown,
}

impl Rules {
    pub fn is_some(&self) -> bool {
        [&self.forward, &self.reverse, &self.higher_order].into_iter().any(Option::is_some)
            || self.open
            || self.opaque
    }

    /// Drops the rules that are named on a block, and gives the error for them.
    pub fn take_from_block(&mut self, item: &syn::Item) -> Option<syn::Error> {
        let rule = self.forward.as_ref().or(self.reverse.as_ref()).or(self.higher_order.as_ref());
        let rule = rule.filter(|_| !matches!(item, syn::Item::Fn(_)))?.clone();
        (self.forward, self.reverse, self.higher_order) = (None, None, None);
        let message = "a rule belongs to one function; name it in an attribute on the method";
        Some(syn::Error::new_spanned(rule, message))
    }

    /// Applies an option, if it is one of these.
    fn apply(&mut self, option: &ParseNestedMeta<'_>) -> syn::Result<bool> {
        let rule = match option.path.get_ident() {
            Some(name) if name == "frule" => &mut self.forward,
            Some(name) if name == "rrule" => &mut self.reverse,
            Some(name) if name == "higher_order" => &mut self.higher_order,
            Some(name) if name == "open" || name == "opaque" => {
                self.open |= name == "open";
                self.opaque |= name == "opaque";
                return Ok(true);
            }
            _ => return Ok(false),
        };
        match rule.replace(option.value()?.parse()?) {
            Some(_) => Err(option.error("a function has one rule for each mode")),
            None => Ok(true),
        }
    }
}

impl Options {
    pub fn new(treatment: Treatment) -> Self {
        let (krate, rules) = (parse_quote!(::ad), Rules::default());
        Self { krate, treatment, objects: false, namesake: false, rules, lacking: None }
    }

    /// The same, for a method whose derivative can come only from its body.
    pub fn without_rules(self, method: &syn::Signature) -> syn::Result<Self> {
        let message = "`frule`, `rrule`, `open` and `opaque` go on free functions, inherent \
                       methods, operators and conversions; call one of those from this method";
        match self.rules.is_some() {
            true => Err(syn::Error::new(method.ident.span(), message)),
            false => Ok(self),
        }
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
            if option.path.is_ident("__lacking") {
                self.lacking = Some(option.value()?.parse::<syn::LitStr>()?.value());
                return Ok(());
            }
            if !is_inactive && self.rules.apply(&option)? {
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
                        "unknown option; expected `frule = path`, `rrule = path`, \
                         `higher_order = path`, `open`, `opaque`, `general`, `compiled`, `dyn`, \
                         `module` or `crate = path`",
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
