//! Calls: finding the rule, passing the receiver, and the plain call that stands beside the rule.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::closure::Position;
use super::receiver::ReceiverShadow;
use super::{Emitter, Target, code, name};
use crate::ir::*;
use crate::names;
use crate::source::declared_access;
use crate::std_functions::{is_guessed, makes_items, std_function};
use crate::transform::takes_closure;

impl Emitter<'_> {
    /// The call as the user wrote it. `function` replaces a path, and `receiver` a receiver.
    pub(super) fn plain_call(
        &self,
        call: &Call,
        head: Option<&TokenStream>,
        arguments: &[TokenStream],
    ) -> TokenStream {
        if let Some(written) = &call.as_written {
            return written.clone();
        }
        let own = match &call.callee {
            Callee::Path(path) => path.to_token_stream(),
            Callee::Method(Receiver { place, .. }, ..) | Callee::Value(place) => self.place(place),
        };
        let head = head.unwrap_or(&own);
        match &call.callee {
            Callee::Method(Receiver { path: Some(path), .. }, ..) => {
                code!(self.span=> #path(#head #(, #arguments)*))
            }
            Callee::Method(_, name, generics) => {
                code!(self.span=> #head.#name #generics(#(#arguments),*))
            }
            Callee::Path(path) => {
                self.verified_call(call, path, code!(self.span=> #head(#(#arguments),*)))
            }
            Callee::Value(_) => code!(self.span=> (#head)(#(#arguments),*)),
        }
    }

    /// The compiled tier plans `from_fn` by name, so this checks which function that is.
    fn verified_call(&self, call: &Call, path: &syn::ExprPath, plain: TokenStream) -> TokenStream {
        let is_planned = matches!(&call.arguments[..], [Operand::Closure(closure)]
            if closure.parameters.len() == 1 && self.variable(closure.id).active);
        if !(self.plan().is_some() && is_planned && is_guessed(path) && makes_items(path)) {
            return plain;
        }
        let (found, verify) = (self.find_path(path, &code!(__M)), self.verify(path));
        code! {self.span=>
            ({
                let (__function, __found) = (#path, #found);
                #verify
                match __found.route() {
                    ::core::result::Result::Ok(_) => (#plain, ()),
                    ::core::result::Result::Err(__w) => {
                        __ad::live(__w).mirror(__function(|_| __ad::never()))
                    }
                }
            }).0
        }
    }

    /// The receiver behind a shared borrow, if a method could otherwise change active values.
    fn read_only(&self, call: &Call) -> Option<TokenStream> {
        let Callee::Method(Receiver { place, path: None, .. }, ..) = &call.callee else {
            return None;
        };
        let value = self.place(place);
        self.variable(place.root).writable().then(|| code!(self.span=> (*__ad::read_only(&#value))))
    }

    pub(super) fn inactive_call(&mut self, call: &Call) -> TokenStream {
        let arguments: Vec<_> =
            call.arguments.iter().map(|argument| self.operand(argument)).collect();
        let is_varied = call.callee.place().is_some_and(|place| self.variable(place.root).varied);
        let is_checked = is_varied && matches!(self.target, Target::General);
        self.plain_call(call, self.read_only(call).filter(|_| is_checked).as_ref(), &arguments)
    }

    /// An operation in code that only finds rules.
    pub(super) fn looked_up(&mut self, op: &Op) -> TokenStream {
        match op {
            // Nothing here would settle the parameters of a type whose path leaves them out.
            Op::Call(call)
                if !matches!(
                    &call.callee,
                    Callee::Path(path) if names::is_associated(path)
                ) =>
            {
                // A method of the user's may take a function pointer, as a function may.
                let takes_pointer =
                    call.arguments.iter().any(Operand::has_code) && !has_std_closure(call);
                let arguments: Vec<_> = call
                    .arguments
                    .iter()
                    .map(|argument| match argument {
                        Operand::Closure(own) if takes_pointer && !own.captures => {
                            self.operand(argument)
                        }
                        _ => self.looked_into(argument, argument_position(call)),
                    })
                    .collect();
                let (key, found) = (name("k", self.lookups), self.find_unshadowed(call));
                self.lookups += 1;
                if let (Callee::Path(path), Some(open)) =
                    (&call.callee, self.or_registry(call, &arguments))
                {
                    let line = super::line(self.span);
                    return code! {self.span=>
                        {
                            let (__function, __found) = (#path, #found);
                            #open
                            __ad::bind(#key, &__ad::AtLine::<#line, _>(__found));
                            __function(#(#arguments),*)
                        }
                    };
                }
                let plain = self.plain_call(call, None, &arguments);
                // A `diff!` as it is written leaves out the closure that has the lookups.
                let closure = call.as_written.as_ref().map(|_| code!(#(let _ = #arguments;)*));
                code!({ __ad::bind(#key, &#found); #closure #plain })
            }
            Op::Use(value) => self.looked_into(value, Position::Bound),
            op => self.plain(op),
        }
    }

    pub(super) fn general_call(&mut self, call: &Call, prelude: &mut TokenStream) -> TokenStream {
        let span = self.span;
        let (mut lifts, mut values, mut pairs) = (TokenStream::new(), Vec::new(), Vec::new());
        let has_code = call.arguments.iter().any(Operand::has_code);
        self.in_std_call = has_code && has_std_closure(call);
        for argument in &call.arguments {
            let (value, shadow) = self.pair(argument, argument_position(call), &mut lifts);
            pairs.push(code!(span=> (#value, #shadow)));
            values.push(value);
        }
        self.in_std_call = false;
        let mut classes = Vec::new();
        let (mut function, mut constant_receiver) = (None, None);
        let found = match &call.callee {
            Callee::Value(place) => return self.value_call(call, place, &lifts, &values, &pairs),
            Callee::Path(path) => {
                // Only the plain call settles a type's parameters, and a turbofish leaves it out.
                let is_inferred = !names::is_associated(path) || call.generic_arguments().is_none();
                if !has_code && is_inferred || is_guessed(path) && self.can_mirror(call, path) {
                    prelude.extend(code!(span=> let __function = #path;));
                    function = Some(code!(span=> __function));
                }
                match &call.arguments[..] {
                    // Its result has another type than that of `array::from_fn`.
                    [Operand::Closure(closure)]
                        if closure.parameters.is_empty()
                            && std_function(&path.path).is_some_and(|f| f == "either_from_fn") =>
                    {
                        let std = quote::format_ident!("iter_from_fn");
                        self.find_function(path, Some(std), &code!(__M))
                    }
                    _ => self.find_path(path, &code!(__M)),
                }
            }
            Callee::Method(receiver, name, _) => {
                let place = self.receiver_place(call, receiver);
                let shadow = self.receiver_shadow(&place, prelude);
                let passed = self
                    .receiver_arms(call, &place, |this, access| this.pass(&place, &shadow, access));
                // As a tuple literal, the pair can be coerced once more: an array to a slice.
                pairs.insert(
                    0,
                    code!(span=> { let (__value, __shadow) = #passed; (__value, __shadow) }),
                );
                let shadow_key = match &shadow {
                    ReceiverShadow::Place(shadow) => self.unevaluated_key(shadow),
                    ReceiverShadow::Site(site) => code!(span=> #site.key()),
                };
                if self.has_shadow(place.root) {
                    classes.push(shadow_key.clone());
                    constant_receiver =
                        shadow.site().filter(|_| self.only_changes_receiver(call)).cloned();
                }
                let value = self.unevaluated_key(&self.peek(&place));
                self.find_method(name, &code!(__M), &value, &shadow_key)
            }
        };
        prelude.extend(code!(span=> let __found = #found;));
        prelude.extend(self.not_hidden(call));
        match (&function, &call.callee) {
            (Some(_), Callee::Path(path)) => prelude.extend(self.verify(path)),
            _ => prelude.extend(self.verify_callee(call)),
        }
        prelude.extend(self.verify_std(call));
        prelude.extend(self.or_registry(call, &values));
        // A closure can be written only once, and a rule's generics are not the plain call's.
        if has_code || call.generic_arguments().is_some() {
            let generics = call.generic_arguments();
            let ruled = code!(span=> #lifts __found.required().general #generics((#(#pairs,)*)));
            let Some(function) = function else {
                return code!(span=> { #ruled });
            };
            // Only a plain call settles the type of the function that was verified.
            let (mirror, values) = self.mirrored(call, values);
            return code! {span=>
                match __found.route() {
                    ::core::result::Result::Ok(_) => { #ruled }
                    ::core::result::Result::Err(__w) => {
                        __ad::live(__w).#mirror(#function(#(#values),*))
                    }
                }
            };
        }
        let plain = self.unruled(call, function.as_ref(), &values, classes);
        let routed = code! {span=>
            match __found.route() {
                ::core::result::Result::Ok(__rule) => {
                    let __rule = __ad::live(__rule); #lifts __rule.general((#(#pairs,)*))
                }
                ::core::result::Result::Err(__w) => { let __w = __ad::live(__w); #plain }
            }
        };
        let Some(site) = constant_receiver else {
            return routed;
        };
        // On a skipped field the rule would only make a scratch shadow, at a cost of its size.
        let plain = self.plain_call(call, None, &values);
        code!(span=> (if #site.is_constant() { #plain; } else { #routed; }, ()))
    }

    /// How the plain call beside a required rule is tied to it, and that call's arguments.
    fn mirrored(
        &self,
        call: &Call,
        mut values: Vec<TokenStream>,
    ) -> (TokenStream, Vec<TokenStream>) {
        let name = match &call.callee {
            Callee::Path(path)
                if call.arguments.iter().any(Operand::has_code) && !makes_items(path) =>
            {
                names::last(&path.path)
            }
            _ => return (code!(self.span=> mirror), values),
        };
        // A call through a variable does not give a closure its parameters' types.
        for (argument, value) in call.arguments.iter().zip(&mut values) {
            let Operand::Closure(closure) = argument else { continue };
            *value = match (compares(name), closure.parameters.len()) {
                (true, 1) => code!(self.span=> |_: &_| ()),
                (true, _) => code!(self.span=> |_: &_, _: &_| __ad::never()),
                (false, _) => closure.source.to_token_stream(),
            };
        }
        (code!(self.span=> pass), values)
    }

    /// Whether a plain call can be written beside the rule's. A closure that needs a bound to give
    /// it types fits none of std's other functions.
    fn can_mirror(&self, call: &Call, path: &syn::ExprPath) -> bool {
        let closures = call.arguments.iter().flat_map(Operand::closures);
        let mut parameters = closures.flat_map(|closure| &closure.parameters);
        makes_items(path)
            || compares(names::last(&path.path))
            || parameters.all(|&id| self.variable(id).ty.is_some())
    }

    pub(super) fn only_changes_receiver(&self, call: &Call) -> bool {
        let can_write = |leaf: &Operand| match leaf {
            Operand::Place(place) => self.variable(place.root).holds_mut,
            Operand::Borrow(mutable, _) => *mutable,
            _ => false,
        };
        call.discarded && !call.arguments.iter().flat_map(Operand::leaves).any(can_write)
    }

    /// The plain call, with the checks that it loses no derivative. `__w` is a `NoRule` or dead.
    fn unruled(
        &mut self,
        call: &Call,
        function: Option<&TokenStream>,
        values: &[TokenStream],
        mut classes: Vec<TokenStream>,
    ) -> TokenStream {
        let (span, mut values) = (self.span, values.to_vec());
        for (argument, value) in call.arguments.iter().zip(&mut values) {
            match argument.variable().filter(|&id| self.has_shadow(id) && !call.discarded) {
                // A query may be given a `&mut` parameter, which it takes as a `&`.
                Some(id) if self.variable(id).form.reference == Some(true) => {
                    let shadow = self.shadow_name(id);
                    classes.push(code!(span=> __ad::key(&#shadow)));
                    *value = code!(span=> __w.share(&*#value));
                }
                _ => classes.extend(self.classes(argument)),
            }
        }
        let plain = self.plain_call(call, function, &values);
        let allow = self.body.lacking.is_none().then(|| self.allow(call));
        let Some(receiver) = self.read_only(call) else {
            let finish = self.finish(call, &code!(span=> __w.given((#(#classes,)*))), &plain);
            return code!(span=> { #allow #finish });
        };
        let query = self.plain_call(call, Some(&receiver), &values);
        let [plain, query] =
            [plain, query].map(|made| self.finish(call, &code!(span=> __ad::live(__given)), &made));
        code! {span=>
            {
                #allow
                match __w.inspect((#(#classes,)*)) {
                    ::core::result::Result::Ok(__given) => { #plain }
                    ::core::result::Result::Err(__given) => { #query }
                }
            }
        }
    }

    /// The result of a plain call, if what it was `given` allows that.
    fn finish(&self, call: &Call, given: &TokenStream, plain: &TokenStream) -> TokenStream {
        let Some(lacking) = &self.body.lacking else {
            return code!(self.span=> __w.finish(__allow(#given), #plain));
        };
        let cause = format!(
            "{lacking}, and its body calls {}, which has no derivative; give it that rule",
            callee_name(call)
        );
        code! {self.span=>
            let (__given, __value) = (#given, #plain);
            __ad::outcome(__given, &__value).__require(#cause);
            __w.finish(__ad::Key::NEW, __value)
        }
    }

    /// Declares `__allow`, which asks for `Allows` through a trait whose error names the callee.
    fn allow(&self, call: &Call) -> TokenStream {
        let callee = callee_name(call);
        let message = format!("{callee} is given an active value, but has no derivative rule");
        let free = match self.body.is_open {
            true => {
                "a free function whose types are not all differentiable needs a wrapper with \
                 `#[ad(skip)]` and `#[differentiable(frule = .., rrule = ..)]`"
            }
            false => "for a free function give the caller `#[differentiable(open)]`",
        };
        let note = format!(
            "add `#[differentiable]` to the function or to its impl block; if no derivative should \
             flow through it, mark it `#[inactive]` or wrap the argument in `stop_gradient`; if a \
             crate has a rule for it, write `use the_extension as _;`, and {free}"
        );
        code! {self.span=>
            #[diagnostic::on_unimplemented(
                message = #message, label = "no derivative rule", note = #note
            )]
            trait __Allows<__V> {}
            #[diagnostic::do_not_recommend]
            impl<__G: __ad::Allows<__V>, __V> __Allows<__V> for __G {}
            #[inline(always)]
            fn __allow<__G: __Allows<__V>, __V>(_: __G) -> __ad::Key<__V> { __ad::Key::NEW }
        }
    }

    fn value_call(
        &mut self,
        call: &Call,
        place: &Place,
        lifts: &TokenStream,
        values: &[TokenStream],
        pairs: &[TokenStream],
    ) -> TokenStream {
        let (span, shadow) = (self.span, self.shadow_place(place));
        if !self.has_shadow(place.root) {
            let plain = self.unruled(call, None, values, Vec::new());
            return code!(span=> { let __w = __ad::NoRule; #plain });
        }
        if !place.steps.iter().any(|step| matches!(step, Step::Field(_))) {
            let plain = self.plain_call(call, None, values);
            return code!(span=>
                if false { __ad::echo(#plain) } else { #lifts (#shadow)((#(#pairs,)*)) }
            );
        }
        let (site, plain) = (self.resolve(place), self.unruled(call, None, values, Vec::new()));
        let (method, shadow) =
            match self.variable(place.root).writable() && !self.is_captured(place.root) {
                true => (code!(call_mut), code!(&mut #shadow)),
                false => (code!(call), code!(&#shadow)),
            };
        code! {span=>
            match #site.split() {
                ::core::result::Result::Ok(__w) => {
                    let __w = __ad::live(__w); #lifts __w.#method(#shadow, (#(#pairs,)*))
                }
                ::core::result::Result::Err(__w) => { let __w = __ad::live(__w).no_rule(); #plain }
            }
        }
    }
}

/// Whether the callee seems to be one of std's that take a closure.
fn has_std_closure(call: &Call) -> bool {
    match &call.callee {
        Callee::Method(_, name, _) => takes_closure(name) && declared_access(name).is_none(),
        Callee::Path(path) => makes_items(path),
        Callee::Value(_) => false,
    }
}

fn compares(name: &syn::Ident) -> bool {
    names::is_one_of("max_by min_by max_by_key min_by_key", name)
}

fn argument_position(call: &Call) -> Position {
    match &call.callee {
        Callee::Method(..) => Position::MethodArgument,
        Callee::Path(path) if makes_items(path) => Position::MethodArgument,
        Callee::Path(path) if !names::is_associated(path) && std_function(&path.path).is_none() => {
            Position::OwnArgument
        }
        _ => Position::Argument,
    }
}

fn callee_name(call: &Call) -> String {
    match &call.callee {
        Callee::Path(path) | Callee::Method(Receiver { path: Some(path), .. }, ..) => {
            let names = path.path.segments.iter().map(|segment| segment.ident.to_string());
            format!("`{}`", names.collect::<Vec<_>>().join("::"))
        }
        Callee::Method(_, name, _) => format!("the method `{name}`"),
        Callee::Value(_) => "this function".to_owned(),
    }
}
