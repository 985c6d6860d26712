//! The types that a file declares. A name may mean another type where it is used, so each answer
//! is a guess that rustc then checks.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{Fields, Item, Type};

use super::bounds::takes_any_closure;
use super::{has_attribute, is_sign, is_word, items};
use crate::emit::types::call_bound;
use crate::items::bounds_of;
use crate::lower::{count, idents};
use crate::names;

/// A struct, an enum or an alias. It holds no tokens, which last for one expansion only.
pub struct Declared {
    name: String,
    pub lifetimes: usize,
    /// For each type parameter, whether only a `PhantomData` uses it.
    pub phantoms: Vec<bool>,
    /// It is a struct or an enum with no tangent.
    pub is_underived: bool,
    /// Each constructor, with its number of fields if it is a function.
    constructors: Vec<(String, Option<usize>)>,
    has_cell: bool,
    /// The names in the types of its fields, but for those that are skipped.
    parts: HashSet<String>,
    /// The names in the types of all of its fields.
    contents: HashSet<String>,
    /// The members whose types are type parameters, each with that one's position.
    generic_fields: Vec<(String, usize)>,
    /// The members that have `#[ad(skip)]`.
    skipped: Vec<String>,
    /// The declaration, if it is an alias that has a closure in it.
    alias: Option<String>,
    /// It has no `cfg` and no generics.
    is_simple: bool,
}

#[derive(Default)]
pub struct File {
    text: String,
    types: Vec<Declared>,
    /// The free functions, each with the names in its result's type.
    functions: Vec<(String, HashSet<String>)>,
    /// The names in the signatures of differentiated functions.
    in_signatures: HashSet<String>,
    /// The names that stand last in a `Result<..>`.
    errors: HashSet<String>,
    /// The `Fn` bounds that a type's parameters are given, by its name and their positions.
    call_bounds: HashMap<(String, usize), String>,
    /// For each differentiated function, whether each parameter after `self` is skipped.
    skipped: Vec<(String, Vec<bool>)>,
    /// The same for whether each is generic.
    generic: Vec<(String, Vec<bool>)>,
    /// See [`File::is_adopted`].
    adopted: HashSet<String>,
}

fn names_in(tokens: TokenStream) -> HashSet<String> {
    let mut names = HashSet::new();
    idents(tokens, &mut |name| names.extend([name.to_string()]));
    names
}

