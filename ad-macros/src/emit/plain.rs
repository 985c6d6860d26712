//! Operations on values alone.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;

use super::{Emitter, Returns, Sink, Target, code};
use crate::ir::*;
use crate::lower::HOLE;

/// A macro's argument, with `value` in its hole.
fn filled(outline: TokenStream, value: &TokenStream) -> TokenStream {
    let fill = |token| match token {
        TokenTree::Ident(name) if name == HOLE => code!((#value)),
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), filled(group.stream(), value)).to_token_stream()
        }
        token => token.into(),
    };
    outline.into_iter().map(fill).collect()
}

impl Emitter<'_> {
    /// An operation that has no blocks, as the user wrote it.
    pub(super) fn plain(&mut self, op: &Op) -> TokenStream {
        let span = self.span;
        match op {
            Op::Use(value) => self.operand(value),
            Op::Literal(literal) => literal.to_token_stream(),
            Op::Plain(tokens, _) | Op::Opaque(tokens, _) => tokens.clone(),
            Op::Negate(a) => {
                let a = self.value(*a);
                code!(span=> -#a)
            }
            Op::Binary(op, a, b) => {
                let (a, b) = (self.value(*a), self.value(*b));
                match op {
                    Arithmetic::Add => code!(span=> #a + #b),
                    Arithmetic::Sub => code!(span=> #a - #b),
                    Arithmetic::Mul => code!(span=> #a * #b),
                    Arithmetic::Div => code!(span=> #a / #b),
                    Arithmetic::Rem => code!(span=> #a % #b),
                }
            }
            Op::Cast(a, ty) => {
                let a = self.value(*a);
                code!(span=> #a as #ty)
            }
            Op::Observe(observation) => self.observation(observation),
            Op::Call(call) => self.inactive_call(call),
            Op::Construct(construct) => {
                let values: Vec<_> =
                    construct.fields.iter().map(|field| self.operand(&field.1)).collect();
                self.construct(construct, &values)
            }
            Op::Repeat(value, length) => {
                let value = self.operand(value);
                self.repeat(&value, length)
            }
            Op::Try(value) => {
                let value = self.operand(value);
                let returns_some = self.returns == Returns::InSome && self.closures.is_empty();
                // This is reached only in code that finds rules, and is never run.
                if returns_some {
                    code!(span=> __ad::unwrapped(#value))
                } else {
                    code!(span=> (#value)?)
                }
            }
            Op::Macro(path, arguments) => {
                let print = |argument: &MacroArgument| match argument {
                    MacroArgument::Verbatim(tokens) => tokens.clone(),
                    MacroArgument::Lowered(outline, block) => {
                        filled(outline.clone(), &self.macro_argument(block))
                    }
                };
                let arguments: Vec<_> = arguments.iter().map(print).collect();
                quote::quote_spanned!(span=> #path!(#(#arguments),*))
            }
            _ => unreachable!("an operation with blocks is printed by `control`"),
        }
    }

    /// An argument that turned out constant is printed bare, so that it can still be a place.
    fn macro_argument(&mut self, block: &Block) -> TokenStream {
        match &block.statements[..] {
            [Statement { kind: StatementKind::Let(result, Op::Plain(tokens, _)), .. }]
                if block.result.variable() == Some(*result) =>
            {
                tokens.clone()
            }
            _ => self.block(block, Sink::Value),
        }
    }

    pub(super) fn construct(&self, construct: &Construct, values: &[TokenStream]) -> TokenStream {
        let (path, members) = (&construct.path, construct.fields.iter().map(|field| &field.0));
        let base = construct.base.as_ref().map(|base| self.place(base)).into_iter();
        if construct.positional {
            code!(self.span=> #path(#(#values),*))
        } else {
            code!(self.span=> #path { #(#members: #values,)* #(..#base)* })
        }
    }

    /// An array's entries are copies, but a vector's come from a `Clone` that may change them.
    pub(super) fn active_repeat(&self, value: &TokenStream, length: &Length) -> TokenStream {
        let values = self.repeat(value, length);
        match length {
            Length::Array(_) => values,
            Length::Vec(_) => code!(self.span=> __ad::checked_repeats(#values)),
        }
    }

    fn repeat(&self, value: &TokenStream, length: &Length) -> TokenStream {
        match length {
            Length::Array(length) => code!(self.span=> [#value; #length]),
            Length::Vec(length) => {
                let length = self.value(*length);
                code!(self.span=> ::std::vec![#value; #length])
            }
        }
    }

    fn observation(&self, observation: &Observation) -> TokenStream {
        let (span, places) = (self.span, &observation.places);
        let operands: Vec<_> = places.iter().map(|place| self.place(place)).collect();
        let (first, last) = (operands.first(), operands.last());
        let is_checked = matches!(self.target, Target::General)
            && places.iter().any(|place| self.variable(place.root).varied);
        let checked =
            |value| if is_checked { code!(span=> __ad::float_free(#value)) } else { value };
        match &observation.kind {
            Observed::Compare(op) => code!(span=> #first #op #last),
            Observed::Bitwise(op) => checked(code!(span=> #first #op #last)),
            Observed::Not => checked(code!(span=> !#first)),
            Observed::IntegerCast(ty) => code!(span=> #first as #ty),
            Observed::Len => checked(code!(span=> #first.len())),
            Observed::Stop(path) => code! {span=>
                {
                    let __stop = #path;
                    if false {
                        __ad::bind(__ad::key(&__stop), &__ad::functions::stop_gradient);
                    }
                    __stop(#first)
                }
            },
            Observed::Hold => code!(span=> __ad::read_only(&#first)),
            Observed::Range { start, limits, checked: is_stored } => {
                let (start, end) = (first.filter(|_| *start), operands.get(usize::from(*start)));
                let range = code!(span=> #start #limits #end);
                if *is_stored { checked(range) } else { range }
            }
        }
    }
}
