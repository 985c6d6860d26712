//! The compiled tier's plan: the reversed program, and what the forward half records for it.
//!
//! The general tier needs no plan, since it follows the IR statement by statement.

mod access;
mod affine;
mod build;
mod calls;
mod closures;
mod consume;
mod effects;
mod flow;
mod invariant;
mod items;
mod known;
mod lean;
mod loops;
mod patterns;
#[cfg(test)]
mod print;
mod replay;
mod room;
mod stream;
mod strips;
mod usage;

use std::collections::{HashMap, HashSet};

use proc_macro2::{Span, TokenStream};

pub use access::Walk;
pub use affine::{Affine, Polynomial};
pub use build::{Interface, NESTS, nesting, plan, plan_function};
pub use known::takes_closure;
pub use strips::{Condition, Role, Sequence, Strips};

use crate::ir::{Arithmetic, Block, Call, Counted, Operand, Place, Statement, VarId};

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
    /// A cell that the links of an iterator chain share.
    CellId,
    /// A closure that is called by name, or given to a function of the user's.
    RoutineId,
}

/// A point in the forward half.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Site {
    Before(*const Statement),
    After(*const Statement),
    Entry(*const Block),
    /// The closure that watches a chain's items, which are called `__item` there.
    Watcher(FrameId),
}

/// Something that the forward half does at a [`Site`].
pub enum Tap<'a> {
    Bind(KeyId, Place),
    BindOperand(KeyId, &'a Operand),
    /// Binds a key that tells whether the variable is an iterator.
    BindIterator(KeyId, Place),
    /// The same for whether a place is an array or an `Option`.
    BindEager(KeyId, Place),
    BindItem(KeyId),
    /// Binds a key to the type of the entries, if the place is one of std's contiguous sequences.
    BindEntries(KeyId, Place),
    /// Binds a key to the outcome of a call's lookup.
    BindLookup(KeyId, &'a Call),
    /// Stores a place if it is a number.
    Number(SlotId, Place),
    /// Stores the length of a sequence.
    Entries(SlotId, Place),
    /// Stores what cannot be replayed of a result, given its operands' kinds.
    Leftover(SlotId, VarId, [KeyId; 2]),
    /// Keeps the parameter at this position of `Plan::handed`.
    Hand(usize),
    Set(SlotId, u32),
    Count(SlotId),
    /// Stores the locator of an index into a place, which is written if the flag is set.
    Locate(SlotId, Place, VarId, bool),
    /// Stores a gauge.
    Read(SlotId, CellId),
    /// Makes a gauge count from zero again.
    Restart(CellId),
    /// Multiplies a running product by the watched item, and stores what undoes that.
    Multiply(SlotId, CellId),
    StartTurns(CellId),
    TakeTurn(CellId),
    TakeOffer,
    /// Hands a getter's record to its caller.
    Pocket,
    /// Stores what cannot be replayed of a power, given what its call saved.
    Power(SlotId, VarId, SlotId),
    /// Makes room for the records of the loop with this body.
    OpenRoom(FrameId, Trips<'a>),
    EnterRoom(FrameId),
    CloseRoom(FrameId),
}

/// What tells a loop's trips before it starts.
pub enum Trips<'a> {
    Counted(&'a Counted),
    /// The length of a sequence.
    Entries(Place),
    /// The size hint of what may be an iterator.
    Hinted(Place),
}

#[derive(Clone, Copy)]
pub enum Cell {
    Gauge,
    Product,
    Turns,
}

/// An input of a statement: its receiver or what it iterates over, and from one on its arguments.
pub type Input = (*const Statement, usize);

/// What the forward half puts around an iterator.
#[derive(Clone, Copy)]
pub enum Wrap {
    Track(CellId),
    Choose(CellId),
    Watch(FrameId),
    /// With the key that it binds to the kind of the items.
    Restart(CellId, KeyId),
    Advance(CellId),
    /// Has the loop that uses it up be inlined.
    Inline,
    /// Runs such a loop into a vector, for `extend`.
    Gather,
}

/// A closure whose reverse half runs wherever a call of it is undone.
pub struct Routine {
    pub frame: FrameId,
    /// Those that have a place.
    pub parameters: Vec<Option<(VarId, KeyId)>>,
    pub result: Root,
    /// The cotangents outside it that it uses.
    pub captures: Vec<Root>,
}

/// A function whose result borrows a part of its first parameter.
pub struct Getter {
    pub path: Path,
    /// The length of the result.
    pub len: ValueId,
    /// Where the forward half has each value that `path` or `len` needs.
    pub values: Vec<(ValueId, SlotId)>,
    /// What the getters on the way saved.
    pub saved: Vec<SlotId>,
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
    /// Each with whether it is in a loop.
    pub checks: Vec<(Span, bool, Check)>,
    pub handed: Vec<Handed>,
    pub wraps: HashMap<Input, Vec<Wrap>>,
    /// The closures that record, each with the key of its result if that is needed.
    pub closures: HashMap<VarId, Option<KeyId>>,
    pub routines: Vec<Routine>,
    /// The statements that call a closure which records.
    pub offers: HashSet<*const Statement>,
    /// The calls of `map` and its like on an array or an `Option`, each with its closure's key.
    pub eager: HashMap<*const Statement, KeyId>,
    pub getter: Option<Getter>,
}

/// A reference parameter that loads are replayed from. It is kept if the caller says that it is
/// stable, its type is differentiable, and these indices and items are std's.
pub struct Handed {
    pub parameter: VarId,
    pub stable: Stable,
    pub slot: SlotId,
    /// That of the record in which it is kept.
    pub record: KeyId,
    pub key: KeyId,
    pub indices: Vec<[KeyId; 2]>,
    /// The keys of each [`Entry`] that has them.
    pub items: Vec<[KeyId; 2]>,
}

/// What the forward half does with a rule.
pub struct Recorded {
    pub saved: SlotId,
    pub active: Vec<Activity>,
    pub stable: Vec<Stable>,
    /// Whether it is given a closure that records.
    pub has_routine: bool,
    pub lean: Option<Lean>,
}

/// Whether an argument of a call has a cotangent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    No,
    Yes,
    /// If the function's own argument at this position has one.
    As(u32),
}

/// A call whose slopes are not stored if it is to the method of a float.
#[derive(Clone, Copy)]
pub struct Lean {
    /// Whether they are found from the result, and not from the operands.
    pub of_result: bool,
    pub receiver: KeyId,
}

/// Whether a call may write to an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Changed {
    No,
    /// Not if this, the kind of a receiver, is a float.
    UnlessFloat(KeyId),
    Maybe,
}

