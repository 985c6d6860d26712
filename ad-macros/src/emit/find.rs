//! How a call finds its rule, and checks that it is that of the function which rustc would call.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::{ExprPath, Path};

use super::{Emitter, Target, code};
use crate::ir::*;
use crate::items::companion::{has_no_companion, if_annotated, without_arguments};
use crate::items::finder_name;
use crate::lower::count;
use crate::names::{self, name_key};
use crate::std_functions::std_function;

/// Methods that std's pointers and containers repeat from their targets, with the same meaning.
const FORWARDED: &str = "len is_empty as_slice as_mut_slice next next_back nth nth_back size_hint";

/// Methods of std's traits that references have too, and whose rule is the referent's.
const BLANKET: &str = "try_into as_ref as_mut borrow borrow_mut";

/// The methods whose rule is an operator's, if its trait is in scope.
const OPERATORS: &str =
    "add sub mul div rem neg add_assign sub_assign mul_assign div_assign rem_assign";

/// Whether `use` can name it, and it may be a `#[differentiable]` trait. In a `diff!` the type
/// parameters in scope are not known, so a name as short as theirs is taken for one.
fn may_be_own_trait(owner: &Path) -> bool {
    let (name, mut parents) = (names::last(owner), owner.segments.iter().rev().skip(1));
    names::is_capitalised(name)
        && name != "Self"
        && (owner.segments.len() > 1 || name.to_string().len() > 2)
        && !has_no_companion(name)
        && !parents.any(|parent| names::is_capitalised(&parent.ident))
}

/// Whether it is a path such as `Money::add`.
fn may_be_operator(path: &ExprPath) -> bool {
    names::is_associated(path) && names::is_one_of(OPERATORS, names::last(&path.path))
}

