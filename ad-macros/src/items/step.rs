//! Lets the general tier run a function's compiled tier, as one step of its tape.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Type;

use super::signature::Signature;
use crate::custom::Adapter;
use crate::emit::{code, with_inferred_lifetimes};
use crate::ir::{Body, Call, Callee, Op, StatementKind};
use crate::lower::count;
use crate::names::{bare_type, is_one_of};

/// Whether the body's own active code may repeat. If only its callees' does, they are the steps.
fn may_loop(body: &Body) -> bool {
    let mut loops = false;
    body.block.walk(&mut |statement| {
        let repeats = match &statement.kind {
            StatementKind::Let(_, Op::Loop(_) | Op::For(..)) => true,
            StatementKind::Let(_, Op::Call(Call { callee: Callee::Method(_, name, _), .. }))
                if is_one_of("sum product collect fold reduce", name) =>
            {
                true
            }
            _ => !statement.closures().is_empty(),
        };
        if repeats && !loops {
            statement.walk(&mut |part| loops |= part.active);
        }
    });
    loops
}

impl Signature {
    /// Whether the syntax allows a step. The types are examined at run time.
    pub fn fits_step(&self) -> bool {
        let shadows = self.shadows(&code!(__ad));
        let is_code = |ty: &Type| {
            let names = shadows.callables.keys().map(ToString::to_string);
            let mut names = names.chain(["dyn", "impl", "fn"].map(str::to_owned));
            names.any(|name| count(ty.to_token_stream(), &name) > 0)
        };
        self.parameters.len() <= u32::BITS as usize
            && !matches!(bare_type(&self.output), Type::Reference(_) | Type::Never(_))
            && !is_code(&self.output)
            && !Adapter::new(self).kept().any(|(_, ty, _)| is_code(ty))
    }

    pub fn offers_step(&self, body: &Body) -> bool {
        may_loop(body) && self.fits_step()
    }

    /// Tells the survey of that, in the function's impl of `Reverse`.
    pub fn survey_of_step(&self, body: &Body) -> Option<TokenStream> {
        self.offers_step(body).then(|| {
            let kept: Vec<_> = Adapter::new(self).kept().collect();
            let list = (0..self.parameters.len()).rev().fold(code!(()), |rest, position| {
                let own = kept.iter().find(|own| own.0 == position);
                let ty = own.map(|own| with_inferred_lifetimes(own.1).to_token_stream());
                let ty = ty.unwrap_or(code!(__ad::Skip<()>));
                code!((#ty, #rest))
            });
            let output = with_inferred_lifetimes(&self.output);
            code!(__survey.offers_step::<Self, #list, #output>();)
        })
    }

    /// The pattern and the body of the general tier, with a step of `forward` before them.
    pub fn or_step(
        &self,
        forward: &TokenStream,
        (pattern, block): (TokenStream, TokenStream),
    ) -> (TokenStream, TokenStream) {
        let adapter = Adapter::new(self);
        let (Adapter { values, duals, .. }, list, shadows) =
            (&adapter, adapter.list(), adapter.shadows());
        let pairs = code!((#((#values, #duals),)*));
        let block = code!({
            let __callee = __ad::Callee::<__M, _>::new(
                |__stack, __flags, #list| #forward(__stack, __flags, (#(#values,)*))
            );
            if __callee.is_step() {
                return __callee.step(#list, #shadows);
            }
            let #pattern = #pairs;
            #block
        });
        (pairs, block)
    }
}
