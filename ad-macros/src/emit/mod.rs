//! IR to Rust. This is the only stage that knows the paths into the core, which generated code
//! imports as `__ad`.

mod call;
mod chain;
mod closure;
mod find;
mod forward;
mod late;
mod path;
mod pattern;
mod plain;
mod receiver;
mod remember;
mod reverse;
mod shadow;
mod statement;
mod strips;
mod survey;
pub mod types;

use std::collections::{BTreeSet, HashSet};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};

use self::late::Late;
pub use self::survey::{line, with_inferred_lifetimes};
use crate::ir::*;
use crate::transform::{FrameId, KeyId, Plan};

/// Code whose errors point at `span`, but which is otherwise the macro's own: its local names are
/// out of the user's reach, and lints pass it by.
macro_rules! code {
    ($first:ident $(.$part:ident $(($($call:tt)*))?)* => $($tokens:tt)*) => {{
        let span: proc_macro2::Span = $first $(.$part $(($($call)*))?)*;
        quote::quote_spanned!(span.resolved_at(proc_macro2::Span::mixed_site())=> $($tokens)*)
    }};
    ($($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}
pub(crate) use code;

/// The lints that have nothing to say about generated code: the user's item gets them once.
pub fn allow_lints() -> TokenStream {
    code! {
        #[allow(
            unused, non_snake_case, non_camel_case_types, non_upper_case_globals, deprecated,
            private_interfaces, private_bounds, irrefutable_let_patterns, missing_docs,
            unreachable_pub, unnameable_types, missing_debug_implementations,
            missing_copy_implementations, unused_qualifications, non_local_definitions,
            mismatched_lifetime_syntaxes,
            clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction
        )]
    }
}

/// Brings the core into scope.
pub fn imports(krate: &syn::Path) -> TokenStream {
    code! {
        use #krate::__private as __ad;
        use #krate::__private::probes::*;
    }
}

/// How a body gives its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    Directly,
    /// The function that it is part of returns an `Option`.
    InSome,
    /// It returns `impl Iterator`, so any iterator must become a `Paired` one.
    Iterator,
    /// It returns another `impl Trait`, which is the type parameter `__Opaque`.
    Opaque,
}

