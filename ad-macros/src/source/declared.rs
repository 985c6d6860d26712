//! The types that a file declares. A name may mean another type where it is used, so each answer
//! is a guess that rustc then checks.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Fields, Item, Type};

use super::{has_attribute, is_sign, is_word, items};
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
    /// See [`File::is_adopted`].
    adopted: HashSet<String>,
}

fn names_in(tokens: TokenStream) -> HashSet<String> {
    let mut names = HashSet::new();
    idents(tokens, &mut |name| drop(names.insert(name.to_string())));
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
    let arity = |fields: &Fields| matches!(fields, Fields::Unnamed(_)).then(|| fields.len());
    Some(Declared {
        name: name.to_string(),
        lifetimes: generics.lifetimes().count(),
        phantoms: generics.type_params().map(|p| !parts.contains(&p.ident.to_string())).collect(),
        is_underived: !matches!(item, Item::Type(_))
            && attributes.iter().all(|own| count(own.to_token_stream(), "Differentiable") == 0),
        constructors: cases.iter().map(|case| (case.0.to_string(), arity(case.1))).collect(),
        has_cell: types.iter().any(|ty| names::has_float_cell(ty)),
        is_simple: generics.params.is_empty()
            && attributes.iter().all(|own| !own.path().is_ident("cfg")),
        parts,
        contents,
    })
}

impl File {
    /// The file that `name` is written in.
    pub fn of(name: &Ident) -> Rc<Self> {
        thread_local!(static LATEST: RefCell<Rc<File>> = RefCell::default());
        let Some(text) = super::text(name.span()) else { return Rc::default() };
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
            [head @ .., _] => self.in_signatures.extend(names_in(head.iter().cloned().collect())),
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

    /// The only type of this name.
    pub fn find(&self, name: &Ident) -> Option<&Declared> {
        self.named(&name.to_string())
    }

    fn named(&self, name: &str) -> Option<&Declared> {
        let mut namesakes = self.types.iter().filter(|ty| ty.name == name);
        namesakes.next().filter(|_| namesakes.next().is_none())
    }

    fn underived(&self, name: &str) -> Option<&Declared> {
        let is_hidden =
            || ["Differentiable for", "Differentiable as"].iter().any(|s| self.text.contains(s));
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