impl Emitter<'_> {
    /// A `Found` or a `NoRule` for a function that is named by a path.
    pub(super) fn find_path(&self, path: &ExprPath, mode: &TokenStream) -> TokenStream {
        if names::is_associated(path) {
            return self.find_associated(path, mode);
        }
        self.find_function(path, std_function(&path.path), mode)
    }

    /// The same for a free function, which may be the one of std's that has the rule `std`.
    pub(super) fn find_function(
        &self,
        path: &ExprPath,
        std: Option<Ident>,
        mode: &TokenStream,
    ) -> TokenStream {
        let fallback = match std {
            Some(function) => code!(functions::#function),
            None => code!(NoCompanion),
        };
        let path = without_arguments(&path.path);
        // The inner import brings a type only if the function has the attribute.
        code! {self.span=>
            (
                {
                    use __ad::#fallback as __callee;
                    { use #path as __callee; __callee::__rule::<#mode>() }
                }
            )
        }
    }

    /// Checks that `__found` is the rule of `__function`, whose path this is.
    pub(super) fn verify(&self, path: &ExprPath) -> TokenStream {
        let operator =
            may_be_operator(path).then(|| code!(self.span=> __found.verify_operator(&__function);));
        code!(self.span=> __found.verify(&__function); #operator)
    }

    /// Checks as much of that as the path shows, where the function cannot be held as a value.
    pub(super) fn verify_path(&self, path: &ExprPath) -> Option<TokenStream> {
        let named = crate::items::extension::named_trait(path);
        names::is_associated(path).then(|| self.verify_named(path, named.as_ref().map(names::last)))
    }

    /// The same for a call that has no `__function`, unless it is a method call as written.
    pub(super) fn verify_callee(&self, call: &Call) -> Option<TokenStream> {
        match &call.callee {
            Callee::Path(path) => self.verify_path(path),
            Callee::Method(Receiver { path: Some(path), .. }, ..) => {
                let owner = path.path.segments.iter().rev().nth(1);
                Some(self.verify_named(path, owner.map(|owner| &owner.ident)))
            }
            _ => None,
        }
    }

    fn verify_named(&self, path: &ExprPath, owner: Option<&Ident>) -> TokenStream {
        let segments = path.path.segments.iter().map(|segment| segment.ident.to_string());
        let path = segments.collect::<Vec<_>>().join("::");
        let named = match owner.map(Ident::to_string) {
            Some(name) => code!(::core::option::Option::Some(#name)),
            None => code!(::core::option::Option::None),
        };
        code!(self.span=> __found.verify_path(#named, #path);)
    }

    /// In an open function, makes `__found` the registry's answer for `__function` if it is no
    /// rule.
    pub(super) fn or_registry(&self, call: &Call, values: &[TokenStream]) -> Option<TokenStream> {
        const MOST_ARGUMENTS: usize = 12;
        let is_plain = matches!(&call.callee, Callee::Path(path) if !names::is_associated(path))
            && !call.arguments.iter().any(Operand::has_code)
            && call.generic_arguments().is_none()
            && (1..=MOST_ARGUMENTS).contains(&call.arguments.len());
        let open = self.open_lookup();
        (self.body.is_open && is_plain).then(|| {
            // The call settles the types of a generic function, on which the answer depends.
            code!(self.span=> if false { __ad::never(); let _ = __function(#(#values),*); } #open)
        })
    }

    /// The part of that which is the same for a function that is used as a value.
    pub(super) fn open_lookup(&self) -> TokenStream {
        code! {self.span=>
            let __callee = __ad::callee::<__M, _, _, _>(&__function);
            let __found = __found.or_registry(__callee).__open(__function);
        }
    }

    /// The function, checked against the rule that its name alone has found.
    pub(super) fn verified(&self, path: &ExprPath) -> TokenStream {
        let (found, verify) = (self.find_path(path, &code!(__M)), self.verify(path));
        code!(self.span=> ({ let (__function, __found) = (#path, #found); #verify __function }))
    }

    fn find_associated(&self, path: &ExprPath, mode: &TokenStream) -> TokenStream {
        let (span, name, mut owner) = (self.span, names::last(&path.path), path.clone());
        let (key, traits) = (name_key(name), self.traits());
        let of_type = |ty: &TokenStream| {
            let lookup = code!(span=> #ty::__lookup::<#key, #traits, #mode>());
            if !names::is_one_of(OPERATORS, name) {
                return self.in_scope(name, &lookup);
            }
            let found = self.in_scope(name, &code!(span=> __lookup));
            code!(span=> ({ let __lookup = #lookup; #found.or_operator(&__lookup).__find() }))
        };
        if let Some(qself @ syn::QSelf { position: 0, ty, .. }) = &path.qself
            && path.path.segments.len() == qself.position + 1
        {
            return of_type(&code!(<#ty>));
        }
        owner.path.segments.pop();
        owner.path.segments.pop_punct();
        let (whole, otherwise) = match &path.qself {
            None => {
                // A container's parameters would be left for inference with nothing to go by.
                let containers = "Vec VecDeque HashMap HashSet BTreeMap BTreeSet BinaryHeap";
                if names::is_one_of(containers, names::last(&owner.path)) && name != "from_iter" {
                    return code!(span=> __ad::NoRule);
                }
                (owner.to_token_stream(), of_type(&owner.to_token_stream()))
            }
            Some(syn::QSelf { ty, position, .. }) if *position == owner.path.segments.len() => {
                if count(ty.to_token_stream(), "dyn") > 0 {
                    return of_type(&code!(<#ty>));
                }
                let (named, plain) =
                    (&owner.path, code!(span=> <#ty>::__lookup_library::<#key, #mode>().__find()));
                (code!(<#ty as #named>), plain)
            }
            Some(_) => return of_type(&owner.to_token_stream()),
        };
        if !may_be_own_trait(&owner.path) {
            return otherwise;
        }
        let finder = finder_name(name);
        let found = code!(span=> __ad::in_trait::<#key, #mode, _, _, _, _, _>(#whole::#finder));
        if_annotated(&code!(__ad), &owner.path, &found, &otherwise)
    }

    /// The same for any call, in code that has no shadows.
    pub(super) fn find_unshadowed(&self, call: &Call) -> TokenStream {
        let mode = code!(__M);
        let found = match &call.callee {
            Callee::Path(path) => self.find_path(path, &mode),
            Callee::Method(receiver, name, _) => {
                let value = self.unevaluated_key(&self.peek(&receiver.place));
                let shadow = code!(self.span=> (&__key).__kind().shadow::<#mode>());
                let found = self.find_method(name, &mode, &code!(self.span=> __key), &shadow);
                code!(self.span=> { let __key = #value; #found })
            }
            Callee::Value(_) => code!(__ad::NoRule),
        };
        match self.verify_std(call) {
            Some(verify) => code!(self.span=> ({ let __found = #found; #verify __found })),
            None => found,
        }
    }

    /// Checks that `__found` is std's, if the analysis took it to be.
    pub(super) fn verify_std(&self, call: &Call) -> Option<TokenStream> {
        let name = match call.assumes_std.then_some(&call.callee)? {
            Callee::Method(_, name, _) => name.to_string(),
            Callee::Path(path) => names::last(&path.path).to_string(),
            Callee::Value(_) => return None,
        };
        Some(match call.arguments.iter().any(Operand::has_code) {
            true => code!(self.span=> __found.verify_std(#name);),
            false => code!(self.span=> __found.verify_adaptor(#name);),
        })
    }

    /// The same for a method, from the keys of its receiver and of that one's shadow.
    pub(super) fn find_method(
        &self,
        name: &Ident,
        mode: &TokenStream,
        value: &TokenStream,
        shadow: &TokenStream,
    ) -> TokenStream {
        let (key, traits) = (name_key(name), self.traits());
        let lookup = code!(self.span=> __ad::lookup::<#key, #traits, #mode, _, _>(#value, #shadow));
        self.in_scope(name, &lookup)
    }

    fn traits(&self) -> TokenStream {
        match self.target {
            Target::Lookups => code!(__ad::SimpleTraits),
            _ => code!(__ad::AllTraits),
        }
    }

    /// Runs a search. If it stops at a trait's method, it is that of the trait in scope.
    fn in_scope(&self, name: &Ident, lookup: &TokenStream) -> TokenStream {
        let finder = finder_name(name);
        code! {self.span=>
            ({
                trait __Scope {
                    fn #finder(&self) -> __ad::Key<__ad::OutOfScope> { __ad::Key::NEW }
                }
                impl<__T: ?::core::marker::Sized> __Scope for __T {}
                let __candidate = #lookup.__find();
                let __scope = if false { __candidate.subject().#finder() } else { __ad::Key::NEW };
                __candidate.choose(__scope).__find()
            })
        }
    }

    /// Has rustc refuse a call whose plain method comes before the one that `__found` is for.
    pub(super) fn not_hidden(&self, call: &Call) -> Option<TokenStream> {
        let Callee::Method(Receiver { path: None, .. }, name, _) = &call.callee else {
            return None;
        };
        if names::is_one_of(BLANKET, name) {
            return Some(code!(self.span=> __found.on_type().__verify();));
        }
        let span = self.span;
        let types: Vec<_> = call.arguments.iter().map(|_| code!(_: ())).collect();
        let values: Vec<_> = call.arguments.iter().map(|_| code!(span=> __ad::never())).collect();
        let tries = |own: TokenStream, receivers: [TokenStream; 2]| {
            let call = code!(span=> .#name(#(#values),*));
            // rustc shows the trait's name if a plain trait's method makes the call ambiguous.
            code! {span=>
                {
                    trait DecoyForPlainMethods: ::core::marker::Sized {
                        fn #name(#own, #(#types),*) -> __ad::Decoyed { __ad::Decoyed }
                    }
                    impl<__T> DecoyForPlainMethods for __T {}
                    #(__ad::not_hidden(#receivers #call);)*
                }
            }
        };
        let same_type =
            tries(code!(self), [code!(span=> __earlier.0.__sized()), code!(span=> __earlier.1)]);
        let owners = (!names::is_one_of(FORWARDED, name)).then(|| {
            let owners = [code!(2), code!(3)].map(|i| code!(span=> (*__earlier.#i)));
            tries(code!(&mut self), owners)
        });
        let arity = if name == "neg" { 0 } else { 1 };
        let imported = (names::is_one_of(OPERATORS, name) && values.len() == arity)
            .then(|| code!(span=> __found.operand().__witness().#name(#(#values),*);));
        Some(code! {span=>
            if false {
                __ad::never();
                struct __Nothing;
                impl __Nothing { fn #name(self, #(#types),*) -> __ad::Decoyed { __ad::Decoyed } }
                let __earlier = __found.earlier(__Nothing);
                #same_type #owners #imported
                (*__found.rule().__in_scope(__Nothing)).#name(#(#values),*);
            }
            __found.on_type().__verify();
        })
    }
}
