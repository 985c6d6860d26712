//! The compiled tier's plan: the reversed program, and what the forward half records for it.
//!
//! The general tier needs no plan, since it follows the IR statement by statement.

mod build;
mod flow;
mod loops;
#[cfg(test)]
mod print;
mod replay;
mod stream;

use std::collections::HashMap;

use proc_macro2::{Span, TokenStream};

pub use build::plan;

use crate::ir::{Arithmetic, Block, Operand, Place, Statement, VarId};

/// Something that keeps a function from the compiled tier, whatever its types are.
pub struct Obstacle {
    pub span: Span,
    pub reason: &'static str,
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub usize);
    )*};
}
ids! {
    /// Carries the kind of a type from the forward half to the other parts.
    KeyId,
    /// A number that the reverse half may need.
    ValueId,
    /// An entry of a frame's record.
    SlotId,
    /// A block that pushes a record each time that control leaves it.
    FrameId,
}

/// A point in the forward half.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Site {
    Before(*const Statement),
    After(*const Statement),
    Entry(*const Block),
}

/// Something that the forward half does at a [`Site`].
pub enum Tap<'a> {
    Bind(KeyId, Place),
    BindOperand(KeyId, &'a Operand),
    /// Binds a key that tells whether the variable is an iterator.
    BindIterator(KeyId, VarId),
    /// Stores a place if it is a number.
    Number(SlotId, Place),
    /// Stores the length of a sequence.
    Entries(SlotId, Place),
    /// Stores what cannot be replayed of a result, given its operands' kinds.
    Leftover(SlotId, VarId, [KeyId; 2]),
    /// Keeps a reference parameter, if the caller says that it is stable and these indices are std's.
    Hand(SlotId, VarId, Vec<[KeyId; 2]>),
    Set(SlotId, u32),
    Count(SlotId),
}

#[derive(Default)]
pub struct Plan<'a> {
    pub keys: usize,
    /// The function's own is the first.
    pub frames: Vec<Frame>,
    pub frame_of: HashMap<*const Block, FrameId>,
    pub values: Vec<Value>,
    pub taps: HashMap<Site, Vec<Tap<'a>>>,
    pub calls: HashMap<*const Statement, Recorded>,
    pub checks: Vec<(Span, Check)>,
    /// For each reference parameter that loads are replayed from, where it is kept.
    pub handed: Vec<(VarId, SlotId)>,
}

/// What the forward half does with a rule.
pub struct Recorded {
    pub saved: SlotId,
    pub active: Vec<bool>,
    pub stable: Vec<Stable>,
}

/// Whether an argument's target stays as it is until the reverse sweep ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stable {
    No,
    Yes,
    /// If this parameter's does.
    As(VarId),
}

#[derive(Default)]
pub struct Frame {
    pub slots: Vec<SlotId>,
    /// Loads from each parameter, which are recorded only if it was not handed over.
    pub loads: Vec<(VarId, Vec<SlotId>)>,
    /// The variables whose cotangents live here.
    pub cotangents: Vec<(VarId, KeyId)>,
    /// The parts between the statements that may leave the frame.
    pub segments: Vec<Segment>,
    /// Counts the segments after the first that were reached.
    pub progress: Option<SlotId>,
}

#[derive(Default)]
pub struct Segment {
    pub values: Vec<ValueId>,
    /// In program order.
    pub actions: Vec<Action>,
}

pub struct Value {
    pub recipe: Recipe,
    pub source: Source,
    /// Where the forward half has it.
    pub site: Site,
    pub place: Place,
    pub frame: FrameId,
    /// The number of loops around it.
    pub depth: usize,
}

/// How the reverse half could get a value.
pub enum Recipe {
    Store,
    Length,
    Literal(syn::Lit),
    Constant(TokenStream),
    /// An operator, or `as f64` if there is none, with its operands.
    Arithmetic(Option<Arithmetic>, [(VarId, ValueId); 2]),
    Load(Load),
    Position(Position),
    Counter {
        bound: ValueId,
        step: Option<ValueId>,
        reversed: bool,
        inclusive: bool,
    },
}

/// An index that follows the trips of a loop: `scale * (trip + skipped)`, or from the other end.
#[derive(Clone, Default)]
pub struct Position {
    pub skipped: Vec<ValueId>,
    /// The length to count down from.
    pub reversed: Option<ValueId>,
    pub scale: Option<ValueId>,
}

/// A read through a shared reference parameter.
#[derive(Clone)]
pub struct Load {
    pub parameter: VarId,
    pub steps: Vec<LoadStep>,
    /// The base's and the index's kind, for each index on the way.
    pub indices: Vec<[KeyId; 2]>,
}

#[derive(Clone)]
pub enum LoadStep {
    Field(syn::Member),
    Deref,
    Borrow,
    /// A borrow of the entry at a position, or of this many from there.
    Entry(ValueId, Option<ValueId>),
    Index(KeyId, ValueId),
    Range([Option<(KeyId, ValueId)>; 2], bool),
}

/// How it does get it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Unneeded,
    Stored(SlotId),
    /// It is a [`Position`].
    Counted,
    /// By its recipe, with its kind, and with a slot if the recipe may fall short.
    Replayed(KeyId, Option<SlotId>),
}

/// The place of a cotangent.
#[derive(Clone)]
pub struct Path {
    pub root: Root,
    pub steps: Vec<PathStep>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
    /// A variable of the reverse half.
    Local(VarId, KeyId),
    /// The place that the caller lends for a parameter.
    Lent(VarId),
    /// The cotangent of the function's result.
    Seed,
}

#[derive(Clone)]
pub enum PathStep {
    Field(u64, KeyId),
    Index(ValueId),
    Position(usize),
    /// The start, and the end.
    Range(Option<ValueId>, End),
}

#[derive(Clone)]
pub enum End {
    Before(ValueId),
    At(ValueId),
    /// This many entries after the start.
    After(ValueId),
}

/// Where the parts of a cotangent go.
pub enum Sink {
    Nowhere,
    Place(Path),
    /// Its fields, and then what is left of it.
    Fields(Vec<(u64, KeyId, Sink)>, Box<Sink>),
    Entries(Vec<Sink>),
    /// Every entry to the same place.
    Repeated(Path),
    /// A cast between floats, or from an integer.
    Number(Path),
}

pub enum Argument {
    Constant,
    Place(Path),
    /// A place under the same variable as an earlier argument's.
    Overlapping(Path),
    Aggregate(KeyId, Sink),
}

/// A step of the reversed program.
pub enum Action {
    /// Moves a cotangent to where its value came from.
    Move(Path, Sink),
    /// Adds a sum's cotangent to a term's.
    Spread(Root, Path),
    /// The same for each entry of a sequence.
    SpreadOver(Root, Path),
    Rule {
        saved: SlotId,
        result: Option<Root>,
        operands: [Option<ValueId>; 2],
        arguments: Vec<Argument>,
    },
    /// The frame whose position, from one, is in the slot.
    Branch(SlotId, Vec<FrameId>),
    Nested(FrameId),
    Loop {
        trips: SlotId,
        body: FrameId,
        /// Cotangent vectors that are sized once, before the loop.
        sized: Vec<(Root, ValueId)>,
    },
}

/// Something that the types must allow, beyond what each [`Action`] needs.
pub enum Check {
    Copy(KeyId),
    Frozen(KeyId),
    Same(KeyId, Path),
    Field(Path, u64, KeyId),
    Index(KeyId, KeyId),
    Sequence(KeyId),
    Iterator(KeyId),
    /// The action at this position of this segment of this frame.
    Action(FrameId, usize, usize),
}
