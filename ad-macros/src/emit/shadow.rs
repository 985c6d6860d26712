//! The general tier's operations on shadows, but for calls, closures and patterns.

use proc_macro2::{Ident, TokenStream};

use super::closure::Position;
use super::statement::{rule_path, rule_trait};
use super::{Emitter, code, located, name};
use crate::ir::*;
use crate::names::{self, member_key, name_key};
use crate::source::File;

impl Emitter<'_> {
    /// The key of the type of `place`, which is not evaluated.
    pub(super) fn unevaluated_key(&self, place: &TokenStream) -> TokenStream {
        code!(self.span=> (if false { __ad::never(); __ad::key(&#place) } else { __ad::Key::NEW }))
    }

    pub(super) fn find_root(&self, id: VarId) -> TokenStream {
        let key = self.unevaluated_key(&self.shadow_place(&id.into()));
        code!(self.span=> (&#key).__root())
    }

    pub(super) fn shadow_place(&self, place: &Place) -> TokenStream {
        let (mut value, name) = (self.value(place.root), self.shadow_name(place.root));
        let mut shadow = code!(#name);
        for step in &place.steps {
            shadow =
                self.step(&shadow, step, |index| match self.variable(place.root).form.numeric {
                    true => code!(::core::clone::Clone::clone(&#index)),
                    false => code!(self.span=> __ad::at(&#value, &#index)),
                });
            value = self.step(&value, step, |index| code!(::core::clone::Clone::clone(&#index)));
        }
        shadow
    }

    /// The place, for code that runs before its own evaluation and must not use up its indices.
    pub(super) fn peek(&self, place: &Place) -> TokenStream {
        let index = |index| code!(::core::clone::Clone::clone(&#index));
        place.steps.iter().fold(self.value(place.root), |base, step| self.step(&base, step, index))
    }

    /// Whether the path may pass through a skipped field, or a type with no tangent.
    pub(super) fn may_be_constant(&self, place: &Place) -> bool {
        !place.steps.is_empty() && !self.variable(place.root).form.numeric
    }

    /// A `Live` or a `Lift` for the place.
    pub(super) fn resolve(&self, place: &Place) -> TokenStream {
        let value = self.peek(place);
        if !self.has_shadow(place.root) {
            return code!(self.span=> __ad::probe_constant::<__M, _>(&#value).__resolve());
        }
        // Indexing may be the user's code, so the probe does not run it.
        let (value, shadow) =
            (self.unevaluated_key(&value), self.unevaluated_key(&self.shadow_place(place)));
        code!(self.span=> __ad::probe::<__M, _, _>(#value, #shadow).__resolve())
    }

    /// Whether the variable is constant by the user's own declaration.
    fn is_skipped(&self, id: VarId) -> bool {
        self.variable(id).constant
            && matches!(self.variable(id).origin, Origin::Named(_) | Origin::Temporary)
    }

    /// Whether the place is a variable that is a shared reference, or is captured by a `diff!`.
    pub(super) fn is_shared(&self, place: &Place) -> bool {
        let root = self.variable(place.root);
        place.steps.is_empty()
            && (root.form.reference == Some(false) || matches!(root.origin, Origin::Capture(_)))
    }

    /// The `Root` of a variable, which says if a derivative may be dropped under it.
    pub(super) fn root(&mut self, id: VarId) -> TokenStream {
        if !self.has_shadow(id) {
            let absent = if self.is_skipped(id) { code!(Skipped) } else { code!(Void) };
            return code!(self.span=> __ad::Root::<__ad::#absent>(::core::marker::PhantomData));
        }
        // Naming the whole shadow in a closure would capture more than the user's closure does.
        let root = match self.closures.get_mut(self.body.variables[id].depth) {
            Some(closure) => {
                closure.roots.insert(id);
                let name = located(name("r", id.0), self.span);
                code!(#name)
            }
            None => self.find_root(id),
        };
        code!(self.span=> *#root)
    }

    /// The shadow of a place that is moved, copied or borrowed.
    pub(super) fn access(&mut self, place: &Place, access: Access) -> TokenStream {
        let (value, shadow) = (self.peek(place), self.shadow_place(place));
        let (pass, shadow) = match access {
            Access::Value => (code!(value), shadow),
            Access::Shared => (code!(pass), code!(self.span=> &#shadow)),
            Access::Unique => (code!(pass), code!(self.span=> &mut #shadow)),
        };
        if self.has_shadow(place.root) && !self.may_be_constant(place) {
            return shadow;
        }
        let lift = match access {
            // Behind a shared reference there is nothing to make a scratch copy of.
            Access::Value if self.is_skipped(place.root) && !self.is_shared(place) => {
                code!(self.span=> settle(&#value, __ad::Skipped))
            }
            Access::Value | Access::Shared => self.lift(place, access),
            Access::Unique => {
                let root = self.root(place.root);
                code!(self.span=> lift_mut(&#value, #root))
            }
        };
        let site = self.resolve(place);
        if !self.has_shadow(place.root) {
            return code!(self.span=> #site.#lift);
        }
        code! {self.span=>
            match #site.split() {
                ::core::result::Result::Ok(__w) => __ad::live(__w).#pass(#shadow),
                ::core::result::Result::Err(__w) => __ad::live(__w).#lift,
            }
        }
    }

    /// An operand's value and shadow. What must happen before the value moves goes to `prelude`.
    pub(super) fn pair(
        &mut self,
        operand: &Operand,
        position: Position,
        prelude: &mut TokenStream,
    ) -> (TokenStream, TokenStream) {
        let (place, access) = match operand {
            Operand::Unit | Operand::Never => {
                return (self.operand(operand), self.operand(operand));
            }
            Operand::Closure(closure) if self.has_shadow(closure.id) => {
                return self.closure(closure, position, prelude);
            }
            Operand::Function(id, path) if self.has_shadow(*id) => {
                return self.function(path, position);
            }
            Operand::Closure(_) | Operand::Function(..) => {
                return (self.operand(operand), code!(__ad::Void));
            }
            Operand::Aggregate(kind, parts) => {
                let pairs =
                    parts.iter().map(|part| self.pair(part, position.inside(kind), prelude));
                let (values, shadows): (Vec<_>, Vec<_>) = pairs.unzip();
                let mut shadow_kind = kind.clone();
                if let Aggregate::Wrapper(path) = &mut shadow_kind {
                    path.path
                        .segments
                        .iter_mut()
                        .for_each(|segment| segment.arguments = syn::PathArguments::None);
                }
                return (self.aggregate(kind, &values), self.aggregate(&shadow_kind, &shadows));
            }
            Operand::Place(place) => (place, Access::Value),
            Operand::Borrow(false, place) => (place, Access::Shared),
            Operand::Borrow(true, place) => (place, Access::Unique),
        };
        let value = self.operand(operand);
        if access == Access::Value
            && let Some(zero) = self.literal_shadow(place)
        {
            return (value, zero);
        }
        let shadow = self.access(place, access);
        if self.has_shadow(place.root) && place.steps.is_empty() {
            return (value, shadow);
        }
        let local = self.local();
        prelude.extend(code!(let #local = #shadow;));
        (value, code!(self.span=> #local))
    }

    /// The shadow of a literal, which needs no probe.
    fn literal_shadow(&self, place: &Place) -> Option<TokenStream> {
        let variable = self.variable(place.root);
        match variable.literal.filter(|_| !variable.active && place.steps.is_empty())? {
            Literal::Float => Some(code!(__ad::Float(<__M as __ad::Mode>::ZERO))),
            Literal::Integer => Some(code!(__ad::Flat)),
        }
    }

    /// Gives a zero shadow to an active variable that starts as a constant.
    pub(super) fn lift_variable(&self, id: VarId, statement: &Statement) -> TokenStream {
        if !self.has_shadow(id) {
            return TokenStream::new();
        }
        let (value, name) = (self.value(id), self.shadow_name(id));
        let is_skipped = statement
            .uses()
            .into_iter()
            .any(|used| self.is_skipped(used) && self.variable(used).writable());
        let absent = if is_skipped { code!(Skipped) } else { code!(Void) };
        code! {self.span=>
            let mut #name = __ad::probe_constant::<__M, _>(&#value).__resolve().settle(
                &#value, __ad::#absent
            );
        }
    }

    /// Declares the shadow of `id` from `shadow`, which may be absent, or for a `binding` may be
    /// behind references.
    pub(super) fn settle(&self, id: VarId, shadow: &Ident, binding: bool) -> TokenStream {
        if !self.has_shadow(id) {
            return TokenStream::new();
        }
        let (value, name) = (self.value(id), self.shadow_name(id));
        let resolve = if binding {
            code!(self.span=> __resolve_binding)
        } else {
            code!(self.span=> __resolve)
        };
        code! {self.span=>
            let mut #name = __ad::probe::<__M, _, _>(
                __ad::key(&#value), __ad::key(&#shadow)
            ).#resolve().settle(&#value, #shadow);
        }
    }

    /// What stands for the shadows of an operand's active parts, in a check that none is lost.
    pub(super) fn classes(&mut self, operand: &Operand) -> Vec<TokenStream> {
        let mut classes = Vec::new();
        for leaf in operand.leaves() {
            // A skipped field is a constant, though the zero that it would get is not.
            if let Operand::Place(place) | Operand::Borrow(false, place) = leaf
                && self.has_shadow(place.root)
                && self.may_be_constant(place)
            {
                let class =
                    if matches!(leaf, Operand::Place(_)) { code!(moved) } else { code!(lent) };
                let site = self.resolve(place);
                classes.push(code!(self.span=> #site.#class()));
            } else if leaf.sources().iter().any(|&source| self.has_shadow(source)) {
                let mut prelude = TokenStream::new();
                let shadow = self.pair(leaf, Position::Argument, &mut prelude).1;
                classes.push(code!(self.span=> { #prelude __ad::exact(&#shadow) }));
            }
        }
        classes
    }

    /// Runs `live` if the place has a shadow, and otherwise drops the derivative of `value`.
    fn store(
        &mut self,
        place: &Place,
        value: &Operand,
        constant: &TokenStream,
        live: &TokenStream,
    ) -> TokenStream {
        let (site, root, classes) =
            (self.resolve(place), self.root(place.root), self.classes(value));
        code! {self.span=>
            match #site.split() {
                ::core::result::Result::Err(__w) => {
                    __ad::live(__w).discard(#root, (#(#classes,)*)); #constant
                }
                ::core::result::Result::Ok(__w) => { let __w = __ad::live(__w); #live }
            }
        }
    }

    pub(super) fn assign(&mut self, place: &Place, operand: &Operand) -> TokenStream {
        let mut prelude = TokenStream::new();
        let (value, shadow) = self.pair(operand, Position::Stored, &mut prelude);
        let (target, shadow_target) = (self.place(place), self.shadow_place(place));
        if !self.may_be_constant(place) {
            return code!(self.span=> #prelude #shadow_target = #shadow; #target = #value;);
        }
        let live = code!(self.span=> #prelude __w.store(&mut #shadow_target, #shadow));
        let store = self.store(place, operand, &TokenStream::new(), &live);
        code!(self.span=> #store; #target = #value;)
    }

    pub(super) fn update(
        &mut self,
        place: &Place,
        op: Arithmetic,
        operand: &Operand,
        plain: &TokenStream,
    ) -> TokenStream {
        let mut prelude = TokenStream::new();
        let (value, shadow) = self.pair(operand, Position::Argument, &mut prelude);
        let (target, shadow_target, rule) = (
            self.place(place),
            self.shadow_place(place),
            rule_path(self.span, &rule_trait(op, true), &code!(__M)),
        );
        let call = code! {self.span=>
            #prelude #rule::general(((&mut #target, __place), (#value, #shadow)));
        };
        if !self.may_be_constant(place) {
            return code!(self.span=>
                if false { #plain } else { let __place = &mut #shadow_target; #call }
            );
        }
        let live = code!(self.span=> let __place = __w.pass(&mut #shadow_target); #call);
        let store = self.store(place, operand, plain, &live);
        code!(#store;)
    }

    /// Defines `target` and its shadow by an operation that has no blocks.
    pub(super) fn shadowed(&mut self, target: VarId, op: &Op) -> TokenStream {
        let (span, mut prelude) = (self.span, TokenStream::new());
        let (binding, name, shadow) =
            (self.binding(target), self.value(target), self.shadow_name(target));
        let mut pair = |this: &mut Self, operand: &Operand, position| {
            this.pair(operand, position, &mut prelude)
        };
        let rest = match op {
            Op::Use(operand) => {
                let declared = self.variable(target).ty.is_some();
                let (value, d) =
                    pair(self, operand, if declared { Position::Stored } else { Position::Bound });
                let (declaration, shadow) =
                    (self.declaration(target), self.shadow_declaration(target));
                code!(span=> #shadow = #d; #declaration = #value;)
            }
            Op::Negate(_) | Op::Binary(..) => {
                let (rule, operands) = match *op {
                    Op::Binary(op, a, b) => (rule_trait(op, false), vec![a, b]),
                    Op::Negate(a) => (quote::format_ident!("NegRule"), vec![a]),
                    _ => unreachable!(),
                };
                let rule = rule_path(span, &rule, &code!(__M));
                let pairs =
                    operands.into_iter().map(|id| pair(self, &id.into(), Position::Argument));
                let pairs: Vec<_> = pairs.map(|(value, d)| code!(span=> (#value, #d))).collect();
                let plain = self.plain(op);
                code! {span=>
                    let (#binding, mut #shadow) = if false { __ad::echo(#plain) } else {
                        #rule::general((#(#pairs,)*))
                    };
                }
            }
            Op::Cast(a, _) => {
                let (d, plain) = (pair(self, &(*a).into(), Position::Argument).1, self.plain(op));
                code!(span=> let (#binding, mut #shadow) = __ad::cast::<__M, _>(#plain, #d);)
            }
            Op::Repeat(operand, length) => {
                let (value, d) = pair(self, operand, Position::Stored);
                let repeat = match length {
                    Length::Array(_) => code!(repeat_array_shadow::<__M, _, _>),
                    Length::Vec(_) => code!(repeat_shadow::<__M, _>),
                };
                let values = self.active_repeat(&value, length);
                code!(span=> let #binding = #values; let mut #shadow = __ad::#repeat(&#name, #d);)
            }
            Op::Try(operand) => {
                let (value, d) =
                    match operand.sources().iter().any(|&source| self.has_shadow(source)) {
                        true => pair(self, operand, Position::Argument),
                        false => (self.operand(operand), code!(__ad::Void)),
                    };
                let settle = self.settle(target, &shadow, false);
                code! {span=>
                    let (#binding, #shadow) = match __ad::Branch::branch((#value, #d)) {
                        ::core::result::Result::Ok(__pair) => __pair,
                        ::core::result::Result::Err(__rest) =>
                            return __ad::FromBreak::<__M, _>::from_break(__rest),
                    };
                    #settle
                }
            }
            Op::Construct(construct) => self.shadowed_construct(target, construct, &mut prelude),
            Op::Call(call) => {
                let (call, settle) =
                    (self.general_call(call, &mut prelude), self.settle(target, &shadow, false));
                // The shadow's type may follow from the value's, and is looked at at once.
                let ty = self.variable(target).ty.iter();
                code!(span=> let (#binding, #shadow) #(: (#ty, _))* = #call; #settle)
            }
            _ => unreachable!("no other operation is active"),
        };
        code!(#prelude #rest)
    }

    fn shadowed_construct(
        &mut self,
        target: VarId,
        construct: &Construct,
        prelude: &mut TokenStream,
    ) -> TokenStream {
        let (mut values, mut fields) = (Vec::new(), TokenStream::new());
        let base = construct.base.as_ref().filter(|base| self.has_shadow(base.root));
        for (member, operand) in &construct.fields {
            // A constant field is filled in from its value, unless the base has a shadow for it.
            if base.is_none() && !operand.sources().iter().any(|&source| self.has_shadow(source)) {
                values.push(self.operand(operand));
                continue;
            }
            let ((value, shadow), key) =
                (self.pair(operand, Position::Field, prelude), member_key(member));
            values.push(value);
            let owner = names::last(&construct.path.path);
            let shadow = match File::of(owner).holds_closure(owner, member) {
                true => {
                    let (whole, erase) = (self.value(target), super::eraser_name(member));
                    code!(self.span=> unsafe { #whole.#erase::<__M>(#shadow) })
                }
                false => shadow,
            };
            fields.extend(code!(self.span=> __builder.field::<#key, _>().__set(#shadow);));
        }
        let base = match base {
            Some(base) => {
                let (local, shadow) = (self.local(), self.access(base, Access::Shared));
                prelude.extend(code!(let #local = #shadow;));
                code!(::core::option::Option::Some(#local))
            }
            None => code!(::core::option::Option::None),
        };
        let (binding, name, shadow) =
            (self.binding(target), self.value(target), self.shadow_name(target));
        let (value, key) =
            (self.construct(construct, &values), name_key(names::last(&construct.path.path)));
        // rustc refuses the pattern if this is a function with a capital.
        let path = construct.positional.then_some(&construct.path).into_iter();
        code! {self.span=>
            let #binding = #value;
            #(if let #path(..) = #name {})*
            let mut __builder = __ad::literal_of(&#name).builder::<#key, __M, _>();
            #fields
            let mut #shadow = __builder.finish(&#name, #base);
        }
    }
}
