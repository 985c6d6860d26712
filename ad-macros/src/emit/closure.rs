//! Closures and functions as values.
//!
//! In the general tier a closure's shadow does all of the work, on pairs. Its value is a stand-in
//! with the same signature, so that it still meets the user's bounds and fits the user's types.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ReturnType;

use super::{Emitter, Enclosing, Sink, code, name, types};
use crate::ir::*;
use crate::std_functions::is_guessed;

/// Where an operand stands, which tells what rustc will know of its type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    /// The value of a `let` with no type.
    Bound,
    Argument,
    /// An argument of a free function of the user's, whose parameter gives its type.
    OwnArgument,
    /// An argument that may well be an `FnMut`, as that of a method often is.
    MethodArgument,
    Field,
    Returned,
    /// One of several values of one type: an arm's, an entry, or what is assigned.
    Stored,
}

impl Position {
    pub(super) fn inside(self, aggregate: &Aggregate) -> Self {
        match aggregate {
            Aggregate::Array | Aggregate::Vec => Position::Stored,
            Aggregate::Borrowed(true) => Position::MethodArgument,
            _ => self,
        }
    }
}

impl Emitter<'_> {
    fn closure_body(
        &mut self,
        closure: &Closure,
        sink: Sink,
        first: TokenStream,
    ) -> (TokenStream, Enclosing) {
        let in_std_call = std::mem::take(&mut self.in_std_call);
        self.closures.push(Enclosing {
            is_passing: in_std_call && closure.source.capture.is_none(),
            roots: BTreeSet::new(),
        });
        let body = self.block_with(&closure.body, sink, None, first);
        self.in_std_call = in_std_call;
        (body, self.closures.pop().expect("it was just pushed"))
    }

    pub(super) fn closure(
        &mut self,
        closure: &Closure,
        position: Position,
        prelude: &mut TokenStream,
    ) -> (TokenStream, TokenStream) {
        let span = self.variable(closure.id).span;
        let declared: Vec<_> =
            closure.parameters.iter().map(|&id| self.variable(id).ty.as_ref()).collect();
        let (patterns, first): (Vec<_>, TokenStream) =
            closure.parameters.iter().map(|&id| self.closure_parameter(id)).unzip();
        let (body, enclosing) = self.closure_body(closure, Sink::Pair, first);
        for root in enclosing.roots {
            let (name, found) = (name("r", root.0), self.find_root(root));
            prelude.extend(code!(let #name = #found;));
        }

        let pair_type = |ty: &Option<&syn::Type>| match ty {
            Some(ty) if crate::items::is_plain_data(ty) => code!((#ty, _)),
            // With no bound to go by, the shadow's type must be spelled out.
            Some(ty) if matches!(position, Position::Bound | Position::Returned) => {
                types::Shadows::in_body().parameter(ty)
            }
            Some(ty) => code!((#ty, _)),
            None => code!((_, _)),
        };
        let pair_types = declared.iter().map(pair_type);
        let output = match &closure.source.output {
            ReturnType::Type(_, ty) => {
                let shadow = types::shadow_hint(ty);
                code!(-> (#ty, #shadow))
            }
            ReturnType::Default => TokenStream::new(),
        };
        let capture = &closure.source.capture;
        let shadow = code!(span=> #capture |(#(#patterns,)*): (#(#pair_types,)*)| #output #body);
        // A field or a parameter may be skipped, and then it is the value that gets called.
        let may_be_skipped =
            matches!(position, Position::Field | Position::OwnArgument | Position::Bound);
        if may_be_skipped && !closure.captures {
            return (closure.source.to_token_stream(), shadow);
        }
        let (inputs, output) =
            (declared.iter().map(|ty| ty.map(|ty| code!(: #ty))), &closure.source.output);
        (code!(span=> |#(_ #inputs),*| #output { __ad::no_derivative_of_function() }), shadow)
    }

    pub(super) fn function(
        &mut self,
        path: &syn::ExprPath,
        position: Position,
    ) -> (TokenStream, TokenStream) {
        let found = self.find_path(path, &code!(__M));
        let (open, answer) = (self.open_lookup(), code!(self.span=> .required().general(__pairs)));
        let shadow = match self.body.is_open && !crate::names::is_associated(path) {
            true => code! {self.span=>
                |__pairs| {
                    let (__function, __found) = (#path, #found);
                    __ad::given_to(&__function, &__pairs);
                    #open
                    __found #answer
                }
            },
            false => match self.verify_path(path) {
                Some(verify) => {
                    code!(self.span=> |__pairs| { let __found = #found; #verify __found #answer })
                }
                None => code!(self.span=> |__pairs| #found #answer),
            },
        };
        // Two functions have one type only as pointers.
        let shadow = if position == Position::Stored {
            code!(self.span=> (#shadow) as fn(_) -> _)
        } else {
            shadow
        };
        match is_guessed(path) {
            true => (self.verified(path), shadow),
            false => (path.to_token_stream(), shadow),
        }
    }

    /// A closure on values alone, printed from its IR.
    fn lowered_closure(&mut self, closure: &Closure, sink: Sink) -> TokenStream {
        let parameter = |&id: &VarId| {
            let (binding, ty) = (self.binding(id), self.variable(id).ty.iter());
            code!(#binding #(: #ty)*)
        };
        let parameters: Vec<_> = closure.parameters.iter().map(parameter).collect();
        // A `return` leaves the closure's frames alone.
        let outer = std::mem::take(&mut self.frames);
        let body = self.closure_body(closure, sink, TokenStream::new()).0;
        self.frames = outer;
        let (capture, output) = (&closure.source.capture, &closure.source.output);
        code!(#capture |#(#parameters),*| #output #body)
    }

    /// The closure as written, unless the plan has it record.
    pub(super) fn recording_closure(&mut self, closure: &Closure) -> TokenStream {
        let Some(key) = self.plan().and_then(|plan| plan.closures.get(&closure.id)) else {
            return closure.source.to_token_stream();
        };
        self.lowered_closure(closure, key.map_or(Sink::Value, Sink::Keyed))
    }

    /// An operand in code that only finds rules, which it does inside closures too.
    pub(super) fn looked_into(&mut self, operand: &Operand, position: Position) -> TokenStream {
        match operand {
            // One that captures nothing may have to become a function pointer.
            Operand::Closure(closure)
                if self.variable(closure.id).active
                    && (closure.captures || position == Position::MethodArgument) =>
            {
                self.lowered_closure(closure, Sink::Value)
            }
            _ => self.operand(operand),
        }
    }
}