/// The general tier: a pattern for the tuple of argument pairs, and the body, in mode `__M`.
pub fn general(body: &Body, returns: Returns) -> (TokenStream, TokenStream) {
    let mut emitter = Emitter::new(body, Target::General, returns);
    let pairs = body.parameters.iter().map(|&id| {
        let (value, shadow) = (emitter.binding(id), emitter.shadow_name(id));
        code!((#value, mut #shadow))
    });
    let pattern = code!((#(#pairs,)*));
    let block = emitter.block(&body.block, Sink::Pair);
    (pattern, emitter.with_memories(block))
}

/// The parts of the compiled tier. They share `keys`, which must be declared above them.
pub struct Parts {
    pub keys: TokenStream,
    /// A pattern for the arguments, and the body, which uses `__stack` and `__flags`.
    pub forward: (TokenStream, TokenStream),
    /// A pattern for the lent places, and the body, which uses `__stack`, `__seed` and `__PHASE`.
    pub reverse: (TokenStream, TokenStream),
    /// A pattern for their keys, and the body, which uses `__survey` and `__seed`.
    pub survey: (TokenStream, TokenStream),
}

/// For a getter: the words that its record may take, and the code that finds its place, given the
/// record in `__pocket`.
pub fn locate(plan: &Plan<'_>) -> Option<(usize, TokenStream)> {
    plan.getter.as_ref().map(|getter| (forward::pocket_size(getter), path::locate(getter)))
}

pub fn compiled(body: &Body, plan: &Plan<'_>, returns: Returns) -> Parts {
    let mut emitter = Emitter::new(body, Target::Forward(plan), returns);
    let lent = body.parameters.iter().map(|&id| path::lent_name(id));
    let lent = code!((#(mut #lent,)*));
    emitter.late = Late::new(plan);
    let forward = (emitter.arguments(), emitter.block(&body.block, Sink::Value));
    Parts {
        keys: emitter.late.keys(plan),
        forward,
        reverse: (lent.clone(), emitter.late.part(reverse::reverse(plan))),
        survey: (lent, emitter.late.part(survey::survey(plan))),
    }
}

/// The parts for a function that is not compiled. Its forward part is never run: it only finds
/// the rules that the survey then reports.
pub fn uncompiled(body: &Body, returns: Returns) -> Parts {
    let mut emitter = Emitter::new(body, Target::Lookups, returns);
    let forward = (emitter.arguments(), emitter.block(&body.block, Sink::Value));
    let keys: Vec<_> = (0..emitter.lookups).map(|i| name("k", i)).collect();
    Parts {
        keys: code!(#(let #keys = __ad::Key::NEW;)*),
        forward,
        reverse: (code!(_), code!(__ad::never())),
        survey: (code!(_), code!(#(__survey.reaches(#keys);)*)),
    }
}

/// The derived method that boxes the shadow of a closure in this field.
pub fn eraser_name(member: &syn::Member) -> Ident {
    format_ident!("__erase_{}", member, span = Span::mixed_site())
}

fn name(prefix: &str, index: usize) -> Ident {
    format_ident!("__{prefix}{index}", span = Span::mixed_site())
}

/// A name of the macro's own, whose errors point at `span`.
fn located(mut name: Ident, span: Span) -> Ident {
    name.set_span(span.resolved_at(Span::mixed_site()));
    name
}

#[derive(Clone, Copy)]
enum Target<'a> {
    General,
    Forward(&'a Plan<'a>),
    Lookups,
}

/// What becomes of a block's result.
#[derive(Clone, Copy)]
enum Sink {
    Value,
    /// Its shadow is assigned to this variable's.
    Into(VarId),
    /// It is the result of a function or a closure.
    Pair,
    /// It is the result of a closure, to whose kind this key is bound.
    Keyed(KeyId),
}

/// A closure that is being printed.
struct Enclosing {
    /// Whether it is lent to a method of std's, which keeps it no longer than its own result lasts.
    is_passing: bool,
    /// The captured variables whose `Root` it uses.
    roots: BTreeSet<VarId>,
}

struct Emitter<'a> {
    body: &'a Body,
    target: Target<'a>,
    returns: Returns,
    closures: Vec<Enclosing>,
    /// The open frames, each with the loop or block that a jump out of it names.
    frames: Vec<(FrameId, Option<VarId>)>,
    locals: usize,
    lookups: usize,
    memories: usize,
    defined_once: HashSet<VarId>,
    /// How many loops are open.
    loops: usize,
    /// Whether the arguments being printed are those of a method of std's.
    in_std_call: bool,
    late: Late,
    /// That of the statement being printed.
    span: Span,
}

impl<'a> Emitter<'a> {
    fn new(body: &'a Body, target: Target<'a>, returns: Returns) -> Self {
        Self {
            body,
            target,
            returns,
            closures: Vec::new(),
            frames: Vec::new(),
            locals: 0,
            lookups: 0,
            memories: 0,
            defined_once: remember::defined_once(body),
            loops: 0,
            in_std_call: false,
            late: Late::default(),
            span: Span::call_site(),
        }
    }

    fn plan(&self) -> Option<&'a Plan<'a>> {
        match self.target {
            Target::Forward(plan) => Some(plan),
            _ => None,
        }
    }

    fn variable(&self, id: VarId) -> &'a Variable {
        &self.body.variables[id]
    }

    fn has_shadow(&self, id: VarId) -> bool {
        matches!(self.target, Target::General) && self.variable(id).active
    }

    fn is_captured(&self, id: VarId) -> bool {
        let variable = self.variable(id);
        variable.depth < self.closures.len() || matches!(variable.origin, Origin::Capture(_))
    }

    fn local(&mut self) -> Ident {
        self.locals += 1;
        located(name("x", self.locals), self.span)
    }

    fn shadow_name(&self, id: VarId) -> Ident {
        located(name("d", id.0), self.span)
    }

    fn value(&self, id: VarId) -> TokenStream {
        let variable = self.variable(id);
        match &variable.origin {
            Origin::Named(name) | Origin::Capture(name) => name.to_token_stream(),
            Origin::Global(path) => path.to_token_stream(),
            Origin::Temporary => {
                let span = variable.span.resolved_at(Span::mixed_site());
                format_ident!("__t{}", id.0, span = span).to_token_stream()
            }
        }
    }

    /// The pattern that declares a variable.
    fn binding(&self, id: VarId) -> TokenStream {
        let (variable, name) = (self.variable(id), self.value(id));
        // A receiver is borrowed whole, where the user's call reborrows a `&mut` inside it.
        if variable.mutable || variable.holds_mut || variable.is_temporary() {
            code!(mut #name)
        } else {
            name
        }
    }

    fn arguments(&self) -> TokenStream {
        let names = self.body.parameters.iter().map(|&id| self.binding(id));
        code!((#(#names,)*))
    }

    fn step(
        &self,
        base: &TokenStream,
        step: &Step,
        index: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let index = match step {
            Step::Field(member) => return code!(self.span=> #base.#member),
            Step::Deref => return code!(self.span=> (*#base)),
            Step::Index(position) => index(self.value(*position)),
            Step::Range(start, end, inclusive) => {
                let [start, end] = [start, end].map(|bound| bound.map(|id| self.value(id)));
                index(if *inclusive { code!((#start..=#end)) } else { code!((#start..#end)) })
            }
        };
        code!(self.span=> #base[#index])
    }

    fn place(&self, place: &Place) -> TokenStream {
        let steps = place.steps.iter();
        steps.fold(self.value(place.root), |base, step| self.step(&base, step, |index| index))
    }

    fn aggregate(&self, kind: &Aggregate, parts: &[TokenStream]) -> TokenStream {
        match kind {
            Aggregate::Tuple => code!(self.span=> (#(#parts,)*)),
            Aggregate::Array => code!(self.span=> [#(#parts),*]),
            Aggregate::Vec => code!(self.span=> ::std::vec![#(#parts),*]),
            Aggregate::Borrowed(false) => code!(self.span=> &#(#parts)*),
            Aggregate::Borrowed(true) => code!(self.span=> &mut #(#parts)*),
            Aggregate::Wrapper(path) => code!(self.span=> #path(#(#parts),*)),
        }
    }

    /// An operand's value alone.
    fn operand(&mut self, operand: &Operand) -> TokenStream {
        match operand {
            Operand::Unit => code!(self.span=> ()),
            Operand::Never => code!(__ad::never()),
            Operand::Place(place) => self.place(place),
            Operand::Borrow(mutable, place) => {
                let (mutable, place) = (mutable.then(|| code!(mut)), self.place(place));
                code!(self.span=> &#mutable #place)
            }
            Operand::Aggregate(kind, parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.operand(part)).collect();
                self.aggregate(kind, &parts)
            }
            Operand::Closure(closure) => self.recording_closure(closure),
            Operand::Function(_, path) => path.to_token_stream(),
        }
    }
}