fn declared(item: &Item) -> Option<Declared> {
    let (name, attributes, generics, cases): (_, _, _, Vec<(&Ident, &Fields)>) = match item {
        Item::Struct(own) => {
            (&own.ident, &own.attrs, &own.generics, vec![(&own.ident, &own.fields)])
        }
        Item::Enum(own) => {
            let cases = own.variants.iter().map(|case| (&case.ident, &case.fields));
            (&own.ident, &own.attrs, &own.generics, cases.collect())
        }
        Item::Type(own) => (&own.ident, &own.attrs, &own.generics, Vec::new()),
        _ => return None,
    };
    let fields = cases.iter().flat_map(|case| case.1);
    let all = fields.clone().map(|field| &field.ty);
    let mut contents = names_in(quote::quote!(#(#all)*));
    let active = fields.filter(|field| !crate::options::is_skipped(&field.attrs).unwrap_or(false));
    let mut types: Vec<&Type> = active.map(|field| &field.ty).collect();
    if let Item::Type(alias) = item {
        types.push(&alias.ty);
        contents = names_in(alias.ty.to_token_stream());
    }
    let is_marker =
        |ty: &&&Type| matches!(ty, Type::Path(ty) if names::last(&ty.path) == "PhantomData");
    let held = types.iter().filter(|ty| !is_marker(ty));
    let parts = names_in(quote::quote!(#(#held)*));
    let generic_field = |(member, field): (syn::Member, &syn::Field)| {
        let Type::Path(ty) = &field.ty else { return None };
        let position = generics.type_params().position(|own| ty.path.is_ident(&own.ident))?;
        let is_skipped = crate::options::is_skipped(&field.attrs).ok()?;
        (!is_skipped).then(|| (member.to_token_stream().to_string(), position))
    };
    let generic_fields = match item {
        Item::Struct(own) => {
            own.fields.members().zip(&own.fields).filter_map(generic_field).collect()
        }
        _ => Vec::new(),
    };
    let members = cases.iter().flat_map(|case| case.1.members().zip(case.1));
    let skipped = members.filter(|own| crate::options::is_skipped(&own.1.attrs).unwrap_or(false));
    let arity = |fields: &Fields| matches!(fields, Fields::Unnamed(_)).then(|| fields.len());
    Some(Declared {
        name: name.to_string(),
        lifetimes: generics.lifetimes().count(),
        phantoms: generics.type_params().map(|p| !parts.contains(&p.ident.to_string())).collect(),
        is_underived: !matches!(item, Item::Type(_))
            && attributes.iter().all(|own| count(own.to_token_stream(), "Differentiable") == 0),
        constructors: cases.iter().map(|case| (case.0.to_string(), arity(case.1))).collect(),
        has_cell: types.iter().any(|ty| names::has_float_cell(ty)),
        generic_fields,
        skipped: skipped.map(|(member, _)| member.to_token_stream().to_string()).collect(),
        alias: (matches!(item, Item::Type(_))
            && ["Fn", "FnMut", "FnOnce", "fn"].iter().any(|name| contents.contains(*name)))
        .then(|| item.to_token_stream().to_string()),
        is_simple: generics.params.is_empty()
            && attributes.iter().all(|own| !own.path().is_ident("cfg")),
        parts,
        contents,
    })
}

/// The function's name, and whether each parameter after `self` is skipped.
fn skipped_parameters(head: &[TokenTree]) -> Option<(String, Vec<bool>)> {
    let head = &head[head.iter().position(|token| is_word(token, "fn"))?..];
    let tokens: TokenStream = head.iter().cloned().collect();
    let mut skipped = Vec::new();
    if count(tokens.clone(), "skip") > 0 {
        for input in syn::parse2::<syn::Signature>(tokens).ok()?.inputs {
            if let syn::FnArg::Typed(typed) = input {
                skipped.push(crate::options::is_skipped(&typed.attrs).ok()?);
            }
        }
    }
    Some((head.get(1)?.to_string(), skipped))
}

/// The same for whether each has a generic type, if one may be a closure.
fn generic_parameters(head: &[TokenTree]) -> Option<(String, Vec<bool>)> {
    let head = &head[head.iter().position(|token| is_word(token, "fn"))?..];
    let (tokens, mut generic): (TokenStream, _) = (head.iter().cloned().collect(), Vec::new());
    if ["Fn", "FnMut", "FnOnce"].iter().any(|bound| count(tokens.clone(), bound) > 0) {
        let signature: syn::Signature = syn::parse2(tokens).ok()?;
        for input in &signature.inputs {
            if let syn::FnArg::Typed(typed) = input {
                generic.push(takes_any_closure(&signature, &typed.ty));
            }
        }
    }
    Some((head.get(1)?.to_string(), generic))
}

fn all_agree(functions: &[(String, Vec<bool>)], function: &Ident, position: usize) -> bool {
    let mut namesakes = functions.iter().filter(|own| *function == own.0).peekable();
    namesakes.peek().is_some() && namesakes.all(|own| own.1.get(position) == Some(&true))
}

impl File {
    /// The file that `name` is written in.
    pub fn of(name: &Ident) -> Rc<Self> {
        Self::around(name.span())
    }

    pub fn around(span: Span) -> Rc<Self> {
        thread_local!(static LATEST: RefCell<Rc<File>> = RefCell::default());
        let Some(text) = super::text(span) else { return Rc::default() };
        LATEST.with_borrow_mut(|latest| {
            if latest.text != text {
                let mut file = Self::default();
                file.read(text.parse().unwrap_or_default());
                file.text = text;
                file.adopted = file.adoptions();
                *latest = Rc::new(file);
            }
            Rc::clone(latest)
        })
    }

    fn read(&mut self, module: TokenStream) {
        for item in &items(module) {
            self.note_errors(item);
            self.note_call_bounds(item);
            if has_attribute(item, "differentiable") {
                self.note_signatures(item);
            }
            let keywords = ["mod", "fn", "struct", "enum", "type"];
            let is_keyword = |token| keywords.iter().any(|keyword| is_word(token, keyword));
            match &item[item.iter().position(is_keyword).unwrap_or(item.len())..] {
                [keyword, _, TokenTree::Group(inner)] if is_word(keyword, "mod") => {
                    self.read(inner.stream());
                }
                [keyword, name, rest @ .., _] if is_word(keyword, "fn") => {
                    let output = rest.iter().skip_while(|token| !is_sign(token, '-'));
                    self.functions.push((name.to_string(), names_in(output.cloned().collect())));
                }
                [] => {}
                _ => {
                    let item = syn::parse2(item.iter().cloned().collect());
                    self.types.extend(item.ok().as_ref().and_then(declared));
                }
            }
        }
    }

    /// Notes those in the header of a struct or of an impl block.
    fn note_call_bounds(&mut self, item: &[TokenTree]) -> Option<()> {
        let has = |words: &[&str]| item.iter().any(|token| words.iter().any(|w| is_word(token, w)));
        if !has(&["Fn", "FnMut"]) || has(&["fn"]) {
            return None;
        }
        let (name, arguments, generics) = match syn::parse2(item.iter().cloned().collect()).ok()? {
            Item::Struct(own) => {
                let names = own.generics.type_params().map(|own| Some(own.ident.clone()));
                (own.ident, names.collect::<Vec<_>>(), own.generics)
            }
            Item::Impl(syn::ItemImpl { self_ty, generics, .. }) => {
                let Type::Path(ty) = *self_ty else { return None };
                let name = |ty: &Type| syn::parse2(ty.to_token_stream()).ok();
                let names = names::type_arguments(&ty.path).into_iter().map(name);
                (names::last(&ty.path).clone(), names.collect(), generics)
            }
            _ => return None,
        };
        for (position, argument) in arguments.iter().enumerate() {
            if let Some(argument) = argument
                && let Some(bound) = call_bound(&bounds_of(&generics, argument))
            {
                let text = bound.to_token_stream().to_string();
                self.call_bounds.entry((name.to_string(), position)).or_insert(text);
            }
        }
        Some(())
    }

    /// The `Fn` bound that the type `name` has, somewhere, on its parameter at `position`.
    pub fn call_bound(&self, name: &Ident, position: usize) -> Option<&str> {
        self.call_bounds.get(&(name.to_string(), position)).map(String::as_str)
    }

    /// Whether that field of the derived struct `name` has such a parameter as its type.
    pub fn holds_closure(&self, name: &Ident, member: &syn::Member) -> bool {
        let member = member.to_token_stream().to_string();
        let derived = self.find(name).filter(|ty| !ty.is_underived);
        let mut fields = derived.into_iter().flat_map(|ty| &ty.generic_fields);
        fields.any(|field| field.0 == member && self.call_bound(name, field.1).is_some())
    }

    /// Notes the error types in a signature or an alias.
    fn note_errors(&mut self, item: &[TokenTree]) {
        let rest = item.iter().skip_while(|token| !is_word(token, "Result"));
        let rest: Vec<_> = rest.collect();
        for window in rest.windows(3) {
            if let [before, TokenTree::Ident(name), after] = window
                && (is_sign(before, ',') || is_sign(before, '=') || is_sign(before, ':'))
                && is_sign(after, '>')
            {
                self.errors.insert(name.to_string());
            }
        }
    }

    /// Notes what a function's signature names, or those of a block's methods.
    fn note_signatures(&mut self, item: &[TokenTree]) {
        if has_attribute(item, "inactive") {
            return;
        }
        self.note_errors(item);
        match item {
            [head @ .., TokenTree::Group(block)]
                if !head.iter().any(|token| is_word(token, "fn")) =>
            {
                self.in_signatures.extend(names_in(head.iter().cloned().collect()));
                items(block.stream()).iter().for_each(|method| self.note_signatures(method));
            }
            [head @ .., _] => {
                self.in_signatures.extend(names_in(head.iter().cloned().collect()));
                self.skipped.extend(skipped_parameters(head));
                self.generic.extend(generic_parameters(head));
            }
            [] => {}
        }
    }

    fn adoptions(&self) -> HashSet<String> {
        let derived = self.types.iter().filter(|ty| !ty.is_underived).flat_map(|ty| &ty.parts);
        let needed: HashSet<_> = derived.chain(&self.in_signatures).collect();
        let is_wanted = |ty: &&Declared| {
            needed.contains(&ty.name) && (ty.contents.is_empty() || self.errors.contains(&ty.name))
        };
        let mut open: Vec<_> = self.types.iter().filter(is_wanted).map(|ty| &ty.name).collect();
        let mut adopted = HashSet::new();
        while let Some(name) = open.pop() {
            if let Some(ty) = self.underived(name).filter(|ty| ty.is_simple)
                && adopted.insert(name.clone())
            {
                open.extend(&ty.parts);
            }
        }
        adopted
    }

    /// Whether `name` is an error type, or a type with no fields, that differentiated code needs
    /// and that has no derive.
    pub fn is_adopted(&self, name: &Ident) -> bool {
        self.adopted.contains(&name.to_string())
    }

    pub fn has_adopted(&self) -> bool {
        !self.adopted.is_empty()
    }

    /// Whether the type is built of integers, text, and such types of this file.
    pub fn is_float_free(&self, ty: &Type) -> bool {
        self.lacks_floats(&names_in(ty.to_token_stream()), 0)
    }

    fn lacks_floats(&self, names: &HashSet<String>, depth: usize) -> bool {
        const KNOWN: &str = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize bool char str \
                             String static Vec Option Box Rc BTreeSet";
        // The limit ends recursion.
        depth < 4
            && names.iter().all(|name| match self.named(name) {
                Some(ty) => self.lacks_floats(&ty.contents, depth + 1),
                None => KNOWN.split_whitespace().any(|known| known == name),
            })
    }

    /// The type, with each alias of a closure's type written out. A closure that takes references
    /// has a shadow only by its spelling.
    pub fn unaliased(&self, ty: &Type) -> Type {
        struct Rename<'a>(&'a [&'a syn::Lifetime], &'a [syn::Lifetime]);
        impl VisitMut for Rename<'_> {
            fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
                if let Some(at) = self.0.iter().position(|own| *own == lifetime) {
                    *lifetime = self.1.get(at).cloned().unwrap_or(syn::parse_quote!('_));
                }
            }
        }
        struct Expand<'a>(&'a File);
        impl VisitMut for Expand<'_> {
            fn visit_type_mut(&mut self, ty: &mut Type) {
                syn::visit_mut::visit_type_mut(self, ty);
                let Type::Path(syn::TypePath { qself: None, path, .. }) = &*ty else { return };
                let declared = self.0.find(names::last(path)).filter(|_| path.segments.len() == 1);
                let alias = declared.and_then(|own| syn::parse_str(own.alias.as_ref()?).ok());
                let Some(syn::ItemType { generics, ty: mut target, .. }) = alias else { return };
                let own: Vec<_> = generics.lifetimes().map(|own| &own.lifetime).collect();
                let given = match &path.segments[0].arguments {
                    syn::PathArguments::AngleBracketed(list) => list.args.iter().collect(),
                    _ => Vec::new(),
                };
                let given = given.iter().filter_map(|own| syn::parse2(own.to_token_stream()).ok());
                if own.len() == generics.params.len()
                    && target.to_token_stream().to_string().contains('&')
                {
                    Rename(&own, &given.collect::<Vec<_>>()).visit_type_mut(&mut target);
                    *ty = if matches!(*target, Type::TraitObject(_)) {
                        syn::parse_quote!((#target))
                    } else {
                        *target
                    };
                }
            }
        }
        let mut ty = ty.clone();
        if self.types.iter().any(|own| own.alias.is_some()) {
            Expand(self).visit_type_mut(&mut ty);
        }
        ty
    }

    /// Whether a function has this name, which may have a capital as in a formula.
    pub fn has_function(&self, name: &Ident) -> bool {
        ['(', '<'].iter().any(|next| self.text.contains(&format!("fn {name}{next}")))
            && self.types.iter().all(|ty| ty.constructors.iter().all(|case| *name != case.0))
    }

    /// Whether a constant or a static has this name, which may be in lower case.
    pub fn has_constant(&self, name: &Ident) -> bool {
        ["const", "static"].iter().any(|word| self.text.contains(&format!("{word} {name}:")))
            && !self.has_function(name)
    }

    /// Whether the functions of this name skip their parameter at `position`, after any `self`.
    pub fn skips(&self, function: &Ident, position: usize) -> bool {
        all_agree(&self.skipped, function, position)
    }

    /// Whether they take any type there, so that no closure has to become a function pointer.
    pub fn is_generic_at(&self, function: &Ident, position: usize) -> bool {
        all_agree(&self.generic, function, position)
    }

    /// Whether that field of the type `name` has `#[ad(skip)]`.
    pub fn skips_field(&self, name: &Ident, member: &syn::Member) -> bool {
        self.find(name).is_some_and(|ty| ty.skipped.contains(&member.to_token_stream().to_string()))
    }

    /// The only type of this name.
    pub fn find(&self, name: &Ident) -> Option<&Declared> {
        self.named(&name.to_string())
    }

    fn named(&self, name: &str) -> Option<&Declared> {
        let mut namesakes = self.types.iter().filter(|ty| ty.name == name);
        namesakes.next().filter(|_| namesakes.next().is_none())
    }

    fn underived(&self, name: &str) -> Option<&Declared> {
        let is_hidden = || {
            self.text.contains("block_type")
                || ["Differentiable for", "Differentiable as"].iter().any(|s| self.text.contains(s))
        };
        self.named(name).filter(|ty| ty.is_underived && !is_hidden())
    }

    /// Whether `name` is a type with no tangent.
    pub fn is_underived(&self, name: &Ident) -> bool {
        self.underived(&name.to_string()).is_some() && !self.is_adopted(name)
    }

    /// The number of fields of the tuple struct or variant at `path`.
    pub fn arity(&self, path: &syn::Path) -> Option<usize> {
        let (name, parent) = (names::last(path).to_string(), path.segments.iter().rev().nth(1));
        let owner = parent.map(|parent| &parent.ident).filter(|name| names::is_capitalised(name));
        let owners = self.types.iter().filter(|ty| owner.is_none_or(|owner| *owner == ty.name));
        let mut cases = owners.flat_map(|ty| &ty.constructors).filter(|case| case.0 == name);
        let arity = cases.next()?.1?;
        let is_constant = self.text.contains(&format!("const {name}"));
        (cases.all(|case| case.1 == Some(arity)) && !is_constant).then_some(arity)
    }

    /// Whether the type `name`, or the result of the function, holds a cell of floats.
    pub fn has_cell(&self, name: &Ident) -> bool {
        let (name, mut seen) = (name.to_string(), HashSet::new());
        let results = self.functions.iter().filter(|function| function.0 == name);
        let mut open: Vec<_> = results.flat_map(|function| &function.1).chain([&name]).collect();
        if open.iter().any(|part| *part == "RefCell") {
            return true;
        }
        while let Some(name) = open.pop() {
            for ty in self.types.iter().filter(|ty| ty.name == *name && !ty.is_underived) {
                if ty.has_cell {
                    return true;
                } else if seen.insert(name) {
                    open.extend(&ty.parts);
                }
            }
        }
        false
    }
}