/// Whether an argument's target stays as it is until the reverse sweep ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stable {
    No,
    Yes,
    /// If that of the parameter at this position does.
    As(u32),
}

#[derive(Default)]
pub struct Frame {
    pub slots: Vec<SlotId>,
    /// Loads from each parameter, which are recorded only if it was not handed over.
    pub loads: Vec<(VarId, Vec<SlotId>)>,
    /// The cotangents that live here.
    pub cotangents: Vec<Root>,
    pub cells: Vec<(CellId, Cell)>,
    /// The number by which a [`Action::Turns`] knows this frame.
    pub event: Option<u32>,
    /// The parts between the statements that may leave the frame.
    pub segments: Vec<Segment>,
    /// Counts the segments after the first that were reached.
    pub progress: Option<SlotId>,
    /// The slots that hold what a call saved, or a locator.
    pub calls: Vec<SlotId>,
    /// For a loop's body, the values that are the same in each trip. They are the outer frame's.
    pub invariants: Vec<ValueId>,
    /// For a loop's body, how to undo several trips at a time.
    pub strips: Option<Strips>,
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
    /// The values that it follows from, if it follows from nothing else that its loop may change.
    pub inputs: Option<Vec<ValueId>>,
}

/// How the reverse half could get a value.
pub enum Recipe {
    Store,
    Length,
    Gauge(CellId),
    Literal(syn::Lit),
    Constant(TokenStream),
    /// An operator, or `as f64` if there is none, with its operands.
    Arithmetic(Option<Arithmetic>, [(VarId, ValueId); 2]),
    /// `powi`, with what the call saved.
    Power {
        base: ValueId,
        exponent: u8,
        saved: SlotId,
    },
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
    /// What stands in the trip's place.
    pub from: Option<ValueId>,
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

/// An iterator's item: a borrow of the entry at a position, or of those from there on.
#[derive(Clone, Copy)]
pub struct Entry {
    pub position: ValueId,
    pub is_slice: bool,
    /// The keys of the entries' type and of the item's kind, unless the syntax shows that the
    /// sequence can be indexed.
    pub keys: Option<[KeyId; 2]>,
}

#[derive(Clone)]
pub enum LoadStep {
    Field(syn::Member),
    Deref,
    Borrow,
    Item(Entry),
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
    /// The same, for a value that the forward half has no name for.
    Spare(KeyId),
    /// The place that the caller lends for a parameter.
    Lent(VarId),
    /// The cotangent of the function's result.
    Seed,
    /// The cell of the strand at this position.
    Cell(usize),
    /// The same for one that has a cell for each lane.
    Lane(usize),
}

#[derive(Clone)]
pub enum PathStep {
    /// A part, with its kind.
    Part(Vec<Hop>, KeyId),
    Index(Offset),
    /// An index that may be the user's, with the slot of its locator.
    Located(SlotId, ValueId),
    /// The start, the end, and what the end cannot exceed.
    Range(Offset, Offset, Option<ValueId>),
    /// The result of the call that saved this slot, which has the given cotangent unless it is a
    /// getter's.
    Through(SlotId, Root),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hop {
    /// The keys of a variant and of its field.
    Member(u64, u64),
    Nth(usize),
}

/// A sum of positions.
#[derive(Clone, Default)]
pub struct Offset {
    pub values: Vec<ValueId>,
    pub constant: isize,
}

/// Where the parts of a cotangent go.
#[derive(Clone)]
pub enum Sink {
    Nowhere,
    Place(Path),
    /// Some parts, each of which may go nowhere, and then what is left.
    Parts(Vec<(Vec<Hop>, Option<Path>)>, Option<Path>),
    /// Every entry to the same place.
    Repeated(Path),
    /// A cast between floats, or from an integer.
    Number(Path),
}

#[derive(Clone)]
pub enum Argument {
    Constant,
    Place(Path),
    /// A place under a cotangent that another argument uses too.
    Overlapping(Path),
    Aggregate(KeyId, Sink),
    Routine(RoutineId),
    /// A parameter that is a closure.
    Callback(VarId),
}

/// Who undoes a call.
#[derive(Clone)]
pub enum Undo {
    /// The rule that saved this slot, given these operands if it is an operator's.
    Rule(SlotId, [Option<ValueId>; 2]),
    Routine(RoutineId),
    /// The closure in this parameter, whose own parameters have these types.
    Callback(VarId, Vec<syn::Type>),
}

/// A step of the reversed program.
#[derive(Clone)]
pub enum Action {
    /// Moves a cotangent to where its value came from.
    Move(Path, Sink),
    /// Adds a sum's cotangent to a term's.
    Spread(Root, Path),
    /// The same for each entry of a sequence.
    SpreadOver(Root, Path),
    /// Takes a factor, whose record is in the slot, out of a product.
    Unmultiply(Root, SlotId, Option<Path>),
    Shorten(Path, ValueId),
    /// Moves the error that `?` returned to its operand.
    Rethrow(Path, Path),
    Call {
        undo: Undo,
        result: Option<Root>,
        arguments: Vec<Argument>,
        changed: Vec<Changed>,
        stable: Vec<Stable>,
    },
    /// An action that is taken if the slot is zero.
    Unless(SlotId, Box<Action>),
    /// One that is taken if the first value equals the second, or zero.
    When(ValueId, Option<ValueId>, Box<Action>),
    /// The frame whose position, from one, is in the slot.
    Branch(SlotId, Vec<FrameId>),
    Nested(FrameId),
    Loop {
        trips: SlotId,
        body: FrameId,
        /// Cotangent vectors that are sized once, before the loop.
        sized: Vec<(Root, ValueId)>,
    },
    /// The frames of an iterator chain, which ran in an order that the stack tells.
    Turns(Vec<FrameId>),
}

/// Something that the types must allow, beyond what each [`Action`] needs.
pub enum Check {
    Copy(KeyId),
    Cheap(KeyId),
    /// The same for an argument of the call that was just checked.
    CheapArgument(KeyId),
    /// With whether the variable is `mut`.
    Frozen(KeyId, bool),
    Same(KeyId, Path),
    Part(Path, Vec<Hop>, KeyId),
    Index(KeyId, KeyId),
    Located(SlotId, Path, [KeyId; 2]),
    /// The name of a variant of the core's `Family`.
    Family(KeyId, &'static str),
    Iterator(KeyId),
    Std(KeyId),
    Locates(SlotId),
    /// A check that applies if whether the call that saved the slot locates is as given.
    IfLocates(SlotId, bool, Box<Check>),
    /// The action at this position of this segment of this frame.
    Action(FrameId, usize, usize),
}

impl From<Root> for Path {
    fn from(root: Root) -> Self {
        Self { root, steps: Vec::new() }
    }
}

impl Path {
    pub fn is_slice(&self) -> bool {
        matches!(self.steps.last(), Some(PathStep::Range(..)))
    }

    /// The last call on the way: its slot, and its result's own cotangent.
    fn getter(&self) -> Option<(SlotId, Root)> {
        self.steps.iter().rev().find_map(|step| match *step {
            PathStep::Through(saved, own) => Some((saved, own)),
            _ => None,
        })
    }

    fn then(mut self, step: PathStep) -> Self {
        self.steps.push(step);
        self
    }
}

impl From<ValueId> for Offset {
    fn from(value: ValueId) -> Self {
        Self { values: vec![value], constant: 0 }
    }
}

impl Offset {
    fn plus(mut self, constant: isize) -> Self {
        self.constant += constant;
        self
    }

    fn and(mut self, value: ValueId) -> Self {
        self.values.push(value);
        self
    }
}

impl Sink {
    fn of(mut parts: Vec<(Vec<Hop>, Option<Path>)>) -> Self {
        match &mut parts[..] {
            [] => Sink::Nowhere,
            [(hops, path)] if hops.is_empty() => path.take().map_or(Sink::Nowhere, Sink::Place),
            _ => Sink::Parts(parts, None),
        }
    }
}

impl Argument {
    fn is_closure(&self) -> bool {
        matches!(self, Argument::Routine(_) | Argument::Callback(_))
    }
}
